"""Users' words as text that is safe to draw, and the few styles that the screens share."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from textual.content import Content

from memcli.records import ASSISTANT, OWNER, USER, Precision

T = TypeVar("T")

MUTED = "$foreground 62%"
HEADING = "bold $text-primary"
LINK = "$text-primary"
OLD = "$text-error"
NEW = "bold $text-success"
MATCH = "bold $text-accent"
WARNING = "$text-warning"

NO_SPACE = "Other"
DATE_WIDTH = len("14 Mar 2026")

_PICTURES = 0x2400
_VISIBLE = {
    **{code: _PICTURES + code for code in range(0x20) if chr(code) not in "\n\t"},
    **dict.fromkeys([*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], ord("\ufffd")),
    **dict.fromkeys(range(0xD800, 0xE000), ord("\ufffd")),
}
_BREAKS = re.compile(r"[ \t\r\n\u2028\u2029]+")


def visible(text: str) -> str:
    """Each character that would drive the terminal becomes one that pictures it, so offsets still hold."""
    return text.translate(_VISIBLE)


def one_line(text: str) -> str:
    return visible(_BREAKS.sub(" ", text).strip())


def plain(text: str, style: str = "") -> Content:
    """Never read as markup."""
    content = Content(visible(text).expandtabs(4))
    return content.stylize(style) if style else content


def line(text: str, style: str = "") -> Content:
    return plain(one_line(text), style)


def day(date: dt.date, precision: Precision = "day") -> str:
    """Gives "14 Mar 2026", "Mar 2026" or "2026"."""
    if precision == "year":
        return str(date.year)
    return f"{date:%b} {date.year}" if precision == "month" else f"{date.day} {date:%b} {date.year}"


def plural(count: int, noun: str, many: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def who(name: str) -> str:
    """A speaker or a subject, as the owner would read it."""
    return {USER: "You", OWNER: "You", ASSISTANT: "Assistant"}.get(name, name)


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def by_space(items: Iterable[T], space_of: Callable[[T], str | None]) -> list[tuple[str, list[T]]]:
    """Groups in the order of their first items, with those that have no space last."""
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(space_of(item) or NO_SPACE, []).append(item)
    return sorted(groups.items(), key=lambda group: group[0] == NO_SPACE)
