"""How many: a number that was stated, or else a count of the distinct things that were told of."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.answer import lookup, slots, sums
from memcli.answer.gathering import Occurrence, occurrences
from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.quantities import CLOCK, PERCENT, TIME, Quantity, figure
from memcli.answer.spans import Candidate, read
from memcli.answer.wording import bullets, dated, refusal
from memcli.records import Answer
from memcli.terms import terms

_READ = 6
_SURE_MARGIN = 4.0


def count(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    if plan.parts and plan.adds_up:
        return sums.total(inquiry)
    if not plan.adds_up and (answer := slots.by_question(inquiry)):
        return _bare(answer)
    passages = [each for each in inquiry.search(plan, 20, roles=("user", "person"))][:_READ]
    if not passages or _lacks_a_premise(inquiry):
        return refusal(inquiry)
    stated = [each for each in read(inquiry, plan, passages) if _states_the_count(inquiry, each)]
    if stated and plan.adds_up and len(lookup.values_over_time(inquiry, stated)) > 1:
        return sums.total(inquiry)
    if stated:
        return _bare(lookup.stated(inquiry, *lookup.at_the_moment_meant(inquiry, stated)))
    found = occurrences(inquiry, plan)
    return _counted(inquiry, found) if found else refusal(inquiry)


def _lacks_a_premise(inquiry: Inquiry) -> bool:
    around = frozenset[str]().union(*(inquiry.terms_around(passage) for passage in inquiry.retrieved[:_READ]))
    return any(word.part in ("name", "owned") and not is_among(word, around) for word in inquiry.plan.words)


def _states_the_count(inquiry: Inquiry, candidate: Candidate) -> bool:
    numbers = [each for each in candidate.quantities if _is_a_count(each)]
    if (
        not numbers
        or (candidate.features["unreal"]
        and candidate.margin < _SURE_MARGIN)
        or not candidate.features["by subject"]
    ):
        return False
    names_them = numbers[0].counts(frozenset(terms(inquiry.plan.sought)[-1:]))
    return candidate.margin > (-2 if names_them else _SURE_MARGIN)


def _is_a_count(quantity: Quantity) -> bool:
    return not quantity.is_money and quantity.unit not in (TIME, CLOCK, PERCENT)


def _bare(answer: Answer) -> Answer:
    """With the number alone as its value."""
    from dataclasses import replace

    from memcli.answer.quantities import find_quantities

    numbers = find_quantities(answer.value or "")
    return replace(answer, value=figure(numbers[0].value)) if len(numbers) == 1 else answer


def _counted(inquiry: Inquiry, found: Sequence[Occurrence]) -> Answer:
    sources = [each.statement.hit for each in sorted(found, key=lambda each: each.statement.day)]
    inquiry.computed.append(f"Counted {len(found)}: {'; '.join(each.label for each in found)}.")
    text = f"{len(found)} that I know of:\n{bullets(dated(inquiry, hit) for hit in sources)}"
    return Answer(text, str(len(found)), sources=sources)
