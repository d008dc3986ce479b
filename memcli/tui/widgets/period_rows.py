"""The three views of a period: its changes, its timeline, and what was true at its end."""

from __future__ import annotations

import datetime as dt
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from textual.content import Content

from memcli.graph.views import Fact
from memcli.records import Change
from memcli.tui.text import DATE_WIDTH, MUTED, WARNING, by_space, day, line, plain, plural
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.record_rows import change_rows, fact_row
from memcli.tui.widgets.rows import Row, group, remark

if TYPE_CHECKING:
    from memcli import Memory

_MOST_ROWS = 400


@dataclass(frozen=True, slots=True)
class Listing:
    rows: list[Row]
    days: list[dt.date] = field(default_factory=list)
    """The day of everything in the period, for the chart."""
    count: str = ""
    title: str = ""

    @classmethod
    def problem(cls, message: str) -> Listing:
        return cls([Row(Columns(plain(message, WARNING)))])


@dataclass(frozen=True, slots=True)
class View:
    title: str
    series: str
    read: Callable[[Memory, dt.date | None, dt.date | None], Listing]


def _changes(memory: Memory, since: dt.date | None, until: dt.date | None) -> Listing:
    changes = memory.changes(since, until)[::-1]
    rows = _ended(
        change_rows(changes[:_MOST_ROWS]), len(changes), "Nothing changed in this period. + makes it longer."
    )
    return Listing(rows, [change.date for change in changes], plural(len(changes), "change"))


def _timeline(memory: Memory, since: dt.date | None, until: dt.date | None) -> Listing:
    facts = memory.timeline(since=since, until=until)[::-1]
    months = itertools.groupby(facts[:_MOST_ROWS], _month)
    rows = [row for month, members in months for row in group(month, list(map(_tagged_row, members)))]
    rows = _ended(rows, len(facts), "Nothing is known to have happened in this period. + makes it longer.")
    return Listing(rows, [fact.date for fact in facts], plural(len(facts), "event"))


def _true_then(memory: Memory, since: dt.date | None, until: dt.date | None) -> Listing:
    facts = [fact for fact in memory.facts(as_of=until) if fact.kind in ("state", "set")]
    groups = by_space(facts[:_MOST_ROWS], lambda fact: fact.space)
    rows = [row for space, members in groups for row in group(space, list(map(fact_row, members)))]
    rows = _ended(rows, len(facts), "Nothing is known of that time.", "lesser ones; asking finds them")
    title = f"True on {day(until)}" if until else "True today"
    return Listing(rows, [fact.date for fact in facts], plural(len(facts), "fact"), title)


VIEWS = {
    "changes": View("Changes", "Changes", _changes),
    "timeline": View("Timeline", "Events", _timeline),
    "true": View("True then", "New facts", _true_then),
}


def quotes(item: object) -> Content:
    """The words behind a change or a fact, a line each."""
    said: list[tuple[dt.date, str]] = []
    if isinstance(item, Change):
        said = [(hit.date, hit.text) for hit in item.sources[:2]]
    elif isinstance(item, Fact):
        said = [(each.said.date(), each.quote) for each in (*item.supports[:1], *item.closed_by[:1])]
    return Content("\n").join(
        Content.assemble((f"{day(date):>{DATE_WIDTH}}  ", MUTED), line(f"“{text}”", "italic"))
        for date, text in said
    )


def _month(fact: Fact) -> str:
    return str(fact.date.year) if fact.precision == "year" else f"{fact.date:%B} {fact.date.year}"


def _tagged_row(fact: Fact) -> Row:
    row = fact_row(fact)
    row.columns.tag = line(fact.space or "", MUTED)
    return row


def _ended(
    rows: list[Row],
    total: int,
    if_empty: str,
    others: str = "earlier ones; move the as-of day back to see them",
) -> list[Row]:
    if total > _MOST_ROWS:
        return [*rows, remark(f"… and {total - _MOST_ROWS:,} {others}.")]
    return rows or [remark(if_empty)]
