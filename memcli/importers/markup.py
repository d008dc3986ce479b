"""Small pieces of Markdown and HTML handling that several formats share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

_FENCE = re.compile(r"[ \t]{0,8}(`{3,}|~{3,})([^`]*)$")
_UNCLOSED_FENCES = 4


def without_spans(text: str, opening: str, closing: str) -> str:
    """Remove each span from the pattern `opening` to the next `closing`. Unclosed ones stay."""
    pattern = re.compile(opening)
    kept, position = [], 0
    while (match := pattern.search(text, position)) and (end := text.find(closing, match.end())) >= 0:
        kept.append(text[position : match.start()])
        position = end + len(closing)
    return "".join([*kept, text[position:]])


def without_elements(text: str, *tags: str) -> str:
    for tag in tags:
        if f"<{tag}" in text:
            text = without_spans(text, rf"<{tag}(?:\s[^<>]{{0,2000}})?>", f"</{tag}>")
    return text


def without_leading_thought(text: str) -> str:
    for tag in ("think", "thinking"):
        if text.lstrip().startswith(f"<{tag}>"):
            return text.partition(f"</{tag}>")[2].lstrip()
    return text


def fenced_lines(lines: Sequence[str], is_marker: Callable[[int], bool] = lambda _: False) -> set[int]:
    """The numbers of the lines inside code fences.

    Exporters leave fences open. One that never closes hides nothing; nor does one that runs over a
    speaker's marker and then meets what looks like the opening of another.
    """
    fenced: set[int] = set()
    start = 0
    # Fences of another kind or length, below an unclosed one, need a pass of their own.
    for _ in range(_UNCLOSED_FENCES):
        unclosed = _scan(lines, start, is_marker, fenced)
        if unclosed is None:
            break
        start = unclosed + 1
    return fenced


def _scan(lines: Sequence[str], start: int, is_marker: Callable[[int], bool], fenced: set[int]) -> int | None:
    """Add closed fences to `fenced`, and return the line of the one still open at the end."""
    opened, fence, hides_marker = None, "", False
    for number in range(start, len(lines)):
        match = _FENCE.match(lines[number])
        if not match:
            hides_marker = hides_marker or is_marker(number)
        elif opened is None:
            opened, fence, hides_marker = number, match[1], False
        elif match[1].startswith(fence):
            if hides_marker and (match[2].strip() or _opens_a_block(lines, number, is_marker)):
                opened, fence, hides_marker = number, match[1], False
            elif not match[2].strip():
                fenced.update(range(opened, number + 1))
                opened = None
    return opened


def _opens_a_block(lines: Sequence[str], number: int, is_marker: Callable[[int], bool]) -> bool:
    before = lines[number - 1].strip()
    has_code = number + 1 < len(lines) and bool(lines[number + 1].strip()) and not is_marker(number + 1)
    return has_code and (not before or before.endswith(":"))


def trimmed(lines: Sequence[str], first_line: int) -> tuple[str, int]:
    """The lines as text without blank ones at either end, and the line number on which it begins."""
    start = next((number for number, line in enumerate(lines) if line.strip()), len(lines))
    return "\n".join(lines[start:]).rstrip(), first_line + start
