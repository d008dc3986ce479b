"""Rules for dates that are named: days of a month, months, seasons, quarters and years."""

from __future__ import annotations

import datetime as dt

from memcli.dates import spans
from memcli.dates.numbers import read_count
from memcli.dates.phrase import Relation
from memcli.dates.rules import DIGITS, OF_YEAR, WHICH, Reading, Site, direction, possible, rule
from memcli.dates.spans import Span
from memcli.dates.words import (
    CARDINAL,
    DAY,
    MONTH,
    MONTH_NAMES,
    MONTHS,
    ORDINAL_DAY,
    SEASON,
    SEASONS,
    UNIT,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    compiled,
    starts_with,
    wordset,
)

_ALWAYS_TEMPORAL = "in|since|until|till|til|during|throughout|as of|month of|come|effective|starting"
_OFTEN_TEMPORAL = "before|after|by|from|around|through|for"
_OF_DAY = rf"{_ALWAYS_TEMPORAL}|{_OFTEN_TEMPORAL}|on|due|dated|is|was|to"
_ALSO_NAMES = wordset("april may june august jan jun")
_ALSO_VERBS = wordset("may march mar")

_CLAUSE_GOES_ON = (
    r"\s*(?:[^\w\s'-]|$)|\s+-|\s(?:i|im|we|he|she|they|it|my|our|the|a|an|and|but|or|so|when|while|at|in|on"
    r"|to|for|with|after|because|bc|as|if|that|which|this|last|though|too|onwards?|lol|btw|now|then|there)\b"
)
_PERSON_ACTS = r"'s| (?:said|says|told|left|came|got|went|has|had|[a-z]{3,}ed|arrives|comes|gets|leaves)\b"
_MEASURE = (
    rf" ?(?:{UNIT}|[ap]\.?m|k|m|km|kg|mg|ml|g|gb|mb|ms|px|lbs?|cups?|tsp|tbsp|oz|inch|inches|miles?|people"
    r"|percent|times|words|steps|dollars|euros|pounds|usd|eur|gbp|stars|mile|feet|ft|sq|square|o'clock)\b|\""
)
_PLURAL_NOUN = r" (?!(?:this|things|was|has|its|plus|perhaps|always|onwards)\b)[a-z]{3,}s\b"
_NOT_ABOUT_TIME = r"(?:ports?|prices?|costs?|rent|pay|salary|budget|version|score|rating|limit)\b[^.!?]*"

_LEAD = rf"(?:(?P<weekday>{WEEKDAY})\.?,? )?(?:the )?"
_TO = r"(?: ?- ?| (?:to|until|till|through|thru|(?P<and>and)) )(?:the )?"
_MONTH = rf"(?P<month>{MONTH})(?:\.(?=,? ?\d))?"
_WHICH = rf"(?:(?P<which>{WHICH}) )?"
_NTH = r"(?P<nth>first|1st|second|2nd|third|3rd|fourth|4th|last|final)"
_IN_MONTH = rf"(?:{_WHICH}{_MONTH}{OF_YEAR}?|(?P<step>last|previous|this|next|the) month)"


def _in_month(site: Site, year: int, month: int) -> Span:
    first = dt.date(year, month, int(read_count(site["day"])))
    last = first.replace(day=int(read_count(site["last"]))) if site["last"] else first
    if last < first:
        raise ValueError("the range runs backwards")
    return Span(first, last)


def _days(site: Site, span: Span, *, doubtful: bool = False) -> Reading | None:
    if site["and"] and not site.follows("between") and (span.last - span.first).days > 1:
        return None
    relation: Relation = "between" if site["last"] else "on"
    return Reading(span, recurring=not site.year(), doubtful=doubtful, relation=relation)


def _day_of_month(site: Site) -> Reading | None:
    month = site["month"]
    day_last = site.match.start("day") > site.match.start("month")
    if day_last and site.precedes(_MEASURE):
        return None
    could_be_verb = month in _ALSO_VERBS and not site.capitalised("month")
    borne_out = site.year() or site["weekday"] or site["of"] or site.follows(_OF_DAY)
    doubtful = could_be_verb and not borne_out and not site.precedes(_CLAUSE_GOES_ON)
    if could_be_verb and not day_last and site.precedes(r" (?:be|not|have|need|also|well|want)\b"):
        return None
    if site["day"][0].isalpha() and not borne_out:  # "my first March here", "May first asked"
        doubtful = not day_last or not site.precedes(_CLAUSE_GOES_ON)
    span = site.yearly(lambda year: _in_month(site, year, MONTHS[month]))
    return _days(site, span, doubtful=doubtful)


