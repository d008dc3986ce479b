"""The syntax of one fact line.

- 2026-04-01 · works at · [[Pagewright]] — “Alasdair joined Pagewright.” [[…|9 April 2026]] (…) ^f8a31c
"""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import dataclass
from typing import NamedTuple

from memcli.extract.relations import RELATIONS
from memcli.pages.block import HASH_LENGTH, short_hash
from memcli.pages.markdown import plain
from memcli.records import ClaimKind, Precision

NOT = "(not) "
SYNTAX = "write it as `- attribute: value` or `- 2026-03-14 · attribute · value`"

_BULLET = re.compile(r"\s*[-*+]\s+")
_ID = re.compile(r"(?<=\s)\^([a-z][0-9a-f]{6,}[a-z0-9-]*)")
_TAIL = re.compile(r' — (?=[“"(\[])')
_BAR = re.compile(r"(?<!\\)\|(?![^\[\]]*\]\])")
_COLON = re.compile(r"([^\[\]:]{1,60}?)::?\s+(\S.*)")
_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_LOOKS_LIKE_DATE = re.compile(r"\d[\d/. -]{3,}|\d{1,2}\w{0,2} \w+,? \d{4}|\w+ \d{1,2}\w{0,2},? \d{4}")
_DATE_LENGTHS: dict[Precision, int] = {"year": 4, "month": 7, "day": 10}
_KINDS: dict[str, ClaimKind] = {"s": "state", "m": "set", "e": "event", "p": "plan"}
_KIND_LETTERS = {kind: letter for letter, kind in _KINDS.items()}


class LineError(ValueError):
    """Says why a line states no fact."""


@dataclass(frozen=True, slots=True)
class FactLine:
    """A line as a reader sees it. A part that the line leaves out is empty."""

    date: str
    subject: str
    attribute: str
    value: str
    tail: str = ""
    struck: bool = False

    @property
    def when(self) -> tuple[dt.date | None, Precision]:
        return _read_date(self.date) if self.date else (None, "day")

    def hashes(self) -> Hashes:
        return Hashes(*map(short_hash, (self.date, self.subject, self.attribute, self.value, self.tail)))


class Hashes(NamedTuple):
    date: str
    subject: str
    attribute: str
    value: str
    tail: str


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Enough about a rendered line to tell which of its parts was edited, and what the edit means."""

    hashes: Hashes
    kind: ClaimKind = "state"
    struck: bool = False
    negated: bool = False
    repeated: bool = False

    def __str__(self) -> str:
        flags = "x" * self.struck + "n" * self.negated + "r" * self.repeated
        return "".join(self.hashes) + _KIND_LETTERS[self.kind] + flags

    @classmethod
    def read(cls, text: str) -> Fingerprint:
        size = HASH_LENGTH * len(Hashes._fields)
        hashes = Hashes(*(text[start : start + HASH_LENGTH] for start in range(0, size, HASH_LENGTH)))
        flags = text[size + 1 :]
        return cls(
            hashes, _KINDS.get(text[size : size + 1], "state"), "x" in flags, "n" in flags, "r" in flags
        )


def format_day(day: dt.date, precision: Precision = "day") -> str:
    return day.isoformat()[: _DATE_LENGTHS[precision]]


def format_line(fields: list[str], tail: str, fact_id: str, *, struck: bool) -> str:
    """`fields` and `tail` are Markdown already."""
    head = " · ".join(fields)
    return f"- {f'~~{head}~~' if struck else head} — {tail} ^{fact_id}"


def line_id(line: str) -> str | None:
    found = _ID.findall(line)
    return found[-1] if found else None


def other_hash(line: str) -> str:
    """For a line that states no fact. It survives a formatter's choice of bullets and of link style."""
    return short_hash(plain(_BULLET.sub("- ", line, count=1) if _BULLET.match(line) else line))


def parse_line(line: str) -> FactLine:
    bullet = _BULLET.match(line)
    if not bullet:
        raise LineError("it is not a list item; your own text belongs outside the generated block")
    body = _ID.sub("", line[bullet.end() :]).strip()
    head, *rest = _TAIL.split(body, maxsplit=1)
    tail = "".join(rest)
    struck = head.startswith("~~")
    if struck:
        head = head[2:].removesuffix("~~")
        tail = tail.removesuffix("~~")
    if "~~" in head.replace("\\~", ""):
        raise LineError("only part of it is struck out; strike all of it to end the fact")
    fields = _fields(head)
    date = fields.pop(0) if len(fields) > 2 and _LOOKS_LIKE_DATE.fullmatch(fields[0]) else ""
    if len(fields) not in (2, 3) or not all(fields) or _DATE.fullmatch(fields[0]):
        raise LineError(SYNTAX)
    if date:
        date = format_day(*_read_date(date))
    subject = fields.pop(0) if len(fields) == 3 else ""
    return FactLine(date, subject, fields[0], fields[1], plain(tail), struck)


def _fields(head: str) -> list[str]:
    """`·` is hard to type, so `|`, `attribute: value` and "lives in Oslo" serve as well."""
    pieces = head.split("·") if "·" in head else _BAR.split(head)
    date, _, rest = pieces[0].strip().partition(" ")
    if len(pieces) == 1 and "-" in date and _DATE.fullmatch(date.rstrip(":")):
        pieces = [date.rstrip(":"), rest]
    if len(pieces) == 1 or (len(pieces) == 2 and _DATE.fullmatch(pieces[0].strip())):
        pieces[-1:] = _attribute_and_value(pieces[-1].strip())
    return [plain(piece) for piece in pieces]


def _attribute_and_value(text: str) -> list[str]:
    if pair := _COLON.fullmatch(text):
        return [pair[1], pair[2]]
    relations = [name for name in RELATIONS if text.lower().startswith(name + " ")]
    if relations:
        relation = max(relations, key=len)
        return [relation, text[len(relation) :]]
    return [text]


def _read_date(text: str) -> tuple[dt.date, Precision]:
    found = _DATE.fullmatch(text)
    if not found:
        raise LineError(f"write the date “{text}” as 2026-03-14, 2026-03 or 2026")
    year, month, day = found.groups()
    try:
        date = dt.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        raise LineError(f"there is no such date as {text}") from None
    return date, "day" if day else "month" if month else "year"
