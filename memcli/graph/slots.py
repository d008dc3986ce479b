"""Puts statements into slots. Each follows its strongest bond, and takes the slot that this leads to."""

from __future__ import annotations

import json

from memcli.graph.codec import encode
from memcli.graph.pairing import bond
from memcli.graph.postings import ENOUGH, keys_of
from memcli.graph.statements import Statement, read_statement
from memcli.graph.store import IN_LIST, Store, listed
from memcli.models import Models

_SCALE = 400
"""Vectors are kept as bytes: whole numbers multiply to the same result on every machine."""


class Slots:
    """One round of changes: `lift` and `place` statements, then `settle`."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models
        self._loose: set[str] = set()
        self._touched: set[str] = set()

    def lift(self, claim: str) -> None:
        """Takes a statement out of its slot, and frees whatever was bonded to it."""
        self._touch_around(claim)
        self._loose.update(self._store.column("SELECT child FROM graph_bonds WHERE parent = ?", claim))
        self._store.run("DELETE FROM graph_bonds WHERE child = ? OR parent = ?", claim, claim)
        self._store.run("DELETE FROM graph_postings WHERE claim = ?", claim)
        self._store.run("DELETE FROM graph_vectors WHERE claim = ?", claim)

    def place(self, statement: Statement) -> None:
        keys = keys_of(statement)
        partners = self._store.column(
            "SELECT statement FROM graph_claims WHERE id IN (SELECT p.claim FROM json_each(?) probe "
            "CROSS JOIN graph_postings p ON p.key = probe.key GROUP BY p.claim HAVING sum(probe.value) >= ?)",
            *(json.dumps(keys.probes, ensure_ascii=False), ENOUGH),
        )
        found = (bond(statement, read_statement(text), self._similarity) for text in partners)
        bonds = [each for each in found if each]
        self._store.put("graph_bonds", bonds)
        self._store.put("graph_postings", [(key, statement.id) for key in keys.posts])
        self._store.run(
            "UPDATE graph_claims SET statement = ?, home = ? WHERE id = ?",
            *(encode(statement), statement.home, statement.id),
        )
        self._loose.update((statement.id, *(each.child for each in bonds)))

    def touch(self, claim: str) -> None:
        self._touched.update(self._store.column("SELECT slot FROM graph_claims WHERE id = ?", claim))

    def settle(self) -> set[str]:
        """Returns the slots whose timelines must be worked out again."""
        loose, self._loose = listed(self._loose), set()
        self._store.run(
            "UPDATE graph_claims SET parent = (SELECT parent FROM graph_bonds WHERE child = graph_claims.id "
            f"AND NOT fulfils ORDER BY score DESC, parent LIMIT 1) WHERE id {IN_LIST}",
            loose,
        )
        for claim in self._store.column(f"SELECT id FROM graph_claims WHERE id {IN_LIST}", loose):
            self._move(claim, self._slot_of(claim))
            self._touch_around(claim)
        touched, self._touched = self._touched, set()
        return set(filter(None, touched))

    def _touch_around(self, claim: str) -> None:
        self.touch(claim)
        for plan in self._store.column("SELECT parent FROM graph_bonds WHERE child = ? AND fulfils", claim):
            self.touch(plan)

    def _slot_of(self, claim: str) -> str:
        while True:
            parent, home = self._store.row("SELECT parent, home FROM graph_claims WHERE id = ?", claim)
            if parent is None:
                return str(home)
            claim = parent

    def _move(self, claim: str, slot: str) -> None:
        pending = [claim]
        while pending:
            claim = pending.pop()
            before = self._store.value("SELECT slot FROM graph_claims WHERE id = ?", claim)
            if before != slot:
                self._touched |= {before, slot}
                self._store.run("UPDATE graph_claims SET slot = ? WHERE id = ?", slot, claim)
                pending += self._store.column("SELECT id FROM graph_claims WHERE parent = ?", claim)

    def _similarity(self, one: Statement, other: Statement) -> float | None:
        import numpy as np

        first, second = self._vector(one), self._vector(other)
        if first is None or second is None or len(first) != len(second):
            return None
        a, b = (np.frombuffer(vector, np.int8).astype(np.int64) for vector in (first, second))
        return float(int(a @ b) / max(int(a @ a) * int(b @ b), 1) ** 0.5)

    def _vector(self, statement: Statement) -> bytes | None:
        """Embedded only once a comparison needs it, so most commands never load the model for this."""
        vector: bytes | None = self._store.value(
            "SELECT vector FROM graph_vectors WHERE claim = ?", statement.id
        )
        if vector is None and (embedder := self._models.embedder):
            scaled = embedder.embed([statement.claim.quote])[0] * _SCALE
            vector = scaled.round().clip(-127, 127).astype("int8").tobytes()
            self._store.put("graph_vectors", [(statement.id, vector)])
        return vector
