"""Which names are one entity.

A name can only resolve to one that outranks it (a proper name over a role, a longer over a shorter), so
there are no cycles and the result does not depend on the order in which names arrive. The rules give each
name a root; the user's merges then join roots into entities.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from memcli.graph import decisions, names
from memcli.graph.rulings import NameRulings
from memcli.graph.store import IN_LIST, Store, listed
from memcli.records import OWNER


class Name(NamedTuple):
    key: str
    name: str
    type: str | None
    proper: bool
    root: str
    entity: str

    @property
    def rank(self) -> tuple[bool, int, int, str]:
        return bool(self.proper), self.key.count(" "), len(self.key), self.key


def find_name(store: Store, key: str) -> Name | None:
    row = store.row("SELECT * FROM graph_names WHERE key = ?", key)
    return Name(*row) if row else None


def means_owner(key: str, owner: str | None) -> bool:
    return key == OWNER or (
        owner is not None and names.untitled(key) == names.untitled(names.name_key(owner))
    )


def is_owners_first_name(key: str, owner: str | None) -> bool:
    return owner is not None and key == names.untitled(names.name_key(owner)).partition(" ")[0]


class Resolver:
    """Brings `graph_names` up to date after some names' mentions or decisions changed."""

    def __init__(self, store: Store, owner: str | None, rulings: NameRulings) -> None:
        self._store = store
        self._owner = owner
        self._rulings = rulings
        self._before: dict[str, str] = {}

    def update(self, touched: Iterable[str]) -> dict[str, str]:
        """Returns every name that was looked at, with the entity that it belonged to before."""
        pending = set()
        for key in touched:
            self._remember(key)
            self._summarise(key)
            pending |= {key, *self._dependants(key)}
        while pending:
            name = find_name(self._store, pending.pop())
            if name and (root := self._root(name)) != name.root:
                self._remember(name.key)
                self._store.run("UPDATE graph_names SET root = ? WHERE key = ?", root, name.key)
                pending |= self._dependants(name.key)
        self._apply_merges()
        return self._before

    def _remember(self, key: str) -> None:
        if key not in self._before:
            name = find_name(self._store, key)
            self._before[key] = name.entity if name else key

    def _summarise(self, key: str) -> None:
        """Settles a name's spelling and type by the votes of the conversations that use it."""
        spellings: Counter[str] = Counter()
        types: Counter[str] = Counter()
        votes = "SELECT name, type, count(*) FROM graph_mentions WHERE key = ? GROUP BY name, type"
        for spelling, type_, count in self._store.rows(votes, key):
            spellings[spelling] += count
            types.update({type_: count} if type_ else {})
        spelling = self._rulings.pinned.get(key) or _commonest(spellings) or self._rulings.spellings.get(key)
        old = find_name(self._store, key)
        self._store.run("DELETE FROM graph_short_names WHERE key = ?", key)
        if spelling is None:
            self._store.run("DELETE FROM graph_names WHERE key = ?", key)
            return
        proper = names.is_proper(spelling)
        type_ = self._type(key, proper, types)
        root, entity = (old.root, old.entity) if old else (key, key)
        self._store.put("graph_names", [(key, spelling, type_, proper, root, entity)])
        forms = names.short_forms(key) if proper else names.short_role(key)
        self._store.put("graph_short_names", [(short, key, how) for short, how in forms.items()])

    def _type(self, key: str, proper: bool, votes: Counter[str]) -> str | None:
        """A role tells a type more surely than any guess: whoever is "my daughter" is a person."""
        roles = self._alias_keys(key) if proper else [key]
        if any(map(names.is_pet_role, roles)):
            return "thing"
        if any(map(names.is_only_held_by_people if proper else names.is_person_role, roles)):
            return "person"
        guesses = votes.pop("thing", 0)
        return _commonest(votes) if 2 * votes.total() >= max(guesses, 1) else "thing" if guesses else None

    def _alias_keys(self, key: str) -> list[str]:
        return self._store.column("SELECT DISTINCT other FROM graph_aliases WHERE key = ?", key)

    def _dependants(self, key: str) -> set[str]:
        return {*names.short_forms(key), *self._alias_keys(key), *self._rulings.apart_from(key)}

    def _root(self, name: Name) -> str:
        if means_owner(name.key, self._owner):
            return OWNER
        if name.key in self._rulings.pinned or (not name.proper and names.is_shared_role(name.key)):
            return name.key
        barred = self._barred(name)
        aliases = self._aliases(name)
        stated = {
            other.root for other, trusted in aliases if trusted and self._may_join(name, other)
        } - barred
        proposed = {other.root for other, _ in aliases if self._may_join(name, other)} - barred
        candidates = stated or self._fuller_names(name) - barred
        has_role = any(not other.proper for other, _ in aliases)
        if not stated and not has_role and is_owners_first_name(name.key, self._owner):
            candidates |= {OWNER} - barred
        if len(candidates) > 1:
            candidates = candidates & proposed if not stated else set()
        elif not candidates and not name.proper:
            candidates = proposed
        return candidates.pop() if len(candidates) == 1 else name.key

    def _barred(self, name: Name) -> set[str]:
        """The roots that the user keeps this name apart from."""
        others = filter(None, (find_name(self._store, key) for key in self._rulings.apart_from(name.key)))
        return {
            OWNER if means_owner(other.key, self._owner) else other.root
            for other in others
            if other.rank > name.rank or means_owner(other.key, self._owner)
        }

    def _aliases(self, name: Name) -> list[tuple[Name, bool]]:
        rows = self._store.rows(
            "SELECT n.*, max(a.trusted) FROM graph_aliases a JOIN graph_names n ON n.key = a.other "
            "WHERE a.key = ? GROUP BY n.key",
            name.key,
        )
        return [(Name(*row[:-1]), bool(row[-1])) for row in rows]

    def _fuller_names(self, name: Name) -> set[str]:
        rows = self._store.rows(
            "SELECT n.*, s.how FROM graph_short_names s JOIN graph_names n USING (key) WHERE short = ?",
            name.key,
        )
        fuller = ((Name(*row[:-1]), row[-1]) for row in rows)
        if not name.proper:
            return {other.root for other, how in fuller if how == "role" and other.root != other.key}
        return {
            other.root
            for other, how in fuller
            if self._may_join(name, other)
            and names.may_shorten(
                other.key, how, (name.type, other.type), has_role=bool(self._alias_keys(other.key))
            )
        }

    @staticmethod
    def _may_join(name: Name, other: Name) -> bool:
        if other.rank <= name.rank:
            return False
        return not name.proper or not names.cannot_be_one(name.key, name.type, other.key, other.type)

    def _apply_merges(self) -> None:
        merged = self._merged_roots()
        before = dict(self._store.rows("SELECT root, entity FROM graph_merged"))
        if merged != before:
            self._store.run("DELETE FROM graph_merged")
            self._store.put("graph_merged", merged.items())
        regrouped = listed(root for root, _ in merged.items() ^ before.items())
        for key, root, entity in self._store.rows(
            f"SELECT key, root, entity FROM graph_names WHERE key {IN_LIST} OR root {IN_LIST}",
            listed(self._before),
            regrouped,
        ):
            if merged.get(root, root) != entity:
                self._before.setdefault(key, entity)
                self._store.run(
                    "UPDATE graph_names SET entity = ? WHERE key = ?", merged.get(root, root), key
                )

    def _merged_roots(self) -> dict[str, str]:
        """The entity of each root that the user has merged into another."""
        query = f"SELECT key, root FROM graph_names WHERE key {IN_LIST}"
        roots: dict[str, str] = dict(self._store.rows(query, listed(self._rulings.spellings)))
        entity = {root: root for root in roots.values()}
        for goes, stays, decision in self._rulings.joins:
            pair = {entity[roots[goes]], entity[roots[stays]]}
            if any(
                split.made > decision.made and {entity[roots[a]], entity[roots[b]]} == pair
                for a, b, split in self._rulings.splits
            ):
                continue
            kept = roots[stays] if decision.kind == decisions.RENAME else entity[roots[stays]]
            kept = OWNER if OWNER in pair else kept
            entity = {root: kept if current in pair else current for root, current in entity.items()}
        return {root: current for root, current in entity.items() if root != current}


def _commonest(votes: Counter[str]) -> str | None:
    return min(votes, key=lambda choice: (-votes[choice], choice), default=None)
