"""Where files lie in a vault, and which of them `mem` reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from memcli.filenames import slug, turn_heading
from memcli.records import Conversation, Decision

SETTINGS = "mem.yaml"
PAGE_FOLDERS = ("entities/", "timeline/", "spaces/")

_NOT_UTF8 = re.compile("[\ud800-\udfff]")
_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__"})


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
