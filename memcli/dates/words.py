"""The vocabulary, and the pieces of pattern that are built from it. All of it is in lower case."""

from __future__ import annotations

import functools
import re
import string
from collections.abc import Iterable


def _numbered(names: str, first: int, step: int = 1) -> dict[str, int]:
    return {
        spelling: first + step * place
        for place, spellings in enumerate(names.split())
        for spelling in spellings.split("/")
    }


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())


def either(words: Iterable[str]) -> str:
    """A pattern for any of `words` that prefers the longest."""
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SHORT_MONTHS = _numbered("jan feb mar apr may jun jul aug sep/sept oct nov dec", 1)
MONTHS = SHORT_MONTHS | _numbered(" ".join(MONTH_NAMES), 1)
FULL_WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", 0)
WEEKDAYS = FULL_WEEKDAYS | _numbered("mon tue/tues wed/weds thu/thur/thurs fri sat sun", 0)
SEASONS = _numbered("spring summer autumn/fall winter", 3, 3)
"""The first month of each season, in the northern hemisphere."""

SMALL = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    0,
)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | _numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
VAGUE_COUNTS = {"couple": 2, "few": 3, "several": 4, "some": 3}

UNITS = {
    spelling + plural: spellings.split("/")[0]
    for spellings in (
        *("second/sec", "minute/min", "hour/hr", "day/night", "week/wk", "fortnight"),
        *("month/mo/mth", "quarter", "year/yr", "decade"),
    )
    for spelling in spellings.split("/")
    for plural in ("", "s")
}
UNIT_DAYS = {
    "second": 1 / 86400,
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1.0,
    "week": 7.0,
    "fortnight": 14.0,
    "month": 30.4375,
    "quarter": 91.3125,
    "year": 365.25,
    "decade": 3652.5,
}

MONTH = either(MONTHS)
WEEKDAY = either(WEEKDAYS)
SEASON = either(SEASONS)
UNIT = either(UNITS)
_DIGIT_WORD = either(word for word, value in SMALL.items() if 1 <= value <= 9)
CARDINAL = rf"(?:{either(TENS)}(?:[ -]{_DIGIT_WORD})?|{either(SMALL)})"
COUNT = (
    rf"(?:\d{{1,4}}(?:\.\d{{1,2}})?|{CARDINAL}|half an?|(?:a )?couple(?: of)?|(?:a )?few|several|some|an?)"
    r"(?: and a half)?"
)
ORDINAL_DAY = (
    r"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[ -]?|thirty[ -]?)?"
    + either(word for word, value in ORDINALS.items() if value <= 30)
    + ")"
)
DAY = rf"(?:{ORDINAL_DAY}|\d\d?)"
YEAR = r"(?:1[6-9]|2[01])\d\d"
HEDGE = (
    r"(?:about|around|roughly|approximately|nearly|almost|(?:just |a little )?(?:over|under)|more than|like)"
)

_FOLDED = str.maketrans(string.ascii_uppercase + "’‘–—\u00a0\u202f", string.ascii_lowercase + "''--  ")


def fold(text: str) -> str:
    """Lower case and plain punctuation, with every offset unchanged."""
    return text.lower() if text.isascii() else text.translate(_FOLDED)


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Patterns are compiled when first needed, which keeps start-up short."""
    return re.compile(pattern)


def ends_with(pattern: str, text: str, position: int) -> re.Match[str] | None:
    """Matches whole words that end at `position`."""
    return compiled(rf"\b(?:{pattern})\Z").search(text, max(0, position - 60), position)


def starts_with(pattern: str, text: str, position: int) -> re.Match[str] | None:
    return compiled(pattern).match(text, position)
