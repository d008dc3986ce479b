"""Tolerant access to JSON objects, whose keys and types exports change without notice."""

from __future__ import annotations

import datetime as dt
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

_TEXT_BLOCKS = frozenset({"", "text", "input_text", "output_text"})


@lru_cache(maxsize=4096)
def _fold(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "").replace(" ", "")


def keyword(text: str) -> str:
    """A role or a type, however it was typed."""
    return unicodedata.normalize("NFKC", text).strip().rstrip(".:").lower()


class Fields:
    """An object's fields, by keys in any letter case. A value of the wrong type counts as absent."""

    __slots__ = ("_values",)

    def __init__(self, value: object) -> None:
        self._values: dict[str, object] = (
            {_fold(key): item for key, item in value.items()} if isinstance(value, dict) else {}
        )

    def __bool__(self) -> bool:
        return bool(self._values)

    def __contains__(self, key: str) -> bool:
        return _fold(key) in self._values

    def get(self, *keys: str) -> object:
        """The first of these fields that is neither null nor an empty string."""
        for key in keys:
            value = self._values.get(_fold(key))
            if value is not None and value != "":
                return value
        return None

    def text(self, *keys: str) -> str:
        """Numbers count as text, since ids and titles come as both."""
        value = self.get(*keys)
        return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""

    def word(self, *keys: str) -> str:
        return keyword(self.text(*keys))

    def flag(self, key: str) -> bool:
        return self.get(key) is True or self.word(key) == "true"

    def child(self, *keys: str) -> Fields:
        return Fields(self.get(*keys))

    def items(self, *keys: str) -> list[object]:
        value = self.get(*keys)
        return value if isinstance(value, list) else []

    def children(self, *keys: str) -> list[Fields]:
        return [Fields(item) for item in self.items(*keys) if isinstance(item, dict)]

    def table(self, key: str) -> dict[str, Fields]:
        """An object whose keys are ids, which are kept as they are."""
        value = self.get(key)
        return {name: Fields(item) for name, item in value.items()} if isinstance(value, dict) else {}


def text_blocks(content: object) -> list[str]:
    """The visible text of a message's content, which is a string or a list of typed blocks."""
    texts = []
    for block in content if isinstance(content, list) else [content]:
        if isinstance(block, str | int | float) and not isinstance(block, bool):
            texts.append(str(block))
        elif (fields := Fields(block)).word("type") in _TEXT_BLOCKS and not fields.flag("thought"):
            texts.append(fields.text("text") or fields.child("text").text("value"))
    return [text for text in texts if text.strip()]


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())


def thread(
    parents: Mapping[str, str], times: Mapping[str, dt.datetime | None], current: str = ""
) -> list[str]:
    """The ids from the root to `current`, or to the newest leaf when `current` is not in the tree."""
    if current not in parents:
        inner = set(parents.values())
        leaves = [node for node in parents if node not in inner] or list(parents)
        current = max(reversed(leaves), key=lambda leaf: _latest_time(leaf, parents, times), default="")
    path: dict[str, None] = {}
    while current in parents and current not in path:
        path[current] = None
        current = parents[current]
    return list(reversed(path))


def _latest_time(
    leaf: str, parents: Mapping[str, str], times: Mapping[str, dt.datetime | None]
) -> tuple[dt.datetime, dt.datetime]:
    """A reply may be unstamped, or stamped before its prompt, so its parent's time counts too."""
    own = times.get(leaf) or dt.datetime.min
    return max(own, times.get(parents[leaf]) or dt.datetime.min), own
