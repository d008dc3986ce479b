"""Yes or no, and this or that."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memcli.answer import lookup
from memcli.answer.inquiry import PEOPLE, Inquiry, is_among
from memcli.answer.statements import Statement
from memcli.answer.wording import quoted, refusal, sentence
from memcli.graph import Fact
from memcli.records import Answer, Hit
from memcli.terms import terms

_PASSAGES = 8
# The share of the question's words that a statement must have; half as much if the reranker is sure of it.
_ENOUGH = 0.6
_SURELY_RELEVANT = 0.0
_OVER = re.compile(
    r"\b(?:g[ai]ven? up|quit|stop(?:ped)?|no longer|any ?more|left|sold|cancell?ed|dropped|decided against"
    r"|called off|used to|after all)\b",
    re.IGNORECASE,
)


def yes_or_no(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    likely = _likely(inquiry)
    telling = _telling(inquiry, likely)
    if plan.asks_of_the_past or _OVER.search(plan.core):
        return (
            _verdict(inquiry, not telling[0].denies(plan.words), [telling[0].hit])
            if telling
            else refusal(inquiry)
        )
    verdicts = [(not _OVER.search(each.text) and not each.denies(plan.words), [each.hit]) for each in telling]
    verdicts += [(False, [*ending, each.hit]) for each in likely if (ending := _ending(inquiry, each))]
    if not verdicts:
        return refusal(inquiry)
    return _verdict(inquiry, *max(verdicts, key=lambda pair: (inquiry.time_of(pair[1][0]), not pair[0])))


def choice(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    statements = [each for passage in inquiry.search(plan, _PASSAGES) for each in passage.statements]
    options = {part: plan.about(part).words for part in plan.parts}
    mentions = [
        (part, statement)
        for part, words in options.items()
        for statement in statements
        if words and inquiry.coverage(words, statement.terms) >= _ENOUGH
        if inquiry.is_by_subject(statement.hit) and statement.is_evidence and not statement.denies(words)
    ]
    if not mentions:
        return lookup.fact(inquiry)
    holding = [
        pair for pair in mentions if plan.asks_of_the_past or not _ending(inquiry, pair[1])
    ] or mentions
    relevances = inquiry.relevance(plan, [statement for _, statement in holding])
    part, statement = holding[relevances.index(max(relevances))]
    return Answer(f"{sentence(part)}\n{quoted(inquiry, statement.hit)}", part, sources=[statement.hit])


def _verdict(inquiry: Inquiry, holds: bool, sources: list[Hit]) -> Answer:
    value = "Yes" if holds else "No"
    return Answer(f"{value}.\n{quoted(inquiry, sources[0])}", value, sources=sources)


def _likely(inquiry: Inquiry) -> list[Statement]:
    plan = inquiry.plan
    essential = [word for word in plan.words if word.part in ("name", "owned")]
    return [
        statement
        for passage in inquiry.search(plan, _PASSAGES, roles=PEOPLE)
        if inquiry.is_by_subject(passage.hit) and all(is_among(word, passage.terms) for word in essential)
        for statement in passage.statements
        if inquiry.coverage(plan.words, statement.terms) >= _ENOUGH / 2
        if statement.is_evidence and _commits(inquiry, statement)
    ]


def _telling(inquiry: Inquiry, likely: Sequence[Statement]) -> list[Statement]:
    """The statements that settle the question one way or the other, best first."""
    covered = {statement: inquiry.coverage(inquiry.plan.words, statement.terms) for statement in likely}
    telling = [
        statement
        for statement, relevance in zip(likely, inquiry.relevance(inquiry.plan, likely), strict=True)
        if covered[statement] >= _ENOUGH or relevance > _SURELY_RELEVANT or _OVER.search(statement.text)
    ]
    return sorted(telling, key=lambda each: -covered[each])


def _commits(inquiry: Inquiry, statement: Statement) -> bool:
    plan = inquiry.plan
    if plan.is_about_oneself and all(
        statement.is_of_another_at(at, terms(plan.core)) for at in statement.places_of(plan.words)
    ):
        return False
    return plan.looks_ahead or not statement.only_supposes(plan.words) or bool(_OVER.search(statement.text))


def _ending(inquiry: Inquiry, statement: Statement) -> list[Hit]:
    """The words that ended or replaced what the statement says of the question, if the graph knows any."""
    hit, words = statement.hit, inquiry.plan.words
    facts = inquiry.facts_at(hit)
    shares = {
        fact: inquiry.coverage(words, terms(f"{fact.subject} {fact.attribute} {fact.value}"))
        for fact in facts
        if any(support.quote == hit.text for support in fact.supports)
    }
    fact = max(shares, key=lambda each: shares[each], default=None)
    if not fact or not shares[fact] or fact.status not in ("replaced", "ended", "dropped"):
        return []
    closing = _closing(inquiry, fact)
    # The question's other words must be found where it ended: "choir", for "the Kinnoull Singers".
    near = (each.terms for each in inquiry.retrieved if each.hit.turn in (found.turn for found in closing))
    return closing if inquiry.coverage(words, statement.terms.union(*near)) >= _ENOUGH else []


def _closing(inquiry: Inquiry, fact: Fact) -> list[Hit]:
    if fact.status == "replaced":
        return inquiry.graph.sources(inquiry.graph.history(fact)[-1], 1)
    located = (inquiry.index.locate(s.conversation, s.turn, s.start, s.end) for s in fact.closed_by[:1])
    return list(filter(None, located)) or inquiry.graph.sources(fact, 1)
