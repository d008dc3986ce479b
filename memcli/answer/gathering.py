"""The distinct things or occasions that a question ranges over, gathered from many conversations."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import days_outside, falls_in
from memcli.answer.statements import Statement
from memcli.answer.wording import one_line
from memcli.recall.plan import Plan
from memcli.recall.rephrase import for_one_item
from memcli.terms import FUNCTION_WORDS, terms

_PASSAGES = 20
_SENTENCES = 24
_READ = 14
# A statement's promise is the reranker's logit plus half the reader's margin.
_SURE, _LEAST_PROMISE = 5.0, -9.0
_WITHIN_OF_BEST = 10.5
_SAME_OCCASION_DAYS = 2
_RETOLD = 0.45
_NOT_DONE = re.compile(
    r"\b(?:miss(?:ed|ing)|skipp(?:ed|ing)|cancell?ed|couldn['’]t|invited)\b", re.IGNORECASE
)
_VAGUE = frozenset(
    terms("few some several lot more other another new recent lately quite many bit couple one")
)


@dataclass(frozen=True, slots=True)
class Occurrence:
    statement: Statement
    label: str
    """The statement's own words for the thing."""
    promise: float
    key: frozenset[str]
    """The terms of the label that tell it from others of its sort."""
    names: frozenset[str]
    """The terms of the names in its statement that the question does not use."""
    is_own: bool
    """Whether the speaker calls it theirs."""


def relevant_statements(
    inquiry: Inquiry, plan: Plan, depth: int | None = None
) -> list[tuple[Statement, float]]:
    """What the subject has said that bears on the question, best first, with its relevance."""
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE, depth=depth)
    own = [
        statement
        for passage in passages
        if inquiry.is_by_subject(passage.hit)
        for statement in passage.statements
        if statement.is_evidence and (statement.states_something or statement.quantities)
    ]

    def promise(statement: Statement) -> float:
        telling = statement.tells_of_the_past + bool(statement.dates) + bool(statement.quantities)
        place = passages.index(statement.passage)
        return inquiry.coverage(plan.words, statement.terms) + 0.25 * telling - 0.02 * place

    likeliest = sorted(own, key=promise, reverse=True)[:_SENTENCES]
    return sorted(zip(likeliest, inquiry.relevance(plan, likeliest), strict=True), key=lambda pair: -pair[1])


def occurrences(inquiry: Inquiry, wanted: int | None = None) -> list[Occurrence]:
    """Those that are real and in the period, each once. `wanted` is how many the question says there are."""
    plan = for_one_item(inquiry.plan)
    real = [pair for pair in relevant_statements(inquiry, plan) if _is_real(plan, pair[0])][:_READ]
    found = sorted(_labelled(inquiry, plan, real), key=lambda each: -each.promise)
    floor = (
        max(min(found[0].promise, _SURE) - _WITHIN_OF_BEST, _LEAST_PROMISE)
        if found and not wanted
        else -100.0
    )
    seen: list[Occurrence] = []
    distinct = []
    for each in found:
        if (each.promise < floor and not each.is_own) or not (
            each.key or each.names or each.statement.event_dates
        ):
            verdict = "too vague"
        elif any(_is_same(inquiry.plan, each, other) for other in seen):
            verdict = "repeat"
        else:
            verdict = "counted" if falls_in(each.statement, plan.period) else "outside the period"
            seen.append(each)
        distinct += [each] * (verdict == "counted")
        inquiry.steps.append(f"item {each.promise:.1f}, {verdict}: {each.label}  “{each.statement.text}”")
    return distinct[:wanted]


