"""Retrieved passages and their sentences, with what can be read from each without a model."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from memcli.answer.quantities import Quantity, find_quantities
from memcli.dates import DatePhrase, find_dates
from memcli.extract.clauses import Clause, split_clauses
from memcli.extract.mood import assign_moods
from memcli.extract.retag import retag
from memcli.extract.tagger import tagged
from memcli.extract.tokens import Token
from memcli.recall.query import Evidence
from memcli.recall.words import Word
from memcli.records import Hit
from memcli.sentences import Span, sentence_spans
from memcli.terms import terms


@dataclass(eq=False)
class Passage:
    evidence: Evidence
    prompt: str
    """The question that it replies to, if the turn before ends with one."""
    before: str
    """The whole turn before it."""
    borrowed: list[Span]
    """The stretches of its turn that are pasted, quoted or made up, and so not the speaker's own."""

    @property
    def hit(self) -> Hit:
        return self.evidence.hit

    @property
    def is_reply(self) -> bool:
        return self.evidence.role == "assistant"

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.hit.text))

    @cached_property
    def statements(self) -> list[Statement]:
        spans = sentence_spans(self.hit.text) or [(0, len(self.hit.text))]
        return [Statement(self, start, self.hit.text[start:end]) for start, end in spans]

    def statement_at(self, offset: int) -> Statement:
        return next((s for s in reversed(self.statements) if s.offset <= offset), self.statements[0])


@dataclass(eq=False)
class Statement:
    passage: Passage
    offset: int
    """Where it begins in its passage."""
    text: str

    @cached_property
    def hit(self) -> Hit:
        whole = self.passage.hit
        line = whole.line + whole.text.count("\n", 0, self.offset)
        return replace(whole, text=self.text, start=whole.start + self.offset, line=line)

    @property
    def said(self) -> dt.date:
        return self.passage.hit.date

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def tokens(self) -> list[Token]:
        tokens = tagged([self.text])[0]
        retag(tokens, self.text, self.said, set(), careless=False)
        return tokens

    @cached_property
    def clauses(self) -> list[Clause]:
        clauses = split_clauses(self.tokens)
        assign_moods(clauses, self.tokens, self.text)
        return clauses

    @cached_property
    def dates(self) -> list[DatePhrase]:
        return find_dates(self.text, self.said)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return find_quantities(self.text, self.dates)

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"')*! ").endswith("?")

    @property
    def is_borrowed(self) -> bool:
        return self.is_borrowed_at(len(self.text) // 4) and self.is_borrowed_at(len(self.text) * 3 // 4)

    @property
    def tells_of_the_past(self) -> bool:
        return any(clause.tense != "present" and clause.mood == "stated" for clause in self.clauses)

    @property
    def day(self) -> dt.date:
        """When what it tells of happened: by its first date, or else the day on which it was said."""
        return next((phrase.anchor.start for phrase in self.dates if phrase.anchor.start), self.said)

    def places_of(self, words: Iterable[Word]) -> list[int]:
        """The offsets at which it uses any of `words`."""
        wanted = {term for word in words for term in word.terms}
        return [token.start for token in self.tokens if wanted.intersection(terms(token.text))]

    def clause_at(self, offset: int) -> Clause | None:
        begun = (clause for clause in reversed(self.clauses) if clause.tokens[0].start <= offset)
        return next(begun, self.clauses[0] if self.clauses else None)

    def is_borrowed_at(self, offset: int) -> bool:
        return any(start <= self.hit.start + offset < end for start, end in self.passage.borrowed)

    def is_unreal_at(self, offset: int) -> bool:
        """Whether the words at `offset` are only planned, wished for, supposed or asked about."""
        clause = self.clause_at(offset)
        return clause.mood != "stated" if clause else self.is_question

    def is_negated_at(self, offset: int) -> bool:
        clause = self.clause_at(offset)
        return bool(clause and clause.negated)

    def only_supposes(self, words: Iterable[Word]) -> bool:
        """Whether none of its uses of `words` says that something is so."""
        return all(map(self.is_unreal_at, self.places_of(words) or [len(self.text) // 2]))

    def denies(self, words: Iterable[Word]) -> bool:
        places = self.places_of(words)
        return bool(places) and all(map(self.is_negated_at, places))
