"""Numbers in digits or in words, with their currency."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memcli.dates import words
from memcli.dates.words import compiled, either, ends_with, fold, starts_with

_SCALES = {"thousand": 1e3, "grand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_GROUPS = {"dozen": 12, "hundred": 100}
_CODES = ("usd", "gbp", "eur", "jpy", "inr", "chf", "cad", "aud", "nzd", "pln", "sek", "nok", "dkk", "czk")
_SYMBOLS = {"$": "USD", "£": "GBP", "€": "EUR", "¥": "JPY", "₹": "INR"}
_CURRENCIES = {
    **_SYMBOLS,
    **{code: code.upper() for code in _CODES},
    **dict.fromkeys(("dollar", "dollars", "bucks"), "USD"),
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("pound", "pounds", "quid"), "GBP"),
    "yen": "JPY",
    "rupees": "INR",
}
_VALUES = words.SMALL | words.TENS | words.ORDINALS

_BIG = "(?:hundred|thousand|million|billion|dozen|grand)"
_ORDINAL = rf"(?:{either(words.TENS)}[ -])?{either(words.ORDINALS)}"
_NUMBER = (
    rf"(?:(?P<sign>[$£€¥₹]|\b{either(_CODES)}) ?|(?<![\w.])(?<!\d[:/,]))"
    r"(?P<digits>\d{1,3}(?:,\d\d)*(?:,\d{3}){1,5}(?!\d)(?:\.\d+)?|\d{1,18}(?:\.\d+)?)(?![.:/]?\d)"
    rf"(?:(?P<nth>st|nd|rd|th)\b|(?P<scale>k|bn|(?(sign)m|bn)| {_BIG})\b)?"
    rf"|\b(?P<ordinal>{_ORDINAL})\b"
    rf"|\b(?P<spelt>(?:{words.CARDINAL}|(?:half )?a(?= (?!grand){_BIG}))"
    rf"(?:[ -]{_BIG}(?:(?: and)? {words.CARDINAL}\b)?){{0,5}}(?: and a half)?)\b"
)
_CURRENCY_AFTER = rf" ?({either(map(re.escape, _CURRENCIES))})(?!\w)"
_MONEY_TALK = r"\b(?:cost|pa(?:y|id)|spen[dt]|price|rent|budget|salary|earn|fee|charge|worth|owe|sold|sav)"
_ONE_AS_PRONOUN = r"(?:no|the|this|that|which|any|every|each|some|another|new|old|other|last|next|good)[ -]"
_ISO_DATE = r"\b\d{4}-\d\d-\d\d\b"


@dataclass(frozen=True, slots=True)
class Number:
    """`text` covers the number and its currency, but no other unit."""

    start: int
    end: int
    text: str
    value: float
    currency: str | None = None
    """An ISO code such as "GBP". A bare `$` is taken as "USD"."""
    ordinal: bool = False


def find_numbers(text: str) -> list[Number]:
    """The numbers of `text` in order. Clock times, versions, fractions and numeric dates are left out."""
    folded = compiled(_ISO_DATE).sub(lambda date: " " * len(date[0]), fold(text))
    found = []
    for match in compiled(_NUMBER).finditer(folded):
        if _is_no_number(match):
            continue
        ordinal = bool(match["nth"] or match["ordinal"])
        currency, end = (None, match.end()) if ordinal else _currency(match)
        found.append(Number(match.start(), end, text[match.start() : end], _value(match), currency, ordinal))
    return found


def read_count(count: str) -> float:
    """The value of lower-case words or digits: "3", "21st", "twenty-one", "a few", "two and a half"."""
    if count.endswith(" and a half"):
        return read_count(count.removesuffix(" and a half")) + 0.5
    if count.startswith("half "):
        return read_count(count.removeprefix("half ")) / 2
    if count[0].isdigit():
        return float(count.rstrip("stndrh"))
    total = group = 0.0
    for word in re.findall(r"twenty|thirty|[a-z]+", count):
        if word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word in _GROUPS:
            group = (group or 1) * _GROUPS[word]
        else:
            group += _VALUES.get(word) or words.VAGUE_COUNTS.get(word, 0)
    return 1.0 if count in ("a", "an") else total + group


def is_vague(count: str) -> bool:
    return any(word in words.VAGUE_COUNTS for word in count.split())


def _value(match: re.Match[str]) -> float:
    if not match["digits"]:
        return read_count(match[0])
    scale = (match["scale"] or "").strip()
    return round(float(match["digits"].replace(",", "")) * (_SCALES.get(scale) or _GROUPS.get(scale, 1)), 9)


def _currency(match: re.Match[str]) -> tuple[str | None, int]:
    if match["sign"]:
        return _CURRENCIES[match["sign"]], match.end()
    after = starts_with(_CURRENCY_AFTER, match.string, match.end())
    if not after:
        return None, match.end()
    is_weight = after[1].startswith("pound") and not compiled(_MONEY_TALK).search(
        match.string, max(0, match.start() - 60), match.start()
    )
    return (None, match.end()) if is_weight else (_CURRENCIES[after[1]], after.end())


def _is_no_number(match: re.Match[str]) -> bool:
    if match[0] == "one":
        return bool(ends_with(_ONE_AS_PRONOUN, match.string, match.start()))
    return match[0] == "second" and bool(ends_with(r"(?:per|one|\d+)[ -]", match.string, match.start()))
