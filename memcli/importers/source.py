"""What a format module is told about its file, and what it hands back."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from memcli.errors import SourceError
from memcli.importers.fields import keyword
from memcli.importers.results import DayOrder
from memcli.importers.stamps import Stamp, likely_order, parse_stamp, proven_order, stamp_in_path
from memcli.records import ASSISTANT, USER, DateSource, Role, Turn

_ORDERS: tuple[DayOrder, ...] = ("dmy", "mdy")


class NotASource(SourceError):
    """A file that holds nothing to keep: a problem when it was named, routine inside a folder."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause}. {advice}".strip())
        self.cause = cause


@dataclass
class Draft:
    """A conversation as its format gives it, before defaults and masking."""

    format: str
    turns: list[Turn]
    title: str = ""
    stamp: Stamp | None = None
    date_source: DateSource = "source"
    source_id: str = ""
    kind: Literal["chat", "note"] = "chat"
    space: str = ""
    forked_from: str = ""


@dataclass
class Source:
    """One file being read."""

    label: str
    """How messages name it."""
    name: str
    """Its path with forward slashes, which may hold a date."""
    modified: dt.datetime | None = None
    day_order: DayOrder | None = None
    verbatim: bool = False
    """Whether each turn must be one unbroken run of the file."""
    in_batch: bool = False
    """Whether it was met in a folder or archive, as opposed to being named by the user."""
    _notices: dict[str, str] = field(default_factory=dict)
    _reported: int = 0
    _guess: DayOrder | None = None

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def notice(self, topic: str, message: str) -> None:
        """Tell the user something, once for each topic however often it comes up in the file."""
        self._notices.setdefault(topic, message)

    def take_notices(self) -> list[str]:
        fresh = list(self._notices.values())[self._reported :]
        self._reported = len(self._notices)
        return fresh

    def learn_day_order(self, dates: Iterable[str], known: Stamp | None = None) -> None:
        """A field above 12, or a date that is `known` in another spelling, settles the whole file's order."""
        written = [date for date in dates if date]
        self.day_order = proven_order(written) or _order_giving(known, written) or self.day_order
        self._guess = self._guess or (likely_order(written) if written else None)

    def stamp(self, value: object) -> Stamp | None:
        stamp = parse_stamp(value, self.day_order)
        if stamp and stamp.doubt and self._guess and (guessed := parse_stamp(value, self._guess)):
            stamp = replace(guessed, doubt=stamp.doubt)
        return self._noting_doubt(stamp)

    def moment(self, value: object) -> dt.datetime | None:
        stamp = self.stamp(value)
        return stamp.moment if stamp else None

    def stamp_in_name(self) -> Stamp | None:
        return self._noting_doubt(stamp_in_path(self.name, self.day_order))

    def _noting_doubt(self, stamp: Stamp | None) -> Stamp | None:
        if stamp and stamp.doubt:
            self.notice(
                "day order",
                f"the date {stamp.doubt} is ambiguous and was read as {stamp.date.day} {stamp.date:%B %Y}. "
                "To settle the day order, set day_order to dmy or mdy in mem.yaml.",
            )
        return stamp


def _order_giving(known: Stamp | None, written: list[str]) -> DayOrder | None:
    if known is None or known.doubt:
        return None
    for text in written:
        stamp = parse_stamp(text)
        for order in _ORDERS if stamp and stamp.doubt else ():
            if (read := parse_stamp(text, order)) and read.date == known.date:
                return order
    return None


_ROLES: dict[str, Role] = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "gpt", "chatgpt", "ai", "bot"), "assistant"),
}


def role_named(name: str) -> Role | None:
    """The role that an export means by `name`; `None` for system, tool and unknown ones."""
    return _ROLES.get(keyword(name))


def turn_by(role: Role, text: str, time: dt.datetime | None = None) -> Turn:
    return Turn(ASSISTANT if role == "assistant" else USER, text, role, time)


def joined(turns: list[Turn], separator: str = "\n\n") -> Turn:
    """The pieces of one message as one turn."""
    return replace(turns[0], text=separator.join(turn.text for turn in turns))


def with_replies_joined(turns: Iterable[Turn]) -> list[Turn]:
    """Join consecutive assistant turns, for formats that store one reply in several pieces."""
    runs: list[list[Turn]] = []
    for turn in turns:
        if runs and turn.role == runs[-1][0].role == "assistant":
            runs[-1].append(turn)
        else:
            runs.append([turn])
    return [joined(run) for run in runs]
