"""Cuts a conversation into the passages that are searched and shown."""

from __future__ import annotations

import itertools
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from memcli.recalled import is_recalled, recalled_spans
from memcli.records import OWNER, Claim, Conversation, Role, Turn, stable_id
from memcli.sentences import Span, sentence_spans

ROLES: tuple[Role, ...] = ("user", "assistant", "person")
ROW = np.dtype(
    [
        ("conversation", np.int64),
        ("position", np.int32),
        ("start", np.int32),
        ("end", np.int32),
        ("length", np.int32),
        ("day", np.int32),
        ("speaker", np.uint32),
        ("role", np.int8),
    ]
)
"""What ranking needs to know of a passage, without its words."""

_USUAL_LENGTH = 560
_LONGEST = 900
_SHORTEST_EMBEDDED = 3


@dataclass(frozen=True, slots=True)
class Passage:
    position: int
    start: int
    end: int
    text: str
    role: Role
    """Its turn's, except that what mem itself recalled counts as a reply, and not as the user's word."""
    keys: str
    """The subjects and attributes of the facts that it states, which its own words may not name."""
    sentences: list[str]
    """What is embedded for it. Replies are most of an archive, so they are found by their words alone."""


def conversation_key(conversation_id: str) -> int:
    return int(stable_id("", conversation_id, length=15), 16)


def speaker_key(speaker: str) -> int:
    return zlib.crc32(speaker.casefold().encode("utf-8", "replace"))


def passages(conversation: Conversation, claims: Sequence[Claim]) -> Iterator[Passage]:
    claims_by_turn: dict[str, list[Claim]] = {}
    for claim in claims:
        claims_by_turn.setdefault(claim.turn, []).append(claim)
    for position, turn in enumerate(conversation.turns):
        waiting = sorted(claims_by_turn.get(turn.id, ()), key=lambda claim: claim.start, reverse=True)
        for role, spans in _groups_by_role(turn):
            start, end = spans[0][0], spans[-1][1]
            stated = []
            while waiting and waiting[-1].start < end:
                stated.append(waiting.pop())
            sentences = [] if role == "assistant" else [turn.text[a:b] for a, b in spans]
            embedded = [text for text in sentences if _has_words(text)]
            yield Passage(position, start, end, turn.text[start:end], role, _keys(stated), embedded)


def _keys(claims: Sequence[Claim]) -> str:
    parts = {part for claim in claims for part in (claim.subject, claim.attribute)}
    return " ".join(sorted(parts - {OWNER}))


def _has_words(sentence: str) -> bool:
    return sum(map(str.isalpha, sentence)) >= max(_SHORTEST_EMBEDDED, len(sentence) // 3)


def _groups_by_role(turn: Turn) -> Iterator[tuple[Role, list[Span]]]:
    recalled = recalled_spans(turn.text)
    runs = itertools.groupby(sentence_spans(turn.text), lambda span: is_recalled(recalled, *span))
    for is_reply, run in runs:
        for group in _groups(list(run)):
            yield "assistant" if is_reply else turn.role, group


def _groups(spans: list[Span]) -> Iterator[list[Span]]:
    """Runs of whole sentences, of about equal length."""
    total = spans[-1][1] - spans[0][0]
    target = total / math.ceil(total / _USUAL_LENGTH)
    group = [spans[0]]
    for start, end in spans[1:]:
        middle = (start + end) / 2
        if middle - group[0][0] > target or end - group[0][0] > _LONGEST:
            yield group
            group = []
        group.append((start, end))
    yield group