def _is_real(plan: Plan, statement: Statement) -> bool:
    if plan.looks_ahead:
        return True
    if not plan.asks_of_the_past and _names_as_own(plan, statement):
        return True
    if _speaks_of_all(plan, statement):
        return False
    if statement.only_supposes(plan.words) or statement.denies(plan.words):
        return False
    if (
        _NOT_DONE.search(statement.text)
        and not _NOT_DONE.search(plan.question)
        and "miss" not in plan.question
    ):
        return False
    starts = [phrase.anchor.start for phrase in statement.event_dates if phrase.anchor.start]
    is_ahead = bool(starts) and min(starts) > statement.said
    return not is_ahead and (not plan.asks_of_the_past or statement.tells_of_the_past)


def _speaks_of_all(plan: Plan, statement: Statement) -> bool:
    """ "Both dogs" and "my share of colds" add none to those told of one by one."""
    sought = re.escape(plan.sought.rpartition(" ")[2])
    return bool(
        sought
        and re.search(rf"(?i)\b(?:both|all|share of)(?: of)?(?: my| our| the)? {sought}\b", statement.text)
    )


def _names_as_own(plan: Plan, statement: Statement) -> bool:
    """ "My dog" or "dog Rex" takes the dog for granted, whatever is then asked or wished about it."""
    places = statement.places_of(word for word in plan.words if word.text in plan.sought.split()[-1:])
    text = statement.text
    return any(
        re.search(r"(?i)\b(?:my|our) (?:\w+ )?$", text[:at])
        or re.match(r"\w+,? [A-Z][a-z]", text[at:])
        or re.search(r"\b[A-Z][a-z]+ (?:\(|the )$", text[:at])
        for at in places
    )


def _labelled(inquiry: Inquiry, plan: Plan, scored: Sequence[tuple[Statement, float]]) -> list[Occurrence]:
    reader = inquiry.models.reader
    readings = reader.read(plan.core, [statement.text for statement, _ in scored]) if reader else None
    asked = FUNCTION_WORDS.union(terms(plan.question), terms(" ".join(plan.names)), _VAGUE)
    found = []
    for number, (statement, relevance) in enumerate(scored):
        spans = readings[number].spans if readings else []
        label = spans[0].text if spans else one_line(statement.text)
        margin = readings[number].margin if readings and spans else 0.0
        names = frozenset(terms(" ".join(statement.names))) - asked
        key = frozenset(terms(label)) - asked if spans else names
        is_own = not plan.asks_of_the_past and _names_as_own(plan, statement)
        promise = relevance + margin / 2 + 3 * bool(statement.event_dates) + 8 * is_own
        found.append(Occurrence(statement, label, promise, key, names, is_own))
    return found


def _have_other_names(one: Occurrence, other: Occurrence) -> bool:
    first, second = one.key & one.names, other.key & other.names
    return bool(first and second) and first.isdisjoint(second)


def _is_same(plan: Plan, one: Occurrence, other: Occurrence) -> bool:
    first, second = one.statement, other.statement
    if one.is_own and other.is_own and _have_other_names(one, other):
        return False
    gaps = [days_outside(a.window, b.window) for a in first.event_dates for b in second.event_dates]
    dated_apart = bool(gaps) and min(gaps) > _SAME_OCCASION_DAYS
    if (
        dated_apart
        and one.names - other.names
        and other.names - one.names
        and "counts things" not in plan.traits
    ):
        return False
    told = [each.terms - FUNCTION_WORDS - frozenset(terms(plan.core)) for each in (first, second)]
    if len(told[0] & told[1]) > max(_RETOLD * min(map(len, told)), 3):
        return True
    if any(key and key <= statement.terms for key, statement in ((one.key, second), (other.key, first))):
        return not (dated_apart and "counts things" not in plan.traits and not one.names & other.names)
    if dated_apart:
        return False
    if one.key & other.key & one.names or 2 * len(one.names & other.names) > max(
        len(one.names), len(other.names)
    ):
        return True
    # Within one conversation, a mention with no name or date of its own goes on about the same thing.
    same_talk = first.passage.hit.conversation == second.passage.hit.conversation
    return same_talk and not one.key & one.names and not (first.event_dates and not gaps)
