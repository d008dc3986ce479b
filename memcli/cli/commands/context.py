from __future__ import annotations

import datetime as dt

import click

from memcli.cli.options import complete_entity, json_option, open_memory, today_option
from memcli.cli.output import echo, notice, print_json


@click.command("context")
@click.argument("topic", nargs=-1, shell_complete=complete_entity)
@click.option("--budget", type=click.IntRange(min=1), default=1000, show_default=True, help="Tokens at most.")
@today_option
@json_option
def command(topic: tuple[str, ...], budget: int, today: dt.date | None, as_json: bool) -> None:
    """Print a cited briefing to pipe into any model.

    It holds your profile, current facts, recent changes and, with a TOPIC, what you said about it.

    \b
    Examples:
      mem context --budget 500
      mem context "the Lockhart project" | ollama run qwen3:4b-instruct "Draft a progress report"
    """
    briefing = open_memory().context(" ".join(topic), budget, today)
    if as_json:
        print_json(briefing)
        return
    echo(briefing.text)
    if briefing.text.count("\n") == 1:
        notice("The briefing is empty: nothing is known, or --budget is too small.")
