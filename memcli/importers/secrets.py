"""Masks recognisable credentials. Every pattern is anchored and bounded, so time is linear in the text."""

from __future__ import annotations

import re

MASK = "[masked secret]"

_ISSUED_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9_-])(?:
        sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}
      | sk-(?=[\w-]{0,200}?[A-Za-z0-9]{20})[\w-]{20,}
      | (?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}
      | gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{22,} | gl(?:pat|rt|dt|ptt)-[\w-]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,}
      | (?:xox[abeoprs]|xapp)-\d[\w-]{9,}
      | (?:hf|npm|gsk|r8|lin_api|ntn|sbp|shpat|shpss|do[por]_v1)_[A-Za-z0-9]{30,}
      | (?:xai|pplx|tvly)-[A-Za-z0-9]{30,} | pypi-Ag[\w-]{30,} | dckr_pat_[\w-]{20,} | hvs\.[\w-]{24,}
      | SG\.[\w-]{16,64}\.[\w-]{16,} | AGE-SECRET-KEY-1[A-Z0-9]{50,} | \d{8,10}:AA[\w-]{33}
      | eyJ[\w-]{8,2000}+\.eyJ[\w-]{4,20000}+\.[\w-]{8,}
    )""",
    re.X | re.A,
)
# The body is matched by its shape, so that a key pasted without its last line is masked too.
_PRIVATE_KEY = re.compile(
    r"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?:
        (?:(?!-----)[\s\S]){16,12000}+-----END[ A-Z0-9]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
      | (?:(?:[\s>]|\\[nr]){1,40}+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info):[ \w,-]{1,80}))++
    )""",
    re.X,
)
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})"
)
_URL_PASSWORD = re.compile(r"://[^\s:/@\[\]]{0,100}+:(?P<secret>[^\s/@\[\]]{3,200}+)@(?=[\w\[])")
_AUTHORIZATION = re.compile(
    r"(?:\bBearer|\b[Aa]uthorization[\"']?: ?[\"']?(?:Basic|[Tt]oken|bearer)) (?P<secret>[\w.~+/=-]{16,})",
    re.A,
)
_ASSIGNMENT = re.compile(
    r"""(?P<name>(?:api|access|secret|private|account|auth|license|encryption|signing)[_ -]?key
        |secret|token|passw(?:or)?d|passphrase|_pwd|_pass)
    ["'`*]{0,3}[ \t]{0,8}(?:=>|:=|[:=]|\ is\ )[ \t*]{0,8}["'`]?
    (?P<secret>[^\s"'`,;()\[\]{}<>\\]{8,4096}+)(?![(\[{])""",
    re.X | re.I,
)
# In prose the value must close its clause, which tells "is sunflower." from "is stored in the keychain".
_SPOKEN = re.compile(
    r"""(?P<whose>\b(?:my|our|his|her|their|wi-?fi)\ (?:[\w-]{1,20}\ ){0,2})?
    \b(?P<name>pass(?:word|phrase|code)|(?-i:PIN)(?:\ code|\ number)?)
    (?:\ (?:for|to|of|on)(?:\ [\w.@'’-]{1,30}){1,4}?)?
    (?:\ (?:is|was)(?:\ now|\ still)?:?|\ (?:is\ set\ |set\ |changed\ )?to|:)\ {1,4}
    (?:(?P<quote>["“`'‘])|(?=[^\s"“`'‘]{4,65}(?<![.,;!?])(?:[.,;!?]+(?:\s|$)|\ *$|\ (?:and|but|so|if)\b)))
    (?P<secret>(?(quote)[^"”`'’\n\[\]]{4,64}(?=["”`'’])|[^\s"`,;()\[\]{}<>]{4,64}+(?![(\[{])))""",
    re.X | re.I | re.M,
)
# What is said about a password, as opposed to the password.
_DESCRIPTION = re.compile(
    r"""[a-z-]+(?:ed|ing|ly|ble|ive|ous|less|ful|ten|ent|ant|where|thing)|\d+-\w+|\w+'\w+
    |(?:in|un)?(?:correct|valid|secure|safe|known|clear|set)|wrong|right|weak(?:er)?|strong(?:er)?|good|fine|okay
    |long(?:er)?|short(?:er)?|simple|complex|easy|hard|empty|blank|null|none|true|false|same|lost|gone|stolen
    |private|public|hidden|random|unique|optional|mandatory|necessary|temporary|default|ready|here|there|that
    |this|mine|yours|below|above|work|them|better|worse|stale|awful|rubbish|string|text|what|stuck""",
    re.X | re.I,
)
_PLACEHOLDER = re.compile(
    r"^[$%<{*]|^(?:password|passwd|pass|pwd|secret|token)$|your[_-]|[_-]here$|x{6}|\*{3}|\.{3}|…|placeholder",
    re.I,
)
_REFERENCE = re.compile(
    r"^(?:[A-Za-z_]\w{0,30}(?:\.[A-Za-z_]\w{0,30})+|[A-Z]+\d?(?:_[A-Z]+\d?)+)$|://|^[~.]{0,2}/\w+/"
)
_VAGUE = (_AUTHORIZATION, _ASSIGNMENT)
# Each with words of which a match holds at least one; looking for those first is many times faster.
_PATTERNS = (
    (_PRIVATE_KEY, ("private key",)),
    (_ISSUED_TOKEN, ("_", "-", "akia", "asia", "aiza", "ya29.", "hvs.", "sg.", ":aa", "eyj")),
    (_WEBHOOK, ("hooks",)),
    (_URL_PASSWORD, ("://",)),
    (_AUTHORIZATION, ("bearer", "authorization")),
    (_ASSIGNMENT, ("key", "secret", "token", "pass", "_pwd")),
    (_SPOKEN, ("passw", "passph", "passc", "pin ", "pin:")),
)


