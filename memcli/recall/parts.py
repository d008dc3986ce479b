"""Takes a question apart: its preamble from its core, and a question about two things into one each."""

from __future__ import annotations

import re

from memcli.recall.kinds import AUXILIARY, EARLIER_OR_LATER, HOW_LONG, TITLE, Kind
from memcli.sentences import sentences

_LEAD_IN = re.compile(
    r"^.*\b(?:remind me(?! about)|tell me(?! (?:\w+ )?about)|do you (?:remember|recall|know)"
    r"|let me know|(?:was|am|'m) wondering|want(?:ed)? to (?:confirm|know|check)"
    r"|(?:trying to|can't|cannot) (?:recall|remember)"
    r"|any idea(?= wh| how)|i forget)\b(?: again)?[ ,:–—-]*",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"^(?:(?:hey|hi|ok|okay|so|and|please|mem|um|quick question|sorry)\b[ ,:]*)+", re.IGNORECASE
)
_ASKING = re.compile(rf"(?:wh(?:at|o|ich|en|ere|y|om|ose)|how|{AUXILIARY})\b", re.IGNORECASE)
_BACK_REFERENCE = re.compile(
    r"\bI(?:'m| was| am| wanted to| want to)? (?:\w+ ){1,3}(?:\w+ )?our (?:previous|last|earlier|past) "
    r"(?:conversation|chat|discussion)(?: (?:about|on|where))?|\bI (?:mentioned|said|told you)(?: that)?"
    r"|\b(?:(?:can|could) you )?remind me(?: of)?|\b(?:and )?I was wondering(?: if you could)?",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r" did you (?:say|mention|tell me)(?= (?:we|I|was|were|is|are|the)\b)"
    r"| (?:last time|earlier|before)(?=\W*$)"
    r"|(?<=\w) (?:that )?(?:you (?:recommended|mentioned|suggested)|we (?:talked about|discussed))"
)
_SECOND_QUESTION = re.compile(
    rf"(?:,? and|\?) (?=(?:wh(?:at|o|ich|en|ere|y)|how)\b(?: \w+){{0,3}} (?:{AUXILIARY}|\w+ed)\b)", re.I
)
_OCCUPATION = re.compile(
    r"^what do(?:es)? ((?:my )?\w+) do(?: for (?:a living|work|a job))?(?: now| these days)?\W*$", re.I
)
_PADDING = re.compile(
    r"^(?:the (?:day|time|date|week|moment)(?: that| when| of)?(?= I\b| we\b| my\b| the\b| [A-Z])"
    r"|when|both|either)\s+|[\s,?.]+$"
)

_PAIRS: dict[Kind, tuple[str, ...]] = {
    "span": (
        r"\bbetween (.+?),? and (?=the (?:day|time|date)\b|when\b)(.+)",
        r"\b(?:between|apart (?:were|are)|separated?) (.+?),? and (.+)",
        r"\bsince (.+?),? when (.+)",
        rf"{HOW_LONG} (?:before|after|ahead of|prior to|later than|earlier than) (.+?),? "
        r"(?:did|was|were|had|is) (.+)",
        r"\bfrom (.+?) (?:until|till) (.+)",
        r"\bfrom (.+) to (.+)",
        rf"{HOW_LONG} (?:did it take(?: for)?|had|was it|passed|elapsed|went by) (.+?) "
        r"(?:after|before|when|until) (.+)",
    ),
    "order": (
        rf"^{AUXILIARY} (.+?) before or after (.+)",
        rf"^{AUXILIARY} (?!.* or )(.+?) (?:before|after) (.+)",
        r"[,:–—-] (.+?),? or (.+)",
        rf"^(?:did|was|were) (.+?) or (.+?) {EARLIER_OR_LATER}\W*$",
        rf"\b{EARLIER_OR_LATER}\W+(.+?),? or (.+)",
    ),
    "choice": (r"[,:] (.+?),? or (.+)", r"((?:an? |the )?\S+) or (.+)"),
    "difference": (
        r"\bbetween (.+?) and (.+)",
        rf"\bhow (?:much|many)\b.*? {AUXILIARY} (.+?),? (?:than|compared (?:to|with)|versus) (.+)",
    ),
}
_JOINED = re.compile(r"^(.*?\b(?:of|on|for|from|in|to|finish|takes?|across)) (.+?,? and .+)", re.IGNORECASE)


