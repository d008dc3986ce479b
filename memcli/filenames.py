"""Names that are safe in wiki links, in git and on every file system."""

from __future__ import annotations

import re
import unicodedata

_LINK_BREAKING = re.compile(r'[#|^:\[\]<>"/\\?*`%\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")


def slug(title: str, limit: int = 60) -> str:
    """Lower-case words of any script joined by dashes, in at most `limit` bytes."""
    letters = unicodedata.normalize("NFKC", title[: limit * 8]).lower().replace("'", "").replace("’", "")
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in letters).split()
    return _cut("-".join(words), limit).strip("-")


def safe_name(name: str, limit: int = 120) -> str:
    """`name` as a file name or heading that a wiki link can point at, keeping case and spaces."""
    words = _LINK_BREAKING.sub(" ", unicodedata.normalize("NFC", name)).split()
    safe = _cut(" ".join(words), limit).strip(". ")
    return (
        _RESERVED_ON_WINDOWS.sub(r"\1_", safe, count=1)
        if _RESERVED_ON_WINDOWS.match(safe)
        else safe or "unnamed"
    )


def turn_heading(position: int, speaker: str) -> str:
    """The heading of the turn at `position`, counted from 0."""
    return f"{position + 1} {safe_name(speaker)}"


def _cut(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")
