"""What retrieval is asked for, and what it returns."""

from __future__ import annotations

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from memcli.records import Hit, Period, Role


@dataclass(frozen=True, slots=True)
class Stages:
    """Switches for the stages of retrieval, for measuring what each is worth."""

    keywords: bool = True
    vectors: bool = True
    context: bool = True
    """The scores of the conversation and of the neighbouring turns."""
    hints: bool = True
    """A speaker or a period that the query names."""
    facts: bool = True
    """The titles and facts that enrich a passage's keys."""
    reranker: bool = True


KEYWORDS_ONLY = Stages(vectors=False, reranker=False)


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    limit: int = 10
    today: dt.date | None = None

    # Filters: nothing outside them is returned.
    since: dt.date | None = None
    until: dt.date | None = None
    speaker: str | None = None
    roles: Collection[Role] | None = None
    conversations: Collection[str] | None = None

    # Guesses: they only lift a score.
    period: Period | None = None
    """Left out, it is read from `text`."""
    boosts: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """By conversation id and turn id, in standard deviations of the first stage's score."""
    expansion: str = ""
    """More words to look for, at half weight."""

    unfinished: bool = False
    """The last word may be only the beginning of one."""

    depth: int | None = None
    """How many passages the reranker reads. Left out, enough for a page of results."""


@dataclass(frozen=True, slots=True)
class Evidence:
    hit: Hit
    role: Role
    position: int
    """The turn's number in its conversation, from 0."""
    scores: Mapping[str, float]
    """By stage. `cosine` and `reranker`, the models' own figures, are absent where no model read it."""
