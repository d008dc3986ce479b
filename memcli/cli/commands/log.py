from __future__ import annotations

import click

from memcli.cli.options import complete_entity, json_option, open_memory
from memcli.cli.output import echo, notice, print_json, style

_DETAILS_SHOWN = 12


@click.command("log")
@click.argument("name", nargs=-1, shell_complete=complete_entity)
@click.option("--limit", "-n", type=click.IntRange(min=1), default=20, show_default=True, help="Operations.")
@click.option("--full", is_flag=True, help="Show every line of each operation.")
@json_option
def command(name: tuple[str, ...], limit: int, full: bool, as_json: bool) -> None:
    """Show what was learned, changed or merged, and when; newest first.

    NAME narrows it to an entity, a fact's id or a conversation's path.

    \b
    Examples:
      mem log
      mem log "Alasdair Finch"
    """
    entries = open_memory().log(" ".join(name) or None, limit=limit)
    if as_json:
        print_json(entries)
        return
    if not entries:
        notice("The log has nothing about that.")
    for entry in entries:
        when = style(f"{entry.time:%Y-%m-%d %H:%M}", dim=True)
        click.echo(f"{when}  {style(entry.text, bold=True)}{' (undone)' if entry.undone else ''}")
        shown = entry.details if full or name else entry.details[:_DETAILS_SHOWN]
        for line in shown:
            echo(f"    {line}")
        if hidden := len(entry.details) - len(shown):
            echo(f"    … and {hidden:,} more (--full)")
