"""One fact on one line, as the commands that correct facts print it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from memcli.cli.output import safe, style

if TYPE_CHECKING:
    from memcli.graph import Fact


def print_fact(fact: Fact, prefix: str = "") -> None:
    from memcli.dates import format_date

    remarks = [
        format_date(fact.date, fact.precision),
        f"was {fact.previous}" if fact.previous else "",
        fact.status if fact.status not in ("current", "happened") else "",
        f"until {format_date(fact.ended)}" if fact.ended else "",
    ]
    detail = f"({'; '.join(filter(None, remarks))})  {fact.id}"
    click.echo(f"{prefix}{safe(' '.join(fact.text.split()))}  {style(detail, dim=True)}")
