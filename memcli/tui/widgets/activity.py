"""The line above the footer that says what is being done in the background."""

from __future__ import annotations

import time

from textual.content import Content
from textual.widget import Widget

from memcli.tui.text import MUTED, line

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_FRAME_SECONDS = 0.12


class ActivityLine(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._text = ""

    def on_mount(self) -> None:
        self.watch(self.app, "activity", self._show)

    def _show(self, text: str) -> None:
        if bool(text) != bool(self._text):
            self.display = bool(text)
            self.auto_refresh = _FRAME_SECONDS if text else None
        self._text = text

    def render(self) -> Content:
        frame = _SPINNER[int(time.monotonic() / _FRAME_SECONDS) % len(_SPINNER)]
        doing, _, hint = self._text.partition("   ")
        return Content.assemble((frame, "$text-accent"), " ", line(doing), "   ", (hint, MUTED))
