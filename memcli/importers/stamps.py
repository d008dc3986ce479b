"""Dates and times as exports, headers and file names write them. Phrases in prose are not read here."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass

from memcli.importers.results import DayOrder


@dataclass(frozen=True, slots=True)
class Stamp:
    date: dt.date
    time: dt.time | None = None
    doubt: str = ""
    """The date as written, when day and month could be the other way round."""

    @property
    def moment(self) -> dt.datetime:
        return dt.datetime.combine(self.date, self.time or dt.time())


_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio gen janeiro januari",
    "february feb februar février févr febrero febbraio fevereiro fev februari",
    "march mar märz mär mrz mars marzo março maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag maio mei",
    "june jun juni juin junio giugno giu junho",
    "july jul juli juillet juil julio luglio lug julho",
    "august aug août agosto ago augustus",
    "september sep sept septembre septiembre settembre set setembro",
    "october oct oktober okt octobre octubre ottobre ott outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?<![^\W\d_])(?P<m>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![^\W\d_])\.?"
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th|er)?"
_YEAR = r"(?P<y>(?:19|20|21)\d\d)"
_GAP = r"[\s,._/-]{0,3}"
_NUMERIC = re.compile(
    r"(?<!\d)(?P<a>\d{1,2})(?P<gap>[-/._]) ?(?P<b>\d{1,2})(?P=gap) ?(?P<y>\d{4}|\d\d)(?!\d)"
)
_DATES = (
    re.compile(rf"(?<!\d){_YEAR}[-/._ 年년] ?(?P<m>\d{{1,2}})[-/._ 月월] ?(?P<d>\d{{1,2}})(?!\d)[日일]?"),
    re.compile(rf"(?<!\d){_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?!\d)", re.I),
    re.compile(rf"(?<!\d){_DAY}{_GAP}(?:(?:of|de) )?{_MONTH}{_GAP}(?:de )?{_YEAR}(?!\d)", re.I),
    re.compile(rf"{_MONTH}{_GAP}{_DAY}[\s,._/-]{{1,3}}{_YEAR}(?!\d)", re.I),
    _NUMERIC,
    re.compile(rf"(?<!\d){_DAY}(?P<gap>[-/ ]){_MONTH}(?P=gap)(?P<y>\d\d)(?![\d:])", re.I),
    re.compile(rf"(?<![\da-f]){_YEAR}(?P<m>[01]\d)(?P<d>[0-3]\d)(?=(?:\d{{4}}|\d{{6}})?(?![\da-f]))"),
)
_HALF = r"(?P<half>[ap])\.? ?m\b\.?"
_ZONE = r"(?: ?(?P<zone>Z\b|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|UTC|GMT))?"
_CLOCKS = (
    re.compile(
        rf"(?P<early>上午|下午|午前|午後|오전|오후)? ?(?<!\d)(?P<h>\d\d?)[:.](?P<m>\d\d)"
        rf"(?:[:.](?P<s>\d\d)(?:[.,]\d+)?)?(?: ?{_HALF})?{_ZONE}",
        re.I,
    ),
    re.compile(rf"^ [T_ -]?(?P<h>\d\d)-?(?P<m>\d\d)(?:-?(?P<s>\d\d))?(?!\d){_ZONE}"),
    re.compile(rf"(?<!\d)(?P<h>\d\d?) ?{_HALF}", re.I),
)
_AFTERNOON = ("p", "下午", "午後", "오후")
_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|at|on|t|the|um|à|uhr|"
    r"(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|"
    r"lunes|martes|miércoles|jueves|viernes|sábado|domingo|(?-i:[A-Z]{1,4}T|UTC))\b|[\W_]",
    re.I,
)
_FOLDERS = re.compile(r"(?:^|/)(\d{4})/(?:(\d\d?)(?:[ _-]+[^\W\d]+)?|([^\W\d]+))/(\d\d?)(?:[ _-][^/]*)?$")
_YEAR_FOLDER = re.compile(r"(?:^|/)(\d{4})/(\d\d)[-_](\d\d)$")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_ISO_UTC = re.compile(r"20\d\d-\d\d-\d\dT[\d:.]{8,18}Z", re.A)
_AMERICAN = re.compile(r"\d/\d.{0,30}\d\s?[AP]M\b")
_EPOCH = re.compile(r"(?:\d{9,10}|\d{13}|\d{16}|\d{19})(?:\.\d+)?")
_SPACES = re.compile(r"[\s\u200e\u200f]+")
_LONGEST = 200


def parse_stamp(value: object, order: DayOrder | None = None) -> Stamp | None:
    """Read a value that is a date and nothing else, with or without a time. UTC becomes local time."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    if not isinstance(value, str):
        return parse_stamp(str(value)) if 19000101 <= value <= 21991231 else _from_epoch(value)
    if len(value) > _LONGEST:
        return None
    if _ISO_UTC.fullmatch(value):
        return _from_utc(value)
    if _EPOCH.fullmatch(value.strip()):
        return _from_epoch(float(value))
    stamp, rest = find_stamp(value, order)
    return None if rest else stamp


