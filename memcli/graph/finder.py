"""Looking facts and changes up."""

from __future__ import annotations

import datetime as dt
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from memcli.extract.relations import AGE, RELATIONS
from memcli.graph.decisions import space_name
from memcli.graph.directory import Directory
from memcli.graph.ledger import NAME, WORD, Ledger, Where, seen_on
from memcli.graph.names import name_key
from memcli.graph.rulings import FORMER
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import Fact, Sources, Support, last_day
from memcli.graph.wording import change_text, ending_text, fact_text, what_ended
from memcli.graph.words import content_words
from memcli.records import OWNER, USER, Change, Hit, Precision

_MOST_SOURCES = 6
_COMMONEST_WORD = 1000
"""A word that more facts than this hold says too little to search by."""


class _Known(NamedTuple):
    """A name, and the entity that it belongs to."""

    entity: str
    heading: str
    proper: bool
    joined_by_user: bool


class Finder:
    def __init__(self, store: Store, directory: Directory, sources: Sources) -> None:
        self.ledger = Ledger(store)
        self._store = store
        self._directory = directory
        self._sources = sources

    def about(self, key: str) -> Where:
        return Where().also("entity = ?", key)

    def naming(self, key: str, where: Where | None = None) -> Where:
        return (where or Where()).also(
            f"id IN (SELECT fact FROM graph_fact_keys WHERE key {IN_LIST})", self._keys(key)
        )

    def involving(self, key: str | None, space: str | None) -> Where:
        where = Where().given("space = ?", space_name(space))
        if key is None:
            return where
        if key == OWNER:
            return where.also("own = 1")
        naming = f"id IN (SELECT fact FROM graph_fact_keys WHERE key {IN_LIST})"
        return where.also(f"entity = ? OR {naming}", key, self._keys(key))

    def worded(self, facts: Iterable[Fact], as_of: dt.date | None = None) -> list[Fact]:
        """Stored facts with their entities' present names, and their text."""
        facts = [seen_on(fact, as_of) for fact in facts]
        keys = {key for fact in facts for key in (fact.entity, *fact.names, name_key(fact.previous or ""))}
        query = (
            "SELECT n.key, n.entity, e.name, n.proper, n.root != n.entity FROM graph_names n "
            f"JOIN graph_entities e ON e.key = n.entity WHERE n.key {IN_LIST}"
        )
        known = {key: _Known(*rest) for key, *rest in self._store.rows(query, listed(keys))}
        return [_worded(fact, known) for fact in facts]

    def by_id(self, fact_id: str) -> Fact | None:
        claim = fact_id.removesuffix(FORMER)
        slot = self._store.value("SELECT slot FROM graph_claims WHERE id = ?", claim)
        facts = self.ledger.select(Where().also("slot = ?", slot)) if slot else []
        exact = (fact for fact in facts if fact.id == fact_id)
        stating = (
            f for f in facts if claim in f.claims and f.id.endswith(FORMER) == fact_id.endswith(FORMER)
        )
        closing = (fact for fact in facts if any(closer.claim == fact_id for closer in fact.closed_by))
        return next(iter(self.worded([*exact, *stating, *closing][:1])), None)

    def said_in(self, conversation: str, turn: str | None) -> list[Fact]:
        where = Where().also("slot IN (SELECT slot FROM graph_claims WHERE conversation = ?)", conversation)
        places: dict[str, tuple[int, int]] = {}
        facts = self.ledger.select(where.also("status != 'rejected'"))
        for fact in facts:
            for support in (*fact.closed_by, *reversed(fact.supports)):
                if support.conversation == conversation and turn in (None, support.turn):
                    places[fact.id] = support.position, support.start
        return self.worded(sorted((fact for fact in facts if fact.id in places), key=lambda f: places[f.id]))

    def matching(self, text: str, where: Where, limit: int) -> list[Fact]:
        scores: Counter[str] = Counter()
        query = "SELECT fact FROM graph_fact_keys WHERE key = ? LIMIT ?"
        for word in sorted(content_words(text)):
            ids = self._store.column(query, WORD + word, _COMMONEST_WORD)
            scores.update(dict.fromkeys(ids, round(100 * math.log(1 + _COMMONEST_WORD / (1 + len(ids))))))
        where = where.true().also(f"id {IN_LIST}", listed(scores))
        rows = self._store.rows(f"SELECT id, importance FROM graph_facts WHERE {where.sql}", *where.values)
        best = [id_ for id_, _ in sorted(rows, key=lambda row: (-scores[row[0]], -row[1], row[0]))[:limit]]
        facts = self.ledger.select(Where().also(f"id {IN_LIST}", listed(best)))
        return self.worded(sorted(facts, key=lambda fact: best.index(fact.id)))

    def hits(self, supports: Iterable[Support]) -> list[Hit]:
        return list(dict.fromkeys(filter(None, map(self._hit, supports))))

    def changes(
        self, since: dt.date | None, until: dt.date | None, where: Where, known_at: dt.date | None
    ) -> list[Change]:
        ledger = self.ledger.known_at(known_at, where.also("kind IN ('state', 'set') OR changed IS NOT NULL"))
        # A change "in March" may lie within a period that begins on 15 March.
        earliest = since and since.replace(day=1)
        begun = self.worded(ledger.select(where.between("changed", earliest, until)))
        ended = self.worded(ledger.select(where.between("stopped", earliest, until)))
        changes = [
            self._beginning(fact)
            for fact in begun
            if _reaches(fact.date, fact.precision, fact.supports[0], since)
        ]
        changes += [
            self._ending(fact, fact.ended)
            for fact in ended
            if fact.ended and _reaches(fact.ended, fact.ended_precision, fact.closed_by[0], since)
        ]
        return sorted(
            changes,
            key=lambda change: (change.date, change.after is not None, -change.importance, change.fact),
        )

    def _beginning(self, fact: Fact) -> Change:
        supports = (fact.supports[0], *reversed(fact.former[-3:]), *fact.supports[1:])[:_MOST_SOURCES]
        text = change_text(fact) + " (sources disagree)" * fact.disputed
        milestone = fact.kind == "event"
        weight = _weight(fact) + 1.5 * bool(fact.previous) + 0.5 * fact.dated + 3 * milestone
        after = f"{fact.attribute} {fact.value}".strip() if milestone else fact.value
        return Change(
            fact.subject, fact.attribute, fact.previous, after, fact.date, text, self.hits(supports),
            fact.space, fact.precision, round(weight, 2), fact.id,
        )  # fmt: skip

    def _ending(self, fact: Fact, day: dt.date) -> Change:
        supports = (fact.closed_by[0], *reversed(fact.supports), *fact.closed_by[1:])[:_MOST_SOURCES]
        text = ending_text(fact)
        weight = _weight(fact) + 0.5 + 1.5 * fact.start_known
        return Change(
            fact.subject, fact.attribute, what_ended(fact) or None, None, day, text, self.hits(supports),
            fact.space, fact.ended_precision, round(weight, 2), fact.id,
        )  # fmt: skip

    def _hit(self, support: Support) -> Hit | None:
        if not support.conversation:
            return Hit("", 0, "Stated by you", USER, support.said.date(), support.quote)
        return self._sources.locate(support.conversation, support.turn, support.start, support.end)

    def _keys(self, key: str) -> str:
        return listed(NAME + member for member in self._directory.members(key))


def _reaches(day: dt.date, precision: Precision, said: Support, since: dt.date | None) -> bool:
    return since is None or day >= since or min(last_day(day, precision), said.said.date()) >= since


def _weight(fact: Fact) -> float:
    """Homes and jobs come before tallies, and the owner and their people before things."""
    tally = fact.value_type in ("count", "number", "duration") or RELATIONS.get(fact.attribute) is AGE
    return fact.importance - tally + 0.5 * (fact.entity == OWNER or fact.about_person)


def _worded(fact: Fact, known: dict[str, _Known]) -> Fact:
    def renamed(value: str) -> str:
        name = known.get(name_key(value))
        return name.heading if name and name.joined_by_user else value

    subject = known.get(fact.entity)
    heading = OWNER if fact.entity == OWNER else subject.heading if subject else fact.subject
    names = dict.fromkeys(known[key].entity for key in fact.names if key in known)
    fact = replace(
        fact,
        subject=heading,
        called=fact.subject if subject and not subject.proper else heading,
        value=renamed(fact.value) if fact.names else fact.value,
        previous=fact.previous and renamed(fact.previous),
        names=tuple(key for key in names if key != fact.entity),
    )
    return replace(fact, text=fact_text(fact))
