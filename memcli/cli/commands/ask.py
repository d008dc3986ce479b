from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from memcli.cli import options
from memcli.cli.change_table import print_changes
from memcli.cli.layout import wrap
from memcli.cli.output import echo, print_hit, print_json, safe, style, width

if TYPE_CHECKING:
    from memcli.records import Answer, Hit


@click.command("ask")
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--explain", is_flag=True, help="Show the plan, the evidence and the computation.")
@click.option("--no-model", is_flag=True, help="Use the embedded models alone, even if Ollama is set up.")
@options.since_option
@options.until_option
@options.space_option
@options.as_of_option
@options.known_at_option
@options.today_option
@options.json_option
def command(
    words: tuple[str, ...],
    explain: bool,
    no_model: bool,
    since: dt.date | None,
    until: dt.date | None,
    space: str | None,
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """Answer a question, with sources, or say that the memory does not hold it.

    \b
    Examples:
      mem ask "What changed since January?"
      mem ask "How many weddings did I go to?" --explain
      mem ask "Where do I live?" --as-of 2025-12-01
    """
    streamed: list[str] = []

    def stream(text: str) -> None:
        streamed.append(text)
        click.echo(safe(text), nl=False)

    until = options.last_day_wanted(since, until)
    memory = options.open_memory()
    answer = memory.ask(
        " ".join(words),
        today,
        explain=explain,
        since=since,
        until=until,
        space=space,
        as_of=as_of,
        known_at=known_at,
        use_model=not no_model,
        on_text=None if as_json else stream,
    )
    if as_json:
        print_json(answer)
        return
    if streamed:
        echo()
    if "".join(streamed) != answer.text:
        _print_text(answer)
    _print_grounds(answer)
    if not (answer.sources or answer.nearest or answer.changes):
        options.say_if_empty(memory)


def _print_text(answer: Answer) -> None:
    if answer.changes:  # The table has its sources in it.
        print_changes(answer.text)
        return
    for line in safe(answer.text).splitlines():
        echo(wrap(line, width(), rest="  " if line.startswith("- ") else ""))


def _print_grounds(answer: Answer) -> None:
    if answer.sources and not answer.changes:
        _print_heading("Sources")
        _print_sources(answer.sources, " ".join(answer.text.split()))
    if answer.nearest:
        _print_heading("Nearest memories, which do not answer it")
        for hit in answer.nearest:
            print_hit(hit, label="  ")
    if answer.explanation:
        echo()
        echo("\n".join(answer.explanation))


def _print_sources(sources: Sequence[Hit], already_shown: str) -> None:
    for number, hit in enumerate(sources, 1):
        label = f"  [{number}] "
        if not hit.path:
            echo(f"{label}{hit.date.isoformat()}  {hit.title}")
        elif " ".join(hit.text.split())[:200] in already_shown:
            click.echo(
                style(f"{label}{hit.date.isoformat()}  {hit.speaker}  {hit.path}:{hit.line}", dim=True)
            )
        else:
            print_hit(hit, label=label)


def _print_heading(text: str) -> None:
    echo()
    click.echo(style(text, bold=True))
