"""Adds conversations in batches. Each batch is read for facts with no lock held, then committed."""

from __future__ import annotations

import datetime as dt
import itertools
import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from memcli.errors import SourceError
from memcli.graph import decisions
from memcli.importers import Found, ReadOptions, read_bytes, read_path, read_text
from memcli.operations.workspace import Workspace
from memcli.records import Conversation, Extraction, Progress
from memcli.vault import FORGET, Admission, Forgettings, Transaction, admit

if TYPE_CHECKING:
    from memcli.operations.enrich import EnrichReport

_BATCH_CHARACTERS = 4_000_000
_BATCH_CONVERSATIONS = 500
# Early batches are short, so that something can be searched soon; later ones spread the cost of a commit.
_FIRST_BATCH_SECONDS = 20.0
_LONGEST_BATCH_SECONDS = 90.0


@dataclass(frozen=True, slots=True)
class Added:
    id: str
    path: str
    """Empty in a dry run, unless the conversation is already stored."""
    title: str
    date: dt.date
    turns: int
    status: Literal["new", "updated"]


@dataclass(slots=True)
class AddReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    forgotten: int = 0
    """Left out, because the user had them forgotten."""
    turns: int = 0
    facts: int = 0
    masked: int = 0
    skipped: int = 0
    """Files in folders and archives that are plainly not chats or notes."""
    items: list[Added] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    dry_run: bool = False
    run: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    """The commits that share this id are one step for `undo`."""
    enrichment: EnrichReport | None = None
    """What the language model did, or has left to do, if one is in use."""


def read_sources(
    workspace: Workspace, paths: list[Path], text: str | None, data: bytes | None, options: ReadOptions
) -> Iterator[Found]:
    if len(paths) == 1 and text is None and data is None and not paths[0].exists():
        raise SourceError(f"{paths[0]} does not exist. Check the path.")
    root = workspace.vault.root.resolve()

    def is_in_vault(path: Path) -> bool:
        """Markdown there is indexed where it lies; a copy would only double it."""
        return path.resolve().is_relative_to(root) and path.suffix.lower() == ".md"

    return itertools.chain(
        itertools.chain.from_iterable(read_path(path, options, is_in_vault) for path in paths),
        read_text(text, options) if text is not None else (),
        read_bytes(data, "standard input", options) if data is not None else (),
    )


def add(
    workspace: Workspace,
    found: Iterable[Found],
    *,
    space: str | None = None,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> AddReport:
    run = _Run(workspace, space, AddReport(dry_run=dry_run))
    try:
        for number, each in enumerate(found):
            if progress:
                progress("Adding conversations", number, None)
            run.take(each)
    except KeyboardInterrupt:
        if not run.committing:
            run.commit()
            workspace.notify("Stopped. What was read is saved; run the same command to go on.")
        raise
    run.commit()
    return run.report


class _Run:
    def __init__(self, workspace: Workspace, space: str | None, report: AddReport) -> None:
        self.report = report
        self.committing = False
        self._workspace = workspace
        self._space = " ".join((space or "").split()) or None
        self._id = report.run
        self._forgettings = Forgettings(workspace.index.decisions(FORGET))
        self._seconds = _FIRST_BATCH_SECONDS
        self._begin_batch()

    def _begin_batch(self) -> None:
        self._waiting: list[Found] = []
        self._admitted: dict[str, Conversation] = {}
        self._extractions: dict[tuple[str, str], Extraction] = {}
        self._exported: list[dict[str, Any]] = []
        self._moved: list[str] = []
        self._characters = 0
        self._began = time.monotonic()

    def take(self, found: Found) -> None:
        if found.problem:
            self.report.problems.append(f"{found.source}: {found.problem}")
        self.report.skipped += found.skipped
        if found.exported is not None:
            self._exported.append(found.exported)
        if found.conversation is None:
            self._pass_on_notices(found)
            return
        admission = self._admit(found)
        conversation = admission.conversation
        if admission.status in ("unchanged", "forgotten"):
            self._count(found, admission)
            return
        if not self.report.dry_run:
            self._facts(conversation)
        self._waiting.append(found)
        self._characters += sum(len(turn.text) for turn in conversation.turns)
        if (
            self._characters >= _BATCH_CHARACTERS
            or len(self._waiting) >= _BATCH_CONVERSATIONS
            or time.monotonic() - self._began >= self._seconds
        ):
            self.commit()

    def commit(self) -> None:
        self.committing = True
        self._admitted = {}
        if self.report.dry_run:
            for found in self._waiting:
                self._count(found, self._admit(found))
        elif self._waiting or self._exported or self._moved or self._workspace.has_hand_edits():
            with self._workspace.writing("add", self._id) as transaction:
                self._write(transaction)
            self._workspace.models.fetch()
        self._seconds = min(2 * self._seconds, _LONGEST_BATCH_SECONDS)
        self._begin_batch()
        self.committing = False

    def _write(self, transaction: Transaction) -> None:
        # Admitted again under the lock, since another process may have added or forgotten meanwhile.
        self._forgettings = Forgettings(self._workspace.index.decisions(FORGET))
        for found in self._waiting:
            admission = self._admit(found)
            if admission.status in ("new", "updated"):
                stored = transaction.put_conversation(admission.conversation)
                extraction = self._facts(stored)
                transaction.put_extraction(stored, extraction)
                self._admitted[stored.id] = stored
                self.report.facts += len(extraction.claims)
                admission = replace(admission, conversation=stored)
            self._count(found, admission)
        if self._space and self._moved:
            transaction.put_decision(decisions.set_space(self._moved, self._space))
        if self._exported:
            from memcli.operations.export import restore

            self.report.added += restore(self._workspace, transaction, self._exported)

    def _admit(self, found: Found) -> Admission:
        def find(id_: str) -> Conversation | None:
            return self._admitted.get(id_) or self._workspace.index.conversation(id_)

        assert found.conversation is not None
        admission = admit(
            replace(found.conversation, space=self._space or found.conversation.space),
            find,
            self._forgettings,
            forked_from=found.forked_from,
            last_added=self._workspace.vault.last_added_turn,
        )
        if admission.status in ("new", "updated"):
            self._admitted[admission.conversation.id] = admission.conversation
        return admission

    def _facts(self, conversation: Conversation) -> Extraction:
        key = conversation.id, conversation.digest()
        if key not in self._extractions:
            self._extractions[key] = self._workspace.read_facts(conversation)
        return self._extractions[key]

    def _count(self, found: Found, admission: Admission) -> None:
        report, conversation, status = self.report, admission.conversation, admission.status
        if status == "forgotten":
            report.forgotten += 1
            return
        if self._space and status != "new" and self._workspace.graph.space_of(conversation.id) != self._space:
            self._moved.append(conversation.id)
        if status == "unchanged":
            report.unchanged += 1
            return
        report.added += status == "new"
        report.updated += status == "updated"
        report.turns += len(conversation.turns)
        report.masked += found.masked
        self._pass_on_notices(found)
        c = conversation
        report.items.append(Added(c.id, c.path, c.title, c.date, len(c.turns), status))

    def _pass_on_notices(self, found: Found) -> None:
        self.report.notices += [f"{found.source}: {notice}" for notice in found.notices]