def mask_secrets(text: str) -> tuple[str, int]:
    """`text` with each credential replaced by `MASK`, and how many there were."""
    count = 0

    def mask(match: re.Match[str]) -> str:
        nonlocal count
        if "secret" not in match.re.groupindex:
            count += 1
            return MASK
        secret = match["secret"].rstrip(".")
        if _PLACEHOLDER.search(match["secret"]) or (match.re in _VAGUE and not _looks_random(secret, match)):
            return match.group()
        if match.re is _SPOKEN and not _is_spoken_password(secret, match):
            return match.group()
        count += 1
        start = match.start("secret") - match.start()
        return match.group()[:start] + MASK + match.group()[start + len(secret) :]

    lowered = text.lower()
    for pattern, hints in _PATTERNS:
        if any(hint in lowered for hint in hints):
            text = pattern.sub(mask, text)
    return text, count


def _looks_random(value: str, match: re.Match[str]) -> bool:
    """Tells a credential from the words, numbers and variable names that follow the same labels."""
    if not value.isascii() or _REFERENCE.search(value) or not any(map(str.isalpha, value)):
        return False
    name = match.groupdict().get("name", "").lower()
    if "pass" in name or "pwd" in name:
        return bool(re.search(r"\d|[!@#$%^&*+].", value))
    case_changes = len(re.findall("[a-z][A-Z]", value))
    return len(value) >= 16 and (any(map(str.isdigit, value)) or case_changes >= len(value) / 5)


def _is_spoken_password(value: str, match: re.Match[str]) -> bool:
    if match["name"].lower().startswith("pin"):
        return value.isdecimal() and bool(match["whose"])  # Circuit boards have pins too.
    if _REFERENCE.search(value) or _DESCRIPTION.fullmatch(value.rstrip("!?")):
        return False
    if match["quote"]:
        return bool(match["whose"]) or " " not in value
    return bool(match["whose"]) or any(map(str.isdigit, value))
