"""Rules for dates that count from the day on which they were said."""

from __future__ import annotations

import datetime as dt

from memcli.dates import spans
from memcli.dates.durations import LENGTH, read_length
from memcli.dates.numbers import is_vague, read_count
from memcli.dates.rules import WHICH, Reading, Site, direction, rule
from memcli.dates.spans import ONE_DAY, Span
from memcli.dates.words import (
    COUNT,
    FULL_WEEKDAYS,
    HEDGE,
    UNIT,
    UNIT_DAYS,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    compiled,
    either,
)

_NEAR_DAYS = {
    **dict.fromkeys(("today", "tonight", "tonite", "this morning", "this afternoon", "this evening"), 0),
    **dict.fromkeys(("yesterday", "yday", "last night", "last nite", "last evening"), -1),
    **dict.fromkeys(("tomorrow", "tmrw", "tmr", "tomoz"), 1),
    "day before yesterday": -2,
    "night before last": -2,
    "day after tomorrow": 2,
}
_VAGUE_DAYS = {  # Days ago, and by how many that may be out.
    "the other day": (3, 4),
    "the other night": (3, 4),
    "the other evening": (3, 4),
    "the other week": (14, 10),
}
_CALENDAR_UNITS = "weekend week wk wknd month quarter year yr decade"
_CALENDAR_UNIT = rf"(?P<unit>{either(_CALENDAR_UNITS.split())})"
_TIME_OF_DAY = r"(?: (?:morning|afternoon|evening|night))?"
_LOWER_GUESS = r"(?P<low>\d\d?|one|two|three|four|five|six)(?:-| or | to )"
_HEDGED = rf"(?:(?P<hedge>{HEDGE}) )?(?:{_LOWER_GUESS})?{LENGTH}"
_OWNED = r"my|his|her|our|their|your|its|a|an"
_STILL_GOING = r"(?:been|(?:i|we|they)(?:'ve|ve)|have|has|(?:he|she)'s(?= \w+ed))\b[^.!?;]*"


def _near_day(site: Site) -> Reading | None:
    if site["name"].startswith("last") and site.follows(f"the|{_OWNED}"):
        return None
    return Reading(spans.day(site.today + _NEAR_DAYS[site["name"]] * ONE_DAY), relative=True)


def _vague_day(site: Site) -> Reading:
    ago, slack = _VAGUE_DAYS[site.match[0]]
    return Reading(spans.day(site.today - ago * ONE_DAY), relative=True, slack=slack)


def _weekday(site: Site) -> Reading | None:
    name, which = site["weekday"], site["which"]
    habit = site.follows(r"on a|(?:usually|always|normally|typically|weekly)(?: \w+){0,3}") and not which
    if (
        habit
        or site.follows(_OWNED if which == "last" else "a")
        or site.precedes(r" of (?:every|each|the)\b")
    ):
        return None
    if not which and site.follows(rf"(?:my|our|their)(?: {WEEKDAY}(?:,| and| or))*"):  # "our Monday class"
        return None
    introduced = which or site["week"] or site.follows("on|since|until|till|til|by|due|before|after|from")
    if name in ("sat", "sun", "wed"):
        introduced = (
            introduced and not site.follows("the|from|by") and not site.precedes(r" (?:on|down|is)\b")
        )
    sure = name in FULL_WEEKDAYS or introduced or site["time"] or name in ("tues", "thurs", "weds", "fri")
    span = spans.day(_which_weekday(site, WEEKDAYS[name]))
    return Reading(span, relative=True, recurring=not which and not site["week"], doubtful=not sure)


def _which_weekday(site: Site, weekday: int) -> dt.date:
    this_week = spans.weekday_in_week(site.today, weekday)
    if site["week"] or site["which"] == "next":
        return this_week + 7 * direction(site["week"] or "next") * ONE_DAY
    heading = direction(site["which"])
    if not heading:
        outlook = site.outlook()
        if site["which"] and outlook == "unknown":
            return this_week
        if this_week == site.today and not site["which"] and not site["time"]:
            heading = {"past": -1, "future": 1}.get(outlook, 0)
    return site.choose([spans.day(this_week + days * ONE_DAY) for days in (-7, 0, 7)], heading).first


def _unit_name(site: Site) -> str:
    return "weekend" if site["unit"] == "wknd" else UNITS.get(site["unit"], site["unit"])


