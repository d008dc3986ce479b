"""Measuring, padding and wrapping by terminal cells: CJK and emoji take two, and an accent takes none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

_JOINER, _AS_EMOJI = "\u200d", "\ufe0f"
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_WORD = re.compile(r"( *)([^ ]+)")


def cells(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(size for _, size in _glyphs(text))


def pad(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def clip(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    kept, room = "", width - 1
    for glyph, size in _glyphs(text):
        if (room := room - size) < 0:
            break
        kept += glyph
    return kept + "…"


def wrap(text: str, width: int, first: str = "", rest: str = "") -> str:
    """Breaks at spaces and around wide characters. A long path or URL stays whole, so it can be copied."""
    lines, used, empty = [first], cells(first), True
    for gap, word in _WORD.findall(text):
        for piece in _unbreakable(word):
            size = cells(piece)
            if not empty and used + len(gap) + size > width:
                lines.append(rest)
                used, gap = cells(rest), ""
            lines[-1] += gap + piece
            used, gap, empty = used + len(gap) + size, "", False
    return "\n".join(lines)


def _unbreakable(word: str) -> Iterator[str]:
    if word.isascii() or "/" in word:
        yield word
        return
    piece, after_wide = "", False
    for glyph, size in _glyphs(word):
        closing = unicodedata.category(glyph[0]) in ("Po", "Pe", "Pf")
        if piece and size and not closing and (size > 1 or after_wide):
            yield piece
            piece = ""
        piece, after_wide = piece + glyph, size > 1
    yield piece


def _glyphs(text: str) -> Iterator[tuple[str, int]]:
    """What is drawn as one character, and its width."""
    glyph, size = "", 0
    for character in text:
        unseen = unicodedata.category(character) in ("Mn", "Me", "Cf", "Cc")
        if unseen or glyph.endswith(_JOINER) or (glyph and ord(character) in _SKIN_TONES):
            glyph, size = glyph + character, 2 if character == _AS_EMOJI else size
            continue
        if glyph:
            yield glyph, size
        glyph, size = character, 2 if unicodedata.east_asian_width(character) in "WF" else 1
    if glyph:
        yield glyph, size
