"""Brings the remote's commits into the vault, across a purge too."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memcli.errors import VaultError
from memcli.vault.commits import commit_message
from memcli.vault.git import Git
from memcli.vault.history.checkout import move_to
from memcli.vault.history.objects import Tree, differences, index_lines, read_objects, read_tree
from memcli.vault.history.rewrite import PURGE, WAS_TRAILER, former_name
from memcli.vault.history.text_merge import Keep
from memcli.vault.history.tree_merge import TreeMerge
from memcli.vault.names import SETTINGS
from memcli.vault.parse import decode
from memcli.vault.settings import read_settings
from memcli.vault.vault import Vault

_WAS = re.compile(rf"^{WAS_TRAILER}: (\w+)$", re.MULTILINE)
_CONFLICTS_SHOWN = 10
_FILES_OF_A_NEW_REPOSITORY = 3


@dataclass(frozen=True, slots=True)
class Divergence:
    """How the vault and the remote stand to each other."""

    ours: str
    theirs: str
    purged_here: bool
    """The remote lacks a purge that this vault has had."""
    purged_there: bool

    @classmethod
    def between(cls, git: Git, theirs: str) -> Divergence:
        ours = git.text("rev-parse", "HEAD")
        folder = f"decisions/{PURGE}/"
        mine, other = (set(git.text("ls-tree", "--name-only", tip, folder).split()) for tip in (ours, theirs))
        return cls(ours, theirs, bool(mine - other), bool(other - mine))

    @property
    def rewritten(self) -> bool:
        return self.purged_here or self.purged_there


def pull(vault: Vault, state: Divergence, keep: Keep | None, trailers: dict[str, str]) -> set[str]:
    """Needs the lock. Returns the paths that changed here; on a conflict, changes nothing."""
    git = vault.git
    base = (
        _base_across_purge(git, state)
        if state.rewritten
        else git.optional("merge-base", state.ours, state.theirs)
    )
    if base == state.theirs and not state.purged_there:
        return set()
    ours, theirs = read_tree(git, state.ours), read_tree(git, state.theirs)
    _check_format(vault, theirs, related=base is not None)
    if base == state.ours and not state.purged_here:
        return move_to(vault, state.theirs)
    merge = TreeMerge(git, read_tree(git, base), ours, theirs, keep)
    merge.run()
    if merge.conflicts:
        raise VaultError(_instructions(merge.conflicts, state))
    parents = [state.ours, state.theirs]
    if state.rewritten:
        # The side that missed a purge is left out of the ancestry, or its old history would come back.
        merge.blank_pages()
        dropped = parents.pop(0 if state.purged_there else 1)
        trailers = trailers | {WAS_TRAILER: former_name(dropped)}
    message = commit_message("sync", differences(ours, merge.tree), trailers)
    return move_to(vault, _commit(vault, merge.tree, parents, message))


def _base_across_purge(git: Git, state: Divergence) -> str | None:
    """The newest commit that both have, known by the names that it had before being rewritten."""
    older, newer = (state.ours, state.theirs) if state.purged_there else (state.theirs, state.ours)
    known = {name for _, names in _lineage(git, newer) for name in names}
    return next((commit for commit, names in _lineage(git, older) if known & names), None)


def _lineage(git: Git, tip: str) -> Iterable[tuple[str, set[str]]]:
    for entry in git.text("log", "--topo-order", "-z", "--format=%H%n%B", tip, "--").split("\0"):
        if commit := entry.partition("\n")[0]:
            yield commit, {former_name(commit), *_WAS.findall(entry)}


def _check_format(vault: Vault, theirs: Tree, *, related: bool) -> None:
    if SETTINGS in theirs:
        ((_, data),) = read_objects(vault.git, [theirs[SETTINGS].id])
        try:
            read_settings(vault.root / SETTINGS, decode(data))
        except VaultError as error:
            raise VaultError(f"The remote's version of the vault cannot be taken: {error}") from error
    elif not related and len(theirs) > _FILES_OF_A_NEW_REPOSITORY:
        raise VaultError(
            "The remote holds something other than a vault. Check `git remote -v`; nothing was sent."
        )


def _commit(vault: Vault, tree: Tree, parents: list[str], message: str) -> str:
    git, index = vault.git, vault.state / "merge-index"
    env = {"GIT_INDEX_FILE": str(index)}
    for leftover in (index, index.with_suffix(".lock")):
        leftover.unlink(missing_ok=True)
    try:
        git.run("update-index", "-z", "--index-info", stdin=index_lines(tree, len(parents[0])), env=env)
        written = git.text("write-tree", env=env)
    finally:
        index.unlink(missing_ok=True)
    arguments = [word for parent in parents for word in ("-p", parent)]
    return git.text("commit-tree", written, *arguments, stdin=message.encode(), env=git.identity)


def _instructions(conflicts: list[str], state: Divergence) -> str:
    listed = [f"  {path}" for path in conflicts[:_CONFLICTS_SHOWN]]
    if len(conflicts) > _CONFLICTS_SHOWN:
        listed.append(f"  and {len(conflicts) - _CONFLICTS_SHOWN} more")
    return "\n".join(
        [
            "Sync stopped at a conflict: this vault and the remote changed the same lines of",
            *listed,
            "Nothing was changed on either side. To compare them, run in the vault",
            f"  git diff HEAD {state.theirs[:12]} -- FILE",
            "Then choose: `mem sync --keep both`, `--keep mine` or `--keep theirs`.",
        ]
    )