def _calendar(site: Site) -> Reading | None:
    """ "Last week" is a calendar week; "the past week" ends today; "my last week at work" is neither."""
    unit, which = _unit_name(site), site["which"]
    heading = direction(which)
    if heading and not site["the"] and site.follows(_OWNED) and not site.precedes("'s"):
        return None
    if site["the"] and (which == "previous" or site.precedes(r" of\b")):
        return None
    if heading and unit != "weekend" and (site["the"] or which == "past"):
        return _rolling(site, 1, unit, heading)
    if unit == "weekend" and which != "next":
        return _weekend(site, heading)
    span = spans.calendar_unit(site.today, unit, heading)
    if site["time"] and heading:
        return Reading(
            spans.day(spans.shift(site.today, heading, unit)), relative=True, slack=_slack(1, unit)
        )
    if site["side"] and not heading:
        earlier = site["side"] != "later"
        span = span._replace(last=site.today) if earlier else span._replace(first=site.today)
    return Reading(span, relative=True)


def _weekend(site: Site, heading: int = 0) -> Reading:
    options = [spans.calendar_unit(site.today, "weekend", offset) for offset in (-1, 0, 1)]
    if site["which"] and not heading and site.outlook() != "past":
        return Reading(options[1], relative=True)
    return Reading(site.choose(options, heading), relative=True)


def _the_weekend(site: Site) -> Reading | None:
    once = site.follows("over|since|until|by|before|after") or site.outlook() in ("past", "future")
    introduced = site.trusted or site.follows("over|since|until|by|before|after|at|on|during|for")
    return _weekend(site) if once and introduced and not site.precedes(r" of\b") else None


def _the_unit(site: Site) -> Reading:
    """Counts only in the likes of "the end of the month"."""
    return Reading(spans.calendar_unit(site.today, _unit_name(site)), relative=True, doubtful=True)


def _two_away(site: Site) -> Reading:
    offset = 2 * direction(site["way"])
    return Reading(spans.calendar_unit(site.today, _unit_name(site), offset), relative=True)


def _to_date(site: Site) -> Reading:
    first = spans.calendar_unit(site.today, site["unit"] or "year").first
    return Reading(Span(first, site.today), relative=True)


def _rest(site: Site) -> Reading:
    last = spans.calendar_unit(site.today, _unit_name(site)).last
    return Reading(Span(site.today, last), relative=True)


def _within(site: Site) -> Reading | None:
    """Only a sentence that looks ahead counts from today: "it healed within a week" does not."""
    if site.outlook() != "future" or site.precedes(r" (?:of|after|from)\b"):
        return None
    return _rolling(site, *read_length(site.match), 1)


def _now(site: Site) -> Reading:
    """Counts only as one end of a range."""
    return Reading(spans.day(site.today), relative=True, doubtful=True)


def _rolling(site: Site, amount: float, unit: str, heading: int) -> Reading:
    far = spans.shift(site.today, heading * amount, unit)
    slack = _slack(amount, unit, vague=True) if is_vague(site["count"]) else 0
    return Reading(Span(min(far, site.today), max(far, site.today)), relative=True, slack=slack)


def _window(site: Site) -> Reading | None:
    if site.precedes(r" of\b") or site.follows(_OWNED):
        return None
    return _rolling(site, *read_length(site.match), direction(site["which"]) or 1)


def _slack(amount: float, unit: str, *, vague: bool = False) -> int:
    if vague:
        return round(UNIT_DAYS[unit] * max(1, amount / 3))
    return int(UNIT_DAYS[unit] / 2)


def _counted(site: Site, heading: int) -> Reading:
    """The day, month or year that lies the matched length away, whichever is as precise as the words."""
    amount, unit = read_length(site.match)
    date = spans.shift(site.today, heading * amount, unit)
    if site["more"]:
        for further in compiled(rf"\b{LENGTH}").finditer(site["more"]):
            amount, unit = read_length(further)
            date = spans.shift(date, heading * amount, unit)
    vague = bool(site["hedge"] or site["low"] or site["so"]) or is_vague(site["count"])
    if UNIT_DAYS[unit] < UNIT_DAYS["month"] or site["exactly"]:
        span = spans.day(date)
    else:
        whole_years = unit in ("year", "decade") and amount == int(amount) and amount > 1
        span = spans.calendar_unit(date, "year" if whole_years else "month")
    slack = 0 if site["exactly"] else _slack(amount, unit, vague=vague)
    return Reading(span, relative=True, slack=slack)


def _ago(site: Site) -> Reading | None:
    if site["way"] == "back" and site.precedes(r"[ -]to[ -]back| (?:pay|pain|rent)\b"):
        return None
    return _counted(site, 1 if site["way"].startswith("from") else -1)


def _weekends_ago(site: Site) -> Reading:
    count = int(read_count(site["count"]))
    if site["weekday"]:
        days = (site.today.weekday() - WEEKDAYS[site["weekday"]] - 1) % 7 + 1 + 7 * (count - 1)
        span = spans.day(site.today - days * ONE_DAY)
    else:
        span = spans.calendar_unit(site.today, "weekend", -count)
    return Reading(span, relative=True, slack=7 if is_vague(site["count"]) else 0)