def find_stamp(text: str, order: DayOrder | None = None) -> tuple[Stamp | None, str]:
    """The first date in a short line, and the line's other words (weekdays and the like aside)."""
    text = _SPACES.sub(" ", text[:_LONGEST])
    if not any(map(str.isdigit, text)):
        return None, text
    for pattern in _DATES:
        if (match := pattern.search(text)) and (stamp := _date_of(match, order)):
            before, after = text[: match.start()], " " + text[match.end() :]
            timed, rest = _with_clock(stamp, after)
            if timed.time is None:
                timed, before = _with_clock(stamp, before)
            return timed, " ".join(_FILLER.sub(" ", f"{before} {rest}").split())
    return None, text


def stamp_in_path(path: str, order: DayOrder | None = None) -> Stamp | None:
    """The date in a file's name, or in folders such as `2025/03/14.md`."""
    path = re.sub(r"\.[A-Za-z]\w{0,8}$", "", path)
    name = _UUID.sub("", path.rpartition("/")[2])
    is_version = re.search(r"(?<![\d.])v?\d\.\d\d?\.\d\d(?!\d)", name)
    if not is_version and (stamp := find_stamp(name.replace("GMT", " "), order)[0]):
        return stamp
    if swapped := re.search(r"(?<!\d)(\d{4})[-_.](1[3-9]|[23]\d)[-_.](\d\d)(?!\d)", name):
        return parse_stamp(f"{swapped[1]}-{swapped[3]}-{swapped[2]}")
    if folders := _FOLDERS.search(path) or _YEAR_FOLDER.search(path):
        return parse_stamp("-".join(filter(None, folders.groups())))
    return None


def proven_order(texts: Iterable[str]) -> DayOrder | None:
    for text in texts:
        if match := _NUMERIC.search(text[:_LONGEST]):
            first, second = int(match["a"]), int(match["b"])
            if min(first, second) <= 12 < max(first, second) <= 31:
                return "dmy" if first > 12 else "mdy"
    return None


def likely_order(texts: Iterable[str]) -> DayOrder:
    """A guess: slashes with "PM" in capitals are the American habit."""
    return "mdy" if any(_AMERICAN.search(text[:_LONGEST]) for text in texts) else "dmy"


def _from_utc(text: str) -> Stamp | None:
    """The quick way for the form that exports use on every message."""
    try:
        moment = dt.datetime.fromisoformat(text).astimezone()
    except ValueError:
        return None
    return Stamp(moment.date(), moment.time().replace(microsecond=0))


def _from_epoch(number: float) -> Stamp | None:
    """Seconds, or a thousandth, millionth or billionth of them, whichever gives a plausible year."""
    for unit in (1, 10**3, 10**6, 10**9):
        if 10**8 * unit <= number < 10**10 * unit:
            moment = dt.datetime.fromtimestamp(int(number // unit))
            return Stamp(moment.date(), moment.time())
    return None


def _date_of(match: re.Match[str], order: DayOrder | None) -> Stamp | None:
    year, doubt = int(match["y"]), ""
    if year < 100:
        year += 2000 if year < 70 else 1900
    if match.re is _NUMERIC:
        day, month, doubt = _day_and_month(match, order)
    else:
        day = int(match["d"])
        month = int(match["m"]) if match["m"].isdigit() else _MONTHS.get(match["m"].lower(), 0)
    try:
        return Stamp(dt.date(year, month, day), doubt=doubt) if 1900 <= year < 2200 else None
    except ValueError:
        return None


def _day_and_month(match: re.Match[str], order: DayOrder | None) -> tuple[int, int, str]:
    first, second = int(match["a"]), int(match["b"])
    if first == second or max(first, second) > 12:
        return max(first, second), min(first, second), ""
    doubt = ""
    if order is None:
        order = likely_order([match.string])
        doubt = match.group()
    return (first, second, doubt) if order == "dmy" else (second, first, doubt)


def _with_clock(stamp: Stamp, text: str) -> tuple[Stamp, str]:
    for pattern in _CLOCKS:
        if not (match := pattern.search(text)):
            continue
        parts = match.groupdict()
        hour, minute, second = (int(parts.get(key) or 0) for key in "hms")
        if (half := parts.get("half") or parts.get("early")) and hour <= 12:
            hour = hour % 12 + (12 if half.lower() in _AFTERNOON else 0)
        if hour > 23 or minute > 59 or second > 60:
            continue
        moment = dt.datetime.combine(stamp.date, dt.time(hour, minute, min(second, 59)))
        # Any other offset is the writer's own wall clock, which is the time to keep.
        if parts.get("zone") and not re.search("[1-9]", parts["zone"]) and moment.year > 1970:
            moment = moment.replace(tzinfo=dt.UTC).astimezone()
        return Stamp(
            moment.date(), moment.time(), stamp.doubt
        ), f"{text[: match.start()]} {text[match.end() :]}"
    return stamp, text
