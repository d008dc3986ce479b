"""The folder of one vault's cache. Each build has its own, so a rebuild never opens the old one."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memcli.errors import MemError

_POINTER = "current"


class CacheHome:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._depth = 0

    def current(self) -> Path | None:
        try:
            name = (self.folder / _POINTER).read_text("ascii")
        except (OSError, ValueError):
            return None
        return self.folder / name if name.isalnum() else None

    def new_build(self) -> Path:
        build = self.folder / uuid.uuid4().hex
        build.mkdir()
        return build

    def publish(self, build: Path) -> None:
        """Makes `build` the cache, and deletes every other."""
        draft = self.folder / f"{_POINTER}.new"
        draft.write_text(build.name, "ascii")
        os.replace(draft, self.folder / _POINTER)
        for other in self.folder.iterdir():
            if other.is_dir() and other != build:
                shutil.rmtree(other, ignore_errors=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held while the cache is written. The system frees it when its holder dies."""
        if self._depth:
            yield
            return
        from filelock import FileLock

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            held = FileLock(self.folder / "write.lock").acquire(poll_interval=0.02)
        except OSError as error:
            raise MemError(
                f"Cannot write the cache in {self.folder}: {error.strerror}. "
                "Set MEM_CACHE_DIR to another folder."
            ) from error
        with held:
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1
