from __future__ import annotations

import datetime as dt

import click

from memcli.cli.options import (
    as_of_option,
    complete_entity,
    json_option,
    known_at_option,
    open_memory,
    today_option,
)
from memcli.cli.output import echo, notice, print_json


@click.command("graph")
@click.argument("words", metavar="[NAME]", nargs=-1, shell_complete=complete_entity)
@click.option(
    "--format", "form", type=click.Choice(["tree", "mermaid", "dot"], case_sensitive=False), default="tree"
)
@click.option("--depth", type=click.IntRange(min=1, max=10), default=2, help="How many links to follow (2).")
@click.option(
    "-n", "--limit", type=click.IntRange(min=2), default=60, help="At most this many entities (60)."
)
@as_of_option
@known_at_option
@today_option
@json_option
def command(
    words: tuple[str, ...],
    form: str,
    depth: int,
    limit: int,
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """Show how entities are linked, starting from NAME or from you.

    \b
    Examples:
      mem graph Alasdair
      mem graph --format dot | dot -Tsvg > graph.svg
    """
    from memcli.cli import diagrams

    network = open_memory().graph(
        " ".join(words) or None, depth=depth, limit=limit, as_of=as_of, known_at=known_at
    )
    if as_json:
        print_json(network)
        return
    echo({"tree": diagrams.tree, "mermaid": diagrams.mermaid, "dot": diagrams.dot}[form](network))
    if not network.links:
        notice("No links are recorded.")
    elif len(network.entities) == limit:
        notice(f"Stopped at {limit} entities; --limit shows more.")
