"""A vault with its index, graph and models, and the one path that every write takes through them."""

from __future__ import annotations

import datetime as dt
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from memcli.cache import cache_dir
from memcli.extract.proposal import EMBEDDED
from memcli.graph import Graph
from memcli.index import Index
from memcli.models import Models, Task
from memcli.records import Conversation, Decision, Extraction, Notify, Progress
from memcli.vault import Transaction, Vault


def now() -> dt.datetime:
    return dt.datetime.now().replace(microsecond=0)


class Workspace:
    def __init__(self, vault: Vault, notify: Notify) -> None:
        vault.notify = notify
        self.vault = vault
        self.notify = notify
        self.lock = threading.RLock()
        settings = vault.settings
        names: dict[Task, str | None] = {
            "embedder": settings.embedder,
            "reranker": settings.reranker,
            "reader": settings.reader,
        }
        self.models = Models.load(cache_dir(), names, notify)
        self.index = Index(vault, self.models, notify)
        self._writing = False

    @property
    def graph(self) -> Graph:
        return self.index.graph

    def refresh(self) -> None:
        """Brings the index up to date with the files. It never waits for another process's long write."""
        if not self._writing:
            self.vault.recover_if_idle()
        writer_is_busy = not self._writing and self.vault.interrupted
        self.index.refresh(writer_is_busy=writer_is_busy)
        if not (self._writing or writer_is_busy) and self.index.needs_scrubbing:
            self.index.scrub()

    @contextmanager
    def writing(self, operation: str, run: str | None = None) -> Iterator[Transaction]:
        """One operation and one commit. Before it, what the user wrote by hand is recorded in a commit of its
        own; after it, facts and pages are brought into line with what it wrote."""
        with self.vault.transaction(operation, run) as transaction:
            self._writing = True
            try:
                self._record_hand_edits(transaction)
                yield transaction
                self.settle(transaction)
            finally:
                self._writing = False

    def settle(
        self,
        transaction: Transaction,
        recorded: Mapping[str, Sequence[Decision]] | None = None,
        *,
        commit_as: str | None = None,
    ) -> None:
        """Indexes what was written, reads changed conversations for facts, renders pages and commits."""
        from memcli.pages import render_stale

        self.index.refresh(transaction.touched)
        if self._write_facts(transaction, self.index.unextracted()):
            self.index.refresh(transaction.touched)
        stale = self.graph.stale_pages()
        texts: dict[str, str | None] = {}

        def read(path: str) -> str | None:
            return texts.setdefault(path, self.vault.read_text(path))

        put_off = set()
        for path, text in render_stale(self.graph, self.index, read, recorded or {}):
            expect = read(path)
            done = transaction.delete(path, expect) if text is None else transaction.write(path, text, expect)
            if not done:
                put_off.add(path)  # It was saved in an editor just now. The next write takes the edit in.
        self.index.refresh(transaction.touched)
        if commit_as:
            transaction.checkpoint(commit_as)
        else:
            transaction.finish()
        with self.index.transaction():
            self.graph.mark_rendered([key for key in stale if key.path not in put_off])

    def read_facts(self, conversation: Conversation) -> Extraction:
        """Extracts, keeping what an earlier reading has and the rules cannot give again: the day on which
        each fact was learned, and whatever a language model found."""
        from memcli.extract import extract
        from memcli.index.update import supported

        extraction = extract(conversation, self.models, learned=now())
        if (earlier := self.index.extraction(conversation.id)) is None:
            return extraction
        unedited = earlier.digest == extraction.digest
        earlier = supported(earlier, conversation)
        learned = {claim.quote: claim.learned for claim in earlier.claims}
        claims = [replace(c, learned=learned.get(c.quote, c.learned)) for c in extraction.claims]
        ids = {claim.id for claim in claims}
        claims += [c for c in earlier.claims if c.proposer not in EMBEDDED and c.id not in ids]
        mentions = [*extraction.mentions, *(m for m in earlier.mentions if m.proposer not in EMBEDDED)]
        # A note is edited inside its one turn, so that turn has to be read by the model again.
        turns = {turn.id for turn in conversation.turns if unedited or conversation.kind == "chat"}
        enriched = tuple(turn for turn in earlier.enriched if turn in turns)
        return replace(extraction, claims=tuple(claims), mentions=tuple(mentions), enriched=enriched)

    def has_hand_edits(self) -> bool:
        """Whether the user has written anything that the next write has to record."""
        return bool(self.index.unextracted() or self.index.page_edits())

    def adopt_notes(self) -> None:
        """Indexes the notes that a new vault's folder already held."""
        self.refresh()
        if self.has_hand_edits():
            with self.writing("init"):
                pass

    def extract_again(self, progress: Progress | None) -> None:
        with self.writing("reindex") as transaction:
            self._write_facts(transaction, [entry.id for entry in self.index.entries()], progress)

    def _record_hand_edits(self, transaction: Transaction) -> None:
        self.index.refresh()
        edits = self.index.page_edits()
        for decisions in edits.values():
            for decision in decisions:
                transaction.put_decision(decision)
        unread = self.index.unextracted()
        transaction.record_first_seen(filter(None, map(self.index.conversation, unread)))
        if edits or unread:
            self.settle(transaction, edits, commit_as="record")

    def _write_facts(
        self, transaction: Transaction, ids: list[str], progress: Progress | None = None
    ) -> bool:
        for done, conversation in enumerate(filter(None, map(self.index.conversation, ids))):
            if progress:
                progress("Reading for facts", done, len(ids))
            transaction.put_extraction(conversation, self.read_facts(conversation))
        return bool(ids)
