"""Putting any text into one line of Markdown, and reading it out again."""

from __future__ import annotations

import re
from urllib.parse import quote

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")
_ACTIVE = re.compile(
    r"[\\`*\[\]<~^|]|(?<![^\W_])_|_(?![^\W_])|(?<!\w)#|(?<=%)%|(?<==)=|(?<=\S)\$|&(?=#?\w+;)"
)
_SEPARATORS = {"·": "&middot;", "—": "&mdash;"}
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|\[\[(?P<target>[^\[\]|]*)(?:\|(?P<label>[^\[\]]*))?\]\]"
    r"|\[(?P<text>[^\[\]]*)\]\([^()\s]*\)"
    r"|(?P<separator>&middot;|&mdash;)"
)
_BREAKS_LINK = re.compile(r"[\[\]|#^\\]|%%|[\x00-\x1f]")
_BREAKS_LABEL = re.compile(r"[\[\]|^\\<`*~·—]|%%|==")


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(_INVISIBLE.sub(" ", text).split())
    return line if longest is None or len(line) <= longest else line[: longest - 1].rstrip() + "…"


def escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", one_line(text))


def escape_field(text: str) -> str:
    """As `escape`, and free of the marks that separate the parts of a fact line."""
    escaped = escape(text)
    for mark, entity in _SEPARATORS.items():
        escaped = escaped.replace(mark, entity)
    return escaped


def plain(markdown: str) -> str:
    """The text that a reader sees: escapes undone, and each link reduced to its label."""
    return one_line(_MARKUP.sub(_shown, markdown))


def _shown(found: re.Match[str]) -> str:
    if found["separator"]:
        return "·" if found["separator"] == "&middot;" else "—"
    if found["target"] is not None:
        return found["label"] or found["target"].partition("#")[0].rpartition("/")[2]
    return found["escaped"] or found["text"]


def fits_label(text: str) -> bool:
    return not _BREAKS_LABEL.search(text)


def link(path: str, label: str, anchor: str = "") -> str:
    """A link to the file at `path`. A name that no wikilink can hold gets a Markdown link."""
    target = path.removesuffix(".md")
    label = one_line(_BREAKS_LABEL.sub(" ", label)) or "…"
    fragment = f"#{anchor}" if anchor else ""
    if _BREAKS_LINK.search(target) or "·" in target or "—" in target:
        return f"[{label}]({quote(target + '.md', errors='replace')})"
    return f"[[{target}]]" if label == target and not anchor else f"[[{target}{fragment}|{label}]]"


def link_by_name(path: str, label: str) -> str:
    """A link by file name alone, which still works after the page has moved to another folder."""
    return link(path.rpartition("/")[2], label)
