"""Where sentences begin and end. The index and the extractor share it, so a sentence is embedded once."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memcli.records import FORGOTTEN

Span = tuple[int, int]

LONGEST = 600

_ABBREVIATIONS = frozenset(
    "mr mrs ms mx dr prof sr jr st mt vs e.g i.e approx dept fig ave rd capt rev jan feb apr jun "
    "jul aug sep sept oct nov dec".split()
)
_BOUNDARY = re.compile(
    rf"""(?<![.!?…])(?P<stop>[.!?…]+)["'”’)\]*_]{{0,4}}(?=\s)|(?P<wide>[。！？]+)|\n|{FORGOTTEN}+"""
)
_LAST_WORD = re.compile(r"[\w.]+$")
_BLOCK_START = re.compile(r"[ \t]*(?:[-*+•>#|]|\d+[.)]\s|```|~~~)")
_LIST_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?")
_NEXT_CHARACTER = re.compile(r"[ \t]*(.?)")
_WRAP_WIDTH = 55


def sentence_spans(text: str) -> list[Span]:
    """The sentences of `text` as offsets, without surrounding space, list markers or forgotten text."""
    spans: list[Span] = []
    start = line_start = 0
    for match in _BOUNDARY.finditer(text):
        if match.group() == "\n":
            wrapped = _is_wrapped(text, line_start, match.start())
            line_start = match.end()
            if wrapped:
                continue
        elif match["stop"] and not _ends_sentence(text, start, match):
            continue
        end = match.end() if match["stop"] or match["wide"] else match.start()
        spans.extend(_trimmed(text, start, end))
        start = match.end()
    spans.extend(_trimmed(text, start, len(text)))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _following(text: str, position: int) -> str:
    match = _NEXT_CHARACTER.match(text, position)
    return match[1] if match else ""


def _is_wrapped(text: str, line_start: int, newline: int) -> bool:
    """Whether an editor broke this line for its width, in the middle of a sentence."""
    following = _following(text, newline + 1)
    return (
        _WRAP_WIDTH <= newline - line_start <= 130
        and following.isalnum()
        and (text[newline - 1].isalnum() or text[newline - 1] == ",")
        and not _BLOCK_START.match(text, newline + 1)
        and text[line_start] not in "#|"
    )


def _ends_sentence(text: str, start: int, match: re.Match[str]) -> bool:
    if match["stop"] in ("...", "…"):
        return not _following(text, match.end()).islower()
    if match["stop"] != ".":
        return True
    found = _LAST_WORD.search(text, max(start, match.start() - 12), match.start())
    if not found:
        return True
    word = found.group()
    if word.isdigit():
        numbers_a_list = found.start() - start < 8 and not text[start : found.start()].strip()
        return not numbers_a_list
    if "." in word and word.replace(".", "").isalpha() and word.lower() not in _ABBREVIATIONS:
        following = _following(text, match.end())
        return not (following.islower() or following.isdigit())
    is_initial = len(word) == 1 and word.isupper() and word != "I" and _after_capital(text, found.start())
    return not is_initial and word.lower() not in _ABBREVIATIONS


def _after_capital(text: str, position: int) -> bool:
    """Tells the initial in "John F. Smith" from the letter in "vitamin D."."""
    before = text[max(0, position - 20) : position].split()
    return not before or before[-1][0].isupper()


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        while start < end and text[start].isspace():
            start += 1
        if marker := _LIST_MARKER.match(text, start, end):
            start = marker.end()
        stop = end
        if stop - start > LONGEST:
            limit = start + LONGEST
            gaps = (text.rfind(gap, start + LONGEST // 2, limit) for gap in ("; ", ", ", " "))
            stop = next((gap + 1 for gap in gaps if gap > 0), limit)
        piece = text[start:stop].rstrip()
        if piece:
            yield start, start + len(piece)
        start = stop
