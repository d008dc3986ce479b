"""Runs git on the vault's own repository, unaffected by hooks, signing and the caller's environment."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from memcli.errors import VaultError

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "commit.gpgSign=false",
    "push.gpgSign=false",
    "log.showSignature=false",
    "core.autocrlf=false",
    "core.safecrlf=false",
    "core.fsmonitor=false",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "i18n.logOutputEncoding=UTF-8",
    "color.ui=false",
)
_INHERITED = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
]
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_LOCK_RETRIES = (0.05, 0.15, 0.3, 0.5)
_TIMEOUT = 900
_ORPHAN_WAIT = 30


class GitError(VaultError):
    """git failed; the message holds what it said."""


def installed() -> bool:
    return shutil.which("git") is not None


def nul_joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def nul_split(output: bytes) -> list[str]:
    return [os.fsdecode(part) for part in output.split(b"\0") if part]


class Git:
    def __init__(self, root: Path, state: Path) -> None:
        self.root = root
        self._marker = state / "git-running"
        self._marker_descriptor: int | None = None

    @property
    def usable(self) -> bool:
        """False without git, and for a folder that merely lies inside some other repository."""
        return (self.root / ".git").exists() and installed()

    @functools.cached_property
    def directory(self) -> Path:
        plain = self.root / ".git"
        return plain if plain.is_dir() else Path(self.text("rev-parse", "--absolute-git-dir"))

    def call(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Runs git, whatever its exit status."""
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        environment |= {"GIT_CEILING_DIRECTORIES": str(self.root.parent), "LC_ALL": "C", **(env or {})}
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        held = self._marker_descriptor
        try:
            return subprocess.run(
                ["git", "--no-optional-locks", *settings, *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
                timeout=_TIMEOUT,
                pass_fds=() if held is None or sys.platform == "win32" else (held,),
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {arguments[0]} could not run in {self.root}: {error}") from error

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """The output of a command that must succeed. Waits briefly for another program's lock."""
        result = self.call(*arguments, stdin=stdin, env=env)
        for pause in _LOCK_RETRIES:
            if not result.returncode or b".lock': File exists" not in result.stderr:
                break
            time.sleep(pause)
            result = self.call(*arguments, stdin=stdin, env=env)
        if result.returncode:
            raise GitError(f"git {arguments[0]} failed: {complaint(result)}")
        return result.stdout

    def text(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*arguments, stdin=stdin, env=env)).strip()

    def optional(self, *arguments: str) -> str | None:
        """The output of a query, or `None` if git has no answer."""
        result = self.call(*arguments)
        return None if result.returncode else os.fsdecode(result.stdout).strip()

    def resolve(self, revision: str) -> str | None:
        return self.optional("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")

    def init(self) -> None:
        self.run("init", "--quiet", "--template=")

    def unfinished(self) -> bool:
        """Whether the user is in the middle of a merge or rebase, which a commit would conclude."""
        return any((self.directory / name).exists() for name in _UNFINISHED)

    def status(self) -> dict[str, str]:
        """The two status letters of each changed or untracked file."""
        output = self.run("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
        return {entry[3:]: entry[:2] for entry in nul_split(output)}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        listed = nul_joined(f"./{path}" for path in paths)
        return {
            path[2:] for path in nul_split(self.call("check-ignore", "-z", "--stdin", stdin=listed).stdout)
        }

    def commit(self, paths: Collection[str], message: str) -> bool:
        """Commits these files as they are on disk, and nothing else. False if none had changed."""
        if self.unfinished():
            raise GitError("a merge or rebase is in progress")
        with self.writing():
            self.run(
                "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=nul_joined(paths)
            )
            staged = set(nul_split(self.run("diff", "--cached", "--name-only", "--no-renames", "-z")))
            ours = staged.intersection(paths)
            if not ours:
                return False
            command = ["commit", "--quiet", "--cleanup=whitespace", "--message", message]
            # Naming paths costs time for each file of the vault, so only when something else is staged.
            if ours != staged:
                command += ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"]
            listed = nul_joined(sorted(ours)) if ours != staged else b""
            self.run(*command, stdin=listed, env={**self.identity, "GIT_LITERAL_PATHSPECS": "1"})
        return True

    @functools.cached_property
    def identity(self) -> dict[str, str]:
        """Environment that supplies a name and an address, only where the user has set none."""
        configured = self.optional("config", "--get-regexp", r"^user\.(name|email)$") or ""
        return {
            variable: fallback
            for key, fallback in (("name", "mem"), ("email", "mem@localhost"))
            for variable in (f"GIT_AUTHOR_{key.upper()}", f"GIT_COMMITTER_{key.upper()}")
            if f"user.{key} " not in configured and not os.environ.get(variable)
        }

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Leaves a marker while git may hold locks, so that the next run knows whose they are."""
        if self._marker_descriptor is not None:
            yield
            return
        descriptor = os.open(self._marker, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600)
        try:
            _try_lock(descriptor)  # git inherits it, and so holds it even if this process is killed.
            self._marker_descriptor = descriptor
            yield
        except Exception:
            self._marker.unlink(missing_ok=True)
            raise
        finally:
            self._marker_descriptor = None
            os.close(descriptor)
        self._marker.unlink(missing_ok=True)

    @property
    def interrupted(self) -> bool:
        return self._marker.exists()

    def remove_own_locks(self) -> None:
        """After a kill, removes the locks that our git left. Older and later ones are somebody else's."""
        if not self.interrupted:
            return
        with self._marker.open("rb") as marker:
            deadline = time.monotonic() + _ORPHAN_WAIT
            while not _try_lock(marker.fileno()) and time.monotonic() < deadline:
                time.sleep(0.02)
        began = self._marker.stat().st_mtime
        if self.usable and self.locks():
            time.sleep(0.3)  # A live program's lock is gone by now.
            for lock in self.locks():
                with contextlib.suppress(FileNotFoundError):
                    if began <= lock.stat().st_mtime <= began + _TIMEOUT:
                        lock.unlink()
        self._marker.unlink()

    def locks(self) -> list[Path]:
        patterns = ("*.lock", "refs/**/*.lock", "logs/**/*.lock", "objects/*.lock", "objects/info/*.lock")
        return [lock for pattern in patterns for lock in self.directory.glob(pattern)]


def complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    """The gist of what git said."""
    lines = (result.stderr or result.stdout).decode(errors="replace").strip().splitlines()
    errors = [line.partition(" ")[2] for line in lines if line.startswith(("fatal: ", "error: "))]
    return next(iter(errors or lines), f"exit status {result.returncode}").rstrip(".")


def _try_lock(descriptor: int) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True