def _day_of_near_month(site: Site) -> Reading | None:
    month = spans.calendar_unit(site.today, "month", direction(site["step"])).first
    if site["day"].isdigit() and not site["last"]:  # "I ran 12 last month"
        return None
    doubtful = site["day"].isdigit() and not site["of"] and not site.follows("from|between")
    return _days(site, _in_month(site, month.year, month.month), doubtful=doubtful)


def _day_alone(site: Site) -> Reading:
    """ "On the 14th" and "Friday the 14th", but not "on the 14th floor"."""

    def in_month(offset: int) -> Span:
        month = spans.calendar_unit(site.today, "month", offset).first
        return _in_month(site, month.year, month.month)

    options = possible(in_month, range(-3, 4))
    fitting = [span for span in options if span.first.weekday() == WEEKDAYS.get(site["weekday"])]
    near = [span for span in fitting if abs((span.first - site.today).days) <= 31]
    if near:
        return Reading(min(near, key=lambda span: abs(span.first - site.today)), relative=True)
    introduced = site["weekday"] or site.follows("on|since|until|till|by|before|after|due|from|for|week of")
    spelt = site["day"][0].isalpha() and not site["weekday"] and not site.follows("on|since|until|by")
    sure = introduced and not spelt and site.precedes(_CLAUSE_GOES_ON)
    return Reading(site.choose(options), relative=True, recurring=True, doubtful=not sure)


def _nth_of_month(site: Site) -> Reading:
    nth = -1 if site["nth"] in ("last", "final") else int(read_count(site["nth"]))

    def within(year: int, month: int) -> Span:
        first, last, _ = spans.months(year, month)
        if site["thing"] == "day":
            return spans.day(last if nth < 0 else first.replace(day=nth))
        if site["thing"] == "week":
            begin = last - 6 * spans.ONE_DAY if nth < 0 else first.replace(day=7 * nth - 6)
            return Span(begin, begin + 6 * spans.ONE_DAY)
        date = spans.nth_weekday(year, month, WEEKDAYS.get(site["thing"], 5), nth)
        return Span(date, date + spans.ONE_DAY) if site["thing"] == "weekend" else spans.day(date)

    if site["step"]:
        span = within(site.today.year, site.today.month + direction(site["step"]))
        return Reading(span, relative=True, doubtful=site["step"] == "the")
    return Reading(site.yearly(lambda year: within(year, MONTHS[site["month"]])))


def _week_of_year(site: Site) -> Reading:
    """Numbered as in ISO 8601."""

    def in_year(year: int) -> Span:
        if site["nth"] in ("last", "final"):
            return spans.calendar_unit(dt.date(year, 12, 28), "week")
        number = int(read_count(site["nth"] or site["number"]))
        return spans.calendar_unit(dt.date.fromisocalendar(year, number, 1), "week")

    return Reading(site.yearly(in_year))


def _month(site: Site) -> Reading | None:
    if site.precedes(r"\.? ?\d\d?(?:st|nd|rd|th)?\b") and not site.precedes(rf" ?\d+{_MEASURE}"):
        return None  # A day that this month does not have.
    if site.follows(r"\d\d(?:st|nd|rd|th)?(?: of)?"):
        return None
    span = site.yearly(lambda year: spans.months(year, MONTHS[site["month"]]))
    sure = site.year() or _is_month(site)
    return Reading(span, recurring=not site.year(), doubtful=not sure)


