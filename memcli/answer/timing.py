"""When something happened, how long ago, how far apart two things were, and in which order."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence

from memcli.answer import lookup, slots
from memcli.answer.events import Event, as_told, iso, locate
from memcli.answer.gathering import occurrences
from memcli.answer.inquiry import Inquiry
from memcli.answer.quantities import plural
from memcli.answer.wording import bullets, listed, one_line, quoted, refusal, second_person, sentence
from memcli.dates import find_durations, format_date
from memcli.dates.numbers import find_numbers
from memcli.dates.words import UNIT_DAYS
from memcli.recall.rephrase import for_event
from memcli.records import Answer

_LATER = re.compile(r"\b(?:later|last|latest|recent(?:ly)?)\b(?!\s+(?:week|month|year))", re.IGNORECASE)
_SUPPOSED_ORDER = re.compile(r"^(?:did|was|were|had) (?!.* or ).*\b(before|after)\b", re.IGNORECASE)
_HABIT = re.compile(r"when (?:do|does) ", re.IGNORECASE)


def when(inquiry: Inquiry) -> Answer:
    if _HABIT.match(inquiry.plan.core) and not inquiry.plan.looks_ahead:
        return lookup.fact(inquiry)
    if inquiry.plan.moment == "now" and (answer := lookup.from_history(inquiry, slots.by_question(inquiry))):
        return answer
    event = locate(inquiry, inquiry.plan)
    if not event:
        return refusal(inquiry)
    undated = event.phrase is None and event.day == event.statement.said
    text = sentence(f"{event.words}{', or shortly before' if undated else ''}")
    inquiry.computed.append(f"The date asked for: {event.words}.")
    value = event.value
    if asked := re.search(r"(?i)\b(?:what|which) (month|year)\b", inquiry.plan.core):
        value = min(iso(event.day, "year" if asked[1].lower() == "year" else "month"), value, key=len)
    return Answer(f"{text}\n{quoted(inquiry, event.statement.hit)}", value, sources=event.sources)


def ago(inquiry: Inquiry) -> Answer:
    event = locate(inquiry, inquiry.plan)
    if not event:
        return refusal(inquiry)
    length = _length(event.day, inquiry.today, inquiry.plan.unit)
    about = "" if event.is_exact else "about "
    text = sentence(f"{about}{length} {'ago' if event.day <= inquiry.today else 'from now'}, {event.words}")
    inquiry.computed.append(f"{text} Today is {format_date(inquiry.today)}.")
    return Answer(f"{text}\n{quoted(inquiry, event.statement.hit)}", length, sources=event.sources)


def lasted(inquiry: Inquiry) -> Answer:
    """How long something has gone on: as stated, or else counted from its dated beginning."""
    stated = lookup.fact(inquiry)
    if find_durations(stated.value or ""):
        return stated
    event = locate(inquiry, inquiry.plan)
    if not event or not event.phrase or event.day > inquiry.today:
        return stated
    length = _length(event.day, inquiry.today, inquiry.plan.unit)
    text = sentence(f"about {length}: it began {event.words}")
    inquiry.computed.append(text)
    return Answer(f"{text}\n{quoted(inquiry, event.statement.hit)}", length, sources=event.sources)


def span(inquiry: Inquiry) -> Answer:
    events = _located(inquiry)
    if isinstance(events, Answer):
        return events
    length = _length(events[0].day, events[1].day, inquiry.plan.unit)
    about = "" if all(event.is_exact for event in events) else "about "
    return _compared(inquiry, sentence(about + length), length, events)


def order(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    events = _located(inquiry)
    if isinstance(events, Answer):
        return events
    ranked = sorted(zip(plan.parts, events, strict=True), key=lambda pair: _moment(inquiry, pair[1]))
    if re.search(r"(?i)\bbefore or after\b", plan.core):
        value = "before" if ranked[0][0] == plan.parts[0] else "after"
        return _compared(inquiry, sentence(value), value, events)
    if supposed := _SUPPOSED_ORDER.search(plan.core):
        value = "Yes" if (ranked[0][0] == plan.parts[0]) == (supposed[1].lower() == "before") else "No"
        return _compared(inquiry, sentence(value), value, events)
    asks_for_later = _LATER.search(plan.core.partition(plan.parts[0])[0] or plan.core)
    part = ranked[-1 if asks_for_later else 0][0]
    headline = sentence(f"{second_person(part)} came {'later' if asks_for_later else 'first'}")
    return _compared(inquiry, headline, part, events)


def sequence(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    if plan.parts:
        events = _located(inquiry)
        if isinstance(events, Answer):
            return events
        named = list(zip(plan.parts, events, strict=True))
    else:
        stated = next(
            (int(n.value) for n in find_numbers(plan.core) if not n.ordinal and 1 < n.value < 13), None
        )
        named = [(each.label, as_told(each.statement, plan)) for each in occurrences(inquiry, stated)]
    if not named:
        return refusal(inquiry)
    named.sort(key=lambda pair: _moment(inquiry, pair[1]))
    lines = [f"{sentence(event.words)[:-1]}: {one_line(event.statement.text)}" for _, event in named]
    inquiry.computed += lines
    sources = [hit for _, event in named for hit in event.sources]
    return Answer(
        f"In order:\n{bullets(lines)}", ", then ".join(label for label, _ in named), sources=sources
    )


def _located(inquiry: Inquiry) -> list[Event] | Answer:
    """An event for each part of the question, or the refusal that names the parts that are missing."""
    plan = inquiry.plan
    events: list[Event] = []
    missing = []
    for part in plan.parts:
        event = locate(inquiry, for_event(plan, part), besides=events)
        if event:
            events.append(event)
        else:
            missing.append(f"“{part}”")
    return refusal(inquiry, f"I can't place {listed(missing)} in time.") if missing else events


def _compared(inquiry: Inquiry, headline: str, value: str, events: Sequence[Event]) -> Answer:
    pairs = sorted(zip(inquiry.plan.parts, events, strict=True), key=lambda pair: _moment(inquiry, pair[1]))
    lines = [f"{sentence(second_person(part))[:-1]}: {event.words}" for part, event in pairs]
    inquiry.computed += [*lines, headline]
    return Answer(
        f"{headline}\n{bullets(lines)}", value, sources=[hit for _, e in pairs for hit in e.sources]
    )


def _moment(inquiry: Inquiry, event: Event) -> tuple[dt.date, dt.datetime]:
    return event.day, inquiry.time_of(event.statement.passage.hit)


def _length(first: dt.date, second: dt.date, unit: str | None) -> str:
    days = abs((second - first).days)
    if unit not in ("day", "week", "fortnight", "month", "year", "decade"):
        unit = "day" if days < 60 else "month" if days < 730 else "year"
    return plural(round(days / UNIT_DAYS[unit]), unit)
