from __future__ import annotations

import datetime as dt

import click

from memcli.cli.change_table import print_changes
from memcli.cli.options import (
    as_of_option,
    complete_entity,
    json_option,
    known_at_option,
    last_day_wanted,
    open_memory,
    say_if_empty,
    since_option,
    space_option,
    today_option,
    until_option,
)
from memcli.cli.output import print_json


@click.command("changes")
@click.argument("words", metavar="[NAME]", nargs=-1, shell_complete=complete_entity)
@since_option
@until_option
@space_option
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=1),
    default=20,
    help="How many to show (20). --json lists every one.",
)
@click.option("--all", "everything", is_flag=True, help="Show every change.")
@as_of_option
@known_at_option
@today_option
@json_option
def command(
    words: tuple[str, ...],
    since: dt.date | None,
    until: dt.date | None,
    space: str | None,
    limit: int,
    everything: bool,
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """List what changed: replaced values, ended states and stated transitions, by the day they happened.

    \b
    Examples:
      mem changes --since January
      mem changes Catriona
      mem changes --since 2025 --until "last month" --space work --all
    """
    from memcli.graph import format_changes
    from memcli.records import Period

    until = last_day_wanted(since, until, as_of)
    memory = open_memory()
    changes = memory.changes(since, until, about=" ".join(words) or None, space=space, known_at=known_at)
    if as_json:
        print_json(changes)
    else:
        print_changes(format_changes(changes, Period(since, until), None if everything else limit))
        if not changes:
            say_if_empty(memory)
