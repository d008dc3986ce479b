"""Yes or no, and this or that."""

from __future__ import annotations

import re

from memcli.answer import lookup, prose
from memcli.answer.inquiry import PEOPLE, Inquiry, is_among
from memcli.answer.statements import Statement
from memcli.answer.wording import quoted, refusal, sentence
from memcli.recall.plan import Plan
from memcli.records import Answer
from memcli.terms import terms

_PASSAGES = 8
_ENOUGH = 0.6
_SPECULATES = re.compile(r"(?:would|could|might|will)\b|.*\blikely\b", re.IGNORECASE)
_OVER = re.compile(
    r"\b(?:g[ai]ve[n]? up|quit|stopped|no longer|any ?more|left|sold|cancell?ed|dropped|decided against|called off|used to)\b",
    re.IGNORECASE,
)


def yes_or_no(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    if _SPECULATES.match(plan.core):
        return prose.bearing(inquiry)
    telling = _telling(inquiry, plan)
    if not telling:
        return _contradicted(inquiry) or refusal(inquiry)
    statement = (
        max(telling, key=lambda each: inquiry.time_of(each.passage.hit))
        if plan.moment == "now"
        else telling[0]
    )
    asks_if_over = bool(_OVER.search(plan.core))
    is_over = plan.moment == "now" and not asks_if_over and bool(_OVER.search(statement.text))
    if not is_over and not statement.denies(plan.words) and (replaced := _contradicted(inquiry)):
        return replaced
    value = "No" if is_over or statement.denies(plan.words) else "Yes"
    return Answer(f"{value}.\n{quoted(inquiry, statement.hit)}", value, sources=[statement.hit])


def choice(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    statements = [each for passage in inquiry.search(plan, _PASSAGES) for each in passage.statements]
    options = {part: plan.about(part).words for part in plan.parts}
    mentions = [
        (part, statement)
        for part, words in options.items()
        for statement in statements
        if words
        and inquiry.is_by_subject(statement.hit)
        and inquiry.coverage(words, statement.terms) >= _ENOUGH
        if not statement.denies(words)
    ]
    if not mentions:
        return lookup.fact(inquiry)
    relevances = inquiry.relevance(plan, [statement for _, statement in mentions])
    part, statement = mentions[relevances.index(max(relevances))]
    return Answer(f"{sentence(part)}\n{quoted(inquiry, statement.hit)}", part, sources=[statement.hit])


def _telling(inquiry: Inquiry, plan: Plan) -> list[Statement]:
    """The statements that settle the question one way or the other, best first."""
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE)
    essential = [word for word in plan.words if word.part in ("name", "owned")]
    telling = [
        statement
        for passage in passages
        if inquiry.is_by_subject(passage.hit) and all(is_among(word, passage.terms) for word in essential)
        for statement in passage.statements
        if inquiry.coverage(plan.words, statement.terms)
        >= (_ENOUGH / 2 if _OVER.search(statement.text) else _ENOUGH)
        if statement.is_evidence
        and (plan.looks_ahead or not statement.only_supposes(plan.words) or _OVER.search(statement.text))
    ]
    return sorted(telling, key=lambda each: -inquiry.coverage(plan.words, each.terms))


def _contradicted(inquiry: Inquiry) -> Answer | None:
    """ "No", where the question asks whether something holds that the timelines know to be over."""
    plan, graph = inquiry.plan, inquiry.graph
    if plan.moment != "now" or not inquiry.stages.graph or _OVER.search(plan.core):
        return None

    for fact in graph.find_facts(plan.core, limit=5):
        said = terms(f"{fact.text} {fact.attribute} {fact.quote}")
        if inquiry.coverage(plan.words, said) < 0.8 or not inquiry.coverage(plan.words, terms(fact.value)):
            continue
        if fact.status not in ("replaced", "ended", "dropped"):
            return None
        latest = graph.history(fact)[-1]
        hits = graph.sources(latest, 1) if latest.id != fact.id else []
        hits = hits or [
            hit
            for s in fact.closed_by[:1]
            if (hit := inquiry.index.locate(s.conversation, s.turn, s.start, s.end))
        ]
        lines = ["No.", *(quoted(inquiry, hit) for hit in hits)]
        return Answer("\n".join(lines), "No", sources=[*hits, *graph.sources(fact, 1)])
    return None
