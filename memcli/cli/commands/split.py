from __future__ import annotations

import click

from memcli.cli.options import complete_entity, json_option, open_memory
from memcli.cli.output import echo, print_json


@click.command("split")
@click.argument("name", shell_complete=complete_entity)
@click.argument("other", metavar="[FROM]", required=False, shell_complete=complete_entity)
@json_option
def command(name: str, other: str | None, as_json: bool) -> None:
    """Take the alias NAME out of its entity, with the facts that were said under that name.

    The two are never merged again, unless you merge them.

    \b
    Examples:
      mem split "Ali Finch"
      mem split Mark "Mark Ellery"
    """
    parted, left = open_memory().split(name, other)
    if as_json:
        print_json({"parted": parted, "left": left})
    elif parted:
        echo(f"{parted.name} is now apart from {left.name}.")
    else:
        echo(f"{left.name} no longer goes by that name.")
