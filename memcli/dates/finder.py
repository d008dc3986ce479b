"""Runs the rules over a text, then joins their matches into ranges and relations."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memcli.dates import holidays, named, relative
from memcli.dates.leads import with_lead
from memcli.dates.phrase import DatePhrase, Relation
from memcli.dates.rules import DIGITS, Reading, Rule, Site
from memcli.dates.spans import ONE_DAY, Span
from memcli.dates.tense import Outlook, Tense
from memcli.dates.words import MONTH, SEASON, WEEKDAY, compiled, either, ends_with, fold
from memcli.errors import MemError
from memcli.records import Period

_RULES = [*named.RULES, *holidays.RULES, *relative.RULES]
_TRIGGERS = frozenset().union(*(rule.triggers for rule in _RULES))

_RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(("since", "ever since", "starting", "starting from", "starting on"), "since"),
    **dict.fromkeys(("starting in", "effective", "as from"), "since"),
    **dict.fromkeys(("until", "till", "til", "up to", "up until", "no later than"), "until"),
    **dict.fromkeys(("before", "prior to", "earlier than"), "before"),
    **dict.fromkeys(("after", "later than"), "after"),
}
_RELATION = rf"(?P<word>{either(_RELATIONS)}) (?:about |around |the )?"
_LISTED = rf"(?:{WEEKDAY}|{MONTH}|{SEASON})(?:,? and |, | or |/| to |-)"
_HABIT = rf"(?:every|each)(?: other| single| second)? (?:{_LISTED})*"
_ONWARDS = r" (?:onwards?\b|forward\b|on(?![ \w])|(?:to|until) now\b)"
_RESCHEDULED = (
    r"(?:moved?|moving|changed?|pushed|postponed|rescheduled|switched|shifted|slipped)\b[^.!?]* from "
)
_LINK = r" ?- ?| (?:to|until|till|til|through|thru|(?P<and>and)) (?:the )?"
_ADDRESS = r"://|www\.|\w@\w|\w\.(?:md|txt|py|log|csv|json|pdf|jpe?g|png|com|org)\b"
_EXAMPLES = '2026-03-14, "14 March", "March 2026", "last week" or "3 months ago"'


@dataclass(frozen=True, slots=True)
class _Found:
    start: int
    end: int
    reading: Reading
    rule: Rule
    site: Site


def find_dates(
    text: str, today: dt.date, *, tense: Tense | None = None, day_first: bool | None = None
) -> list[DatePhrase]:
    """The date phrases of `text`, in order and without overlap, as meant on `today`.

    `tense` says which "Friday" or "March" is meant; without it, the sentence's verbs decide. `day_first` says
    how to read 3/4/2026; without it, slashes put the month first and dots the day.
    """
    return _phrases(text, today, tense, day_first, trusted=False)


def parse_period(text: str, today: dt.date) -> Period:
    """Reads all of `text` as one date, looking back. Only words such as "since" leave an end open."""
    cleaned = " ".join(text.split()).rstrip(".?")
    if short := re.fullmatch(r"(\d{1,4}) ?(d|w|m|y|(?:day|week|month|year)s?)", cleaned.lower()):
        unit = {"d": "day", "w": "week", "m": "month", "y": "year"}[short[2][0]]
        cleaned = f"exactly {short[1]} {unit}s ago"
    elif cleaned.lower() == "now":
        cleaned = "today"
    periods = {_whole(cleaned, today, day_first) for day_first in (True, False)}
    if len(periods) > 1:
        raise MemError(f"{text!r} could have the day or the month first. Write it as YYYY-MM-DD.")
    if period := periods.pop():
        return period
    raise MemError(f"Cannot read {text!r} as a date. Write it like {_EXAMPLES}.")


def _whole(text: str, today: dt.date, day_first: bool) -> Period | None:
    for phrase in _phrases(text, today, "past", day_first, trusted=True):
        lead = r"(?:(?:back in|on|in|at|during|over|from|around|as of|within|for) )?(?:the )?"
        if phrase.end == len(text) and re.fullmatch(lead, fold(text[: phrase.start])):
            return phrase.period
    return None


def _phrases(
    text: str, today: dt.date, tense: Tense | None, day_first: bool | None, *, trusted: bool
) -> list[DatePhrase]:
    folded = fold(text)
    present = set(compiled("[a-z]+").findall(folded)).intersection(_TRIGGERS)
    if compiled("[0-9]").search(folded):
        present.add(DIGITS)
    if not present:
        return []
    if isinstance(today, dt.datetime):
        today = today.date()
    candidates = []
    for rule in _RULES:
        if not rule.triggers.isdisjoint(present):
            for match in rule.matches(folded):
                site = Site(match, text, today, tense, day_first, trusted)
                if (reading := _read(rule, site)) and not _in_address(match):
                    candidates.append(_Found(*match.span(), reading, rule, site))
    phrases: list[DatePhrase] = []
    for found in _with_ranges(_longest([_modified(found, folded) for found in candidates]), folded):
        if (trusted or not found.reading.doubtful) and not _is_habit(found, folded):
            phrases.append(_phrase(found, folded, phrases[-1].end if phrases else 0))
    return phrases


def _read(rule: Rule, site: Site) -> Reading | None:
    try:
        reading = rule.resolve(site)
    except (ValueError, OverflowError):
        return None
    return reading if reading and reading.span.first.year >= 1000 and reading.span.last.year < 3000 else None


def _is_habit(found: _Found, folded: str) -> bool:
    if ends_with("(?:every|each) .*", folded, found.start) and ends_with(_HABIT, folded, found.start):
        return True
    working_days = found.reading.relation == "between" and "weekday" in found.site.match.re.groupindex
    timeless = found.reading.relative and not found.site["which"] and not found.site["day"]
    return working_days and timeless and not found.site.trusted and found.site.outlook() == "unknown"


def _in_address(match: re.Match[str]) -> bool:
    """Whether the match is part of a URL, a mail address or a file name."""
    text, (start, end) = match.string, match.span()
    before = text[max(0, start - 200) : start].rpartition(" ")[2].rpartition("\n")[2]
    after = text[end : end + 200].partition(" ")[0].partition("\n")[0]
    return compiled(_ADDRESS).search(before + match[0] + after) is not None


def _longest(candidates: list[_Found]) -> list[_Found]:
    """Of matches that overlap, keeps the sure one, and then the longer one."""
    taken: set[int] = set()
    kept = []
    for found in sorted(candidates, key=_priority):
        if taken.isdisjoint(range(found.start, found.end)):
            taken.update(range(found.start, found.end))
            kept.append(found)
    return sorted(kept, key=lambda found: found.start)


def _priority(found: _Found) -> tuple[bool, int]:
    return found.reading.doubtful and not found.site.trusted, found.start - found.end


def _modified(found: _Found, folded: str) -> _Found:
    start, reading = with_lead(found.reading, folded, found.start)
    return replace(found, start=start, reading=reading)


def _with_ranges(found: list[_Found], folded: str) -> Iterator[_Found]:
    position = 0
    while position < len(found):
        pair = found[position : position + 2]
        joined = _range(pair[0], pair[1], folded) if len(pair) == 2 else None
        yield joined or pair[0]
        position += 2 if joined else 1


def _range(left: _Found, right: _Found, folded: str) -> _Found | None:
    link = compiled(_LINK).fullmatch(folded, left.end, right.start)
    if not link or ends_with(_RESCHEDULED, folded, left.start):
        return None
    lead = ends_with("between (?:the )?" if link["and"] else "(?:from|between) (?:the )?", folded, left.start)
    if not lead and (
        link["and"] or (left.reading.doubtful and right.reading.doubtful and not left.site.trusted)
    ):
        return None
    begin, finish = left.reading, right.reading
    if (begin.recurring and not finish.recurring) or (
        begin.recurring and begin.relative and not finish.relative
    ):
        begin = _seen_from(left, finish.span.last, "past")
    elif finish.recurring:
        finish = _seen_from(right, begin.span.first, "future")
    if finish.span.last < begin.span.first:
        return None
    precision = min(begin.span.precision, finish.span.precision, key=("day", "month", "year").index)
    span = Span(begin.span.first, finish.span.last, precision)
    slack = max(begin.slack, finish.slack)
    reading = Reading(span, begin.relative and finish.relative, slack, relation="between")
    return replace(left, start=lead.start() if lead else left.start, end=right.end, reading=reading)


def _seen_from(found: _Found, day: dt.date, tense: Outlook) -> Reading:
    return _read(found.rule, replace(found.site, today=day, tense=tense)) or found.reading


def _phrase(found: _Found, folded: str, earliest: int) -> DatePhrase:
    reading, start, end = found.reading, found.start, found.end
    relation = reading.relation
    lead = ends_with(_RELATION if relation == "on" else "(?:from|between) ", folded, start)
    if relation == "on" and lead and lead.start() >= earliest:
        relation, start = _RELATIONS[lead["word"]], lead.start()
    elif relation == "between" and lead and lead.start() >= earliest:
        start = lead.start()
    elif (lead := ends_with("from ", folded, start)) and (tail := compiled(_ONWARDS).match(folded, end)):
        relation, start, end = "since", lead.start(), tail.end()
    hedged = ends_with(r"(?:around|about|circa|roughly|sometime around) ", folded, found.start)
    slack = reading.slack or (max(2, (reading.span.last - reading.span.first).days // 2) if hedged else 0)
    return DatePhrase(
        start,
        end,
        found.site.original[start:end],
        _period(reading.span, relation),
        relation,
        reading.span.period(),
        approximate=slack > 0,
        relative=reading.relative,
        slack=slack,
    )


def _period(span: Span, relation: Relation) -> Period:
    first, last, precision = span
    match relation:
        case "since":
            return Period(first, None, precision)
        case "after":
            return Period(last + ONE_DAY, None, precision)
        case "until":
            return Period(None, last, precision)
        case "before":
            return Period(None, first - ONE_DAY, precision)
        case _:
            return span.period()
