"""The graph's one front: it takes claims and decisions in, and answers questions about them."""

from __future__ import annotations

import datetime as dt
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from memcli.extract.relations import PREFERENCES, match_relation
from memcli.graph.decisions import space_name
from memcli.graph.directory import Directory
from memcli.graph.finder import Finder
from memcli.graph.ledger import Where
from memcli.graph.links import Links, walk
from memcli.graph.stale import StalePages, space_names, space_page
from memcli.graph.store import Store
from memcli.graph.views import (
    Appearance,
    Entity,
    EntityView,
    Fact,
    Link,
    Network,
    PageKey,
    Profile,
    ReviewItem,
    Sources,
    Space,
)
from memcli.graph.wording import change_text, ending_text
from memcli.records import OWNER, Change, ClaimKind, Decision, EntityType, Entry, Extraction, Hit

if TYPE_CHECKING:
    from memcli.graph.builder import Builder
    from memcli.models import Models

_LATEST_FIRST = "date DESC"
_MOST_PEOPLE = 20
_MOST_IN_SPACE = 12


class Graph:
    """It lives in tables of the caller's connection, and never commits.

    Entities are named by key, name, alias, unique short name or role. `as_of` asks what was true on a day,
    and `known_at` what the vault had learned by then. Queries need no model.
    """

    def __init__(self, db: sqlite3.Connection, owner: str | None, models: Models, sources: Sources) -> None:
        self._store = Store(db)
        self._owner = owner
        self._models = models
        self._directory = Directory(self._store, owner, sources)
        self._finder = Finder(self._store, self._directory, sources)
        self._pages = StalePages(self._store)

    @staticmethod
    def create_tables(db: sqlite3.Connection) -> None:
        Store(db).create_tables()

    @cached_property
    def _builder(self) -> Builder:
        from memcli.graph.builder import Builder

        return Builder(self._store, self._owner, self._models)

    def put_extraction(self, entry: Entry, extraction: Extraction) -> None:
        """Call again when the entry's path or space changes."""
        self._builder.put_extraction(entry, extraction)

    def drop_extraction(self, conversation: str) -> None:
        self._builder.drop_extraction(conversation)

    def put_decision(self, decision: Decision) -> None:
        self._builder.put_decision(decision)

    def drop_decision(self, decision: str) -> None:
        self._builder.drop_decision(decision)

    def settle(self) -> None:
        """Recomputes what the calls above touched. It belongs in the same transaction as they do."""
        self._builder.settle()

    def stale_pages(self) -> list[PageKey]:
        """The pages that need rendering, those that are gone first."""
        return self._pages.stale()

    def all_pages(self) -> list[PageKey]:
        """Every page that should exist."""
        return self._pages.every()

    def mark_rendered(self, keys: Iterable[PageKey]) -> None:
        self._pages.clear(keys)

    def changes(
        self,
        since: dt.date | None,
        until: dt.date | None = None,
        *,
        about: str | None = None,
        space: str | None = None,
        known_at: dt.date | None = None,
    ) -> list[Change]:
        """Oldest first. `about` is an entity's name."""
        return self._finder.changes(since, until, self._finder.involving(self._key(about), space), known_at)

    def facts(
        self,
        subject: str | None = None,
        *,
        attribute: str | None = None,
        kind: ClaimKind | None = None,
        naming: str | None = None,
        conversation: str | None = None,
        space: str | None = None,
        since: dt.date | None = None,
        until: dt.date | None = None,
        history: bool = False,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = None,
    ) -> list[Fact]:
        """Standing facts (current, happened, planned), most important first; with `history`, also those that
        are over. `naming` keeps those whose value names an entity."""
        if attribute and kind != "event" and (relation := match_relation(attribute)):
            where = Where().among("attribute", (attribute, relation.name))
        else:
            where = Where().given("attribute = ?", attribute)
        where = where.given("entity = ?", self._key(subject)).given("kind = ?", kind)
        where = where.given("space = ?", space_name(space))
        if naming is not None:
            where = self._finder.naming(self._key(naming) or "", where)
        if conversation is not None:
            where = where.among("id", (fact.id for fact in self.facts_in(conversation)))
        ledger = self._finder.ledger.known_at(known_at, where)
        where = where.true().given("start <= ?", as_of) if history else where.standing(as_of)
        where = where.given("date >= ?", since).given("date <= ?", until)
        return self._finder.worded(ledger.select(where, limit=limit), as_of)

    def fact(self, id: str) -> Fact | None:
        """By its id or the id of any of its claims, whatever its status."""
        return self._finder.by_id(id)

    def history(self, fact: Fact) -> list[Fact]:
        """Every value of the fact's slot, oldest first."""
        where = Where().also("slot = ?", fact.slot).true()
        return self._finder.worded(self._finder.ledger.select(where, "start, ended IS NULL, ended"))

    def facts_in(self, conversation: str, turn: str | None = None) -> list[Fact]:
        """The facts that a conversation or turn states or ends, of any status but rejected, in its order."""
        return self._finder.said_in(conversation, turn)

    def find_facts(self, text: str, *, subject: str | None = None, limit: int = 30) -> list[Fact]:
        """Facts, over or not, that share the rarest words with `text`, best first."""
        return self._finder.matching(text, Where().given("+entity = ?", self._key(subject)), limit)

    def sources(self, fact: Fact, limit: int | None = None) -> list[Hit]:
        """The fact's statements as excerpts, first said first. One that the user stated has no path."""
        return self._finder.hits(fact.supports[:limit])

    def timeline(
        self,
        name: str | None = None,
        *,
        since: dt.date | None = None,
        until: dt.date | None = None,
        space: str | None = None,
        known_at: dt.date | None = None,
        limit: int | None = None,
    ) -> list[Fact]:
        """Events, dated plans, and states that began or ended by a change, oldest first; `limit` keeps the
        latest. A state's `text` tells of the change, and an ending is dated by its end."""
        where = self._finder.involving(self._key(name), space)
        ledger = self._finder.ledger.known_at(known_at, where)
        dated = ledger.select(where.between("dateline", since, until), "dateline DESC", limit)
        ended = ledger.select(where.between("stopped", since, until), "stopped DESC", limit)
        entries = [
            replace(fact, text=change_text(fact)) if fact.changed else fact
            for fact in self._finder.worded(fact for fact in dated if fact.changed or not fact.stopped)
        ]
        entries += map(_as_ending, self._finder.worded(ended))
        entries.sort(key=lambda fact: (fact.date, fact.supports[0].said, fact.supports[0].position, fact.id))
        return entries[-limit:] if limit else entries

    def overdue_plans(self, today: dt.date) -> list[Fact]:
        """Plans still open after their time, or undated and over a year old."""
        where = Where().also("status = 'planned' AND date < ?", today)
        plans = self._finder.ledger.select(where, "date")
        return self._finder.worded(plan for plan in plans if plan.is_overdue(today))

    def entity(self, name: str) -> Entity | None:
        return self._directory.find(name)

    def similar_entities(self, name: str, limit: int = 5) -> list[Entity]:
        """For "did you mean"."""
        return self._directory.similar(name, limit)

    def entities(
        self,
        *,
        type: EntityType | None = None,
        space: str | None = None,
        matching: str | None = None,
        limit: int | None = None,
    ) -> list[Entity]:
        """Those with a page, the owner excepted, most mentioned first."""
        return self._directory.listed(type, space, matching, limit)

    def entities_in(self, text: str) -> list[Entity]:
        """The entities that a question names, by any name or role, in order. "I" does not name the owner."""
        return self._directory.named_in(text)

    def appearances(self, name: str, limit: int | None = None) -> list[Appearance]:
        """The conversations and turns that mention an entity, latest first."""
        return self._directory.appearances(self._key(name) or "", limit)

    def view(
        self,
        name: str,
        *,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = 100,
    ) -> EntityView | None:
        """All about an entity, with at most `limit` items in each list."""
        entity = self.entity(name)
        if entity is None:
            return None
        own = Where().also("own = 1") if entity.key == OWNER else self._finder.about(entity.key)
        others = self._finder.naming(entity.key).also("entity != ?", entity.key)
        sections = [
            (own.standing(as_of, "current"), "importance DESC, date DESC"),
            (own.over(as_of), "ended DESC"),
            (own.standing(as_of, "happened"), _LATEST_FIRST),
            (own.standing(as_of, "planned"), _LATEST_FIRST),
            (others.true().given("start <= ?", as_of), _LATEST_FIRST),
        ]
        lists, more = self._sections(
            sections, self._finder.involving(entity.key, None), as_of, known_at, limit
        )
        current, history, events, plans, referenced = lists
        until = min(filter(None, (as_of, known_at)), default=None)
        links = self._links().of(entity, as_of, known_at, limit)
        mentions = self._directory.appearances(entity.key, limit, until)
        return EntityView(entity, current, history, events, plans, referenced, links, mentions, more)

    def profile(
        self, *, as_of: dt.date | None = None, known_at: dt.date | None = None, limit: int | None = 60
    ) -> Profile:
        own = Where().also("own = 1")
        current, preferred = own.standing(as_of, "current"), f"attribute IN {tuple(sorted(PREFERENCES))}"
        sections = [
            (current.also(f"NOT {preferred}"), "importance DESC, date DESC"),
            (current.also(preferred), "importance DESC, date DESC"),
            (own.standing(as_of, "planned"), _LATEST_FIRST),
        ]
        (facts, preferences, plans), more = self._sections(sections, own, as_of, known_at, limit)
        until = min(filter(None, (as_of, known_at)), default=dt.date.max)
        people = self.entities(type="person", limit=None if limit is None else _MOST_PEOPLE)
        people = [person for person in people if (person.first_seen or until) <= until]
        return Profile(self._owner, facts, preferences, plans, people, more)

    def links(
        self,
        name: str,
        *,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = 30,
    ) -> list[Link]:
        """Typed links in both directions, then co-mentions, strongest first."""
        entity = self.entity(name)
        return self._links().of(entity, as_of, known_at, limit) if entity else []

    def network(
        self, centre: Entity, depth: int, most: int, *, as_of: dt.date | None, known_at: dt.date | None
    ) -> Network:
        """Up to `most` entities within `depth` links of `centre`."""
        links = self._links()
        return walk(
            centre, depth, most, lambda entity: links.of(entity, as_of, known_at, most), self._directory.get
        )

    def spaces(self) -> list[Space]:
        """By name."""
        members: defaultdict[str, list[str]] = defaultdict(list)
        for space, name in self._store.rows(
            "SELECT s.value, name FROM graph_entities, json_each(spaces) s WHERE page IS NOT NULL "
            "ORDER BY conversations DESC, mentions DESC, name"
        ):
            members[space].append(name)
        spaces = []
        for name in space_names(self._store):
            query = "SELECT count(*), max(date) FROM graph_conversations WHERE space = ?"
            conversations, last = self._store.row(query, name)
            facts = self._finder.ledger.count(Where().also("space = ?", name).standing(None))
            seen = dt.date.fromisoformat(last) if last else None
            spaces.append(
                Space(
                    name, space_page(name), conversations, facts, tuple(members[name][:_MOST_IN_SPACE]), seen
                )
            )
        return spaces

    def has_space(self, name: str) -> bool:
        return space_name(name) in space_names(self._store)

    def space_of(self, conversation: str) -> str | None:
        space: str | None = self._store.value(
            "SELECT space FROM graph_conversations WHERE id = ?", conversation
        )
        return space

    def conversation_spaces(self) -> dict[str, str]:
        return dict(self._store.rows("SELECT id, space FROM graph_conversations WHERE space IS NOT NULL"))

    def conversations_in(self, space: str, limit: int | None = None) -> list[str]:
        """Ids, latest first. A space's name is matched in any letter case."""
        query = "SELECT id FROM graph_conversations WHERE space = ? ORDER BY date DESC, id LIMIT ?"
        return self._store.column(query, space_name(space), -1 if limit is None else limit)

    def review_items(self, limit: int | None = None) -> list[ReviewItem]:
        """Open contradictions, then suggested merges."""
        from memcli.graph.review import review_items

        return list(islice(review_items(self._store, self._directory, self._finder), limit))

    def _key(self, name: str | None) -> str | None:
        """An unknown name gives a key that matches nothing."""
        return None if name is None else self._directory.key_of(name) or ""

    def _links(self) -> Links:
        return Links(self._store, self._directory, self._finder)

    def _sections(
        self,
        sections: list[tuple[Where, str]],
        within: Where,
        as_of: dt.date | None,
        known_at: dt.date | None,
        limit: int | None,
    ) -> tuple[list[list[Fact]], int]:
        """The facts of each section, and how many the limit left out."""
        ledger = self._finder.ledger.known_at(known_at, within)
        lists = [self._finder.worded(ledger.select(where, order, limit), as_of) for where, order in sections]
        cut = (where for (where, _), facts in zip(sections, lists, strict=True) if len(facts) == limit)
        return lists, sum(ledger.count(where) - (limit or 0) for where in cut)


def _as_ending(fact: Fact) -> Fact:
    """The fact as the timeline shows its end: on that day, and citing the words that ended it."""
    supports = tuple(dict.fromkeys((*fact.closed_by, *fact.supports)))
    day, precision = fact.ended or fact.date, fact.ended_precision
    return replace(fact, text=ending_text(fact), date=day, precision=precision, supports=supports)
