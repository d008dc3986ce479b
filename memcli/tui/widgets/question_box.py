"""The question box, which recalls earlier questions as a shell does."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from memcli.tui.widgets.field import Field


class QuestionBox(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Ask"),
        Binding("up", "recall(1)", "Earlier"),
        Binding("down", "recall(-1)", "Results"),
    ]

    class LeftAtBottom(Message):
        """The user pressed Down, and there was no later question to recall."""

    def __init__(self) -> None:
        super().__init__(placeholder="Ask about your past, or type words to find")
        self._earlier: list[str] = []
        self._position = -1
        self._draft = ""

    def set_earlier(self, questions: list[str]) -> None:
        """Latest first."""
        if questions != self._earlier:
            self._earlier, self._position = questions, -1

    def asked(self, question: str) -> None:
        self._earlier, self._position = list(dict.fromkeys([question, *self._earlier])), -1
        self.select_all()  # The next thing typed replaces it.

    def action_recall(self, step: int) -> None:
        if self._position >= 0 and self.value != self._earlier[self._position]:
            self._position = -1  # It has been edited since, which makes it the draft.
        if self._position < 0:
            if step < 0:
                self.post_message(self.LeftAtBottom())
                return
            self._draft = self.value
        position = self._position + step
        if position == 0 and self._earlier[:1] == [self._draft]:
            position += step
        if position < len(self._earlier):
            self._position = position
            self.put(self._earlier[position] if position >= 0 else self._draft)
