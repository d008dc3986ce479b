from __future__ import annotations

import datetime as dt

import click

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
from memcli.cli.output import echo, notice, print_hit, print_json


@click.command("search")
@click.argument("words", nargs=-1, required=True)
@click.option(
    "-n", "--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many hits."
)
@since_option
@until_option
@click.option("--speaker", metavar="NAME", help="Only what was said by user, assistant or this person.")
@space_option
@today_option
@json_option
def command(
    words: tuple[str, ...],
    limit: int,
    since: dt.date | None,
    until: dt.date | None,
    speaker: str | None,
    space: str | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """Find what was said, by words and by meaning.

    \b
    Examples:
      mem search "tyre pressure"
      mem search budget --since January --speaker user
    """
    query = " ".join(words)
    until = last_day_wanted(since, until)
    memory = open_memory()
    hits = memory.search(query, limit, since, until, today, speaker=speaker, space=space)
    if as_json:
        print_json(hits)
        return
    if not hits and not say_if_empty(memory):
        notice("Nothing matches.")
    for number, hit in enumerate(hits):
        if number:
            echo()
        print_hit(hit, highlights=memory.matches(hit.text, query))
