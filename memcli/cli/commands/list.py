from __future__ import annotations

import datetime as dt

import click

from memcli.cli.layout import clip
from memcli.cli.options import (
    json_option,
    last_day_wanted,
    open_memory,
    say_if_empty,
    since_option,
    space_option,
    today_option,
    until_option,
)
from memcli.cli.output import notice, one_line, print_cited, print_json

_TITLE_WIDTH = 48


@click.command("list")
@since_option
@until_option
@space_option
@click.option("-n", "--limit", type=click.IntRange(min=1), help="Only the latest this many.")
@today_option
@json_option
def command(
    since: dt.date | None,
    until: dt.date | None,
    space: str | None,
    limit: int | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """List conversations and notes, oldest first.

    \b
    Example:
      mem list --since "last month"
    """
    until = last_day_wanted(since, until)
    memory = open_memory()
    entries = memory.entries(since, until, space=space)[-(limit or 0) :]
    if as_json:
        print_json(entries)
    elif entries:
        print_cited(
            [(f"{entry.date}  {clip(one_line(entry.title), _TITLE_WIDTH)}", entry.path) for entry in entries]
        )
    elif not say_if_empty(memory):
        notice("Nothing matches.")
