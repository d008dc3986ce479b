"""How each kind of record reads as a row."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from memcli.records import OWNER, Change, Entry, Hit, Precision
from memcli.tui.text import (
    DATE_WIDTH,
    MATCH,
    MUTED,
    NEW,
    OLD,
    WARNING,
    by_space,
    day,
    dotted,
    line,
    visible,
    who,
)
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.rows import Row, group

if TYPE_CHECKING:
    from memcli.graph.views import Fact

_EXCERPT = 170
_LEAD = 45
_SPACES = str.maketrans("\n\t", "  ")


def date_gutter(date: dt.date, precision: Precision = "day") -> Content:
    return Content.styled(f"{day(date, precision):>{DATE_WIDTH}}  ", MUTED)


def hit_row(hit: Hit, label: str, matches: Sequence[tuple[int, int]] = ()) -> Row:
    columns = Columns(
        _excerpt(hit.text, matches),
        gutter=Content.styled(f"{label} ", MATCH),
        note=line(dotted(day(hit.date), who(hit.speaker), hit.title), MUTED),
    )
    return Row(columns, hit, f"{hit.path}:{hit.turn}:{hit.start}")


def entry_row(entry: Entry, tag: str = "") -> Row:
    columns = Columns(line(entry.title), gutter=date_gutter(entry.date), tag=line(tag, MUTED), wrap=False)
    return Row(columns, entry, entry.id)


def change_row(change: Change) -> Row:
    slot = change.attribute if change.subject == OWNER else f"{who(change.subject)} · {change.attribute}"
    before = line(change.before, OLD) if change.before else Content.styled("?", MUTED)
    after = line(change.after, NEW) if change.after else Content.styled("ended", f"italic {MUTED}")
    body = Content.assemble(line(slot[:1].upper() + slot[1:]), "  ", before, (" → ", MUTED), after)
    columns = Columns(body, gutter=date_gutter(change.date, change.precision))
    return Row(columns, change, f"{change.fact}:{change.date}", change.fact)


def change_rows(changes: Sequence[Change]) -> list[Row]:
    """Grouped by space."""
    groups = by_space(changes, lambda change: change.space)
    return [row for space, members in groups for row in group(space, list(map(change_row, members)))]


def fact_row(fact: Fact) -> Row:
    gutter = date_gutter(fact.date, fact.precision)
    return Row(Columns(fact_text(fact), gutter=gutter), fact, fact.id, fact.id)


def fact_text(fact: Fact) -> Content:
    text = line(fact.text)
    if (start := text.plain.rfind(fact.value)) >= 0 and fact.kind in ("state", "set"):
        text = text.stylize("bold", start, start + len(fact.value))
    if standing := fact_standing(fact):
        text += Content.styled(f"  {standing}", WARNING if fact.disputed else f"italic {MUTED}")
    return text


def fact_standing(fact: Fact) -> str:
    """What a reader has to know besides the fact's words."""
    if fact.disputed:
        return "disputed"
    if fact.status in ("current", "happened"):
        return "✓" if fact.confirmed else ""
    if fact.status in ("replaced", "ended") and fact.ended:
        return f"until {day(fact.ended, fact.ended_precision)}"
    return fact.status


def _excerpt(text: str, matches: Sequence[tuple[int, int]]) -> Content:
    """A line or two of `text`, where the matching words are thickest."""
    start = 0
    if matches and len(text) > _EXCERPT:
        first = max(matches, key=lambda m: sum(m[0] <= s < m[0] + _EXCERPT - _LEAD for s, _ in matches))[0]
        start = 0 if first <= _LEAD else text.find(" ", first - _LEAD, first) + 1 or first - _LEAD
    end = start + _EXCERPT
    if end < len(text):
        end = max(text.rfind(" ", end - _LEAD, end), 0) or end
    content = Content(visible(text[start:end].replace("\r", " ")).translate(_SPACES))
    for begin, stop in matches:
        if start <= begin < end:
            content = content.stylize(MATCH, begin - start, stop - start)
    return Content.assemble("…" if start else "", content, "…" if end < len(text) else "")
