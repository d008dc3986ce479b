from __future__ import annotations

import datetime as dt

import click

from memcli.cli.options import (
    json_option,
    open_memory,
    since_option,
    space_option,
    today_option,
    until_option,
)
from memcli.cli.output import notice, print_json, print_table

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
    entries = open_memory().entries(since, until, space=space)[-(limit or 0) :]
    if as_json:
        print_json(entries)
    elif entries:
        print_table([(entry.date.isoformat(), _short(entry.title), entry.path) for entry in entries])
    else:
        notice(
            "Nothing matches."
            if since or until or space
            else "The vault is empty. Begin with `mem add FILE`."
        )


def _short(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else title[: _TITLE_WIDTH - 1] + "…"
