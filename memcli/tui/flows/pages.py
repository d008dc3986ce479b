"""Editing a page, in the app or in the user's editor."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from memcli.errors import MemError
from memcli.tui.dialogs.editor import Editor, report_edit
from memcli.tui.jobs import explain

if TYPE_CHECKING:
    from memcli.tui.app import MemApp


async def edit_inside(app: MemApp, name: str) -> None:
    await app.push_screen_wait(Editor(await app.session.browser(lambda memory: memory.page(name))))


async def edit_outside(app: MemApp, name: str) -> None:
    """The editor gets a copy, so that whatever reaches the real file meanwhile is not overwritten."""
    page = await app.session.browser(lambda memory: memory.page(name))
    with tempfile.TemporaryDirectory(prefix="mem-") as folder:
        copy = Path(folder, PurePosixPath(page.path).name)
        copy.write_bytes(page.text.encode("utf-8", "surrogateescape"))
        status = _run_editor(app, copy)
        text = copy.read_bytes().decode("utf-8", "surrogateescape")
    if text == page.text:
        app.notify("Nothing changed. An editor that opens a window needs its --wait option.")
        return
    problem = f"The editor ended with status {status}, so this is not saved yet."
    if status == 0:
        try:
            report_edit(app, await app.write(lambda memory: memory.save_page(page, text)))
            return
        except Exception as error:
            problem = explain(error)
    await app.push_screen_wait(Editor(page, text, problem))


def _run_editor(app: MemApp, file: Path) -> int:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with nullcontext() if app.is_headless else app.suspend():
        # An exception must not leave this block: Textual would not take the terminal back.
        try:
            return subprocess.call([*shlex.split(editor, posix=os.name != "nt"), str(file)])
        except (OSError, ValueError) as error:
            failure = getattr(error, "strerror", None) or error
    raise MemError(f"Cannot run the editor {editor!r}: {failure}. Set $EDITOR, or press p to edit here.")
