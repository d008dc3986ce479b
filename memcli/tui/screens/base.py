"""What the screens that show the vault share: reloading when it changes, and the keys that edit it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from memcli.records import OWNER
from memcli.tui.widgets.activity import ActivityLine
from memcli.tui.widgets.key_bar import KeyBar
from memcli.tui.widgets.navigation import Navigation
from memcli.tui.widgets.reader import Reader
from memcli.tui.widgets.rows import RowList

if TYPE_CHECKING:
    from memcli.tui.app import MemApp

ADDING_KEYS = [Binding("ctrl+n", "app.note", "Note"), Binding("ctrl+o", "app.add_file", "Add file")]
"""They work everywhere. A screen lists them to have them in its footer."""

_ON_FACT = ("correct_fact", "end_fact", "reject_fact")
_ON_PAGE = ("edit_page", "edit_outside")


@dataclass(frozen=True, slots=True)
class Subject:
    """What a screen is showing: its name for `Memory.forget`, and its name for `Memory.page`."""

    name: str
    page: str


class VaultScreen(Screen[None]):
    app: MemApp
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "correct_fact", "Correct", tooltip="Correct this fact"),
        Binding("x", "end_fact", "End", tooltip="End this fact"),
        Binding("r", "reject_fact", "Reject", tooltip="Reject this fact"),
        Binding("a", "add_fact", "Add fact", show=False, tooltip="Add a fact"),
        Binding("d", "forget", "Forget", show=False, tooltip="Forget what is selected"),
        Binding("p", "edit_page", "Edit", tooltip="Edit this page"),
        Binding("P", "edit_outside", "$EDITOR", show=False, tooltip="Edit this page in $EDITOR"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._generation = 0

    def compose(self) -> ComposeResult:
        yield Navigation()
        yield from self.compose_body()
        yield ActivityLine()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Shows the vault as it is now, keeping the user's place."""
        raise NotImplementedError

    def subject(self) -> Subject | None:
        return None

    def owner_of_new_facts(self) -> str:
        return OWNER

    def catch_up(self) -> None:
        if self._generation != self.app.generation and self.is_mounted:
            self._generation = self.app.generation
            self.reload()

    def on_screen_resume(self) -> None:
        self.catch_up()

    @property
    def is_wide(self) -> bool:
        return self.has_class("-wide")

    @property
    def selected_fact(self) -> str:
        return self.focused.fact if isinstance(self.focused, RowList | Reader) else ""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _ON_FACT:
            return bool(self.selected_fact)
        if action in _ON_PAGE:
            return self.subject() is not None
        if action == "forget":
            return bool(self.selected_fact or self.subject())
        return True

    def action_correct_fact(self) -> None:
        from memcli.tui.flows.facts import correct_fact

        self.app.edit(partial(correct_fact, self.app, self.selected_fact))

    def action_end_fact(self) -> None:
        from memcli.tui.flows.facts import end_fact

        self.app.edit(partial(end_fact, self.app, self.selected_fact))

    def action_reject_fact(self) -> None:
        from memcli.tui.flows.facts import reject_fact

        self.app.edit(partial(reject_fact, self.app, self.selected_fact))

    def action_add_fact(self) -> None:
        from memcli.tui.flows.facts import add_fact

        self.app.edit(partial(add_fact, self.app, self.owner_of_new_facts()))

    def action_forget(self) -> None:
        from memcli.tui.flows.forgetting import forget

        subject = self.subject()
        self.app.edit(partial(forget, self.app, self.selected_fact or (subject.name if subject else "")))

    def action_edit_page(self) -> None:
        from memcli.tui.flows.pages import edit_inside

        if subject := self.subject():
            self.app.edit(partial(edit_inside, self.app, subject.page))

    def action_edit_outside(self) -> None:
        from memcli.tui.flows.pages import edit_outside

        if subject := self.subject():
            self.app.edit(partial(edit_outside, self.app, subject.page))
