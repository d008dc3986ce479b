from __future__ import annotations

import click

from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, print_json

_DETAILS_SHOWN = 8


@click.command("undo")
@click.option("--dry-run", is_flag=True, help="Only say what would be reverted.")
@click.option("--force", is_flag=True, help="Revert files that you have edited since, too.")
@json_option
def command(dry_run: bool, force: bool, as_json: bool) -> None:
    """Revert the last operation. Run it again to go further back.

    Your own edits are never reverted, and a purge cannot be.

    \b
    Examples:
      mem undo --dry-run
      mem undo
    """
    entry = open_memory().undo(dry_run=dry_run, force=force)
    if as_json:
        print_json(entry)
        return
    verb = "Would undo" if dry_run else "Undid"
    echo(f"{verb} the {entry.operation} of {entry.time:%Y-%m-%d %H:%M}: {entry.text}")
    for line in entry.details[:_DETAILS_SHOWN]:
        echo(f"    {line}")
    if len(entry.details) > _DETAILS_SHOWN:
        echo(f"    … and {len(entry.details) - _DETAILS_SHOWN:,} more")
