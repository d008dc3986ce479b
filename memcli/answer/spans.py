"""The spans that the reader finds in the best passages, ranked by a fitted scorer."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memcli.answer.inquiry import Inquiry
from memcli.answer.periods import nearness
from memcli.answer.quantities import CLOCK, PERCENT, TIME, Quantity
from memcli.answer.scorer import Judgement, score
from memcli.answer.statements import Passage, Statement
from memcli.recall.kinds import Expected
from memcli.recall.plan import Plan
from memcli.records import USER
from memcli.terms import FUNCTION_WORDS, terms

_SPANS_A_PASSAGE = 5
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend"
_SHAPES: dict[Expected, str] = {
    "frequency": rf"\b(?:every|each|once|twice|times|per|daily|nightly|\w+(?:ek|th|ar|ht)ly|an? (?:day|week|month|year)|{_WEEKDAY}s)\b",
    "weekday": _WEEKDAY,
    "clock": r"\d|noon|midnight|o'clock|\b(?:half|quarter) (?:past|to)\b|\b(?:five|six|seven|eight|nine|ten|eleven)\b",
}
_EDGES = re.compile(r"""^[\s,.;:!?*_`)\]–—-]+|[\s,.;:!?*_`(\[–—-]+$""")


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
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0.0

    @property
    def passage(self) -> Passage:
        return self.statement.passage

    @property
    def text(self) -> str:
        text = _EDGES.sub(
            "", " ".join(self.passage.hit.text[self.start : self.end].replace("**", "").split())
        )
        return (
            text.replace('"', "")
            if text.count('"') % 2 or (text.startswith('"') and text.endswith('"'))
            else text
        )

    @property
    def offset(self) -> int:
        return self.start - self.statement.offset

    @property
    def quantities(self) -> list[Quantity]:
        end = self.end - self.statement.offset
        return [each for each in self.statement.quantities if each.start < end and self.offset < each.end]

    @property
    def key(self) -> frozenset[str]:
        return frozenset(terms(self.text)) - FUNCTION_WORDS

    def repeats(self, other: Candidate) -> bool:
        if self.quantities and other.quantities:
            return [each.value for each in self.quantities] == [each.value for each in other.quantities]
        return 2 * len(self.key & other.key) >= min(len(self.key), len(other.key))


def read(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> list[Candidate]:
    """The candidates of all `passages`, best first."""
    found = _read(inquiry, plan, passages) if inquiry.models.reader else _guess(inquiry, plan, passages)
    own_words_only = plan.subject == USER and plan.kind != "reply"
    candidates = [each for each in found if each.text and not (own_words_only and each.statement.is_borrowed)]
    likeness = _likeness(inquiry, plan, candidates)
    for candidate, like in zip(candidates, likeness, strict=True):
        candidate.features = {
            **_of_passage(inquiry, plan, candidate.passage, passages),
            **_of_sentence(inquiry, plan, candidate),
            **_of_span(plan, candidate),
            "like the sought": like,
            "agreement": _agreement(candidate, candidates),
        }
        candidate.score = score("span", candidate.features)
    candidates.sort(key=lambda candidate: -candidate.score)
    inquiry.judgements.append(Judgement("span", [(each.text, each.features) for each in candidates]))
    inquiry.steps += [
        f"span {each.score:.2f} (reader {each.margin:.1f}): “{each.text}”  {each.statement.hit.path}:{each.statement.hit.line}"
        for each in candidates[:5]
    ]
    return candidates


def fits(candidate: Candidate, expects: Expected) -> bool | None:
    """Whether it has the shape of what is asked for; `None` where any shape would do."""
    quantities, text = candidate.quantities, candidate.text
    if expects in _SHAPES:
        return bool(re.search(_SHAPES[expects], text, re.IGNORECASE))
    if expects == "duration":
        return any(each.unit == TIME for each in quantities) or bool(
            re.search(r"(?i)since|(?:day|week|month|year)s", text)
        )
    if expects == "money":
        return any(each.unit not in (TIME, CLOCK, PERCENT) for each in quantities)
    if expects == "percent":
        return any(each.unit == PERCENT for each in quantities)
    if expects == "number":
        return bool(quantities or re.search(r"\d", text))
    if expects in ("person", "place", "name") and (quantities and not any(map(str.isupper, text))):
        return False
    return None


def _read(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> Iterator[Candidate]:
    assert inquiry.models.reader
    openings = [_opening(inquiry, plan, passage) for passage in passages]
    texts = [opening + passage.hit.text for opening, passage in zip(openings, passages, strict=True)]
    for passage, opening, reading in zip(
        passages, openings, inquiry.models.reader.read(plan.core, texts), strict=True
    ):
        own = [span for span in reading.spans if span.start >= len(opening)]
        for span in own[:_SPANS_A_PASSAGE]:
            start, end = span.start - len(opening), span.end - len(opening)
            yield Candidate(
                passage.statement_at(start), start, end, span.score - reading.null, own[0].score - span.score
            )


def _opening(inquiry: Inquiry, plan: Plan, passage: Passage) -> str:
    """The reader must be told who "I" is, in the name that the question uses."""
    if passage.is_reply:
        return ""
    speaker = plan.owner_called if inquiry.is_owner(passage.hit.speaker) else passage.hit.speaker
    return "".join(f"{piece} " for piece in (passage.prompt, speaker and f"{speaker} said:") if piece)


def _guess(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> Iterator[Candidate]:
    """With no reader: each sentence that has the question's words, and any quantity in it."""
    for statement in (each for passage in passages for each in passage.statements):
        coverage = inquiry.coverage(plan.words, statement.terms)
        margin, first = 14 * coverage - 7, statement.offset
        if coverage:
            yield Candidate(statement, first, first + len(statement.text), margin, 0.0)
        if coverage and plan.expects in ("money", "number", "percent", "duration"):
            yield from (
                Candidate(statement, first + q.start, first + q.end, margin, 0.0)
                for q in statement.quantities
            )


def _of_passage(
    inquiry: Inquiry, plan: Plan, passage: Passage, passages: Sequence[Passage]
) -> dict[str, float]:
    wants_reply = plan.kind == "reply"
    return {
        "relevance": inquiry.passage_relevance(plan, passage) / 10,
        "passage behind": min(passages[0].hit.score - passage.hit.score, 15) / 10,
        "first passage": float(passage is passages[0]),
        "passage coverage": inquiry.coverage(plan.words, passage.terms),
        "prompt coverage": inquiry.coverage(plan.words, set(terms(passage.prompt)) - passage.terms),
        "by subject": float(passage.is_reply if wants_reply else inquiry.is_by_subject(passage.hit)),
        "unasked reply": float(passage.is_reply and not wants_reply),
    }


def _of_sentence(inquiry: Inquiry, plan: Plan, candidate: Candidate) -> dict[str, float]:
    statement = candidate.statement
    return {
        "sentence coverage": inquiry.coverage(plan.words, statement.terms),
        "in period": nearness(statement, plan.period),
        "in a question": float(statement.is_question),
        "unreal": float(not plan.looks_ahead and statement.is_unreal_at(candidate.offset)),
        "negated": float(statement.is_negated_at(candidate.offset)),
    }


def _of_span(plan: Plan, candidate: Candidate) -> dict[str, float]:
    key, text = candidate.key, candidate.text
    asked = frozenset(terms(plan.core))
    sought = frozenset(terms(plan.sought))
    length = math.log(len(text.split()))
    shape = fits(candidate, plan.expects)
    is_name = any(word[0].isupper() and word != "I" for word in text.split()[candidate.offset == 0 :])
    inside = [
        token for token in candidate.statement.tokens if 0 <= token.start - candidate.offset < len(text)
    ]
    return {
        "margin": max(candidate.margin, -15) / 10,
        "behind in passage": candidate.behind / 10,
        "best in passage": float(candidate.behind == 0),
        "fits": float(shape is True),
        "misfits": float(shape is False),
        "echo": len(key & asked - sought) / max(len(key), 1),
        "empty": float(not key - asked - frozenset(terms(" ".join(plan.names)))),
        "length": length,
        "length, of a reason": length * (plan.expects in ("reason", "manner")),
        "length, of a short answer": length * (plan.expects not in ("reason", "manner", "thing")),
        "crosses sentences": float(
            candidate.end > candidate.statement.offset + len(candidate.statement.text)
        ),
        "name": float(is_name),
        "name, as asked": float(
            is_name and (plan.expects in ("person", "place", "name") or plan.core.startswith("Which"))
        ),
        "has a pronoun": float(any(token.tag == "PRP" for token in inside)),
        "has a date": float(
            any(0 <= phrase.start - candidate.offset < len(text) for phrase in candidate.statement.dates)
        ),
        "lists": float(plan.kind == "list" and bool(re.search(r",| and ", text))),
    }


def _likeness(inquiry: Inquiry, plan: Plan, candidates: Sequence[Candidate]) -> list[float]:
    """How near in meaning each is to the sort of thing that is sought: "sage" to "spice"."""
    embedder = inquiry.models.embedder if plan.sought and plan.expects in ("thing", "place", "name") else None
    if not embedder:
        return [0.0] * len(candidates)
    sought, *others = embedder.embed([plan.sought, *(candidate.text for candidate in candidates)])
    return [float(sought @ other) for other in others]


def _agreement(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    firsts = (other for other in candidates if not other.behind and other.passage is not candidate.passage)
    return math.log1p(sum(bool(other.key) and other.key <= candidate.key for other in firsts))
