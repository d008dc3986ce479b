"""The graph's tables, and short ways to use them."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

# What was put in, then what is derived from it. Dates are ISO text.
_TABLES = """
graph_conversations (id TEXT PRIMARY KEY, date TEXT, guessed TEXT, given TEXT, space TEXT, chosen INTEGER);
graph_mentions (key TEXT, conversation TEXT, name TEXT, type TEXT, count INTEGER, central INTEGER, hint TEXT,
    turns TEXT, date TEXT, PRIMARY KEY (key, conversation)) WITHOUT ROWID;
graph_aliases (key TEXT, other TEXT, conversation TEXT, trusted INTEGER,
    PRIMARY KEY (key, other, conversation)) WITHOUT ROWID;
graph_decisions (id TEXT PRIMARY KEY, kind TEXT, made TEXT, targets TEXT, details TEXT);
graph_targets (target TEXT, decision TEXT, PRIMARY KEY (target, decision)) WITHOUT ROWID;
graph_claims (id TEXT PRIMARY KEY, conversation TEXT, learned TEXT, claim TEXT, subject TEXT, hint TEXT,
    value TEXT, statement TEXT, home TEXT, refrain TEXT, rank TEXT, follows INTEGER, parent TEXT,
    slot TEXT);
graph_names (key TEXT PRIMARY KEY, name TEXT, type TEXT, proper INTEGER, root TEXT, entity TEXT);
graph_short_names (short TEXT, key TEXT, how TEXT, PRIMARY KEY (short, key)) WITHOUT ROWID;
graph_merged (root TEXT PRIMARY KEY, entity TEXT);
graph_entities (key TEXT PRIMARY KEY, name TEXT, type TEXT, aliases TEXT, page TEXT, mentions INTEGER,
    conversations INTEGER, first_seen TEXT, last_seen TEXT, spaces TEXT);
graph_postings (key TEXT, claim TEXT, PRIMARY KEY (key, claim)) WITHOUT ROWID;
graph_vectors (claim TEXT PRIMARY KEY, vector BLOB);
graph_bonds (child TEXT, parent TEXT, closes INTEGER, score INTEGER,
    PRIMARY KEY (child, parent)) WITHOUT ROWID;
graph_stale (kind TEXT, key TEXT, path TEXT, PRIMARY KEY (kind, key, path)) WITHOUT ROWID
"""
_INDEXES = """
graph_conversations (space, date); graph_mentions (conversation); graph_aliases (conversation);
graph_decisions (kind); graph_targets (decision); graph_claims (conversation); graph_claims (subject);
graph_claims (hint); graph_claims (value); graph_claims (parent);
graph_claims (refrain, rank, id); graph_claims (slot); graph_names (root);
graph_names (entity); graph_short_names (key); graph_entities (page); graph_entities (type, conversations);
graph_postings (claim); graph_bonds (parent)
"""
_FACT_TABLES = """
graph_facts (id TEXT PRIMARY KEY, slot TEXT, entity TEXT, own INTEGER, attribute TEXT, kind TEXT, status TEXT,
    date TEXT, start TEXT, ended TEXT, changed TEXT, stopped TEXT, dateline TEXT, space TEXT,
    disputed INTEGER, importance REAL, fact TEXT);
graph_fact_keys (key TEXT, fact TEXT, PRIMARY KEY (key, fact)) WITHOUT ROWID
"""
_FACT_INDEXES = """
graph_facts (slot); graph_facts (attribute, importance); graph_facts (entity, importance);
graph_facts (entity, attribute);
graph_facts (own, ended); graph_facts (own, status, date); graph_facts (own, status, importance, attribute);
graph_facts (changed); graph_facts (stopped); graph_facts (dateline);
graph_facts (space, importance, status); graph_facts (disputed); graph_fact_keys (fact)
"""
IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes one parameter, made by `listed`, however many values there are."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values), ensure_ascii=False)


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def create_tables(self) -> None:
        self._create(_TABLES, _INDEXES)
        self.create_fact_tables()

    def create_fact_tables(self) -> None:
        self._create(_FACT_TABLES, _FACT_INDEXES)

    def run(self, statement: str, *values: object) -> None:
        self._db.execute(statement, values)

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._db.execute(query, values).fetchall()

    def row(self, query: str, *values: object) -> Any:
        return next(iter(self.rows(query, *values)), None)

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(query, values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def put(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        if batch := list(rows):
            self._db.executemany(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(batch[0]))})", batch)

    def _create(self, tables: str, indexes: str) -> None:
        # One statement at a time: `executescript` would commit the caller's transaction.
        for table in tables.split(";"):
            self.run(f"CREATE TABLE IF NOT EXISTS {table}")
        for index in indexes.split(";"):
            name = "_".join(word.strip("(),") for word in index.split())
            self.run(f"CREATE INDEX IF NOT EXISTS {name} ON {index}")
