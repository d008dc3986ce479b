from __future__ import annotations

import click

from memcli.cli.options import complete_entity, json_option, open_memory
from memcli.cli.output import echo, print_json


@click.command("rename")
@click.argument("name", shell_complete=complete_entity)
@click.argument("new_name")
@json_option
def command(name: str, new_name: str, as_json: bool) -> None:
    """Rename an entity. The former name stays as an alias, and links to it keep working.

    \b
    Example:
      mem rename Catriona "Catriona Reid"
    """
    entity = open_memory().rename(name, new_name)
    if as_json:
        print_json(entity)
    else:
        echo(f"Renamed {name} to {entity.name}" + (f" ({entity.page})." if entity.page else "."))