def _ahead(site: Site) -> Reading | None:
    """ "I leave in two weeks" is a date; "I read it in two weeks" is a length."""
    if UNIT_DAYS[UNITS[site["unit"]]] < 1 or site.precedes(r" (?:of|or less)\b|-"):
        return None
    if site["time"] or site.trusted:
        return _counted(site, 1)
    outlook = site.outlook()
    is_rate = site["count"] in ("a", "an", "one") and site["unit"] == "day"
    is_achievement = outlook == "past" or (outlook == "unknown" and site.follows("it|them|this|that"))
    if is_achievement or is_rate or site.follows(r"(?:first|not|\w+n't|never|times)\b[^.!?]*"):
        return None
    return _counted(site, 1)


def _for_length(site: Site) -> Reading | None:
    """ "For three years now" and "I have lived here for three years" say when something began."""
    if UNIT_DAYS[UNITS[site["unit"]]] < 1 or site.precedes(rf" (?:a|an|per|each|every) {UNIT}\b"):
        return None
    if not site["now"]:
        ongoing = site.follows(_STILL_GOING) and site.outlook() == "past"
        if not ongoing or site.follows(r"(?:booked|rented|hired|reserved|went|was|were|to)\b[^.!?;,]*"):
            return None
    begun = _counted(site, -1)
    return Reading(begun.span, relative=True, slack=begun.slack, relation="since")


_WEEK = r"(?P<week>last|this|next) week"
_NAMED_DAY = rf"(?P<weekday>{WEEKDAY})(?P<time>{_TIME_OF_DAY})"
_PLURAL_DAYS = [f"{name}s" for name in FULL_WEEKDAYS]

RULES = [
    rule(
        "today tonight tonite morning afternoon evening yesterday yday night nite tomorrow tmrw tmr tomoz",
        rf"(?:the (?=day|night)|earlier |later )?(?P<name>{either(_NEAR_DAYS)}){_TIME_OF_DAY}",
        _near_day,
    ),
    rule("other", either(_VAGUE_DAYS), _vague_day),
    rule(WEEKDAYS, rf"(?:(?P<which>{WHICH}) )?{_NAMED_DAY}(?: (?:of )?{_WEEK})?", _weekday),
    rule(WEEKDAYS, rf"{_WEEK},? (?:on )?{_NAMED_DAY}", _weekday),
    rule(
        _CALENDAR_UNITS,
        rf"(?:(?P<side>earlier|later|so far) (?:in )?|(?P<time>this time) )?(?P<the>the )?(?P<which>{WHICH}) "
        + _CALENDAR_UNIT,
        _calendar,
    ),
    rule(_CALENDAR_UNITS, rf"(?P<side>earlier|later) in the {_CALENDAR_UNIT}", _calendar),
    rule("weekend wknd", r"the (?:weekend|wknd)", _the_weekend),
    rule("week month quarter year", r"(?:the |(?<=of ))(?P<unit>week|month|quarter|year)", _the_unit),
    rule("before after", rf"(?:the )?{_CALENDAR_UNIT} (?P<way>before last|after (?:the )?next)", _two_away),
    rule("rest", rf"(?:the )?rest of (?:the |this )?{_CALENDAR_UNIT}", _rest),
    rule("within", rf"within {LENGTH}", _within),
    rule("now", r"(?<=between )now|(?<=from )now(?= to| until)|(?<=and )now(?![ ,]+\w)", _now),
    rule("date ytd", r"(?P<unit>year|month)[ -]to[ -]date|ytd", _to_date),
    rule(
        "last past previous next coming upcoming",
        rf"(?:the |these )?(?P<which>{WHICH}) (?!an? (?!few|couple)){LENGTH}",
        _window,
    ),
    rule(
        "ago back from",
        rf"(?P<exactly>exactly )?{_HEDGED}(?P<more>(?:(?:,| and)? {COUNT} {UNIT}){{0,2}})"
        r"(?P<so> or so| or two)? (?P<way>ago|back|from now)",
        _ago,
    ),
    rule(
        ["weekends", *_PLURAL_DAYS],
        rf"(?P<count>{COUNT}) (?:weekend|(?P<weekday>{WEEKDAY}))s (?:ago|back)",
        _weekends_ago,
    ),
    rule(UNITS, rf"in {_HEDGED}(?P<time>'?s?'? time)?", _ahead),
    rule(UNITS, rf"for {_HEDGED}(?P<so> or so)?(?P<now> now| already| so far)?", _for_length),
]
