"""The few statements that say most about a subject."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import nearness
from memcli.answer.scorer import Judgement, score
from memcli.answer.statements import Passage, Statement
from memcli.terms import FUNCTION_WORDS

_PASSAGES = 16
_SENTENCES = 40
_SHORTEST = 5
_KEY_STATEMENTS = 4
# On the reranker's scale: below this, a sentence and its passage both have nothing to do with the question.
_UNRELATED = -10.0
# In the scorer's units.
_FAVOUR, _NEW_WORDS, _REPEATED_WORDS, _SAME_TALK = 1.0, 1.0, 1.0, 0.3


def key_statements(
    inquiry: Inquiry, *, hops: int = 1, favoured: re.Pattern[str] | None = None
) -> list[Statement]:
    """Relevant, informative statements, each chosen for what it adds to those before it."""
    pool = {
        statement: merit + _FAVOUR * bool(favoured and favoured.search(statement.text))
        for statement, merit in _scored(inquiry, hops).items()
    }
    chosen: list[Statement] = []
    while pool and len(chosen) < _KEY_STATEMENTS:
        chosen.append(max(pool, key=lambda each: pool[each] + _novelty(inquiry, each, chosen)))
        del pool[chosen[-1]]
    return chosen


def _scored(inquiry: Inquiry, hops: int) -> dict[Statement, float]:
    plan = inquiry.plan
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE, hops=hops)
    own = [
        statement
        for passage in passages
        for statement in passage.statements
        if not statement.is_question and statement.is_evidence and len(statement.text.split()) >= _SHORTEST
    ]
    own.sort(key=lambda each: 0.03 * passages.index(each.passage) - inquiry.coverage(plan.words, each.terms))
    del own[_SENTENCES:]
    features = {
        statement: _features(inquiry, statement, passages[0]) | {"relevance": relevance / 10}
        for statement, relevance in zip(own, inquiry.relevance(plan, own), strict=True)
        if _is_related(inquiry, statement, relevance)
    }
    merits = {statement: score("statement", each) for statement, each in features.items()}
    ranked = sorted(merits, key=lambda each: -merits[each])
    inquiry.judgements.append(Judgement("statement", [(each.text, features[each]) for each in ranked]))
    return merits


def _is_related(inquiry: Inquiry, statement: Statement, relevance: float) -> bool:
    plan, passage = inquiry.plan, statement.passage
    shares_words = bool(plan.words) and inquiry.coverage(plan.words, statement.terms) > 0
    return shares_words or max(relevance, inquiry.passage_relevance(plan, passage) - 2) > _UNRELATED


def _features(inquiry: Inquiry, statement: Statement, first: Passage) -> dict[str, float]:
    plan, passage = inquiry.plan, statement.passage
    return {
        "passage relevance": inquiry.passage_relevance(plan, passage) / 10,
        "passage behind": min(first.hit.score - passage.hit.score, 15) / 10,
        "sentence coverage": inquiry.coverage(plan.words, statement.terms),
        "passage coverage": inquiry.coverage(plan.words, passage.terms),
        "conversation coverage": inquiry.coverage(plan.words, inquiry.terms_around(passage)),
        "length": math.log(len(statement.text.split())),
        "figures": math.log1p(len(statement.quantities)),
        "names": math.log1p(len(statement.names)),
        "dated": float(bool(statement.dates)),
        "past": float(statement.tells_of_the_past),
        "states something": float(statement.states_something),
        "in period": nearness(statement, plan.period),
    }


def _novelty(inquiry: Inquiry, statement: Statement, chosen: Sequence[Statement]) -> float:
    told = frozenset[str]().union(*(each.terms for each in chosen))
    content = statement.terms - FUNCTION_WORDS
    return (
        _NEW_WORDS * inquiry.coverage(inquiry.plan.words, statement.terms - told)
        - _REPEATED_WORDS * len(content & told) / max(len(content), 1)
        - _SAME_TALK * sum(each.hit.conversation == statement.hit.conversation for each in chosen)
        - (not inquiry.is_by_subject(statement.hit))
    )
