"""Atomic file writes, logged ahead so that a later run can roll back or finish a killed one."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def read_bytes(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_file(file: Path, data: bytes, *, durable: bool = True, append: bool = False) -> None:
    """Writes a file that its owner alone may read."""
    with open(
        file, "ab" if append else "wb", opener=lambda name, flags: os.open(name, flags, 0o600)
    ) as stream:
        stream.write(data)
        if durable:
            stream.flush()
            os.fsync(stream.fileno())


def replace_file(file: Path, data: bytes, scratch: Path) -> None:
    """Writes by way of `scratch`, so that `file` is never seen half written."""
    write_file(scratch, data)
    file.parent.mkdir(parents=True, exist_ok=True)
    os.replace(scratch, file)


class Journal:
    """The old content of each file that the running operation has changed. Needs the vault's lock."""

    def __init__(self, root: Path, state: Path) -> None:
        self._root = root
        self._folder = state / "journal"
        self._log = self._folder / "log"
        self._unflushed: set[str] = set()
        self.paths: dict[str, bool] = {}
        """Each changed path, and whether it existed before."""

    @property
    def exists(self) -> bool:
        return self._folder.exists()

    def change(self, path: str, old: bytes | None, new: bytes | None) -> bool:
        """Replaces `old` by `new`, where `None` is no file. False if the file no longer holds `old`."""
        file, scratch = self._root / path, self._folder / "new"
        self._folder.mkdir(exist_ok=True)
        entry: dict[str, Any] = {"path": path, "wrote": _digest(new)}
        # A new file can wait for the disk until the end; losing it early costs nothing that was there.
        precious = self.paths.get(path, old is not None)
        if path not in self.paths and old is not None:
            entry["backup"] = f"{len(self.paths)}.old"
            write_file(self._folder / entry["backup"], old)
            shutil.copymode(file, self._folder / entry["backup"])
        if new is not None:
            write_file(scratch, new, durable=precious)
            if old is not None:
                shutil.copymode(file, scratch)
            file.parent.mkdir(parents=True, exist_ok=True)
        self._append(entry, durable=precious)
        first = path not in self.paths
        self.paths.setdefault(path, precious)
        if read_bytes(file) != old:
            if first:
                self._append({"path": path, "withdrawn": True}, durable=True)
                del self.paths[path]
            return False
        if new is None:
            file.unlink()
            self._remove_empty_folders(file)
        else:
            os.replace(scratch, file)
            if not precious:
                self._unflushed.add(path)
        return True

    def seal(self, message: str) -> None:
        """From here on the operation is finished by a later run, not rolled back."""
        folders = {(self._root / path).parent for path in self.paths}
        for file in [*(self._root / path for path in self._unflushed), *folders]:
            _flush(file)
        self._append({"sealed": message}, durable=True)

    def sealed(self) -> tuple[str, list[str]] | None:
        """The commit message and the paths of an operation that wrote all its files."""
        entries = self._entries()
        if not entries or "sealed" not in entries[-1]:
            return None
        return entries[-1]["sealed"], list(self._by_path(entries))

    def roll_back(self) -> None:
        """Puts back the old files, except where the user has saved something since."""
        for path, entries in self._by_path(self._entries()).items():
            file = self._root / path
            current = read_bytes(file)
            if current != b"" and _digest(current) not in {entry["wrote"] for entry in entries}:
                continue
            if "backup" not in entries[0]:
                file.unlink(missing_ok=True)
                self._remove_empty_folders(file)
            elif (backup := self._folder / entries[0]["backup"]).exists():
                file.parent.mkdir(parents=True, exist_ok=True)
                os.replace(backup, file)
                os.utime(file)
        self.clear()

    def clear(self) -> None:
        self._log.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)
        self.paths, self._unflushed = {}, set()

    def _append(self, entry: dict[str, Any], *, durable: bool) -> None:
        write_file(self._log, json.dumps(entry).encode() + b"\n", durable=durable, append=True)

    def _entries(self) -> list[dict[str, Any]]:
        return list(_whole_lines(read_bytes(self._log) or b""))

    @staticmethod
    def _by_path(entries: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
        grouped: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for entry in entries:
            if "withdrawn" in entry:
                grouped.pop(entry["path"], None)
            elif "path" in entry:
                grouped[entry["path"]].append(entry)
        return grouped

    def _remove_empty_folders(self, file: Path) -> None:
        with contextlib.suppress(OSError):
            for folder in file.relative_to(self._root).parents[:-2]:
                (self._root / folder).rmdir()


def _whole_lines(log: bytes) -> Iterator[dict[str, Any]]:
    for line in log.splitlines():
        with contextlib.suppress(ValueError):  # A kill can cut the last line short.
            yield json.loads(line)


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _flush(file: Path) -> None:
    try:
        descriptor = os.open(file, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    except OSError:  # Deleted since, or a folder on Windows.
        return
    try:
        with contextlib.suppress(OSError) if file.is_dir() else contextlib.nullcontext():
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
