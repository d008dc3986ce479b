"""The operations that the commits record."""

from __future__ import annotations

import datetime as dt
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memcli.vault.commits import HAND_EDITS, OPERATION_TRAILER, RUN_TRAILER
from memcli.vault.git import Git

UNDOES_TRAILER = "Mem-Undoes"

_TRAILER = re.compile(r"^(Mem-[\w-]+): (.*)$", re.MULTILINE)
_PAGE_SIZE = 200


@dataclass(frozen=True, slots=True)
class FileChange:
    """The ids of a file's content before and after; `None` where there was no file."""

    old: str | None
    new: str | None


@dataclass(slots=True)
class Operation:
    id: str
    """The run that its batches share, or else its commit."""
    commit: str
    name: str
    time: dt.datetime
    undoes: str | None = None
    changes: dict[str, FileChange] = field(default_factory=dict)

    def absorb(self, earlier: Operation) -> None:
        for path, change in earlier.changes.items():
            self.changes[path] = FileChange(change.old, self.changes.get(path, change).new)


def operations(git: Git, limit: int | None = None) -> list[Operation]:
    """Newest first. A commit that the user made is a hand edit."""
    found: dict[str, Operation] = {}
    for operation in _commits(git):
        if operation.id in found:
            found[operation.id].absorb(operation)
        elif limit is not None and len(found) >= limit:
            break
        else:
            found[operation.id] = operation
    return list(found.values())


def _commits(git: Git) -> Iterator[Operation]:
    skipped, size = 0, _PAGE_SIZE
    while True:
        output = git.run(
            *("log", "--date-order", "--root", "--raw", "-z", "--no-renames", "--no-abbrev"),
            *("--format=%x00%x00%x01%H %at %B", f"--skip={skipped}", f"--max-count={size}", "HEAD", "--"),
        )
        entries = os.fsdecode(output).split("\0\0\x01")[1:]
        yield from map(_read_commit, entries)
        if len(entries) < size:
            return
        skipped, size = skipped + size, size * 4


def _read_commit(entry: str) -> Operation:
    heading, *fields = entry.split("\0")
    commit, seconds, message = heading.split(" ", 2)
    trailers = dict(_TRAILER.findall(message))
    changes = {}
    fields = [text for text in fields if text.strip("\n")]
    for description, path in zip(fields[::2], fields[1::2], strict=True):
        old, new = (identity if identity.strip("0") else None for identity in description.split()[2:4])
        changes[path] = FileChange(old, new)
    return Operation(
        id=trailers.get(RUN_TRAILER, commit),
        commit=commit,
        name=trailers.get(OPERATION_TRAILER, HAND_EDITS),
        time=dt.datetime.fromtimestamp(int(seconds)),
        undoes=trailers.get(UNDOES_TRAILER),
        changes=changes,
    )
