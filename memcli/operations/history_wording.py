"""Operations in plain words. The words come from the vault as it is now, so nothing forgotten shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from memcli.graph import Fact, decisions
from memcli.operations.workspace import Workspace
from memcli.records import OWNER, Decision, Extraction
from memcli.vault import FORGET, facts_path
from memcli.vault.commits import HAND_EDITS
from memcli.vault.history.objects import read_objects
from memcli.vault.history.operations import FileChange, Operation
from memcli.vault.names import PAGE_FOLDERS, is_memory
from memcli.vault.parse import parse

_FILES_DESCRIBED = 25
_SUMMARIES = {
    "init": "Made the vault",
    "record": "Took in your notes and edits",
    "remember": "Remembered what you stated",
    "fact": "Changed a fact",
    "edit": "Saved an edit",
    "merge": "Merged two entities",
    "split": "Split an entity",
    "rename": "Renamed an entity",
    "review": "Recorded an answer from review",
    "tidy": "Tidied up",
    "forget": "Forgot, as you asked",
    "purge": "Purged forgotten text from the history",
    "enrich": "Let the language model look for facts",
    "reindex": "Read conversations for facts again",
    "sync": "Merged another clone's changes",
    "doctor": "Made repairs",
    "model": "Changed the language model",
}
_ABOUT_NAMES = {
    decisions.MERGE: "Merged {} into {}",
    decisions.KEEP_APART: "Kept {} apart from {}",
    decisions.RENAME: "Renamed {} to {}",
    decisions.ALIAS: "{} also goes by {}",
}
_ABOUT_FACTS = {
    decisions.STATE: "You stated",
    decisions.CORRECT: "Corrected to",
    decisions.END: "Ended",
    decisions.REJECT: "Rejected",
    decisions.CONFIRM: "Confirmed",
    decisions.LAPSE: "Marked as lapsed",
    decisions.DEMOTE: "Ranked lower",
    decisions.SAME: "Merged the duplicates of",
}


@dataclass(frozen=True, slots=True)
class Topic:
    """What a log is narrowed to."""

    ids: frozenset[str]
    paths: frozenset[str]
    entity: str | None

    @classmethod
    def of(
        cls,
        facts: Iterable[Fact],
        *,
        entity: str | None = None,
        paths: Collection[str] = (),
        conversation: str = "",
    ) -> Topic:
        supports = [support for fact in facts for support in (*fact.supports, *fact.closed_by)]
        sources = {conversation} if conversation else {support.conversation for support in supports}
        ids = frozenset(support.claim for support in supports)
        return cls(ids, frozenset([*paths, *map(facts_path, sources)]), entity)


def summary(operation: Operation, reverted: Operation | None = None) -> str:
    if operation.name == "undo":
        return (
            f"Undid the {reverted.name} of {reverted.time:%Y-%m-%d %H:%M}"
            if reverted
            else "Undid an operation"
        )
    if operation.name == HAND_EDITS:
        return f"You changed {_count(len(operation.changes), 'file')} by hand"
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path, change in operation.changes.items():
        if operation.name == "add" and change.new and path.startswith(("conversations/", "notes/")):
            counts["updated" if change.old else "added"][path.partition("s/")[0]] += 1
    phrases = [
        f"{verb} {' and '.join(_count(number, noun) for noun, number in sorted(nouns.items()))}"
        for verb, nouns in sorted(counts.items())
    ]
    if phrases:
        return ", ".join(phrases).capitalize()
    return _SUMMARIES.get(operation.name, f"Ran {operation.name}")


class Narrator:
    def __init__(self, workspace: Workspace, topic: Topic | None = None) -> None:
        self._workspace = workspace
        self._graph = workspace.graph
        self._topic = topic

    def details(self, operation: Operation) -> list[str]:
        if operation.name == "undo":
            return []
        changes = {
            path: change
            for path, change in operation.changes.items()
            if change.new
            and is_memory(path)
            and (not self._topic or path in self._topic.paths or path.startswith("decisions/"))
        }
        facts = [
            (path, change) for path, change in changes.items() if _is_facts(path) and operation.name != FORGET
        ]
        texts = [*self._decisions(changes), *self._files(operation, changes), *self._learned(facts)]
        return list(dict.fromkeys(texts))

    def _files(self, operation: Operation, changes: dict[str, FileChange]) -> Iterator[str]:
        by_hand = operation.name in (HAND_EDITS, "edit")
        lines = []
        for path, change in changes.items():
            if entries := self._workspace.index.entries_at(path):
                is_new = change.old is None and operation.name != FORGET  # Forgetting a title renames a file.
                verb = "Added" if is_new else "Edited" if by_hand else "Updated"
                lines.append(f"{verb} “{' '.join(entries[0].title.split())}” ({path})")
            elif operation.name == HAND_EDITS and path.startswith(PAGE_FOLDERS):
                lines += [f"Edited {path}"] if self._workspace.vault.read_text(path) else []
        yield from lines[:_FILES_DESCRIBED]
        if len(lines) > _FILES_DESCRIBED:
            yield f"… and {_count(len(lines) - _FILES_DESCRIBED, 'more file')}"

    def _decisions(self, paths: Iterable[str]) -> Iterator[str]:
        for path in paths:
            if path.startswith("decisions/") and isinstance(
                record := self._workspace.vault.read(path), Decision
            ):
                yield from self._decision(record)

    def _decision(self, decision: Decision) -> Iterator[str]:
        kind, targets, topic = decision.kind, decision.targets, self._topic
        if kind in decisions.ABOUT_NAMES:
            entities = [entity.key for entity in map(self._graph.entity, targets) if entity]
            if topic is None or topic.entity in entities:
                names = ["you" if name == OWNER else name for name in targets]
                if kind in _ABOUT_NAMES and len(names) == 2:
                    yield _ABOUT_NAMES[kind].format(*names)
                elif names:
                    yield f"Filed {names[0]} as a {decision.details.get('type')}"
        elif kind in _ABOUT_FACTS:
            ids = [decisions.stated_fact_id(decision)] if kind == decisions.STATE else targets
            for fact in filter(None, map(self._graph.fact, ids[:_FILES_DESCRIBED])):
                if (
                    topic is None
                    or topic.ids.intersection(fact.claims)
                    or topic.entity in (fact.entity, *fact.names)
                ):
                    yield f"{_ABOUT_FACTS[kind]}: {fact.text}"
        elif topic is None and kind == decisions.SET_SPACE:
            yield f"Moved {_count(len(targets), 'item')} to {decision.details.get('space')}"
        elif topic is None and kind == FORGET:
            counts = Counter(key.partition(" ")[0] for key in decision.details)
            nouns = {"whole": "conversation", "span": "passage"}
            gone = [_count(counts[key], noun) for key, noun in nouns.items() if counts[key]]
            yield f"Forgot {' and '.join(gone) or 'what you had stated'}"

    def _learned(self, changes: list[tuple[str, FileChange]]) -> Iterator[str]:
        changes = changes if self._topic else changes[:_FILES_DESCRIBED]
        ids = [blob for _, change in changes for blob in (change.old, change.new) if blob]
        records = {blob: parse("", data) for blob, data in read_objects(self._workspace.vault.git, ids)}
        claims = {blob: record.claims for blob, record in records.items() if isinstance(record, Extraction)}
        fresh = []
        for _, change in changes:
            known = {claim.id for claim in claims.get(change.old or "", ())}
            fresh += [claim for claim in claims.get(change.new or "", ()) if claim.id not in known]
        for claim in sorted(fresh, key=lambda claim: (claim.said, claim.position, claim.start)):
            if (not self._topic or claim.id in self._topic.ids) and (fact := self._graph.fact(claim.id)):
                yield _learned(fact, claim.id)


def _learned(fact: Fact, claim: str) -> str:
    if claim not in fact.claims:
        return f"Ended: {fact.text}"
    if claim != fact.id:
        return f"Heard again: {fact.text}"
    return f"Changed: {fact.text} (before: {fact.previous})" if fact.previous else f"Learned: {fact.text}"


def _is_facts(path: str) -> bool:
    return path.startswith("facts/") and path.endswith(".md")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
