"""Retrieved passages and their sentences, with what can be read from each without a model."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from memcli.answer.quantities import RATE, Quantity, find_quantities
from memcli.dates import DatePhrase, find_dates
from memcli.extract.clauses import Clause, split_clauses
from memcli.extract.english import FEMALE, MALE
from memcli.extract.mood import assign_moods
from memcli.extract.retag import retag
from memcli.extract.tagger import tagged
from memcli.extract.tokens import Token
from memcli.recall.query import Evidence
from memcli.recall.words import Word
from memcli.records import Hit
from memcli.sentences import Span, sentence_spans
from memcli.terms import FUNCTION_WORDS, terms

_PEOPLE = {"he", "she", *FEMALE, *MALE}


@dataclass(frozen=True, slots=True)
class Retraction:
    """A value that a turn states, and that the user has since rejected, corrected or taken back."""

    start: int
    value: str


@dataclass(eq=False)
class Passage:
    evidence: Evidence
    prompt: str
    """The question that it replies to, if the turn before ends with one."""
    before: str
    """The whole turn before it."""
    borrowed: list[Span]
    """The stretches of its turn that are pasted, quoted or made up, and so not the speaker's own."""
    retracted: list[Retraction]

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
    def event_dates(self) -> list[DatePhrase]:
        """Without those that describe a noun ("the Sunday market") or that a narrower one spells out."""
        placing = {token.date.start for token in self.tokens if token.date}
        phrases = [phrase for phrase in self.dates if phrase.start in placing]
        return [phrase for phrase in phrases if not any(_narrows(other, phrase) for other in phrases)]

    @property
    def names(self) -> list[str]:
        return [token.text for token in self.tokens if token.tag == "NNP" and not token.date]

    @property
    def states_something(self) -> bool:
        return any(clause.mood == "stated" for clause in self.clauses)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return find_quantities(self.text, self.dates)

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("\"')*! ").endswith("?")

    @property
    def is_borrowed(self) -> bool:
        return self._is_borrowed_at(len(self.text) // 4) and self._is_borrowed_at(len(self.text) * 3 // 4)

    @property
    def retracted(self) -> frozenset[str]:
        """The terms of the values in it that the user has since disowned."""
        own = (each for each in self.passage.retracted if 0 <= each.start - self.hit.start < len(self.text))
        return frozenset(term for each in own for term in terms(each.value)) - FUNCTION_WORDS

    @property
    def is_evidence(self) -> bool:
        return not self.is_borrowed and not self.retracted

    @property
    def tells_of_the_past(self) -> bool:
        return any(clause.tense != "present" and clause.mood == "stated" for clause in self.clauses)

    @property
    def day(self) -> dt.date:
        """When what it tells of happened: by its first date, or else the day on which it was said."""
        return next((phrase.anchor.start for phrase in self.event_dates if phrase.anchor.start), self.said)

    def with_unit(self, quantity: Quantity) -> str:
        """Its words with the unit and the rate that follow: "5 hours a night"."""
        unit = quantity.nouns[:1] if quantity.is_count and quantity.unit != "times" else ()
        tail = re.match(rf"(?: {re.escape(''.join(unit))}\b)?(?:{RATE})?", self.text[quantity.end :])
        return (quantity.text + (tail.group() if tail else "")).strip()

    def places_of(self, words: Iterable[Word]) -> list[int]:
        """The offsets at which it uses any of `words`."""
        wanted = {term for word in words for term in (*word.terms, *word.stand_ins)}
        return [token.start for token in self.tokens if wanted.intersection(terms(token.text))]

    def token_end(self, start: int) -> int:
        return next(token.end for token in self.tokens if token.start == start)

    def clause_at(self, offset: int) -> Clause | None:
        begun = (clause for clause in reversed(self.clauses) if clause.tokens[0].start <= offset)
        return next(begun, self.clauses[0] if self.clauses else None)

    def _is_borrowed_at(self, offset: int) -> bool:
        return any(start <= self.hit.start + offset < end for start, end in self.passage.borrowed)

    def is_unreal_at(self, offset: int) -> bool:
        """Whether the words at `offset` are only planned, wished for, supposed or asked about."""
        clause = self.clause_at(offset)
        return clause.mood != "stated" if clause else self.is_question

    def is_negated_at(self, offset: int) -> bool:
        """A clause's subject is there whatever is denied of it."""
        clause = self.clause_at(offset)
        return bool(clause and clause.negated and offset >= clause.group[0].start)

    def is_of_another_at(self, offset: int, asked: Collection[str]) -> bool:
        """Whether the clause tells of a third person whom none of the terms `asked` names."""
        clause = self.clause_at(offset)
        subject = clause.subject.tokens if clause else []
        is_person = any(token.entity == "person" or token.word in _PEOPLE for token in subject)
        named = {term for token in subject if token.is_noun for term in terms(token.text)}
        return is_person and "i" not in (token.word for token in subject) and named.isdisjoint(asked)

    def only_supposes(self, words: Iterable[Word]) -> bool:
        """Whether none of its uses of `words` says that something is so."""
        return all(map(self.is_unreal_at, self.places_of(words) or [len(self.text) // 2]))

    def denies(self, words: Iterable[Word]) -> bool:
        places = self.places_of(words)
        return bool(places) and all(map(self.is_negated_at, places))


def _narrows(one: DatePhrase, other: DatePhrase) -> bool:
    """As "15 May" does in "last month, on 15 May"."""
    adjacent = one is not other and max(one.start - other.end, other.start - one.end) < 8
    return adjacent and other.relative and not one.relative
