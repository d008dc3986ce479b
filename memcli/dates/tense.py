"""Whether a sentence looks back or ahead, which decides the Friday or the March that it means."""

from __future__ import annotations

from typing import Literal

from memcli.dates.words import compiled, wordset

Tense = Literal["past", "future"]
Outlook = Literal["past", "future", "present", "unknown"]

_REACH = 160
_PAST = wordset(
    "was were had did been wasn't weren't didn't didnt hadn't went got came saw met took made gave bought "
    "sold left began ran found told said spent paid lost won broke fell flew drove wrote sent ate drank felt "
    "became brought built caught chose heard held kept knew rode sang sat slept spoke stood swam taught "
    "thought threw woke wore gone done seen taken given begun born quit died back"
)
_FUTURE = wordset(
    "will shall won't gonna due upcoming plan plans planning planned hope hoping intend expecting scheduled "
    "should let's remind deadline expires"
)
_INTENTIONS = {("going", "to"), ("thinking", "of"), ("thinking", "about"), ("coming", "up"), ("like", "to")}
_PRESENT = wordset(
    "am is are i'm im we're they're you're he's she's it's start starts begin begins leave leaves ends "
    "opens closes arrives need needs want wants can could must have has"
)
_BOOKINGS = wordset("booked set arranged moved pushed postponed rescheduled invited confirmed registered")
_NOT_PAST = wordset("hundred excited interested worried tired supposed red bed wed")
_AUXILIARIES = wordset("be get getting am is are i'm im we're")


def outlook(folded: str, start: int, end: int) -> Outlook:
    """Goes by the nearest verb before the phrase at `start:end`, or failing that the first one after it."""
    boundary = compiled(r"[.!?;]\s|\n")
    before = boundary.split(folded[max(0, start - _REACH) : start])[-1]
    after = boundary.split(folded[end : end + _REACH])[0]
    tokens = compiled(r"[a-z']+")
    leading = tokens.findall(before)
    if leading[-1:] in (["for"], ["to"]) and _BOOKINGS.intersection(leading[-6:]):
        return "present"
    cues = _cues(leading)[::-1] or _cues(tokens.findall(after))
    if cues[:2] == ["present", "future"]:  # "I will have it on Friday"
        return "future"
    return cues[0] if cues else "unknown"


def _cues(tokens: list[str]) -> list[Outlook]:
    neighbours = zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
    return [cue for previous, word, following in neighbours if (cue := _cue(previous, word, following))]


def _cue(previous: str, word: str, following: str) -> Outlook | None:
    if word in _FUTURE or word.endswith("'ll") or (word, following) in _INTENTIONS:
        return None if previous in ("was", "were", "had", "been") else "future"
    if word in ("invited", "booked") and previous in _AUXILIARIES:
        return "future"
    if word == "back":
        return "past" if following in ("in", "on") and previous in ("", "way") else None
    if word in _PAST or (word.endswith("ed") and not word.endswith("eed") and word not in _NOT_PAST):
        return None if previous in _AUXILIARIES or previous in ("a", "an", "the", "my") else "past"
    return "present" if word in _PRESENT and previous not in ("to", "did", "i") else None
