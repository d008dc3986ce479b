"""Parts of speech, from a small linear model over hashed features of each word and its neighbours.

It needs no download and costs a tenth of an embedding. `tools/fit_tagger.py` makes its weights.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from memcli.extract.tokens import Token, tokenize
from memcli.records import EntityType

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NAME_TYPES: tuple[EntityType | None, ...] = (None, "person", "place", "organisation")
TAGS = (
    *("NNP",) * len(NAME_TYPES),
    *"NN NNS VB VBP VBZ VBD VBN VBG MD JJ RB RP IN TO DT PRP PRP$ POS CD CC W UH EX .".split(),
)
BUCKETS = 65521
WEIGHT_STEP = 0.125
"""Weights are stored as whole multiples of this."""

_WORD, _SUFFIX3, _SHAPE, _TAG, _SUFFIX2, _SUFFIX1, _SUFFIX4, _PREFIX, _CASED = range(9)
# Each feature joins some (offset, property) pairs. The second pass also sees the tags of the first.
_FIRST_PASS = (
    *([(0, part)] for part in (_WORD, _CASED, _SUFFIX1, _SUFFIX2, _SUFFIX3, _SUFFIX4, _PREFIX)),
    *([(offset, _WORD)] for offset in (-2, -1, 1, 2)),
    *([(offset, _SUFFIX3)] for offset in (-1, 1)),
    [(-1, _SHAPE), (0, _SHAPE), (1, _SHAPE)],
    [(-1, _WORD), (0, _SUFFIX2)],
    [(-1, _WORD), (0, _SHAPE)],
)
_SECOND_PASS = (
    *_FIRST_PASS,
    [(-2, _TAG), (-1, _TAG), (0, _TAG)],
    [(-1, _TAG), (0, _TAG), (1, _TAG)],
    [(0, _TAG), (1, _TAG), (2, _TAG)],
    [(-3, _TAG), (-2, _TAG), (-1, _TAG)],
    [(-1, _TAG), (0, _WORD)],
    [(0, _WORD), (1, _TAG)],
    [(-1, _TAG), (0, _SUFFIX1), (1, _TAG)],
    [(-2, _WORD), (-1, _TAG), (0, _TAG)],
)
PASSES = (_FIRST_PASS, _SECOND_PASS)
_MARGIN = 3


def tagged(sentences: Sequence[str]) -> list[list[Token]]:
    """The tokens of each sentence, with their tags."""
    split = [tokenize(sentence) for sentence in sentences]
    for first in range(0, len(split), 256):
        _tag(split[first : first + 256])
    return split


def _tag(sentences: list[list[Token]]) -> None:
    table, rows = properties(sentences)
    for number, weights in enumerate(_weights()):
        scores = weights[features(table, rows, number)].sum(axis=1) * WEIGHT_STEP
        best = choose(scores)
        remember_tags(table, rows, best)
    tokens = (token for sentence in sentences for token in sentence)
    for token, label in zip(tokens, best.tolist(), strict=True):
        token.tag = TAGS[label]
        token.entity = NAME_TYPES[label] if label < len(NAME_TYPES) else None


def properties(sentences: Sequence[Sequence[Token]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A row of hashed properties for each token, with blank rows between sentences, and the tokens' rows."""
    import numpy as np

    margin = [(0,) * (_CASED + 1)] * _MARGIN
    table = list(margin)
    rows: list[int] = []
    for sentence in sentences:
        rows += range(len(table), len(table) + len(sentence))
        table += [_hashed(token.text[:40], token.word[:40]) for token in sentence] + margin
    return np.array(table, np.int64), np.array(rows, np.int64)


def features(table: NDArray[np.int64], rows: NDArray[np.int64], pass_number: int) -> NDArray[np.int32]:
    import numpy as np

    buckets = np.empty((len(rows), len(PASSES[pass_number])), np.int32)
    for number, parts in enumerate(PASSES[pass_number]):
        mixed = np.full(len(rows), number + 1, np.int64)
        for offset, part in parts:
            mixed = (mixed * 1_000_003 + table[rows + offset, part]) % 2_147_483_647
        buckets[:, number] = mixed % BUCKETS
    return buckets


def choose(scores: NDArray[np.floating]) -> NDArray[np.intp]:
    """The best label of each row. The kinds of name pool their odds against the other tags."""
    import numpy as np

    names = len(NAME_TYPES)
    is_name = np.logaddexp.reduce(scores[:, :names], axis=1) > scores[:, names:].max(axis=1)
    best_name, best_other = scores[:, :names].argmax(axis=1), names + scores[:, names:].argmax(axis=1)
    return np.asarray(np.where(is_name, best_name, best_other), np.intp)


def remember_tags(table: NDArray[np.int64], rows: NDArray[np.int64], labels: NDArray[np.intp]) -> None:
    table[rows, _TAG] = labels + 1


@lru_cache(maxsize=50_000)
def _hashed(text: str, word: str) -> tuple[int, ...]:
    word = re.sub(r"\d+", "0", word)
    letters = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in text)
    shape = re.sub(r"(.)\1+", r"\1", letters)[:4]
    parts = (word, word[-3:], shape, "", word[-2:], word[-1:], word[-4:], word[:3], word + shape)
    return tuple(zlib.crc32(part.encode("utf-8", "replace")) + 1 for part in parts)


@cache
def _weights() -> NDArray[np.int8]:
    import numpy as np

    with files("memcli.extract").joinpath("data/tagger.npz").open("rb") as file:
        weights: NDArray[np.int8] = np.load(file)["weights"]
    return weights
