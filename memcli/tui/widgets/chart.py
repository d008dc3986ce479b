"""A small chart of activity over time. A click on it picks a day."""

from __future__ import annotations

import datetime as dt
import math
from collections import Counter
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from memcli.tui.text import MUTED, day

_BLOCKS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BLOCKS) - 1
_LABEL_WIDTH = 14
_CELLS_A_BAR = 3
_FAINT = "$foreground 14%"


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    days: list[dt.date]
    style: str


class ActivityChart(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Picked(Message):
        day: dt.date

    def __init__(self) -> None:
        super().__init__()
        self.series: list[Series] = []
        self._first = dt.date.today()
        self._days = 1
        self._as_of: dt.date | None = None

    def show(self, series: list[Series], first: dt.date, last: dt.date, as_of: dt.date | None) -> None:
        """Bars after `as_of` are faint."""
        self._as_of = as_of
        self.series, self._first, self._days = series, first, max((last - first).days + 1, 1)
        self.refresh()

    @property
    def _width(self) -> int:
        return max(self.size.width - _LABEL_WIDTH, _CELLS_A_BAR)

    @property
    def _bars(self) -> int:
        return min(self._days, self._width // _CELLS_A_BAR)

    def _bar_of(self, date: dt.date) -> int:
        return (date - self._first).days * self._bars // self._days

    def render(self) -> Content:
        if not self.series:
            return Content()
        height = max((self.size.height - 1) // len(self.series), 1)
        lines = [line for series in self.series for line in self._plot(series, height)]
        return Content("\n").join([*lines, self._axis()])

    def _plot(self, series: Series, height: int) -> list[Content]:
        counts = Counter(bar for bar in map(self._bar_of, series.days) if 0 <= bar < self._bars)
        scale = height * _STEPS / max([*counts.values(), 2])
        cells = self._width // self._bars
        lines = []
        for row in reversed(range(height)):
            levels = (math.ceil(counts[bar] * scale) - row * _STEPS for bar in range(self._bars))
            bars = [
                (_BLOCKS[min(level, _STEPS)] * (cells - 1) + " ", series.style)
                if level > 0
                else ((" " if row else "▁") * (cells - 1) + " ", _FAINT)
                for level in levels
            ]
            plot = Content.assemble((("" if row else series.label).ljust(_LABEL_WIDTH), MUTED), *bars)
            if self._as_of:
                shown = max(self._bar_of(self._as_of) + 1, 0)
                plot = plot.stylize(_FAINT, _LABEL_WIDTH + shown * cells)
            lines.append(plot)
        return lines

    def _axis(self) -> Content:
        first, middle, last = (day(self._day_at(share)) for share in (0, 0.5, 1))
        room = self._width // self._bars * self._bars - 1 - len(first) - len(last)
        between = middle if self._days > 2 and room > len(middle) + 4 else ""
        return Content.styled(" " * _LABEL_WIDTH + first + between.center(room) + last, MUTED)

    def _day_at(self, share: float) -> dt.date:
        return self._first + dt.timedelta(min(max(math.ceil(share * self._days) - 1, 0), self._days - 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.x >= _LABEL_WIDTH and self.series:
            bar = (offset.x - _LABEL_WIDTH) // (self._width // self._bars)
            self.post_message(self.Picked(self._day_at((bar + 1) / self._bars)))
