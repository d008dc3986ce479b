"""What has to go when something is forgotten: conversations, sentences, claims, decisions and pages."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memcli.errors import MemError, NotFoundError
from memcli.extract.english import is_common_word
from memcli.graph import Entity, Fact, decisions
from memcli.graph.rulings import FORMER
from memcli.operations.correct import required
from memcli.operations.edit import vault_file
from memcli.operations.forget_cuts import (
    Cut,
    follow_pronouns,
    leaves_nothing,
    sentences_around,
    title_repeats,
)
from memcli.operations.forget_phrases import Phrases, bare, entity_phrases
from memcli.operations.workspace import Workspace
from memcli.pages import redirect_target
from memcli.pages.block import read_manifest, split_page
from memcli.records import OWNER, Claim, Conversation, Decision, Entry, Turn
from memcli.vault import FORGET, TITLE, Forgettings
from memcli.vault.history.purge import history_holds
from memcli.vault.history.revert import last_readable
from memcli.vault.names import is_memory
from memcli.vault.parse import parse_conversation

Kind = Literal["conversation", "entity", "fact", "words"]

_WORDED = decisions.ABOUT_NAMES | {decisions.STATE, decisions.CORRECT, decisions.SET_SPACE}
_WORDED_DETAILS = ("subject", "attribute", "value", "quote", "space")
_SHORTEST_TELLING_VALUE = 4


@dataclass(slots=True)
class Scope:
    kind: Kind
    name: str
    whole: dict[str, Conversation] = field(default_factory=dict)
    cuts: dict[str, Cut] = field(default_factory=dict)
    claims: set[str] = field(default_factory=set)
    decisions: list[Decision] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    names: Phrases = field(default_factory=Phrases)
    """What should be left nowhere."""
    value: Phrases = field(default_factory=Phrases)
    """A fact's value, which other sentences may go on using for other reasons."""
    only_in_history: bool = False


def find_scope(workspace: Workspace, target: str, *, words: bool) -> Scope:
    survey = _Survey(workspace)
    target = required(target, "target")
    return survey.finish(survey.words(target) if words else survey.resolve(target))


