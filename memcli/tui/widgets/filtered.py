"""A list with a filter box above it."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input

from memcli.tui.widgets.field import Field
from memcli.tui.widgets.rows import RowList

_ACCENTS = dict.fromkeys(range(0x300, 0x370))


class FilteredList(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "focus_rows", show=False),
        Binding("escape", "clear", "Clear filter"),
    ]

    def __init__(self, placeholder: str) -> None:
        super().__init__()
        self.filter, self.rows = Field(placeholder=placeholder), RowList()

    def compose(self) -> ComposeResult:
        yield self.filter
        yield self.rows

    def matcher(self) -> Callable[..., bool]:
        """Says whether some texts hold every typed word, whatever the case and accents."""
        words = _folded(self.filter.value).split()

        def fits(*texts: str) -> bool:
            whole = _folded(" ".join(texts)) if words else ""
            return all(word in whole for word in words)

        return fits

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.filter.value) or self.filter.has_focus if action == "clear" else True

    @on(Input.Submitted)
    def action_focus_rows(self) -> None:
        self.rows.focus()

    @on(RowList.LeftAtTop)
    def _focus_filter(self) -> None:
        self.filter.focus()

    def action_clear(self) -> None:
        self.filter.clear()
        self.rows.focus()


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text.casefold()).translate(_ACCENTS)
