"""Markdown as styled lines, and finding a quote among them."""

from __future__ import annotations

import io
import itertools
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.style import Style
from rich.theme import Theme
from textual.strip import Strip

from memcli.tui.text import visible

_ENDS = 24
"""How many letters at each end of a quote locate it, when markup inside it keeps the whole from matching."""


class Span(NamedTuple):
    """A run of cells on one line."""

    line: int
    start: int
    end: int


class Typesetter:
    """It touches no widget, so it may run on any thread."""

    def __init__(self, styles: Mapping[str, Style], *, dark: bool) -> None:
        accent, muted = styles["accent"], styles["muted"]
        theme = {f"markdown.h{level}": accent + Style(bold=True) for level in range(1, 7)}
        theme |= {f"markdown.{name}": muted for name in ("block_quote", "hr", "link_url", "table.border")}
        theme |= {f"markdown.{name}": accent for name in ("link", "item.bullet", "item.number", "list")}
        theme |= {"markdown.code": styles["code"], "markdown.table.header": Style(bold=True)}
        self._console = Console(file=io.StringIO(), theme=Theme(theme), markup=False, emoji=False)
        self._code_theme = "github-dark" if dark else "friendly"
        # Rich would silently drop HTML and link definitions; here they stay text.
        self._parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        self._parser.disable(["reference", "entity"])

    def markdown(self, text: str, width: int) -> list[Strip]:
        markdown = Markdown("", self._code_theme, hyperlinks=False)
        markdown.parsed = self._parser.parse(visible(text.replace("\r\n", "\n")))
        for token in markdown.parsed:
            if token.tag == "h1":
                token.tag = "h2"  # Rich centres the first level.
            for child in token.children or ():
                if child.type == "softbreak":
                    child.type = "hardbreak"  # In a chat, a new line means a new line.
        lines = self.lines(markdown, width)
        return list(itertools.dropwhile(lambda strip: not strip.text.strip(), lines))

    def lines(self, renderable: RenderableType, width: int) -> list[Strip]:
        options = self._console.options.update(width=max(width, 1), height=None, highlight=False)
        return [Strip(line) for line in self._console.render_lines(renderable, options, pad=False)]


class QuoteFinder:
    """Compares letters and digits alone, since rendering wraps lines and takes the markup away."""

    def __init__(self, source: str, lines: list[Strip]) -> None:
        self._source = source
        self._lines = lines

    @cached_property
    def _letters(self) -> tuple[str, list[tuple[int, int]]]:
        texts = [strip.text for strip in self._lines]
        places = [(y, x) for y, text in enumerate(texts) for x, char in enumerate(text) if char.isalnum()]
        return "".join(texts[y][x] for y, x in places), places

    def find(self, quote: str, start: int) -> list[Span]:
        """`start` is where the quote begins in the source, which tells repeated words apart."""
        letters, places = self._letters
        wanted, expected = _letters_of(quote), len(_letters_of(self._source[:start]))
        if not wanted or not letters:
            return []
        first = _nearest(letters, wanted, expected)
        if first is not None:
            return self._spans(places[first], places[first + len(wanted) - 1])
        head = _nearest(letters, wanted[:_ENDS], expected)
        first = min(expected, len(letters) - 1) if head is None else head
        tail = _nearest(letters, wanted[-_ENDS:], first + len(wanted) - _ENDS)
        last = tail + min(_ENDS, len(wanted)) if tail is not None and tail >= first else first + len(wanted)
        return self._spans(places[first], places[min(last, len(letters)) - 1])

    def _spans(self, first: tuple[int, int], last: tuple[int, int]) -> list[Span]:
        spans = []
        for y in range(first[0], last[0] + 1):
            text = self._lines[y].text
            start = first[1] if y == first[0] else len(text) - len(text.lstrip())
            end = last[1] + 1 if y == last[0] else len(text.rstrip())
            while end < len(text) and not (text[end].isalnum() or text[end].isspace()):
                end += 1  # Takes in the closing punctuation.
            if start < end:
                spans.append(Span(y, cell_len(text[:start]), cell_len(text[:end])))
        return spans


def _letters_of(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _nearest(letters: str, wanted: str, expected: int) -> int | None:
    expected = max(expected, 0)
    found = (letters.find(wanted, expected), letters.rfind(wanted, 0, expected + len(wanted)))
    return min((at for at in found if at >= 0), key=lambda at: abs(at - expected), default=None)