class _Survey:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._index = workspace.index
        self._graph = workspace.graph

    def resolve(self, target: str) -> Scope:
        path = vault_file(self._workspace, target)
        if fact := self._graph.fact(target.removeprefix("^")):
            return self.fact(fact)
        entity = None if target.endswith(".md") else self._graph.entity(target)
        if entity := entity or self._owner_of_page(path):
            return self.entity(entity)
        if entries := self._entries(target, path):
            return self.conversations(entries)
        if not path and (deleted := self._deleted(target)):
            return Scope("conversation", deleted.title, whole={deleted.id: deleted})
        # A name that never earned an entity.
        if not path and target[0].isupper() and not is_common_word(target.lower()):
            scope = self._matching(Scope("words", target, names=Phrases([target])))
            if scope.cuts:
                return scope
        raise self._not_found(target)

    def conversations(self, entries: list[Entry]) -> Scope:
        scope = Scope("conversation", entries[0].title if len(entries) == 1 else entries[0].path)
        scope.whole = {each.id: each for each in self._read(entry.id for entry in entries)}
        # A name that the user gave or merged would keep alive an entity that only this spoke of.
        lost = {
            entity.key
            for id_ in scope.whole
            for name in self._names_in(id_)
            if (entity := self._graph.entity(name)) and entity.key != OWNER and self._only_in(entity, scope)
        }
        scope.decisions = [
            decision
            for decision in self._index.decisions()
            if decision.kind in decisions.ABOUT_NAMES and self._keys(decision.targets) & lost
        ]
        return scope

    def entity(self, entity: Entity) -> Scope:
        if entity.key == OWNER:
            raise MemError("That is you. Forget single facts or conversations, or delete the whole vault.")
        everywhere, nearby = entity_phrases(self._graph, entity, self._index.owner)
        scope = self._matching(Scope("entity", entity.name, names=everywhere))
        appearances = [seen.conversation for seen in self._graph.appearances(entity.key)]
        for conversation in self._read(appearances):
            self._cut_matches(scope, conversation, nearby)
        for facts in (
            self._graph.facts(entity.key, history=True),
            self._graph.facts(naming=entity.key, history=True),
        ):
            scope.claims.update(claim for fact in facts for claim in _claims_of(fact))
            appearances += [support.conversation for fact in facts for support in fact.supports]
        # Rejected and corrected claims are in no list of facts.
        for claim in self._claims_in({*appearances, *scope.cuts}):
            if claim.id in scope.claims or entity.key in self._keys([claim.subject, claim.value]):
                self._cut_claim(scope, claim)
        for cut in scope.cuts.values() if entity.type == "person" else ():
            follow_pronouns(cut)
        scope.decisions += [
            decision
            for decision in self._index.decisions()
            if decision.kind in _WORDED and entity.key in self._keys(_words_of(decision))
        ]
        scope.pages = [*filter(None, [entity.page]), *self._redirects_to(entity)]
        return scope

    def fact(self, fact: Fact) -> Scope:
        scope = Scope("fact", fact.text, claims=set(_claims_of(fact)))
        ids = {support.conversation for support in (*fact.supports, *fact.closed_by)}
        later = [each for each in self._graph.history(fact) if each.previous == fact.value]
        claims = list(self._claims_in(ids))
        values = {bare(claim.value) for claim in claims if claim.id in fact.claims}
        values = {*values, bare(fact.value)} if not fact.id.endswith(FORMER) else {fact.value}
        scope.value = Phrases(value for value in values if len(value) >= _SHORTEST_TELLING_VALUE)
        for claim in claims:
            if claim.id in scope.claims:
                self._cut_claim(scope, claim)
        # "I moved from Perth to Oslo" states the former home too.
        for claim in self._claims_in({support.conversation for each in later for support in each.supports}):
            if claim.previous and scope.value(claim.previous) and any(claim.id in f.claims for f in later):
                self._cut_claim(scope, claim)
        for cut in list(scope.cuts.values()):
            self._cut_matches(scope, cut.conversation, scope.value, _echoes(cut, fact.value))
        return scope

    def words(self, phrase: str) -> Scope:
        scope = self._matching(Scope("words", phrase, names=Phrases([phrase])))
        if not scope.cuts and not scope.decisions:
            if not history_holds(self._workspace.vault, phrase):
                raise NotFoundError(f"Nothing in the vault says {phrase!r}.")
            scope.only_in_history = True
        entity = self._graph.entity(phrase)
        if entity and entity.key != OWNER and entity.page and scope.names(entity.name):
            scope.pages = [entity.page, *self._redirects_to(entity)]
        return scope

    def finish(self, scope: Scope) -> Scope:
        """Adds what derives from the words that go."""
        for claim in list(self._claims_in(scope.cuts)):
            if any(map(scope.names, (claim.subject, claim.value, claim.previous or ""))):
                self._cut_claim(scope, claim)
        for id_, cut in list(scope.cuts.items()):
            if title_repeats(cut):
                cut.spans[TITLE].add((0, len(cut.conversation.title)))
            if leaves_nothing(cut) and not cut.conversation.own:
                scope.whole[id_] = scope.cuts.pop(id_).conversation
        for claim in self._claims_in([*scope.whole, *scope.cuts]):
            if claim.conversation in scope.whole or scope.cuts[claim.conversation].covers(claim):
                scope.claims.add(claim.id)
        chosen = {decision.id for decision in scope.decisions}
        everything = self._index.decisions()
        for decision in everything:
            stated = decisions.stated_fact_id(decision)
            if decision.kind == decisions.STATE and (stated in scope.claims or decision.id in chosen):
                scope.claims.add(stated)
                chosen.add(decision.id)
        scope.claims |= {claim + FORMER for claim in scope.claims}
        scope.decisions = [
            decision
            for decision in everything
            if decision.id in chosen
            or (decision.kind == decisions.CORRECT and scope.claims.issuperset(decision.targets))
        ]
        return scope

    def _matching(self, scope: Scope) -> Scope:
        for conversation in self._read(entry.id for entry in self._index.entries()):
            self._cut_matches(scope, conversation, scope.names)
        scope.decisions += [
            decision
            for decision in self._index.decisions()
            if decision.kind in _WORDED and any(map(scope.names, _words_of(decision)))
        ]
        return scope

    def _cut_matches(
        self, scope: Scope, conversation: Conversation, phrases: Phrases, turns: Sequence[Turn] | None = None
    ) -> None:
        cut = scope.cuts.get(conversation.id) or Cut(conversation)
        if phrases(conversation.title):
            cut.spans[TITLE].add((0, len(conversation.title)))
        for turn in conversation.turns if turns is None else turns:
            if turn.speaker != turn.role and phrases(turn.speaker):
                cut.speakers.add(turn.speaker)
                cut.spans[turn.id].add((0, len(turn.text)))
            elif matches := list(phrases.spans(turn.text)):
                cut.spans[turn.id].update(sentences_around(turn.text, matches))
        if cut.spans:
            scope.cuts[conversation.id] = cut

    def _cut_claim(self, scope: Scope, claim: Claim) -> None:
        for conversation in self._read([] if claim.conversation in scope.cuts else [claim.conversation]):
            scope.cuts[conversation.id] = Cut(conversation)
        cut = scope.cuts.get(claim.conversation)
        for turn in cut.conversation.turns if cut else ():
            # The same words may stand in the conversation twice, or have been moved by an edit.
            copies = [found.span() for found in re.finditer(re.escape(claim.quote), turn.text)]
            if cut and copies and (turn.id == claim.turn or len(claim.quote) > 20):
                cut.spans[turn.id].update(sentences_around(turn.text, copies))

    def _entries(self, target: str, path: str | None) -> list[Entry]:
        if path:
            return self._index.entries_at(path)
        entry = self._index.find(target)
        if entry is None:
            return []
        namesakes = [each for each in self._index.entries() if each.title.casefold() == target.casefold()]
        if len(namesakes) > 1:
            paths = ", ".join(each.path for each in namesakes[-5:])
            raise MemError(f"{len(namesakes)} conversations have that title. Name one by its path: {paths}")
        return [entry]

    def _deleted(self, path: str) -> Conversation | None:
        """One that was deleted by hand or by `undo`, and so lives on in git's history."""
        if not (path.endswith(".md") and is_memory(path)):
            return None
        conversation = parse_conversation(path, last_readable(self._workspace.vault, path) or b"")
        if conversation is None or self._index.entry(conversation.id):
            return None
        return None if Forgettings(self._index.decisions(FORGET)).is_gone(conversation.id) else conversation

    def _not_found(self, target: str) -> NotFoundError:
        lines = [f"No conversation, entity or fact goes by {target!r}."]
        lines += [
            f"  mem forget {fact.id}  # {fact.text}" for fact in self._graph.find_facts(target, limit=3)
        ]
        return NotFoundError("\n".join([*lines, "To remove every sentence with these words, add --words."]))

    def _owner_of_page(self, path: str | None) -> Entity | None:
        manifest = read_manifest(split_page(self._workspace.vault.read_text(path) or "")) if path else None
        return self._graph.entity(manifest.name) if manifest and manifest.kind == "entity" else None

    def _redirects_to(self, entity: Entity) -> Iterator[str]:
        vault = self._workspace.vault
        for path in sorted(vault.scan()):
            name = redirect_target(vault.read_text(path) or "") if path.startswith("entities/") else None
            if name and entity.key in self._keys([name]):
                yield path

    def _only_in(self, entity: Entity, scope: Scope) -> bool:
        facts = self._graph.facts(entity.key, history=True)
        sources = [seen.conversation for seen in self._graph.appearances(entity.key)]
        sources += [support.conversation for fact in facts for support in fact.supports]
        return all(source in scope.whole for source in sources)

    def _names_in(self, conversation: str) -> set[str]:
        extraction = self._index.extraction(conversation)
        if extraction is None:
            return set()
        return {*(each.name for each in extraction.mentions), *(each.subject for each in extraction.claims)}

    def _keys(self, names: Iterable[str]) -> set[str]:
        return {entity.key for entity in map(self._graph.entity, names) if entity}

    def _read(self, ids: Iterable[str]) -> Iterator[Conversation]:
        return filter(None, map(self._index.conversation, ids))

    def _claims_in(self, ids: Iterable[str]) -> Iterator[Claim]:
        for extraction in filter(None, map(self._index.extraction, sorted(filter(None, ids)))):
            yield from extraction.claims


def _echoes(cut: Cut, value: str) -> list[Turn]:
    """The assistant's turns that may repeat the fact. Ordinary words count only in the direct reply, or
    forgetting a taste for coffee would empty a whole chat about brewing."""
    ordinary = value.islower() and all(map(is_common_word, value.split()))
    return [
        reply
        for asked, reply in itertools.pairwise(cut.conversation.turns)
        if reply.role == "assistant" and (asked.id in cut.spans or not ordinary)
    ]


def _claims_of(fact: Fact) -> Iterator[str]:
    return (support.claim.removesuffix(FORMER) for support in (*fact.supports, *fact.closed_by))


def _words_of(decision: Decision) -> list[str]:
    names = decision.targets if decision.kind in decisions.ABOUT_NAMES else ()
    return [*names, *(decision.details[key] for key in _WORDED_DETAILS if key in decision.details)]
