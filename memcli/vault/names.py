"""Where files lie, under names that are safe in links, in git and on every file system."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from pathlib import PurePosixPath

from memcli.records import Conversation, Decision

SETTINGS = "mem.yaml"
PAGE_FOLDERS = ("entities/", "timeline/", "spaces/")

_LINK_BREAKING = re.compile(r'[#|^:\[\]<>"/\\?*`%\x00-\x1f\x7f-\x9f\ud800-\udfff]')
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_NOT_UTF8 = re.compile("[\ud800-\udfff]")
_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__"})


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


def source_link(path: str, position: int, speaker: str, *, own: bool = False) -> str:
    """A wiki link to a turn. The user's own notes have no turn headings, and may share a file name."""
    if own:
        return f"[[{path.removesuffix('.md')}]]"
    return f"[[{PurePosixPath(path).stem}#{turn_heading(position, speaker)}]]"


def conversation_paths(conversation: Conversation) -> Iterator[str]:
    """Paths to try in turn. The piece of the id keeps two clones from choosing one name for two chats."""
    folder = "notes" if conversation.kind == "note" else f"conversations/{conversation.date.year:04}"
    stem = f"{folder}/{conversation.date.isoformat()}-{slug(conversation.title) or 'untitled'}"
    digits = slug(conversation.id[1:])
    yield f"{stem}-{digits[:4]}.md"
    yield f"{stem}-{digits}.md"
    for number in range(2, 1000):
        yield f"{stem}-{digits}-{number}.md"


def facts_path(conversation_id: str) -> str:
    """Depends on the id alone, so a new title or date neither moves it nor shows in its name."""
    name = slug(conversation_id)
    return f"facts/{name[1:2] or '0'}/{name}.md"


def decision_path(decision: Decision) -> str:
    return f"decisions/{slug(decision.kind) or 'other'}/{slug(decision.id)}.md"


def is_skipped_folder(name: str) -> bool:
    return name in _SKIPPED_FOLDERS or _is_hidden(name)


def is_markdown_name(name: str) -> bool:
    return name[-3:].lower() == ".md" and not _is_hidden(name)


def is_memory(path: str) -> bool:
    """Whether the file at this relative path is one that `mem` reads."""
    *folders, name = path.split("/")
    return path == SETTINGS or (is_markdown_name(name) and not any(map(is_skipped_folder, folders)))


def _is_hidden(name: str) -> bool:
    """A name that is not UTF-8 can be neither stored nor shown."""
    return name.startswith(".") or (not name.isascii() and _NOT_UTF8.search(name) is not None)


def _cut(text: str, limit: int) -> str:
    return text.encode()[:limit].decode(errors="ignore")
