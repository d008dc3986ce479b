"""What changed and what happened in a period, and what was true at its end."""

from __future__ import annotations

import calendar
import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, Static, Tab, Tabs

from memcli.errors import MemError
from memcli.tui.jobs import job
from memcli.tui.places import place_of
from memcli.tui.screens.base import VaultScreen
from memcli.tui.text import day, line
from memcli.tui.widgets.chart import ActivityChart, Series
from memcli.tui.widgets.field import Field
from memcli.tui.widgets.period_rows import VIEWS, Listing, quotes
from memcli.tui.widgets.reader import Reader
from memcli.tui.widgets.rows import RowList

if TYPE_CHECKING:
    from memcli import Memory

_PERIODS = ("last 7 days", "last 30 days", "last 3 months", "last 6 months", "last 12 months", "")
"""From the shortest to all time."""


@dataclass(frozen=True, slots=True)
class _Window:
    since: dt.date | None
    until: dt.date | None
    as_of: dt.date | None

    @classmethod
    def read(cls, memory: Memory, period: str, as_of: str) -> _Window:
        """A relative period is counted back from the as-of day."""
        moment = memory.period(as_of) if as_of else None
        last = (moment.end or moment.start) if moment else None
        if not period or period.casefold() in ("all", "all time"):
            return cls(None, last, last)
        span = memory.period(period, last)
        return cls(span.start, min(filter(None, (span.end, last)), default=None), last)

    def describe(self) -> str:
        if self.since and self.until:
            return f"{day(self.since)} to {day(self.until)}"
        return (
            f"Since {day(self.since)}"
            if self.since
            else f"Until {day(self.until)}"
            if self.until
            else "All time"
        )


class ChangesScreen(VaultScreen):
    CSS_PATH = "../styles/browsing.tcss"
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "next_view", "View", tooltip="Switch between changes, the timeline and what was true"),
        Binding("minus", "resize_period(-1)", "Period", key_display="-+"),
        Binding("plus,equals_sign", "resize_period(1)", show=False),
        Binding("left_square_bracket", "shift_as_of(-1)", "As of", key_display="[]"),
        Binding("right_square_bracket", "shift_as_of(1)", show=False),
        Binding("slash", "focus_field('period')", show=False),
        Binding("at", "focus_field('as-of')", show=False),
        Binding("escape", "reset", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        suggester = SuggestFromList(
            [*filter(None, _PERIODS), "this year", "since January"], case_sensitive=False
        )
        self.period = Field(placeholder="all time", suggester=suggester, id="period", compact=True)
        self.as_of = Field(placeholder="today", id="as-of", compact=True)
        self.views = Tabs(*(Tab(view.title, id=name) for name, view in VIEWS.items()))
        self.views.can_focus = False
        self.chart, self.rows, self.preview = ActivityChart(), RowList(), Reader()
        self.quotes = Static(id="quotes", markup=False)
        self._view = next(iter(VIEWS))
        self._as_of_day: dt.date | None = None

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.views, Label("Period"), self.period, Label("As of"), self.as_of, id="controls")
        yield self.chart
        yield Horizontal(self.rows, self.preview, classes="panes")
        yield self.quotes

    def reload(self) -> None:
        self.preview.reload()
        self._load(keep_place=True)

    @job("load")
    async def _load(self, *, keep_place: bool = False, then_focus: bool = False) -> None:
        view, period, as_of = VIEWS[self._view], self.period.value.strip(), self.as_of.value.strip()

        def read(memory: Memory) -> tuple[_Window, Listing, list[dt.date]]:
            window = _Window.read(memory, period, as_of)
            said = [entry.date for entry in memory.entries(window.since)]
            return window, view.read(memory, window.since, window.until), said

        try:
            window, listing, said = await self.app.session.browser(read)
        except MemError as error:
            self.rows.border_title = ""
            self.rows.show(Listing.problem(str(error)).rows)
            return
        self._as_of_day = window.as_of
        self.rows.border_title = line(listing.title or window.describe())
        self.rows.border_subtitle = listing.count
        self.rows.show(listing.rows, keep_place=keep_place)
        self._draw_chart(window, view.series, listing.days, said)
        self._show_source()
        if then_focus:
            self.rows.focus()

    def _draw_chart(self, window: _Window, label: str, days: list[dt.date], said: list[dt.date]) -> None:
        """With no period it spans the conversations, so that one date from long ago does not flatten it."""
        today = dt.date.today()
        first = window.since or min(said or days, default=today)
        last = (window.since and window.until) or max([*said, first, *(d for d in days if d <= today)])
        series = [Series(label, days, "$accent"), Series("Conversations", said, "$primary")]
        self.chart.show(series, first, last, window.as_of)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_source)

    @on(RowList.Moved)
    def _show_source(self) -> None:
        self.quotes.update(quotes(self.rows.item))
        self.preview.open(place_of(self.rows.item) if self.is_wide else None)

    @on(RowList.Chosen)
    def _open(self, event: RowList.Chosen) -> None:
        self.app.open_source(event.row.item)

    @on(Tabs.TabActivated)
    def _view_chosen(self, event: Tabs.TabActivated) -> None:
        if event.tab.id and event.tab.id != self._view:
            self._view = event.tab.id
            self._load()

    @on(Input.Submitted)
    def _entered(self) -> None:
        self._load(then_focus=True)

    @on(ActivityChart.Picked)
    def _picked(self, event: ActivityChart.Picked) -> None:
        self._set_as_of(event.day)

    def _set_as_of(self, date: dt.date | None) -> None:
        self._as_of_day = date if date and date < dt.date.today() else None
        self.as_of.put(day(self._as_of_day) if self._as_of_day else "")
        self._load()

    def action_next_view(self) -> None:
        self.views.action_next_tab()

    def action_resize_period(self, step: int) -> None:
        now = self.period.value.strip().casefold()
        index = _PERIODS.index(now) if now in _PERIODS else len(_PERIODS) - 1
        self.period.put(_PERIODS[min(max(index + step, 0), len(_PERIODS) - 1)])
        self._load()

    def action_shift_as_of(self, step: int) -> None:
        """To the end of the month before, or of the next month to end."""
        date = self._as_of_day or dt.date.today()
        if step > 0:
            date += dt.timedelta(1)
            self._set_as_of(date.replace(day=calendar.monthrange(date.year, date.month)[1]))
        elif date.replace(day=1) > dt.date.min:
            self._set_as_of(date.replace(day=1) - dt.timedelta(1))

    def action_focus_field(self, name: str) -> None:
        self.query_one(f"#{name}").focus()

    def action_reset(self) -> None:
        if self.rows.has_focus:
            self.period.clear()
            self._set_as_of(None)
        else:
            self._load(keep_place=True, then_focus=True)
