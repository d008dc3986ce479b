"""Totals, differences and averages of amounts that were stated apart."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.answer import lookup
from memcli.answer.gathering import relevant_statements
from memcli.answer.inquiry import PEOPLE, Inquiry, is_among
from memcli.answer.periods import falls_in
from memcli.answer.quantities import CLOCK, PERCENT, TIME, Quantity, spell
from memcli.answer.statements import Statement
from memcli.answer.wording import bullets, dated, listed, refusal, sentence
from memcli.recall.plan import Plan
from memcli.records import Answer
from memcli.terms import terms

_PASSAGES_A_PART = 6
_DEPTH_FOR_A_PART = 12
# On the reranker's scale.
_WITHIN_OF_BEST = 8.0
_LEAST_RELEVANT = -8.0
_MOST_RATIO = 10


@dataclass(frozen=True, slots=True)
class Amount:
    statement: Statement
    quantity: Quantity
    score: float


def total(inquiry: Inquiry) -> Answer:
    amounts = _terms(inquiry)
    if isinstance(amounts, Answer):
        return amounts
    if len(amounts) < 2:
        return lookup.fact(inquiry)
    return _worked(inquiry, sum(each.quantity.value for each in amounts), " + ", amounts, "{} in all")


def average(inquiry: Inquiry) -> Answer:
    amounts = _terms(inquiry)
    if isinstance(amounts, Answer):
        return amounts
    if len(amounts) < 2:
        return lookup.fact(inquiry)
    mean = sum(each.quantity.value for each in amounts) / len(amounts)
    return _worked(inquiry, mean, " and ", amounts, "{} on average")


def difference(inquiry: Inquiry) -> Answer:
    amounts = _terms(inquiry, 2)
    if isinstance(amounts, Answer):
        return amounts
    if len(amounts) < 2:
        return lookup.fact(inquiry)
    larger, smaller = sorted(amounts[:2], key=lambda each: -each.quantity.value)
    return _worked(inquiry, larger.quantity.value - smaller.quantity.value, " − ", [larger, smaller], "{}")


def amounts_about(inquiry: Inquiry, plan: Plan) -> list[Amount]:
    """Each amount of the sort that is asked for in the relevant statements, best first."""
    found = [
        Amount(statement, quantity, _fit(inquiry, plan, statement, quantity, relevance))
        for statement, relevance in relevant_statements(inquiry, plan)
        for quantity in statement.quantities
        if _is_of_the_sort(plan, quantity)
    ]
    return sorted(found, key=lambda each: -each.score)


def _terms(inquiry: Inquiry, wanted: int | None = None) -> list[Amount] | Answer:
    plan = inquiry.plan
    if not plan.parts:
        return _unnamed_terms(inquiry, wanted)
    amounts: list[Amount] = []
    missing = []
    for part in plan.parts:
        if amount := _term_for(inquiry, part, amounts):
            amounts.append(amount)
        else:
            missing.append(f"“{part}”")
    if not missing or not amounts:
        return amounts
    known = listed([each.quantity.text for each in amounts])
    return refusal(inquiry, f"I have no figure for {listed(missing)}; for the rest I have {known}.")


def _unnamed_terms(inquiry: Inquiry, wanted: int | None) -> list[Amount]:
    plan = inquiry.plan
    found = amounts_about(inquiry, plan)
    names = [word for word in plan.words if word.part in ("name", "owned")]
    heard = frozenset[str]().union(
        *(inquiry.terms_around(each.statement.passage, replies=True) for each in found)
    )
    if not found or not all(is_among(word, heard) for word in names):
        return []
    floor = max(found[0].score - _WITHIN_OF_BEST * (2 if wanted else 1), _LEAST_RELEVANT)
    kept: list[Amount] = []
    for each in found:
        statement = each.statement
        counts = wanted or (
            falls_in(statement, plan.period) and not statement.is_unreal_at(each.quantity.start)
        )
        new = all(each.quantity.value != other.quantity.value for other in kept)
        inquiry.steps.append(f"amount {each.score:.1f}: {each.quantity.text}  “{statement.text[:200]}”")
        # A second figure in the same measure, such as miles, is very likely meant.
        is_measured_alike = (
            not each.quantity.is_money and each.quantity.unit == found[0].quantity.unit != TIME
        )
        is_relevant = each.score >= floor - 3 * bool(is_measured_alike and each.quantity.unit)
        if is_relevant and counts and new and _are_alike(plan, each, found[0]):
            kept.append(each)
    if wanted:  # Figures that are compared are of about one size.
        size = kept[0].quantity.value if kept else 0
        kept.sort(key=lambda each: not size / _MOST_RATIO <= each.quantity.value <= size * _MOST_RATIO)
    return kept[:wanted]


def _term_for(inquiry: Inquiry, part: str, taken: Sequence[Amount]) -> Amount | None:
    plan = inquiry.plan
    about = plan.about(part)
    shared = [word.text for word in plan.words if not any(word.text in each for each in plan.parts)]
    wider = plan.about(" ".join([part, *shared]))
    passages = inquiry.search(wider, _PASSAGES_A_PART, roles=PEOPLE, depth=_DEPTH_FOR_A_PART)
    used = {(each.statement.text, each.quantity.start) for each in taken}
    # What stands before the last preposition is shared by all the parts: "meals I got from" the soup.
    distinctive = plan.about(re.split(r" (?:from|of|on|for|in|at) ", part)[-1]).words or about.words
    essential = [word for word in about.words if word.part == "name"]
    pairs = [
        (statement, quantity)
        for passage in passages
        if inquiry.coverage(distinctive, passage.terms) > 0
        if all(is_among(word, inquiry.terms_around(passage)) for word in essential)
        for statement in passage.statements
        for quantity in statement.quantities
        if _is_of_the_sort(plan, quantity) and (statement.text, quantity.start) not in used
    ]
    relevances = inquiry.relevance(wider, [statement for statement, _ in pairs])
    found = [
        Amount(statement, quantity, _fit(inquiry, about, statement, quantity, relevance))
        for (statement, quantity), relevance in zip(pairs, relevances, strict=True)
    ]
    alike = [each for each in found if not taken or _are_alike(plan, each, taken[0])]
    inquiry.steps += [
        f"amount for “{part}” {a.score:.1f}: {a.quantity.text}  “{a.statement.text[:200]}”" for a in alike
    ]
    return max(alike, key=lambda each: each.score, default=None)


def _fit(inquiry: Inquiry, plan: Plan, statement: Statement, quantity: Quantity, relevance: float) -> float:
    """The sentence's relevance, lifted where the amount stands near the question's words or counts them."""
    distance = min((abs(quantity.start - place) for place in statement.places_of(plan.words)), default=100)
    asked = frozenset(terms(f"{inquiry.plan.sought} {plan.core}"))
    return (
        (relevance + inquiry.passage_relevance(plan, statement.passage)) / 2
        + 3 * inquiry.coverage(plan.words, statement.passage.terms)
        + 3 * (quantity.counts(asked) and not quantity.is_money)
        - 2 * min(distance, 100) / 100
        - 3 * statement.is_unreal_at(quantity.start)
    )


def _is_of_the_sort(plan: Plan, quantity: Quantity) -> bool:
    is_no_amount = re.fullmatch(r"(?:19|20)\d\d", quantity.text) or (
        quantity.text.lower() == "one" and not quantity.nouns
    )
    if is_no_amount:
        return False
    if plan.expects == "money":
        return quantity.is_money
    if plan.expects == "duration":
        return quantity.unit in (TIME, CLOCK) if plan.kind == "difference" else quantity.unit == TIME
    if plan.expects == "percent":
        return quantity.unit == PERCENT
    return quantity.unit not in (TIME, CLOCK) and not (plan.kind == "count" and quantity.is_money)


def _are_alike(plan: Plan, one: Amount, other: Amount) -> bool:
    """Things of different names may be counted together; measures and currencies may not be mixed."""
    first, second = one.quantity, other.quantity
    measured = any(each.is_money or each.unit in (TIME, CLOCK, PERCENT) for each in (first, second))
    return first.unit == second.unit or (not measured and (plan.kind != "total" or bool(plan.parts)))


def _worked(inquiry: Inquiry, result: float, sign: str, amounts: Sequence[Amount], headline: str) -> Answer:
    plan, like = inquiry.plan, amounts[0].quantity
    value = spell(result, like, plan.unit)
    is_measure = like.nouns and not like.is_money and like.unit != TIME and plan.kind == "total"
    if is_measure and all(each.quantity.unit == like.unit for each in amounts):
        value += f" {like.nouns[0].removesuffix('s')}s"
    text = sentence(f"{headline.format(value)} ({sign.join(each.quantity.text for each in amounts)})")
    inquiry.computed.append(text)
    sources = list(dict.fromkeys(each.statement.hit for each in amounts))
    return Answer(f"{text}\n{bullets(dated(inquiry, hit) for hit in sources)}", value, sources=sources)
