"""Small words of a claim's sentence that say how its value stands to an earlier one."""

from __future__ import annotations

import re

from memcli.extract.proposal import SPOTTER
from memcli.records import Claim

_SWITCH = re.compile(r"\b(switch|swap|chang|migrat|(up|down)grad|transferr|replac|trad(ed|ing)|instead)")
_SINCE = re.compile(r"\b(since|as of|starting|effective)\b|^from\b")
_NOW = re.compile(r"(\w+) now\b(?! that)")
# Before "now", these make it mean "at the moment" or "so far".
_NOT_A_TURN = frozenset("right for by until till just while time year years month months weeks days".split())
_STILL = re.compile(r"\b(still|remains?|continues?)(\W+\w+){0,4}\W*$")
_ALSO = re.compile(r"\b(\w+ also|(my|our|his|her|their|a) (other|second)|another)(\W+\w+){0,4}\W*$")
_AS_WELL = re.compile(r"^[^,;]{0,30}\b(as well|on the side)\b")
_LONG_AGO = re.compile(r"\b(used to|years ago|formerly|previously|when (i|we|he|she|they) (was|were))\b")
_OWN_VOICE = re.compile(r"\b(i|ive|im|we|my|our|no more|no longer|any ?more)\b")
_AGAIN = re.compile(r"\b(again|another|(second|third) time)\b")
_LATELY = re.compile(r"\b(just|recently|finally)\b")
_MILESTONE = re.compile(
    r"(died|passed away|retired|graduated|gave birth|had an? baby|(was|were) born|divorced|separated"
    r"|(got|was|were) (married|engaged|divorced|promoted|fired|laid off|made redundant))\b"
)
_PURPOSE = re.compile(r" (for|on) ((?:[\w'’-]+ ?){1,4})")


def says_switch(claim: Claim) -> bool:
    return _SWITCH.search(claim.quote.casefold()) is not None


def says_since(claim: Claim) -> bool:
    return claim.dated and _SINCE.search(claim.quote.casefold()) is not None


def says_now(claim: Claim) -> bool:
    return any(word not in _NOT_A_TURN for word in _NOW.findall(claim.quote.casefold()))


def says_still(claim: Claim) -> bool:
    return _STILL.search(_around_value(claim)[0]) is not None


def says_also(claim: Claim) -> bool:
    before, after = _around_value(claim)
    return _ALSO.search(before) is not None or _AS_WELL.search(after) is not None


def says_again(claim: Claim) -> bool:
    return _AGAIN.search(claim.quote.casefold()) is not None


def says_long_ago(claim: Claim) -> bool:
    return _LONG_AGO.search(claim.quote.casefold()) is not None


def tells_of_an_ending(claim: Claim) -> bool:
    """Whether it is news that something never heard of is over. The spotter's word alone is too little."""
    is_plain = claim.proposer != SPOTTER or _OWN_VOICE.search(claim.quote.casefold()) is not None
    return is_plain and not says_long_ago(claim)


def tells_of_milestone(claim: Claim) -> bool:
    """An event that leaves life different, and that is dated or said to be recent."""
    recent = claim.dated or _LATELY.search(claim.quote.casefold()) is not None
    return recent and _MILESTONE.match(f"{claim.attribute} {claim.value}".casefold()) is not None


def tells_of_death(claim: Claim) -> bool:
    return claim.kind == "event" and claim.attribute.startswith(("died", "passed away"))


def purpose(claim: Claim) -> str:
    """The "new bike" of "$500 for a new bike"."""
    found = _PURPOSE.match(_around_value(claim)[1])
    return found.group(2) if found else ""


def _around_value(claim: Claim) -> tuple[str, str]:
    before, found, after = claim.quote.casefold().partition(claim.value.casefold() or "\0")
    return (before[-80:], after) if found else ("", "")
