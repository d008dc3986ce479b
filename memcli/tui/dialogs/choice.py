"""Questions that are answered with a button."""

from __future__ import annotations

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from memcli.tui.text import line
from memcli.tui.widgets.key_bar import KeyBar


class Confirm(ModalScreen[bool]):
    """The safe answer has the focus, so a stray Enter does no harm."""

    CSS_PATH = "../styles/dialogs.tcss"
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("escape,n", "dismiss(False)", "No"),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
        Binding("up,pageup", "scroll(-1)", show=False),
        Binding("down,pagedown", "scroll(1)", show=False),
    ]

    def __init__(self, title: str, body: Content, yes: str, no: str = "Cancel") -> None:
        super().__init__()
        self.heading, self.body, self._yes, self._no = title, body, yes, no

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(self.heading)
            yield VerticalScroll(Static(self.body), can_focus=False)
            with Horizontal(classes="buttons"):
                yield Button(self._yes, "error", id="yes", compact=True)
                yield Button(self._no, id="no", compact=True)
        yield KeyBar()

    @on(Button.Pressed)
    def _pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")

    def action_scroll(self, direction: int) -> None:
        body = self.query_one(VerticalScroll)
        body.scroll_relative(y=direction * max(body.size.height // 2, 1), animate=False)


class Discard(Confirm):
    def __init__(self, yes: str = "Discard") -> None:
        super().__init__(
            "Discard your text?", Content("What you typed has not been saved."), yes, "Keep editing"
        )
