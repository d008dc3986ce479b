"""Calendar arithmetic. Weeks begin on Monday."""

from __future__ import annotations

import datetime as dt
from typing import NamedTuple

from memcli.dates.words import UNIT_DAYS
from memcli.records import Period, Precision

ONE_DAY = dt.timedelta(days=1)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120}


class Span(NamedTuple):
    """A period with two ends, both included."""

    first: dt.date
    last: dt.date
    precision: Precision = "day"

    def period(self) -> Period:
        return Period(self.first, self.last, self.precision)


def day(date: dt.date) -> Span:
    return Span(date, date)


def months(year: int, month: int, count: int = 1) -> Span:
    first = add_months(dt.date(year, 1, 1), month - 1)
    return Span(first, add_months(first, count) - ONE_DAY, "month")


def years(year: int, count: int = 1) -> Span:
    return Span(dt.date(year, 1, 1), dt.date(year + count - 1, 12, 31), "year")


def add_months(date: dt.date, count: int) -> dt.date:
    year, month = divmod(date.year * 12 + date.month - 1 + count, 12)
    length = 31 if month == 11 else (dt.date(year, month + 2, 1) - ONE_DAY).day
    return dt.date(year, month + 1, min(date.day, length))


def shift(date: dt.date, amount: float, unit: str) -> dt.date:
    whole_months = amount * _MONTHS_IN.get(unit, 0)
    if whole_months and whole_months == int(whole_months):
        return add_months(date, int(whole_months))
    return date + dt.timedelta(days=int(amount * UNIT_DAYS[unit]))


def weekday_in_week(date: dt.date, weekday: int) -> dt.date:
    return date + dt.timedelta(days=weekday - date.weekday())


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> dt.date:
    """The `nth` such weekday of a month, or the last one for -1."""
    first, last, _ = months(year, month)
    if nth < 0:
        return last - dt.timedelta(days=(last.weekday() - weekday) % 7)
    return first + dt.timedelta(days=(weekday - first.weekday()) % 7 + 7 * (nth - 1))


def calendar_unit(date: dt.date, unit: str, offset: int = 0) -> Span:
    """The week, weekend, month, quarter, year or decade of `date`, or the one `offset` away."""
    if unit in ("week", "weekend"):
        sunday = weekday_in_week(date, 6 + 7 * offset)
        return Span(sunday - dt.timedelta(days=6 if unit == "week" else 1), sunday)
    if unit == "month":
        return months(date.year, date.month + offset)
    if unit == "quarter":
        return months(date.year, date.month - (date.month - 1) % 3 + 3 * offset, 3)
    if unit == "decade":
        return years(date.year - date.year % 10 + 10 * offset, 10)
    return years(date.year + offset)


def part(span: Span, which: int, of: int) -> Span:
    """One of the halves or thirds of a span, counted from 0."""
    first, last, _ = span
    length = (last - first).days + 1
    month_count = round(length / UNIT_DAYS["month"])
    if span.precision != "day" and month_count % of == 0:
        return months(first.year, first.month + which * month_count // of, month_count // of)
    if length < of:
        return span
    if length == 7 and of == 3:  # People divide the working week.
        begin, end = ((0, 2), (1, 3), (3, 6))[which]
    elif month_count == 1:
        begin = which * 30 // of
        end = length - 1 if which == of - 1 else (which + 1) * 30 // of - 1
    else:
        begin, end = which * length // of, (which + 1) * length // of - 1
    return Span(first + dt.timedelta(days=begin), first + dt.timedelta(days=end))
