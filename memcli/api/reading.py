"""Finding and reading what was said."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from memcli.api.base import Base
from memcli.errors import NotFoundError
from memcli.records import Conversation, Entry, Hit, Period

if TYPE_CHECKING:
    from memcli.operations.status import Status
    from memcli.recall.query import Stages


class Reading(Base):
    def search(
        self,
        query: str,
        limit: int = 10,
        since: dt.date | None = None,
        until: dt.date | None = None,
        today: dt.date | None = None,
        *,
        speaker: str | None = None,
        space: str | None = None,
        keywords_only: bool = False,
        unfinished: bool = False,
        stages: Stages | None = None,
    ) -> list[Hit]:
        """Excerpts, best first. `keywords_only` uses no model, and is quick enough for each keystroke;
        `unfinished` lets the last word be the beginning of one."""
        from memcli.recall.query import KEYWORDS_ONLY, Query, Stages

        stages = KEYWORDS_ONLY if keywords_only else stages or Stages()
        if stages.vectors and stages.reranker:
            self._workspace.models.warm("embedder", "reranker")
        from memcli.recall.search import Retriever

        workspace = self._fresh()
        within = workspace.graph.conversations_in(space) if space else None
        wanted = Query(
            query, limit, today, since, until, speaker, conversations=within, unfinished=unfinished
        )
        return [each.hit for each in Retriever(workspace.index, workspace.models).retrieve(wanted, stages)]

    @staticmethod
    def matches(text: str, query: str, *, unfinished: bool = False) -> list[tuple[int, int]]:
        """Where the words of `query` stand in `text`, for highlighting."""
        from memcli.terms import matching_spans

        return matching_spans(text, query, unfinished=unfinished)

    @staticmethod
    def period(text: str, today: dt.date | None = None) -> Period:
        """The days that a phrase such as "last March" covers."""
        from memcli.dates import parse_period

        return parse_period(text, today or dt.date.today())

    @property
    def questions_file(self) -> Path:
        """Where an interface may keep earlier questions. Forgetting anything deletes it."""
        return self._workspace.index.questions_file

    def entries(
        self, since: dt.date | None = None, until: dt.date | None = None, *, space: str | None = None
    ) -> list[Entry]:
        """Conversations and notes without their words, oldest first."""
        workspace = self._fresh()
        period = Period(since, until)
        within = set(workspace.graph.conversations_in(space)) if space else None
        entries = workspace.index.entries()
        return [each for each in entries if each.date in period and (within is None or each.id in within)]

    def conversations(self) -> list[Conversation]:
        """Every conversation and note, oldest first. In a large vault, `entries` is much lighter."""
        index = self._fresh().index
        return list(filter(None, (index.conversation(entry.id) for entry in index.entries())))

    def conversation(self, name: str) -> Conversation:
        """By id, path (with or without `:line`), file name or title."""
        workspace = self._fresh()
        for candidate in _spellings(name, workspace.vault.root):
            entry = workspace.index.find(candidate)
            if entry and (conversation := workspace.index.conversation(entry.id)):
                return conversation
        raise NotFoundError(f"No conversation goes by {name!r}. `mem list` shows them all.")

    def status(self) -> Status:
        from memcli.operations.status import status

        return status(self._fresh())

    def revision(self) -> str:
        """Differs whenever the vault's files do, whoever changed them."""
        return self._fresh().index.revision()

    def warm(self) -> None:
        """Starts loading the embedded models in the background, so that the first question is quick."""
        self._workspace.models.warm("embedder", "reranker", "reader")


def _spellings(name: str, root: Path) -> Iterator[str]:
    yield name
    path = Path(name.replace("\0", "")).absolute()
    if path.is_relative_to(root):
        yield path.relative_to(root).as_posix()
