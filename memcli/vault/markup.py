"""Puts any string into Markdown so that it reads back exactly."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

_UNPRINTABLE = r"\x00-\x08\x0b-\x1f\x7f\ud800-\udfff"
_HAS_UNPRINTABLE = re.compile(f"[{_UNPRINTABLE}]")
_BLOCK_UNSAFE = re.compile(f"[{_UNPRINTABLE}]|&(?=#)")
_INLINE_UNSAFE = re.compile(
    rf"[{_UNPRINTABLE}\n\x85\u2028\u2029·<`]|&(?=#)|\[(?=\[)|\](?=\()|%(?=%)|\A\s|\s\Z"
)
_REFERENCE = re.compile(r"&#([0-9]{1,5});")
_BARE_VALUE = re.compile(r"(?!.*--)[\w.:,+/@-]+")
_QUOTED_UNSAFE = re.compile(r"[<>\x7f\x85\u2028\u2029\ud800-\udfff]")
_ATTRIBUTE = re.compile(r'(\w+)=("(?:[^"\\]|\\.)*"|[^\s"]+)')


def has_unprintable(text: str) -> bool:
    """Whether `text` holds characters that editors, git or UTF-8 would not keep."""
    return _HAS_UNPRINTABLE.search(text) is not None


def escape_block(text: str) -> str:
    return _BLOCK_UNSAFE.sub(_reference, text)


def escape_inline(text: str) -> str:
    """One line without links, HTML or the field separator."""
    return _INLINE_UNSAFE.sub(_reference, text)


def unescape(text: str) -> str:
    return _REFERENCE.sub(lambda match: chr(int(match[1])), text) if "&#" in text else text


def write_comment(label: str, attributes: Mapping[str, str]) -> str:
    """`<!-- label key=value … -->`, which Markdown viewers hide."""
    pairs = " ".join(f"{key}={_quote(value)}" for key, value in attributes.items())
    return f"<!-- {label} {pairs} -->"


def read_attributes(text: str) -> dict[str, str]:
    """Raises `ValueError` for a damaged quoted value."""
    return {key: json.loads(value) if value[0] == '"' else value for key, value in _ATTRIBUTE.findall(text)}


def _reference(match: re.Match[str]) -> str:
    return f"&#{ord(match[0])};"


def _quote(value: str) -> str:
    if _BARE_VALUE.fullmatch(value):
        return value
    return _QUOTED_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
