"""Choosing a file, a folder or a zip to add."""

from __future__ import annotations

import asyncio
import os
import shlex
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from memcli.tui.dialogs.form import Blank, Form
from memcli.tui.jobs import job
from memcli.tui.text import LINK, line
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.field import Field
from memcli.tui.widgets.rows import Row, RowList, remark

_MOST_LISTED = 500


class AddFileForm(Form):
    """Only chooses. The import runs behind the screens, since it can take minutes."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete")]

    def __init__(self, spaces: list[str]) -> None:
        space = Blank("space", "Space", hint="chosen for you", suggestions=spaces)
        super().__init__("Add a file, a folder or a zip", [space], button="Add")
        self.path_field = Field(
            placeholder="Type a path, drop a file here, or pick below", compact=True, id="path"
        )
        self.choices = RowList()
        self.path = Path()

    def compose_above(self) -> ComposeResult:
        yield self.path_field
        yield self.choices

    @property
    def unsaved(self) -> bool:
        return False

    def on_mount(self) -> None:
        self._list()

    @on(Input.Changed, "#path")
    def _typed(self) -> None:
        self._list()

    @job("list")
    async def _list(self) -> None:
        paths = await asyncio.to_thread(_completions, self.path_field.value)
        self.choices.show([_row(path) for path in paths] or [remark("Nothing here goes by that name.")])

    @on(RowList.Chosen)
    def _picked(self, event: RowList.Chosen) -> None:
        self.path_field.put(event.row.key)
        if not event.row.key.endswith(os.sep):
            self.action_save()

    @on(RowList.LeftAtTop)
    def _focus_path(self) -> None:
        self.path_field.focus()

    def action_complete(self) -> None:
        typed = self.path_field.value
        candidates = _completions(typed) if self.path_field.has_focus else []
        common = os.path.commonprefix(candidates)  # noqa: RUF071  # Letter by letter, as a shell completes.
        if len(common) > len(typed):
            self.path_field.put(common)
        else:
            self.focus_next()

    async def save(self) -> bool:
        typed = self.path_field.value.strip()
        if found := next((path for path in _readings(typed) if os.path.exists(path)), None):
            self.path = Path(found).absolute()
            return True
        self.complain(f"{typed} does not exist. Check the path." if typed else "Choose something to add.")
        return False


def _readings(typed: str) -> list[str]:
    """As typed, and without the quotes or backslashes that a terminal puts on a dropped file."""
    try:
        unquoted = shlex.split(typed)
    except ValueError:
        unquoted = []
    return [os.path.expanduser(each) for each in (typed, *(unquoted if len(unquoted) == 1 else ())) if each]


def _completions(typed: str) -> list[str]:
    """What `typed` may go on to, folders first. A folder ends with a separator."""
    start = os.path.basename(typed)
    folder = typed.removesuffix(start)
    try:
        with os.scandir(os.path.expanduser(folder) or ".") as found:
            entries = [
                (not entry.is_dir(), entry.name)
                for entry in found
                if entry.name.casefold().startswith(start.casefold()) and (start or entry.name[0] != ".")
            ]
    except (OSError, ValueError):
        return []
    entries.sort(key=lambda entry: (entry[0], entry[1].casefold()))
    return [folder + name + ("" if is_file else os.sep) for is_file, name in entries[:_MOST_LISTED]]


def _row(path: str) -> Row:
    is_folder = path.endswith(os.sep)
    name = os.path.basename(path.removesuffix(os.sep)) + os.sep * is_folder
    return Row(Columns(line(name, LINK if is_folder else ""), wrap=False), path, path)
