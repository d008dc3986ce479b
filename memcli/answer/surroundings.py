"""Sets retrieved evidence in its conversation, and against what the user has decided since."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from memcli.answer.draft import Scope
from memcli.answer.statements import Passage, Retraction
from memcli.extract.passages import Passages
from memcli.graph import Fact, Graph
from memcli.graph.decisions import REJECT
from memcli.graph.views import UNTRUE
from memcli.index import Index
from memcli.recall.query import Evidence
from memcli.records import Conversation, Hit
from memcli.sentences import Span, sentences

_LONGEST_PROMPT = 160
_TURNS_OF_PRETENCE = 8


class Surroundings:
    def __init__(self, index: Index, graph: Graph, scope: Scope) -> None:
        self._index = index
        self._graph = graph
        self._scope = scope
        self._passages: dict[int, Passage] = {}
        self._conversations: dict[str, Conversation | None] = {}

    def conversation(self, conversation_id: str) -> Conversation | None:
        if conversation_id not in self._conversations:
            self._conversations[conversation_id] = self._index.conversation(conversation_id)
        return self._conversations[conversation_id]

    def passages(self, found: Iterable[Evidence], limit: int) -> list[Passage]:
        return list(islice(filter(self._is_in_scope, map(self._known_passage, found)), limit))

    def _known_passage(self, evidence: Evidence) -> Passage:
        """A search is asked for again with a wider limit; its passages keep what was read from them."""
        if id(evidence) not in self._passages:
            self._passages[id(evidence)] = self._passage(evidence)
        return self._passages[id(evidence)]

    def _passage(self, evidence: Evidence) -> Passage:
        conversation = self.conversation(evidence.hit.conversation)
        if not conversation:
            return Passage(evidence, "", "", [], [])
        before = conversation.turns[evidence.position - 1].text if evidence.position else ""
        prompt = _closing_question(before) if evidence.hit.start == 0 else ""
        if evidence.role == "assistant":
            return Passage(evidence, prompt, before, [], [])
        borrowed = _borrowed(conversation, evidence.position)
        return Passage(evidence, prompt, before, borrowed, self._retractions(evidence.hit))

    def _retractions(self, hit: Hit) -> list[Retraction]:
        facts = [*self._graph.facts_in(hit.conversation, hit.turn), *self._rejected]
        return [
            Retraction(support.start, fact.value)
            for fact in facts
            if fact.status in UNTRUE and not fact.disputed
            for support in fact.supports
            if (support.conversation, support.turn) == (hit.conversation, hit.turn)
        ]

    @cached_property
    def _rejected(self) -> list[Fact]:
        targets = (target for decision in self._index.decisions(REJECT) for target in decision.targets)
        return list(filter(None, map(self._graph.fact, targets)))

    def _is_in_scope(self, passage: Passage) -> bool:
        """Only facts record when they were learned, so a conversation with none is judged by its date."""
        as_of, known_at = self._scope.as_of, self._scope.known_at
        if as_of and passage.hit.date > as_of and all(each.day > as_of for each in passage.statements):
            return False
        if not known_at:
            return True
        conversation = passage.hit.conversation
        supports = (each for fact in self._graph.facts_in(conversation) for each in fact.supports)
        learned = (each.learned.date() for each in supports if each.conversation == conversation)
        return min(learned, default=passage.hit.date) <= known_at


def _closing_question(text: str) -> str:
    asked = [each for each in sentences(text[-2 * _LONGEST_PROMPT :])[-2:] if re.search(r"\?\W*$", each)]
    return asked[-1] if asked and len(asked[-1]) <= _LONGEST_PROMPT else ""


def _borrowed(conversation: Conversation, position: int) -> list[Span]:
    """The turns before it are read too, since a game of pretending outlasts the turn that begins it."""
    reader = Passages(conversation.kind == "note")
    turns = conversation.turns[max(position - _TURNS_OF_PRETENCE, 0) : position + 1]
    return [reader.borrowed(turn.text) for turn in turns if turn.role != "assistant"][-1]
