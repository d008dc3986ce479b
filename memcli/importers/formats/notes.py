"""Plain notes, Obsidian and Logseq pages, and journals that keep many days in one file."""

from __future__ import annotations

import datetime as dt
import re
from itertools import pairwise

from memcli.importers.front_matter import Document
from memcli.importers.markup import fenced_lines, trimmed
from memcli.importers.source import Draft, Source
from memcli.importers.stamps import Stamp, find_stamp
from memcli.records import USER, DateSource, Turn

_HEADING = re.compile(r"(?:- )?(#{1,6})[ \t]+(.{1,200})$")
_ORG_HEADING = re.compile(r"(\*{1,6})[ \t]+(.{1,200})$")
_TITLE = re.compile(r"(?:#[ \t]+|#\+title:|title::)(.{1,300})$", re.I)
_DATE_FIELD = re.compile(r"(?:#\+|\*\*)?(?:date|created)(?:\*\*)?::?(?:\*\*)?(.{6,80})$", re.I)
_BOOKKEEPING = re.compile(
    r"\s*(?:- )?(?:id|collapsed|heading|background-color|logseq\.[\w.-]+|done|now|later|doing|todo"
    r"|created-at|updated-at)::\s"
)
_HEADING_WORDS = frozenset({"journal", "diary", "entry", "log", "notes", "note", "daily", "day"})
_DATE_THEN_TITLE = re.compile(r"(.{6,60}?)(?:\s[-–—|·]\s|:\s|\s\()")
_PLAIN_DEPTH = 7


def read(document: Document, source: Source) -> Draft:
    lines = document.lines if source.verbatim else _without_bookkeeping(document.lines)
    draft = Draft("note", [], _title(document, source), kind="note", space=document.fields.text("space"))
    if not _has_words(lines) and (source.modified or not any(map(str.strip, lines))):
        return draft
    headings = _date_headings(lines, source)
    dated = _date_of_note(document, source)
    if headings and not dated:
        dated = min(headings.values(), key=lambda stamp: stamp.moment), "heading"
    if len(headings) > 1:
        draft.turns = _entries(lines, document.first_line, headings, source)
    if not draft.turns:
        text, line = trimmed(lines, document.first_line)
        draft.turns = [Turn(USER, text, line=line)]
    if dated:
        draft.stamp, draft.date_source = dated
    return draft


def _title(document: Document, source: Source) -> str:
    if document.title:
        return document.title
    first = next((line for line in document.lines if line.strip()), "")
    if (heading := _TITLE.match(first)) and "{{" not in first:
        return heading[1].strip()
    return source.stem if source.modified else ""


def _has_words(lines: list[str]) -> bool:
    """Logseq and Obsidian leave pages that hold only a bullet or a title."""
    content = [line for line in lines if line.strip(" \t-*")]
    return len(content) > 1 or bool(content and not _TITLE.match(content[0]))


def _without_bookkeeping(lines: list[str]) -> list[str]:
    fenced = fenced_lines(lines)
    kept: list[str] = []
    drawer: int | None = None
    for number, line in enumerate(lines):
        word = line.strip().upper() if len(line) < 200 and number not in fenced else ""
        if word == ":END:" and drawer is not None:
            del kept[drawer:]
            drawer = None
        elif number in fenced or not _BOOKKEEPING.match(line):
            if word in (":LOGBOOK:", ":PROPERTIES:"):
                drawer = len(kept)
            kept.append(line)
    while kept and kept[-1].strip() in ("", "-"):
        kept.pop()
    return kept


def _date_of_note(document: Document, source: Source) -> tuple[Stamp, DateSource] | None:
    if stamp := document.stamp(source):
        return stamp, "front-matter"
    if stamp := source.stamp_in_name():
        return stamp, "file name"
    if stamp := source.stamp(document.title):
        return stamp, "front-matter"
    fields = [match[1] for line in document.lines[:8] if (match := _DATE_FIELD.match(line))]
    if len(fields) == 1 and (stamp := source.stamp(fields[0])):
        return stamp, "heading"
    return None


def _date_headings(lines: list[str], source: Source) -> dict[int, Stamp]:
    """The headings that begin an entry, by line. A date inside an entry's subheading begins nothing."""
    fenced = fenced_lines(lines)
    pattern = _ORG_HEADING if source.suffix == ".org" else _HEADING
    candidates: dict[int, tuple[int, str]] = {}
    for number, line in enumerate(lines):
        if number in fenced or len(line) > 210:
            continue
        if heading := pattern.match(line):
            if written := _date_in_heading(heading[2]):
                candidates[number] = len(heading[1]), written
        elif (number == 0 or not lines[number - 1].strip()) and _is_bare_date(line):
            candidates[number] = _PLAIN_DEPTH, line
    depths = [depth for depth, _ in candidates.values()]
    entry_depth = min(
        (depth for depth in set(depths) if depths.count(depth) > 1), default=min(depths, default=0)
    )
    if len(depths) > depths.count(_PLAIN_DEPTH):
        entry_depth = min(entry_depth, _PLAIN_DEPTH - 1)
    chosen = {number: written for number, (depth, written) in candidates.items() if depth <= entry_depth}
    source.learn_day_order(chosen.values())
    return {number: stamp for number, written in chosen.items() if (stamp := source.stamp(written))}


def _is_bare_date(line: str) -> bool:
    if len(line) > 60 or line.startswith(("-", "* ", ">", " ", "\t", "|")) or line.strip().isdigit():
        return False
    stamp, rest = find_stamp(line)
    return stamp is not None and not rest


def _date_in_heading(heading: str) -> str:
    """The date of "14 January 2025", "2025-01-14: Lido" or "Diary 2025-01-14", not of "Due 2025-01-14"."""
    stamp, rest = find_stamp(heading)
    if stamp is None:
        return ""
    if not rest:
        return heading
    if (lead := _DATE_THEN_TITLE.match(heading)) and _is_bare_date(lead[1]):
        return lead[1]
    words = heading.split()
    if _is_bare_date(words[0]):
        return words[0]
    if set(rest.lower().split()) <= _HEADING_WORDS:
        return " ".join(word for word in words if word.strip(":,").lower() not in _HEADING_WORDS)
    return ""


def _entries(lines: list[str], first_line: int, headings: dict[int, Stamp], source: Source) -> list[Turn]:
    """A turn for each entry. Oldest first, so that a journal grows at its end whichever way it is kept."""
    turns = []
    for start, end in pairwise(sorted({0, *headings, len(lines)})):
        stamp = headings.get(start)
        text, line = trimmed(lines[start:end], first_line + start)
        if _has_words(lines[start:end]) and (stamp is None or any(map(str.strip, lines[start + 1 : end]))):
            turns.append(Turn(USER, text, time=stamp.moment if stamp else None, line=line))
    return turns if source.verbatim else sorted(turns, key=lambda turn: turn.time or dt.datetime.min)
