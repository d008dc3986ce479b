"""Takes in claims and decisions, and recomputes what they touch: names, then slots, then facts."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field, replace
from typing import Any

from memcli.extract import space_of
from memcli.extract.relations import RELATIONS, match_relation
from memcli.graph import decisions as kinds
from memcli.graph import names
from memcli.graph.codec import decode, encode
from memcli.graph.entities import describe_entity, load_entity, save_entity
from memcli.graph.ledger import NAME, Ledger, Where
from memcli.graph.mentions import keys_in, local_names
from memcli.graph.names import name_key
from memcli.graph.resolution import Resolver, find_name
from memcli.graph.rulings import FORMER, NameRulings, Rulings, day_of
from memcli.graph.slots import Slots
from memcli.graph.stale import StalePages
from memcli.graph.statements import BY_USER, Statement
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.timelines import work_out
from memcli.graph.views import Entity
from memcli.graph.words import guess_value_type
from memcli.models import Models
from memcli.records import OWNER, Claim, Decision, Entry, Extraction, Mention

_UNPLACED = (None,) * 7
"""The columns of a claim that are filled in when it is given its slot."""


@dataclass
class _Pending:
    names: set[str] = field(default_factory=set)
    claims: set[str] = field(default_factory=set)
    conversations: set[str] = field(default_factory=set)


class Builder:
    def __init__(self, store: Store, owner: str | None, models: Models) -> None:
        self._store = store
        self._owner = owner
        self._models = models
        self._rulings = Rulings(store)
        self._slots = Slots(store, models)
        self._ledger = Ledger(store)
        self._stale = StalePages(store)
        self._pending = _Pending()

    def put_extraction(self, entry: Entry, extraction: Extraction) -> None:
        self.drop_extraction(entry.id)
        row = (entry.id, entry.date.isoformat(), extraction.space, entry.space, None, False)
        self._store.put("graph_conversations", [row])
        self._pending.conversations.add(entry.id)
        self._put_source(
            entry.id, entry.date, extraction.mentions, extraction.claims, in_note=entry.kind == "note"
        )

    def drop_extraction(self, source: str) -> None:
        """`source` is a conversation, or a decision that states a fact."""
        store = self._store
        self._pending.names.update(
            store.column("SELECT key FROM graph_mentions WHERE conversation = ?", source)
        )
        self._stale.mark("space", store.column("SELECT space FROM graph_conversations WHERE id = ?", source))
        for claim in store.column("SELECT id FROM graph_claims WHERE conversation = ?", source):
            self._slots.lift(claim)
        for table in ("graph_claims", "graph_mentions", "graph_aliases"):
            store.run(f"DELETE FROM {table} WHERE conversation = ?", source)
        store.run("DELETE FROM graph_conversations WHERE id = ?", source)

    def put_decision(self, decision: Decision) -> None:
        self.drop_decision(decision.id)
        if decision.kind not in {kinds.STATE, *kinds.ABOUT_IDS, *kinds.ABOUT_NAMES}:
            return
        self._rulings.put(decision)
        self._touch(decision)
        if decision.kind == kinds.STATE and (claim := _stated_claim(decision)):
            relation = RELATIONS.get(claim.attribute)
            named = relation and relation.entity and names.is_proper(claim.value)
            mentions = (Mention(claim.value, relation.entity),) if relation and named else ()
            self._put_source(decision.id, decision.made.date(), mentions, (claim,))
        elif decision.kind == kinds.CORRECT and (subject := decision.details.get("subject")):
            self._put_source(decision.id, decision.made.date(), (Mention(subject),), ())

    def drop_decision(self, decision_id: str) -> None:
        if decision := self._rulings.drop(decision_id):
            self._touch(decision)
            self.drop_extraction(decision_id)

    def settle(self) -> None:
        for conversation in list(self._pending.conversations):
            self._settle_space(conversation)
        pending, self._pending = self._pending, _Pending()
        rulings = self._rulings.on_names() if pending.names or pending.claims else NameRulings()
        if pending.names:
            pending.claims |= self._settle_names(pending.names, rulings)
        claims = sorted(pending.claims)
        for claim in claims:
            self._slots.lift(claim)
        for claim in claims:
            if statement := self._statement(claim, rulings):
                self._slots.place(statement)
        slots = self._slots.settle()
        self._stale.mark_facts(self._ledger.save({slot: work_out(self._store, slot) for slot in slots}))
        self._stale.prune()

    def _put_source(
        self,
        source: str,
        day: dt.date,
        mentions: tuple[Mention, ...],
        claims: tuple[Claim, ...],
        *,
        in_note: bool = False,
    ) -> None:
        found = local_names(mentions, claims)
        from_user = self._store.value("SELECT 1 FROM graph_decisions WHERE id = ?", source) is not None
        for key, local in found.items():
            counts = (
                local.count,
                local.central or from_user,
                local.hint,
                listed(local.turns),
                day.isoformat(),
            )
            self._store.put("graph_mentions", [(key, source, local.name, local.type, *counts)])
            self._store.put(
                "graph_aliases", [(key, other, source, by) for other, by in local.aliases.items()]
            )
            self._pending.names.add(key)
        proper = {key for key, local in found.items() if names.is_proper(local.name) or names.is_kin(key)}
        for claim in claims:
            subject = name_key(claim.subject)
            named = tuple(keys_in(claim.value, proper))
            raw = encode(Statement(claim, names=named, space=self._own_space(claim), in_note=in_note))
            keys = (subject, found[subject].hint if subject in found else None, name_key(claim.value))
            learned = claim.learned.date().isoformat()
            self._store.put("graph_claims", [(claim.id, source, learned, raw, *keys, *_UNPLACED)])
            self._pending.claims.add(claim.id)

    def _own_space(self, claim: Claim) -> str | None:
        """A fact dropped in passing need not belong where its conversation does."""
        relation = RELATIONS.get(claim.attribute)
        return (relation and relation.space) or space_of(claim.quote, self._models)

    def _touch(self, decision: Decision) -> None:
        if decision.kind in kinds.ABOUT_NAMES:
            keys = set(filter(None, map(name_key, decision.targets)))
            self._pending.names |= keys
            self._pending.claims |= self._claims_using(keys)
        elif decision.kind in kinds.ABOUT_IDS:
            targets = {target.removesuffix(FORMER) for target in decision.targets}
            self._pending.claims |= targets
            self._pending.conversations |= targets

    def _settle_space(self, conversation: str) -> None:
        row = self._store.row(
            "SELECT guessed, given, space FROM graph_conversations WHERE id = ?", conversation
        )
        if row is None:
            return
        guessed, given, before = row
        moves = [
            d.details.get("space") for d in self._rulings.about([conversation]) if d.kind == kinds.SET_SPACE
        ]
        chosen = moves[-1] if moves else given
        space = kinds.space_name(chosen or guessed)
        self._store.run(
            "UPDATE graph_conversations SET space = ?, chosen = ? WHERE id = ?",
            space,
            bool(chosen),
            conversation,
        )
        self._stale.mark("space", [before, space])
        self._stale.mark_profile()
        query = "SELECT {} FROM {} WHERE conversation = ?"
        self._pending.claims.update(self._store.column(query.format("id", "graph_claims"), conversation))
        self._pending.names.update(self._store.column(query.format("key", "graph_mentions"), conversation))

    def _settle_names(self, touched: set[str], rulings: NameRulings) -> set[str]:
        """Returns the claims whose subject or value now means something else."""
        before = Resolver(self._store, self._owner, rulings).update(touched)
        now = {key: key for key in before}
        now |= dict(
            self._store.rows(f"SELECT key, entity FROM graph_names WHERE key {IN_LIST}", listed(before))
        )
        moved = {key for key in before if before[key] != now[key]}
        relinked = set(moved)
        entities = {*before.values(), *now.values()}
        if OWNER in entities:
            self._stale.mark_profile()
        for key in entities - {OWNER}:
            old, new = load_entity(self._store, key), describe_entity(self._store, key, self._owner, rulings)
            save_entity(self._store, key, new)
            self._mark_entity(key, old, new)
            members = self._store.column("SELECT key FROM graph_names WHERE entity = ?", key)
            if _is_person(old) != _is_person(new):
                moved.update([key, *members])
            if (old and old.page) != (new and new.page):
                relinked.update(members)
        self._mark_links_to(relinked)
        return self._claims_using(moved - {OWNER})

    def _mark_entity(self, key: str, old: Entity | None, new: Entity | None) -> None:
        self._stale.mark("entity", [key])
        if old and old.page and (new is None or new.page != old.page):
            self._stale.mark_left(key, old.page)
        for entity in filter(None, (old, new)):
            if entity.page:
                self._stale.mark("space", entity.spaces)
                self._stale.mark_profile()

    def _mark_links_to(self, keys: set[str]) -> None:
        """These names lead to another page than before, so the pages that show them are out of date."""
        if not keys:
            return
        neighbours = self._store.column(
            "SELECT DISTINCT n.entity FROM graph_mentions a JOIN graph_mentions b USING (conversation) "
            f"JOIN graph_names n ON n.key = b.key WHERE a.key {IN_LIST}",
            listed(keys),
        )
        self._stale.mark("entity", neighbours)
        naming = f"id IN (SELECT fact FROM graph_fact_keys WHERE key {IN_LIST})"
        self._stale.mark_facts(self._ledger.select(Where().also(naming, listed(NAME + key for key in keys))))
        self._stale.mark_facts(self._ledger.select(Where().also(f"entity {IN_LIST}", listed(keys - {OWNER}))))

    def _claims_using(self, keys: set[str]) -> set[str]:
        keys = keys - {OWNER}
        query = f"SELECT id FROM graph_claims WHERE subject {IN_LIST} OR hint {IN_LIST} OR value {IN_LIST}"
        return set(self._store.column(query, *[listed(keys)] * 3)) if keys else set()

    def _statement(self, claim_id: str, rulings: NameRulings) -> Statement | None:
        row = self._store.row(
            "SELECT c.claim, c.subject, c.hint, c.value, v.space, v.chosen FROM graph_claims c "
            "LEFT JOIN graph_conversations v ON v.id = c.conversation WHERE c.id = ?",
            claim_id,
        )
        if row is None:
            return None
        raw, subject, hint, value, space, chosen = row
        statement = decode(Statement, raw)
        decisions = [d for d in self._rulings.about([claim_id]) if claim_id in d.targets]
        claim = _amended(statement.claim, decisions)
        if name_key(claim.subject) != subject:
            self._store.run(
                "UPDATE graph_claims SET subject = ? WHERE id = ?", name_key(claim.subject), claim_id
            )
        amended = claim.subject != statement.claim.subject
        entity = self._subject_entity(name_key(claim.subject), None if amended else hint, rulings)
        named = find_name(self._store, value)
        return replace(
            statement,
            claim=claim,
            entity=entity,
            scope=self._scope(entity, claim),
            value_entity=named.entity if named else value,
            space=space if chosen else statement.space or space,
            space_chosen=bool(chosen),
            twin=next((d.targets[0] for d in reversed(decisions) if d.kind == kinds.SAME), ""),
            confirmed=claim.said.isoformat() if claim.proposer == BY_USER else "",
        )

    def _subject_entity(self, key: str, hint: str | None, rulings: NameRulings) -> str:
        name = find_name(self._store, key)
        unsettled = name is not None and name.root == key and key not in rulings.spellings
        if hint and unsettled and (meant := find_name(self._store, hint)):
            return meant.entity
        return name.entity if name else key

    def _scope(self, entity: str, claim: Claim) -> str:
        if entity == OWNER or not (
            _is_person(load_entity(self._store, entity)) or names.is_person_role(entity)
        ):
            return ""
        return f"{entity}@{claim.conversation}" if names.is_shared_role(entity) else entity


def _is_person(entity: Entity | None) -> bool:
    return entity is not None and entity.type == "person"


def _amended(claim: Claim, decisions: list[Decision]) -> Claim:
    """The corrections that move a claim to another slot. Value and date are the timeline's affair."""
    for decision in decisions:
        if decision.kind != kinds.CORRECT:
            continue
        claim = replace(claim, subject=decision.details.get("subject") or claim.subject)
        if attribute := decision.details.get("attribute"):
            relation = match_relation(attribute)
            kind = relation.kind if relation else claim.kind
            claim = replace(claim, attribute=relation.name if relation else attribute, kind=kind)
    return claim


def _stated_claim(decision: Decision) -> Claim | None:
    details: Any = decision.details
    subject, attribute, value = (details.get(part, "").strip() for part in ("subject", "attribute", "value"))
    if not (name_key(subject) and attribute):
        return None
    given = details.get("kind") if details.get("kind") in ("state", "set", "event", "plan") else None
    relation = match_relation(attribute) if given != "event" else None
    day, precision = day_of(decision), details.get("precision")
    return Claim(
        id=kinds.stated_fact_id(decision), conversation="", turn="", start=0, end=0,
        quote=details.get("quote") or f"{attribute} {value}",
        subject=subject, attribute=relation.name if relation else attribute, value=value,
        kind=relation.kind if relation else given or "state",
        when=day or decision.made.date(), said=decision.made, learned=decision.made,
        precision=precision if precision in ("month", "year") else "day", dated=day is not None,
        value_type=(relation and relation.entity) or guess_value_type(value), proposer=BY_USER,
    )  # fmt: skip
