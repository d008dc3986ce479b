"""One question's access to the vault, and the record of what was done to answer it."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from memcli.answer.draft import AskStages, Scope
from memcli.answer.scorer import Judgement
from memcli.answer.statements import Passage, Statement
from memcli.extract.passages import Passages
from memcli.graph import Graph
from memcli.index import Index
from memcli.models import Models
from memcli.recall.expand import expand
from memcli.recall.plan import Plan
from memcli.recall.query import Evidence, Query
from memcli.recall.search import Retriever
from memcli.recall.words import Part, Word
from memcli.records import ASSISTANT, USER, Conversation, Hit, Role
from memcli.sentences import Span, sentences
from memcli.terms import terms

PEOPLE: tuple[Role, ...] = ("user", "person")

_PART_WEIGHTS: dict[Part, float] = {
    "name": 1.5,
    "owned": 1.2,
    "noun": 1,
    "sought": 0.6,
    "verb": 0.7,
    "other": 0.7,
}
_WIDEST = 20
_LONGEST_PROMPT = 160
_TURNS_OF_PRETENCE = 8
# The reranker's logits run from about -11 to 8; word coverage stands in for them on that scale.
_NO_WORD, _EVERY_WORD = -10.0, 5.0


class Inquiry:
    def __init__(
        self,
        plan: Plan,
        today: dt.date,
        scope: Scope,
        stages: AskStages,
        index: Index,
        graph: Graph,
        models: Models,
    ) -> None:
        self.plan = plan
        self.today = today
        self.scope = scope
        self.stages = stages
        self.index = index
        self.graph = graph
        self.models = models
        self.retrieved: list[Passage] = []
        self.computed: list[str] = []
        self.steps: list[str] = []
        self.judgements: list[Judgement] = []
        self._conversations: dict[str, Conversation | None] = {}
        self._conversation_terms: dict[str, frozenset[str]] = {}
        self._searches: dict[tuple[object, ...], list[Passage]] = {}
        self._relevance: dict[tuple[str, str], float] = {}

    def search(
        self,
        plan: Plan,
        limit: int,
        *,
        roles: Collection[Role] | None = None,
        depth: int | None = None,
        hops: int = 1,
    ) -> list[Passage]:
        """The best passages for the question, or for the part of it that `plan` is about."""
        key = (plan.topic, roles, depth, hops)
        if key not in self._searches:
            scope = self.scope
            query = Query(
                plan.topic,
                limit=_WIDEST,
                today=self.today,
                since=scope.since,
                until=min(filter(None, (scope.until, scope.known_at)), default=None),
                roles=roles,
                conversations=self.graph.conversations_in(scope.space) if scope.space else None,
                period=plan.period,
                boosts=expand(plan, self.graph, hops) if self.stages.graph else {},
                depth=depth,
            )
            found = Retriever(self.index, self.models).retrieve(query, self.stages.retrieval)
            self._searches[key] = [self._passage(evidence) for evidence in found]
        passages = self._searches[key][:limit]
        self.retrieved += [passage for passage in passages if passage not in self.retrieved]
        return passages

    def conversation(self, conversation_id: str) -> Conversation | None:
        if conversation_id not in self._conversations:
            self._conversations[conversation_id] = self.index.conversation(conversation_id)
        return self._conversations[conversation_id]

    def said_at(self, passage: Passage) -> dt.datetime:
        conversation = self.conversation(passage.hit.conversation)
        if not conversation:
            return dt.datetime.combine(passage.hit.date, dt.time())
        return conversation.said_at(conversation.turns[passage.evidence.position])

    def terms_around(self, passage: Passage) -> frozenset[str]:
        """Every term of its conversation; the assistant's count only around its own words."""
        key = f"{passage.hit.conversation} {passage.is_reply}"
        if key not in self._conversation_terms:
            conversation = self.conversation(passage.hit.conversation)
            turns = conversation.turns if conversation else []
            said = (turn.text for turn in turns if passage.is_reply or turn.role != "assistant")
            self._conversation_terms[key] = frozenset(terms(" ".join([passage.hit.title, *said])))
        return self._conversation_terms[key]

    def is_known(self, word: Word) -> bool:
        """Whether anyone in the vault has ever used the word."""
        return all(self.index.document_frequency(term) for term in word.terms)

    def weight(self, word: Word) -> float:
        frequency = min(self.index.document_frequency(term) for term in word.terms)
        return _PART_WEIGHTS[word.part] * math.log(2 + self._passages / (frequency + 2))

    def coverage(self, words: Iterable[Word], present: Collection[str]) -> float:
        """The share of `words` that are among the terms `present`; rare words and names weigh most."""
        weights = [(self.weight(word), is_among(word, present)) for word in words]
        whole = sum(weight for weight, _ in weights)
        return sum(weight for weight, found in weights if found) / whole if whole else 1.0

    def passage_relevance(self, plan: Plan, passage: Passage) -> float:
        logit = passage.evidence.scores.get("reranker")
        return self._by_words(plan, passage.terms) if logit is None else logit

    def relevance(self, plan: Plan, statements: Sequence[Statement]) -> list[float]:
        """How well each sentence, on its own, matches; on the reranker's scale."""
        reranker = self.models.reranker if self.stages.retrieval.reranker else None
        if reranker is None:
            return [self._by_words(plan, statement.terms) for statement in statements]
        texts = [
            s.text if s.hit.speaker in (USER, ASSISTANT) else f"{s.hit.speaker}: {s.text}" for s in statements
        ]
        new = [text for text in dict.fromkeys(texts) if (plan.core, text) not in self._relevance]
        self._relevance |= {
            (plan.core, t): x for t, x in zip(new, reranker.score(plan.core, new), strict=True)
        }
        return [self._relevance[plan.core, text] for text in texts]

    def is_by_subject(self, hit: Hit) -> bool:
        """Whether the person whom the question is about said it. With no such person, anyone will do."""
        subject = self.plan.subject
        if hit.speaker == ASSISTANT:
            return False
        if subject == USER:
            return self.is_owner(hit.speaker) or (not self.index.owner and not self._hears_the_owner)
        return subject is None or hit.speaker == subject

    def is_owner(self, speaker: str) -> bool:
        owner = (self.index.owner or USER).casefold()
        return speaker.casefold() in (USER, owner, *owner.split()[:1])

    @property
    def _hears_the_owner(self) -> bool:
        return any(passage.hit.speaker == USER for passage in self.retrieved)

    @cached_property
    def _passages(self) -> int:
        return len(self.index.corpus())

    def _by_words(self, plan: Plan, present: Collection[str]) -> float:
        return _NO_WORD + (_EVERY_WORD - _NO_WORD) * self.coverage(plan.words, present)

    def _passage(self, evidence: Evidence) -> Passage:
        conversation = self.conversation(evidence.hit.conversation)
        if not conversation:
            return Passage(evidence, "", "", [])
        before = conversation.turns[evidence.position - 1].text if evidence.position else ""
        prompt = _closing_question(before) if evidence.hit.start == 0 else ""
        borrowed = [] if evidence.role == "assistant" else _borrowed(conversation, evidence.position)
        return Passage(evidence, prompt, before, borrowed)


def _closing_question(text: str) -> str:
    asked = [each for each in sentences(text[-2 * _LONGEST_PROMPT :])[-2:] if re.search(r"\?\W*$", each)]
    return asked[-1] if asked and len(asked[-1]) <= _LONGEST_PROMPT else ""


def _borrowed(conversation: Conversation, position: int) -> list[Span]:
    """The turns before it are read too, since a game of pretending outlasts the turn that begins it."""
    reader = Passages(conversation.kind == "note")
    turns = conversation.turns[max(position - _TURNS_OF_PRETENCE, 0) : position + 1]
    return [reader.borrowed(turn.text) for turn in turns if turn.role != "assistant"][-1]


def is_among(word: Word, present: Collection[str]) -> bool:
    return all(term in present for term in word.terms)
