from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import click

from memcli.cli.options import json_option, open_memory, space_option
from memcli.cli.output import notice, plural, print_json, print_table

if TYPE_CHECKING:
    from memcli.records import EntityType

_TYPES = ("person", "place", "organisation", "project", "thing")
_MOST_ALIASES = 3


@click.command("entities")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--type", "type_", type=click.Choice(_TYPES, case_sensitive=False), help="Only this type.")
@space_option
@click.option("-n", "--limit", type=click.IntRange(min=1), help="Only the most mentioned this many.")
@json_option
def command(
    words: tuple[str, ...], type_: EntityType | None, space: str | None, limit: int | None, as_json: bool
) -> None:
    """List the people, places, organisations, projects and things that have a page, most mentioned first.
    TEXT keeps those with it in a name or alias.

    \b
    Examples:
      mem entities --type person
      mem entities lock --space work
    """
    entities = open_memory().entities(type=type_, space=space, matching=" ".join(words) or None, limit=limit)
    if as_json:
        print_json(entities)
    elif not entities:
        notice(
            "Nothing matches." if words or type_ or space else "No entities yet. Begin with `mem add FILE`."
        )
    else:
        print_table(
            [
                (
                    entity.name,
                    entity.type,
                    plural(entity.conversations, "conversation"),
                    _day(entity.last_seen),
                    ", ".join(entity.aliases[:_MOST_ALIASES]),
                )
                for entity in entities
            ]
        )


def _day(day: dt.date | None) -> str:
    return day.isoformat() if day else ""
