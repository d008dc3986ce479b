"""The index of one vault: kept in step with its files, and rebuilt whenever it is damaged or outdated."""

from __future__ import annotations

import contextlib
import json
import re
import sqlite3
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memcli.cache import vault_cache_dir
from memcli.errors import MemError
from memcli.graph import Graph
from memcli.index.catalogue import CacheDamagedError, Catalogue, connect
from memcli.index.home import CacheHome
from memcli.index.segments import Segments
from memcli.models import Models
from memcli.records import Entry, Extraction, Notify, Progress
from memcli.vault import Vault

if TYPE_CHECKING:
    from memcli.index.corpus import Corpus
    from memcli.index.update import Stamp, Update

LAYOUT = 9
"""Raised with any change to what the cache holds, the graph's tables included."""

_CATALOGUE = "catalogue.sqlite"
_PROBLEMS_SHOWN = 5


class Index(Catalogue):
    """Call `refresh` before reading."""

    graph: Graph
    _segments: Segments

    def __init__(self, vault: Vault, models: Models, notify: Notify) -> None:
        self._vault = vault
        self._models = models
        self._notify = notify
        self._home = CacheHome(vault_cache_dir(vault.root))
        self._build: Path | None = None

    @property
    def folder(self) -> Path:
        return self._home.folder

    @property
    def questions_file(self) -> Path:
        return self.folder / "questions.jsonl"

    @property
    def owner(self) -> str | None:
        return self._vault.settings.owner

    @property
    def has_vectors(self) -> bool:
        return bool(self.get("embedder"))

    def refresh(self, paths: Sequence[str] | None = None, *, writer_is_busy: bool = False) -> None:
        """Takes in the files that changed, or only `paths`. While another process writes, what it last
        finished is served as it is."""
        try:
            if self._attach() and (writer_is_busy or not self._changes(paths)):
                return
            with self._home.locked():
                if not self._attach() or not self._take_in(self._changes(paths), None):
                    self.rebuild()
        except (CacheDamagedError, sqlite3.DatabaseError) as error:
            self.repair(error)

    def repair(self, error: Exception) -> None:
        """Answers a failure to read or write the cache."""
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_BUSY"):
            raise self._unwritable(error) from error
        self.close()
        with self._home.locked(), contextlib.suppress(CacheDamagedError, sqlite3.DatabaseError):
            replaced_meanwhile = isinstance(error.__cause__, FileNotFoundError)
            if replaced_meanwhile and self._attach() and self._take_in(self._changes(None), None):
                return
        self._notify("The index was damaged, so it is being built again.")
        self.rebuild()

    def rebuild(self, progress: Progress | None = None) -> None:
        with self._home.locked():
            self.close()
            try:
                build = self._home.new_build()
                self._connect(build)
                self.create_tables()
                Graph.create_tables(self.db)
                self.graph = Graph(self.db, self.owner, self._models, self)
                self.set("settings", self._settings())
                self._take_in(self._vault.scan(), progress)
                self._home.publish(build)
            except (OSError, sqlite3.OperationalError) as error:
                self.close()
                raise self._unwritable(error) from error

    @property
    def needs_scrubbing(self) -> bool:
        """True after a forgetting that arrived by `git pull`, or whose command was killed."""
        return bool(self.get("unscrubbed"))

    def scrub(self) -> None:
        """Leaves no word of anything that was deleted in any file of the cache."""
        with self._home.locked():
            with self.transaction():
                self._update().rewrite(self._segments.holding_dead_text())
            self.questions_file.unlink(missing_ok=True)
            self.db.execute("VACUUM")
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if self._build:
                self._home.publish(self._build)
            self.set("unscrubbed", "")

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """For any write to the catalogue or the graph."""
        with self._home.locked():
            self.db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.db.execute("COMMIT")
            except BaseException:
                self.close()  # Rolls back, and discards whatever the graph had kept in memory.
                raise
            self._segments.delete_unlisted()

    def close(self) -> None:
        if self._build:
            self._build = None
            self._segments.close()
            self.db.close()

    def corpus(self) -> Corpus:
        return self._segments.corpus()

    def document_frequency(self, term: str) -> int:
        """How many passages hold a term, as `memcli.terms` gives it."""
        return len(self.corpus().postings(term)[0])

    def extraction(self, conversation_id: str) -> Extraction | None:
        """The conversation's facts file, as it is written."""
        path = self.path_of(conversation_id, "facts")
        record = self._vault.read(path) if path else None
        return record if isinstance(record, Extraction) else None

    def find(self, name: str) -> Entry | None:
        """A conversation by id, path, `path:line`, file name or title; of several, the latest."""
        name = name.encode("utf-8", "replace").decode()
        cited = re.fullmatch(r"(.+\.md):(\d{1,9})", name)
        path = (cited[1] if cited else name).removeprefix("./")
        if entries := self.entries_at(path) or self.entries_at(f"{path}.md"):
            holder = self.conversation_at(path, int(cited[2])) if cited else None
            return next((entry for entry in entries if entry.id == holder), entries[0])
        wanted = path.removesuffix(".md").casefold()
        return self.entry(name) or next(
            (
                entry
                for entry in reversed(self.entries())
                if wanted in (entry.title.casefold(), entry.path.rpartition("/")[2][:-3].casefold())
            ),
            None,
        )

    def _attach(self) -> bool:
        """Opens the published build, and says whether it suits the vault's settings."""
        build = self._home.current()
        if build is None or not (build / _CATALOGUE).exists():
            self.close()
            return False
        if build != self._build:
            self.close()
            self._connect(build)
            if self.get("settings") != self._settings():
                return False
            self.graph = Graph(self.db, self.owner, self._models, self)
        self._segments.check_sizes()
        embedder_arrived = self.get("embedder") == "" and self._models.is_ready("embedder")
        return self.get("settings") == self._settings() and not embedder_arrived

    def _connect(self, build: Path) -> None:
        self.db = connect(build / _CATALOGUE)
        self._segments = Segments(build / "segments", self)
        self._build = build

    def _settings(self) -> str:
        settings = self._vault.settings
        return json.dumps([LAYOUT, settings.owner, settings.day_order, self._models.name("embedder")])

    def _changes(self, paths: Sequence[str] | None) -> dict[str, Stamp | None]:
        changes: dict[str, Stamp | None]
        if paths is None:
            changes, known = {**self._vault.scan()}, self.db.execute("SELECT * FROM files")
        else:
            changes = {path: _stamp(self._vault.root / path) for path in paths if path.endswith(".md")}
            named = json.dumps(list(changes))
            known = self.db.execute(
                "SELECT * FROM files WHERE path IN (SELECT value FROM json_each(?))", [named]
            )
        for path, modified, size in known:
            if changes.setdefault(path, None) == (modified, size):
                del changes[path]
        return changes

    def _take_in(self, changes: Mapping[str, Stamp | None], progress: Progress | None) -> bool:
        """False if the index has vectors and the embedder is gone, or the other way round."""
        if not changes:
            return True
        embedder = self._models.embedder.name if self._models.embedder else ""
        if self.get("embedder") not in (None, embedder):
            return False
        with self.transaction():
            update = self._update()
            update.apply(changes, progress)
            self.set("embedder", embedder)
            self.set("revision", uuid.uuid4().hex)
        for problem in update.problems[:_PROBLEMS_SHOWN]:
            self._notify(problem)
        if len(update.problems) > _PROBLEMS_SHOWN:
            self._notify(
                f"{len(update.problems) - _PROBLEMS_SHOWN} more like these; `mem status` lists them."
            )
        return True

    def _update(self) -> Update:
        from memcli.index.update import Update

        return Update(self._vault, self, self._segments, self.graph, self._models)

    def _unwritable(self, error: Exception) -> MemError:
        return MemError(
            f"Cannot write the cache in {self.folder}: {error}. Free some space or set MEM_CACHE_DIR; "
            "the vault is unharmed."
        )


def _stamp(file: Path) -> Stamp | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
