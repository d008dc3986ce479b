"""Ranks passages: cheap signals over everything, then the reranker over the best few."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from memcli.index import Index
from memcli.index.corpus import Corpus
from memcli.index.passages import ROLES, conversation_key, speaker_key
from memcli.models import Models
from memcli.recall import signals
from memcli.recall.cues import Cues, plain_cues, read_cues
from memcli.recall.query import Evidence, Query, Stages
from memcli.recall.signals import Scores
from memcli.records import ASSISTANT, USER, Hit, Period
from memcli.terms import query_terms, unfinished_word

__all__ = ["Evidence", "Query", "Retriever", "Stages"]

WEIGHTS = {
    "keywords": 0.25,
    "vectors": 0.9,
    "conversation": 0.4,
    "topic": 0.4,
    "substance": 0.8,
    "previous": 0.3,
    "next": 0.08,
    "speaker": 3.0,
    "period": 4.5,
    "role": 2.0,
    "boost": 1.0,
    "reranker": 0.5,
}
_EXPANSION_WEIGHT = 0.5
_RERANKED = 16
# Below this logit the reranker sees no answer at all, and its differences are noise.
_NO_ANSWER = -9.0
_FULL_LENGTH = 50
# Below this cosine, a passage that shares no word with the query has nothing to do with it.
_UNRELATED = 0.15
_PASSAGES_A_TURN = {"assistant": 2, "user": 4, "person": 4}


class Retriever:
    def __init__(self, index: Index, models: Models) -> None:
        self._index = index
        self._models = models

    def retrieve(self, query: Query, stages: Stages | None = None) -> list[Evidence]:
        """The best passages for `query`, best first."""
        stages = stages or Stages()
        if stages.vectors:
            self._models.warm("embedder")
        if stages.reranker:
            self._models.warm("reranker")
        corpus = self._index.corpus()
        if not len(corpus) or query.limit < 1 or not query.text.strip():
            return []
        parts, cosines, related = self._first_stage(corpus, query, stages)
        total = np.round(sum(WEIGHTS[name] * part for name, part in parts.items()), 5)
        reranker = self._models.reranker if stages.reranker else None
        depth = (_RERANKED if query.depth is None else query.depth) if reranker else 0
        chosen = _best(corpus, total, related & self._allowed(corpus, query), max(depth, query.limit))
        found = []
        for number in chosen:
            row = corpus.rows[number]
            if hit := self._index.passage(
                *(int(row[f]) for f in ("conversation", "position", "start", "end"))
            ):
                scores = {name: WEIGHTS[name] * float(part[number]) for name, part in parts.items()}
                scores["first stage"] = float(total[number])
                if not np.isnan(cosines[number]):
                    scores["cosine"] = float(cosines[number])
                scored = replace(hit, score=scores["first stage"])
                found.append(Evidence(scored, ROLES[row["role"]], int(row["position"]), scores))
        if reranker and found and depth:
            logits = reranker.score(query.text, [_as_read(evidence.hit) for evidence in found[:depth]])
            found = _reranked(found, logits)
        return found[: query.limit]

    def _first_stage(
        self, corpus: Corpus, query: Query, stages: Stages
    ) -> tuple[dict[str, Scores], Scores, NDArray[np.bool_]]:
        """The signals by name, the cosines, and which passages have anything to do with the query."""
        parts: dict[str, Scores] = {}
        cues = plain_cues(query.text)
        if stages.hints:
            cues = read_cues(query.text, query.today or dt.date.today(), self._index.speakers())
        extra = query_terms(query.expansion)
        if query.unfinished and (begun := unfinished_word(query.text)):
            extra += corpus.completions(begun)
        weights = dict.fromkeys(extra, _EXPANSION_WEIGHT) | cues.weights
        by_passage, by_conversation = signals.bm25(
            corpus, weights if stages.keywords else {}, keys=stages.facts
        )
        parts["keywords"] = signals.standardised(by_passage)
        cosines = np.full(len(corpus), np.nan)
        if stages.vectors and self._index.has_vectors and (embedder := self._models.embedder):
            cosines = corpus.similarities(embedder.embed([cues.gist])[0]).astype(np.float64)
            parts["vectors"] = signals.standardised(cosines)
        related = (by_passage > 0) | (cosines > _UNRELATED)
        if stages.context:
            own = sum(WEIGHTS[name] * part for name, part in parts.items()) + np.zeros(len(corpus))
            parts["conversation"] = signals.standardised(by_conversation)[corpus.conversation_of]
            if "vectors" in parts:
                closest = signals.best_by_group(parts["vectors"], corpus.conversation_of)
                parts["topic"] = signals.standardised(closest)[corpus.conversation_of]
            parts["previous"] = signals.neighbour(corpus, own, -1)
            parts["next"] = signals.neighbour(corpus, own, 1)
            if stages.vectors:
                related |= signals.neighbour(corpus, related.astype(np.float64), -1) > 0
        parts["substance"] = np.log1p(np.minimum(corpus.rows["length"], _FULL_LENGTH)) - np.log1p(
            _FULL_LENGTH
        )
        if stages.hints:
            parts |= _hints(corpus, cues, query.period or cues.period)
        if query.boosts:
            parts["boost"] = self._boosts(corpus, query)
            related |= parts["boost"] > 0
        return parts, cosines, related

    def _boosts(self, corpus: Corpus, query: Query) -> Scores:
        boosts = np.zeros(len(corpus))
        keys = corpus.rows["conversation"]
        touched = np.flatnonzero(np.isin(keys, [conversation_key(id_) for id_, _ in query.boosts]))
        rows = corpus.rows[touched]
        for (conversation, turn), boost in query.boosts.items():
            position = self._index.position(conversation, turn)
            same = (rows["conversation"] == conversation_key(conversation)) & (rows["position"] == position)
            boosts[touched[same]] = boost
        return boosts

    def _allowed(self, corpus: Corpus, query: Query) -> NDArray[np.bool_]:
        rows = corpus.rows
        allowed = np.ones(len(rows), np.bool_)
        if query.since:
            allowed &= rows["day"] >= query.since.toordinal()
        if query.until:
            allowed &= rows["day"] <= query.until.toordinal()
        if query.roles is not None:
            allowed &= np.isin(rows["role"], [ROLES.index(role) for role in query.roles])
        if query.conversations is not None:
            allowed &= np.isin(rows["conversation"], [conversation_key(id_) for id_ in query.conversations])
        if query.speaker:
            allowed &= self._spoken_by(corpus, query.speaker.casefold().strip())
        return allowed

    def _spoken_by(self, corpus: Corpus, wanted: str) -> NDArray[np.bool_]:
        if wanted == ASSISTANT:
            return np.isin(corpus.rows["role"], [signals.ASSISTANT])
        owner = (self._index.owner or USER).casefold()
        the_owner = {USER, "me", owner, *owner.split()[:1]}
        accepted = the_owner if wanted in the_owner else {wanted}
        names = [
            n for n in self._index.speakers() if n.casefold() in accepted or wanted in n.casefold().split()
        ]
        return np.isin(corpus.rows["speaker"], [speaker_key(name) for name in (*accepted, *names)])


def _hints(corpus: Corpus, cues: Cues, period: Period | None) -> dict[str, Scores]:
    is_reply = corpus.rows["role"] == signals.ASSISTANT
    hints = {"role": (is_reply == cues.wants_a_reply).astype(np.float64)}
    if cues.speakers:
        named = list(map(speaker_key, cues.speakers))
        hints["speaker"] = np.isin(corpus.rows["speaker"], named).astype(np.float64)
    if period:
        hints["period"] = signals.nearness(corpus, period)
    return hints


def _best(corpus: Corpus, total: Scores, eligible: NDArray[np.bool_], count: int) -> list[int]:
    """Ties go to the later passage, and never depend on the order in which things were indexed."""
    numbers = np.flatnonzero(eligible)
    spare = 20 * count
    if len(numbers) > spare:
        numbers = numbers[total[numbers] >= np.partition(total[numbers], -spare)[-spare]]
    rows = corpus.rows[numbers]
    order = np.lexsort((rows["start"], rows["position"], rows["conversation"], -rows["day"], -total[numbers]))
    taken: Counter[int] = Counter()
    chosen: list[int] = []
    crowded_out: list[int] = []
    for number in numbers[order].tolist():
        turn = int(corpus.turn_of[number])
        taken[turn] += 1
        fits = taken[turn] <= _PASSAGES_A_TURN[ROLES[corpus.rows["role"][number]]]
        (chosen if fits else crowded_out).append(number)
        if len(chosen) == count:
            break
    return sorted([*chosen, *crowded_out][:count], key=lambda number: -total[number])


def _as_read(hit: Hit) -> str:
    return hit.text if hit.speaker in (USER, ASSISTANT) else f"{hit.speaker}: {hit.text}"


def _reranked(found: list[Evidence], logits: list[float]) -> list[Evidence]:
    """What the reranker did not read is scored as the worst that it did read."""
    rescored = []
    for number, evidence in enumerate(found):
        read = {"reranker": logits[number]} if number < len(logits) else {}
        score = evidence.hit.score + WEIGHTS["reranker"] * max(read.get("reranker", min(logits)), _NO_ANSWER)
        hit = replace(evidence.hit, score=round(score, 4))
        rescored.append(replace(evidence, hit=hit, scores={**evidence.scores, **read}))
    return sorted(rescored, key=lambda evidence: -evidence.hit.score)
