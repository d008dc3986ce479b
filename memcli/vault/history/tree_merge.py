"""Merges two clones' files: records by what they mean, prose by its lines, generated blocks not at all."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from memcli.records import FORGOTTEN, Conversation, Decision, Extraction, Turn
from memcli.vault import names
from memcli.vault.admission import reconcile, same_conversation
from memcli.vault.conversation_file import write_conversation
from memcli.vault.facts_file import write_facts
from memcli.vault.forgotten import FORGET, Forgettings
from memcli.vault.git import Git
from memcli.vault.history.objects import Blob, Tree, differences, read_objects, store
from memcli.vault.history.text_merge import (
    ConflictError,
    Keep,
    is_page,
    merge_lines,
    merge_page,
    merge_settings,
    users_part,
)
from memcli.vault.identity import candidate_ids
from memcli.vault.parse import decode, encode, parse, parse_conversation, stored_id


class TreeMerge:
    """`tree` is the result, unless there are `conflicts`. No working file is touched."""

    def __init__(self, git: Git, base: Tree, ours: Tree, theirs: Tree, keep: Keep | None) -> None:
        self._git, self._keep = git, keep
        self._base, self._ours, self._theirs = base, ours, theirs
        self._blobs: dict[str, bytes] = {}
        self._conversations: dict[str, Conversation] = {}
        self.tree = dict(ours)
        self.conflicts: list[str] = []
        mine, other = differences(base, ours), differences(base, theirs)
        self._changed = {path for path in mine | other if names.is_memory(path)}
        self._disputed = sorted(mine & other & differences(ours, theirs))
        for path in other - mine:
            self._place(path, theirs.get(path))
        self._forgettings = self._read_forgettings()

    def run(self) -> None:
        self._load(
            tree.get(path) for path in self._disputed for tree in (self._base, self._ours, self._theirs)
        )
        for path in self._disputed:
            try:
                if not path.startswith("facts/"):
                    self._merge_file(path)
            except ConflictError:
                self.conflicts.append(path)
        self._settle_conversations()
        self._settle_facts()

    def blank_pages(self) -> None:
        """For after a purge, when one side's rendered blocks may still hold the purged words."""
        paths = [path for path in self._changed if path.startswith(names.PAGE_FOLDERS)]
        self._load(self.tree.get(path) for path in paths)
        for path in paths:
            self._write(path, users_part(self._read(self.tree, path)))

    def _read_forgettings(self) -> Forgettings:
        files = self._theirs | self.tree
        removed = self._base.keys() - (self._ours.keys() & self._theirs.keys())
        ids = [
            blob.id
            for path, blob in files.items()
            if path.startswith(f"decisions/{FORGET}/") and path not in removed
        ]
        records = (parse("", data) for _, data in read_objects(self._git, ids))
        return Forgettings(record for record in records if isinstance(record, Decision))

    def _merge_file(self, path: str) -> None:
        base, ours, theirs = (self._read(tree, path) for tree in (self._base, self._ours, self._theirs))
        if is_page(ours) or is_page(theirs):
            self._write(path, merge_page(self._git, base, ours, theirs, self._keep))
        elif ours is None or theirs is None:
            self._place(path, self._ours.get(path) or self._theirs.get(path))
        elif path == names.SETTINGS:
            self._write(path, merge_settings(base, ours, theirs, self._keep))
        elif path.startswith("decisions/") and base is None:
            self._write(path, min(ours, theirs))  # The same decision, made twice.
        elif (mine := parse_conversation(path, ours)) and (other := parse_conversation(path, theirs)):
            self._merge_conversation(base, mine, other)
        else:
            self._write(path, merge_lines(self._git, base, ours, theirs, self._keep))

    def _merge_conversation(self, base: bytes | None, mine: Conversation, other: Conversation) -> None:
        path = mine.path
        ours, theirs = self._read(self._ours, path), self._read(self._theirs, path)
        if base is None and not _same(mine, other):
            self._write(path, theirs)
            self._store_apart(mine, ours)
            return None
        before = parse_conversation(path, base) if base else None
        with contextlib.suppress(ConflictError):
            if before:
                return self._write(path, merge_lines(self._git, base, ours, theirs))
        merged = self._combine(before, mine, other)
        self._write(path, encode(write_conversation(merged, decode(ours or b""))))
        return None

    def _combine(self, before: Conversation | None, mine: Conversation, other: Conversation) -> Conversation:
        """Turn by turn, after masking, so that a forgetting never counts as an edit."""
        mine, other = (self._forgettings.apply(side) or side for side in (mine, other))
        before = self._forgettings.apply(before) if before else None
        old, new = ({turn.id: turn for turn in side.turns} if side else {} for side in (before, other))
        kept = [turn for turn in mine.turns if turn.id in new or turn.id not in old]
        mine = replace(
            mine, turns=[self._merge_turn(old.get(turn.id), turn, new.get(turn.id)) for turn in kept]
        )
        for key in ("title", "space", "date"):
            if before and getattr(before, key) == getattr(mine, key):
                mine = replace(mine, **{key: getattr(other, key)})
        ids = {turn.id for turn in mine.turns}
        return (
            reconcile(mine, replace(other, turns=[t for t in other.turns if t.id in ids or t.id not in old]))
            or mine
        )

    def _merge_turn(self, before: Turn | None, mine: Turn, other: Turn | None) -> Turn:
        if other is None or other.text == mine.text:
            return mine
        if before is None and other.text.split() == mine.text.split():
            return mine
        texts = (encode(f"{turn.text}\n") if turn else None for turn in (before, mine, other))
        base, ours, theirs = texts
        return replace(mine, text=decode(merge_lines(self._git, base, ours, theirs, self._keep) or b"")[:-1])

    def _settle_conversations(self) -> None:
        """One file for each id, and no forgotten words in any of them."""
        paths: dict[str, list[str]] = defaultdict(list)
        for path in self._changed & self.tree.keys():
            if not path.startswith(("facts/", "decisions/", *names.PAGE_FOLDERS)):
                paths[self.tree[path].id].append(path)
        by_id: dict[str, list[str]] = defaultdict(list)
        for blob, data in read_objects(self._git, paths):
            if identity := stored_id(data):
                by_id[identity] += paths[blob]
        touched = self._forgettings.touched
        for identity, found in by_id.items():
            if len(found) > 1 or identity in touched or names.facts_path(identity) in self._disputed:
                # The remote's file keeps the id, since other clones may know it already.
                found.sort(key=lambda path: (path not in self._theirs, path))
                try:
                    self._settle_conversation(found)
                except ConflictError:
                    self.conflicts.append(found[0])

    def _settle_conversation(self, paths: list[str]) -> None:
        versions = [
            (parse_conversation(path, data), data) for path in paths if (data := self._read(self.tree, path))
        ]
        kept: Conversation | None = None
        for conversation, data in versions:
            if conversation is None:
                continue
            gone = self._forgettings.is_gone(conversation.id)
            known = conversation.path in self._base
            if gone and (known or self._forgettings.was(conversation)):
                self._place(conversation.path, None)
            elif gone or (kept and not _same(kept, conversation)):
                self._place(conversation.path, None)
                self._store_apart(conversation, data)
            elif kept:
                self._place(conversation.path, None)
                kept = self._combine(None, kept, conversation)
            else:
                kept = conversation
        if kept:
            self._store(self._forgettings.apply(kept) or kept)

    def _store(self, conversation: Conversation) -> None:
        existing = self._read(self.tree, conversation.path) or b""
        if parse_conversation(conversation.path, existing) != conversation:
            if FORGOTTEN in conversation.title:
                self._place(conversation.path, None)
                conversation = replace(conversation, path=self._free_path(conversation))
            self._write(conversation.path, encode(write_conversation(conversation, decode(existing))))
        self._conversations[conversation.id] = conversation

    def _store_apart(self, conversation: Conversation, data: bytes | None) -> None:
        """Gives its next id to a chat that opens like another clone's."""
        taken = self._ours.keys() | self._theirs.keys()
        identity = next(
            candidate
            for candidate in candidate_ids(conversation)
            if candidate != conversation.id and names.facts_path(candidate) not in taken
        )
        renamed = replace(conversation, id=identity)
        self._write(self._free_path(renamed), encode(write_conversation(renamed, decode(data or b""))))

    def _free_path(self, conversation: Conversation) -> str:
        return next(path for path in names.conversation_paths(conversation) if path not in self.tree)

    def _settle_facts(self) -> None:
        forgotten = {names.facts_path(identity) for identity in self._forgettings.touched}
        for path in self._changed:
            if path in forgotten or (path.startswith("facts/") and path in self._disputed):
                sides = (self._ours, self._theirs) if path in self._disputed else (self.tree,)
                self._choose_facts(path, [data for tree in sides if (data := self._read(tree, path))])

    def _choose_facts(self, path: str, versions: list[bytes]) -> None:
        """The version that fits the merged conversation. If none does, it is extracted again later."""
        readable = [
            (record, data) for data in versions if isinstance(record := parse(path, data), Extraction)
        ]
        if not readable or self._forgettings.is_gone(readable[0][0].conversation):
            self._place(path, None)
            return
        conversation = self._conversations.get(readable[0][0].conversation)
        digest = conversation.digest() if conversation else None
        extraction, data = min(
            readable, key=lambda item: (item[0].digest != digest, -len(item[0].enriched), item[1])
        )
        cleaned = self._forgettings.apply_to_facts(extraction, conversation)
        if cleaned == extraction and (conversation is None or extraction.digest == digest):
            self._write(path, data)
        else:
            self._write(path, encode(write_facts(conversation, cleaned)))

    def _load(self, blobs: Iterable[Blob | None]) -> None:
        self._blobs.update(read_objects(self._git, (b.id for b in blobs if b and b.id not in self._blobs)))

    def _read(self, tree: Tree, path: str) -> bytes | None:
        self._load([tree.get(path)])
        return self._blobs.get(tree[path].id) if path in tree else None

    def _write(self, path: str, data: bytes | None) -> None:
        if data != self._read(self.tree, path):
            self._place(path, None if data is None else store(self._git, data))

    def _place(self, path: str, blob: Blob | None) -> None:
        if blob:
            self.tree[path] = blob
        else:
            self.tree.pop(path, None)


def _same(one: Conversation, other: Conversation) -> bool:
    return same_conversation(one, other) or same_conversation(other, one)
