"""A vault: a folder of Markdown under git."""

from __future__ import annotations

import contextlib
import datetime as dt
import errno
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from memcli.errors import SourceError, VaultError
from memcli.records import Conversation, Notify
from memcli.vault import git, header
from memcli.vault.commits import RUN_TRAILER, Commits, commit_message
from memcli.vault.conversation_file import last_added_turn
from memcli.vault.identity import identify_own
from memcli.vault.journal import Journal, read_bytes, replace_file
from memcli.vault.location import absolute, is_vault, template_files
from memcli.vault.names import SETTINGS, is_markdown_name, is_skipped_folder
from memcli.vault.own_notes import FirstSeen
from memcli.vault.parse import decode, encode, parse
from memcli.vault.records import Conversations, Ignored, Record, Unreadable
from memcli.vault.settings import Settings, read_settings
from memcli.vault.transaction import Transaction

_LONGEST_WAIT = 1800
_QUIET_WAIT = 3


class Vault:
    def __init__(self, root: Path, notify: Notify | None = None) -> None:
        self.root = root
        self.notify: Notify = notify or (lambda notice: None)
        self.state = root / ".mem"
        """The lock and the journal. The folder ignores itself, so the user's `.gitignore` needs no line."""
        self.git = git.Git(root, self.state)
        self.commits = Commits(self.git, self.state, lambda notice: self.notify(notice))
        self._intent = self.state / "intent.json"
        self._seen = FirstSeen(root)
        self._settings: tuple[str, Settings] | None = None

    @staticmethod
    def exists(path: Path | str) -> bool:
        return is_vault(absolute(path))

    @classmethod
    def open(cls, path: Path | str, notify: Notify | None = None) -> Vault:
        vault = cls(absolute(path), notify)
        _ = vault.settings  # Refuses a missing vault or a newer format.
        return vault

    @classmethod
    def create(
        cls,
        path: Path | str,
        owner: str | None = None,
        notify: Notify | None = None,
        *,
        exist_ok: bool = False,
    ) -> Vault:
        """Makes a vault, in a new folder or around existing notes, whose files stay as they are."""
        vault = cls(absolute(path), notify)
        if vault.root.exists() and not vault.root.is_dir():
            raise VaultError(f"{vault.root} is a file. Name a folder for the vault.")
        with vault._explaining_failures():
            vault.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with vault.locked():
            if not is_vault(vault.root):
                vault._lay_out(" ".join((owner or "").split()) or None)
            elif not exist_ok:
                raise VaultError(f"{vault.root} is already a vault. Add to it with `mem add`.")
        return cls.open(vault.root, notify)

    @property
    def settings(self) -> Settings:
        """As `mem.yaml` has them now."""
        text = self.read_text(SETTINGS)
        if text is None:
            raise VaultError(
                f"There is no vault at {self.root}. Make one with `mem init`, or name one with --vault."
            )
        if self._settings is None or self._settings[0] != text:
            self._settings = text, read_settings(self.root / SETTINGS, text)
        return self._settings[1]

    def settings_with(self, **changes: str | bool | None) -> str:
        """The text of `mem.yaml` with these settings changed and its comments kept. `None` removes one."""
        text = header.update(self.read_text(SETTINGS) or "", changes)
        read_settings(self.root / SETTINGS, text)
        return text

    def scan(self) -> dict[str, tuple[int, int]]:
        """The modification time in nanoseconds and the size of each Markdown file, by relative path."""
        return dict(_stamps(os.fspath(self.root), ""))

    def read(self, path: str) -> Record:
        """What a file holds. Forgettings are not applied, and a bad file never raises."""
        try:
            data = read_bytes(self.root / path)
            if data is None:
                return Ignored()
            return parse(path, data) or self._read_own_note(path, data)
        except OSError as error:
            return Unreadable(f"{path} cannot be read: {error.strerror}.")
        except SourceError as error:
            return Unreadable(str(error))

    def own_entries(self, path: str, data: bytes, fallback: dt.date) -> list[Conversation]:
        """One of the user's own notes; nothing if it holds no text."""
        from memcli.importers import read_own_note

        return identify_own(path, read_own_note(data, path, fallback, self.settings.day_order))

    def last_added_turn(self, conversation: Conversation) -> str | None:
        """The id of its last turn as `mem` wrote it, which the user may have deleted."""
        return last_added_turn(self.read_text(conversation.path) or "") if conversation.path else None

    def read_text(self, path: str) -> str | None:
        """A file's exact text, or `None` if there is no such file."""
        try:
            data = read_bytes(self.root / path)
        except OSError as error:
            raise VaultError(f"{self.root / path} cannot be read: {error.strerror}.") from error
        return None if data is None else decode(data)

    @contextlib.contextmanager
    def transaction(
        self, operation: str, run: str | None = None, *, edited: str | None = None
    ) -> Iterator[Transaction]:
        """One operation and one commit. Batches that share a `run` id count as one for log and undo.

        `edited` is a file that the user saved as part of this operation, and is committed with it.
        """
        with self.locked():
            self.commits.commit_hand_edits(apart_from=edited)
            with self.changing(operation) as transaction:
                if edited:
                    transaction.adopt(edited)
                if run:
                    transaction.trailers[RUN_TRAILER] = run
                yield transaction

    @contextlib.contextmanager
    def changing(self, operation: str) -> Iterator[Transaction]:
        """A transaction for a caller that holds the lock."""
        journal = Journal(self.root, self.state)
        transaction = Transaction(self.root, operation, journal, self.commits, self._seen)
        try:
            yield transaction
            transaction.finish()
        except BaseException:
            with contextlib.suppress(OSError):  # The next run tries again.
                self._settle(journal)
            raise

    @contextlib.contextmanager
    def locked(self, *, wait: bool = True) -> Iterator[None]:
        """Keeps other writers out, after tidying up behind one that died."""
        from filelock import FileLock, Timeout

        with self._explaining_failures():
            self.state.mkdir(mode=0o700, exist_ok=True)
            lock = FileLock(self.state / "lock")
            try:
                try:
                    lock.acquire(timeout=_QUIET_WAIT if wait else 0)
                except Timeout:
                    if not wait:
                        raise
                    self.notify("Waiting for another mem command to finish writing…")
                    lock.acquire(timeout=_LONGEST_WAIT)
            except Timeout as error:
                raise VaultError(
                    f"Another mem command is writing to {self.root}. Try again later."
                ) from error
            try:
                self._recover()
                yield
            finally:
                lock.release()

    @contextlib.contextmanager
    def intending(self, task: str, arguments: Sequence[object]) -> Iterator[None]:
        """Notes a change to git's history that cannot be rolled back, so that a later run finishes it."""
        replace_file(self._intent, json.dumps([task, *arguments]).encode(), self.state / "new")
        yield
        self._intent.unlink()

    @property
    def interrupted(self) -> bool:
        """Whether an operation is running, or was killed."""
        return Journal(self.root, self.state).exists or self.git.interrupted or self._intent.exists()

    def recover_if_idle(self) -> None:
        """Finishes or rolls back a killed operation. Never waits for a live one."""
        if self.interrupted or self.commits.waiting():
            with contextlib.suppress(VaultError), self.locked(wait=False):
                pass

    def start_history(self) -> None:
        """Puts under git a vault that was made without it."""
        with self.locked():
            with self.git.writing():
                self.git.init()
            from_template = {path for path in template_files() if (self.root / path).exists()}
            paths = sorted(from_template | self.scan().keys())
            self.commits.enqueue(commit_message("init", paths), paths)
            self.commits.flush()

    def _recover(self) -> None:
        if not read_bytes(self.state / ".gitignore"):  # A new vault, or a fresh clone.
            with contextlib.suppress(PermissionError):  # Somebody else's folder; `mem doctor` reports it.
                self.root.chmod(0o700)
            replace_file(self.state / ".gitignore", b"*\n", self.state / "new")
        self.git.remove_own_locks()
        journal = Journal(self.root, self.state)
        if journal.exists and not self._settle(journal):
            self.notify("An interrupted command was rolled back; run it again if you still want it.")
        if is_vault(self.root) and self.commits.waiting() and not self.git.locks():
            self.commits.flush(quiet=True)
        if self.git.usable and (intent := read_bytes(self._intent)):
            self._finish_intent(*json.loads(intent))
            self._intent.unlink()

    def _finish_intent(self, task: str, *arguments: Any) -> None:
        from memcli.vault.history import checkout, purge

        if task == "checkout":
            checkout.finish(self, *arguments)
            return
        try:
            purge.finish(self, *arguments)
        except git.GitError as error:  # The files are sound, so this must not block other work for good.
            self.notify(f"An interrupted purge could not be finished: {error}. Run `mem forget --purge`.")

    def _settle(self, journal: Journal) -> bool:
        """Keeps an operation that had written everything, and rolls back any other."""
        sealed = journal.sealed()
        if sealed:
            self.commits.enqueue(*sealed)
            journal.clear()
        else:
            journal.roll_back()
        return sealed is not None

    def _lay_out(self, owner: str | None) -> None:
        files = template_files()
        settings = encode(header.update(decode(files.pop(SETTINGS)), {"owner": owner}))
        if self.scan():
            files = {path: data for path, data in files.items() if not path.endswith(".gitkeep")}
        if (self.root / ".git").exists():  # These would change how git treats the user's files.
            files = {path: data for path, data in files.items() if not path.startswith(".git")}
        files = {path: data for path, data in files.items() if read_bytes(self.root / path) in (None, data)}
        if not git.installed():
            self.notify("git is not installed, so this vault has no history, undo or sync until it is.")
        elif self.git.optional("rev-parse", "--show-cdup") is None:
            with self.git.writing():
                self.git.init()
        files[SETTINGS] = settings  # Last, since it is what makes the folder a vault.
        self.commits.enqueue(commit_message("init", []).replace("no files", "a new vault"), list(files))
        for path, data in files.items():
            replace_file(self.root / path, data, self.state / "new")
        self.commits.flush()

    def _read_own_note(self, path: str, data: bytes) -> Record:
        fallback = self._seen.date(path) or dt.date.fromtimestamp((self.root / path).stat().st_mtime)
        entries = self.own_entries(path, data, fallback)
        return Conversations(entries) if entries else Ignored()

    @contextlib.contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            advice = "Free some space" if full else "Check that the folder is writable"
            raise VaultError(
                f"Cannot write to {error.filename or self.root}: {error.strerror or error}. "
                f"{advice}, then run the command again; nothing was lost."
            ) from error


def _stamps(folder: str, prefix: str) -> list[tuple[str, tuple[int, int]]]:
    found: list[tuple[str, tuple[int, int]]] = []
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            try:
                if entry.is_dir(follow_symlinks=False):
                    found += () if is_skipped_folder(name) else _stamps(entry.path, f"{prefix}{name}/")
                elif is_markdown_name(name) and entry.is_file():
                    status = entry.stat()
                    found.append((prefix + name, (status.st_mtime_ns, status.st_size)))
            except OSError:  # Deleted just now, or not ours to read.
                continue
    return found
