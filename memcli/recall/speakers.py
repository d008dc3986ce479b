"""Whose words should hold the answer to a question."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memcli.records import USER
from memcli.terms import FUNCTION_WORDS

_FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|we|our|us|the (?:user|narrator))\b", re.IGNORECASE)
_SHORTEST_NICKNAME = 3


def speakers_in(
    question: str, owner: str | None, speakers: Sequence[str]
) -> tuple[str | None, frozenset[str]]:
    """The first speaker that the question names, and every word that names one."""
    own_names = (owner or "").casefold().split()
    subject, names = None, set(own_names)
    for word in re.findall(r"\w+", question):
        speaker = USER if word.casefold() in own_names[:1] else _speaker_called(word, speakers)
        if speaker:
            names |= {word.casefold(), *speaker.casefold().split()}
            subject = subject or speaker
    addressed = _FIRST_PERSON.search(re.sub(r"(?i)\b(?:tell|remind|show|give) me\b", "", question))
    if addressed and (subject is None or addressed.group().lower() in ("i", "my")):
        subject = USER
    return subject, frozenset(names)


def owner_called(question: str, owner: str | None) -> str:
    names = ["the user", "the narrator", *(owner or "").split()[:1]]
    named = re.search(rf"\b(?:{'|'.join(map(re.escape, names))})\b", question, re.IGNORECASE)
    return named.group() if named else ""


def _speaker_called(word: str, speakers: Sequence[str]) -> str | None:
    """By first name, or by a capitalised short form of it."""
    wanted = word.casefold()
    first_names = {speaker: speaker.casefold().split()[0] for speaker in speakers if speaker.strip()}
    may_be_short = word.istitle() and len(word) >= _SHORTEST_NICKNAME and wanted not in FUNCTION_WORDS
    exact = (speaker for speaker, name in first_names.items() if name == wanted)
    short = (speaker for speaker, name in first_names.items() if may_be_short and name.startswith(wanted))
    return next(exact, None) or next(short, None)
