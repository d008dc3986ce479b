"""The user's decisions, as the graph keeps and reads them."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from memcli.graph import decisions as kinds
from memcli.graph.names import name_key
from memcli.graph.store import IN_LIST, Store, listed
from memcli.records import Decision

FORMER = "-was"
"""Ends the id of a fact that is known only as the former value in another fact's claim."""
_SELECT = "SELECT id, kind, made, targets, details FROM graph_decisions"


@dataclass
class NameRulings:
    """Decisions about names, by key."""

    joins: list[tuple[str, str, Decision]] = field(default_factory=list)
    """The name that goes, the name that stays, and the decision, oldest first."""
    splits: list[tuple[str, str, Decision]] = field(default_factory=list)
    types: list[tuple[str, str]] = field(default_factory=list)
    spellings: dict[str, str] = field(default_factory=dict)
    """Every name that a decision uses."""
    pinned: dict[str, str] = field(default_factory=dict)
    """Names that the user gave to an entity, which no rule may hand to another."""

    def apart_from(self, key: str) -> list[str]:
        return [b if a == key else a for a, b, _ in self.splits if key in (a, b) and a != b]


class Rulings:
    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, decision: Decision) -> None:
        targets, details = listed(decision.targets), json.dumps(dict(decision.details))
        self._store.put(
            "graph_decisions", [(decision.id, decision.kind, decision.made.isoformat(), targets, details)]
        )
        if decision.kind in kinds.ABOUT_IDS:
            self._store.put(
                "graph_targets", [(t.removesuffix(FORMER), decision.id) for t in decision.targets]
            )

    def drop(self, decision_id: str) -> Decision | None:
        found = self._select("WHERE id = ?", decision_id)
        self._store.run("DELETE FROM graph_decisions WHERE id = ?", decision_id)
        self._store.run("DELETE FROM graph_targets WHERE decision = ?", decision_id)
        return found[0] if found else None

    def about(self, ids: Iterable[str]) -> list[Decision]:
        """The decisions that name any of these claims, conversations or review items, oldest first."""
        return self._select(
            f"WHERE id IN (SELECT decision FROM graph_targets WHERE target {IN_LIST})", listed(ids)
        )

    def of_kind(self, *names: str) -> list[Decision]:
        return self._select(f"WHERE kind {IN_LIST}", listed(names))

    def on_names(self) -> NameRulings:
        rulings = NameRulings()
        for decision in self.of_kind(*kinds.ABOUT_NAMES):
            keys = [name_key(name) for name in decision.targets]
            if not all(keys) or len(keys) != (1 if decision.kind == kinds.RETYPE else 2):
                continue
            rulings.spellings |= zip(keys, decision.targets, strict=True)
            if decision.kind == kinds.RETYPE:
                rulings.types.append((keys[0], decision.details.get("type", "")))
            elif decision.kind == kinds.KEEP_APART:
                rulings.splits.append((keys[0], keys[1], decision))
            elif decision.kind == kinds.ALIAS:
                rulings.joins.append((keys[1], keys[0], decision))
            else:
                rulings.joins.append((keys[0], keys[1], decision))
            if decision.kind in (kinds.ALIAS, kinds.RENAME):
                rulings.pinned[keys[1]] = decision.targets[1]
        return rulings

    def _select(self, where: str, *values: object) -> list[Decision]:
        return [_decision(row) for row in self._store.rows(f"{_SELECT} {where} ORDER BY made, id", *values)]


def day_of(decision: Decision) -> dt.date | None:
    """The date that a decision gives. Its file may have been edited by hand."""
    try:
        return dt.date.fromisoformat(decision.details.get("when", ""))
    except ValueError:
        return None


def _decision(row: Any) -> Decision:
    id_, kind, made, targets, details = row
    return Decision(
        id_, kind, dt.datetime.fromisoformat(made), tuple(json.loads(targets)), json.loads(details)
    )
