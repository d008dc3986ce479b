"""The language model's pass over conversations. It reads with no lock held, and saves as it goes."""

from __future__ import annotations

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memcli.errors import ModelError
from memcli.extract import worth_reading
from memcli.extract.llm import Findings, merged, read_sentence
from memcli.models.language_model import BadReplyError, ChatModel
from memcli.operations.model import current_model, required_model, unlocked
from memcli.operations.pace import Pace, describe_seconds
from memcli.operations.workspace import Workspace, now
from memcli.records import Conversation, Progress, Turn
from memcli.vault import Transaction

_SAVE_SECONDS = 30.0
_MOST_CALLS_AT_ONCE = 60
_SAMPLED_CONVERSATIONS = 12
_FAILURES_BEFORE_DOUBT = 3
_EASY_SENTENCE = "I live in Oslo."


@dataclass(slots=True)
class EnrichReport:
    model: str | None = None
    conversations: int = 0
    """How many the model has now finished with."""
    model_calls: int = 0
    statements: int = 0
    """The sentences for which a call got a usable reply."""
    kept: int = 0
    """New facts."""
    rejected: int = 0
    """Proposals that their sentences do not bear out."""
    duplicates: int = 0
    aliases: int = 0
    failed: int = 0
    """Calls with no usable reply. Their sentences are left to do."""
    remaining: int = 0
    """Conversations that are left to do."""
    seconds_left: float = 0.0
    """An estimate for those."""
    problem: str | None = None
    """The fault that cut the pass short, or left sentences unread."""


