"""Spots the lasting facts in a sentence, however they are worded: whose, which slot, the value, its status.

It is the upper half of the default embedder, fitted to this by `tools/fit_spotter.py`. It reads the states
that embedding the sentence yields anyway.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from memcli.models.embedder import Embedder
from memcli.models.encoder import Floats, in_parallel, open_session
from memcli.models.lexicon import Lexicon, cues
from memcli.sentences import Span

Status = Literal["is", "new", "end", "was", "no"]

SLOTS = (
    "other home housemate partner spouse employer job manager team hours commute pay rent weight office "
    "headcount hosting school course car phone laptop bank carrier broadband energy gym pharmacy doctor "
    "dentist therapist diet medicine dose member habit pet"
).split()
STATUSES: tuple[Status, ...] = get_args(Status)
# The word that opens a value points at its last word, and at the first and last of its subject and label.
POINTERS, POINTER_WIDTH, REACH = 5, 32, 16
WIDTHS = (1, len(SLOTS), len(STATUSES), POINTERS * POINTER_WIDTH, POINTERS * POINTER_WIDTH)
SHAPES = 3
DATA = Path(__file__).parent / "data"

WORD = re.compile(r"[^\W_]+|\S")
_LONGEST_SPAN = 9
_LEAST_CHANCE = 0.2
# Weights for the network's and the lexicon's log-odds, and a bias, by regression on the held-out sentences.
_BLEND, _OPEN_BLEND = (0.71, 0.36, 0.85), (0.86, 0.17, -0.63)


@dataclass(frozen=True, slots=True)
class Spot:
    slot: str
    status: Status
    value: Span
    subject: Span | None
    """`None` is the speaker."""
    label: Span | None
    chance: float
    """That a value of this slot begins there."""
    statuses: dict[Status, float]
    suited: float = 1.0
    """The same chance by the lexicon alone."""
    swapped: bool = False
    """It is the old or the new value of a pair, and the other bears it out."""

    def chance_of(self, *statuses: Status) -> float:
        return sum(self.statuses.get(status, 0.0) for status in statuses)


@dataclass(frozen=True, slots=True)
class Words:
    """A sentence as the network takes it. Word 0 is the token that opens it, and stands for "nothing"."""

    states: Floats
    shapes: NDArray[np.int64]
    """Each token's letter case, which the embedder does not see."""
    spans: list[Span]
    tokens: list[int]
    """The first token of each word."""


def read_words(embedder: Embedder, text: str) -> Words:
    states = embedder.states(text)
    shapes = np.zeros(len(states), np.int64)
    spans, tokens, token = [(0, 0)], [0], 1
    for match in WORD.finditer(text):
        word = match.group()
        pieces = embedder.pieces_in(word)
        if token + pieces >= len(states):
            break
        shapes[token : token + pieces] = word[0].isupper() + (len(word) > 1 and word.isupper())
        spans.append(match.span())
        tokens.append(token)
        token += pieces
    return Words(states, shapes, spans, tokens)


class Spotter:
    def __init__(self, embedder: Embedder, folder: Path = DATA) -> None:
        self._embedder = embedder
        self._session, self._shapes, self._nearness = _network(folder)
        self._lexicon = _lexicon()

    def spot(self, sentences: Sequence[str]) -> list[list[Spot]]:
        return in_parallel(self._spot, sentences)

    def _spot(self, sentence: str) -> list[Spot]:
        words = read_words(self._embedder, sentence)
        states = words.states + self._shapes[words.shapes]
        scores = self._session.run(None, {"states": states[None]})[0][0][words.tokens]
        spots: list[Spot] = []
        for spot in sorted(self._decode(words, scores), key=lambda spot: -spot.chance):
            if not any(spot.value[0] < other.value[1] and other.value[0] < spot.value[1] for other in spots):
                spots.append(spot)
        spots = _joined(sentence, sorted(spots, key=lambda spot: spot.value))
        return [self._weighed(sentence, words, spot) for spot in spots]

    def _weighed(self, sentence: str, words: Words, spot: Spot) -> Spot:
        inside = [n for n, span in enumerate(words.spans[1:]) if spot.value[0] <= span[0] < spot.value[1]]
        found = cues([sentence[start:end] for start, end in words.spans[1:]], inside[0], inside[-1])
        chances = np.clip([spot.chance, self._lexicon.chances(found)[SLOTS.index(spot.slot)]], 1e-4, 0.995)
        *weights, bias = _OPEN_BLEND if spot.slot == "other" else _BLEND
        odds = np.log(chances / (1 - chances)) @ weights + bias
        return replace(spot, chance=float(1 / (1 + np.exp(-odds))), suited=float(chances[1]))

    def _decode(self, words: Words, scores: Floats) -> Iterator[Spot]:
        opens, slots, statuses, queries, keys = np.split(scores, np.cumsum(WIDTHS)[:-1], axis=1)
        chances = 1 / (1 + np.exp(-opens[:, 0].clip(-30, 30)))
        places = np.arange(len(scores))
        for start in np.flatnonzero(chances[1:] > _LEAST_CHANCE) + 1:
            matches = (keys * queries[start]).reshape(len(scores), POINTERS, POINTER_WIDTH).sum(axis=2)
            distances = np.where(places, (places - start).clip(-REACH, REACH) + REACH + 1, 0)
            last, *others = (matches / POINTER_WIDTH**0.5 + self._nearness[distances]).T
            end = start + int(last[start : start + _LONGEST_SPAN].argmax())
            slot_chances, status_chances = _softmax(slots[start]), _softmax(statuses[start])
            slot = SLOTS[int(slot_chances.argmax())]
            yield Spot(
                slot,
                STATUSES[int(status_chances.argmax())],
                (words.spans[start][0], words.spans[end][1]),
                _best_span(words, others[0], others[1], optional=True),
                _best_span(words, others[2], others[3]) if slot in ("other", "dose") else None,
                float(chances[start] * slot_chances.max()),
                dict(zip(STATUSES, status_chances.tolist(), strict=True)),
            )


def _joined(sentence: str, spots: Sequence[Spot]) -> list[Spot]:
    """Each word of "art history" may be taken to open a value."""
    joined: list[Spot] = []
    for spot in spots:
        last = joined[-1] if joined else None
        touches = last and sentence[last.value[1] : spot.value[0]] == " "
        if last and touches and (last.slot, last.status) == (spot.slot, spot.status) and spot.slot != "other":
            joined[-1] = replace(
                max(last, spot, key=lambda s: s.chance), value=(last.value[0], spot.value[1])
            )
        else:
            joined.append(spot)
    return joined


def _best_span(words: Words, firsts: Floats, lasts: Floats, *, optional: bool = False) -> Span | None:
    pairs = firsts[1:, None] + lasts[None, 1:]
    lengths = np.arange(len(pairs))[None] - np.arange(len(pairs))[:, None]
    pairs = np.where((lengths >= 0) & (lengths < _LONGEST_SPAN), pairs, -np.inf)
    first, last = divmod(int(pairs.argmax()), len(pairs))
    if optional and firsts[0] + lasts[0] >= pairs[first, last]:
        return None
    return words.spans[first + 1][0], words.spans[last + 1][1]


def _softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max())
    return odds / np.float32(odds.sum())


@cache
def _lexicon() -> Lexicon:
    return Lexicon(DATA / "lexicon.npz")


@cache
def _network(folder: Path) -> tuple[Any, Floats, Floats]:
    with np.load(folder / "spotter.npz") as tables:
        return open_session(folder / "spotter.onnx"), tables["shapes"], tables["nearness"]
