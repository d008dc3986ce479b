"""The first stage: each cheap signal of relevance, for every passage at once."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memcli.index.corpus import Corpus
from memcli.index.passages import ROLES
from memcli.records import Period

Scores = NDArray[np.float64]

_SATURATION = 0.9
_PASSAGE_LENGTH_NORM = 0.4
_CONVERSATION_LENGTH_NORM = 0.6
_KEY_WEIGHT = 0.5
_PERIOD_FADES_IN_DAYS = 7
ASSISTANT = ROLES.index("assistant")


def standardised(scores: Scores) -> Scores:
    """In standard deviations from the mean, which puts unlike signals on one scale. NaN becomes the mean."""
    known = scores[~np.isnan(scores)]
    if not len(known) or known.std() < 1e-9:
        return np.zeros(len(scores))
    result: Scores = np.nan_to_num((scores - known.mean()) / known.std())
    return result


def bm25(corpus: Corpus, weights: Mapping[str, float], *, keys: bool) -> tuple[Scores, Scores]:
    """The score of each passage, and that of each conversation as a whole."""
    lengths = corpus.rows["length"]
    conversation_lengths = np.bincount(corpus.conversation_of, lengths)
    by_passage, by_conversation = np.zeros(len(lengths)), np.zeros(len(conversation_lengths))
    for term, weight in weights.items():
        numbers, counts = corpus.postings(term)
        if keys:
            keyed = corpus.postings(term, "keys")[0]  # A passage's keys never repeat its words.
            numbers = np.concatenate([numbers, keyed])
            counts = np.concatenate([counts, np.full(len(keyed), _KEY_WEIGHT, np.float32)])
        by_passage[numbers] += weight * _term_scores(counts, lengths, numbers, _PASSAGE_LENGTH_NORM)
        totals = np.bincount(corpus.conversation_of[numbers], counts, len(conversation_lengths))
        holders = np.flatnonzero(totals)
        by_conversation[holders] += weight * _term_scores(
            totals[holders], conversation_lengths, holders, _CONVERSATION_LENGTH_NORM
        )
    return by_passage, by_conversation


def _term_scores(
    counts: NDArray[Any], lengths: NDArray[Any], holders: NDArray[np.int64], length_norm: float
) -> Scores:
    rarity = np.log1p((len(lengths) - len(holders) + 0.5) / (len(holders) + 0.5))
    norm = 1 - length_norm + length_norm * lengths[holders] / max(lengths.mean(), 1.0)
    scores: Scores = rarity * counts * (_SATURATION + 1) / (counts + _SATURATION * norm)
    return scores


def best_by_group(scores: Scores, groups: NDArray[np.int64]) -> Scores:
    """The best score of each turn or conversation; `groups` numbers them in order."""
    best: Scores = np.maximum.reduceat(scores, np.flatnonzero(np.diff(groups, prepend=-1)))
    return best


def neighbour(corpus: Corpus, scores: Scores, offset: int) -> Scores:
    """For each passage, the best score of the turn `offset` turns later in the same conversation."""
    by_turn = best_by_group(scores, corpus.turn_of)
    conversation_of_turn = corpus.conversation_of[np.flatnonzero(np.diff(corpus.turn_of, prepend=-1))]
    wanted = corpus.turn_of + offset
    turn = np.clip(wanted, 0, len(by_turn) - 1)
    exists = (turn == wanted) & (conversation_of_turn[turn] == corpus.conversation_of)
    return np.where(exists, np.maximum(by_turn[turn], 0), 0.0)


def nearness(corpus: Corpus, period: Period) -> Scores:
    """1 inside the period, fading outside it: slowly afterwards, since people tell of things later."""
    days = corpus.rows["day"]
    early = np.maximum(period.start.toordinal() - days, 0) if period.start else np.zeros(len(days))
    late = np.maximum(days - period.end.toordinal(), 0) if period.end else np.zeros(len(days))
    near: Scores = np.exp(-(3 * early + late) / _PERIOD_FADES_IN_DAYS)
    return near
