"""Ids of conversations and turns. They derive from what was said, so every machine agrees on them."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from memcli.records import Conversation, Turn, stable_id

GLOBALLY_UNIQUE_LENGTH = 16
"""A shorter source id, such as "1", may mean another chat in another file."""

_LINE_END = re.compile(r"(?<=\S)[ \t]*\n")
_LONGEST_GROWING_TURN = 100_000
_MOST_LINES_TRIED = 500
_NOT_FROM_SOURCE = ("given", "file time", "first seen")
_LONGEST_OPENING = 200
_TITLE_WIDTH = 60
_DEPTHS = (1, 2, 3, 4, 6, 8, 16)


def identify(conversation: Conversation, attempt: int = 0) -> Conversation:
    """Fills in the ids. A higher `attempt` gives the next id to try when another chat has taken one."""
    seen: Counter[str] = Counter()
    turns = []
    for turn in conversation.turns:
        first = turn_id(turn, 0)
        turns.append(replace(turn, id=turn_id(turn, seen[first]) if seen[first] else first))
        seen[first] += 1
    identified = replace(conversation, turns=turns)
    candidates = candidate_ids(identified)
    for _ in range(attempt):
        next(candidates)
    return replace(identified, id=next(candidates))


def turn_id(turn: Turn, repeats: int) -> str:
    """Taken from the words as first added; it stays when they are edited or forgotten in the vault."""
    return stable_id("t", turn.role == "assistant", " ".join(turn.text.split()), repeats, length=8)


def former_length(turn: Turn, former_id: str) -> int | None:
    """Where the turn ended when it had `former_id`, if it has only gained lines since."""
    for end in islice(_LINE_END.finditer(turn.text, 0, _LONGEST_GROWING_TURN), _MOST_LINES_TRIED):
        if turn_id(replace(turn, text=turn.text[: end.start()]), 0) == former_id:
            return end.start()
    return None


def candidate_ids(conversation: Conversation) -> Iterator[str]:
    """Ids without end, each drawing on more turns, so that many chats that open alike need few attempts."""
    if conversation.source_id:
        base = id_from_source(conversation.source_id)
    else:
        date = conversation.date if has_source_date(conversation) else conversation.source_date
        base = stable_id("c", "opening", date or "", _opening(conversation), length=12)
    yield base
    turns = [turn.id for turn in conversation.turns]
    for depth in _DEPTHS:
        if depth <= len(turns):
            yield stable_id("c", base, *turns[:depth], length=12)
    number = 0
    while True:
        number += 1
        yield stable_id("c", base, *turns, conversation.date, number, length=12)


def id_from_source(source_id: str) -> str:
    return stable_id("c", "source", source_id, length=12)


def shared_opening(turns: list[Turn], ids: list[str]) -> int:
    """How many turns from the start have these ids."""
    pairs = zip(turns, ids, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0].id == pair[1], pairs))


def without_opening(conversation: Conversation, count: int) -> Conversation:
    """Less its first turns, and so less its title, which came from them."""
    if not count:
        return conversation
    rest = replace(conversation, turns=conversation.turns[count:])
    return replace(rest, title=textwrap.shorten(_opening(rest), _TITLE_WIDTH, placeholder="…") or "Untitled")


def has_source_date(conversation: Conversation) -> bool:
    return conversation.date_source not in _NOT_FROM_SOURCE


def note_id(path: str) -> str:
    return stable_id("n", unicodedata.normalize("NFC", path), length=12)


def identify_own(path: str, entries: list[Conversation]) -> list[Conversation]:
    """Ids for a file that the user keeps editing: they rest on its path and on first lines only."""
    ids = [note_id(path), *(note_id(f"{path}#{number}") for number in range(1, len(entries)))]
    return [
        replace(entry, path=path, id=identity, own=True, turns=_own_turns(entry.turns))
        for identity, entry in zip(ids, entries, strict=False)
    ]


def _own_turns(turns: list[Turn]) -> list[Turn]:
    seen: Counter[str] = Counter()
    identified = []
    for turn in turns:
        line = f"{turn.time or ''}{_first_line(turn.text)}"
        identified.append(replace(turn, id=stable_id("t", line, seen[line], length=8)))
        seen[line] += 1
    return identified


def _opening(conversation: Conversation) -> str:
    """Only the first line, because a note is one turn and grows inside it."""
    return _first_line(conversation.turns[0].text) if conversation.turns else ""


def _first_line(text: str) -> str:
    return " ".join(text.lstrip()[:_LONGEST_OPENING].partition("\n")[0].split())
