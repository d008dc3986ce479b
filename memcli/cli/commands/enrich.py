from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, plural, print_json, progress

if TYPE_CHECKING:
    from memcli.operations.enrich import EnrichReport


@click.command("enrich")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Read at most N conversations.")
@click.option("--dry-run", is_flag=True, help="Only say how much is left, and how long it would take.")
@json_option
def command(limit: int | None, dry_run: bool, as_json: bool) -> None:
    """Let the language model look for facts that the rules missed, newest conversations first.

    Every proposal is checked against its sentence. Stop at any time: the next run goes on from there.
    The exit status is 1 if the model could not be used for some or all of the work.

    \b
    Examples:
      mem enrich
      mem enrich --limit 20
    """
    with progress() as show:
        report = open_memory().enrich(limit, dry_run=dry_run, progress=show)
    if as_json:
        print_json(report)
    elif report.model:
        echo("\n".join(describe(report)) or f"{report.model} has nothing left to read.")
    if report.problem:
        sys.exit(1)


def describe(report: EnrichReport) -> list[str]:
    from memcli.operations.pace import describe_seconds

    lines = []
    if report.statements:
        others = (
            (report.aliases, plural(report.aliases, "alias", "aliases")),
            (report.duplicates, f"{report.duplicates:,} already known"),
            (report.rejected, f"{report.rejected:,} rejected"),
        )
        counts = ", ".join([plural(report.kept, "new fact"), *(words for count, words in others if count)])
        lines.append(f"{report.model} read {plural(report.statements, 'statement')}: {counts}.")
    if report.remaining and not report.problem:
        left, time = plural(report.remaining, "conversation"), describe_seconds(report.seconds_left)
        lines.append(f"{report.model} has {left} to read; `mem enrich` would take {time}.")
    return lines
