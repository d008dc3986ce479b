"""Lengths of time."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memcli.dates.numbers import read_count
from memcli.dates.words import COUNT, UNIT, UNIT_DAYS, UNITS, compiled, ends_with, fold, starts_with

LENGTH = rf"(?P<count>{COUNT})(?:[ -]|(?<=\d))(?:full |whole |more )?(?P<unit>{UNIT})(?P<half> and a half)?"

_DURATION = rf"(?<![\w$£€.,/]){LENGTH}\b"
_RATE = rf"(?:once|twice|times|{UNIT}|\d[\d,.]*k?(?: ?[a-z]+)?) "


@dataclass(frozen=True, slots=True)
class Duration:
    start: int
    end: int
    text: str
    amount: float
    unit: str
    """Singular: second, minute, hour, day, week, fortnight, month, quarter, year or decade."""
    days: float


def find_durations(text: str) -> list[Duration]:
    """The lengths of time in `text`. "2 hours and 30 minutes" is one, counted in its first unit."""
    folded = fold(text)
    found: list[Duration] = []
    for match in compiled(_DURATION).finditer(folded):
        if _is_no_length(match):
            continue
        amount, unit = read_length(match)
        start, days = match.start(), amount * UNIT_DAYS[unit]
        if found and _continues(found[-1], folded[found[-1].end : start], unit):
            first = found.pop()
            start, unit, days = first.start, first.unit, first.days + days
            amount = round(days / UNIT_DAYS[unit], 6)
        found.append(Duration(start, match.end(), text[start : match.end()], amount, unit, days))
    return found


def read_length(match: re.Match[str]) -> tuple[float, str]:
    """The amount and the unit of a match of `LENGTH`."""
    return read_count(match["count"]) + (0.5 if match["half"] else 0), UNITS[match["unit"]]


def _continues(first: Duration, gap: str, unit: str) -> bool:
    return gap in (" ", ", ", " and ") and 1 < UNIT_DAYS[first.unit] / UNIT_DAYS[unit] < 61


def _is_no_length(match: re.Match[str]) -> bool:
    """An age ("six years old"), a rate ("twice a week") or another sense ("a second car")."""
    if starts_with(r"[ -]olds?\b", match.string, match.end()):
        return True
    if match["count"] not in ("a", "an"):
        return False
    return match["unit"] in ("second", "quarter") or bool(ends_with(_RATE, match.string, match.start()))
