"""The one way to change the files of a vault."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import EllipsisType

from memcli.errors import VaultError
from memcli.records import FORGOTTEN, Conversation, Decision, Extraction
from memcli.vault import names
from memcli.vault.commits import Commits, commit_message
from memcli.vault.conversation_file import write_conversation
from memcli.vault.decision_file import write_decision
from memcli.vault.facts_file import write_facts
from memcli.vault.journal import Journal, read_bytes
from memcli.vault.own_notes import FirstSeen
from memcli.vault.parse import decode, encode, parse
from memcli.vault.records import Conversations


class Transaction:
    """Writes reach the disk at once, and are all committed or all rolled back."""

    def __init__(
        self, root: Path, operation: str, journal: Journal, commits: Commits, seen: FirstSeen
    ) -> None:
        self.operation = operation
        self.trailers: dict[str, str] = {}
        """Extra lines for the commit message: ids only, never remembered words."""
        self.touched: list[str] = []
        """Every path written or deleted so far, in order."""
        self._root = root
        self._journal = journal
        self._commits = commits
        self._seen = seen

    def put_conversation(self, conversation: Conversation) -> Conversation:
        """Stores a conversation and returns it with its path and lines.

        The file moves when its title has forgotten words, so that the name does not keep them.
        """
        if conversation.own:
            raise VaultError(f"{conversation.path} is your own note, and mem never rewrites those.")
        former = conversation.path
        path = former if former and FORGOTTEN not in conversation.title else self._free_path(conversation)
        existing = read_bytes(self._file(former or path))
        data = encode(write_conversation(conversation, None if existing is None else decode(existing)))
        record = parse(path, data)
        if not isinstance(record, Conversations):
            raise VaultError(
                f"{path} cannot be updated because its front-matter is broken. Correct it first."
            )
        if not self.write_bytes(path, data, expect=existing if former in ("", path) else ...):
            raise VaultError(f"{path} was saved by another program just now. Run the command again.")
        stored = record.conversations[0]
        if former not in ("", path):
            self.delete(former)
            self._relink_facts(stored)
        return stored

    def put_extraction(self, conversation: Conversation, extraction: Extraction) -> str:
        path = names.facts_path(extraction.conversation)
        self.write(path, write_facts(conversation, extraction))
        return path

    def put_decision(self, decision: Decision) -> str:
        path = names.decision_path(decision)
        self.write(path, write_decision(decision))
        return path

    def record_first_seen(self, notes: Iterable[Conversation]) -> None:
        """Fixes the dates of those own notes that have none, before an edit changes their file time."""
        if decision := self._seen.decision_for(notes, dt.datetime.now().replace(microsecond=0)):
            self.put_decision(decision)

    def write(self, path: str, text: str, expect: str | EllipsisType | None = ...) -> bool:
        """False, and nothing is written, if the file does not hold `expect` (`None`: does not exist)."""
        return self.write_bytes(path, encode(text), encode(expect) if isinstance(expect, str) else expect)

    def delete(self, path: str, expect: str | EllipsisType | None = ...) -> bool:
        return self.write_bytes(path, None, encode(expect) if isinstance(expect, str) else expect)

    def write_bytes(self, path: str, data: bytes | None, expect: bytes | EllipsisType | None = ...) -> bool:
        current = read_bytes(self._file(path))
        if current == data:
            return True
        if (expect is not ... and current != expect) or not self._journal.change(path, current, data):
            return False
        self.touched.append(path)
        return True

    def adopt(self, path: str) -> None:
        """Commits a file as it is now along with this operation. A rollback leaves it so."""
        if (data := read_bytes(self._file(path))) is not None:
            self._journal.change(path, data, data)

    def checkpoint(self, operation: str) -> None:
        """Commits the writes so far under another name, so that undoing this operation leaves them."""
        self._commit(operation, {})

    def finish(self) -> None:
        self._commit(self.operation, self.trailers)

    def _commit(self, operation: str, trailers: dict[str, str]) -> None:
        paths = list(self._journal.paths)
        if paths:
            message = commit_message(operation, paths, trailers)
            self._journal.seal(message)
            self._commits.enqueue(message, paths)
        self._journal.clear()
        if paths:
            self._commits.flush()

    def _file(self, path: str) -> Path:
        parts = PurePosixPath(path).parts
        escapes = PureWindowsPath(path).anchor if isinstance(self._root, PureWindowsPath) else path[:1] == "/"
        if not parts or escapes or "\0" in path or {"..", ".git", ".mem"} & {part.lower() for part in parts}:
            raise VaultError(f"{path!r} is not a path inside the vault.")
        return self._root / path

    def _free_path(self, conversation: Conversation) -> str:
        for path in names.conversation_paths(conversation):
            data = read_bytes(self._root / path)
            record = None if data is None else parse(path, data)
            if data is None or (
                isinstance(record, Conversations) and record.conversations[0].id == conversation.id
            ):
                return path
        raise VaultError(
            f"No free file name is left for {conversation.title!r}. Add it with another --title."
        )

    def _relink_facts(self, conversation: Conversation) -> None:
        path = names.facts_path(conversation.id)
        if isinstance(extraction := parse(path, read_bytes(self._root / path) or b""), Extraction):
            self.put_extraction(conversation, extraction)
