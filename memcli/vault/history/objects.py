"""Trees and blobs, read in bulk."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from memcli.errors import VaultError
from memcli.vault.git import Git, installed, nul_split

_BATCH = 500


class Blob(NamedTuple):
    mode: str
    id: str


Tree = dict[str, Blob]


def require_history(git: Git, purpose: str) -> None:
    if not installed():
        raise VaultError(
            f"{purpose} needs git, which is not installed. Install it, then run `mem doctor --fix`."
        )
    if not git.usable or not git.resolve("HEAD"):
        raise VaultError(f"{purpose} needs a git history, and {git.root} has none. Run `mem doctor --fix`.")


def read_tree(git: Git, commit: str | None) -> Tree:
    tree = {}
    for entry in nul_split(git.run("ls-tree", "-r", "-z", commit)) if commit else ():
        description, _, path = entry.partition("\t")
        mode, _, identity = description.split()
        tree[path] = Blob(mode, identity)
    return tree


def differences(old: Tree, new: Tree) -> set[str]:
    return {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}


def read_objects(git: Git, ids: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The content of each object that exists, a batch at a time so that memory stays bounded."""
    wanted = list(dict.fromkeys(ids))
    for first in range(0, len(wanted), _BATCH):
        output = git.run(
            "cat-file", "--batch", stdin="\n".join(wanted[first : first + _BATCH]).encode() + b"\n"
        )
        position = 0
        while position < len(output):
            end = output.index(b"\n", position)
            identity, *description = output[position:end].decode().split()
            position = end + 1
            if description[-1].isdigit():
                size = int(description[-1])
                yield identity, output[position : position + size]
                position += size + 1


def store(git: Git, data: bytes) -> Blob:
    return Blob("100644", git.text("hash-object", "-w", "--stdin", stdin=data))


def index_lines(changes: Mapping[str, Blob | None], id_length: int) -> bytes:
    """Input for `git update-index -z --index-info`, removals first."""
    removed = Blob("0", "0" * id_length)
    entries = sorted((blob or removed, path) for path, blob in changes.items())
    return b"".join(os.fsencode(f"{blob.mode} {blob.id}\t{path}\0") for blob, path in entries)
