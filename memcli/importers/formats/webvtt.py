"""WebVTT captions of meetings, as Teams and Zoom write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from memcli.importers.html_text import unescape
from memcli.importers.source import Draft, Source
from memcli.records import Turn

UNKNOWN_SPEAKER = "Unknown speaker"

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d[.,]\d{1,3}"
_TIMING = re.compile(rf"[ \t]{{0,8}}{_TIME}[ \t]{{0,8}}-->[ \t]{{0,8}}{_TIME}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})?\s([^<>]{1,200})>", re.I)
_TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang)(?:[.\s][^<>]{0,200})?>|<[\d:.]{5,14}>", re.I)
_NAMED = re.compile(r"([^\W\d_][^:!?\n]{0,60}):\s")
_LONGEST_NAME = 6


def matches(text: str) -> bool:
    return bool(re.match(r"\s*WEBVTT(?:\s|$)", text, re.I))


def read(text: str, source: Source) -> list[Draft]:
    cues = list(_cues(text.split("\n")))
    if any(_VOICE.search(cue) for cue in cues):
        said = [piece for cue in cues for piece in _by_voice(cue)]
    else:
        said = _by_prefix([_plain(cue) for cue in cues])
    turns = [
        Turn(speaker, " ".join(words for _, words in run), "person")
        for speaker, run in groupby((pair for pair in said if pair[1]), key=lambda pair: pair[0])
    ]
    return [Draft("webvtt", turns, title=source.stem if source.modified else "")]


def _cues(lines: list[str]) -> Iterator[str]:
    """The text below each timing line. Ids, notes and styles have no timing line above them."""
    cue: list[str] | None = None
    for line in [*lines, ""]:
        timing = _TIMING.match(line)
        if timing or not line.strip():
            if cue:
                yield " ".join(cue)
            cue = [] if timing else None
        elif cue is not None:
            cue.append(line)


def _plain(text: str) -> str:
    return " ".join(unescape(_TAG.sub("", text)).split())


def _by_voice(cue: str) -> Iterator[tuple[str, str]]:
    unvoiced, *rest = _VOICE.split(cue)
    yield UNKNOWN_SPEAKER, _plain(unvoiced)
    for name, words in zip(rest[::2], rest[1::2], strict=True):
        yield _plain(name) or UNKNOWN_SPEAKER, _plain(words)


def _by_prefix(cues: list[str]) -> list[tuple[str, str]]:
    """Zoom puts "Name: " before a cue. Where few cues have such a prefix, it is part of the speech."""
    names = [_name(cue) for cue in cues]
    if sum(map(bool, names)) < len(cues) / 3:
        return [(UNKNOWN_SPEAKER, cue) for cue in cues]
    return [
        (name, cue.partition(":")[2].strip()) if name else (UNKNOWN_SPEAKER, cue)
        for name, cue in zip(names, cues, strict=True)
    ]


def _name(cue: str) -> str:
    match = _NAMED.match(cue)
    words = match[1].split() if match else []
    is_sentence = len(words) > 2 and sum(word.isalpha() and word.islower() for word in words) > len(words) / 2
    return "" if is_sentence or len(words) > _LONGEST_NAME else " ".join(words)
