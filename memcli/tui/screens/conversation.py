"""One conversation, filling the screen. Escape returns to wherever it was opened from."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memcli.tui.places import Place
from memcli.tui.screens.base import Subject, VaultScreen
from memcli.tui.widgets.reader import Reader


class ConversationScreen(VaultScreen):
    AUTO_FOCUS = "Reader"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,backspace,q", "app.pop_screen", "Back"),
        Binding("d", "forget", "Forget"),
    ]

    def __init__(self, place: Place) -> None:
        super().__init__()
        self.reader = Reader()
        self.reader.place = place

    def compose_body(self) -> ComposeResult:
        yield self.reader

    def reload(self) -> None:
        self.reader.reload()

    def subject(self) -> Subject | None:
        conversation = self.reader.conversation
        return Subject(conversation.id, conversation.path) if conversation else None
