"""Reads the answer to a question out of a passage, as a span of that passage."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memcli.models.encoder import Encoder, Floats, Tokens

_LONGEST = 384
_LONGEST_QUESTION = 72
_LONGEST_ANSWER_WORDS = 24
_SPANS_KEPT = 8
# The tokenizer reports no offsets, so a passage is tokenised a word at a time, which gives the same ids.
_WORD = re.compile(r"\s*('(?:s|t|re|ve|m|ll|d)\b|[\u3040-\u9fff]|\w+|[^\w\s]+)")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    start: int
    end: int
    score: float


@dataclass(frozen=True, slots=True)
class Reading:
    spans: list[Span]
    """Best first; empty for a passage without words."""
    null: float
    """The score of "this passage holds no answer"."""

    @property
    def margin(self) -> float:
        return self.spans[0].score - self.null if self.spans else float("-inf")


@dataclass(frozen=True, slots=True)
class _Word:
    start: int
    end: int
    first_token: int
    last_token: int


class Reader:
    def __init__(self, encoder: Encoder) -> None:
        self.name = encoder.name
        self._encoder = encoder

    def read(self, question: str, passages: Sequence[str]) -> list[Reading]:
        return self.read_pairs([(question, passage) for passage in passages])

    def read_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """Reads each (question, passage); one call keeps all cores busy."""
        laid_out = [self._lay_out(question, passage) for question, passage in pairs]
        outputs = self._encoder.run([tokens for tokens, _ in laid_out])
        return [
            _best_spans(passage, words, logits)
            for (_, passage), (_, words), logits in zip(pairs, laid_out, outputs, strict=True)
        ]

    def _lay_out(self, question: str, passage: str) -> tuple[Tokens, list[_Word]]:
        # A one-token passage shows which tokens this model puts around a real one.
        frame = self._encoder.tokenize(question, "a", longest=_LONGEST_QUESTION)
        ids, closing = frame.ids[:-2], frame.ids[-1]
        opening_length = len(ids)
        room = min(_LONGEST, self._encoder.longest) - 1
        words = []
        for match in _WORD.finditer(passage):
            spaced = match.start(1) > match.start()
            piece = self._encoder.piece_ids(" " * spaced + match[1][:100])
            if len(ids) + len(piece) > room:
                break
            if piece:
                words.append(_Word(match.start(1), match.end(1), len(ids), len(ids) + len(piece) - 1))
                ids += piece
        segments = frame.segments[:opening_length] + frame.segments[-1:] * (len(ids) - opening_length + 1)
        return Tokens([*ids, closing], segments), words


def _best_spans(passage: str, words: list[_Word], logits: Floats) -> Reading:
    null = float(logits[0].sum())
    if not words:
        return Reading([], null)
    starts = np.array([logits[word.first_token : word.last_token + 1, 0].max() for word in words])
    ends = np.array([logits[word.first_token : word.last_token + 1, 1].max() for word in words])
    candidates = [
        (float(starts[first] + ends[last]), words[first].start, words[last].end)
        for first in np.argsort(-starts, kind="stable")[:_SPANS_KEPT]
        for last in np.argsort(-ends, kind="stable")[:_SPANS_KEPT]
        if 0 <= last - first < _LONGEST_ANSWER_WORDS
    ]
    best = sorted(candidates, reverse=True)[:_SPANS_KEPT]
    return Reading([Span(passage[start:end], start, end, score) for score, start, end in best], null)