def tidy(question: str) -> str:
    straight = question.translate(str.maketrans("’‘“”", "''\"\""))
    return " ".join(straight.split())


def core_of(question: str) -> str:
    """The sentence that asks, without the words that only lead up to it."""
    pieces = sentences(question) or [question]
    if TITLE.search(question) and len(sentences(_masked(question))) == 1:
        pieces = [question]
    asking = [piece for piece in pieces if piece.endswith("?")] or pieces
    core = _FILLER.sub("", asking[-1]) or asking[-1]
    if (lead := _LEAD_IN.match(core)) and (rest := core[lead.end() :]).strip("?. "):
        if noun_phrase := re.match(r"(?:of )?((?:the|that|those|my|our) .+)", rest):
            return f"What is {noun_phrase[1]}"
        core = re.sub(r"^(?:if|whether) ", "did ", rest)
    elif (
        fronted := re.match(r"(?:for|in|on|at|during|given|based on|as of|since)\b[^?]*?, (?=\D)", core, re.I)
    ) and (_ASKING.match(core, fronted.end())):
        core = f"{core[fronted.end() :].rstrip('?')} {core[0].lower()}{fronted.group()[1:-2]}?"
    core = _OCCUPATION.sub(_as_job, core)
    return core[0].upper() + core[1:]


def _as_job(match: re.Match[str]) -> str:
    whose = "my" if match[1].lower() == "i" else f"{match[1]}'s"
    return f"What is {whose} job?"


def topic_of(question: str) -> str:
    """The question without its talk about earlier conversations, which would match any of them."""
    return " ".join(_BACK_REFERENCE.sub("", question).split()).lstrip(".,; ") or question


def without_attribution(core: str) -> str:
    """ "Which glue did you say I need?" is, to the reader, "Which glue I need?"."""
    return _ATTRIBUTION.sub("", core)


def halves(question: str) -> tuple[str, ...]:
    """The questions of "Where do I live, and when did I move?"; one, if it is only one."""
    joint = _SECOND_QUESTION.search(_masked(question))
    if (
        not joint
        or not _ASKING.match(question)
        or re.search(r"(?i)\bbetween\b(?!.* and )", question[: joint.start()])
    ):
        return (question,)
    first, second = question[: joint.start()].rstrip("?"), question[joint.end() :]
    return (f"{first}?", second[0].upper() + second[1:]) if len(first.split()) > 2 else (question,)


def parts_of(core: str, kind: Kind) -> tuple[str, ...]:
    """The events or things that the question compares or adds up; empty if it names none."""
    masked = _masked(core)
    if kind in ("total", "average", "count"):
        joined = _JOINED.match(masked)
        if not joined or re.search(r"\b(?:between|that|since|including)\b", joined[2].partition(" and ")[0]):
            return ()
        return _items(core, masked, joined.start(2), "and")
    if kind == "sequence":
        listed = re.search(r"(?::|\bamong|\bdid I|\border of) (.+,.+ and .+)", masked)
        return _items(core, masked, listed.start(1), "and") if listed and "earliest" not in listed[1] else ()
    for pattern in _PAIRS.get(kind, ()):
        if match := re.search(pattern, masked, re.IGNORECASE):
            if kind == "order" and "," in match[1]:
                return _items(core, masked, match.start(1), "or")
            return tuple(_trimmed(core[slice(*match.span(group))]) for group in (1, 2))
    return ()


def _items(core: str, masked: str, start: int, conjunction: str) -> tuple[str, ...]:
    items = list(re.finditer(rf",? {conjunction} |, |$", masked[start:]))
    starts = [0, *(gap.end() for gap in items)]
    found = (
        _trimmed(core[start + first : start + gap.start()]) for first, gap in zip(starts, items, strict=False)
    )
    return tuple(filter(None, found))


def _trimmed(part: str) -> str:
    return _PADDING.sub("", re.sub(r"\b(?:combined|altogether|together|in total)\W*$", "", part))


def _masked(text: str) -> str:
    """The same length, with titles filled in so that their own "and" or "or" splits nothing."""
    return TITLE.sub(lambda match: "X" * len(match.group()), text)
