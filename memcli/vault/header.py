"""Flat YAML front-matter. Every scalar is read as a string, since YAML's own guesses change text."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

Fields = Mapping[str, object]

_BLOCK = re.compile(r"---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\Z)", re.DOTALL)
_RECORD_TYPE = re.compile(r"""^mem:[ \t]*["']?(\w+)""", re.MULTILINE)
_TOP_LEVEL_KEY = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
_ALIAS = re.compile(r"(?:^|[\s\[{,])\*\w")
_PLAIN = re.compile(r"[^\W\d_][\w .,'()/-]*")
_FAST_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True, slots=True)
class Document:
    """A file cut after its front-matter: `head + body` is the whole text."""

    head: str
    source: str
    """The YAML inside `head`."""
    body: str

    @property
    def record_type(self) -> str | None:
        """The `mem` property, which tells the files that `mem` wrote from the user's own."""
        match = _RECORD_TYPE.search(self.source)
        return match[1] if match else None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if _PLAIN.fullmatch(text) else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def split(text: str) -> Document:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    match = _BLOCK.match(text)
    return Document(match[0], match[1] or "", text[match.end() :]) if match else Document("", "", text)


def load(source: str) -> dict[str, Any]:
    """Raises `ValueError` unless `source` is a mapping without aliases."""
    try:
        if _ALIAS.search(source) and _has_alias(source):
            raise ValueError("YAML aliases are not allowed")
        try:
            fields = yaml.load(source, _FAST_LOADER)
        except (yaml.YAMLError, UnicodeError):
            fields = yaml.load(source, yaml.BaseLoader)  # Only this one accepts escaped surrogates.
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"invalid YAML ({getattr(error, 'problem', None) or 'unreadable'})") from error
    if fields and not isinstance(fields, dict):
        raise ValueError("the YAML is not a list of `key: value` lines")
    return fields or {}


def salvage(source: str) -> dict[str, Any]:
    """The properties of broken front-matter, each read on its own."""
    fields: dict[str, Any] = {}
    for entry in _TOP_LEVEL_KEY.split(source):
        try:
            fields.update(load(entry))
        except ValueError:
            key, _, value = entry.partition(":")
            fields[key] = value.strip()
    return fields


def text_of(fields: Fields, key: str) -> str | None:
    value = fields.get(key)
    return value if isinstance(value, str) and value else None


def list_of(fields: Fields, key: str) -> tuple[str, ...]:
    value = fields.get(key) or []
    return tuple(map(str, value)) if isinstance(value, list) else (str(value),)


def dump(fields: Fields) -> str:
    """YAML lines for the fields that are not `None`."""
    present = {key: value for key, value in fields.items() if value is not None}
    if not present:
        return ""
    return f"{_handler().export(present, Dumper=_Dumper, sort_keys=False, width=1 << 30)}\n"


def update(source: str, changes: Fields) -> str:
    """Replaces the lines of the changed keys only. `None` removes a key."""
    pending = dict(changes)
    entries = []
    for entry in _TOP_LEVEL_KEY.split(source if source.endswith("\n") or not source else source + "\n"):
        key = entry.partition(":")[0].strip()
        if key in changes:
            comments = [line for line in entry.splitlines(keepends=True)[1:] if line[0] in "#\r\n"]
            entry = dump({key: pending.pop(key, None)}) + "".join(comments)
        entries.append(entry)
    return "".join(entries) + dump(pending)


def fenced(source: str) -> str:
    return f"---\n{source}---\n"


def _has_alias(source: str) -> bool:
    return any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source, yaml.BaseLoader))


@functools.cache
def _handler() -> Any:
    from frontmatter.default_handlers import YAMLHandler

    return YAMLHandler()
