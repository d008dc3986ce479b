"""A list of changes, fitted to the terminal."""

from __future__ import annotations

import re

import click

from memcli.cli.layout import cells, pad, wrap
from memcli.cli.output import echo, safe, style, terminal_columns

_ROW = re.compile(r"(?P<date> +\S.*?  )(?P<text>\S.*?)(?: {2,}(?P<source>\S.*))?")
_WIDEST_TEXT = 62


def print_changes(table: str) -> None:
    """`table` is the text of an answer about changes: headings, and indented rows of date, text and source.

    Where a terminal is too narrow for the sources beside the texts, each goes underneath.
    """
    lines = [(line, _ROW.fullmatch(line)) for line in safe(table).split("\n")]
    rows = [row for _, row in lines if row]
    width = min(max((cells(row["text"]) for row in rows), default=0), _WIDEST_TEXT)
    needed = max(
        (cells(f"{row['date']}{pad(row['text'], width)}  {row['source']}") for row in rows), default=0
    )
    columns = terminal_columns()
    for number, (line, row) in enumerate(lines):
        if row is None:
            if any(below for _, below in lines[number + 1 :]):
                click.echo(style(line, bold=True))
            else:
                echo(wrap(line, columns) if columns else line)
        elif columns and needed > columns:
            indent = " " * len(row["date"])
            echo(wrap(row["text"], columns, row["date"], indent))
            if source := row["source"]:
                click.echo(indent[: max(columns - cells(source), 0)] + style(source, dim=True))
        elif row["source"]:
            click.echo(f"{row['date']}{pad(row['text'], width)}  {style(row['source'], dim=True)}")
        else:
            echo(line)
