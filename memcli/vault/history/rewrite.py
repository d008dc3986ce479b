"""Rewrites every commit of the repository, and destroys what is then unreachable."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Iterator, Mapping

from memcli.records import stable_id
from memcli.vault.git import Git

PURGE = "purge"
WAS_TRAILER = "Mem-Was"
"""Lets an older clone find its place in the new history."""

Replacements = Mapping[tuple[str, str], bytes | None]
"""By path and blob id: the content to put there instead, or `None` for no file."""

_FILE_LINE = re.compile(rb"M (\d+) (\w+) (.*)")
_STASHES = "refs/mem-stash/"


def former_name(commit: str) -> str:
    """Not the commit's own id, by which a host might still serve it."""
    return stable_id("w", commit, length=16)


class Export:
    """The whole history as a `git fast-export` stream, without the files' content."""

    def __init__(self, git: Git) -> None:
        self._git = git
        for number, stash in enumerate(
            (git.optional("reflog", "--format=%H", "refs/stash", "--") or "").split()
        ):
            git.run("update-ref", f"{_STASHES}{number:04}", stash)
        self._stream = git.run(
            *("fast-export", "--no-data", "--show-original-ids", "--signed-tags=strip", "--reencode=yes"),
            *(
                "--tag-of-filtered-object=rewrite",
                "--exclude=refs/remotes/*",
                "--exclude=refs/stash",
                "--all",
            ),
        )

    def versions(self) -> set[tuple[str, str]]:
        """Each path and blob id that some commit holds."""
        files = (_FILE_LINE.fullmatch(line) for line, _ in self._commands())
        return {(_unquote(file[3]), file[2].decode()) for file in files if file and file[1].startswith(b"10")}

    def rewrite(self, replacements: Replacements, clean_message: Callable[[bytes], bytes]) -> int:
        """Returns the number of commits."""
        output, commits, was = [], 0, b""
        for line, data in self._commands():
            file = _FILE_LINE.fullmatch(line)
            if line.startswith(b"commit "):
                commits += 1
            if line.startswith(b"original-oid "):
                was = f"{WAS_TRAILER}: {former_name(line.split()[1].decode())}\n".encode()
            elif data is not None:
                message = clean_message(data).rstrip(b"\n")
                in_trailers = message.rpartition(b"\n")[2].startswith(b"Mem-")
                output.append(_data(message + (b"\n" if in_trailers else b"\n\n") + was))
            elif file and (key := (_unquote(file[3]), file[2].decode())) in replacements:
                content = replacements[key]
                output.append(
                    b"D %s\n" % file[3]
                    if content is None
                    else b"M %s inline %s\n%s\n" % (file[1], file[3], _data(content))
                )
            else:
                output.append(line + b"\n")
        # Without `done`, a stream that a kill cut short would pass for the whole history.
        self._git.run("fast-import", "--force", "--quiet", "--done", stdin=b"".join([*output, b"done\n"]))
        return commits

    def _commands(self) -> Iterator[tuple[bytes, bytes | None]]:
        position = 0
        while position < len(self._stream):
            end = self._stream.index(b"\n", position)
            line, position = self._stream[position:end], end + 1
            if line.startswith(b"data "):
                start, position = position, position + int(line[5:])
                yield line, self._stream[start:position]
            else:
                yield line, None


def restore_stashes(git: Git) -> None:
    """The stash is a reflog, which rewriting does not carry over."""
    refs = git.text("for-each-ref", "--sort=-refname", "--format=%(refname)", _STASHES).split()
    if refs:
        git.run("update-ref", "-d", "refs/stash")
    for ref in refs:
        subject = git.text("log", "-1", "--format=%s", ref, "--")
        git.run("update-ref", "--create-reflog", "-m", subject, "refs/stash", ref, env=git.identity)
    for ref in refs:
        git.run("update-ref", "-d", ref)


def destroy_unreachable(git: Git, keep_ref: str = "") -> None:
    """Remote-tracking branches go too, since they lead to the old history; a fetch brings them back."""
    refs = git.text("for-each-ref", "--format=%(refname)").split()
    doomed = [ref for ref in refs if ref.startswith(("refs/remotes/", "refs/original/")) and ref != keep_ref]
    git.run(
        "update-ref", "--no-deref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in doomed).encode()
    )
    logged = [ref for ref in ("HEAD", *refs) if ref not in doomed and ref != "refs/stash"]
    for ref in logged:
        if (git.directory / "logs" / ref).exists():
            git.run("reflog", "expire", "--expire=all", "--expire-unreachable=all", ref)
    for name in ("ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG", "AUTO_MERGE"):
        (git.directory / name).unlink(missing_ok=True)
    for crash_report in git.directory.glob("fast_import_crash_*"):
        crash_report.unlink()
    git.run("update-index", "--clear-resolve-undo", "--no-untracked-cache")  # Both remember old files.
    git.run("gc", "--quiet", "--force", "--prune=now")


def _data(content: bytes) -> bytes:
    return b"data %d\n%s" % (len(content), content)


def _unquote(path: bytes) -> str:
    if path.startswith(b'"'):
        path = codecs.decode(path[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(path)
