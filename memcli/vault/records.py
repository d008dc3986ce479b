"""What a file of the vault turns out to be."""

from __future__ import annotations

from dataclasses import dataclass

from memcli.records import Conversation, Decision, Extraction


@dataclass(frozen=True, slots=True)
class Conversations:
    """A stored conversation, or the entries of one of the user's own notes."""

    conversations: list[Conversation]
    problem: str | None = None
    """Damage that was read around."""


@dataclass(frozen=True, slots=True)
class Page:
    """A page that holds a generated block."""

    text: str


@dataclass(frozen=True, slots=True)
class Ignored:
    """A template page, an empty note, or a file that has just gone."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    problem: str


Record = Conversations | Extraction | Decision | Page | Ignored | Unreadable
