"""All live passages of all segments as one table, with the scores that ranking is built from."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memcli.index.keywords import Field, Postings
from memcli.index.passages import ROW
from memcli.index.segment import Segment
from memcli.index.vectors import Floats

_COMPLETIONS = 12


class Corpus:
    """Passages of one conversation are adjacent and in order."""

    def __init__(self, segments: Sequence[tuple[Segment, Collection[int]]]) -> None:
        """Each segment comes with the keys of its conversations that were removed or replaced since."""
        self._segments = [segment for segment, _ in segments if len(segment.rows)]
        self._live = [
            ~np.isin(segment.rows["conversation"], list(dead))
            for segment, dead in segments
            if len(segment.rows)
        ]
        tables = [segment.rows[live] for segment, live in zip(self._segments, self._live, strict=True)]
        self.rows: NDArray[Any] = np.concatenate(tables) if tables else np.empty(0, ROW)
        offsets = np.cumsum([0, *map(len, tables)])
        self._numbers = [
            np.cumsum(live) - 1 + first for live, first in zip(self._live, offsets, strict=False)
        ]
        self._postings: dict[tuple[Field, str], Postings] = {}

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def conversation_of(self) -> NDArray[np.int64]:
        """For each passage, the number of its conversation."""
        return np.cumsum(self._starts_conversation) - 1

    @cached_property
    def turn_of(self) -> NDArray[np.int64]:
        """For each passage, the number of its turn, counted through all conversations."""
        starts_turn = np.diff(self.rows["position"], prepend=-1) != 0
        numbers: NDArray[np.int64] = np.cumsum(self._starts_conversation | starts_turn) - 1
        return numbers

    @cached_property
    def _starts_conversation(self) -> NDArray[np.bool_]:
        starts: NDArray[np.bool_] = np.diff(self.rows["conversation"], prepend=-1) != 0
        return starts

    def postings(self, term: str, field: Field = "words") -> Postings:
        if (field, term) not in self._postings:
            numbers, counts = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
            for segment, live, renumbered in zip(self._segments, self._live, self._numbers, strict=True):
                local, frequencies = segment.postings(field, term)
                numbers.append(renumbered[local[live[local]]])
                counts.append(frequencies[live[local]])
            self._postings[field, term] = np.concatenate(numbers), np.concatenate(counts)
        return self._postings[field, term]

    def completions(self, prefix: str) -> list[str]:
        """The first terms, alphabetically, that begin with `prefix`."""
        found = {term for segment in self._segments for term in segment.terms_from(prefix, _COMPLETIONS)}
        return sorted(found)[:_COMPLETIONS]

    def similarities(self, vector: Floats) -> Floats:
        """Each passage's best cosine with `vector`, or NaN if none of its sentences is embedded."""
        pairs = zip(self._segments, self._live, strict=True)
        return np.concatenate([segment.similarities(vector)[live] for segment, live in pairs])
