"""Purging: what was forgotten leaves git's history too."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memcli.operations.workspace import Workspace
from memcli.records import Decision
from memcli.vault.history import purge as history

_FILES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class PurgeReport:
    commits: int
    remaining: list[str]
    """Files that still hold some of the words, such as the user's own notes."""
    remotes: list[str]
    notices: list[str]


def purge(workspace: Workspace, decisions: Sequence[Decision], words: Iterable[str] = ()) -> PurgeReport:
    """Call once the forgetting is committed. `words` are names that no forgotten sentence spells out."""
    vault = workspace.vault
    with vault.locked():
        purged = history.purge(vault, [decision.id for decision in decisions], list(words))
    workspace.refresh()
    workspace.index.scrub()
    remotes = vault.git.text("remote").split()
    notices = [f"Rewrote {purged.commits:,} commits, then searched every object that git still has."]
    if purged.remaining:
        more = len(purged.remaining) - _FILES_SHOWN
        listed = ", ".join(purged.remaining[:_FILES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        notices.append(
            f"Some of the words are still in {listed}, and so in git. "
            "Remove them there, then run `mem forget --purge`."
        )
    else:
        notices.append("Verified: the history no longer has it.")
    notices.append(
        "Other clones and backups keep their copy"
        + (
            f", and so does the remote {remotes[0]} until `mem sync` replaces its history."
            if remotes
            else "."
        )
    )
    return PurgeReport(purged.commits, purged.remaining, remotes, notices)
