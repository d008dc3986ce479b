"""A quick note."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from memcli.tui.dialogs.form import Blank, Form, read_date
from memcli.tui.text import plural
from memcli.tui.widgets.text_box import TextBox

if TYPE_CHECKING:
    from memcli import Memory

_FACTS_TOLD = 3


class NoteForm(Form):
    def __init__(self) -> None:
        blanks = [Blank("date", "Said on", hint="today"), Blank("space", "Space", hint="chosen for you")]
        super().__init__("New note", blanks)
        self.text = TextBox(
            placeholder="I moved to Oslo last week.", highlight_cursor_line=False, compact=True
        )

    def compose_above(self) -> ComposeResult:
        yield self.text

    @property
    def unsaved(self) -> bool:
        return bool(self.text.text.strip())

    async def save(self) -> bool:
        text, values = self.text.text, self.values
        if not text.strip():
            self.complain("The note is empty.")
            return False

        def keep(memory: Memory) -> str:
            date, _ = read_date(memory, values["date"])
            note = memory.remember(text, date=date, space=values["space"] or None)
            told = [f"◆ {fact.text}" for fact in note.facts[:_FACTS_TOLD]]
            if len(note.facts) > _FACTS_TOLD:
                told.append(f"and {plural(len(note.facts) - _FACTS_TOLD, 'more fact')}")
            if note.masked:
                told.append(f"{plural(note.masked, 'secret')} masked.")
            return "\n".join(["Saved the note.", *told])

        return await self.write(keep)
