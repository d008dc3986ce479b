"""Questions and their answers."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from memcli.api.base import Base
from memcli.errors import MemError
from memcli.records import Answer

if TYPE_CHECKING:
    from memcli.answer import AskStages, Draft, Scope

_LONGEST_QUESTION = 2000


class Asking(Base):
    def ask(
        self,
        question: str,
        today: dt.date | None = None,
        *,
        explain: bool = False,
        since: dt.date | None = None,
        until: dt.date | None = None,
        space: str | None = None,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        stages: AskStages | None = None,
        use_model: bool = True,
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        """An answer with its sources, or a refusal.

        `since` and `until` limit the evidence by the day it was said. `on_text` receives a language
        model's words as they come; the answer that is returned is the one that stands.
        """
        from memcli.recall.kinds import kind_of

        # The models load while the rest is imported; a list of changes needs none of them.
        if len(question) <= _LONGEST_QUESTION and kind_of(question, question) != "changes":
            self._workspace.models.warm("embedder", "reranker", "reader")
        from memcli.answer import Scope
        from memcli.operations.model import word_answer

        draft = self.draft(question, today, Scope(since, until, space, as_of, known_at), stages)
        answer = word_answer(self._workspace, draft, on_text) if use_model else draft.answer
        return answer if explain else replace(answer, explanation=[])

    def draft(
        self,
        question: str,
        today: dt.date | None = None,
        scope: Scope | None = None,
        stages: AskStages | None = None,
    ) -> Draft:
        """The embedded models' answer, with the plan, the evidence and the computed facts behind it."""
        from memcli.answer import AskStages, Scope, draft_answer

        if not question.strip():
            raise MemError('The question is empty. Ask one like: mem ask "Where do I live?"')
        if len(question) > _LONGEST_QUESTION:
            raise MemError(
                f"The question is over {_LONGEST_QUESTION:,} characters long. Ask it in a sentence or two."
            )
        workspace = self._fresh()
        return draft_answer(
            question,
            today or dt.date.today(),
            scope or Scope(),
            stages or AskStages(),
            workspace.index,
            workspace.graph,
            workspace.models,
        )
