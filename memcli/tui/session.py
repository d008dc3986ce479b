"""The threads on which `Memory` is called, so that the screen never waits for it."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from memcli.errors import MemError
from memcli.records import Notify

if TYPE_CHECKING:
    from memcli import Memory

T = TypeVar("T")


class _Stopped(KeyboardInterrupt):
    """`Memory` treats it as it treats Ctrl-C: an import keeps what it has read."""


class Lane:
    """One thread with a `Memory` of its own. Calls run in turn; one cancelled while waiting never runs."""

    def __init__(self, name: str, open_memory: Callable[[], Memory]) -> None:
        self._open_memory = open_memory
        self._memory: Memory | None = None
        self._thread = ThreadPoolExecutor(1, f"mem-{name}")
        self._calls: set[Future[Any]] = set()
        self._abandoned = threading.Event()

    @property
    def busy(self) -> bool:
        return bool(self._calls)

    async def __call__(self, call: Callable[[Memory], T]) -> T:
        abandoned = threading.Event()
        future = self._thread.submit(self._run, call, abandoned)
        self._calls.add(future)
        future.add_done_callback(self._calls.discard)
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            abandoned.set()
            raise

    def stop_if_cancelled(self) -> None:
        """For the callbacks of a long call: ends the call once its worker has been cancelled."""
        if self._abandoned.is_set():
            raise _Stopped

    def close(self) -> Future[None]:
        closed = self._thread.submit(lambda: self._memory.close() if self._memory else None)
        self._thread.shutdown(wait=False)
        return closed

    def _run(self, call: Callable[[Memory], T], abandoned: threading.Event) -> T:
        self._abandoned = abandoned
        try:
            self._memory = self._memory or self._open_memory()
            return call(self._memory)
        except _Stopped:
            raise MemError("Stopped.") from None


class Session:
    """Four lanes, so that typing and browsing never queue behind an answer or an import."""

    def __init__(self, vault: Path | None, notify: Notify) -> None:
        self._vault = vault
        self._notify = notify
        self.searcher = Lane("search", self._open)
        self.browser = Lane("browse", self._open)
        self.answerer = Lane("answer", self._open)
        self.writer = Lane("write", self._open)

    async def locate(self) -> tuple[Path, bool]:
        """Where the vault belongs, and whether it is there."""

        def locate() -> tuple[Path, bool]:
            from memcli import Memory

            self._vault = Memory.locate(self._vault)
            return self._vault, Memory.exists(self._vault)

        return await asyncio.to_thread(locate)

    async def create(self, owner: str | None) -> None:
        def create() -> None:
            from memcli import Memory

            Memory.create(Memory.locate(self._vault), owner, notify=self._notify).close()

        await asyncio.to_thread(create)

    def close(self, grace: float | None = None) -> bool:
        """Lets a write finish, however long it takes. False if a read is still running after `grace`."""
        reads = [lane.close() for lane in (self.searcher, self.browser, self.answerer)]
        wait([self.writer.close()])
        return not wait(reads, grace).not_done

    def _open(self) -> Memory:
        from memcli import Memory

        return Memory.open(self._vault, notify=self._notify)
