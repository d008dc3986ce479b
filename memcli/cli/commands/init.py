from __future__ import annotations

from pathlib import Path

import click

from memcli.cli.main import NamedPath
from memcli.cli.options import vault_path
from memcli.cli.output import echo, notice, plural


@click.command("init")
@click.argument("path", required=False, type=NamedPath(file_okay=False, path_type=Path))
@click.option("--owner", metavar="NAME", help="Your name, so that it is recognised in chats and questions.")
def command(path: Path | None, owner: str | None) -> None:
    """Make a vault: a private git repository of Markdown files.

    Without PATH it is made where the other commands look for it. Notes that the folder already
    holds are indexed where they lie, and never changed.

    \b
    Examples:
      mem init --owner "Ada Okafor"
      mem init ~/Obsidian/Personal
    """
    from memcli.memory import Memory

    with Memory.create(path or vault_path(), owner, notify=notice) as memory:
        notes = len(memory.entries())
        echo(f"Made a vault in {memory.path}" + (f", and indexed {plural(notes, 'note')}." if notes else "."))
        if Memory.locate().resolve() != memory.path.resolve():
            notice("To use it, work inside that folder, set MEM_VAULT or pass --vault.")
        notice("Next: mem add FILE")
