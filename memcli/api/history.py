"""The log, undo, sync and the doctor."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from memcli.api.base import Base

if TYPE_CHECKING:
    from memcli.operations.doctor import DoctorReport
    from memcli.operations.history import LogEntry
    from memcli.operations.sync import SyncReport


class History(Base):
    def log(self, name: str | None = None, *, limit: int | None = None) -> list[LogEntry]:
        """What was learned, changed or merged, newest first; all of it, or what concerns one entity, fact
        or conversation."""
        from memcli.operations.history import log

        return log(self._fresh(), name, limit)

    def undo(self, *, dry_run: bool = False, force: bool = False) -> LogEntry:
        """Reverts the last operation and returns it. Each further call goes one operation further back.

        It stops at a file that was edited by hand since, unless `force` is set.
        """
        from memcli.operations.history import undo

        return undo(self._fresh(), dry_run=dry_run, force=force)

    def sync(
        self, *, keep: Literal["mine", "theirs", "both"] | None = None, replace_history: bool = False
    ) -> SyncReport:
        """Pulls, merges and pushes. `keep` settles lines that both sides changed.

        After a purge this raises `RemoteHistoryError` until `replace_history` confirms the forced push.
        """
        from memcli.operations.sync import sync

        return sync(self._fresh(), keep=keep, replace_history=replace_history)

    def doctor(self, fix: bool = False) -> DoctorReport:
        """Checks files, quotes, links, git, the caches and the models; with `fix`, after repairing them."""
        from memcli.operations.doctor import doctor

        return doctor(self._workspace, fix=fix)
