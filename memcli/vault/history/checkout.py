"""Moves the working files to another commit, in a way that a later run can finish."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memcli.errors import VaultError
from memcli.vault.git import nul_joined
from memcli.vault.history.objects import Tree, differences, index_lines, read_objects, read_tree
from memcli.vault.journal import read_bytes

if TYPE_CHECKING:
    from memcli.vault.vault import Vault


def move_to(vault: Vault, commit: str) -> set[str]:
    """Needs the lock. Returns the paths that changed."""
    head = vault.git.text("rev-parse", "HEAD")
    changed = differences(read_tree(vault.git, head), read_tree(vault.git, commit))
    if unsafe := [path for path in changed if {"..", ".git", ".mem"} & set(path.lower().split("/"))]:
        raise VaultError(f"The remote holds {unsafe[0]}, which has no place in a vault. Remove it there.")
    if in_the_way := changed & vault.git.status().keys():
        raise VaultError(
            f"{min(in_the_way)} has uncommitted changes here, and has changed on the remote too. "
            "Commit it or move it away, then run `mem sync` again."
        )
    with vault.intending("checkout", [head, commit]):
        finish(vault, head, commit)
    return changed


def finish(vault: Vault, start: str, goal: str) -> None:
    git = vault.git
    if git.resolve("HEAD") != start:
        return
    old, new = read_tree(git, start), read_tree(git, goal)
    changed = differences(old, new)
    untouched = [path for path, edited in _edits(vault, changed, old, new) if not edited]
    with git.writing():
        listed = index_lines({path: new.get(path) for path in changed}, len(goal))
        git.run("update-index", "-z", "--index-info", stdin=listed)
        for path in untouched:
            if path not in new:
                (vault.root / path).unlink(missing_ok=True)
                with contextlib.suppress(OSError):
                    (vault.root / path).parent.rmdir()
        arriving = nul_joined(path for path in untouched if path in new)
        git.run("checkout-index", "--force", "--index", "-z", "--stdin", stdin=arriving)
        git.run("update-ref", "-m", "mem sync", "HEAD", goal, start)


def _edits(vault: Vault, paths: Iterable[str], old: Tree, new: Tree) -> Iterable[tuple[str, bool]]:
    """For each path, whether the user has saved something there that neither commit holds."""
    dirty = vault.git.status().keys() & set(paths)
    ids = (tree[path].id for path in dirty for tree in (old, new) if path in tree)
    blobs = dict(read_objects(vault.git, ids))
    for path in paths:
        current = read_bytes(vault.root / path) if path in dirty and (vault.root / path).is_file() else None
        before, after = (blobs.get(tree[path].id, b"") if path in tree else b"" for tree in (old, new))
        yield path, current is not None and current != before and not after.startswith(current)
