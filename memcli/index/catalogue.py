"""The SQLite catalogue: which files were read, what they held, and which segments are live."""

from __future__ import annotations

import datetime as dt
import json
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from memcli.records import Conversation, Decision, Entry, Hit, Turn

_TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE files (path TEXT PRIMARY KEY, modified INTEGER, size INTEGER) WITHOUT ROWID;
CREATE TABLE problems (path TEXT, problem TEXT);
CREATE TABLE records (kind TEXT, id TEXT, path TEXT, PRIMARY KEY (kind, id, path)) WITHOUT ROWID;
CREATE INDEX records_by_path ON records (path);
CREATE INDEX records_by_id ON records (id);
CREATE TABLE conversations (
    id TEXT PRIMARY KEY, path TEXT, title TEXT, date TEXT, kind TEXT, turns INTEGER, space TEXT, own INTEGER,
    time TEXT, date_source TEXT, source_id TEXT, format TEXT,
    key INTEGER, digest TEXT, indexed TEXT, segment TEXT, extractor TEXT, masked INTEGER
);
CREATE INDEX conversations_by_key ON conversations (key);
CREATE INDEX conversations_by_path ON conversations (path);
CREATE INDEX conversations_by_segment ON conversations (segment);
CREATE INDEX conversations_by_extractor ON conversations (extractor);
CREATE TABLE turns (
    conversation TEXT, position INTEGER, id TEXT, speaker TEXT, role TEXT, time TEXT, line INTEGER, text TEXT,
    PRIMARY KEY (conversation, position)
);
CREATE INDEX turns_by_id ON turns (conversation, id);
CREATE TABLE speakers (name TEXT, conversation TEXT, PRIMARY KEY (conversation, name)) WITHOUT ROWID;
CREATE TABLE decisions (id TEXT PRIMARY KEY, kind TEXT, made TEXT, targets TEXT, details TEXT);
CREATE INDEX decisions_by_kind ON decisions (kind);
CREATE TABLE segments (name TEXT PRIMARY KEY, passages INTEGER, sizes TEXT);
CREATE TABLE dead (segment TEXT, key INTEGER)
"""
_ENTRY = "SELECT id, path, title, date, kind, turns, space, own FROM conversations"
_HIT = """
SELECT c.path, c.title, c.id, t.id, t.speaker, coalesce(substr(t.time, 1, 10), c.date), t.line, t.text
FROM conversations c JOIN turns t ON t.conversation = c.id
"""


class CacheDamagedError(Exception):
    """A cache file cannot be read. The cure is always to build the cache again."""


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
    try:
        for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON"):
            db.execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        db.close()
        raise
    return db


class Catalogue:
    db: sqlite3.Connection

    def create_tables(self) -> None:
        self.db.executescript(_TABLES)

    def get(self, key: str) -> str | None:
        value: str | None = self._first("SELECT value FROM meta WHERE key = ?", key)
        return value

    def set(self, key: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def revision(self) -> str:
        return self.get("revision") or ""

    def problems(self) -> list[str]:
        """What could not be read, in files and in lines of pages."""
        return self.column("SELECT problem FROM problems ORDER BY path, rowid")

    def path_of(self, record_id: str, kind: str | None = None) -> str | None:
        """The file of a `conversation`, of its `facts`, of a `decision`, or of an `edit` on a page."""
        path: str | None = self._first(
            "SELECT path FROM records WHERE id = ? AND kind = coalesce(?, kind) ORDER BY kind, path LIMIT 1",
            record_id,
            kind,
        )
        return path

    def unextracted(self) -> list[str]:
        """The conversations whose facts are missing or older than their words."""
        return self.column("SELECT id FROM conversations WHERE extractor IS NULL ORDER BY id")

    def extractors(self) -> frozenset[str]:
        """The versions of the extractor that the vault's facts come from."""
        return frozenset(self.column("SELECT DISTINCT extractor FROM conversations WHERE extractor NOT NULL"))

    def position(self, conversation_id: str, turn_id: str) -> int | None:
        position: int | None = self._first(
            "SELECT position FROM turns WHERE conversation = ? AND id = ?", conversation_id, turn_id
        )
        return position

    def conversation_at(self, path: str, line: int) -> str | None:
        """Which of a file's conversations holds a line; a journal has one for each entry."""
        holder: str | None = self._first(
            "SELECT c.id FROM conversations c JOIN turns t ON t.conversation = c.id "
            "WHERE c.path = ? AND t.line <= ? ORDER BY t.line DESC LIMIT 1",
            path,
            line,
        )
        return holder

    def entries(self) -> list[Entry]:
        """Every conversation, oldest first."""
        return [_entry(row) for row in self.db.execute(f"{_ENTRY} ORDER BY date, time, path, id")]

    def entry(self, conversation_id: str) -> Entry | None:
        row = self.db.execute(f"{_ENTRY} WHERE id = ?", (conversation_id,)).fetchone()
        return _entry(row) if row else None

    def entries_at(self, path: str) -> list[Entry]:
        return [_entry(row) for row in self.db.execute(f"{_ENTRY} WHERE path = ? ORDER BY date, id", (path,))]

    def conversation(self, conversation_id: str) -> Conversation | None:
        row = self.db.execute(
            "SELECT path, title, date, kind, time, date_source, source_id, format, space, own "
            "FROM conversations WHERE id = ?",
            (conversation_id,),
        ).fetchone()
        if not row:
            return None
        path, title, date, kind, time, date_source, source_id, format_, space, own = row
        turns = [
            Turn(speaker, text, role, dt.datetime.fromisoformat(said) if said else None, turn_id, line)
            for speaker, text, role, said, turn_id, line in self.db.execute(
                "SELECT speaker, text, role, time, id, line FROM turns "
                "WHERE conversation = ? ORDER BY position",
                (conversation_id,),
            )
        ]
        day, clock = dt.date.fromisoformat(date), dt.time.fromisoformat(time) if time else None
        return Conversation(
            path,
            title,
            day,
            turns,
            conversation_id,
            kind,
            clock,
            date_source,
            source_id,
            format_,
            space,
            own > 0,
        )

    def locate(self, conversation_id: str, turn_id: str, start: int, end: int) -> Hit | None:
        """The excerpt of a turn between two offsets."""
        row = self.db.execute(f"{_HIT} WHERE c.id = ? AND t.id = ?", (conversation_id, turn_id)).fetchone()
        return _hit(row, start, end) if row else None

    def passage(self, key: int, position: int, start: int, end: int) -> Hit | None:
        row = self.db.execute(f"{_HIT} WHERE c.key = ? AND t.position = ?", (key, position)).fetchone()
        return _hit(row, start, end) if row else None

    def speakers(self) -> list[str]:
        """The people who speak under their own names."""
        return self.column("SELECT DISTINCT name FROM speakers ORDER BY name")

    def decisions(self, kind: str | None = None) -> list[Decision]:
        """Every decision, those that are still only edits on a page included, oldest first."""
        return self._decisions("WHERE kind = ?", kind) if kind else self._decisions("")

    def page_edits(self) -> dict[str, list[Decision]]:
        """The decisions that users' edits amount to, by page, until the page is rendered again."""
        query = "WHERE id IN (SELECT id FROM records WHERE kind = 'edit' AND path = ?)"
        pages = self.column("SELECT DISTINCT path FROM records WHERE kind = 'edit'")
        return {page: self._decisions(query, page) for page in pages}

    def put_decision(self, decision: Decision) -> None:
        about = (json.dumps(decision.targets), json.dumps(dict(decision.details)))
        self.db.execute(
            "INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)",
            (decision.id, decision.kind, decision.made.isoformat(), *about),
        )

    def put_conversation(
        self, conversation: Conversation, *, key: int, indexed: str, extractor: str | None, masked: bool
    ) -> str | None:
        """Returns the segment that still serves it, if `indexed`, its content's fingerprint, is as before.

        `extractor` is `None` while its facts are missing or out of date; `masked` says that its file has
        words that a forgetting hides.
        """
        c = conversation
        segment: str | None = self._first(
            "DELETE FROM conversations WHERE id = ? AND indexed = ? RETURNING segment", c.id, indexed
        )
        self.drop_conversation(c.id)
        listed = (c.id, c.path, c.title, c.date.isoformat(), c.kind, len(c.turns), c.space, c.own)
        origin = (c.time.isoformat() if c.time else None, c.date_source, c.source_id, c.format)
        self._insert(
            "conversations", [(*listed, *origin, key, c.digest(), indexed, segment, extractor, masked)]
        )
        self._insert(
            "turns",
            [
                (
                    c.id,
                    number,
                    t.id,
                    t.speaker,
                    t.role,
                    t.time.isoformat() if t.time else None,
                    t.line,
                    t.text,
                )
                for number, t in enumerate(c.turns)
            ],
        )
        names = {turn.speaker for turn in c.turns if turn.speaker != turn.role}
        self._insert("speakers", [(name, c.id) for name in names])
        return segment

    def drop_conversation(self, conversation_id: str) -> None:
        for statement in (
            "INSERT INTO dead SELECT segment, key FROM conversations WHERE id = ? AND segment IS NOT NULL",
            "DELETE FROM conversations WHERE id = ?",
            "DELETE FROM turns WHERE conversation = ?",
            "DELETE FROM speakers WHERE conversation = ?",
        ):
            self.db.execute(statement, (conversation_id,))

    def _first(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def _insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _decisions(self, where: str, *values: object) -> list[Decision]:
        rows: Iterable[Any] = self.db.execute(
            f"SELECT id, kind, made, targets, details FROM decisions {where} ORDER BY made, id", values
        )
        return [
            Decision(
                id_, kind, dt.datetime.fromisoformat(made), tuple(json.loads(targets)), json.loads(details)
            )
            for id_, kind, made, targets, details in rows
        ]


def _entry(row: Any) -> Entry:
    id_, path, title, date, kind, turns, space, own = row
    return Entry(id_, path, title, dt.date.fromisoformat(date), kind, turns, space, bool(own))


def _hit(row: Any, start: int, end: int) -> Hit:
    path, title, conversation, turn, speaker, day, first_line, text = row
    line = first_line + text.count("\n", 0, start)
    said = dt.date.fromisoformat(day)
    return Hit(path, line, title, speaker, said, text[start:end], 0.0, conversation, turn, start)
