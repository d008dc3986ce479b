from __future__ import annotations

import click

from memcli.cli.options import open_memory
from memcli.cli.output import echo, plural, progress


@click.command("reindex")
@click.option("--facts", is_flag=True, help="Read every conversation for facts again. Your corrections stay.")
def command(facts: bool) -> None:
    """Build the index again from the vault's files.

    Every command keeps the index up to date, so this is seldom needed. Use --facts after an upgrade,
    or once models that were missing have been downloaded.

    \b
    Example:
      mem reindex
    """
    memory = open_memory()
    with progress() as show:
        memory.reindex(facts=facts, progress=show)
    echo(f"Indexed {plural(len(memory.entries()), 'conversation')}.")
