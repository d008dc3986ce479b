from __future__ import annotations

import click

from memcli.cli.options import json_option, open_memory
from memcli.cli.output import notice, plural, print_json, print_table


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Show where the vault is, what it holds and which models are in use.

    \b
    Example:
      mem status
    """
    status = open_memory().status()
    if as_json:
        print_json(status)
        return
    held = f"{plural(status.conversations, 'conversation')}, {plural(status.turns, 'turn')}"
    print_table(
        [
            ("Vault", f"{status.path} (format {status.format})"),
            ("Owner", status.owner or "not named; set `owner` in mem.yaml"),
            ("Holds", held + (f", from {status.first} to {status.last}" if status.first else "")),
            ("Knows", f"{plural(status.facts, 'fact')}, {plural(status.entities, 'entity', 'entities')}"),
            ("Cache", str(status.cache)),
            *(
                (model.task.capitalize(), model.name + ("" if model.ready else " (not downloaded)"))
                for model in status.models
            ),
        ]
    )
    for message in (*status.problems, *status.advice):
        notice(message)
