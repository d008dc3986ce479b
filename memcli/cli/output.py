"""Printing. Data goes to stdout, notices and progress to stderr, and users' text is only ever text."""

from __future__ import annotations

import dataclasses
import datetime as dt
import json
import re
import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, TextIO

import click

from memcli.cli.layout import cells, pad, wrap

if TYPE_CHECKING:
    from memcli.records import Hit, Progress

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Colours, cursor moves and window titles, as a pasted log holds them.
_ESCAPE = re.compile(r"\x1b\[[0-?]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_CLEAR_LINE = "\r\x1b[K"
_WIDEST = 110
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0


def safe(text: str) -> str:
    """`text` without the escape codes and control characters that would drive a terminal."""
    return _CONTROL.sub("", _ESCAPE.sub("", text))


def one_line(text: str) -> str:
    return " ".join(safe(text).split())


def style(text: str, **styles: Any) -> str:
    """Users' text made safe, then styled. Print the result with `click.echo`."""
    return click.style(safe(text), **styles)


def echo(text: str = "") -> None:
    click.echo(safe(text))


def notice(message: str) -> None:
    click.echo((_CLEAR_LINE if _is_live() else "") + safe(message), err=True, color=True)


def explain(error: Exception) -> str:
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return safe(f"{where}{error.strerror or error}. Check the path, its permissions and the free space.")
    return safe(str(error))


def plural(count: int, noun: str, many: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def print_json(value: object) -> None:
    """Records, or lists of them, under their own field names."""
    text = json.dumps(value, default=_plain, ensure_ascii=False, indent=2)
    if not _is_unicode(sys.stdout):
        text = json.dumps(value, default=_plain, indent=2)  # Escaped, where a "?" would lose the character.
    click.echo(_CONTROL.sub(lambda match: f"\\u{ord(match.group()):04x}", text))


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    table = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cells, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo(indent + "  ".join(map(pad, row, widths)).rstrip())


def print_cited(rows: Sequence[tuple[str, str]]) -> None:
    """Each line with its path beside it, or underneath where the terminal is too narrow for both."""
    widest = max((cells(line) for line, _ in rows), default=0)
    beside = fits(widest + 2 + max((cells(path) for _, path in rows), default=0))
    for line, path in rows:
        click.echo((pad(line, widest) + "  " if beside else line + "\n    ") + style(path, dim=True))


def print_hit(hit: Hit, *, label: str = "", highlights: Sequence[tuple[int, int]] = ()) -> None:
    """A dated excerpt with its `path:line`. `highlights` are offsets in `hit.text`."""
    heading = f"{label}{hit.date.isoformat()}  {hit.speaker}  {' '.join(hit.title.split())}"
    click.echo(style(heading, bold=True))
    # Marked with control characters, which the text itself no longer has, so that wrapping keeps the marks.
    marked, position = [], 0
    codes = [code.span() for code in _ESCAPE.finditer(hit.text)]
    for start, end in highlights:
        # The digits and letter of a code can pass for part of a word.
        start = next((last for first, last in codes if first <= start < last), start)
        if end > max(position, start):
            start = max(start, position)
            marked += [safe(hit.text[position:start]), "\x02", safe(hit.text[start:end]), "\x03"]
            position = end
    text = " ".join("".join([*marked, safe(hit.text[position:])]).split())
    indent = " " * max(len(label), 2)
    wrapped = wrap(text, width(), indent, indent)
    click.echo(wrapped.replace("\x02", click.style("", "yellow", reset=False)).replace("\x03", "\x1b[0m"))
    click.echo(style(f"{indent}{hit.path}:{hit.line}", dim=True))


def width() -> int:
    return max(min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST) - 1, 30)


def terminal_columns() -> int | None:
    """`None` for a pipe or a file, which get each record whole and on one line."""
    return shutil.get_terminal_size().columns if _is_terminal() else None


def fits(needed: int) -> bool:
    return needed <= (terminal_columns() or needed)


@contextmanager
def progress() -> Iterator[Progress]:
    """One line that is redrawn on a terminal; elsewhere, a line now and then."""
    live = _is_live()
    interval = _REDRAW_SECONDS if live else _LOG_SECONDS
    shown_at = time.monotonic()

    def show(doing: str, done: int, total: int | None) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at >= interval:
            shown_at = time.monotonic()
            line = safe(f"{doing}: {done:,}" + (f" of {total:,}" if total else ""))
            click.echo(_CLEAR_LINE + line[-width() :] if live else line, err=True, nl=not live, color=live)

    try:
        yield show
    finally:
        if live:
            click.echo(_CLEAR_LINE, err=True, nl=False, color=True)


def _is_terminal() -> bool:
    return sys.stdout.isatty()


def _is_live() -> bool:
    return sys.stderr.isatty()


def _is_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "utf").lower().startswith("utf")


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
