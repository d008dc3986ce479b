"""Whether the evidence bears the question out, or only resembles it."""

from __future__ import annotations

import math
from collections.abc import Sequence

from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.scorer import Features, Judgement, score
from memcli.answer.statements import Passage, Statement
from memcli.recall.plan import Plan
from memcli.recall.words import Part
from memcli.terms import terms


def is_supported(inquiry: Inquiry, scorer: str, features: Features) -> bool:
    odds = score(scorer, features)
    inquiry.judgements.append(Judgement(scorer, [("", features)]))
    inquiry.steps.append(f"{scorer}: {1 / (1 + math.exp(-odds)):.2f} (below 0.50 is refused)")
    return odds >= 0


def support_features(
    inquiry: Inquiry, plan: Plan, statement: Statement, passages: Sequence[Passage]
) -> dict[str, float]:
    """How much of the question the best statement, its surroundings and the whole vault account for."""
    passage = statement.passage
    near = passage.terms.union(terms(passage.before))
    around = near | inquiry.terms_around(passage)
    heard = inquiry.terms_around(passage, replies=True)
    unknown = [word for word in plan.words if not inquiry.is_known(word)]

    def lacks(present: frozenset[str], *parts: Part) -> float:
        return float(any(word.part in parts and not is_among(word, present) for word in plan.words))

    return {
        "bias": 1.0,
        "relevance": inquiry.passage_relevance(plan, passage) / 10,
        "best relevance": max(inquiry.passage_relevance(plan, each) for each in passages) / 10,
        "sentence coverage": inquiry.coverage(plan.words, statement.terms),
        "passage coverage": inquiry.coverage(plan.words, near),
        "conversation coverage": inquiry.coverage(plan.words, around),
        "name unknown": float(any(word.part == "name" for word in unknown)),
        "owned unknown": float(any(word.part == "owned" for word in unknown)),
        "noun unknown": float(any(word.part == "noun" for word in unknown)),
        "share unknown": len(unknown) / max(len(plan.words), 1),
        "name missing": lacks(around, "name"),
        "owned missing": lacks(around, "owned"),
        "noun missing": lacks(around, "noun"),
        "verb missing": lacks(around, "verb"),
        "noun unheard": lacks(heard, "name", "owned", "noun"),
        "name apart": lacks(near, "name"),
        "owned apart": lacks(near, "owned"),
        "other speaker": float(not passage.is_reply and not inquiry.is_by_subject(passage.hit)),
        "other speaker leads": _lead_of_others(inquiry, plan, passages),
        "unreal": float(plan.moment == "then" and statement.only_supposes(plan.words)),
        "denied": float(statement.denies(plan.words)),
    }


def _lead_of_others(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> float:
    """How much better someone else's account of themselves matches: the right event, the wrong person."""
    if plan.subject is None:
        return 0.0
    own, others = [0.0], [0.0]
    for passage in passages:
        if not passage.is_reply:
            told = {term for each in passage.statements if not _addresses(each) for term in each.terms}
            (own if inquiry.is_by_subject(passage.hit) else others).append(inquiry.coverage(plan.words, told))
    return max(max(others) - max(own), 0.0)


def _addresses(statement: Statement) -> bool:
    return statement.is_question or (
        "i" not in statement.terms and not statement.terms.isdisjoint(("you", "your"))
    )
