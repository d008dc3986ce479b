"""Holidays whose date does not depend on the country, or whose name gives the country away."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable

from memcli.dates import spans
from memcli.dates.rules import OF_YEAR, WHICH, Reading, Site, rule
from memcli.dates.words import either, starts_with


def _easter(year: int) -> dt.date:
    """The anonymous Gregorian computus."""
    golden, (century, rest) = year % 19, divmod(year, 100)
    epact = (19 * golden + century - century // 4 - (century - (century + 8) // 25 + 1) // 3 + 15) % 30
    to_sunday = (32 + 2 * (century % 4) + 2 * (rest // 4) - epact - rest % 4) % 7
    month, day = divmod(epact + to_sunday - 7 * ((golden + 11 * epact + 22 * to_sunday) // 451) + 114, 31)
    return dt.date(year, month, day + 1)


def _fixed(month: int, day: int) -> Callable[[int], dt.date]:
    return lambda year: dt.date(year, month, day)


_HOLIDAYS: dict[str, Callable[[int], dt.date]] = {
    "new years eve": _fixed(12, 31),
    "nye": _fixed(12, 31),
    "hogmanay": _fixed(12, 31),
    "new years": _fixed(1, 1),
    "new year": _fixed(1, 1),
    "valentines": _fixed(2, 14),
    "st patricks day": _fixed(3, 17),
    "good friday": lambda year: _easter(year) - 2 * spans.ONE_DAY,
    "easter": _easter,
    "easter sunday": _easter,
    "easter monday": lambda year: _easter(year) + spans.ONE_DAY,
    "memorial day": lambda year: spans.nth_weekday(year, 5, 0, -1),
    "juneteenth": _fixed(6, 19),
    "labor day": lambda year: spans.nth_weekday(year, 9, 0, 1),
    "halloween": _fixed(10, 31),
    "bonfire night": _fixed(11, 5),
    "veterans day": _fixed(11, 11),
    "thanksgiving": lambda year: spans.nth_weekday(year, 11, 3, 4),
    "black friday": lambda year: spans.nth_weekday(year, 11, 3, 4) + spans.ONE_DAY,
    "christmas eve": _fixed(12, 24),
    "christmas": _fixed(12, 25),
    "xmas eve": _fixed(12, 24),
    "xmas": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
}
_NAME = either(name.replace("s", "'?s").replace("st ", r"st\.? ") for name in _HOLIDAYS)
_TRIGGERS = (
    "new nye hogmanay valentine valentines patrick patricks friday easter memorial juneteenth labor "
    "halloween bonfire veterans thanksgiving christmas xmas boxing"
)
_INTRODUCERS = "on|at|over|for|since|until|till|before|after|by|around|during|from|(?:in|since|at) the|as of"


def _holiday(site: Site) -> Reading | None:
    name = site["name"].replace("'", "").replace(".", "")
    if site.precedes(r"(?:'s)? (?:island|resolution)") or (name == "good friday" and site.follows("a")):
        return None
    if site.follows("chinese|lunar|jewish|persian|canadian|orthodox"):
        return None
    if starts_with(r" [A-Z][a-z]", site.original, site.match.end()) and not site.follows("on|since|over"):
        return None  # Part of a longer name.
    span = site.yearly(lambda year: spans.day(_HOLIDAYS[name](year)))
    exact = site["day"] or site.follows("on") or name.endswith(("day", "eve"))
    sure = site["which"] or site.year() or site.follows(_INTRODUCERS)
    return Reading(span, slack=0 if exact else 3, recurring=not site.year(), doubtful=not sure)


RULES = [rule(_TRIGGERS, rf"(?:(?P<which>{WHICH}) )?(?P<name>{_NAME})(?P<day> day)?{OF_YEAR}?", _holiday)]
