"""Polls folders, and adds each file once it has stopped changing."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from memcli.errors import MemError, SourceError
from memcli.importers import Found, ReadOptions, read_path, source_files
from memcli.operations.add import AddReport

Version = tuple[int, int, int]

_RETRY_SECONDS = 30.0


class Watcher:
    """Knows which files are new or changed. One that was tried waits for a change, however that went."""

    def __init__(self, folders: Iterable[Path], vault: Path, settle: float) -> None:
        self._folders = list(dict.fromkeys(folder.resolve() for folder in folders))
        self._vault = vault.resolve()
        self._settle = settle
        self._seen: dict[Path, tuple[Version, float]] = {}
        self._tried: dict[Path, Version] = {}
        for folder in self._folders:
            if not folder.is_dir():
                raise SourceError(f"{folder} is not a folder. Name a folder to watch, or use `mem add`.")
            if folder.is_relative_to(self._vault):
                raise SourceError(f"{folder} is in the vault, whose notes are indexed where they lie.")

    def settled(self, now: float) -> set[Path]:
        """The files not yet tried as they now are, and unchanged for long enough to be complete."""
        seen = {}
        for folder in self._folders:
            for file in source_files(folder, self._vault.__eq__):
                if version := _version(file):
                    earlier = self._seen.get(file)
                    seen[file] = earlier if earlier and earlier[0] == version else (version, now)
        self._seen = seen
        self._tried = {file: version for file, version in self._tried.items() if file in seen}
        return {
            file
            for file, (version, since) in seen.items()
            if now - since >= self._settle and self._tried.get(file) != version
        }

    def read(self, files: set[Path], options: ReadOptions) -> Iterator[Found]:
        """Read as parts of their folders, so that side files and empty sessions are no failures."""
        wanted = files | {parent for file in files for parent in file.parents}
        for folder in self._folders:
            if folder in wanted:
                yield from read_path(folder, options, lambda path: path not in wanted)

    def mark_tried(self, files: set[Path]) -> None:
        self._tried.update((file, self._seen[file][0]) for file in files)


def watch(
    watcher: Watcher, add: Callable[[set[Path]], AddReport], interval: float, stop: threading.Event
) -> Iterator[AddReport]:
    """A report for each round in which files were tried."""
    failure = ""
    while not stop.is_set():
        pause = interval
        if files := watcher.settled(time.monotonic()):
            try:
                report = add(files)
            except MemError as error:
                # The vault is at fault, not the files, so they stay due.
                if str(error) != failure:
                    yield AddReport(problems=[f"{error} Watching goes on, and will try again."])
                failure, pause = str(error), max(interval, _RETRY_SECONDS)
            else:
                watcher.mark_tried(files)
                failure = ""
                yield report
        stop.wait(pause)


def _version(file: Path) -> Version | None:
    """The change time is included so that mending a file's permissions counts as a change."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
