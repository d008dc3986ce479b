"""Recognises mem's own output when it comes back inside a transcript.

An old quote that is pasted into a new chat is not a new statement; taken for one, it would bring an
outdated fact back to life.
"""

from __future__ import annotations

import re

from memcli.sentences import Span

OPENING, CLOSING = "<recalled-by-mem>", "</recalled-by-mem>"

_CITATION = re.compile(r"\.md:\d+")
_STORED_PATH = re.compile(r"\b(?:conversations|notes)/\S+$")
_LONGEST_PATH = 300


def recalled_spans(text: str) -> list[Span]:
    """A briefing between its tags, and any paragraph up to its last citation of a vault file, in order."""
    spans = []
    position = 0
    while (start := text.find(OPENING, position)) >= 0:
        closing = text.find(CLOSING, start)
        spans += _cited(text, position, start)
        position = len(text) if closing < 0 else closing + len(CLOSING)
        spans.append((start, position))
    return spans + _cited(text, position, len(text))


def is_recalled(spans: list[Span], start: int, end: int) -> bool:
    return any(first < end and start < last for first, last in spans)


def _cited(text: str, start: int, end: int) -> list[Span]:
    spans = []
    for citation in _CITATION.finditer(text, start, end):
        nearby = max(start, citation.start() - _LONGEST_PATH)
        if citation.start() >= start and _STORED_PATH.search(text, nearby, citation.start()):
            paragraph = max(start, text.rfind("\n\n", start, citation.start()) + 1)
            line_end = text.find("\n", citation.end(), end)
            start = end if line_end < 0 else line_end
            spans.append((paragraph, start))
    return spans
