"""The footer of keys.

Textual's own mounts a widget for each key, at every move of the cursor, and that shows in the time that
the first screen and each keystroke take.
"""

from __future__ import annotations

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from memcli.tui.text import HEADING


class KeyBar(Widget):
    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        """Keys that there is no room for are left out whole."""
        active = [each.binding for each in self.screen.active_bindings.values() if each.enabled]
        shown: dict[str, Binding] = {}
        for binding in active:
            if binding.show:
                shown.setdefault(binding.action, binding)
        palette = next((each for each in active if each.key == self.app.COMMAND_PALETTE_BINDING), None)
        left, right = Content(), self._key(palette, "Palette") if palette else Content()
        room = self.size.width - right.cell_length
        for binding in shown.values():
            key = self._key(binding, binding.description)
            if left.cell_length + key.cell_length <= room:
                left += key
        return Content.assemble(left, " " * (room - left.cell_length), right)

    def _key(self, binding: Binding, description: str) -> Content:
        key = Content.assemble((f" {self.app.get_key_display(binding)} ", HEADING), description, " ")
        return key.stylize(Style.from_meta({"key": binding.key}))

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
