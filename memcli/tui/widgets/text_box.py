"""A text area that keeps control characters in its text and off the terminal."""

from __future__ import annotations

from rich.text import Text
from textual.widgets import TextArea

from memcli.tui.text import visible


class TextBox(TextArea):
    def get_line(self, line_index: int) -> Text:
        return Text(visible(self.document.get_line(line_index)), end="", no_wrap=True)