@dataclass(frozen=True, slots=True)
class Backlog:
    """The conversations that the model has not finished with, newest first, and their unread characters."""

    sizes: dict[str, int]
    calls_a_character: float

    @classmethod
    def find(cls, workspace: Workspace, ids: Sequence[str] | None = None) -> Backlog:
        """The calls are estimated from a sample, since choosing a whole archive's sentences takes minutes."""
        index, sizes = workspace.index, _unread_sizes(workspace, ids)
        sample = list(sizes)[:: len(sizes) // _SAMPLED_CONVERSATIONS + 1]
        calls = sum(
            len(_unread_sentences(workspace, c)) for c in filter(None, map(index.conversation, sample))
        )
        return cls(sizes, calls / max(sum(sizes[id_] for id_ in sample), 1))

    def calls(self, ids: Sequence[str] | None = None) -> int:
        sizes = self.sizes.values() if ids is None else (self.sizes[id_] for id_ in ids)
        return round(self.calls_a_character * sum(sizes))


def enrich(
    workspace: Workspace, *, limit: int | None = None, dry_run: bool = False, progress: Progress | None = None
) -> EnrichReport:
    """A fault of the model ends in one notice and the report's `problem`; it is never raised."""
    try:
        model = required_model(workspace)
    except ModelError as error:
        workspace.notify(str(error))
        return EnrichReport(remaining=len(_unread_sizes(workspace, None)), problem=str(error))
    if not dry_run and workspace.has_hand_edits():
        with workspace.writing("enrich"):
            pass  # New and edited notes get the rules' facts first.
    return _work_off(workspace, model, Backlog.find(workspace), 0 if dry_run else limit, progress, None)


def enrich_added(
    workspace: Workspace, ids: Sequence[str], run_id: str, progress: Progress | None
) -> EnrichReport | None:
    """Reads one session at once, as part of the same step for `undo`. For more, it only gives an estimate."""
    try:
        if not (model := current_model(workspace)):
            return None
    except ModelError as error:
        workspace.notify(f"{error} The embedded models found the facts; `mem enrich` can add more later.")
        return EnrichReport(remaining=len(ids), problem=str(error))
    backlog = Backlog.find(workspace, ids)
    at_once = len(ids) == 1 and backlog.calls() <= _MOST_CALLS_AT_ONCE
    return _work_off(workspace, model, backlog, None if at_once else 0, progress, run_id)


def _work_off(
    workspace: Workspace,
    model: ChatModel,
    backlog: Backlog,
    limit: int | None,
    progress: Progress | None,
    run_id: str | None,
) -> EnrichReport:
    ids = list(backlog.sizes)[:limit]
    run = _Run(workspace, model, run_id or uuid.uuid4().hex[:12], backlog.calls(ids), progress)
    try:
        for id_ in ids:
            run.read(id_)
    except ModelError as error:
        run.report.problem = str(error)
    except KeyboardInterrupt:
        if not run.saving:
            run.save()
            workspace.notify("Stopped. What the model found is saved; `mem enrich` goes on from there.")
        raise
    run.save()
    report, left = run.report, [id_ for id_ in backlog.sizes if id_ not in run.finished]
    report.conversations, report.remaining = len(run.finished), len(left)
    report.seconds_left = round(run.pace.seconds * backlog.calls(left))
    if report.problem:
        workspace.notify(f"{report.problem} Nothing is lost: `mem enrich` will read what is left.")
    return report


@dataclass(slots=True)
class _Reading:
    """Work on one conversation that is not saved yet."""

    conversation: Conversation
    owed: dict[str, set[int]]
    """By turn id, where the sentences begin that are still to be read."""
    found: list[tuple[Turn, int, Findings]] = field(default_factory=list)


class _Run:
    def __init__(
        self, workspace: Workspace, model: ChatModel, id_: str, calls: int, progress: Progress | None
    ) -> None:
        self.report = EnrichReport(model.name)
        self.pace = Pace(workspace.models.folder, model.name)
        self.finished: set[str] = set()
        self.saving = False
        self._workspace = workspace
        self._model = model
        self._id = id_
        self._expected_calls = calls
        self._progress = progress
        self._learned = now()
        self._unsaved: dict[str, _Reading] = {}
        self._saved_at = time.monotonic()
        self._failures_in_a_row = 0

    def read(self, conversation_id: str) -> None:
        workspace = self._workspace
        if not (conversation := workspace.index.conversation(conversation_id)):
            return
        self._learned = now()
        sentences = _unread_sentences(workspace, conversation)
        reading = _Reading(conversation, {turn.id: set() for turn in conversation.turns})
        for turn, start, _ in sentences:
            reading.owed[turn.id].add(start)
        for turn, start, end in sentences:
            if findings := self._ask(conversation, turn, start, end):
                reading.found.append((turn, start, findings))
                reading.owed[turn.id].discard(start)
                self._unsaved[conversation_id] = reading
            if time.monotonic() - self._saved_at >= _SAVE_SECONDS:
                self.save()
        if not any(reading.owed.values()):
            self.finished.add(conversation_id)
        if not sentences:
            self._unsaved[conversation_id] = reading  # It can wait for the next commit: nothing is at stake.
        else:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            self.saving = True
            with self._workspace.writing("enrich", self._id) as transaction:
                for reading in self._unsaved.values():
                    self._write(transaction, reading)
            self._unsaved, self.saving = {}, False
            self.pace.save()
        self._saved_at = time.monotonic()

    def _ask(self, conversation: Conversation, turn: Turn, start: int, end: int) -> Findings | None:
        self._show_progress()
        self.report.model_calls += 1
        try:
            with unlocked(self._workspace), self.pace.timing():
                findings = read_sentence(self._model, conversation, turn, start, end, learned=self._learned)
        except BadReplyError as error:
            self.report.failed += 1
            self.report.problem = str(error)
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _FAILURES_BEFORE_DOUBT:
                self._try_an_easy_sentence()
            return None
        self.report.statements += 1
        self._failures_in_a_row = 0
        return findings

    def _try_an_easy_sentence(self) -> None:
        """Raises for a model that can read nothing, whereas a few hard sentences must not block the rest."""
        turn = Turn("user", _EASY_SENTENCE, id="t")
        self.report.model_calls += 1
        with unlocked(self._workspace):
            conversation = Conversation("", "", now().date(), [turn])
            read_sentence(self._model, conversation, turn, 0, len(turn.text), learned=now())
        self._failures_in_a_row = 0

    def _show_progress(self) -> None:
        if self._progress:
            done = self.report.model_calls
            total = max(self._expected_calls, done + 1)
            left = describe_seconds(self.pace.seconds * (total - done))
            self._progress(f"Reading statements with {self._model.name}, {left} left", done, total)

    def _write(self, transaction: Transaction, reading: _Reading) -> None:
        """The conversation may have been edited or forgotten meanwhile; only unchanged turns count."""
        index, found, reading.found = self._workspace.index, reading.found, []
        conversation = index.conversation(reading.conversation.id)
        if not conversation or not (before := index.extraction(conversation.id)):
            return
        intact = _fingerprints(conversation) & _fingerprints(reading.conversation)
        unchanged = {turn_id for turn_id, *_ in intact}
        found = [(turn, start, findings) for turn, start, findings in found if turn.id in unchanged]
        after = merged(before, (findings for _, _, findings in found))
        done = {turn_id for turn_id in unchanged if not reading.owed[turn_id]}.union(before.enriched)
        partial = {*before.enriched, *(_mark(turn, start) for turn, start, _ in found)}
        marks = [turn.id for turn in conversation.turns if turn.id in done and turn.role != "assistant"]
        marks += sorted(mark for mark in partial if "+" in mark and mark.partition("+")[0] not in done)
        transaction.put_extraction(conversation, replace(after, enriched=tuple(marks)))
        kept = len(after.claims) - len(before.claims)
        self.report.kept += kept
        self.report.duplicates += sum(len(findings.claims) for _, _, findings in found) - kept
        self.report.rejected += sum(findings.rejected for _, _, findings in found)
        self.report.aliases += len(after.mentions) - len(before.mentions)


def _fingerprints(conversation: Conversation) -> set[tuple[str, str, str, object]]:
    return {(turn.id, turn.speaker, turn.text, conversation.said_at(turn)) for turn in conversation.turns}


def _mark(turn: Turn, start: int) -> str:
    """Stands for one finished sentence of an unfinished turn: a long note is a single turn."""
    return f"{turn.id}+{start}"


def _marks(workspace: Workspace, conversation_id: str) -> frozenset[str]:
    extraction = workspace.index.extraction(conversation_id)
    return frozenset(extraction.enriched if extraction else ())


def _unread_sizes(workspace: Workspace, ids: Sequence[str] | None) -> dict[str, int]:
    index, sizes = workspace.index, {}
    ids = [entry.id for entry in reversed(index.entries())] if ids is None else ids
    for conversation in filter(None, map(index.conversation, ids)):
        marks = _marks(workspace, conversation.id)
        if unread := [
            turn for turn in conversation.turns if turn.role != "assistant" and turn.id not in marks
        ]:
            sizes[conversation.id] = sum(len(turn.text) + 1 for turn in unread)
    return sizes


def _unread_sentences(workspace: Workspace, conversation: Conversation) -> list[tuple[Turn, int, int]]:
    marks = _marks(workspace, conversation.id)
    return [
        (turn, start, end)
        for turn, start, end in worth_reading(conversation, workspace.models)
        if turn.id not in marks and _mark(turn, start) not in marks
    ]
