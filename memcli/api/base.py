"""What every part of `Memory` stands on."""

from __future__ import annotations

import functools
import inspect
import sqlite3
from collections.abc import Callable
from typing import Any

from memcli.index import CacheDamagedError
from memcli.operations.workspace import Workspace


class Base:
    """Every public method of a subclass runs alone, so threads may share a `Memory`, and survives a
    damaged cache."""

    _workspace: Workspace

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_"):
                setattr(cls, name, _guarded(member))

    def _fresh(self) -> Workspace:
        """The workspace, with its index brought up to date with the files."""
        self._workspace.refresh()
        return self._workspace


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(self: Base, *arguments: Any, **keywords: Any) -> Any:
        with self._workspace.lock:
            try:
                return method(self, *arguments, **keywords)
            except (CacheDamagedError, sqlite3.DatabaseError) as error:
                self._workspace.index.repair(error)
                return method(self, *arguments, **keywords)

    return guarded
