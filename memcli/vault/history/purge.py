"""Removes what was forgotten from git's history, and checks that it is gone."""

from __future__ import annotations

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from memcli.errors import VaultError
from memcli.filenames import safe_name, slug
from memcli.records import FORGOTTEN, Conversation, Decision, Turn, stable_id
from memcli.sentences import sentence_spans, sentences
from memcli.vault import names
from memcli.vault.conversation_file import write_conversation
from memcli.vault.forgotten import FORGET, Forgettings, mask
from memcli.vault.git import nul_split
from memcli.vault.history.objects import read_objects, read_tree, require_history
from memcli.vault.history.operations import operations
from memcli.vault.history.rewrite import PURGE, Export, destroy_unreachable, restore_stashes
from memcli.vault.history.text_merge import is_page, users_part
from memcli.vault.identity import note_id
from memcli.vault.journal import read_bytes
from memcli.vault.parse import decode, encode, parse_conversation, stored_id

if TYPE_CHECKING:
    from memcli.vault.vault import Vault

_MASKED_RUN = re.compile(f"{FORGOTTEN}+")
_SHORTEST_SENTENCE = 20
_SAMPLE_SENTENCES = 200


@dataclass(frozen=True, slots=True)
class Purged:
    commits: int
    remaining: list[str]
    """Files that still hold some of the words, and so keep them in git too."""


class Phrases:
    """Words to look for, as whole words and in any ASCII letter case."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._needles = sorted(
            {encode(text.strip()).lower() for text in texts} - {b""}, key=len, reverse=True
        )

    def found_in(self, data: bytes) -> bool:
        return any(pattern.search(data) for pattern in self._patterns(data))

    def mask(self, data: bytes) -> bytes:
        for pattern in self._patterns(data):
            data = pattern.sub(lambda match: encode(FORGOTTEN * len(decode(match[0]))), data)
        return data

    def _patterns(self, data: bytes) -> Iterable[re.Pattern[bytes]]:
        lowered = data.lower()
        for needle in self._needles:
            if needle in lowered:
                before = rb"(?<![a-z0-9])" if needle[:1].isalnum() else b""
                after = rb"(?![a-z0-9])" if needle[-1:].isalnum() else b""
                yield re.compile(before + re.escape(needle) + after, re.IGNORECASE)


def history_holds(vault: Vault, phrase: str) -> bool:
    """Whether a conversation or note said it in a version that has since been changed or deleted."""
    if not vault.git.usable:
        return False
    wanted = Phrases([phrase])
    former = {
        change.old
        for operation in operations(vault.git)
        for path, change in operation.changes.items()
        if change.old and names.is_memory(path) and not path.startswith("facts/")
    }
    texts = (users_part(data) or b"" for _, data in read_objects(vault.git, sorted(former)))
    return any(map(wanted.found_in, texts))


def purge(vault: Vault, decision_ids: Sequence[str], words: Sequence[str]) -> Purged:
    """Needs the lock. The working files and the newest commit's tree stay as they are."""
    git = vault.git
    require_history(git, "Purging")
    vault.commits.commit_hand_edits()
    if vault.commits.waiting() or git.unfinished() or git.locks():
        raise VaultError(
            "It is forgotten, but git is busy, so the history still has it. "
            "Run `mem doctor` to see why, then `mem forget --purge`."
        )
    with vault.intending(PURGE, [list(decision_ids), list(words)]):
        return finish(vault, decision_ids, words)


def finish(vault: Vault, decision_ids: Sequence[str], words: Sequence[str]) -> Purged:
    git = vault.git
    records = (vault.read(names.decision_path(Decision(id, FORGET, dt.datetime.min))) for id in decision_ids)
    decisions = [record for record in records if isinstance(record, Decision)]
    with git.writing():
        restore_stashes(git)
        export = Export(git)
        plan = _Plan(vault, decisions, words, export.versions())
        commits = export.rewrite(plan.replacements(), plan.clean_message)
        restore_stashes(git)
    made = dt.datetime.now()
    with vault.changing(PURGE) as transaction:
        identity = stable_id("d", PURGE, git.text("rev-parse", "HEAD"))
        transaction.put_decision(Decision(identity, PURGE, made, tuple(decision_ids)))
    with git.writing():
        destroy_unreachable(git)
    return Purged(commits, plan.verify())


