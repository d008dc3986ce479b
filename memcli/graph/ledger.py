"""The stored facts: saving them and selecting them."""

from __future__ import annotations

import datetime as dt
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memcli.graph.codec import decode, encode
from memcli.graph.names import is_person_role, is_proper
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import STANDING, UNTRUE, Fact, Status
from memcli.graph.words import content_words
from memcli.records import OWNER

NAME, WORD = "n ", "w "
"""What the keys of a fact begin with: the names that it gives, and its words."""
_KINDS = {"current": ("state", "set"), "happened": ("event",), "planned": ("plan",)}


@dataclass(frozen=True, slots=True)
class Where:
    """A condition on `graph_facts`."""

    sql: str = "1"
    values: tuple[object, ...] = ()

    def also(self, sql: str, *values: object) -> Where:
        plain = (value.isoformat() if isinstance(value, dt.date) else value for value in values)
        return Where(f"{self.sql} AND ({sql})", (*self.values, *plain))

    def given(self, sql: str, value: object) -> Where:
        return self if value is None else self.also(sql, value)

    def among(self, column: str, values: Iterable[str]) -> Where:
        choices = tuple(values)
        return self.also(f"{column} IN ({', '.join('?' * len(choices))})", *choices)

    def between(self, column: str, since: dt.date | None, until: dt.date | None) -> Where:
        return self.also(f"{column} BETWEEN ? AND ?", since or dt.date.min, until or dt.date.max)

    def true(self) -> Where:
        return self.also(f"status NOT IN {UNTRUE}")

    def standing(self, as_of: dt.date | None, status: Status | None = None) -> Where:
        """What stood on a day, or stands now; `status` keeps only states and sets, events, or plans."""
        if as_of is None:
            return self.among("status", [status] if status else STANDING)
        where = self.true().also("start <= ? AND (ended IS NULL OR ended > ?)", as_of, as_of)
        return where.among("kind", _KINDS[status]) if status else where

    def over(self, as_of: dt.date | None) -> Where:
        return self.true().also("ended <= ?", as_of or dt.date.max)


def is_own(fact: Fact) -> bool:
    """It is about the owner, or about something of theirs that has no name: "my book group"."""
    return fact.entity == OWNER or (
        fact.subject.casefold().startswith(("my ", "our "))
        and not is_proper(fact.subject)
        and not is_person_role(fact.entity)
        and fact.subject.casefold().endswith(fact.entity)
    )


def dateline(fact: Fact) -> dt.date | None:
    """The day under which the timeline lists a fact, if it does."""
    if fact.status in UNTRUE or fact.negated:
        return None
    if fact.kind == "plan":
        return fact.date if fact.dated and fact.status == "planned" else None
    if fact.kind == "event" or fact.changed:
        return fact.date
    return fact.ended if fact.stopped else None


def seen_on(fact: Fact, day: dt.date | None) -> Fact:
    """The fact as it stood on `day`."""
    if day is None or fact.ended is None or fact.ended <= day:
        return fact
    status: Status = "planned" if fact.kind == "plan" else "current"
    return replace(fact, status=status, ended=None, closed_by=(), stopped=False)


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, slots: dict[str, list[Fact]]) -> list[Fact]:
        """Replaces the facts of these slots. Returns the old and new versions of those that differ."""
        old = self._store.column(f"SELECT fact FROM graph_facts WHERE slot {IN_LIST}", listed(slots))
        new = {encode(fact): fact for facts in slots.values() for fact in facts}
        gone = [decode(Fact, text) for text in old if new.pop(text, None) is None]
        ids = listed(fact.id for fact in gone)
        self._store.run(f"DELETE FROM graph_facts WHERE id {IN_LIST}", ids)
        self._store.run(f"DELETE FROM graph_fact_keys WHERE fact {IN_LIST}", ids)
        self._store.put("graph_facts", [(*_columns(fact), text) for text, fact in new.items()])
        self._store.put("graph_fact_keys", [(key, fact.id) for fact in new.values() for key in _keys(fact)])
        return [*gone, *new.values()]

    def select(
        self, where: Where, order: str = "importance DESC, date DESC", limit: int | None = None
    ) -> list[Fact]:
        query = f"SELECT fact FROM graph_facts WHERE {where.sql} ORDER BY {order}, id LIMIT ?"
        return [decode(Fact, text) for text in self._store.column(query, *where.values, _no_limit(limit))]

    def count(self, where: Where) -> int:
        return int(self._store.value(f"SELECT count(*) FROM graph_facts WHERE {where.sql}", *where.values))

    def known_at(self, day: dt.date | None, within: Where) -> Ledger:
        """The ledger as it was on `day`, for the slots that have a fact `within` a condition today."""
        if day is None:
            return self
        from memcli.graph.timelines import work_out

        slots: Sequence[str] = self._store.column(
            f"SELECT DISTINCT slot FROM graph_facts f WHERE {within.sql} "
            "AND EXISTS (SELECT 1 FROM graph_claims c WHERE c.slot = f.slot AND c.learned <= ?)",
            *(*within.values, day.isoformat()),
        )
        scratch = Store(sqlite3.connect(":memory:"))
        scratch.create_fact_tables()
        past = Ledger(scratch)
        past.save({slot: work_out(self._store, slot, day) for slot in slots})
        return past


def _no_limit(limit: int | None) -> int:
    return -1 if limit is None else limit


def _columns(fact: Fact) -> tuple[object, ...]:
    start = fact.supports[0].said.date() if fact.kind == "plan" else fact.date
    if not fact.start_known and fact.kind != "plan" and (fact.stopped or fact.status == "replaced"):
        start = dt.date.min
    changed, stopped = fact.date if fact.changed else None, fact.ended if fact.stopped else None
    days = (
        day and day.isoformat() for day in (fact.date, start, fact.ended, changed, stopped, dateline(fact))
    )
    about = (fact.id, fact.slot, fact.entity, is_own(fact), fact.attribute, fact.kind, fact.status)
    return (*about, *days, fact.space, fact.disputed, fact.importance)


def _keys(fact: Fact) -> set[str]:
    subject = "" if fact.entity == OWNER else fact.subject
    words = content_words(f"{subject} {fact.attribute} {fact.value}")
    return {NAME + name for name in fact.names} | {WORD + word for word in words}
