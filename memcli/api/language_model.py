"""The optional language model, which runs in Ollama."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.api.base import Base
from memcli.errors import MemError
from memcli.records import Progress

if TYPE_CHECKING:
    from memcli.operations.enrich import EnrichReport
    from memcli.operations.model import LanguageModelStatus
    from memcli.operations.model_check import ModelCheck


class LanguageModel(Base):
    def enrich(
        self, limit: int | None = None, *, dry_run: bool = False, progress: Progress | None = None
    ) -> EnrichReport:
        """Has the model read the conversations that it has not read yet, newest first, at most `limit`.

        With no model, or after a fault, the report's `problem` says why work is left. `dry_run` only
        estimates. Other threads and processes can use the vault while the model thinks.
        """
        from memcli.operations.enrich import enrich

        if limit is not None and limit < 0:
            raise MemError(f"The limit is {limit}. Give a number of conversations, or none.")
        return enrich(self._fresh(), limit=limit, dry_run=dry_run, progress=progress)

    def model_status(self) -> LanguageModelStatus:
        from memcli.operations.model import model_status

        return model_status(self._workspace)

    def use_model(self, name: str) -> LanguageModelStatus:
        """Saves the choice in `mem.yaml`: a model's name, `none`, or `auto` for the default."""
        from memcli.operations.model import use_model

        return use_model(self._fresh(), name)

    def pull_model(self, name: str | None = None, *, progress: Progress | None = None) -> str:
        """Has Ollama download a model, by default the chosen or the recommended one. Returns its name."""
        from memcli.operations.model import pull_model

        return pull_model(self._workspace, name, progress)

    def check_model(self, name: str | None = None, *, progress: Progress | None = None) -> ModelCheck:
        """Tries a model, by default the one in use, on a few built-in sentences and questions."""
        from memcli.operations.model import required_model, unlocked
        from memcli.operations.model_check import check_model
        from memcli.operations.pace import Pace

        model = required_model(self._workspace, name)
        with unlocked(self._workspace):
            return check_model(model, Pace(self._workspace.models.folder, model.name), progress)
