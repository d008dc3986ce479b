"""Links between entities: the facts that join two of them, and being named in the same turn."""

from __future__ import annotations

import datetime as dt
import json
from collections import Counter, defaultdict
from collections.abc import Callable

from memcli.extract.relations import HAS_PET, ROLE
from memcli.graph.directory import Directory
from memcli.graph.finder import Finder
from memcli.graph.ledger import NAME, Where, seen_on
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import STANDING, Entity, Fact, Link, Network
from memcli.records import OWNER
from memcli.terms import FUNCTION_WORDS

_RECENT_CONVERSATIONS = 100
_FACTS_A_LINK = 3
_MOST_FOR_OWNER = 20
_NAMES_SOMETHING = f"EXISTS (SELECT 1 FROM graph_fact_keys WHERE fact = id AND key < '{NAME[0]}!')"


class Links:
    def __init__(self, store: Store, directory: Directory, finder: Finder) -> None:
        self._store = store
        self._directory = directory
        self._finder = finder
        self._entities: dict[str, Entity | None] = {}

    def of(
        self, entity: Entity, as_of: dt.date | None, known_at: dt.date | None, limit: int | None
    ) -> list[Link]:
        links = self._typed(entity, as_of, known_at, None if limit is None else limit * _FACTS_A_LINK)
        joined = {entity.key, *(key for link in links for key in (link.source_key, link.target_key))}
        until = min(filter(None, (as_of, known_at)), default=None)
        for key, weight in self._co_mentions(entity, until):
            if limit is not None and len(links) >= limit:
                break
            if key not in joined and (other := self._paged(key)):
                label = "mentions" if entity.key == OWNER else "mentioned with"
                links.append(Link(entity.name, other.name, label, weight, None, True, entity.key, key))
        return links[:limit]

    def _typed(
        self, entity: Entity, as_of: dt.date | None, known_at: dt.date | None, most: int | None
    ) -> list[Link]:
        where = self._finder.about(OWNER) if entity.key == OWNER else self._finder.involving(entity.key, None)
        ledger = self._finder.ledger.known_at(known_at, where)
        where = where.true().given("start <= ?", as_of).also(_NAMES_SOMETHING)
        facts = self._finder.worded(ledger.select(where, limit=most), as_of)
        found = [link for fact in facts if not fact.negated for link in self._links_of(fact)]
        roles = self._roles(entity, as_of, known_at)
        # Beside "godson", "saw" says nothing of how the two are linked.
        minor = {fact.id for fact in facts if fact.kind == "event" or fact.attribute == HAS_PET.name}
        known = {(link.source_key, link.target_key) for link in roles}
        found = [
            each
            for each in found
            if each.fact not in minor or (each.source_key, each.target_key) not in known
        ]
        links: dict[tuple[str, str, str], Link] = {}
        for link in sorted((*roles, *found), key=lambda link: not link.current):
            if entity.key in (link.source_key, link.target_key):
                links.setdefault((link.source_key, link.target_key, link.label), link)
        return list(links.values())

    def _links_of(self, fact: Fact) -> list[Link]:
        source = self._paged(fact.entity)
        targets = filter(None, map(self._paged, fact.names))
        return [_link(source, target, _label(fact, target), fact) for target in targets] if source else []

    def _roles(self, entity: Entity, as_of: dt.date | None, known_at: dt.date | None) -> list[Link]:
        """From the owner to whoever is "my daughter" or "our conservator"."""
        where = Where() if entity.key == OWNER else self._finder.about(entity.key)
        where = where.also("attribute = ?", ROLE.name)
        ledger = self._finder.ledger.known_at(known_at, where)
        links = []
        for fact in ledger.select(where.true().given("start <= ?", as_of), limit=_MOST_FOR_OWNER):
            whose, _, role = fact.value.partition(" ")
            owner, holder = self._paged(OWNER), self._paged(fact.entity)
            if owner and holder and whose.casefold() in ("my", "our") and not fact.negated:
                links.append(_link(owner, holder, role, seen_on(fact, as_of)))
        return links

    def _co_mentions(self, entity: Entity, until: dt.date | None) -> list[tuple[str, int]]:
        if entity.key == OWNER:  # Whatever the vault speaks of often has to do with its owner.
            often = self._directory.listed(None, None, None, _MOST_FOR_OWNER)
            known = (each for each in often if each.first_seen and each.first_seen <= (until or dt.date.max))
            return [(each.key, each.conversations) for each in known if each.conversations > 1]
        seen = self._directory.appearances(entity.key, _RECENT_CONVERSATIONS, until)
        own = {appearance.conversation: set(appearance.turns) for appearance in seen}
        shared: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for conversation, key, turns in self._store.rows(
            "SELECT m.conversation, n.entity, m.turns FROM graph_mentions m "
            f"JOIN graph_names n ON n.key = coalesce(m.hint, m.key) WHERE m.conversation {IN_LIST}",
            listed(own),
        ):
            shared[key].update(
                (conversation, turn) for turn in own[conversation].intersection(json.loads(turns))
            )
        counts = Counter({key: len(turns) for key, turns in shared.items() if turns and key != OWNER})
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    def _paged(self, key: str) -> Entity | None:
        if key not in self._entities:
            entity = self._directory.get(key)
            self._entities[key] = entity if entity and entity.page else None
        return self._entities[key]


def _label(fact: Fact, target: Entity) -> str:
    """The attribute, with the word that leads up to a name deep in the value: "sings … in"."""
    places = [place for name in (target.name, *target.aliases) if (place := fact.value.find(name)) >= 0]
    before = [word for word in fact.value[: min(places, default=0)].split() if word not in ("a", "an", "the")]
    return f"{fact.attribute} … {before[-1]}" if before and before[-1] in FUNCTION_WORDS else fact.attribute


def _link(source: Entity, target: Entity, label: str, fact: Fact) -> Link:
    current = fact.status in STANDING
    return Link(source.name, target.name, label, len(fact.supports), fact.id, current, source.key, target.key)


def walk(
    centre: Entity,
    depth: int,
    most: int,
    links_of: Callable[[Entity], list[Link]],
    get: Callable[[str], Entity | None],
) -> Network:
    """Breadth first, up to `most` entities. The walk stops at the owner, who touches everything."""
    entities, links, frontier = {centre.key: centre}, dict[object, Link](), [centre]
    for _ in range(depth):
        reached = []
        outward = [(entity, link) for entity in frontier for link in links_of(entity)]
        for entity, link in sorted(outward, key=lambda pair: pair[1].fact is None):
            other = link.target_key if link.source_key == entity.key else link.source_key
            new = other not in entities and len(entities) < most
            if new and (found := get(other)):
                entities[other] = found
                reached.append(found)
            # Between entities that are already there, one chance co-mention is only clutter.
            if other in entities and (new or link.fact or link.weight > 1):
                links.setdefault((frozenset((entity.key, other)), link.label), link)
        frontier = [entity for entity in reached if entity.key != OWNER]
    return Network(centre.key, list(entities.values()), list(links.values()))
