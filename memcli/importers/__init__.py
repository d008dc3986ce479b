"""Turns files, folders, archives and text into conversations. Formats are told apart by their content.

The readers are lazy and never raise for bad input: what cannot be read comes back as a `Found` with a
`problem`. Format modules are loaded on first use, so importing this package is cheap.
"""

from __future__ import annotations

import datetime as dt
import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from memcli.importers.results import DayOrder, Found, ReadOptions
from memcli.records import Conversation

__all__ = [
    "DayOrder",
    "Found",
    "ReadOptions",
    "read_bytes",
    "read_own_note",
    "read_path",
    "read_text",
    "source_files",
]


def read_path(
    path: Path, options: ReadOptions, skip: Callable[[Path], bool] | None = None
) -> Iterator[Found]:
    """Read a file, a zip or a whole folder. `skip` leaves out files and subfolders of a folder."""
    from memcli.importers import folders

    return folders.read_path(path, options, skip)


def source_files(folder: Path, skip: Callable[[Path], bool] | None = None) -> Iterator[Path]:
    """The files under `folder` whose names suggest a chat or a note."""
    from memcli.importers import folders

    return folders.source_files(folder, skip)


def read_bytes(
    data: bytes, name: str, options: ReadOptions, modified: dt.datetime | None = None
) -> Iterator[Found]:
    """Read the content of a file that has no path, such as standard input."""
    from memcli.importers.source import Source
    from memcli.importers.streams import Reading

    return Reading(options).alone(lambda: io.BytesIO(data), Source(name, name, modified, options.day_order))


def read_text(text: str, options: ReadOptions) -> Iterator[Found]:
    """Read what the user typed: a note, or a pasted transcript."""
    for found in read_bytes(text.encode("utf-8", "surrogatepass"), "text", options):
        if found.conversation and found.conversation.kind == "note":
            found.conversation = replace(found.conversation, format="typed")
        yield found


def read_own_note(
    data: bytes, name: str, fallback: dt.date, day_order: DayOrder | None = None
) -> list[Conversation]:
    """Read the user's own Markdown where it lies. The list is empty when the file holds no text.

    Nothing is masked or tidied: each turn's text is one unbroken run of the file (CRLF read as LF) that
    begins on `Turn.line`. `date_source` is "first seen" when `fallback` was used.
    """
    from memcli.importers import texts

    return texts.read_own_note(data, name, fallback, day_order)
