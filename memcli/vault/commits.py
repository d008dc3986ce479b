"""Commits of finished operations. One that git refuses waits in a queue; the files are saved either way."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from memcli.records import Notify
from memcli.vault.git import Git, GitError
from memcli.vault.journal import read_bytes, replace_file
from memcli.vault.names import PAGE_FOLDERS, is_memory

HAND_EDITS = "hand-edit"
OPERATION_TRAILER = "Mem-Operation"
RUN_TRAILER = "Mem-Run"

_NOUNS = {"conversations": "conversation", "notes": "note", "facts": "facts file", "decisions": "decision"}


def commit_message(operation: str, paths: Iterable[str], trailers: dict[str, str] | None = None) -> str:
    """Counts only: a message outlives the words that it might quote."""
    nouns = (
        "page" if path.startswith(PAGE_FOLDERS) else _NOUNS.get(path.split("/")[0], "file") for path in paths
    )
    counts = ", ".join(
        f"{count} {noun}{'s' * (count != 1)}" for noun, count in sorted(Counter(nouns).items())
    )
    lines = [f"{key}: {value}" for key, value in {OPERATION_TRAILER: operation, **(trailers or {})}.items()]
    return f"{operation}: {counts or 'no files'}\n\n" + "\n".join(lines) + "\n"


class Commits:
    """Needs the vault's lock."""

    def __init__(self, git: Git, state: Path, notify: Notify) -> None:
        self._git = git
        self._file = state / "uncommitted.json"
        self._notify = notify

    def waiting(self) -> list[tuple[str, list[str]]]:
        try:
            return [(message, paths) for message, paths in json.loads(read_bytes(self._file) or b"[]")]
        except (ValueError, TypeError):
            return []  # The files are then committed as hand edits.

    def enqueue(self, message: str, paths: list[str]) -> None:
        queue = self.waiting()
        if self._git.usable and (message, paths) not in queue:
            self._save([*queue, (message, paths)])

    def flush(self, *, quiet: bool = False) -> bool:
        """Commits what is waiting. False if git refused."""
        queue = self.waiting() if self._git.usable else []
        while queue:
            message, paths = queue.pop(0)
            ignored = self._git.ignored(paths)
            if ignored and not quiet:
                self._notify(f"Saved but not committed, because git ignores it: {min(ignored)}")
            try:
                self._git.commit([path for path in paths if path not in ignored], message)
            except GitError as error:
                if not quiet:
                    self._notify(f"Saved, but not yet committed: {error}. The next change will try again.")
                return False
            self._save(queue)
        return True

    def commit_hand_edits(self, *, staged_too: bool = False, apart_from: str | None = None) -> None:
        """Commits the Markdown that the user changed. What they staged is theirs to commit."""
        if not self._git.usable or not self.flush(quiet=True):
            return
        try:
            status = self._git.status()
        except GitError:
            return  # The operation's own commit meets the same fault, and reports it.
        status.pop(apart_from or "", None)
        paths = [path for path, code in status.items() if is_memory(path) and (staged_too or code[0] in " ?")]
        if paths:
            self.enqueue(commit_message(HAND_EDITS, paths), paths)
            self.flush(quiet=True)

    def _save(self, queue: list[tuple[str, list[str]]]) -> None:
        if queue:
            replace_file(self._file, json.dumps(queue).encode(), self._file.with_suffix(".new"))
        else:
            self._file.unlink(missing_ok=True)
