"""A one-line input that takes any pasted text."""

from __future__ import annotations

from textual import events
from textual.widgets import Input

from memcli.tui.text import one_line, visible


class Field(Input):
    def validate_value(self, value: str) -> str:
        return visible(value)

    def on_paste(self, event: events.Paste) -> None:
        """`Input` would keep only the first line."""
        if len(event.text.splitlines()) > 1:
            event.text = one_line(event.text)

    def put(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)
