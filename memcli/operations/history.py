"""The audit trail, and undo."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass

from memcli.errors import NotFoundError
from memcli.operations.history_wording import Narrator, Topic, summary
from memcli.operations.rerender import render_again
from memcli.operations.workspace import Workspace
from memcli.records import OWNER
from memcli.vault.history.objects import require_history
from memcli.vault.history.operations import Operation, operations
from memcli.vault.history.revert import last_operation, revert


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One operation. What has been forgotten since is left out of its words."""

    time: dt.datetime
    operation: str
    text: str
    details: list[str]
    """What was added, learned, changed or merged, a line each."""
    commit: str
    undone: bool = False


def log(workspace: Workspace, name: str | None, limit: int | None) -> list[LogEntry]:
    require_history(workspace.vault.git, "The log")
    topic = None if name is None else _topic(workspace, name)
    history = operations(workspace.vault.git, None if topic else limit)
    by_id = {operation.id: operation for operation in history}
    undone = {operation.undoes for operation in history}
    narrator = Narrator(workspace, topic)
    entries: list[LogEntry] = []
    for operation in history:
        details = narrator.details(operation)
        if details or not topic:
            text = summary(operation, by_id.get(operation.undoes or ""))
            entries.append(_entry(operation, text, details, undone=operation.id in undone))
        if len(entries) == limit:
            break
    return entries


def undo(workspace: Workspace, *, dry_run: bool = False, force: bool = False) -> LogEntry:
    """Returns the operation that was, or would be, reverted."""
    require_history(workspace.vault.git, "Undo")
    if dry_run:
        return _described(workspace, last_operation(workspace.vault))
    with workspace.writing("undo") as transaction:
        operation = last_operation(workspace.vault)
        before = _described(workspace, operation)
        render_again(workspace, transaction, revert(workspace.vault, transaction, operation, force=force))
    return _entry(operation, before.text, before.details, undone=True)


def _described(workspace: Workspace, operation: Operation) -> LogEntry:
    return _entry(operation, summary(operation), Narrator(workspace).details(operation))


def _entry(operation: Operation, text: str, details: list[str], *, undone: bool = False) -> LogEntry:
    return LogEntry(operation.time, operation.name, text, details, operation.commit[:10], undone)


def _topic(workspace: Workspace, name: str) -> Topic:
    graph = workspace.graph
    if entity := graph.entity(name):
        facts = graph.facts(entity.key, history=True)
        if entity.key != OWNER:
            facts += graph.facts(naming=entity.key, history=True)
        return Topic.of(facts, entity=entity.key, paths={entity.page or ""})
    if fact := graph.fact(name):
        return Topic.of([fact, *graph.history(fact)])
    if entry := workspace.index.find(name):
        return Topic.of(graph.facts_in(entry.id), paths={entry.path}, conversation=entry.id)
    similar = ", ".join(entity.name for entity in graph.similar_entities(name, 3))
    advice = f"Did you mean {similar}?" if similar else "See `mem entities` and `mem list`."
    raise NotFoundError(f"No entity, fact or conversation goes by {name!r}. {advice}")
