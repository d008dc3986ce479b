from __future__ import annotations

import datetime as dt

import click

from memcli.cli.options import as_of_option, json_option, known_at_option, open_memory, today_option
from memcli.cli.output import echo, notice, plural, print_json, print_table, style

_MOST = 30


@click.command("profile")
@click.option("--all", "everything", is_flag=True, help="Show every fact, not only the main ones.")
@as_of_option
@known_at_option
@today_option
@json_option
def command(
    everything: bool, as_of: dt.date | None, known_at: dt.date | None, today: dt.date | None, as_json: bool
) -> None:
    """Show what is known about you: current facts, preferences, plans and people.

    \b
    Examples:
      mem profile
      mem profile --as-of "December 2025"
    """
    from memcli.cli.entity_view import moment, print_facts, print_title

    memory = open_memory()
    profile = memory.profile(as_of=as_of, known_at=known_at, limit=None if everything or as_json else _MOST)
    if as_json:
        print_json(profile)
        return
    if not (profile.facts or profile.preferences or profile.plans or profile.people):
        advice = "" if as_of or known_at else " Begin with `mem add FILE` or `mem remember`."
        notice(f"Nothing is known about you{moment(as_of, known_at) or ' yet'}.{advice}")
        return
    click.echo(style(profile.name or "You", bold=True) + moment(as_of, known_at))
    sections = {"Facts": profile.facts, "Preferences": profile.preferences, "Plans": profile.plans}
    print_facts(memory, sections, today=as_of or today)
    if profile.people:
        print_title("People")
        print_table([(person.name, ", ".join(person.aliases[:3])) for person in profile.people], indent="  ")
    if profile.more:
        echo(f"\nand {plural(profile.more, 'more fact')} (--all lists every one)")
