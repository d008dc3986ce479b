from __future__ import annotations

from typing import TYPE_CHECKING

import click

from memcli.cli.fact_lines import print_fact
from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, notice, plural, print_json, style

if TYPE_CHECKING:
    from memcli.graph import ReviewItem
    from memcli.memory import Memory

_SKIP, _QUIT = "s", "q"


@click.command("review")
@click.argument("item_id", metavar="[ID", required=False)
@click.argument("answer", metavar="ANSWER]", required=False)
@click.option("--list", "only_list", is_flag=True, help="List the questions without asking them.")
@json_option
def command(item_id: str | None, answer: str | None, only_list: bool, as_json: bool) -> None:
    """Go through contradictions and suggested merges. Your answers are remembered.

    To answer without being asked, give an item's ID and an ANSWER: the id of the fact that is right,
    "merge", "apart" or "dismiss".

    \b
    Examples:
      mem review
      mem review --list
      mem review r41c09a77be apart
    """
    if item_id and not answer:
        raise click.UsageError("Give an answer after the id: a fact's id, merge, apart or dismiss.")
    memory = open_memory()
    if item_id and answer:
        outcome = memory.answer_review(item_id, answer)
        if as_json:
            print_json({"id": item_id, "text": outcome})
        else:
            echo(outcome)
        return
    items = memory.review()
    if as_json:
        print_json(items)
    elif not items:
        echo("Nothing to review.")
    elif only_list:
        for item in items:
            _show(memory, item)
    else:
        _go_through(memory, items)


def _go_through(memory: Memory, items: list[ReviewItem]) -> None:
    skipped: set[str] = set()
    # One answer can settle other questions, so the queue is read again after each.
    while item := next((item for item in items if item.id not in skipped), None):
        _show(memory, item)
        answers, question = _choices(item)
        try:
            choices = click.Choice([*answers, _SKIP, _QUIT], case_sensitive=False)
            choice = click.prompt(
                f"{question}, (d)ismiss, (s)kip, (q)uit", _SKIP, type=choices, show_choices=False
            )
        except click.Abort:
            choice = _QUIT
        if choice == _QUIT:
            break
        skipped.add(item.id)
        if choice != _SKIP:
            echo(memory.answer_review(item.id, answers[choice]))
            items = memory.review()
        echo()
    if items:
        notice(f"{plural(len(items), 'question')} left.")


def _choices(item: ReviewItem) -> tuple[dict[str, str], str]:
    if item.kind == "merge":
        return {"y": "merge", "n": "apart", "d": "dismiss"}, "The same? (y)es, (n)o"
    numbers = {str(number): fact.id for number, fact in enumerate(item.facts, 1)}
    return {**numbers, "d": "dismiss"}, f"Which is right? {', '.join(numbers)}"


def _show(memory: Memory, item: ReviewItem) -> None:
    click.echo(f"{style(item.text, bold=True)}  {style(item.id, dim=True)}")
    for number, fact in enumerate(item.facts, 1):
        print_fact(fact, f"  {number}. ")
        for hit in memory.fact_sources(fact)[:1]:
            click.echo(style(f"     “{' '.join(hit.text.split())}”  {hit.path}:{hit.line}", dim=True))
    for entity in item.entities:
        echo(f"  {entity.name}: {entity.type}, in {plural(entity.conversations, 'conversation')}")
