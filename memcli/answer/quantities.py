"""Amounts of money, lengths of time and counted things, in a form that can be added and compared."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.dates import DatePhrase, find_durations
from memcli.dates.numbers import Number, find_numbers
from memcli.dates.words import UNIT_DAYS
from memcli.terms import FUNCTION_WORDS, terms

TIME = "time"
CLOCK = "clock"
PERCENT = "%"
RATE = (
    r" (?:an?|per|each|every) (?:hour|day|night|week|month|year|person|head)\b| \w+-over-\w+| over \w+ years"
)

_CLOCK = re.compile(r"\b(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b", re.IGNORECASE)
_STOPWATCH = re.compile(r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?![\d:])")
_REPEATS = re.compile(r"\b(?:(twice)|thrice)\b", re.IGNORECASE)
_PERCENT = re.compile(r" ?(?:%|per ?cent\b)")
_FOLLOWING = re.compile(
    r"(?:[ -]of (?:the|my|our|her|his|their|those|these)\b|[ -]of\b)?((?:[ -]?[^\W\d][\w&'’]*){1,4})"
)
_AFTER_A_SUM = frozenset(
    "k grand quid bucks lakh lakhs crore million net gross monthly weekly yearly plus per total".split()
)
_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "JPY": "¥", "INR": "₹"}


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    text: str
    value: float
    """Lengths and times of day are in days."""
    unit: str
    """A currency's code, `TIME`, `CLOCK`, `PERCENT`, the term of the next word, or nothing."""
    nouns: tuple[str, ...] = ()
    """The words that follow it and say what it counts; for a length of time, its unit."""
    describes: bool = False
    """True for the number of "a 20-litre tank", which counts no tanks."""

    @property
    def is_money(self) -> bool:
        return self.unit.isupper()

    @property
    def may_be_money(self) -> bool:
        """People leave the currency out, but "9 yrs" is no sum."""
        is_sum = not self.nouns or self.nouns[0].lower() in _AFTER_A_SUM
        return self.is_money or (is_sum and self.unit not in (TIME, CLOCK, PERCENT))

    @property
    def is_count(self) -> bool:
        return not (self.is_money or self.describes or self.unit in (TIME, CLOCK, PERCENT))

    def counts(self, wanted: frozenset[str]) -> bool:
        return not wanted.isdisjoint(terms(" ".join(self.nouns)))


def find_quantities(text: str, dates: Sequence[DatePhrase] = ()) -> list[Quantity]:
    """Those of `text` in order, leaving out the numbers of its `dates`."""
    found: list[Quantity] = []
    taken = [(phrase.start, phrase.end) for phrase in dates]
    plain = (_counted(text, number) for number in find_numbers(text) if not number.ordinal)
    for quantity in (*_times(text), *_repeats(text), *plain):
        if not any(start < quantity.end and quantity.start < end for start, end in taken):
            found.append(quantity)
            taken.append((quantity.start, quantity.end))
    return sorted(found, key=lambda quantity: quantity.start)


def spell(value: float, like: Quantity, unit: str | None = None) -> str:
    """`value` in the units of `like`, or in the `unit` of time that was asked for."""
    if like.unit in (TIME, CLOCK):
        unit = unit or _natural_unit(value, like)
        return plural(value / UNIT_DAYS[unit], unit)
    if like.is_money:
        amount = f"{value:,.0f}" if round(value, 2) == round(value) else f"{value:,.2f}"
        return f"{_SYMBOLS[like.unit]}{amount}" if like.unit in _SYMBOLS else f"{amount} {like.unit}"
    return figure(value) + (PERCENT if like.unit == PERCENT else "")


def figure(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def plural(amount: float, noun: str) -> str:
    return f"{figure(amount)} {noun}{'' if figure(amount) == '1' else 's'}"


def _natural_unit(days: float, like: Quantity) -> str:
    unit = like.nouns[0] if like.nouns else "hour"
    return "minute" if unit == "hour" and days < UNIT_DAYS["hour"] else unit


def _times(text: str) -> list[Quantity]:
    found = []
    for match in _CLOCK.finditer(text):
        hours = int(match[1]) % 12 + 12 * (match[3].lower() == "p") + int(match[2] or 0) / 60
        found.append(Quantity(*match.span(), match.group(), hours / 24, CLOCK))
    for match in _STOPWATCH.finditer(text):
        seconds = int(match[1] or 0) * 3600 + int(match[2]) * 60 + int(match[3])
        found.append(Quantity(*match.span(), match.group(), seconds * UNIT_DAYS["second"], TIME, ("minute",)))
    lengths = (Quantity(d.start, d.end, d.text, d.days, TIME, (d.unit,)) for d in find_durations(text))
    return [*found, *lengths]


def _repeats(text: str) -> list[Quantity]:
    return [
        Quantity(*m.span(), m.group(), 2 if m[1] else 3, "times", ("times",)) for m in _REPEATS.finditer(text)
    ]


def _counted(text: str, number: Number) -> Quantity:
    start, end = number.start, number.end
    if percent := _PERCENT.match(text, end):
        return Quantity(start, percent.end(), text[start : percent.end()], number.value, PERCENT)
    following = _FOLLOWING.match(text, end)
    nouns: list[str] = []
    for word in re.findall(r"[\w&'’]+", following[1] if following else ""):
        if word.lower() in FUNCTION_WORDS:
            break
        nouns.append(word)
    if text.startswith(" of us", end):
        nouns = ["people"]
    unit = number.currency or "".join(terms(" ".join(nouns))[:1])
    return Quantity(start, end, number.text, number.value, unit, tuple(nouns), text[end : end + 1] == "-")
