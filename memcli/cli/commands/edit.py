from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import click

from memcli.cli.options import complete_entity, open_memory
from memcli.cli.output import echo, notice, plural
from memcli.errors import MemError

_FALLBACKS = ("notepad",) if os.name == "nt" else ("sensible-editor", "nano", "vim", "vi")


@click.command("edit")
@click.argument("words", metavar="NAME", nargs=-1, required=True, shell_complete=complete_entity)
def command(words: tuple[str, ...]) -> None:
    """Open a page in $VISUAL or $EDITOR, then check it and commit it.

    NAME is an entity, "me", a space, a month or a conversation. Change a fact's line to correct it, strike
    it out to end it, delete it to reject it, or add a line such as "- works at: Pagewright".

    \b
    Examples:
      mem edit Catriona
      mem edit 2026-03
    """
    memory = open_memory()
    page = memory.page(" ".join(words))
    status = _run_editor(memory.path / page.path)
    if status:
        raise MemError(
            f"The editor ended with status {status}, so nothing was committed. "
            f"Whatever it saved is still in {page.path}."
        )
    edited = memory.page_edited(page)
    if not edited.changed:
        echo(f"No changes to {page.path}.")
        return
    echo(
        f"Saved {page.path}"
        + (f", with {plural(edited.decisions, 'correction')}." if edited.decisions else ".")
    )
    if edited.problems:
        notice(f"{plural(len(edited.problems), 'problem')} to look at: run `mem edit` again.")


def _run_editor(file: Path) -> int:
    """The path is an argument of its own, so no character in a name can reach a shell."""
    editor = (
        os.environ.get("VISUAL") or os.environ.get("EDITOR") or next(filter(shutil.which, _FALLBACKS), "")
    )
    try:
        program = [editor] if shutil.which(editor) else shlex.split(editor, posix=os.name != "nt")
        if not program:
            raise ValueError("there is none")
        return subprocess.run([*program, file], check=False).returncode
    except (OSError, ValueError) as error:
        raise MemError(
            f"Cannot start the editor {editor!r}: {error}. Set $EDITOR, or open {file}."
        ) from error
