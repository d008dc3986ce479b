"""The plain data that flows between packages."""

from __future__ import annotations

import datetime as dt
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

USER = "user"
ASSISTANT = "assistant"
OWNER = "me"
"""The subject of a claim that the speaker `user` makes about themselves."""
FORGOTTEN = "░"
"""Stands in for each character of forgotten text, so that spans in the same turn keep their offsets."""

Role = Literal["user", "assistant", "person"]
DateSource = Literal["source", "front-matter", "file name", "heading", "given", "file time", "first seen"]
Precision = Literal["day", "month", "year"]
ClaimKind = Literal["state", "set", "event", "plan"]
Effect = Literal["holds", "begins", "ends", "denies", "corrects"]
EntityType = Literal["person", "place", "organisation", "project", "thing"]

Notify = Callable[[str], None]
"""Receives a notice meant for the user."""
Progress = Callable[[str, int, int | None], None]
"""Receives what is being done, how much of it is finished, and the total where known."""


def stable_id(prefix: str, *parts: object, length: int = 10) -> str:
    """An id that every machine derives alike. The letter in front keeps YAML from reading a number."""
    joined = "\x1f".join(map(str, parts)).encode("utf-8", "replace")
    return prefix + hashlib.sha256(joined).hexdigest()[:length]


@dataclass(frozen=True, slots=True)
class Turn:
    """One message. `speaker` is `user`, `assistant` or a person's name."""

    speaker: str
    text: str
    role: Role = "user"
    time: dt.datetime | None = None
    """Local wall-clock time, without a zone."""
    id: str = ""
    line: int = 0
    """The line of the file, counted from 1, on which `text` begins."""


@dataclass(frozen=True, slots=True)
class Conversation:
    """A chat or a note. Importers leave `path` and the ids empty; the vault fills them in."""

    path: str
    title: str
    date: dt.date
    turns: list[Turn]
    id: str = ""
    kind: Literal["chat", "note"] = "chat"
    time: dt.time | None = None
    date_source: DateSource = "source"
    source_id: str | None = None
    format: str = ""
    space: str | None = None
    """The area of life that the user chose for it, if they chose one."""
    own: bool = False
    """True for the user's own Markdown, which is indexed where it lies and never rewritten."""
    source_date: dt.date | None = None
    """The source's own date, where the user gave another. It only serves to recognise the source again."""

    def said_at(self, turn: Turn) -> dt.datetime:
        return turn.time or dt.datetime.combine(self.date, self.time or dt.time())

    def digest(self) -> str:
        """Changes whenever anything that extraction reads has changed."""
        turns = ((turn.id, turn.speaker, self.said_at(turn).isoformat(), turn.text) for turn in self.turns)
        return stable_id("h", *(part for turn in turns for part in turn), length=16)


@dataclass(frozen=True, slots=True)
class Entry:
    """A conversation as the catalogue lists it, without its words."""

    id: str
    path: str
    title: str
    date: dt.date
    kind: str
    turns: int
    space: str | None = None
    own: bool = False


@dataclass(frozen=True, slots=True)
class Period:
    """A run of days, both ends included. An end that is `None` is open."""

    start: dt.date | None
    end: dt.date | None
    precision: Precision = "day"

    def __contains__(self, day: dt.date) -> bool:
        return (self.start is None or self.start <= day) and (self.end is None or day <= self.end)


@dataclass(frozen=True, slots=True)
class Claim:
    """One thing that one conversation says. It depends on that conversation alone."""

    id: str
    conversation: str
    turn: str
    start: int
    end: int
    quote: str
    """The sentence that says it: `turn.text[start:end]`."""
    subject: str
    """As written, with pronouns resolved: `OWNER`, a name, a role ("my father") or a thing."""
    attribute: str
    """A common relation ("lives in"), or the sentence's own words for an open slot."""
    value: str
    kind: ClaimKind
    when: dt.date
    """When it was or became true: the first day of its `precision`, or the day it was said."""
    said: dt.datetime
    learned: dt.datetime
    """When the vault learned it."""
    precision: Precision = "day"
    dated: bool = False
    """Whether the words gave `when`."""
    effect: Effect = "holds"
    """`begins` is a stated transition; `ends` closes a state or drops a plan; `denies` is a negation."""
    previous: str | None = None
    """The former value, where the sentence names it."""
    value_type: str = "text"
    position: int = 0
    """The turn's number in its conversation, which orders claims that were said at the same time."""
    proposer: str = "rules"


@dataclass(frozen=True, slots=True)
class Mention:
    """A name that a conversation uses, with what that conversation reveals about it."""

    name: str
    type: EntityType | None = None
    turns: tuple[str, ...] = ()
    count: int = 1
    aliases: tuple[str, ...] = ()
    """Other names or roles that the conversation gives to the same thing."""
    proposer: str = "rules"


@dataclass(frozen=True, slots=True)
class Extraction:
    """All that was read out of one conversation; the content of its file under `facts/`."""

    conversation: str
    digest: str
    """`Conversation.digest()` at the time, so that a later edit is noticed."""
    claims: tuple[Claim, ...] = ()
    mentions: tuple[Mention, ...] = ()
    space: str | None = None
    extractor: str = ""
    """The version of the rules, and whether the embedded models took part."""
    enriched: tuple[str, ...] = ()
    """Ids of the turns that a language model has finished with."""


@dataclass(frozen=True, slots=True)
class Decision:
    """Something that the user settled. Decisions win over claims."""

    id: str
    kind: str
    made: dt.datetime
    targets: tuple[str, ...] = ()
    details: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Hit:
    """An exact excerpt of one turn. `date` is the day it was said."""

    path: str
    line: int
    title: str
    speaker: str
    date: dt.date
    text: str
    score: float = 0.0
    conversation: str = ""
    turn: str = ""
    start: int = 0
    """Where `text` begins in its turn."""


@dataclass(frozen=True, slots=True)
class Change:
    """A replaced value, an ended state or a stated transition. `date` is the day it happened."""

    subject: str
    attribute: str
    before: str | None
    after: str | None
    date: dt.date
    text: str
    sources: list[Hit]
    space: str | None = None
    precision: Precision = "day"
    importance: float = 0.0
    fact: str = ""
    """The id of the fact that the change produced or ended."""


@dataclass(frozen=True, slots=True)
class Answer:
    """`text` is for reading; `value` is the bare answer, or `None` when the answer is prose."""

    text: str
    value: str | None = None
    abstained: bool = False
    sources: list[Hit] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    engine: str = "embedded"
    nearest: list[Hit] = field(default_factory=list)
    """After a refusal, the memories that came closest. They do not support an answer."""
    explanation: list[str] = field(default_factory=list)
    """The plan, the evidence and the computation, a line each, when they were asked for."""
