"""Carries changes in the vault's files into the catalogue, the segments and the graph."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from memcli.graph import Graph
from memcli.index.catalogue import Catalogue
from memcli.index.passages import conversation_key
from memcli.index.segment import Content
from memcli.index.segments import Segments
from memcli.index.vectors import Floats
from memcli.models import Models
from memcli.pages import page_edits
from memcli.records import Conversation, Decision, Extraction, Progress
from memcli.vault import FORGET, SEEN, Conversations, Forgettings, Page, Record, Unreadable, Vault

Stamp = tuple[int, int]

_SEGMENT_CHARACTERS = 5_000_000
# Beyond this many files, each is read a second time rather than all being held in memory.
_RECORDS_KEPT = 1500


def supported(extraction: Extraction, conversation: Conversation) -> Extraction:
    """Without whatever the conversation, as it reads now, no longer says."""
    if extraction.digest == conversation.digest():
        texts = {turn.id: turn.text for turn in conversation.turns}
        claims = [c for c in extraction.claims if texts.get(c.turn, "")[c.start : c.end] == c.quote]
        return replace(extraction, claims=tuple(claims))
    claims = []
    for claim in extraction.claims:
        for turn in sorted(conversation.turns, key=lambda turn: turn.id != claim.turn):
            in_place = turn.id == claim.turn and turn.text.startswith(claim.quote, claim.start)
            start = claim.start if in_place else turn.text.find(claim.quote)
            if start >= 0 and turn.role != "assistant":
                claims.append(replace(claim, turn=turn.id, start=start, end=start + len(claim.quote)))
                break
    words = "\n".join(turn.text for turn in conversation.turns).casefold()
    mentions = [mention for mention in extraction.mentions if mention.name.casefold() in words]
    return replace(extraction, claims=tuple(claims), mentions=tuple(mentions))


class Update:
    """One pass, inside the caller's SQLite transaction.

    Several files can hold one id, after a copy or a merge; the first by path is the one that counts.
    """

    def __init__(
        self, vault: Vault, catalogue: Catalogue, segments: Segments, graph: Graph, models: Models
    ) -> None:
        self._vault = vault
        self._catalogue = catalogue
        self._db = catalogue.db
        self._segments = segments
        self._graph = graph
        self._models = models
        self._records: dict[str, Record] = {}
        self._conversations: set[str] = set()
        self._decisions: set[str] = set()
        self.problems: list[str] = []

    def apply(self, changes: Mapping[str, Stamp | None], progress: Progress | None) -> None:
        """`changes` holds each changed file's new stamp, or `None` if it is gone."""
        for path, stamp in sorted(changes.items()):
            self._take_in(path, stamp)
        for decision_id in sorted(self._decisions):
            self._update_decision(decision_id)
        self._write_segments(self._updated_contents(progress))
        self.rewrite(self._segments.due_for_merging())
        self._graph.settle()

    def rewrite(self, names: Iterable[str]) -> None:
        """Replaces segments with one that holds only their live conversations."""
        query = "SELECT id FROM conversations WHERE segment = ? ORDER BY id"
        ids = [id_ for name in names for id_ in self._catalogue.column(query, name)]
        conversations = filter(None, map(self._catalogue.conversation, ids))
        self._write_segments(self._content(each, self._extraction(each)) for each in conversations)

    def _take_in(self, path: str, stamp: Stamp | None) -> None:
        for kind, id_ in self._db.execute("SELECT kind, id FROM records WHERE path = ?", (path,)).fetchall():
            self._touch(kind, id_)
        for table in ("files", "records", "problems"):
            self._db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
        if stamp is None:
            return
        self._db.execute("INSERT INTO files VALUES (?, ?, ?)", (path, *stamp))
        held, problems = self._describe(path)
        for kind, id_ in held:
            self._db.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", (kind, id_, path))
            self._touch(kind, id_)
        self._db.executemany("INSERT INTO problems VALUES (?, ?)", [(path, each) for each in problems])
        self.problems += problems

    def _describe(self, path: str) -> tuple[list[tuple[str, str]], list[str]]:
        """The kind and id of each record in a file, and what is wrong with the file."""
        match record := self._read(path):
            case Conversations(conversations, problem):
                return [("conversation", each.id) for each in conversations], [problem] if problem else []
            case Extraction():
                return [("facts", record.conversation)], []
            case Decision():
                return [("decision", record.id)], []
            case Page():
                decisions, problems = self._edits(path, record)
                return [("edit", decision.id) for decision in decisions], problems
            case Unreadable(problem):
                return [], [problem]
        return [], []

    def _edits(self, path: str, page: Page) -> tuple[list[Decision], list[str]]:
        nanoseconds = self._catalogue.column("SELECT modified FROM files WHERE path = ?", path)[0]
        edits = page_edits(path, page.text, dt.datetime.fromtimestamp(nanoseconds // 1000 / 1e6))
        return list(edits.decisions), list(edits.problems)

    def _touch(self, kind: str, id_: str) -> None:
        (self._conversations if kind in ("conversation", "facts") else self._decisions).add(id_)

    def _read(self, path: str) -> Record:
        record = self._records.get(path) or self._vault.read(path)
        if len(self._records) < _RECORDS_KEPT:
            self._records[path] = record
        return record

    def _holder(self, kind: str, id_: str) -> tuple[str, Record | None]:
        path = self._catalogue.path_of(id_, kind)
        return (path, self._read(path)) if path else ("", None)

    def _update_decision(self, decision_id: str) -> None:
        kinds = self._catalogue.column("DELETE FROM decisions WHERE id = ? RETURNING kind", decision_id)
        if kinds:
            self._graph.drop_decision(decision_id)
        _, record = self._holder("decision", decision_id)
        path, page = self._holder("edit", decision_id)
        if not isinstance(record, Decision) and isinstance(page, Page):
            record = next((each for each in self._edits(path, page)[0] if each.id == decision_id), None)
        if isinstance(record, Decision):
            self._catalogue.put_decision(record)
            self._graph.put_decision(record)
            kinds.append(record.kind)
        self._touch_affected(kinds, record if isinstance(record, Decision) else None)

    def _touch_affected(self, kinds: list[str], decision: Decision | None) -> None:
        """Forgettings and first-seen dates change how a conversation reads, though its file is the same."""
        column = self._catalogue.column
        if SEEN in kinds:
            self._conversations.update(
                column("SELECT id FROM conversations WHERE date_source = 'first seen'")
            )
        if FORGET in kinds:
            if column("SELECT 1 FROM segments LIMIT 1"):  # A first build never held the words.
                self._catalogue.set("unscrubbed", "yes")
            self._conversations.update(column("SELECT id FROM conversations WHERE own OR masked"))
            self._conversations.update(
                column(
                    "SELECT id FROM records WHERE kind = 'conversation' EXCEPT SELECT id FROM conversations"
                )
            )
            self._conversations.update(Forgettings([decision] if decision else []).touched)

    def _updated_contents(self, progress: Progress | None) -> Iterator[Content]:
        forgettings = Forgettings(self._catalogue.decisions(FORGET) if self._conversations else [])
        for done, id_ in enumerate(sorted(self._conversations)):
            if progress:
                progress("Indexing", done, len(self._conversations))
            _, record = self._holder("conversation", id_)
            held = record.conversations if isinstance(record, Conversations) else []
            written = next((each for each in held if each.id == id_), None)
            conversation = forgettings.apply(written) if written else None
            if conversation is None:
                self._catalogue.drop_conversation(id_)
                self._graph.drop_extraction(id_)
            elif content := self._update_conversation(conversation, masked=conversation != written):
                yield content

    def _update_conversation(self, conversation: Conversation, *, masked: bool) -> Content | None:
        """Returns what to index anew, unless its segment is still right."""
        extraction = self._extraction(conversation)
        content = self._content(conversation, extraction)
        current = extraction is not None and extraction.digest == conversation.digest()
        segment = self._catalogue.put_conversation(
            conversation,
            key=conversation_key(conversation.id),
            indexed=content.fingerprint(),
            extractor=extraction.extractor if extraction and current else None,
            masked=masked,
        )
        if entry := self._catalogue.entry(conversation.id):
            self._graph.put_extraction(entry, extraction or Extraction(conversation.id, ""))
        return None if segment else content

    def _extraction(self, conversation: Conversation) -> Extraction | None:
        _, record = self._holder("facts", conversation.id)
        return supported(record, conversation) if isinstance(record, Extraction) else None

    def _content(self, conversation: Conversation, extraction: Extraction | None) -> Content:
        return Content(conversation, extraction.claims if extraction else (), self._vectors(conversation))

    def _vectors(self, conversation: Conversation) -> Floats | None:
        names = self._catalogue.column(
            "SELECT segment FROM conversations WHERE id = ? AND digest = ? AND segment IS NOT NULL",
            conversation.id,
            conversation.digest(),
        )
        return self._segments.get(names[0]).vectors_of(conversation.id) if names else None

    def _write_segments(self, contents: Iterable[Content]) -> None:
        batch: list[Content] = []
        size = 0
        for content in contents:
            batch.append(content)
            size += sum(len(turn.text) for turn in content.conversation.turns)
            if size >= _SEGMENT_CHARACTERS:
                self._segments.add(batch, self._models)
                batch, size = [], 0
        if batch:
            self._segments.add(batch, self._models)
        self._segments.drop_unused()
