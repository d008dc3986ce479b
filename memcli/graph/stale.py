"""Which pages no longer say what the graph does."""

from __future__ import annotations

from collections.abc import Iterable

from memcli.graph.entities import load_entity
from memcli.graph.ledger import dateline, is_own
from memcli.graph.names import PROFILE_PAGE, file_name
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import Fact, PageKey, PageKind
from memcli.records import OWNER

_DATELINES = ("dateline", "stopped")


def space_page(name: str) -> str:
    return f"spaces/{file_name(name)}.md"


def space_names(store: Store) -> list[str]:
    # Skips from one value of each index to the next, instead of reading every row.
    query = (
        "WITH RECURSIVE s(name) AS (SELECT min(space) FROM {0} UNION ALL SELECT (SELECT min(space) FROM {0} "
        "WHERE space > name) FROM s WHERE name IS NOT NULL) SELECT name FROM s WHERE name IS NOT NULL"
    )
    tables = ("graph_conversations", "graph_facts")
    return sorted({name for table in tables for name in store.column(query.format(table))})


class StalePages:
    def __init__(self, store: Store) -> None:
        self._store = store

    def mark(self, kind: PageKind, keys: Iterable[str | None]) -> None:
        self._store.put("graph_stale", [(kind, key, "") for key in keys if key])

    def mark_profile(self) -> None:
        self.mark("profile", [OWNER])

    def mark_left(self, key: str, path: str) -> None:
        """An entity's page is no longer at `path`."""
        self._store.put("graph_stale", [("entity", key, path)])

    def mark_facts(self, facts: Iterable[Fact]) -> None:
        """Marks every page that shows any of these."""
        facts = list(facts)
        names = listed({name for fact in facts for name in fact.names})
        self.mark("entity", self._store.column(f"SELECT entity FROM graph_names WHERE key {IN_LIST}", names))
        self.mark("entity", {fact.entity for fact in facts})
        self.mark("space", {fact.space for fact in facts})
        days = (*map(dateline, facts), *(fact.ended for fact in facts if fact.stopped))
        self.mark("month", {day.isoformat()[:7] for day in days if day})
        if any(map(is_own, facts)):
            self.mark_profile()

    def stale(self) -> list[PageKey]:
        spaces = space_names(self._store)
        rows = self._store.rows("SELECT kind, key, path FROM graph_stale")
        keys = (self._left(key, path) if path else self._page(kind, key, spaces) for kind, key, path in rows)
        return sorted(set(filter(None, keys)), key=lambda key: (not key.gone, key.path, key.key))

    def every(self) -> list[PageKey]:
        spaces = space_names(self._store)
        months = " UNION ".join(
            f"SELECT substr({c}, 1, 7) FROM graph_facts WHERE {c} > ''" for c in _DATELINES
        )
        wanted: list[tuple[PageKind, list[str]]] = [
            ("entity", [OWNER, *self._store.column("SELECT key FROM graph_entities WHERE page IS NOT NULL")]),
            ("month", self._store.column(months)),
            ("space", spaces),
        ]
        keys = (self._page(kind, key, spaces) for kind, names in wanted for key in names)
        return sorted(set(filter(None, keys)), key=lambda key: key.path)

    def clear(self, rendered: Iterable[PageKey]) -> None:
        for key in rendered:
            path = key.path if key.gone and key.kind == "entity" else ""
            self._store.run(
                "DELETE FROM graph_stale WHERE kind = ? AND key = ? AND path = ?", key.kind, key.key, path
            )
            if key.kind == "profile":
                self._store.run("DELETE FROM graph_stale WHERE kind = 'entity' AND key = ?", OWNER)
        self.prune()

    def prune(self) -> None:
        """Drops the marks of entities that have no page to render."""
        self._store.run(
            "DELETE FROM graph_stale WHERE kind = 'entity' AND key != ? AND CASE path WHEN '' "
            "THEN (SELECT page FROM graph_entities e WHERE e.key = graph_stale.key) IS NULL "
            "ELSE EXISTS (SELECT 1 FROM graph_entities WHERE page = graph_stale.path) END",
            OWNER,
        )

    def _page(self, kind: PageKind, key: str, spaces: list[str]) -> PageKey | None:
        if kind == "space":
            return PageKey(kind, key, space_page(key), gone=key not in spaces)
        if kind == "month":
            query = "SELECT 1 FROM graph_facts WHERE dateline BETWEEN ?1 AND ?2 OR stopped BETWEEN ?1 AND ?2"
            empty = self._store.value(f"{query} LIMIT 1", f"{key}-01", f"{key}-31") is None
            return PageKey(kind, key, f"timeline/{key}.md", gone=empty)
        if key == OWNER:
            return PageKey("profile", OWNER, PROFILE_PAGE)
        entity = load_entity(self._store, key)
        return PageKey(kind, key, entity.page) if entity and entity.page else None

    def _left(self, key: str, path: str) -> PageKey:
        now = self._store.value("SELECT entity FROM graph_names WHERE key = ?", key)
        moved = self._page("entity", now, []) if now else None
        return PageKey("entity", key, path, gone=True, moved_to=moved.path if moved else None)
