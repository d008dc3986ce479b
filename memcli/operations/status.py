"""What a vault holds, at a glance."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from memcli.models.store import DEFAULTS
from memcli.operations.workspace import Workspace


@dataclass(frozen=True, slots=True)
class ModelStatus:
    task: str
    name: str
    ready: bool


@dataclass(frozen=True, slots=True)
class Status:
    path: Path
    owner: str | None
    format: int
    conversations: int
    turns: int
    first: dt.date | None
    last: dt.date | None
    facts: int
    entities: int
    cache: Path
    models: list[ModelStatus]
    problems: list[str]
    """Files, and lines of pages, that cannot be read."""
    advice: list[str]


def status(workspace: Workspace) -> Status:
    entries, settings, models = workspace.index.entries(), workspace.vault.settings, workspace.models
    return Status(
        path=workspace.vault.root,
        owner=settings.owner,
        format=settings.format,
        conversations=len(entries),
        turns=sum(entry.turns for entry in entries),
        first=entries[0].date if entries else None,
        last=entries[-1].date if entries else None,
        facts=len(workspace.graph.facts(history=True)),
        entities=len(workspace.graph.entities()),
        cache=workspace.index.folder,
        models=[ModelStatus(task, models.name(task), models.is_ready(task)) for task in DEFAULTS],
        problems=workspace.index.problems(),
        advice=_advice(workspace),
    )


def _advice(workspace: Workspace) -> list[str]:
    from memcli.extract import extractor_version

    advice = []
    if workspace.has_hand_edits():
        advice.append("Some notes or edits are not yet recorded; the next command that writes will do it.")
    if workspace.models.is_ready("embedder") and workspace.index.extractors() - {
        extractor_version(workspace.models)
    }:
        advice.append("Some facts come from older rules or models. `mem reindex --facts` reads them again.")
    return advice
