from __future__ import annotations

import datetime as dt
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from memcli.cli.commands.enrich import describe
from memcli.cli.main import NamedPath
from memcli.cli.options import FIRST_DAY, json_option, open_or_make_memory
from memcli.cli.output import echo, notice, plural, print_json, progress

if TYPE_CHECKING:
    from memcli.operations.add import AddReport

_MOST_LISTED = 20


@click.command("add")
@click.argument("sources", nargs=-1, type=NamedPath(allow_dash=True, readable=False))
@click.option("--text", help="Add these words as a note.")
@click.option("--date", type=FIRST_DAY, help="The date on which it was said or written.")
@click.option("--title", help="The title to give it.")
@click.option("--space", metavar="NAME", help="The area of life that it belongs to.")
@click.option("--day-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 01/02/2026.")
@click.option("--keep-secrets", is_flag=True, help="Do not mask API keys, tokens and private keys.")
@click.option("--no-model", is_flag=True, help="Skip the language model's pass; `mem enrich` runs it later.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and write nothing.")
@json_option
def command(
    sources: tuple[str, ...],
    text: str | None,
    date: dt.date | None,
    title: str | None,
    space: str | None,
    day_order: Literal["dmy", "mdy"] | None,
    keep_secrets: bool,
    no_model: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Add chats, notes and exports: files, folders, zips, or - for standard input.

    Adding the same thing again changes nothing, and a session that has grown is updated in place.
    If a file cannot be read, the rest are still added and the exit status is 1.

    \b
    Examples:
      mem add session.md ~/Downloads/chatgpt-export.zip
      mem add --text "I moved to Oslo last week."
      pbpaste | mem add - --title "Call with the bank"
    """
    if not sources and text is None:
        raise click.UsageError("Name a file or a folder, or give --text.")
    paths = [Path(source) for source in sources if source != "-"]
    if text is None and "-" not in sources and not any(path.exists() for path in paths):
        raise click.ClickException(f"{paths[0]} does not exist. Check the path, or use --text to add words.")
    memory = open_or_make_memory(dry_run)
    with progress() as show:
        report = memory.add(
            paths,
            text=text,
            data=sys.stdin.buffer.read() if "-" in sources else None,
            date=date,
            title=title,
            space=space,
            day_order=day_order,
            keep_secrets=keep_secrets,
            dry_run=dry_run,
            use_model=not no_model,
            progress=show,
        )
    print_report(report, as_json=as_json)
    if report.problems:
        sys.exit(1)


def print_report(report: AddReport, *, as_json: bool = False) -> None:
    _list(report.notices)
    _list(report.problems)
    if as_json:
        print_json(report)
        return
    if report.dry_run or len(report.items) == 1:
        for item in report.items:
            echo(f"{item.date}  {item.title}  ({plural(item.turns, 'turn')})  {item.path}".rstrip())
    echo(_counts(report))
    for line in describe(report.enrichment) if report.enrichment else ():
        echo(line)


def _list(messages: list[str]) -> None:
    for message in messages[:_MOST_LISTED]:
        notice(message)
    if len(messages) > _MOST_LISTED:
        notice(f"… and {len(messages) - _MOST_LISTED:,} more; --json lists them all.")


def _counts(report: AddReport) -> str:
    added = f"{'Would add' if report.dry_run else 'Added'} {plural(report.added, 'conversation')}"
    others = (
        (report.updated, f"{report.updated:,} {'to update' if report.dry_run else 'updated'}"),
        (report.unchanged, f"{report.unchanged:,} unchanged"),
        (report.forgotten, f"{report.forgotten:,} left out as forgotten"),
        (report.turns, plural(report.turns, "turn")),
        (report.facts, plural(report.facts, "fact")),
        (report.masked, f"{plural(report.masked, 'secret')} masked"),
        (len(report.problems), f"{len(report.problems):,} not read"),
    )
    return ", ".join([added, *(words for count, words in others if count)]) + "."
