"""What a rule of the grammar is, and the choices that all rules share."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from memcli.dates.phrase import Relation
from memcli.dates.spans import Span
from memcli.dates.tense import Outlook, outlook
from memcli.dates.words import compiled, ends_with, starts_with

DIGITS = "0"
"""The trigger that any digit sets off."""
WHICH = r"(?:this past|this last|this coming|last|past|previous|this|current|next|coming|upcoming)"
OF_YEAR = (
    r"(?:,? ?(?:of |in )?(?P<year>(?:1[6-9]|2[01])\d\d|'\d\d)|,? (?:of )?(?P<whose>last|this|next) year)"
)

# How far back a recurring date may lie, as a share of its cycle, before the next one is the likelier.
_LOOKS_BACK: dict[Outlook, float] = {"past": 1.0, "unknown": 0.87, "present": 0.14, "future": 0.0}


@dataclass(frozen=True, slots=True)
class Reading:
    """What a rule makes of its words."""

    span: Span
    relative: bool = False
    slack: int = 0
    recurring: bool = False
    """The words fit every year or week, so the other end of a range may decide which."""
    doubtful: bool = False
    """The words are a date only if a range or a word such as "early" bears them out."""
    relation: Relation = "on"


@dataclass(frozen=True, slots=True)
class Site:
    """One match of a rule in the folded text, with all that is needed to resolve it."""

    match: re.Match[str]
    original: str
    today: dt.date
    tense: Outlook | None
    day_first: bool | None
    trusted: bool
    """The whole text is known to be a date."""

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    def follows(self, pattern: str) -> bool:
        return ends_with(rf"(?:{pattern})\s", self.match.string, self.match.start()) is not None

    def precedes(self, pattern: str) -> bool:
        return starts_with(pattern, self.match.string, self.match.end()) is not None

    def capitalised(self, group: str) -> bool:
        return self.original[self.match.start(group)].isupper()

    def outlook(self) -> Outlook:
        if self.follows(r"(?:since|back in)(?: the| early| mid| late)?"):
            return "past"
        inferred = self.tense or outlook(self.match.string, *self.match.span())
        if inferred == "unknown" and self.follows("until|till|til|by|starting"):
            return "present"
        return inferred

    def year(self) -> int | None:
        """The year that an `OF_YEAR` ending gave."""
        if self["whose"]:
            return self.today.year + direction(self["whose"])
        if not self["year"]:
            return None
        year = int(self["year"].lstrip("'"))
        return year if year > 99 else year + (2000 if year <= self.today.year % 100 + 15 else 1900)

    def yearly(self, in_year: Callable[[int], Span]) -> Span:
        """The occurrence of something annual that the year, "last" or "next", or else the tense selects."""
        if year := self.year():
            return in_year(year)
        now = self.today.year
        options = possible(in_year, range(now - 2, now + 2))
        if len(options) < 4:  # 29 February
            options = possible(in_year, range(now - 8, now + 9))
        if self["which"] in ("this", "current"):
            return self._this(options)
        return self.choose(options, direction(self["which"]))

    def choose(self, options: list[Span], heading: int = 0) -> Span:
        """Picks from occurrences in order: the last one for -1, the next for 1, and by tense for 0."""
        earlier = [span for span in options if span.last < self.today]
        later = [span for span in options if span.first > self.today]
        if not earlier or not later:
            raise ValueError("no such date")
        if heading:
            return earlier[-1] if heading < 0 else later[0]
        if current := [span for span in options if span.first <= self.today <= span.last]:
            return current[0]
        elapsed = (self.today - earlier[-1].last) / (later[0].first - earlier[-1].last)
        return earlier[-1] if elapsed <= _LOOKS_BACK[self.outlook()] else later[0]

    def _this(self, options: list[Span]) -> Span:
        chosen = self.choose(options)
        if self.outlook() in ("past", "future") or chosen.first <= self.today <= chosen.last:
            return chosen
        return next((span for span in options if span.first.year == self.today.year), chosen)


Resolver = Callable[[Site], Reading | None]
"""May also raise `ValueError` or `OverflowError` for a date that the calendar does not have."""


@dataclass(frozen=True, slots=True)
class Rule:
    """The pattern is neither compiled nor tried unless the text holds one of the trigger words."""

    triggers: frozenset[str]
    pattern: str
    resolve: Resolver

    def matches(self, folded: str) -> Iterable[re.Match[str]]:
        return compiled(rf"(?<![\w$£€#@/\\=])(?<!\d[.,:])(?:{self.pattern})(?![\w%@]|[.:/]\d)").finditer(
            folded
        )


def rule(triggers: Iterable[str], pattern: str, resolve: Resolver) -> Rule:
    return Rule(frozenset(triggers.split() if isinstance(triggers, str) else triggers), pattern, resolve)


def direction(which: str) -> int:
    """-1 for "last" and its kin, 1 for "next" and its kin, and otherwise 0."""
    if which.endswith(("last", "past", "previous")):
        return -1
    return 1 if which.endswith(("next", "coming")) else 0


def possible(build: Callable[[int], Span], arguments: Iterable[int]) -> list[Span]:
    """The spans that the calendar has, leaving out the likes of 31 April."""
    spans = []
    for argument in arguments:
        try:
            spans.append(build(argument))
        except ValueError:
            continue
    return spans