def _is_month(site: Site) -> bool:
    """Tells a month from a verb or a person of the same name."""
    name = site["month"]
    if site["which"]:
        if name in _ALSO_VERBS and not site.capitalised("month"):
            is_noun = name != "may" and site.follows("the|a|our|their")
            return not is_noun and (site["which"] != "this" or site.precedes(_CLAUSE_GOES_ON))
        return True
    if name not in _ALSO_NAMES:
        plain = name in MONTH_NAMES and name not in _ALSO_VERBS
        return plain or site.follows(f"{_ALWAYS_TEMPORAL}|{_OFTEN_TEMPORAL}")
    if site.follows("in|during|throughout|month of|as of"):
        return not site.precedes("'s")
    if site.precedes(_PERSON_ACTS) or starts_with(r" [A-Z][a-z]", site.original, site.match.end()):
        return False
    if site.follows("from|for|by|around") and name != "august":
        opens = site.follows(r"(?<![a-z] )(?:from|by|around)")
        timed = site.follows(r"(?:due|done|ready|booked|planned|scheduled|set|finished|starting|out) \w+")
        return opens or timed or site.precedes(r" (?:on|onwards?)\b")
    return site.follows(f"{_ALWAYS_TEMPORAL}|{_OFTEN_TEMPORAL}")


def _season(site: Site) -> Reading | None:
    if site.precedes(r" (?:boot|framework|onions?|rolls?|asleep|apart|in love|off)\b"):
        return None
    first_month = SEASONS[site["season"]]
    span = site.yearly(lambda year: spans.months(year, first_month, 3))
    introduced = site.follows(r"(?:since|until|till|over|during|by|before|after)(?: the)?")
    once = site.follows("in|in the") and site.outlook() in ("past", "future")  # Else: "I swim in summer".
    sure = site["which"] or site.year() or ((introduced or once) and site.precedes(_CLAUSE_GOES_ON))
    return Reading(span, bool(site["which"]), slack=21, recurring=not site.year(), doubtful=not sure)


def _part_of_year(site: Site) -> Reading | None:
    size = 6 if "h" in (site["code"], site["size"][:1]) else 3
    nth = 12 // size if site["nth"] in ("last", "final") else int(read_count(site["nth"] or site["number"]))
    if nth * size > 12:
        return None
    span = site.yearly(lambda year: spans.months(year, (nth - 1) * size + 1, size))
    introduced = site["code"] == "q" and site.follows(f"{_ALWAYS_TEMPORAL}|{_OFTEN_TEMPORAL}")
    return Reading(span, recurring=not site.year(), doubtful=not (site.year() or introduced))


def _year(site: Site) -> Reading | None:
    year = int(site["year"])
    if site.precedes(_MEASURE) or site.precedes(r",\d|-\d\d-"):
        return None
    span = spans.years(year)
    if site.follows("in|since|during|year|as of|circa|throughout"):
        return Reading(span, doubtful=year % 100 == 0 and site.precedes(_PLURAL_NOUN))
    if site.precedes(_PLURAL_NOUN) or site.follows(_NOT_ABOUT_TIME):
        return None
    plausible = 1900 < year <= site.today.year + 15
    if not plausible and not site.trusted:
        return None
    introduced = site.follows("until|till|before|after|by|from|around|through|class of")
    return Reading(span, doubtful=not introduced or year % 100 == 0 or site.precedes(r" to \d"))


def _decade(site: Site) -> Reading | None:
    if len(site["decade"]) == 2 and not site.follows("the(?: early| mid| late)?"):
        return None
    decade = int(site["decade"])
    if decade < 100:
        decade += 2000 if decade <= site.today.year % 100 else 1900
    in_degrees = len(site["decade"]) == 2 and compiled(r"temp|degree|weather|highs?\b").search(
        site.match.string
    )
    return None if in_degrees else Reading(spans.years(decade, 10))


def _year_first(site: Site) -> Reading:
    year, month = int(site["year"]), MONTHS.get(site["month"]) or int(site["month"])
    date = dt.date(year, month, int(site["day"] or 1))
    if site["day"]:
        return Reading(spans.day(date))
    return _month_and_year(site)


def _month_and_year(site: Site) -> Reading:
    year, month = int(site["year"]), MONTHS.get(site["month"]) or int(site["month"])
    padded = len(site["month"]) > 1 and site["mark"] != "." and site["month"] not in _ALSO_VERBS
    two_years = site["mark"] and month == (year + 1) % 100  # "the 2011-12 season"
    sure = (padded and not two_years and year > 1900) or site.follows(_ALWAYS_TEMPORAL)
    return Reading(spans.months(year, month), doubtful=not sure or site.precedes(r"-\d"))


