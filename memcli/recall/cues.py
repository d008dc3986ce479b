"""Separates what a query is about from what only frames it: its dates, its speakers and its way of asking."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.dates import find_dates
from memcli.recall.stand_ins import stand_ins
from memcli.records import Period
from memcli.terms import query_terms, terms

# People seldom say their own name, or date a thing in the words that they later ask for it by.
_FRAME_WEIGHT = 0.2
_STAND_IN_WEIGHT = 0.5
_SHORTEST_QUESTION = 4
_FRAMING = (
    "total number amount times order sequence first last earliest latest currently recently ago previous "
    "mention remind remember recall wonder conversation chat discuss kind type"
)
_ASKS_FOR_A_REPLY = re.compile(
    r"\b(?:assistant|chatgpt|claude|gemini|did you|you (?:\w+ )?(?:\w+ed|said|told|gave|wrote|made)|"
    r"your (?:\w+ )?(?:advice|answer|reply|suggestions?|recommendations?)|"
    r"(?:our|previous|last|earlier) (?:chat|conversation|discussion))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Cues:
    weights: dict[str, float]
    """Of each term to look for."""
    gist: str
    """What is embedded."""
    speakers: list[str]
    period: Period | None
    wants_a_reply: bool


def plain_cues(text: str) -> Cues:
    return Cues(dict.fromkeys(query_terms(text), 1.0), text, [], None, False)


def read_cues(text: str, today: dt.date, known_speakers: Sequence[str]) -> Cues:
    words = set(re.findall(r"\w+", text.casefold()))
    speakers = [name for name in known_speakers if words.intersection(name.casefold().split()[:1])]
    phrases = find_dates(text, today, tense="past")
    gist = text
    framing = set(terms(" ".join(speakers)))
    if len(text.split()) >= _SHORTEST_QUESTION:
        for phrase in reversed(phrases):
            if phrase.relative:
                gist = gist[: phrase.start].rstrip() + gist[phrase.end :]
        framing.update(terms(_FRAMING), set(terms(text)).difference(terms(gist)))
        gist = _in_first_person(gist, speakers[0]) if len(speakers) == 1 else gist
    weights = {term: _FRAME_WEIGHT if term in framing else 1.0 for term in query_terms(text)}
    related = sorted({other for term in weights if term not in framing for other in stand_ins(term)})
    weights = dict.fromkeys(related, _STAND_IN_WEIGHT) | weights
    period = phrases[0].window if phrases else None
    return Cues(weights, gist, speakers, period, bool(_ASKS_FOR_A_REPLY.search(text)))


def _in_first_person(text: str, speaker: str) -> str:
    """As the speaker would put it, which is how their own turns read."""
    name = rf"\b(?:{re.escape(speaker)}|{re.escape(speaker.split()[0])})\b"
    text = re.sub(rf"{name}['’]s", "my", text, flags=re.IGNORECASE)
    return re.sub(name, "I", text, flags=re.IGNORECASE)
