"""A list of changes as text."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence

from memcli.records import Change, Period, Precision

_NO_SPACE = "Other"
_WIDEST_COLUMN = 62
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


def format_changes(changes: Sequence[Change], period: Period, limit: int | None = 20) -> str:
    """The most important `limit` changes, by space and date, and how many more there are."""
    from memcli.dates import describe_period

    when = describe_period(period)
    if not changes:
        return (
            f"No changes are recorded {when}." if period.start or period.end else "No changes are recorded."
        )
    shown = sorted(changes, key=lambda change: (change.importance, change.date), reverse=True)[:limit]
    spaces = sorted({change.space for change in shown}, key=lambda space: (space is None, space))
    years = {change.date.year for change in shown} | {day.year for day in (period.start, period.end) if day}
    with_year = len(years) > 1 or not (period.start or period.end)
    dates = {id(change): short_date(change.date, change.precision, with_year=with_year) for change in shown}
    date_width = max(map(len, dates.values()), default=0)
    width = min(max((len(change.text) for change in shown), default=0), _WIDEST_COLUMN)
    lines = [when[0].upper() + when[1:] if period.start or period.end else "Changes"]
    for space in spaces:
        lines.append(space or _NO_SPACE)
        for change in sorted((c for c in shown if c.space == space), key=lambda change: change.date):
            lines.append(
                f"  {dates[id(change)]:>{date_width}}  {change.text:<{width}}  {_where(change)}".rstrip()
            )
    if more := len(changes) - len(shown):
        lines.append(f"and {more:,} more (mem changes --all lists every one)")
    return "\n".join(lines)


def short_date(day: dt.date, precision: Precision, *, with_year: bool = True) -> str:
    """ "14 Mar 2026", "Mar 2026" or "2026"."""
    if precision == "year":
        return str(day.year)
    month = _MONTHS[day.month - 1] + (f" {day.year}" if with_year else "")
    return month if precision == "month" else f"{day.day} {month}"


def _where(change: Change) -> str:
    if not change.sources:
        return ""
    source = change.sources[0]
    return f"{source.path}:{source.line}" if source.path else source.title.lower()
