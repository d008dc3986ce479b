"""Pull, merge and push through the user's own git remote."""

from __future__ import annotations

import uuid
from dataclasses import dataclass

from memcli.errors import VaultError
from memcli.operations.rerender import render_again
from memcli.operations.workspace import Workspace
from memcli.vault import FORGET, Transaction
from memcli.vault.history.objects import differences, read_tree, require_history
from memcli.vault.history.pull import Divergence, pull
from memcli.vault.history.purge import purge
from memcli.vault.history.remote import Remote
from memcli.vault.history.rewrite import PURGE, destroy_unreachable
from memcli.vault.history.text_merge import Keep

_ATTEMPTS = 4


class RemoteHistoryError(VaultError):
    """Syncing would replace the remote's history, and the user has not yet agreed to that."""


@dataclass(slots=True)
class SyncReport:
    remote: str
    received: int = 0
    """Files that changed here."""
    sent: int = 0
    """Files that changed on the remote."""
    replayed: bool = False
    """Another clone had purged, so this vault's history gave way to the remote's."""
    replaced: bool = False
    """The remote's history gave way to this vault's."""


def sync(workspace: Workspace, *, keep: Keep | None = None, replace_history: bool = False) -> SyncReport:
    git = workspace.vault.git
    require_history(git, "Sync")
    remote = Remote.of(git)
    report = SyncReport(remote.name)
    run = uuid.uuid4().hex[:12]
    for _ in range(_ATTEMPTS):
        forgotten = workspace.index.decisions(FORGET)
        with workspace.writing("sync", run) as transaction:
            state = _receive(workspace, transaction, remote, report, keep, replace_history)
        if workspace.index.decisions(FORGET) != forgotten:
            workspace.index.scrub()
        if _send(workspace, remote, state, report):
            return report
    raise VaultError("The remote kept changing during the sync. Everything is saved; run `mem sync` again.")


def _receive(
    workspace: Workspace,
    transaction: Transaction,
    remote: Remote,
    report: SyncReport,
    keep: Keep | None,
    replace_history: bool,
) -> Divergence | None:
    vault = workspace.vault
    transaction.checkpoint("record")
    vault.commits.commit_hand_edits(staged_too=True)
    if vault.commits.waiting():
        raise VaultError("git refuses to commit, so there is nothing to sync yet. `mem doctor` says why.")
    theirs = remote.fetch()
    if theirs is None:
        return None
    state = Divergence.between(vault.git, theirs)
    try:
        if state.purged_here and not replace_history:
            raise RemoteHistoryError(
                f"The remote {remote.name} still has the history from before your purge. Syncing replaces "
                "it, and keeps what other clones have added. Run `mem sync --yes` to do that."
            )
        changed = pull(vault, state, keep, transaction.trailers)
    except VaultError:
        if state.purged_here:  # The fetch has brought the purged words back.
            with vault.git.writing():
                destroy_unreachable(vault.git)
        raise
    report.received += len(changed)
    report.replayed |= state.purged_there
    if changed:
        render_again(workspace, transaction, changed)
    return state


def _send(workspace: Workspace, remote: Remote, state: Divergence | None, report: SyncReport) -> bool:
    """False if the remote has moved on since it was fetched."""
    vault, git = workspace.vault, workspace.vault.git
    with vault.locked():
        before = read_tree(git, state.theirs if state else None)
        if state and state.purged_here and state.purged_there:
            # The remote's history was taken over, and it has not had this vault's purges.
            purge(vault, [target for each in workspace.index.decisions(PURGE) for target in each.targets], [])
        replacing = state.theirs if state and state.purged_here else None
        in_step = state is not None and git.resolve("HEAD") == state.theirs
        pushed = in_step or remote.push(replacing)
        if pushed:
            report.sent = len(differences(before, read_tree(git, "HEAD")))
            report.replaced = replacing is not None
        if state and state.rewritten:
            with git.writing():
                destroy_unreachable(git, keep_ref=remote.tracking_ref if pushed else "")
    return pushed
