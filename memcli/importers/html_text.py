"""HTML fragments as plain Markdown-like text."""

from __future__ import annotations

import html
import re

from memcli.importers.markup import without_elements, without_spans

_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)[^<>]*+>")
_BLOCKS = frozenset(["p", "div", "ul", "ol", "table", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"])
_OPENERS = {"br": "\n", "li": "\n- ", "tr": "\n", "pre": "\n\n```\n"}
_CLOSERS = {"td": " | ", "th": " | ", "pre": "\n```\n\n"}


def html_to_text(markup: str) -> str:
    markup = without_spans(without_elements(markup, "script", "style"), "<!--", "-->")
    pieces, position, preformatted = [""], 0, False
    for tag in _TAG.finditer(markup):
        _add_text(pieces, markup[position : tag.start()], preformatted)
        position, closing, name = tag.end(), bool(tag[1]), tag[2].lower()
        if name == "pre":
            preformatted = not closing
        if name in _BLOCKS and not pieces[-1].endswith("\n- "):
            pieces.append("\n\n")
        elif mark := (_CLOSERS if closing else _OPENERS).get(name):
            pieces.append(mark)
    _add_text(pieces, markup[position:], preformatted)
    text = "\n".join(line.rstrip() for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _add_text(pieces: list[str], text: str, preformatted: bool) -> None:
    if not preformatted:
        text = re.sub(r"[ \t\r\n]+", " ", text)
        if pieces[-1].endswith(("\n", " ")):
            text = text.lstrip(" ")
    if text:
        pieces.append(unescape(text))


def unescape(text: str) -> str:
    """`html.unescape` raises on a character reference of thousands of digits."""
    return html.unescape(re.sub(r"&#\d{10,};?", "\ufffd", text))
