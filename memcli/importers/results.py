"""What callers pass to the readers, and what they get back."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field
from typing import Any, Literal

from memcli.records import Conversation

DayOrder = Literal["dmy", "mdy"]


@dataclass(frozen=True)
class ReadOptions:
    date: dt.date | None = None
    """Replaces the source's date, unless its turns carry times of their own."""
    title: str | None = None
    day_order: DayOrder | None = None
    """Settles dates such as 03/04/2025 where the file itself does not."""
    keep_secrets: bool = False
    owner: str | None = None
    """A speaker whose label is another spelling of this name gets the name itself."""


@dataclass
class Found:
    """One conversation, one exported record, one problem, or only notices about what was skipped.

    `problem` and `notices` do not repeat `source`; show them as "source: problem".
    """

    source: str
    conversation: Conversation | None = None
    problem: str | None = None
    notices: list[str] = field(default_factory=list)
    masked: int = 0
    """How many credentials were masked in the conversation."""
    exported: dict[str, Any] | None = None
    """A line of `mem export`, untouched."""
    skipped: int = 0
    """How many files of a folder or archive were passed over as not being sources."""
    forked_from: str = ""
    """The source's id for the session whose turns the conversation begins by replaying."""
