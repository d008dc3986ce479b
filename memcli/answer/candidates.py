"""The stretches of a passage that might be the answer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from memcli.answer.inquiry import Inquiry
from memcli.answer.quantities import Quantity
from memcli.answer.statements import Passage, Statement
from memcli.recall.plan import Plan
from memcli.terms import FUNCTION_WORDS, terms

if TYPE_CHECKING:
    from memcli.models.reader import Reader

_SPANS_A_PASSAGE = 6
_MOST_WORDS = 22
_EDGES = re.compile(r"""^[\s,.;:!?*_`)\]–—-]+|[\s,.;:!?*_`(\[–—-]+$""")
_PAUSE = re.compile(r" [-–—] |[—;]|, (?:but|so|which)\b|$")
_LINKING = re.compile(r"(?:\W+(?:is|are|was|were|'s|that|to|of|for|me|us|it|about|with|by|on|in)\b)*\W*")


@dataclass(eq=False)
class Candidate:
    statement: Statement
    start: int
    end: int
    """Offsets in the statement's passage."""
    margin: float
    """By how much the reader prefers it to "no answer"."""
    behind: float
    """By how much the reader prefers its best span of the passage."""
    origin: Literal["reader", "widened", "remainder", "keywords"] = "reader"
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0.0

    @property
    def passage(self) -> Passage:
        return self.statement.passage

    @cached_property
    def text(self) -> str:
        words = self.passage.hit.text[self.start : self.end].replace("**", "").split()
        text = _EDGES.sub("", " ".join(words))
        is_wrapped = text.startswith('"') and text.endswith('"')
        return text.replace('"', "") if is_wrapped or text.count('"') % 2 else text

    @property
    def offset(self) -> int:
        return self.start - self.statement.offset

    @property
    def quantities(self) -> list[Quantity]:
        end = self.end - self.statement.offset
        return [each for each in self.statement.quantities if each.start < end and self.offset < each.end]

    @cached_property
    def key(self) -> frozenset[str]:
        return frozenset(terms(self.text)) - FUNCTION_WORDS

    def overlaps(self, other: Candidate) -> bool:
        return self.passage is other.passage and self.start < other.end and other.start < self.end

    def repeats(self, other: Candidate) -> bool:
        if self.quantities and other.quantities:
            return [each.value for each in self.quantities] == [each.value for each in other.quantities]
        return 2 * len(self.key & other.key) >= min(len(self.key), len(other.key))


def propose(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> Iterator[Candidate]:
    reader = inquiry.models.reader
    return _read(inquiry, reader, plan, passages) if reader else _guess(inquiry, plan, passages)


def _read(inquiry: Inquiry, reader: Reader, plan: Plan, passages: Sequence[Passage]) -> Iterator[Candidate]:
    openings = [_opening(inquiry, plan, passage) for passage in passages]
    texts = [opening + passage.hit.text for opening, passage in zip(openings, passages, strict=True)]
    for passage, opening, reading in zip(passages, openings, reader.read(plan.core, texts), strict=True):
        own = [span for span in reading.spans if span.start >= len(opening)][:_SPANS_A_PASSAGE]
        found = []
        for span in own:
            start, end = span.start - len(opening), span.end - len(opening)
            margin, behind = span.score - reading.null, own[0].score - span.score
            found.append(Candidate(passage.statement_at(start), start, end, margin, behind))
        if found and plan.expects in ("thing", "reason", "manner"):
            found += [*_widened(found[0]), *_remainder(inquiry, plan, found[0])]
        yield from {(each.start, each.end): each for each in reversed(found)}.values()


def _opening(inquiry: Inquiry, plan: Plan, passage: Passage) -> str:
    """The reader must be told who "I" is, in the name that the question uses."""
    if passage.is_reply:
        return ""
    speaker = plan.owner_called if inquiry.is_owner(passage.hit.speaker) else passage.hit.speaker
    return "".join(f"{piece} " for piece in (passage.prompt, speaker and f"{speaker} said:") if piece)


def _widened(best: Candidate) -> Iterator[Candidate]:
    """The reader learnt from short answers, and stops before a reason or a list is finished."""
    end = _pause_after(best.statement, best.end - best.statement.offset)
    if end > best.end and len(best.passage.hit.text[best.start : end].split()) <= _MOST_WORDS:
        yield Candidate(best.statement, best.start, end, best.margin, 0.0, "widened")


def _remainder(inquiry: Inquiry, plan: Plan, best: Candidate) -> Iterator[Candidate]:
    """What follows the question's own words, in the sentence that has most of them."""
    statement = max(best.passage.statements, key=lambda each: inquiry.coverage(plan.words, each.terms))
    places = statement.places_of(plan.words)
    if places and (linking := _LINKING.match(statement.text, statement.token_end(places[-1]))):
        start, end = statement.offset + linking.end(), _pause_after(statement, linking.end())
        if 0 < len(best.passage.hit.text[start:end].split()) <= _MOST_WORDS:
            yield Candidate(statement, start, end, best.margin, 0.0, "remainder")


def _pause_after(statement: Statement, offset: int) -> int:
    pause = _PAUSE.search(statement.text, offset)
    return statement.offset + len(statement.text[: pause.start() if pause else None].rstrip(".!? "))


def _guess(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> Iterator[Candidate]:
    """With no reader: each sentence that has the question's words, and any quantity in it."""
    for statement in (each for passage in passages for each in passage.statements):
        coverage = inquiry.coverage(plan.words, statement.terms)
        margin = 14 * coverage - 7  # On the reader's scale.
        spans = [(0, len(statement.text))] if coverage else []
        if spans and plan.expects in ("money", "number", "percent", "duration"):
            spans += [(each.start, each.end) for each in statement.quantities]
        for start, end in spans:
            yield Candidate(
                statement, statement.offset + start, statement.offset + end, margin, 0.0, "keywords"
            )
