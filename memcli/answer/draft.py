"""What answering is given, and what it hands back."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field

from memcli.answer.scorer import Judgement
from memcli.recall.pack import pack
from memcli.recall.plan import Plan
from memcli.recall.query import Stages
from memcli.records import Answer, Hit


@dataclass(frozen=True, slots=True)
class AskStages:
    """Switches for the stages of answering, for measuring what each is worth."""

    planner: bool = True
    graph: bool = True
    typed: bool = True
    """Without it, every answer is the best span that the reader finds."""
    retrieval: Stages = field(default_factory=Stages)


@dataclass(frozen=True, slots=True)
class Scope:
    """The user's own limits. Unlike what is guessed from a question, they filter."""

    since: dt.date | None = None
    until: dt.date | None = None
    space: str | None = None
    as_of: dt.date | None = None
    known_at: dt.date | None = None


@dataclass(frozen=True, slots=True)
class Draft:
    """The embedded models' answer with all that it was made from, for a language model to build on."""

    plan: Plan
    today: dt.date
    answer: Answer
    evidence: list[Hit]
    """The answer's sources, then everything else that was retrieved, best first."""
    computed: list[str]
    """Dates, counts and current values that code worked out, a sentence each."""
    judgements: list[Judgement]
    """Each choice that a fitted scorer made, with its features."""

    @property
    def is_settled(self) -> bool:
        """False for prose and for refusals, which a language model may do better."""
        return self.answer.value is not None or self.plan.kind == "changes"

    def packed(self, budget: int) -> list[Hit]:
        """The best evidence that fits in `budget` tokens, in the order in which it was said."""
        return pack(self.evidence, budget)
