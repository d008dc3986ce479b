"""Dates in words, whatever the locale."""

from __future__ import annotations

import datetime as dt

from memcli.dates import spans
from memcli.dates.words import MONTH_NAMES
from memcli.records import Period, Precision


def format_date(day: dt.date, precision: Precision = "day") -> str:
    """Gives "14 March 2026", "March 2026" or "2026"."""
    if precision == "year":
        return str(day.year)
    month = f"{MONTH_NAMES[day.month - 1].capitalize()} {day.year}"
    return month if precision == "month" else f"{day.day} {month}"


def describe_period(period: Period) -> str:
    """Gives "since 1 January 2026", "in March 2026" or "from 2 to 8 March 2026"."""
    start, end = period.start, period.end
    if start is None:
        return f"until {format_date(end)}" if end else "at any time"
    if end is None:
        return f"since {format_date(start)}"
    if start == end:
        return f"on {format_date(start)}"
    precision = _coarsest(start, end)
    first, last = format_date(start, precision), format_date(end, precision)
    if first == last:
        return f"in {first}"
    if start.year == end.year:
        first = str(start.day) if start.month == end.month else first.rpartition(" ")[0]
    return f"from {first} to {last}"


def _coarsest(start: dt.date, end: dt.date) -> Precision:
    if (start.month, start.day, end.month, end.day) == (1, 1, 12, 31):
        return "year"
    ends_month = (end.month, end.day) == (12, 31) or (end + spans.ONE_DAY).day == 1
    return "month" if start.day == 1 and ends_month else "day"
