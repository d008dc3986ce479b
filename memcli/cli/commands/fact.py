from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import click

from memcli.cli.fact_lines import print_fact
from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, print_hit, print_json
from memcli.errors import MemError

if TYPE_CHECKING:
    from memcli.graph import Fact
    from memcli.records import ClaimKind, Precision

_MOST_SOURCES = 5


class _ShowByDefault(click.Group):
    """`mem fact ID` shows the fact, and `mem fact ID end` means `mem fact end ID`."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands:
            action = args.pop(1) if args[1:2] and args[1] in self.commands else "show"
            args = [action, *args]
        return super().resolve_command(ctx, args)


@click.group("fact", cls=_ShowByDefault)
def command() -> None:
    """Show, correct, end or reject a fact by its id. `mem show NAME` and the pages give the ids.

    \b
    Examples:
      mem fact f8a31c20de
      mem fact correct f8a31c20de Dundee
      mem fact end f8a31c20de --date "last March"
      mem fact reject f8a31c20de
      mem fact add Catriona "works at" "Ninewells Hospital" --date 2026-02
    """


@command.command()
@click.argument("fact_id", metavar="ID")
@json_option
def show(fact_id: str, as_json: bool) -> None:
    """Show a fact and the sentences that state it.

    \b
    Example:
      mem fact show f8a31c20de
    """
    memory = open_memory()
    fact = memory.fact(fact_id.removeprefix("^"))
    _print("", fact, as_json)
    for hit in [] if as_json else memory.fact_sources(fact)[:_MOST_SOURCES]:
        echo()
        print_hit(hit)


@command.command()
@click.argument("subject")
@click.argument("attribute")
@click.argument("value")
@click.option("--date", help='When it became true: 2026-03-14, "March 2026".')
@click.option("--event", is_flag=True, help="It happened once, rather than being so.")
@json_option
def add(subject: str, attribute: str, value: str, date: str | None, event: bool, as_json: bool) -> None:
    """State a fact in parts. SUBJECT is a name, or "me".

    \b
    Example:
      mem fact add me "lives in" Oslo --date "March 2026"
    """
    when, precision = _when(date)
    kind: ClaimKind | None = "event" if event else None
    fact = open_memory().add_fact(subject, attribute, value, when=when, precision=precision, kind=kind)
    _print("Added: ", fact, as_json)


@command.command()
@click.argument("fact_id", metavar="ID")
@click.argument("words", metavar="[VALUE]", nargs=-1)
@click.option("--value", help="The right value.")
@click.option("--date", help="When it really became true.")
@click.option("--subject", help="Whom or what it is really about.")
@click.option("--attribute", help='What the value is: "lives in", "budget".')
@click.option("--space", metavar="NAME", help="The area of life that it belongs to.")
@json_option
def correct(
    fact_id: str,
    words: tuple[str, ...],
    value: str | None,
    date: str | None,
    subject: str | None,
    attribute: str | None,
    space: str | None,
    as_json: bool,
) -> None:
    """Put a fact right. This is not a change: the old value counts as never true.

    \b
    Example:
      mem fact correct f8a31c20de Dundee
    """
    value = " ".join(words) if words else value
    if all(part is None for part in (value, date, subject, attribute, space)):
        raise click.UsageError("Give the right value, or --date, --subject, --attribute or --space.")
    when, precision = _when(date)
    fact = open_memory().correct_fact(
        fact_id,
        value=value,
        when=when,
        precision=precision,
        subject=subject,
        attribute=attribute,
        space=space,
    )
    _print("Corrected: ", fact, as_json)


@command.command()
@click.argument("fact_id", metavar="ID")
@click.option("--date", help="When it stopped being true. Default: today.")
@json_option
def end(fact_id: str, date: str | None, as_json: bool) -> None:
    """Say that a fact was true and no longer is, or drop a plan.

    \b
    Example:
      mem fact end f8a31c20de --date "last March"
    """
    when, _ = _when(date)
    _print("Ended: ", open_memory().end_fact(fact_id, when), as_json)


@command.command()
@click.argument("fact_id", metavar="ID")
@json_option
def reject(fact_id: str, as_json: bool) -> None:
    """Say that a fact was never true. Its sentence stays; `mem forget` removes that.

    \b
    Example:
      mem fact reject f8a31c20de
    """
    _print("Rejected: ", open_memory().reject_fact(fact_id), as_json)


@command.command()
@click.argument("fact_id", metavar="ID")
@json_option
def confirm(fact_id: str, as_json: bool) -> None:
    """Say that a fact is right, so that it wins any contradiction.

    \b
    Example:
      mem fact confirm f8a31c20de
    """
    _print("Confirmed: ", open_memory().confirm_fact(fact_id), as_json)


def _when(phrase: str | None) -> tuple[dt.date | None, Precision]:
    from memcli.dates import parse_period

    if phrase is None:
        return None, "day"
    try:
        period = parse_period(phrase, dt.date.today())
    except MemError as error:
        raise click.BadParameter(str(error), param_hint="'--date'") from error
    return period.start or period.end, period.precision


def _print(label: str, fact: Fact, as_json: bool) -> None:
    if as_json:
        print_json(fact)
    else:
        print_fact(fact, label)
