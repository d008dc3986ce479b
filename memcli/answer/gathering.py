"""The distinct things or occasions that a question ranges over, gathered from many conversations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import days_outside, falls_in
from memcli.answer.statements import Statement
from memcli.answer.wording import one_line
from memcli.recall.plan import Plan
from memcli.terms import FUNCTION_WORDS, terms

_PASSAGES = 20
_SENTENCES = 24
_READ = 12
# On the reranker's scale.
_LEAST_RELEVANT = -8.0
_WITHIN_OF_BEST = 8.0


@dataclass(frozen=True, slots=True)
class Occurrence:
    statement: Statement
    label: str
    relevance: float


def relevant_statements(inquiry: Inquiry, plan: Plan) -> list[tuple[Statement, float]]:
    """What the subject has said that bears on the question, best first, with its relevance."""
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE)
    own = [
        statement
        for passage in passages
        for statement in passage.statements
        if inquiry.is_by_subject(passage.hit) and not statement.is_borrowed and _tells_something(statement)
    ]

    def promise(statement: Statement) -> float:
        telling = statement.tells_of_the_past + bool(statement.dates) + bool(statement.quantities)
        return (
            inquiry.coverage(plan.words, statement.terms)
            + 0.15 * telling
            - 0.02 * passages.index(statement.passage)
        )

    likeliest = sorted(own, key=promise, reverse=True)[:_SENTENCES]
    return sorted(zip(likeliest, inquiry.relevance(plan, likeliest), strict=True), key=lambda pair: -pair[1])


def occurrences(inquiry: Inquiry, plan: Plan, wanted: int | None = None) -> list[Occurrence]:
    """Those that are real and in the period, each once. `wanted` is how many the question says there are."""
    real = [
        (statement, relevance)
        for statement, relevance in relevant_statements(inquiry, plan)
        if _is_real(plan, statement) and falls_in(statement, plan.period)
    ][:_READ]
    if not real:
        return []
    floor = -100.0 if wanted else max(real[0][1] - _WITHIN_OF_BEST, _LEAST_RELEVANT)
    real = [(statement, relevance) for statement, relevance in real if relevance >= floor]
    distinct: list[Occurrence] = []
    for (statement, relevance), label in zip(
        real, _labels(inquiry, plan, [each for each, _ in real]), strict=True
    ):
        found = Occurrence(statement, label, relevance)
        repeat = any(_is_same(plan, found, other) for other in distinct)
        inquiry.steps.append(
            f"{'repeat' if repeat else 'item'} {relevance:.1f}: {label}  “{statement.text[:200]}”"
        )
        if not repeat:
            distinct.append(found)
    return distinct[:wanted]


def _tells_something(statement: Statement) -> bool:
    return any(clause.mood == "stated" for clause in statement.clauses) or bool(statement.quantities)


def _is_real(plan: Plan, statement: Statement) -> bool:
    if plan.looks_ahead:
        return True
    if statement.only_supposes(plan.words) or statement.denies(plan.words):
        return False
    ahead = statement.dates and all(
        phrase.anchor.start and phrase.anchor.start > statement.said for phrase in statement.dates
    )
    return not ahead and (plan.moment != "then" or statement.tells_of_the_past)


def _labels(inquiry: Inquiry, plan: Plan, statements: Sequence[Statement]) -> list[str]:
    reader = inquiry.models.reader
    if not reader:
        return [one_line(statement.text) for statement in statements]
    readings = reader.read(plan.which, [statement.text for statement in statements])
    return [reading.spans[0].text if reading.spans else "" for reading in readings]


def _is_same(plan: Plan, one: Occurrence, other: Occurrence) -> bool:
    first, second = one.statement, other.statement
    if first.dates and second.dates:
        apart = min(days_outside(a.window, b.window) for a in first.dates for b in second.dates)
        if apart > 2 and plan.counts_occasions:
            return False
    asked = FUNCTION_WORDS.union(terms(plan.core))
    keys = [frozenset(terms(each.label)) - asked for each in (one, other)]
    if (keys[0] & second.terms == keys[0] and keys[0]) or (keys[1] and keys[1] <= first.terms):
        return True
    same_talk = first.passage.hit.conversation == second.passage.hit.conversation
    return 2 * len(keys[0] & keys[1]) > min(map(len, keys)) or (same_talk and not all(keys))
