from __future__ import annotations

import datetime as dt

import click

from memcli.cli.options import json_option, open_memory, today_option
from memcli.cli.output import echo, plural, print_json, style

_MOST_LISTED = 15


@click.command("tidy")
@click.option("--dry-run", is_flag=True, help="Show what would be done, and write nothing.")
@today_option
@json_option
def command(dry_run: bool, today: dt.date | None, as_json: bool) -> None:
    """Merge duplicate facts, mark lapsed plans, rank old unconfirmed details lower and prune empty pages.

    Nothing that was said is removed, and `mem undo` reverts it all.

    \b
    Example:
      mem tidy --dry-run
    """
    report = open_memory().tidy(dry_run=dry_run, today=today)
    if as_json:
        print_json(report)
        return
    _list("Duplicates", [f"{group[0].text}  (×{len(group)})" for group in report.duplicates])
    _list("Lapsed plans", [f"{fact.text}  ({fact.date})" for fact in report.lapsed])
    _list("Old details, ranked lower", [f"{fact.text}  ({fact.date})" for fact in report.demoted])
    _list("Orphan pages", report.pruned)
    if not report.total:
        echo("Nothing to tidy.")
    else:
        echo(f"{'Would tidy' if dry_run else 'Tidied'} {plural(report.total, 'thing')}.")


def _list(heading: str, items: list[str]) -> None:
    if items:
        click.echo(style(f"{heading} ({len(items):,})", bold=True))
    for item in items[:_MOST_LISTED]:
        echo(f"  {' '.join(item.split())}")
    if len(items) > _MOST_LISTED:
        echo(f"  … and {len(items) - _MOST_LISTED:,} more; --json lists them all.")
