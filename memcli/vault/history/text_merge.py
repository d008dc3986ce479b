"""Three-way merges of single files. `None` stands for a file that does not exist."""

from __future__ import annotations

import datetime as dt
import tempfile
from pathlib import Path
from typing import Literal

from memcli.pages import blank_block, has_prose, page_edits, redirect_target, split_page
from memcli.vault import header
from memcli.vault.git import Git
from memcli.vault.location import template_files
from memcli.vault.names import SETTINGS
from memcli.vault.parse import decode, encode

Keep = Literal["mine", "theirs", "both"]

_RESOLUTIONS: dict[Keep | None, tuple[str, ...]] = {
    None: (),
    "mine": ("--ours",),
    "theirs": ("--theirs",),
    "both": ("--union",),
}


class ConflictError(Exception):
    """Both sides changed the same thing."""


def merge_lines(
    git: Git, base: bytes | None, ours: bytes | None, theirs: bytes | None, keep: Keep | None = None
) -> bytes | None:
    """An edit wins over a deletion."""
    if base in (ours, theirs) or ours == theirs:
        return theirs if base == ours else ours
    if ours is None or theirs is None:
        return theirs if ours is None else ours
    with tempfile.TemporaryDirectory(dir=git.directory) as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, data in zip(files, (ours, base or b"", theirs), strict=True):
            file.write_bytes(data)
        result = git.call("merge-file", "--stdout", *_RESOLUTIONS[keep], *map(str, files))
    if not result.returncode:
        return result.stdout
    if keep in ("mine", "theirs"):  # A binary file.
        return ours if keep == "mine" else theirs
    raise ConflictError


def merge_settings(base: bytes | None, ours: bytes, theirs: bytes, keep: Keep | None) -> bytes:
    """Key by key. Two vaults that were made apart still share the template."""
    try:
        before, mine, other = (
            header.load(decode(data)) for data in (base or template_files()[SETTINGS], ours, theirs)
        )
    except ValueError as error:
        raise ConflictError from error
    changed = [key for key in {**before, **other} if other.get(key) not in (before.get(key), mine.get(key))]
    disputed = [key for key in changed if mine.get(key) != before.get(key)]
    if disputed and keep is None:
        raise ConflictError
    taken = {key: other.get(key) for key in changed if key not in disputed or keep == "theirs"}
    return encode(header.update(decode(ours), taken))


def is_page(data: bytes | None) -> bool:
    return data is not None and b"<!-- mem:" in data and bool(split_page(decode(data)).block)


def users_part(data: bytes | None) -> bytes | None:
    """A page without what rendering can make again; `None` if that leaves nothing."""
    if data is None or not is_page(data) or redirect_target(text := decode(data)):
        return data
    strays = [stray.text for stray in page_edits("", text, dt.datetime.min).strays if stray.fact is None]
    if not strays and not has_prose(text):
        return None
    parts = split_page(blank_block(text))
    begin, _, rest = parts.block.partition("\n")
    return encode(parts.before + "\n".join([begin, *strays, rest]) + parts.after)


def merge_page(
    git: Git, base: bytes | None, ours: bytes | None, theirs: bytes | None, keep: Keep | None = None
) -> bytes | None:
    """Merges the user's text only. The result needs rendering."""
    return merge_lines(git, users_part(base), users_part(ours), users_part(theirs), keep)
