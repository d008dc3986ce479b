"""Adding files as they appear in folders."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from memcli.api.base import Base
from memcli.records import Progress

if TYPE_CHECKING:
    from memcli.operations.add import AddReport

Folder = str | os.PathLike[str]


class Watching(Base):
    def watch(
        self,
        folders: Folder | Iterable[Folder],
        *,
        interval: float = 1.0,
        settle: float = 2.0,
        space: str | None = None,
        keep_secrets: bool = False,
        stop: threading.Event | None = None,
        progress: Progress | None = None,
    ) -> Iterator[AddReport]:
        """Adds what the folders hold, then each file that appears or changes, until `stop` is set.

        Iterate over the result to keep it going: it gives a report for each round of files. A file is read
        once it has not changed for `settle` seconds. Between rounds the vault is free for others.
        """
        from memcli.importers import ReadOptions
        from memcli.operations.add import add
        from memcli.operations.watch import Watcher, watch

        named = [folders] if isinstance(folders, str | os.PathLike) else folders
        watcher = Watcher((Path(each).expanduser() for each in named), self._workspace.vault.root, settle)

        def add_files(files: set[Path]) -> AddReport:
            with self._workspace.lock:
                workspace = self._fresh()
                settings = workspace.vault.settings
                options = ReadOptions(
                    day_order=settings.day_order, keep_secrets=keep_secrets, owner=settings.owner
                )
                return add(workspace, watcher.read(files, options), space=space, progress=progress)

        return watch(watcher, add_files, interval, stop or threading.Event())
