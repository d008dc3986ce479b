from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import click

from memcli.cli.entity_view import print_facts
from memcli.cli.options import (
    as_of_option,
    complete_entity,
    json_option,
    known_at_option,
    last_day_wanted,
    open_memory,
    since_option,
    space_option,
    today_option,
    until_option,
)
from memcli.cli.output import notice, print_json

if TYPE_CHECKING:
    from memcli.graph import Fact

_USUAL = 60


@click.command("timeline")
@click.argument("words", metavar="[NAME]", nargs=-1, shell_complete=complete_entity)
@since_option
@until_option
@space_option
@click.option("-n", "--limit", type=click.IntRange(min=1), help=f"Only the latest this many ({_USUAL}).")
@click.option("--all", "everything", is_flag=True, help="Show every entry.")
@as_of_option
@known_at_option
@today_option
@json_option
def command(
    words: tuple[str, ...],
    since: dt.date | None,
    until: dt.date | None,
    space: str | None,
    limit: int | None,
    everything: bool,
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """List events, changes and dated plans by month, oldest first.

    \b
    Examples:
      mem timeline --since "last year"
      mem timeline Father
    """
    from memcli.dates import format_date

    until = last_day_wanted(since, until, as_of)
    limit = None if everything else limit or (None if as_json else _USUAL)
    memory = open_memory()
    name, one_more = " ".join(words) or None, limit and limit + 1
    found = memory.timeline(name, since=since, until=until, space=space, known_at=known_at, limit=one_more)
    facts = found[-(limit or 0) :]
    if as_json:
        print_json(facts)
        return
    if not facts:
        notice(
            "No events or changes are recorded"
            + (" for that." if name or since or until or space else " yet.")
        )
    months: dict[str, list[Fact]] = {}
    for fact in facts:
        month = format_date(fact.date, "year" if fact.precision == "year" else "month")
        months.setdefault(month, []).append(fact)
    print_facts(memory, months, notes=False)
    if len(found) > len(facts):
        notice(f"These are the latest {len(facts)}; --all shows the earlier ones too.")
