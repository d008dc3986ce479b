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
_LEADERS = 3
"""Of statements that say exactly the same, only the earliest few look for partners and the rest follow the
first. Otherwise a diary that says a thing daily would compare each day with every other."""


class Slots:
    """One round of changes: `lift` and `place` statements, then `settle`."""

    def __init__(self, store: Store, models: Models) -> None:
        self._store = store
        self._models = models
        self._arrived: set[str] = set()
        self._refrains: set[str] = set()
        self._loose: set[str] = set()
        self._touched: set[str] = set()

    def lift(self, claim: str) -> None:
        """Takes a statement out of its slot, and frees whatever was bonded to it."""
        self._refrains.update(self._store.column("SELECT refrain FROM graph_claims WHERE id = ?", claim))
        self._unbond(claim)
        self._store.run("DELETE FROM graph_vectors WHERE claim = ?", claim)

    def place(self, statement: Statement) -> None:
        day, said, position, start, _ = statement.order
        self._store.run(
            "UPDATE graph_claims SET statement = ?, home = ?, refrain = ?, rank = ?, follows = ? "
            "WHERE id = ?",
            *(encode(statement), statement.home, statement.refrain),
            *(f"{day} {said} {position:09} {start:09}", statement.refrain is not None, statement.id),
        )
        self._refrains.add(statement.refrain or "")
        self._arrived.add(statement.id)

    def touch(self, claim: str) -> None:
        self._touched.update(self._store.column("SELECT slot FROM graph_claims WHERE id = ?", claim))

    def settle(self) -> set[str]:
        """Returns the slots whose timelines must be worked out again."""
        for refrain in filter(None, self._refrains):
            self._choose_leaders(refrain)
        query = f"SELECT statement, follows FROM graph_claims WHERE id {IN_LIST}"
        for text, follows in self._store.rows(query, listed(self._arrived)):
            self._bond(read_statement(text), follows)
        loose = listed(self._loose)
        self._store.run(
            "UPDATE graph_claims AS c SET parent = coalesce("
            "(SELECT parent FROM graph_bonds WHERE child = c.id AND NOT closes "
            "ORDER BY score DESC, parent LIMIT 1), "
            "(SELECT id FROM graph_claims WHERE c.follows AND refrain = c.refrain ORDER BY rank, id LIMIT 1)"
            f") WHERE id {IN_LIST}",
            loose,
        )
        for claim in self._store.column(f"SELECT id FROM graph_claims WHERE id {IN_LIST}", loose):
            self._move(claim, self._slot_of(claim))
            self._touch_around(claim)
        touched = set(filter(None, self._touched))
        self._arrived, self._refrains, self._loose, self._touched = set(), set(), set(), set()
        return touched

    def _choose_leaders(self, refrain: str) -> None:
        select = "SELECT id FROM graph_claims WHERE refrain = ?"
        leaders = self._store.column(f"{select} ORDER BY rank, id LIMIT ?", refrain, _LEADERS)
        for claim in set(leaders) ^ set(self._store.column(f"{select} AND NOT follows", refrain)):
            self._unbond(claim)
            self._store.run("UPDATE graph_claims SET follows = ? WHERE id = ?", claim not in leaders, claim)
            self._arrived.add(claim)
        if leaders:
            self._loose.update(
                self._store.column(f"{select} AND follows AND parent != ?", refrain, leaders[0])
            )

    def _bond(self, statement: Statement, follows: bool) -> None:
        keys = keys_of(statement, follows=follows)
        partners = self._store.column(
            "SELECT statement FROM graph_claims WHERE id IN (SELECT p.claim FROM json_each(?) probe "
            "CROSS JOIN graph_postings p ON p.key = probe.key GROUP BY p.claim HAVING sum(probe.value) >= ?)",
            *(json.dumps(keys.probes, ensure_ascii=False), ENOUGH),
        )
        found = (bond(statement, read_statement(text), self._similarity) for text in partners)
        bonds = [each for each in found if each]
        self._store.put("graph_bonds", bonds)
        self._store.put("graph_postings", [(key, statement.id) for key in keys.posts])
        self._loose.update((statement.id, *(each.child for each in bonds)))

    def _unbond(self, claim: str) -> None:
        self._touch_around(claim)
        self._loose.update(self._store.column("SELECT child FROM graph_bonds WHERE parent = ?", claim))
        self._store.run("DELETE FROM graph_bonds WHERE child = ? OR parent = ?", claim, claim)
        self._store.run("DELETE FROM graph_postings WHERE claim = ?", claim)

    def _touch_around(self, claim: str) -> None:
        self.touch(claim)
        for closed in self._store.column("SELECT parent FROM graph_bonds WHERE child = ? AND closes", claim):
            self.touch(closed)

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
