from __future__ import annotations

import click

from memcli.cli.options import complete_entity, json_option, open_memory
from memcli.cli.output import echo, print_json


@click.command("merge")
@click.argument("name", shell_complete=complete_entity)
@click.argument("into", shell_complete=complete_entity)
@json_option
def command(name: str, into: str, as_json: bool) -> None:
    """Make two entities one, which goes by the name INTO. NAME becomes an alias.

    Facts, links and your own text on the page move along. `mem split` or `mem undo` parts them again.

    \b
    Example:
      mem merge "Ali Finch" "Alasdair Finch"
    """
    entity = open_memory().merge(name, into)
    if as_json:
        print_json(entity)
    else:
        echo(f"Merged {name} into {entity.name}" + (f" ({entity.page})." if entity.page else "."))
