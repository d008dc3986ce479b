"""The bar of sections at the top of a screen."""

from __future__ import annotations

from textual import events
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from memcli.tui.text import MUTED, WARNING

SECTIONS = {"ask": "f2", "changes": "f3", "entities": "f4", "conversations": "f5", "review": "f6"}
"""Each section's key."""

_ROOM_FOR_NAME = 90


class Navigation(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._to_review = 0

    def on_mount(self) -> None:
        self.watch(self.app, "to_review", self._show_count)

    def _show_count(self, count: int) -> None:
        self._to_review = count
        self.refresh()

    def render(self) -> Content:
        tabs = [self._tab(name, key, f"section('{name}')") for name, key in SECTIONS.items()]
        name = Content.styled(" mem  ", "bold $text-accent") if self.size.width >= _ROOM_FOR_NAME else ""
        left, right = Content.assemble(name, *tabs), self._tab("help", "f1", "help")
        return Content.assemble(left, " " * (self.size.width - left.cell_length - right.cell_length), right)

    def _tab(self, name: str, key: str, action: str) -> Content:
        count = (f" {self._to_review}", WARNING) if name == "review" and self._to_review else ""
        tab = Content.assemble((f" {key.upper()} ", MUTED), name.capitalize(), count, " ")
        if name == self.app.current_mode:
            tab = tab.stylize_before("bold $text-primary on $primary 22%")
        return tab.stylize(Style.from_meta({"action": action}))

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.app.call_later(self.app.run_action, action)
