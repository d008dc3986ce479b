"""Files on disk: one that was named, or all that a folder holds."""

from __future__ import annotations

import datetime as dt
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from memcli.importers import limits, names
from memcli.importers.results import Found, ReadOptions
from memcli.importers.source import Source
from memcli.importers.streams import Reading

Skip = Callable[[Path], bool]


def read_path(path: Path, options: ReadOptions, skip: Skip | None) -> Iterator[Found]:
    reading = Reading(options)
    if not os.path.isdir(path):
        yield from reading.alone(partial(_open, path), _source(path, options, in_batch=False))
        return
    unlisted: list[OSError] = []
    for file, cause in _walk(path, skip, unlisted.append):
        if cause:
            reading.pass_over(str(file), cause)
        else:
            yield from reading.file(partial(_open, file), _source(file, options, in_batch=True))
    for error in unlisted:
        yield Found(
            str(error.filename), problem=f"cannot be listed ({error.strerror}). Check its permissions."
        )
    if not unlisted and next(_walk(path, None, None), None) is None:
        yield Found(str(path), problem="the folder is empty. Name one that holds chats or notes.")
    yield from reading.summary(str(path))


def source_files(folder: Path, skip: Skip | None) -> Iterator[Path]:
    for file, cause in _walk(folder, skip, None):
        if not cause and file.suffix.lower() in names.SOURCE_SUFFIXES and not names.is_side_file(file.name):
            yield file


def _walk(
    root: Path, skip: Skip | None, on_error: Callable[[OSError], None] | None
) -> Iterator[tuple[Path, str]]:
    """Each file in name order, with the reason for passing it over, if there is one."""
    templates: set[Path] = set()
    for folder, subfolders, files in os.walk(root, onerror=on_error):
        here = Path(folder)
        if ".obsidian" in subfolders:
            templates.update(_obsidian_templates(here))
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not names.is_machinery(name, here.name) and not (skip and skip(here / name))
        )
        for name in sorted(files):
            file = here / name
            if names.is_hidden(name) or (skip and skip(file)):
                continue
            if not os.path.isfile(file):
                yield file, "not a regular file"
            elif any(file.is_relative_to(template) for template in templates):
                yield file, names.TEMPLATE
            else:
                yield file, names.reason_to_skip(PurePosixPath(file.relative_to(root).as_posix()))


def _obsidian_templates(vault: Path) -> Iterator[Path]:
    for settings, key, suffix in (("templates.json", "folder", ""), ("daily-notes.json", "template", ".md")):
        try:
            name = json.loads((vault / ".obsidian" / settings).read_bytes())[key].strip("/")
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
        if name:
            yield vault / (name.removesuffix(suffix) + suffix)


def _source(path: Path, options: ReadOptions, *, in_batch: bool) -> Source:
    try:
        modified = dt.datetime.fromtimestamp(path.stat().st_mtime)
    except (OSError, ValueError, OverflowError):
        modified = None
    return Source(str(path), path.absolute().as_posix(), modified, options.day_order, in_batch=in_batch)


def _open(path: Path) -> IO[bytes]:
    limits.check_file_size(path.stat().st_size)
    return path.open("rb")
