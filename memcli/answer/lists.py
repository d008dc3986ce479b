"""Several things at once: the members of a set, the things that were told of, or a period's events."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.answer import lookup, slots
from memcli.answer.candidates import Candidate
from memcli.answer.gathering import occurrences
from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import falls_in
from memcli.answer.wording import bullets, by_date, dated, listed, refusal, second_person, sentence
from memcli.dates import describe_period, format_date
from memcli.records import USER, Answer, Hit, Period

_READ = 9
# In the span scorer's units: how far behind the best span another item may be.
_ITEM_WITHIN = 1.2
_MOST_ITEMS = 6
_MOST_EVENTS = 12


def items(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    if plan.subject == USER and (answer := slots.members(inquiry)):
        return answer
    if plan.asks_for_own and (found := [each for each in occurrences(inquiry) if each.is_own]):
        return _listing(inquiry, [each.label for each in found], [each.statement.hit for each in found])
    candidates = lookup.supported_spans(inquiry, _READ)
    if not candidates:
        return slots.members(inquiry) or refusal(inquiry)
    chosen = _distinct([each for each in candidates if each.score > candidates[0].score - _ITEM_WITHIN])
    if len(chosen) == 1:
        return lookup.stated(inquiry, chosen[0])
    return _listing(inquiry, [each.text for each in chosen], [each.statement.hit for each in chosen])


def diary(inquiry: Inquiry) -> Answer:
    """What happened in a period: the graph's events, or else the sentences that tell of it."""
    plan, scope = inquiry.plan, inquiry.scope
    period = plan.period or Period(scope.since, scope.until)
    about = next((entity.key for entity in plan.entities), None if plan.subject == USER else plan.subject)
    facts = inquiry.graph.timeline(
        about, since=period.start, until=period.end, space=scope.space, known_at=scope.known_at
    )
    facts = sorted(
        sorted(facts, key=lambda fact: -fact.importance)[:_MOST_EVENTS], key=lambda fact: fact.date
    )
    sources = [hit for fact in facts for hit in inquiry.graph.sources(fact, 1)]
    lines = [f"{format_date(fact.date, fact.precision)}: {fact.text}" for fact in facts]
    if not facts:
        sources = by_date(_told_of(inquiry, period))
        lines = [dated(inquiry, hit) for hit in sources]
    if not lines:
        return refusal(inquiry, f"Nothing is recorded {describe_period(period)}.")
    inquiry.computed += lines
    return Answer(f"{sentence(describe_period(period))[:-1]}:\n{bullets(lines)}", sources=sources)


def _told_of(inquiry: Inquiry, period: Period) -> list[Hit]:
    return [
        statement.hit
        for passage in inquiry.search(inquiry.plan, _MOST_EVENTS, roles=PEOPLE, depth=0)
        if inquiry.is_by_subject(passage.hit)
        for statement in passage.statements
        if statement.is_evidence and statement.tells_of_the_past and falls_in(statement, period)
    ][:_MOST_ITEMS]


def _listing(inquiry: Inquiry, names: Sequence[str], hits: Sequence[Hit]) -> Answer:
    sources = list(dict.fromkeys(hits))
    headline = second_person(listed(names)) if inquiry.is_owner(sources[0].speaker) else listed(names)
    quotes = bullets(dated(inquiry, hit) for hit in by_date(sources))
    return Answer(f"{sentence(headline)}\n{quotes}", ", ".join(names), sources=sources)


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in candidates:
        if not any(each.overlaps(other) or each.repeats(other) for other in kept):
            kept.append(each)
    return kept[:_MOST_ITEMS]