def _numeric(site: Site) -> Reading | None:
    one, two = int(site["one"]), int(site["two"])
    if site.follows(r"v|version|release|python|node|build|score|scored|rated|size"):
        return None
    if not site["year"] and (site.precedes(_MEASURE) or site.precedes(r" of\b") or (one, two) == (24, 7)):
        return None
    day_first = site["mark"] == "." if site.day_first is None else site.day_first
    day, month = (one, two) if one > 12 or (day_first and two <= 12) else (two, one)
    span = site.yearly(lambda year: spans.day(dt.date(year, month, day)))
    if len(site["year"]) == 4 or (site["year"] and site["mark"] == "/"):
        return Reading(span)
    could_be_fraction = not site["year"] and one < two <= 10 and not site.precedes(_CLAUSE_GOES_ON)
    introduced = site["weekday"] or site.follows("on|since|until|till|due|dated|as of|starting|effective|by")
    padded = not site["year"] or len(site["one"] + site["two"]) == 4
    zero_led = site["mark"] == "/" and "0" in (site["one"][0], site["two"][0])
    sure = (introduced or zero_led) and padded and not could_be_fraction
    return Reading(span, recurring=not site["year"], doubtful=not sure)


RULES = [
    rule(
        MONTHS,
        rf"{_LEAD}(?P<day>{DAY})(?:{_TO}(?P<last>{DAY}))?(?:(?P<of>(?: day)? of )|\.? |-|/|){_MONTH}"
        rf"(?:[-/](?=\d{{4}}))?{OF_YEAR}?",
        _day_of_month,
    ),
    rule(
        MONTHS,
        rf"{_LEAD}{_WHICH}{_MONTH}(?: the |[ /-]|)(?P<day>{DAY}|{CARDINAL}(?=,? \d{{4}}|[.!?]|$))"
        rf"(?:{_TO}(?P<last>{DAY})(?! ?(?:of )?{MONTH}\b))?(?:(?=\W){OF_YEAR})?",
        _day_of_month,
    ),
    rule(
        "month",
        rf"{_LEAD}(?P<day>{DAY})(?:{_TO}(?P<last>{DAY}))? (?:(?P<of>of )|in )?(?P<step>last|this|next) month",
        _day_of_near_month,
    ),
    rule(
        [DIGITS, "first", "twenty", "thirty"],
        rf"(?=the |{WEEKDAY}){_LEAD}(?P<day>{ORDINAL_DAY})(?! of\b)",
        _day_alone,
    ),
    rule(
        [*MONTHS, "month"],
        rf"(?:the )?{_NTH} (?P<thing>weekend|week|day|{WEEKDAY}) (?:of|in) {_IN_MONTH}",
        _nth_of_month,
    ),
    rule(MONTHS, rf"{_WHICH}{_MONTH}{OF_YEAR}?", _month),
    rule(SEASONS, rf"{_WHICH}(?P<season>{SEASON}){OF_YEAR}?", _season),
    rule("q h", rf"(?P<code>[qh])(?P<number>[1-4]){OF_YEAR}?", _part_of_year),
    rule("q h", rf"(?P<year>{YEAR})[ -]?(?P<code>[qh])(?P<number>[1-4])", _part_of_year),
    rule("quarter", rf"(?:the )?{_NTH} (?P<size>quarter){OF_YEAR}", _part_of_year),
    rule("week", rf"(?:the )?{_NTH} week{OF_YEAR}", _week_of_year),
    rule("week", rf"week (?P<number>\d\d?){OF_YEAR}", _week_of_year),
    rule([DIGITS], rf"(?P<month>0?[1-9]|1[0-2])[/-](?P<year>{YEAR})", _month_and_year),
    rule(MONTHS, rf"(?<!in )(?P<year>{YEAR}) (?P<month>{MONTH})(?! ?\d)", _month_and_year),
    rule([DIGITS], rf"(?P<year>{YEAR})", _year),
    rule([DIGITS], r"(?P<decade>(?:19|20)?\d0)'?s", _decade),
    rule(
        [DIGITS],
        rf"(?P<year>{YEAR})(?P<mark>[-/.])(?P<month>\d\d?|{MONTH})(?:(?P=mark)(?P<day>\d\d?)(?:t\d[\d:.]*z?)?)?",
        _year_first,
    ),
    rule(
        [DIGITS],
        rf"{_LEAD}(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?:(?P=mark)(?P<year>{YEAR}|\d\d)|(?<=/\d)|(?<=/\d\d))",
        _numeric,
    ),
]
