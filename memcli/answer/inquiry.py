"""One question's access to the vault, and the record of what was done to answer it."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from memcli.answer.draft import AskStages, Scope
from memcli.answer.scorer import Judgement
from memcli.answer.statements import Passage, Statement
from memcli.answer.surroundings import Surroundings
from memcli.graph import Fact, Graph
from memcli.index import Index
from memcli.models import Models
from memcli.recall.expand import expand, other_words
from memcli.recall.plan import Plan
from memcli.recall.query import Evidence, Query
from memcli.recall.search import Retriever
from memcli.recall.words import Part, Word
from memcli.records import ASSISTANT, USER, Conversation, Hit, Role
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
_HAND_MADE = 8
_HAND_MADE_COVERAGE = 0.5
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
        self.sureness = 1.0
        """The least chance that a support scorer gave to any part of the answer."""
        self._surroundings = Surroundings(index, graph, scope)
        self._conversation_terms: dict[tuple[str, bool], frozenset[str]] = {}
        self._searches: dict[tuple[object, ...], list[Evidence]] = {}
        self._facts: dict[tuple[str, str], list[Fact]] = {}
        self._weights: dict[Word, float] = {}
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
                expansion=other_words(plan) if self.stages.planner else "",
                depth=depth,
            )
            found = Retriever(self.index, self.models).retrieve(query, self.stages.retrieval)
            self._searches[key] = [*self._stated_directly(plan, found), *found]
        passages = self._surroundings.passages(self._searches[key], limit)
        self.retrieved += [passage for passage in passages if passage not in self.retrieved]
        return passages

    def conversation(self, conversation_id: str) -> Conversation | None:
        return self._surroundings.conversation(conversation_id)

    def facts_at(self, hit: Hit) -> list[Fact]:
        """Those that its turn states or ends; none if the graph is turned off."""
        key = (hit.conversation, hit.turn)
        if key not in self._facts:
            self._facts[key] = self.graph.facts_in(*key) if self.stages.graph else []
        return self._facts[key]

    def time_of(self, hit: Hit) -> dt.datetime:
        """When it was said, to the minute where the source gives that."""
        conversation = self.conversation(hit.conversation)
        turn = (
            next((turn for turn in conversation.turns if turn.id == hit.turn), None) if conversation else None
        )
        return (
            conversation.said_at(turn) if conversation and turn else dt.datetime.combine(hit.date, dt.time())
        )

    def terms_around(self, passage: Passage, *, replies: bool = False) -> frozenset[str]:
        """Every term of its conversation. Unless asked for, the assistant's count only around a reply."""
        key = (passage.hit.conversation, replies or passage.is_reply)
        if key not in self._conversation_terms:
            conversation = self.conversation(key[0])
            turns = conversation.turns if conversation else []
            said = (turn.text for turn in turns if key[1] or turn.role != "assistant")
            self._conversation_terms[key] = frozenset(terms(" ".join([passage.hit.title, *said])))
        return self._conversation_terms[key]

    def is_known(self, word: Word) -> bool:
        """Whether anyone in the vault has ever used the word."""
        return is_among(
            word, [term for term in (*word.terms, *word.stand_ins) if self.index.document_frequency(term)]
        )

    def rarity(self, term: str) -> float:
        """From 0 for a term that every passage has, to 1 for one that only one has."""
        return 1 - math.log(max(self.index.document_frequency(term), 1)) / math.log(self._passages + 2)

    def weight(self, word: Word) -> float:
        if word not in self._weights:
            frequency = min(self.index.document_frequency(term) for term in word.terms)
            self._weights[word] = _PART_WEIGHTS[word.part] * math.log(2 + self._passages / (frequency + 2))
        return self._weights[word]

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

    def _stated_directly(self, plan: Plan, found: Sequence[Evidence]) -> list[Evidence]:
        """Facts that the user added or corrected by hand are in no conversation, and come first."""
        facts = self.graph.find_facts(plan.topic, limit=_HAND_MADE) if self.stages.graph else []
        hits = [hit for fact in facts if fact.confirmed for hit in self.graph.sources(fact) if not hit.path]
        lead = found[0].hit.score if found else 0.0
        return [
            Evidence(replace(hit, score=lead), "user", 0, {})
            for hit in hits
            if self.coverage(plan.words, terms(hit.text)) >= _HAND_MADE_COVERAGE
        ]

    def _by_words(self, plan: Plan, present: Collection[str]) -> float:
        return _NO_WORD + (_EVERY_WORD - _NO_WORD) * self.coverage(plan.words, present)


def is_among(word: Word, present: Collection[str]) -> bool:
    return all(term in present for term in word.terms) or any(term in present for term in word.stand_ins)
