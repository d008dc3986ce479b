"""The one façade: the command line, the TUI and the MCP server call nothing else."""

from __future__ import annotations

import logging
import os
from pathlib import Path
from typing import Self

from memcli.api.adding import Adding
from memcli.api.asking import Asking
from memcli.api.assisting import Assisting
from memcli.api.browsing import Browsing
from memcli.api.correcting import Correcting
from memcli.api.history import History
from memcli.api.language_model import LanguageModel
from memcli.api.reading import Reading
from memcli.api.watching import Watching
from memcli.operations.workspace import Workspace
from memcli.records import Notify
from memcli.vault import Vault, locate

_log = logging.getLogger("memcli")


class Memory(Adding, Reading, Asking, Browsing, Correcting, History, Watching, LanguageModel, Assisting):
    """A vault, opened. Each call first brings the index up to date with the files.

    `notify` receives the notices meant for the user; by default they are logged as warnings.
    """

    def __init__(self, vault: Vault, notify: Notify | None = None) -> None:
        self._workspace = Workspace(vault, notify or _log.warning)

    @classmethod
    def create(
        cls, path: str | os.PathLike[str], owner: str | None = None, *, notify: Notify | None = None
    ) -> Self:
        """Makes a vault. Notes that the folder already holds are indexed where they lie."""
        memory = cls(Vault.create(Path(path).expanduser(), owner), notify)
        memory._workspace.adopt_notes()
        return memory

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None, *, notify: Notify | None = None) -> Self:
        """Opens the vault at `path`, or the one that the command line would use."""
        return cls(Vault.open(cls.locate(path)), notify)

    @staticmethod
    def locate(path: str | os.PathLike[str] | None = None) -> Path:
        """`path`, else $MEM_VAULT, else a vault around the working directory, else ~/mem."""
        return locate(None if path is None else Path(path).expanduser())

    @staticmethod
    def exists(path: str | os.PathLike[str]) -> bool:
        return Vault.exists(Path(path).expanduser())

    @property
    def path(self) -> Path:
        return self._workspace.vault.root

    @property
    def owner(self) -> str | None:
        return self._workspace.vault.settings.owner

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._workspace.index.close()
