"""One row for each entity: its name, type, counts, and whether it has earned a page."""

from __future__ import annotations

import datetime as dt
import json
from collections import Counter
from typing import Any, cast

from memcli.graph import names
from memcli.graph.resolution import Name
from memcli.graph.rulings import NameRulings
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import Entity
from memcli.records import OWNER, EntityType

_MOST_SPACES = 4
_TURNS_FOR_A_PAGE = 2


def load_entity(store: Store, key: str) -> Entity | None:
    row = store.row("SELECT * FROM graph_entities WHERE key = ?", key)
    return entity_from(row) if row else None


def entity_from(row: Any) -> Entity:
    key, name, type_, aliases, page, mentions, conversations, first, last, spaces = row
    first, last = (dt.date.fromisoformat(day) if day else None for day in (first, last))
    aliases, spaces = tuple(json.loads(aliases)), tuple(json.loads(spaces))
    return Entity(key, name, type_, aliases, page, mentions, conversations, first, last, spaces)


def save_entity(store: Store, key: str, entity: Entity | None) -> None:
    if entity is None:
        store.run("DELETE FROM graph_entities WHERE key = ?", key)
        return
    seen = (day.isoformat() if day else None for day in (entity.first_seen, entity.last_seen))
    named = (key, entity.name, entity.type, listed(entity.aliases), entity.page)
    store.put(
        "graph_entities", [(*named, entity.mentions, entity.conversations, *seen, listed(entity.spaces))]
    )


def describe_entity(store: Store, key: str, owner: str | None, rulings: NameRulings) -> Entity | None:
    """The entity as its names and their mentions now make it."""
    members = [
        Name(*row) for row in store.rows("SELECT * FROM graph_names WHERE entity = ? ORDER BY key", key)
    ]
    if key == OWNER:
        aliases = tuple(m.name for m in members if m.key != OWNER and m.name != owner)
        return Entity(OWNER, owner or "Me", "person", aliases, names.PROFILE_PAGE)
    head = next((member for member in members if member.key == key), None)
    if head is None:
        return None
    keys = [member.key for member in members]
    decided = any(member in rulings.spellings for member in keys)
    # A mention that stands for a fuller name in its own conversation belongs to that name.
    rows = store.rows(
        "SELECT sum(m.count), max(m.central), m.date, c.space, sum(json_array_length(m.turns)) "
        "FROM graph_mentions m "
        "LEFT JOIN graph_conversations c ON c.id = m.conversation "
        f"WHERE m.key {IN_LIST} AND (m.hint IS NULL OR m.key != ? OR ?) GROUP BY m.conversation",
        *(listed(keys), key, decided),
    )
    mentions, days = sum(row[0] for row in rows), sorted(dt.date.fromisoformat(row[2]) for row in rows)
    central, turns = sum(row[1] for row in rows), sum(row[4] for row in rows)
    type_ = _type_of(head, members, rulings)
    name = names.display_name(head.name, head.proper or key in rulings.pinned)
    if head.proper:
        dwelt_on = (
            mentions > 1 if type_ in ("person", "organisation", "project") else turns >= _TURNS_FOR_A_PAGE
        )
        earned = (
            len(rows) > 1 or central > 0 or dwelt_on or (bool(rows) and not all(m.proper for m in members))
        )
    else:
        earned = not names.is_shared_role(key) and central >= (1 if type_ == "person" else 2)
    page = names.entity_page(name, type_) if earned or (decided and (rows or len(members) > 1)) else None
    spaces = Counter(row[3] for row in rows if row[3])
    return Entity(
        key,
        name,
        type_,
        tuple(member.name for member in members if member.name.casefold() != name.casefold()),
        page,
        mentions,
        len(rows),
        days[0] if days else None,
        days[-1] if days else None,
        tuple(sorted(spaces, key=lambda space: (-spaces[space], space))[:_MOST_SPACES]),
    )


def _type_of(head: Name, members: list[Name], rulings: NameRulings) -> EntityType:
    keys = {member.key for member in members}
    chosen = [type_ for key, type_ in reversed(rulings.types) if key in keys]
    found = (*chosen, head.type, *(member.type for member in members))
    return cast(EntityType, next((type_ for type_ in found if type_ in names.FOLDERS), "thing"))
