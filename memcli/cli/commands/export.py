from __future__ import annotations

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memcli.cli.options import open_memory
from memcli.cli.output import notice, plural
from memcli.errors import MemError

if TYPE_CHECKING:
    from memcli.memory import Memory
    from memcli.operations.export import Exported

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command("export")
@click.argument("file", type=_FILE, required=False)
@click.option("-o", "--output", type=_FILE, help="The same as FILE.")
@click.option("--force", is_flag=True, help="Overwrite FILE even if it is not an earlier export.")
def command(file: Path | None, output: Path | None, force: bool) -> None:
    """Write everything as JSON Lines, to FILE or to standard output.

    Conversations, notes, facts, your corrections and your text on pages are all included. `mem add` of the
    file into an empty vault gives the same answers.

    \b
    Examples:
      mem export memory.jsonl
      mem export | gzip > memory.jsonl.gz
    """
    file = file or output
    memory = open_memory()
    if file is None or str(file) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        exported = memory.export(sys.stdout)
    else:
        exported = _write(memory, file, force)
    counts = plural(exported.conversations, "conversation"), plural(exported.decisions, "decision")
    notice(f"Exported {counts[0]} and {counts[1]}.")


def _write(memory: Memory, file: Path, force: bool) -> Exported:
    """The file is readable by its owner alone, and replaces an earlier export only once it is complete."""
    if file.is_file() and not force:
        with file.open("rb") as existing:
            if existing.read(13) not in (b"", b'{"mem_export"'):
                raise MemError(f"{file} exists and is not an export. Name another file, or give --force.")
    partial = file if file.exists() and not file.is_file() else file.with_name(f".{file.name}.partial")
    try:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    except OSError as error:
        raise MemError(f"Cannot write {file}: {error.strerror}. Name another file.") from error
    try:
        with open(descriptor, "w", encoding="utf-8", newline="\n") as stream:
            exported = memory.export(stream)
        if partial != file:
            partial.replace(file)
    finally:
        if partial != file:
            partial.unlink(missing_ok=True)
    return exported
