from __future__ import annotations

import datetime as dt

import click

from memcli.cli.fact_lines import print_fact
from memcli.cli.options import FIRST_DAY, json_option, open_or_make_memory
from memcli.cli.output import echo, notice, plural, print_json


@click.command("remember")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--date", type=FIRST_DAY, help="The day on which it is said. Default: today.")
@click.option("--space", metavar="NAME", help="The area of life that it belongs to.")
@json_option
def command(words: tuple[str, ...], date: dt.date | None, space: str | None, as_json: bool) -> None:
    """State a fact in your own words. It replaces an earlier value, as it would in a conversation.

    \b
    Examples:
      mem remember "I moved to Oslo last week"
      mem remember "Catriona is allergic to walnuts" --space Family
    """
    remembered = open_or_make_memory().remember(" ".join(words), date=date, space=space)
    if remembered.masked:
        notice(f"{plural(remembered.masked, 'secret')} masked.")
    if as_json:
        print_json(remembered)
        return
    echo(f"Remembered in {remembered.path}")
    for fact in remembered.facts:
        print_fact(fact, "  ")
