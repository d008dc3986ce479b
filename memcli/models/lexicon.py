"""How well the words around a value suit each slot, by one weight for each word and slot.

The spotter will take any name near a wedding for a spouse. A word count errs in other ways, so the two
together err less than either. `tools/fit_lexicon.py` fits the weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from memcli.models.encoder import Floats
from memcli.terms import terms

REACH = 7


def cues(words: Sequence[str], first: int, last: int) -> set[str]:
    """The terms of the value, which runs from word `first` to word `last`, and of the words near it."""
    near = terms(" ".join(words[max(first - REACH, 0) : last + 1 + REACH]))
    before = terms(" ".join(words[max(first - 2, 0) : first]))
    return {*near, *(f"{term} _" for term in before), *(f"={term}" for term in terms(words[first]))}


class Lexicon:
    def __init__(self, path: Path) -> None:
        with np.load(path) as tables:
            self._rows = {cue: row for row, cue in enumerate(tables["cues"].item().split("\n"))}
            self._weights, self._bias = tables["weights"], tables["bias"]

    def chances(self, found: set[str]) -> Floats:
        """For each slot, that a value with these cues is one of its values."""
        rows = sorted(self._rows[cue] for cue in found if cue in self._rows)
        odds = self._bias + self._weights[rows].sum(axis=0, dtype=np.float32)
        chances: Floats = 1 / (1 + np.exp(-odds.clip(-30, 30)))
        return chances
