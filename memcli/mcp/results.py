"""What the tools return. An assistant pays for every token, so facts come without the graph's bookkeeping."""

import datetime as dt
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from memcli.graph import Entity, EntityView, Fact
from memcli.memory import Memory
from memcli.records import Change, Hit

T = TypeVar("T")


@dataclass(frozen=True)
class CitedFact:
    id: str
    text: str
    subject: str
    attribute: str
    value: str
    status: str
    date: dt.date
    precision: str
    dated: bool
    """False when `date` is only the day on which it was first said."""
    ended: dt.date | None
    previous: str | None
    disputed: bool
    quote: str
    source: str | None
    """`path:line`, or `None` for a fact that the user stated directly."""


@dataclass(frozen=True)
class Linked:
    source: str
    label: str
    target: str
    current: bool


@dataclass(frozen=True)
class Mentioned:
    path: str
    title: str
    date: dt.date


@dataclass(frozen=True)
class Hits:
    hits: list[Hit]


@dataclass(frozen=True)
class Changes:
    changes: list[Change]
    more: int
    """How many less important changes were left out."""


@dataclass(frozen=True)
class Stored:
    stored: bool
    message: str
    path: str | None
    facts: list[CitedFact]


# The SDK cannot derive a schema from a record with slots, so these repeat the fields that assistants get.
@dataclass(frozen=True)
class Answered:
    text: str
    value: str | None
    abstained: bool
    sources: list[Hit]
    changes: list[Change]
    engine: str
    nearest: list[Hit]


@dataclass(frozen=True)
class Briefed:
    text: str
    tokens: int
    sources: list[Hit]


@dataclass(frozen=True)
class Described:
    entity: Entity
    current: list[CitedFact]
    history: list[CitedFact]
    events: list[CitedFact]
    plans: list[CitedFact]
    referenced: list[CitedFact]
    links: list[Linked]
    mentions: list[Mentioned]
    more: int


def copied(result: type[T], record: object, **given: Any) -> T:
    """A `result` whose fields are those `given`, and otherwise the record's of the same name."""
    names = [field.name for field in fields(result)]  # type: ignore[arg-type]
    return result(**{name: given[name] if name in given else getattr(record, name) for name in names})


def cited(memory: Memory, facts: list[Fact]) -> list[CitedFact]:
    def source(fact: Fact) -> str | None:
        return next((f"{hit.path}:{hit.line}" for hit in memory.fact_sources(fact, 1) if hit.path), None)

    return [copied(CitedFact, fact, source=source(fact)) for fact in facts]


def described(memory: Memory, view: EntityView, most_mentions: int) -> Described:
    sections = ("current", "history", "events", "plans", "referenced")
    return copied(
        Described,
        view,
        links=[copied(Linked, link) for link in view.links],
        mentions=[copied(Mentioned, mention) for mention in view.mentions[:most_mentions]],
        **{name: cited(memory, getattr(view, name)) for name in sections},
    )