class _Plan:
    """What becomes of each version of each file."""

    def __init__(
        self, vault: Vault, decisions: list[Decision], words: Sequence[str], versions: set[tuple[str, str]]
    ) -> None:
        self._vault, self._git = vault, vault.git
        self._forgettings = Forgettings(decisions)
        self._touched = self._forgettings.touched
        self._facts = {names.facts_path(identity) for identity in self._touched}
        self._current = {path: blob.id for path, blob in read_tree(self._git, "HEAD").items()}
        self._past: dict[str, list[str]] = defaultdict(list)
        for path, blob in sorted(versions):
            if self._current.get(path) != blob and names.is_memory(path) and path != names.SETTINGS:
                self._past[blob].append(path)
        # By name, since a page moves to another folder when its entity's type changes.
        self._removed_names = {path.rpartition("/")[2] for path in self._removed_by(decisions)}
        self._sample: list[str] = []
        stated = [*words, *self._forgotten_words()]
        self._names = Phrases([*words, *map(slug, words), *map(safe_name, words)])
        self._stated = Phrases(stated)
        self._phrases = Phrases([*stated, *sorted(self._sample, key=len)[-_SAMPLE_SENTENCES:]])

    def replacements(self) -> dict[tuple[str, str], bytes | None]:
        return {
            (path, blob): cleaned
            for blob, data in read_objects(self._git, self._past)
            for path in self._past[blob]
            if (cleaned := self._clean(path, data)) != data
        }

    def clean_message(self, message: bytes) -> bytes:
        """`mem`'s own messages hold no memories, and masking a common word in one would break it."""
        return message if b"\nMem-Operation: " in message else self._phrases.mask(message)

    def verify(self) -> list[str]:
        """Reads every object that git still has, reachable or not. Returns the files that hold the words."""
        held = self._held_blobs()
        listed = self._git.text(
            "cat-file", "--batch-all-objects", "--batch-check=%(objectname) %(objecttype)"
        )
        kinds = {line.split()[0]: line.split()[1] for line in listed.splitlines()}
        remaining = {
            path
            for path in self._current
            if self._names.found_in(encode(path)) or self._forgettings.is_gone(note_id(path))
        }
        former_names = self._former_names()
        strays = 0
        for identity, data in read_objects(self._git, kinds):
            if identity in held:
                remaining.update(held[identity] if self._stated.found_in(data) else ())
            elif kinds[identity] == "tree":
                strays += any(name in data for name in former_names)
            elif kinds[identity] == "blob":
                strays += self._phrases.found_in(data) or self._forgettings.is_gone(stored_id(data) or "")
        if strays:
            self._vault.notify(
                f"{strays} old objects still hold the words, in files that mem does not manage or in another "
                "repository that this one borrows from. `git log --all -S WORDS` finds them."
            )
            remaining.add(".git")
        return sorted(remaining)

    def _held_blobs(self) -> dict[str, list[str]]:
        """The paths of each blob that is committed or staged now."""
        held = defaultdict(list)
        for entry in nul_split(self._git.run("ls-files", "--stage", "-z")):
            description, _, path = entry.partition("\t")
            held[description.split()[1]].append(path)
        for path, blob in read_tree(self._git, "HEAD").items():
            held[blob.id].append(path)
        return held

    def _former_names(self) -> set[bytes]:
        """The names of the deleted files, as a tree object spells them."""
        present = {path.rpartition("/")[2] for path in self._current}
        return {encode(f"100644 {name}\0") for name in self._removed_names - present}

    def _removed_by(self, decisions: list[Decision]) -> set[str]:
        """The files that the forgetting itself deleted."""
        paths = set(map(names.decision_path, decisions))
        return {
            path
            for operation in operations(self._git)
            if operation.name == FORGET and paths & operation.changes.keys()
            for path, change in operation.changes.items()
            if change.new is None and path not in self._current
        }

    def _forgotten_words(self) -> set[str]:
        """The decisions hold no words, but the old versions do."""
        words = set()
        for blob, data in read_objects(self._git, self._past):
            path = self._past[blob][0]
            for conversation in self._affected(path, data):
                masked = self._forgettings.apply(conversation)
                if masked is None:
                    said = (text for turn in conversation.turns for text in sentences(turn.text))
                    self._sample += [text for text in said if len(text) >= _SHORTEST_SENTENCE]
                    continue
                for before, after in zip(conversation.turns, masked.turns, strict=True):
                    words |= {
                        before.text[run.start() : run.end()] for run in _MASKED_RUN.finditer(after.text)
                    }
        return {text for text in words if FORGOTTEN not in text and len(text) >= _SHORTEST_SENTENCE // 2}

    def _affected(self, path: str, data: bytes) -> list[Conversation]:
        if identity := stored_id(data):
            conversation = parse_conversation(path, data) if identity in self._touched else None
            return [conversation] if conversation else []
        own = any(identity[0] == "n" for identity in self._touched)
        if own and not path.startswith(("facts/", "decisions/")) and not is_page(data):
            return self._vault.own_entries(path, data, dt.date.today())
        return []

    def _clean(self, path: str, data: bytes) -> bytes | None:
        gone = path not in self._current
        if gone and (path.rpartition("/")[2] in self._removed_names or self._names.found_in(encode(path))):
            return None
        if path in self._facts or (path.startswith("facts/") and self._phrases.found_in(data)):
            return None if gone else read_bytes(self._vault.root / path)
        if (identity := stored_id(data)) in self._touched:
            conversation = parse_conversation(path, data)
            masked = self._forgettings.apply(conversation) if conversation else None
            if gone or masked is None or self._forgettings.is_gone(identity or ""):
                return None
            return self._clean_conversation(masked, data)
        if identity and self._names.found_in(data) and (conversation := parse_conversation(path, data)):
            return self._clean_conversation(conversation, data)
        if is_page(data):
            # A block is derived from many conversations in ways that no search for words would cover.
            prose = users_part(data)
            return prose and self._phrases.mask(prose)
        if any(self._forgettings.apply(entry) is None for entry in self._affected(path, data)) and gone:
            return None
        if path.startswith("decisions/") and not path.startswith(
            (f"decisions/{FORGET}/", f"decisions/{PURGE}/")
        ):
            return None if self._phrases.found_in(data) else data
        return self._phrases.mask(data)

    def _clean_conversation(self, old: Conversation, data: bytes) -> bytes:
        """A sentence since reworded or deleted has no fingerprint in the record, yet says as much."""
        current = parse_conversation(old.path, read_bytes(self._vault.root / old.path) or b"")
        standing = {turn.id: turn.text for turn in current.turns} if current else {}

        def clean(turn: Turn) -> Turn:
            now = standing.get(turn.id, "")
            spans = [
                (start, end)
                for start, end in (() if turn.text == now else sentence_spans(turn.text))
                if (text := turn.text[start:end]) not in now
                and (FORGOTTEN in now or self._names.found_in(encode(text)))
            ]
            return replace(turn, text=mask(turn.text, spans))

        cleaned = replace(old, turns=[clean(turn) for turn in old.turns])
        return self._phrases.mask(encode(write_conversation(cleaned, decode(data))))
