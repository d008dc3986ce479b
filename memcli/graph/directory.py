"""Looking entities up."""

from __future__ import annotations

import datetime as dt
import json
import re
from collections.abc import Iterable

from memcli.extract.relations import WORKS_AS, match_relation
from memcli.graph import names
from memcli.graph.codec import decode
from memcli.graph.decisions import space_name
from memcli.graph.entities import describe_entity, entity_from, load_entity
from memcli.graph.ledger import NAME, WORD
from memcli.graph.names import name_key
from memcli.graph.resolution import find_name, is_owners_first_name, means_owner
from memcli.graph.rulings import NameRulings
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import Appearance, Entity, Fact, Sources
from memcli.graph.words import content_words
from memcli.records import OWNER, EntityType
from memcli.terms import FUNCTION_WORDS

_LONGEST_NAME = 6


class Directory:
    def __init__(self, store: Store, owner: str | None, sources: Sources) -> None:
        self._store = store
        self._owner = owner
        self._sources = sources

    def get(self, key: str) -> Entity | None:
        if key == OWNER:
            return describe_entity(self._store, OWNER, self._owner, NameRulings())
        return load_entity(self._store, key)

    def find(self, name: str) -> Entity | None:
        name = name.encode("utf-8", "replace").decode().strip().removeprefix("[[").removesuffix("]]")
        if paged := self._store.row("SELECT * FROM graph_entities WHERE page = ?", name):
            return entity_from(paged)
        key = self.key_of(name) or self.key_of(re.sub(r"['’]s?$", "", name))
        return self.get(key) if key else None

    def key_of(self, name: str) -> str | None:
        key = name_key(name)
        if means_owner(key, self._owner) or name == names.PROFILE_PAGE:
            return OWNER
        found = find_name(self._store, name) or find_name(self._store, key)
        if found and (found.proper or found.entity != found.key):
            return found.entity
        if holder := self._holder(key) or (found and found.entity):
            return holder
        if is_owners_first_name(key, self._owner):
            return OWNER
        fuller = self._fuller(key)
        return fuller[0] if len(fuller) == 1 else None

    def members(self, key: str) -> list[str]:
        """The keys of all the names that an entity goes by."""
        return self._store.column("SELECT key FROM graph_names WHERE entity = ?", key)

    def entities_of(self, keys: Iterable[str]) -> dict[str, str]:
        return dict(
            self._store.rows(f"SELECT key, entity FROM graph_names WHERE key {IN_LIST}", listed(keys))
        )

    def similar(self, name: str, limit: int) -> list[Entity]:
        from difflib import get_close_matches

        key = name_key(name)
        known = dict(
            self._store.rows(
                "SELECT n.key, n.entity FROM graph_names n JOIN graph_entities e ON e.key = n.entity "
                "WHERE e.page IS NOT NULL ORDER BY e.mentions DESC, n.key"
            )
        )
        holding = [other for other in known if key and f" {key}" in f" {other}"]
        keys = dict.fromkeys(
            known[other] for other in (*holding, *get_close_matches(key, known, limit, 0.75))
        )
        return list(filter(None, map(self.get, list(keys)[:limit])))

    def listed(
        self, type_: EntityType | None, space: str | None, matching: str | None, limit: int | None
    ) -> list[Entity]:
        rows = self._store.rows(
            "SELECT * FROM graph_entities e WHERE page IS NOT NULL AND (?1 IS NULL OR type = ?1) "
            "AND (?2 IS NULL OR instr(spaces, ?2)) "
            "AND (?3 IS NULL OR key IN (SELECT entity FROM graph_names n WHERE instr(n.key, ?3))) "
            "ORDER BY conversations DESC, mentions DESC, key LIMIT ?4",
            *(type_, json.dumps(space_name(space), ensure_ascii=False) if space else None),
            *(name_key(matching) if matching else None, -1 if limit is None else limit),
        )
        return [entity_from(row) for row in rows]

    def named_in(self, text: str) -> list[Entity]:
        """Longest names first, left to right. A lower-case word counts as a name only if it has a page."""
        words = text.split()
        found: dict[str, Entity] = {}
        start = 0
        while start < len(words):
            for size in range(min(_LONGEST_NAME, len(words) - start), 0, -1):
                if entity := self._named_by(words[start : start + size]):
                    found.setdefault(entity.key, entity)
                    start += size - 1
                    break
            start += 1
        return list(found.values())

    def appearances(self, key: str, limit: int | None, until: dt.date | None = None) -> list[Appearance]:
        rows = self._store.rows(
            "SELECT conversation, json_group_array(json(turns)) FROM graph_mentions "
            "WHERE key IN (SELECT key FROM graph_names WHERE entity = ?) AND date <= ? "
            "GROUP BY conversation ORDER BY max(date) DESC, conversation LIMIT ?",
            *(key, (until or dt.date.max).isoformat(), -1 if limit is None else limit),
        )
        found = []
        for conversation, turns in rows:
            if entry := self._sources.entry(conversation):
                ids = tuple(dict.fromkeys(turn for group in sorted(json.loads(turns)) for turn in group))
                found.append(Appearance(conversation, entry.path, entry.title, entry.date, ids))
        return found

    def _named_by(self, words: list[str]) -> Entity | None:
        phrase = re.sub(r"['’]s?$", "", " ".join(words).strip("\"“”'‘()[],;:.!?"))
        key = name_key(phrase)
        if key in (OWNER, "") or (key in FUNCTION_WORDS and (len(key) < 3 or not phrase.istitle())):
            return None
        known = find_name(self._store, key) or find_name(self._store, name_key(" ".join(words)))
        entity_key = self.key_of(known.key if known else phrase) if known or not phrase.islower() else None
        entity = self.get(entity_key) if entity_key else None
        if entity and known and known.proper and phrase.islower() and not entity.page:
            return None
        return entity

    def _holder(self, role: str) -> str | None:
        """The one person who now has a role that several have had, or that is only ever given as a job."""
        relation = match_relation(role)
        named = self._store.column(
            "SELECT DISTINCT n.entity FROM graph_facts f JOIN graph_fact_keys k ON k.fact = f.id "
            "JOIN graph_names n ON n.key = substr(k.key, 3) WHERE k.key LIKE ? AND f.entity = ? "
            "AND f.attribute = ? AND +f.status = 'current' AND n.type = 'person'",
            *(f"{NAME}%", OWNER, relation.name if relation else role),
        )
        employed = self._store.rows(
            "SELECT DISTINCT entity, fact FROM graph_facts WHERE +entity != ? AND +attribute = ? "
            "AND +status = 'current' AND id IN (SELECT fact FROM graph_fact_keys WHERE key = ?)",
            *(OWNER, WORKS_AS.name, WORD + max(content_words(role), default="")),
        )
        holders = set(named) or {key for key, fact in employed if name_key(decode(Fact, fact).value) == role}
        return holders.pop() if len(holders) == 1 else None

    def _fuller(self, key: str) -> list[str]:
        query = "SELECT DISTINCT entity FROM graph_short_names JOIN graph_names USING (key) WHERE short = ?"
        return self._store.column(query, key)
