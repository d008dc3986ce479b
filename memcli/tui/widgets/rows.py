"""A list of records under headings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from memcli.tui.text import HEADING, MUTED, line, plain
from memcli.tui.widgets.columns import Columns


class Row(Option):
    """`key` finds the row again after a reload. `fact` is the id of the fact that the editing keys act on."""

    def __init__(self, columns: Columns, item: object = None, key: str = "", fact: str = "") -> None:
        super().__init__(columns, disabled=item is None)
        self.columns, self.item, self.key, self.fact = columns, item, key, fact


def remark(text: str) -> Row:
    return Row(Columns(plain(text, MUTED)))


def group(title: str, rows: list[Row], count: int | None = None) -> list[Row]:
    """`rows` under a heading and above a blank line, or nothing if there are none."""
    heading = Content.assemble(line(title, HEADING), (f"  {count:,}" if count else "", MUTED))
    return [Row(Columns(heading, wrap=False)), *rows, Row(Columns(Content(), wrap=False))] if rows else []


class RowList(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]
    _just_focused = False

    @dataclass
    class _RowMessage(Message):
        rows: RowList
        row: Row

        @property
        def control(self) -> RowList:
            return self.rows

    class Moved(_RowMessage):
        """The user moved the cursor."""

    class Chosen(_RowMessage):
        """The user pressed Enter on a row, or clicked it."""

    class LeftAtTop(Message):
        """The user pressed Up on the first row."""

    @property
    def rows(self) -> list[Row]:
        return [option for option in self.options if isinstance(option, Row)]

    @property
    def row(self) -> Row | None:
        return option if isinstance(option := self.highlighted_option, Row) else None

    @property
    def item(self) -> object:
        return self.row.item if self.row else None

    @property
    def fact(self) -> str:
        return self.row.fact if self.row else ""

    def show(self, rows: Iterable[Row], *, keep_place: bool = False) -> None:
        """With `keep_place` the cursor stays on its record or, if that has gone, near where it was."""
        key, index, offset = self.row.key if self.row else "", self.highlighted or 0, self.scroll_y
        self.set_options(rows)
        self.refresh()
        if keep_place:
            self.scroll_to(y=offset, animate=False, immediate=True)
        if not (keep_place and self.move_to(key)):
            self._settle_near(index if keep_place else 0)
        if self.has_focus:
            self.refresh_bindings()

    def move_to(self, key: str) -> bool:
        """Puts the cursor on a record without telling the screen that it moved."""
        index = next((index for index, row in enumerate(self.rows) if key and row.key == key), None)
        if index is not None:
            self._settle_near(index)
        return index is not None

    def _settle_near(self, wanted: int) -> None:
        with self.prevent(OptionList.OptionHighlighted):
            self.highlighted = min(self._choices(), key=lambda index: abs(index - wanted), default=None)

    def _choices(self) -> list[int]:
        return [index for index, option in enumerate(self.options) if not option.disabled]

    def scroll_to_highlight(self, top: bool = False) -> None:
        if self.highlighted in self._choices()[:1]:
            self.scroll_to(y=0, animate=False, immediate=True)  # Brings the first heading back into view.
        super().scroll_to_highlight(top)

    def action_cursor_up(self) -> None:
        if earlier := [index for index in self._choices() if index < (self.highlighted or 0)]:
            self.highlighted = earlier[-1]
        else:
            self.post_message(self.LeftAtTop())

    def action_cursor_down(self) -> None:
        here = -1 if self.highlighted is None else self.highlighted
        if later := [index for index in self._choices() if index > here]:
            self.highlighted = later[0]
        else:
            self.scroll_end(animate=False)

    def action_page_up(self) -> None:
        self._turn_page(super().action_page_up, self.action_first)

    def action_page_down(self) -> None:
        self._turn_page(super().action_page_down, self.action_last)

    def _turn_page(self, turn: Callable[[], None], to_end: Callable[[], None]) -> None:
        """`OptionList` fails when it has no room, and drops the cursor when a page ends on a heading."""
        if self.scrollable_content_region:
            turn()
            if self.highlighted is None:
                to_end()

    def on_click(self, event: events.Click) -> None:
        """A first click selects a row, so that the keys can act on it; a second opens it."""
        index = event.style.meta.get("option")
        if index in self._choices() and (index != self.highlighted or self._just_focused):
            self.highlighted = index
            event.prevent_default()
        self._just_focused = False

    def focus_on_click(self) -> bool:
        self._just_focused = not self.has_focus
        return True

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        if isinstance(event.option, Row):
            self.post_message(self.Moved(self, event.option))
        self.refresh_bindings()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if isinstance(event.option, Row):
            self.post_message(self.Chosen(self, event.option))
