"""A Markdown document: its lines, and what its front-matter says even when that is not valid YAML."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memcli.importers import limits
from memcli.importers.fields import Fields
from memcli.importers.source import Source
from memcli.importers.stamps import Stamp

DATE_KEYS = (
    "date",
    "created",
    "created_at",
    "create_time",
    "date_created",
    "creation_date",
    "timestamp",
    "day",
)

_FIELD = re.compile(r"([^\W\d][\w -]{0,40}?)[ \t]{0,8}[:=](.*)")
_CONTINUATION = re.compile(r"\s|- |#|$")
_DELIMITERS = {"---": ("---", "..."), "+++": ("+++",)}
_COMMON_KEYS = frozenset({*DATE_KEYS, "title", "tags", "aliases", "author", "updated", "id", "type", "space"})
_DEEPEST = 50


@dataclass(frozen=True)
class Document:
    lines: list[str]
    """The body, without the front-matter."""
    first_line: int
    fields: Fields

    @property
    def title(self) -> str:
        title = self.fields.text("title")
        return "" if "{{" in title else title

    def stamp(self, source: Source) -> Stamp | None:
        for key in DATE_KEYS:
            value = self.fields.text(key)
            if stamp := source.stamp(value):
                return stamp
            if value and key == "date" and "{{" not in value and "<%" not in value:
                source.notice(
                    "bad date", f"the front-matter date {value[:40]!r} is not a date; write YYYY-MM-DD."
                )
        return None


def parse_document(text: str) -> Document:
    lines = text.split("\n")
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    closers = _DELIMITERS.get(lines[start].strip())
    if closers:
        rest = lines[start + 1 :]
        end = next((number for number, line in enumerate(rest) if line.rstrip() in closers), None)
        if end is not None and _is_front_matter(rest[:end]):
            return Document(rest[end + 1 :], start + end + 3, _fields(rest[:end]))
        if end := _unclosed_length(rest):
            return Document(rest[end:], start + end + 2, _fields(rest[:end]))
    return Document(lines, 1, Fields(None))


def _key(line: str) -> str:
    match = _FIELD.match(line)
    return match[1].lower() if match else ""


def _is_front_matter(block: list[str]) -> bool:
    """A note may also open with a rule, prose and another rule; that prose must not be lost."""
    if sum(map(len, block)) > limits.FRONT_MATTER_CHARACTERS:
        return False
    keys = {_key(line) for line in block} - {""}
    if keys & {"user", "human", "you", "me"} and keys & {"assistant", "ai", "chatgpt", "claude"}:
        return False
    stray = [line for line in block if not _key(line) and not _CONTINUATION.match(line)]
    if not stray:
        return bool(keys) or not any(map(str.strip, block))
    return bool(keys & _COMMON_KEYS) and all(map(str.strip, block[1:-1])) and len(stray) <= len(keys)


def _unclosed_length(lines: list[str]) -> int:
    """Front-matter that lacks its closing line ends where its fields do."""
    length = 0
    for line in lines:
        if _key(line) not in _COMMON_KEYS and not (length and line.startswith("  ")):
            break
        length += 1
    return length


def _fields(block: list[str]) -> Fields:
    return Fields(_as_yaml("\n".join(block)) or _line_by_line(block))


def _as_yaml(text: str) -> dict[str, object]:
    import yaml

    # The C parser recurses without a limit.
    if text.count("[") + text.count("{") > _DEEPEST or "- " * _DEEPEST in text or "? " * _DEEPEST in text:
        return {}
    try:
        loaded = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}
    return {str(key): value for key, value in loaded.items()} if isinstance(loaded, dict) else {}


def _line_by_line(block: list[str]) -> dict[str, object]:
    matches = (_FIELD.match(line.strip()) for line in block)
    return {match[1]: match[2].strip().strip("\"'“”") for match in matches if match}
