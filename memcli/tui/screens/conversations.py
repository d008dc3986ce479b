"""Every conversation and note, by date or by space."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from memcli.records import Entry
from memcli.tui.jobs import job
from memcli.tui.places import place_of
from memcli.tui.screens.base import ADDING_KEYS, Subject, VaultScreen
from memcli.tui.text import NO_SPACE, by_space, plural
from memcli.tui.widgets.filtered import FilteredList
from memcli.tui.widgets.reader import Reader
from memcli.tui.widgets.record_rows import entry_row
from memcli.tui.widgets.rows import Row, RowList, group, remark

if TYPE_CHECKING:
    from memcli import Memory


class ConversationsScreen(VaultScreen):
    CSS_PATH = "../styles/browsing.tcss"
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter"),
        Binding("s", "regroup", "Group", tooltip="Group conversations by date or by space"),
        Binding("d", "forget", "Forget"),
        Binding("escape", "focus_list", show=False),
        *ADDING_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.listing, self.preview = FilteredList("Filter by title, space or month"), Reader()
        self._entries: list[Entry] = []
        self._spaces: dict[str, str] = {}
        self._by_space = False

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.listing, self.preview, classes="panes")

    @job("load")
    async def reload(self) -> None:
        def read(memory: Memory) -> tuple[list[Entry], dict[str, str]]:
            return memory.entries()[::-1], memory.conversation_spaces()

        self._entries, self._spaces = await self.app.session.browser(read)
        self.preview.reload()
        self._list(keep_place=True)

    def subject(self) -> Subject | None:
        entry = self.listing.rows.item
        return Subject(entry.id, entry.path) if isinstance(entry, Entry) else None

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_preview)

    @on(Input.Changed)
    def _filtered(self) -> None:
        self._list(keep_place=False)

    def _list(self, *, keep_place: bool) -> None:
        fits = self.listing.matcher()
        entries = [each for each in self._entries if fits(each.title, self._space(each), _month(each))]
        self.listing.rows.border_title = "By space" if self._by_space else "By date"
        self.listing.rows.border_subtitle = plural(len(entries), "conversation")
        empty = (
            "No conversation fits." if self._entries else "Nothing yet. Ctrl+O adds a file; Ctrl+N, a note."
        )
        self.listing.rows.show(self._rows(entries) or [remark(empty)], keep_place=keep_place)
        self._show_preview()

    def _rows(self, entries: list[Entry]) -> list[Row]:
        groups = (
            by_space(entries, self._space)
            if self._by_space
            else [(month, list(members)) for month, members in itertools.groupby(entries, _month)]
        )
        tags = {} if self._by_space else self._spaces
        return [
            row
            for title, members in groups
            for row in group(
                title, [entry_row(each, tags.get(each.id, "")) for each in members], len(members)
            )
        ]

    def _space(self, entry: Entry) -> str:
        return self._spaces.get(entry.id) or NO_SPACE

    @on(RowList.Moved)
    def _show_preview(self) -> None:
        self.preview.open(place_of(self.listing.rows.item) if self.is_wide else None)

    @on(RowList.Chosen)
    def _open(self, event: RowList.Chosen) -> None:
        self.app.open_source(event.row.item)

    def action_filter(self) -> None:
        self.listing.filter.focus()

    def action_focus_list(self) -> None:
        self.listing.rows.focus()

    def action_regroup(self) -> None:
        self._by_space = not self._by_space
        self._list(keep_place=True)


def _month(entry: Entry) -> str:
    return f"{entry.date:%B} {entry.date.year}"
