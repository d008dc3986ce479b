"""How a statement stands to the period that a question names."""

from __future__ import annotations

import datetime as dt
import math

from memcli.answer.statements import Statement
from memcli.records import Period

_FADES_IN_DAYS = 6


def days_outside(days: Period, period: Period) -> int:
    """0 where they overlap."""
    early = (period.start - days.end).days if period.start and days.end else 0
    late = (days.start - period.end).days if period.end and days.start else 0
    return max(early, late, 0)


def nearness(statement: Statement, period: Period | None) -> float:
    """1 if it was said in `period` or tells of a day in it, fading outside; 0 with no period."""
    if period is None:
        return 0.0
    told = [phrase.anchor for each in statement.passage.statements for phrase in each.dates]
    distance = min(days_outside(days, period) for days in (one_day(statement.said), *told))
    return math.exp(-distance / _FADES_IN_DAYS)


def falls_in(statement: Statement, period: Period | None) -> bool:
    """Whether what it tells of may have happened in `period`. An undated event may precede its telling."""
    if period is None:
        return True
    if statement.event_dates:
        return any(not days_outside(phrase.window, period) for phrase in statement.event_dates)
    return not days_outside(Period(statement.said - dt.timedelta(_FADES_IN_DAYS), statement.said), period)


def one_day(day: dt.date) -> Period:
    return Period(day, day)
