"""An entity page's front-matter. `mem` fills in `type` and `aliases`; every other byte is the user's."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import yaml

from memcli.pages.block import Manifest
from memcli.records import EntityType

ENTITY_TYPES: dict[str, EntityType] = {name: name for name in get_args(EntityType)}
ENTITY_TYPES["organization"] = "organisation"

_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(?P<body>(?:[^\n]*\n)*?)---[ \t]*(?:\r?\n|\Z)")
_PLAIN = re.compile(r"[^\W\d_][\w .'’-]*(?<! )")
_YAML_WORDS = frozenset(["y", "n", "yes", "no", "on", "off", "true", "false", "null"])
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True, slots=True)
class Properties:
    """A key that is missing, or that holds something else, is `None`."""

    type: str | None = None
    aliases: tuple[str, ...] | None = None


def read_properties(text: str) -> Properties:
    nodes = _nodes(text)
    kind, aliases = nodes.get("type"), nodes.get("aliases")
    return Properties(
        kind[1].value if kind and isinstance(kind[1], yaml.ScalarNode) else None,
        _strings(aliases[1]) if aliases else None,
    )


def without_front_matter(text: str) -> str:
    found = _FRONT_MATTER.match(text)
    return text[found.end() :] if found else text


def without_generated(text: str, manifest: Manifest | None) -> str:
    """`text` less its front-matter, if the user has not touched that."""
    found = _FRONT_MATTER.match(text)
    if found and manifest and manifest.type:
        as_written = found[0].removeprefix("\ufeff").replace("\r\n", "\n")
        if as_written == _generated(manifest):
            return text[found.end() :]
    return text


def with_properties(text: str, old: Manifest | None, new: Manifest, newline: str) -> str:
    """Brings the two keys up to date. An alias that the user wrote stays, and no key is added to theirs."""
    text = without_generated(text, old)
    if not _FRONT_MATTER.match(text):
        if not new.type:
            return text
        mark = "\ufeff" * text.startswith("\ufeff")
        return mark + _generated(new).replace("\n", newline) + text[len(mark) :]
    old = old or Manifest()
    current = read_properties(text)
    if new.type and ENTITY_TYPES.get((current.type or "").lower(), new.type) != new.type:
        text = _replace_value(text, "type", new.type)
    if current.aliases is not None:
        kept = [name for name in current.aliases if name in new.aliases or name not in old.aliases]
        known = {name.casefold() for name in kept}
        aliases = (*kept, *(name for name in new.aliases if name.casefold() not in known))
        if aliases != current.aliases:
            text = _replace_value(text, "aliases", _list(aliases))
    return text


def as_listed(manifest: Manifest, text: str) -> Manifest:
    """The manifest with the aliases that `text` really lists, so that a fresh page shows no edits."""
    listed = read_properties(text).aliases
    if listed is None or listed == manifest.aliases or not manifest.type:
        return manifest
    folded = {name.casefold() for name in listed}
    aliases = tuple(name for name in manifest.aliases if name.casefold() in folded)
    return replace(manifest, aliases=aliases, typed=tuple(name for name in listed if name not in aliases))


def _generated(manifest: Manifest) -> str:
    return f"---\ntype: {manifest.type}\naliases: {_list(manifest.aliases)}\n---\n"


def _list(names: Sequence[str]) -> str:
    return f"[{', '.join(map(_scalar, names))}]"


def _scalar(name: str) -> str:
    if _PLAIN.fullmatch(name) and name.lower() not in _YAML_WORDS:
        return name
    return re.sub(
        "[\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):x}", json.dumps(name, ensure_ascii=False)
    )


def _nodes(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Each key's node and its value's. Nodes, unlike loaded values, know where they lie."""
    found = _FRONT_MATTER.match(text)
    try:
        root = yaml.compose(found["body"], _LOADER) if found else None
    except (yaml.YAMLError, UnicodeError):
        return {}
    if not isinstance(root, yaml.MappingNode):
        return {}
    return {key.value: (key, value) for key, value in root.value if isinstance(key, yaml.ScalarNode)}


def _strings(node: yaml.Node) -> tuple[str, ...] | None:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(item, yaml.ScalarNode) for item in items):
        return None
    return tuple(item.value.strip() for item in items if item.value.strip())


def _replace_value(text: str, name: str, written: str) -> str:
    found = _FRONT_MATTER.match(text)
    nodes = _nodes(text)
    if not found or name not in nodes:
        return text
    key, value = nodes[name]
    last = value.value[-1] if isinstance(value, yaml.SequenceNode) and not value.flow_style else value
    start, end = (found.start("body") + mark.index for mark in (key.start_mark, last.end_mark))
    changed = f"{text[:start]}{name}: {written}{text[end:]}"
    return changed if _nodes(changed).keys() == nodes.keys() else text
