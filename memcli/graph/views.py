"""What the graph's queries return."""

from __future__ import annotations

import calendar
import datetime as dt
from dataclasses import dataclass, field
from typing import Literal, Protocol

from memcli.records import ClaimKind, EntityType, Entry, Hit, Precision

Status = Literal[
    "current",  # a state or set member that holds
    "replaced",  # a later value took its place
    "ended",  # it stopped, with no successor
    "happened",  # an event
    "planned",
    "fulfilled",
    "dropped",
    "lapsed",
    "corrected",  # a slip that the speaker took back
    "overruled",  # the losing side of a contradiction
    "rejected",  # by the user
]
STANDING: tuple[Status, ...] = ("current", "happened", "planned")
UNTRUE: tuple[Status, ...] = ("corrected", "overruled", "rejected")
PageKind = Literal["entity", "profile", "month", "space"]


def last_day(first: dt.date, precision: Precision) -> dt.date:
    if precision == "year":
        return first.replace(month=12, day=31)
    if precision == "month":
        return first.replace(day=calendar.monthrange(first.year, first.month)[1])
    return first


class Sources(Protocol):
    """Where the graph looks up the words behind a claim."""

    def locate(self, conversation: str, turn: str, start: int, end: int, /) -> Hit | None: ...

    def entry(self, conversation: str, /) -> Entry | None: ...


@dataclass(frozen=True, slots=True)
class Support:
    """One statement of a fact. `conversation` and `turn` are empty when the user stated it directly."""

    claim: str
    conversation: str
    turn: str
    start: int
    end: int
    quote: str
    said: dt.datetime
    learned: dt.datetime
    proposer: str
    position: int = 0


@dataclass(frozen=True, slots=True)
class Fact:
    """One value of one slot over a stretch of time, or one event or plan, however often it was said."""

    id: str
    """The id of its first claim. The id of any of its claims finds it too."""
    subject: str
    """The entity's name; `OWNER` for the owner."""
    attribute: str
    value: str
    kind: ClaimKind
    status: Status
    date: dt.date
    """When it began, happened or is due. Unless `dated`, only the day on which it was first said."""
    text: str
    """For reading: "You live in Dunkeld", or "You lived in Perth" once it is over."""
    precision: Precision = "day"
    dated: bool = False
    ended: dt.date | None = None
    """The first day on which it no longer held."""
    previous: str | None = None
    """The value that it replaced."""
    negated: bool = False
    """True when what was said is that this is not so."""
    value_type: str = "text"
    space: str | None = None
    entity: str = ""
    """The key of the subject's entity."""
    slot: str = ""
    """Facts that share a slot are the history of one thing."""
    supports: tuple[Support, ...] = ()
    """The statements of it, first said first."""
    closed_by: tuple[Support, ...] = ()
    """The statements that ended, dropped or fulfilled it."""
    names: tuple[str, ...] = ()
    """Keys of the other entities that it names."""
    disputed: bool = False
    """Another source gives a different value for the same time, and the user has not chosen."""
    confirmed: bool = False
    """The user stated, corrected or confirmed it."""
    demoted: bool = False
    importance: float = 0.0
    called: str = ""
    """How a sentence refers to the subject: "my father" where `subject` is "Father"."""
    about_person: bool = False
    changed: bool = False
    """It began with a change, rather than merely being mentioned for the first time."""
    stopped: bool = False
    """Its end is a change of its own, with no new value."""
    start_known: bool = True
    """False when all that was said is that it is over; `date` is then the day it ended."""
    ended_precision: Precision = "day"
    former: tuple[Support, ...] = ()
    """The statements of `previous`."""
    rivals: tuple[str, ...] = ()
    """Ids of the facts that it is disputed with."""

    @property
    def quote(self) -> str:
        return self.supports[0].quote

    @property
    def claims(self) -> tuple[str, ...]:
        return tuple(support.claim for support in self.supports)

    def is_overdue(self, today: dt.date) -> bool:
        """For a plan: its time has passed, or it has none and was last spoken of over a year ago."""
        if self.dated:
            return last_day(self.date, self.precision) < today
        return (today - self.supports[-1].said.date()).days > 365


@dataclass(frozen=True, slots=True)
class Entity:
    key: str
    """Its normalised name; `OWNER` for the owner."""
    name: str
    type: EntityType
    aliases: tuple[str, ...] = ()
    page: str | None = None
    """Its page's path in the vault, or `None` while it has not earned one."""
    mentions: int = 0
    conversations: int = 0
    first_seen: dt.date | None = None
    last_seen: dt.date | None = None
    spaces: tuple[str, ...] = ()
    """The areas of life in which it comes up, commonest first."""


@dataclass(frozen=True, slots=True)
class Link:
    """`source` and `target` are entities' names. A link with no `fact` is a co-mention."""

    source: str
    target: str
    label: str
    weight: int = 1
    fact: str | None = None
    current: bool = True
    source_key: str = ""
    target_key: str = ""


@dataclass(frozen=True, slots=True)
class Network:
    """Part of the link graph. `centre` is the key of the entity that it was walked from."""

    centre: str
    entities: list[Entity] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Appearance:
    """A conversation that mentions an entity."""

    conversation: str
    path: str
    title: str
    date: dt.date
    turns: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class EntityView:
    """All that is known about one entity. Each list is capped; `more` counts the facts left out."""

    entity: Entity
    current: list[Fact] = field(default_factory=list)
    history: list[Fact] = field(default_factory=list)
    """States and plans that are over, latest first."""
    events: list[Fact] = field(default_factory=list)
    plans: list[Fact] = field(default_factory=list)
    referenced: list[Fact] = field(default_factory=list)
    """Facts about others that name this entity."""
    links: list[Link] = field(default_factory=list)
    mentions: list[Appearance] = field(default_factory=list)
    more: int = 0


@dataclass(frozen=True, slots=True)
class Profile:
    """The owner as they are now, capped; `more` counts the facts left out."""

    name: str | None
    facts: list[Fact] = field(default_factory=list)
    preferences: list[Fact] = field(default_factory=list)
    plans: list[Fact] = field(default_factory=list)
    people: list[Entity] = field(default_factory=list)
    more: int = 0


@dataclass(frozen=True, slots=True)
class Space:
    """An area of life."""

    name: str
    page: str
    conversations: int = 0
    facts: int = 0
    entities: tuple[str, ...] = ()
    """The names of its most mentioned entities."""
    last_seen: dt.date | None = None


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """A question for the user: which of `facts` is right, or whether `entities` are one."""

    id: str
    kind: Literal["contradiction", "merge"]
    text: str
    facts: tuple[Fact, ...] = ()
    entities: tuple[Entity, ...] = ()
    """For a merge: the likelier name to keep comes last."""


@dataclass(frozen=True, slots=True)
class PageKey:
    """A page that needs rendering. `key` is an entity's key, `OWNER`, "2026-03" or a space's name."""

    kind: PageKind
    key: str
    path: str
    gone: bool = False
    """Nothing belongs at `path` any longer."""
    moved_to: str | None = None
    """Where a page that is gone continues, after a merge, a new name or a new type."""
