"""A form stays open until its write has succeeded, so a failure never costs what was typed."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Button, Input, Label, Static

from memcli.errors import MemError
from memcli.records import Precision
from memcli.tui.dialogs.choice import Discard
from memcli.tui.jobs import explain, job
from memcli.tui.text import line, one_line, plain
from memcli.tui.widgets.field import Field
from memcli.tui.widgets.key_bar import KeyBar

if TYPE_CHECKING:
    from memcli import Memory
    from memcli.tui.app import MemApp

Values = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Blank:
    """One field of a form."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    suggestions: Sequence[str] = ()


class Form(ModalScreen[bool]):
    """Dismissed with whether it was saved."""

    app: MemApp
    CSS_PATH = "../styles/dialogs.tcss"
    AUTO_FOCUS = "Field, TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", priority=True),
        Binding("escape", "cancel", "Cancel", priority=True),
        Binding("down", "app.focus_next", show=False),
        Binding("up", "app.focus_previous", show=False),
    ]

    def __init__(
        self, title: str, blanks: Iterable[Blank] = (), *, about: Content | None = None, button: str = "Save"
    ) -> None:
        super().__init__()
        self.heading, self._about, self._button = title, about, button
        self._blanks = list(blanks)
        self.fields = {blank.name: _field(blank) for blank in self._blanks}
        self.problem = Static(id="problem", markup=False)
        self._saving = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = line(self.heading)
            if self._about:
                yield Static(self._about, id="about")
            yield from self.compose_above()
            for blank in self._blanks:
                yield Horizontal(Label(blank.label), self.fields[blank.name], classes="blank")
            yield self.problem
            with Horizontal(classes="buttons"):
                yield Button(self._button, "primary", id="save", compact=True)
                yield Button("Cancel", id="cancel", compact=True)
        yield KeyBar()

    def compose_above(self) -> ComposeResult:
        yield from ()

    async def save(self) -> bool:
        """False leaves the form open. So does an exception, whose message it shows."""
        raise NotImplementedError

    @property
    def values(self) -> dict[str, str]:
        return {name: field.value.strip() for name, field in self.fields.items()}

    @property
    def edited(self) -> dict[str, str]:
        values = self.values
        return {
            each.name: values[each.name] for each in self._blanks if values[each.name] != one_line(each.value)
        }

    @property
    def unsaved(self) -> bool:
        return bool(self.edited)

    async def write(self, call: Callable[[Memory], str]) -> bool:
        """`call` returns what to tell the user."""
        self.app.wrote(await self.app.write(call))
        return True

    def complain(self, message: str) -> None:
        self.problem.update(plain(message))
        self.problem.display = bool(message)

    @on(Input.Submitted)
    @on(Button.Pressed, "#save")
    def action_save(self) -> None:
        if not self._saving:
            self._saving = True
            self._save()

    @job("save")
    async def _save(self) -> None:
        dialog = self.query_one(".dialog")
        dialog.border_subtitle = "Saving…"
        self.complain("")
        try:
            if await self.save():
                self.dismiss(True)
        except Exception as error:
            self.complain(explain(error))
        finally:
            self._saving, dialog.border_subtitle = False, ""

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        def decided(discard: bool | None) -> None:
            if discard:
                self.dismiss(False)

        if self._saving:
            return
        if self.unsaved:
            self.app.push_screen(Discard(), decided)
        else:
            self.dismiss(False)


class WriteForm(Form):
    """A form of one-line fields that makes one write. `call` gets every value, then the edited ones."""

    def __init__(
        self,
        title: str,
        blanks: Iterable[Blank],
        call: Callable[[Memory, Values, Values], str],
        *,
        about: Content | None = None,
        button: str = "Save",
        focus: str = "",
    ) -> None:
        super().__init__(title, blanks, about=about, button=button)
        self._call, self._first = call, focus

    def on_mount(self) -> None:
        if self._first:
            self.set_focus(self.fields[self._first])

    async def save(self) -> bool:
        values, edited = self.values, self.edited
        return await self.write(lambda memory: self._call(memory, values, edited))


def read_date(memory: Memory, text: str) -> tuple[dt.date | None, Precision]:
    """A phrase as its first day; nothing for an empty field."""
    if not text:
        return None, "day"
    period = memory.period(text)
    if period.start is None:
        raise MemError(f"{text!r} has no first day. Give a date such as 2026-03-14, or March 2026.")
    return period.start, period.precision


def _field(blank: Blank) -> Field:
    suggester = SuggestFromList(map(one_line, blank.suggestions), case_sensitive=False)
    return Field(one_line(blank.value), blank.hint, suggester=suggester, id=blank.name, compact=True)
