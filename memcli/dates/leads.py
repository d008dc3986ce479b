"""Words in front of a date that narrow or move it: "early", "the week of", "two days before"."""

from __future__ import annotations

from dataclasses import replace

from memcli.dates import spans
from memcli.dates.durations import LENGTH, read_length
from memcli.dates.rules import Reading
from memcli.dates.spans import ONE_DAY, Span
from memcli.dates.words import UNIT_DAYS, either, ends_with

_PARTS = {  # Which part, of how many.
    **dict.fromkeys(("early", "early in", "beginning of", "start of"), (0, 3)),
    **dict.fromkeys(("mid", "middle of", "halfway through"), (1, 3)),
    **dict.fromkeys(("late", "late in", "end of"), (2, 3)),
    "first half of": (0, 2),
    "second half of": (1, 2),
}
_PART = rf"(?:the )?(?P<part>{either(_PARTS)})[ -](?:the )?"
_WEEK_OF = r"(?:the )?(?:(weekend|week) (?:of|commencing|beginning|starting)(?: on)?|w/c) "
_STAY = rf"for {LENGTH},? (?:from|starting(?: from| on)?) "
_OFFSET = rf"(?:{LENGTH}|the (?P<one>day|night|week)) (?P<way>before|after|from) "
_RATE = r"(?:days?|hours?|times|once|twice|\d+k?) "

Led = tuple[int, Reading]


def with_lead(reading: Reading, folded: str, start: int) -> Led:
    """Where the phrase begins and what it means, once the words before `start` are taken in."""
    is_day = reading.span.first == reading.span.last
    for read in (_week_of, _stay, _offset) if is_day else (_part,):
        try:
            if led := read(reading, folded, start):
                return led
        except (ValueError, OverflowError):
            break
    return start, reading


def _part(reading: Reading, folded: str, start: int) -> Led | None:
    lead = ends_with(_PART, folded, start)
    if not lead or ends_with("(?:my|our|his|her) ", folded, lead.start()):  # "my late June"
        return None
    span = spans.part(reading.span, *_PARTS[lead["part"]])
    slack = max(1, (span.last - span.first).days // 4)
    return lead.start(), replace(reading, span=span, slack=slack, doubtful=False, recurring=False)


def _week_of(reading: Reading, folded: str, start: int) -> Led | None:
    if not (lead := ends_with(_WEEK_OF, folded, start)):
        return None
    span = spans.calendar_unit(reading.span.first, lead[1] or "week")
    return lead.start(), replace(reading, span=span, recurring=False)


def _stay(reading: Reading, folded: str, start: int) -> Led | None:
    introduced = folded.endswith(("from ", "starting ", "starting on "), 0, start)
    if not introduced or not (lead := ends_with(_STAY, folded, start)):
        return None
    first = reading.span.first
    span = Span(first, max(first, spans.shift(first, *read_length(lead)) - ONE_DAY))
    return lead.start(), replace(reading, span=span, recurring=False, relation="between")


def _offset(reading: Reading, folded: str, start: int) -> Led | None:
    # "From" counts on only in "a week from today" and the like; elsewhere it marks a beginning.
    counts_on = folded.endswith("from ", 0, start) and folded.startswith("to", start)
    if not counts_on and not folded.endswith(("before ", "after "), 0, start):
        return None
    lead = ends_with(_OFFSET, folded, start)
    if not lead or ends_with(_RATE, folded, lead.start()):
        return None
    amount, unit = read_length(lead) if lead["count"] else (1, "week" if lead["one"] == "week" else "day")
    span = spans.day(spans.shift(reading.span.first, -amount if lead["way"] == "before" else amount, unit))
    return lead.start(), replace(reading, span=span, slack=int(UNIT_DAYS[unit] / 2), recurring=False)
