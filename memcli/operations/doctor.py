"""Checks the vault, git, the caches and the models, and repairs what can be repaired."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from memcli.errors import MemError
from memcli.models.store import DEFAULTS
from memcli.operations.doctor_files import Inspection
from memcli.operations.workspace import Workspace
from memcli.vault import git

_FIX = "Run `mem doctor --fix`."


@dataclass(frozen=True, slots=True)
class Finding:
    area: str
    level: Literal["ok", "note", "damaged"]
    """A note is worth knowing, but nothing is broken."""
    text: str


@dataclass(frozen=True, slots=True)
class DoctorReport:
    healthy: bool
    findings: list[Finding]
    fixed: list[str]


def doctor(workspace: Workspace, *, fix: bool = False) -> DoctorReport:
    cache = list(_check_cache(workspace))
    usable = not any(finding.level == "damaged" for finding in cache)
    fixed = _repair(workspace) if fix and usable else []
    findings = [
        *_check_folder(workspace),
        *(_check_files(workspace) if usable else ()),
        *_check_git(workspace),
        *cache,
        *_check_models(workspace),
    ]
    return DoctorReport(all(finding.level != "damaged" for finding in findings), findings, fixed)


def _check_folder(workspace: Workspace) -> Iterator[Finding]:
    vault = workspace.vault
    yield Finding("vault", "ok", f"{vault.root}, format {vault.settings.format}")
    if _is_exposed(workspace):
        yield Finding("vault", "note", f"Other users of this machine can open the folder. {_FIX}")
    if not os.access(vault.root, os.W_OK):
        yield Finding("vault", "note", "The folder is read-only, so nothing can be added.")


def _is_exposed(workspace: Workspace) -> bool:
    return os.name == "posix" and bool(workspace.vault.root.stat().st_mode & 0o077)


def _check_files(workspace: Workspace) -> Iterator[Finding]:
    found = Inspection(workspace)
    for problem in found.unreadable.values():
        yield Finding("files", "damaged", problem)
    for problem in set(workspace.index.problems()) - set(found.unreadable.values()):
        yield Finding("files", "note", problem)
    for path, other in found.duplicates:
        yield Finding(
            "files", "note", f"{path} has the same id as {other}, which is the one read. Delete one."
        )
    for conversation in found.unmasked:
        yield Finding("files", "damaged", f"{conversation.path} holds words that were forgotten. {_FIX}")
    for path in found.orphans:
        yield Finding("files", "note", f"{path} belongs to a conversation that is gone. {_FIX}")
    for path in found.misquoted:
        yield Finding("quotes", "damaged", f"{path} has a quote that its conversation does not. {_FIX}")
    if not found.misquoted:
        yield Finding("quotes", "ok", f"{found.quotes:,} checked against their sources")
    if found.edited:
        yield Finding(
            "quotes", "note", f"New or edited, and not yet read for facts: {_some(found.edited)}. {_FIX}"
        )
    for path, target in found.broken_links:
        yield Finding("links", "damaged", f"{path} links to {target}, which does not exist. {_FIX}")
    if not found.broken_links:
        yield Finding("links", "ok", f"{found.links:,} checked")
    if found.outdated:
        yield Finding("pages", "note", f"Missing or out of date: {_some(found.outdated)}. {_FIX}")


def _check_git(workspace: Workspace) -> Iterator[Finding]:
    vault, repository = workspace.vault, workspace.vault.git
    if not git.installed():
        yield Finding("git", "note", "Not installed, so there is no log, undo or sync.")
        return
    if not repository.usable:
        yield Finding(
            "git", "note", f"The vault is not a git repository, so there is no log, undo or sync. {_FIX}"
        )
        return
    result = repository.call("fsck", "--no-dangling", "--no-progress")
    if result.returncode:
        advice = "The files are the memory: move .git away and run `mem doctor --fix` to start a new history."
        yield Finding("git", "damaged", f"{git.complaint(result)}. {advice}")
        return
    yield Finding("git", "ok", "the history is intact")
    for lock in () if vault.interrupted else repository.locks():
        yield Finding("git", "damaged", f"{lock} blocks commits. If no git program is running, delete it.")
    if repository.unfinished():
        yield Finding("git", "damaged", "A merge or rebase is unfinished; `git status` says how to end it.")
    if waiting := vault.commits.waiting():
        yield Finding("git", "note", f"{len(waiting)} saved operation(s) are waiting to be committed.")


def _check_cache(workspace: Workspace) -> Iterator[Finding]:
    index = workspace.index
    try:
        workspace.refresh()
        if index.column("PRAGMA quick_check") != ["ok"]:
            index.rebuild()
        index.corpus().postings("the")  # Opens every segment; a damaged one makes the cache rebuild itself.
    except MemError as error:
        yield Finding("cache", "damaged", str(error))
    else:
        yield Finding("cache", "ok", str(index.folder))


def _check_models(workspace: Workspace) -> Iterator[Finding]:
    from memcli.operations.model import model_status

    models = workspace.models
    for task in DEFAULTS:
        if models.is_ready(task) or models.name(task).lower() == "none":
            yield Finding("models", "ok", f"{task}: {models.name(task)}")
        else:
            yield Finding("models", "note", f"The {task}, {models.name(task)}, is not downloaded. {_FIX}")
    status = model_status(workspace)
    yield (
        Finding("ollama", "note", status.problem)
        if status.problem
        else Finding("ollama", "ok", status.summary)
    )


def _repair(workspace: Workspace) -> list[str]:
    vault, fixed = workspace.vault, []
    if _is_exposed(workspace):
        vault.root.chmod(0o700)
        fixed.append("Made the folder readable by you alone.")
    if git.installed() and not vault.git.usable:
        vault.start_history()
        fixed.append("Started a git history.")
    if missing := [task for task in DEFAULTS if not workspace.models.is_ready(task)]:
        workspace.models.retry()
        fixed += [f"Downloaded the {task}." for task in missing if workspace.models.is_ready(task)]
    unread = [entry.path for entry in map(workspace.index.entry, workspace.index.unextracted()) if entry]
    with workspace.writing("doctor") as transaction:
        fixed += Inspection(workspace).repair(transaction)
    if unread:
        fixed.append(f"Read for facts: {_some(unread)}.")
    workspace.index.scrub()
    return fixed


def _some(paths: list[str]) -> str:
    return paths[0] + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")
