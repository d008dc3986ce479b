"""What the grammar reports."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from typing import Literal

from memcli.records import Period

Relation = Literal["on", "since", "until", "before", "after", "between"]


@dataclass(frozen=True, slots=True)
class DatePhrase:
    """A date in a text. `text` includes "since", "until" and their kin, but not a leading "on" or "in"."""

    start: int
    end: int
    text: str
    period: Period
    """The days meant. "Since" and "after" leave the end open; "until" and "before" leave the start open."""
    relation: Relation
    anchor: Period
    """The days named, whatever the relation: all of March for "before March". Neither end is open."""
    approximate: bool = False
    """True for "a few weeks back", "the other day" or "three weeks ago", whose days are a best guess."""
    relative: bool = False
    """True when it counts from the day it was said ("last week", "Friday"), and names no calendar date."""
    slack: int = 0
    """By how many days an approximate phrase may be out, either way."""

    @property
    def window(self) -> Period:
        """`period` widened by `slack`: where to search for what the phrase refers to."""
        start, end = self.period.start, self.period.end
        return Period(
            start and _moved(start, -self.slack), end and _moved(end, self.slack), self.period.precision
        )


def _moved(day: dt.date, days: int) -> dt.date:
    return dt.date.fromordinal(min(max(day.toordinal() + days, 1), dt.date.max.toordinal()))
