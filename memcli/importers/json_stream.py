"""Reads JSON and JSON Lines one record at a time, so that memory does not grow with the file.

The standard decoder parses each record. Unlike the event-based parsers, it takes lone surrogates, raw
control characters and huge numbers as they come, and lets reading go on after a broken line.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memcli.errors import SourceError
from memcli.importers import limits, names

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\s*(?:\[\s*){0,3}\{\s*["}]|\s*(?:\[\s*){32}')
_RECORD_LINE = re.compile(r'^(?:\[?\{\s*"|\[[ \t\r]*$)', re.M)
_DECORATION = re.compile(r"(?:```|//|#)[^\n]*")
_FENCED = re.compile(r"\s*```(?:json[l5c]?|ndjson)?[ \t\r]*\n(?=\s*[\[{])", re.I)
_NEXT_RECORD = re.compile(r"\n(?=[{\[])")
_CONTENT = re.compile(r"[^\s,\ufeff\x1a\x1e]")
_WRAPPER = re.compile(
    r'\{(?:\s*"\w+"\s*:\s*(?:"[^"\\]*"|[\w.-]+)\s*,){0,8}\s*"conversations"\s*:\s*(?=\[\s*\{\s*"(?!from"|role"|value"|content"))',
    re.I,
)
_TRAILING_COMMA = re.compile(r",\s*[\]}]")
_FIRST_KEY = re.compile(r'\{\s*("[^"\\]{1,100}")')
_KEY_AFTER_BRACKET = re.compile(r'\]\s{0,100},\s{0,100}"[^"\\]{1,100}"\s{0,8}:')
_CONVERSATION_KEYS = frozenset({"mapping", "chat_messages", "chat", "messages", "conversations"})
_MOST_MENDS = 50
_LONGEST_TOKEN = 16
_LONGEST_ELEMENT_OPENING = 400


@dataclass(frozen=True, slots=True)
class Value:
    data: object
    line: int
    array: int
    """The number of the top-level array that it is an element of; 0 when it stands alone."""


@dataclass(frozen=True, slots=True)
class Broken:
    line: int
    cause: str
    cut_off: bool
    """Whether the file simply ends in the middle of this record."""
    fatal: bool = False
    """Whether the rest of the file could not be read."""


def looks_like_json(opening: str, suffix: str) -> bool:
    if suffix in names.JSON_SUFFIXES:
        return (
            opening.lstrip()[:1] == "{"
            or bool(_OPENING.match(opening) or _RECORD_LINE.search(opening))
            or _is_json(opening)
        )
    if not suffix and (fence := _FENCED.match(opening)) and opening.rstrip().endswith("```"):
        return '"role"' in opening and _is_json(opening[fence.end() :].rstrip().rstrip("`"))
    if not _OPENING.match(opening):
        return opening.lstrip()[:1] == "[" and _is_json(opening)
    try:
        end = _DECODER.raw_decode(opening, len(opening) - len(opening.lstrip()))[1]
    except (ValueError, RecursionError):
        return True
    # A note may open with a line of JSON and go on in prose.
    return opening[end:].lstrip()[:1] in ("", "{", "[", ",")


def _is_json(text: str) -> bool:
    try:
        _DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def json_values(chunks: Iterator[str]) -> Iterator[Value | Broken]:
    """The elements of top-level arrays, and the values that stand alone."""
    buffer = _Buffer(chunks)
    arrays = failures = 0
    while first := buffer.peek():
        if buffer.skip(_DECORATION):
            continue
        wrapped = first == "{" and buffer.skip(_WRAPPER)
        if wrapped or first == "[":
            arrays += 1
            for element in _elements(buffer, arrays, wrapped):
                yield element
                if isinstance(element, Broken) and element.fatal:
                    return
            if wrapped:
                buffer.skip_past(_NEXT_RECORD)
            continue
        item = buffer.value(0)
        yield item
        failures = failures + 1 if isinstance(item, Broken) else 0
        if failures > limits.BROKEN_LINES_IN_A_ROW:
            raise SourceError(f"not valid JSON from line {item.line} back. Export the file again.")
        if failures:
            buffer.skip_past(_NEXT_RECORD)


def _elements(buffer: _Buffer, array: int, wrapped: bool) -> Iterator[Value | Broken]:
    buffer.advance(1)
    earlier: object = None
    while buffer.peek() != "]" or (not wrapped and buffer.closes_too_early()):
        item = buffer.value(array)
        if isinstance(item, Broken):
            following = _next_element(buffer, array, earlier)
            yield replace(item, cut_off=False, fatal=False) if following else item
            if following is None:
                return
            item = following
        earlier = item.data
        yield item
    buffer.advance(1)


def _next_element(buffer: _Buffer, array: int, earlier: object) -> Value | None:
    """After a syntax error, brackets prove nothing. An element is known by opening like its neighbours."""
    shape = earlier.keys() if isinstance(earlier, dict) else None
    keys = {buffer.first_key(), *(json.dumps(key) for key in list(shape or ())[:1])} - {""}
    opening = re.compile(rf",\s{{0,100}}(?=\{{\s{{0,100}}(?:{'|'.join(map(re.escape, keys))})\s{{0,8}}:)")
    failures = 0
    while keys and failures <= limits.BROKEN_LINES_IN_A_ROW and buffer.skip_past(opening):
        item = buffer.value(array)
        if isinstance(item, Broken):
            failures += 1
        elif isinstance(item.data, dict) and (
            item.data.keys() == shape or _CONVERSATION_KEYS & item.data.keys()
        ):
            return item
    return None


class _Buffer:
    """A window on the text that grows until it holds a whole record."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._text = ""
        self._position = 0
        self._line = 1

    def peek(self) -> str:
        """Move to the next value or bracket and return its first character; empty at the end."""
        while not (match := _CONTENT.search(self._text, self._position)):
            self._move_to(len(self._text))
            if not self._grow():
                return ""
        self._move_to(match.start())
        return match.group()

    def advance(self, count: int) -> None:
        self._move_to(self._position + count)

    def skip(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self._text, self._position)
        if match:
            self._move_to(match.end())
        return match is not None

    def closes_too_early(self) -> bool:
        """Whether a key follows the bracket, which then lies inside a damaged element."""
        return _KEY_AFTER_BRACKET.match(self._text, self._position) is not None

    def first_key(self) -> str:
        match = _FIRST_KEY.match(self._text, self._position)
        return match[1] if match else ""

    def skip_past(self, pattern: re.Pattern[str]) -> bool:
        """Move past the next match, or to the end if there is none."""
        while not (match := pattern.search(self._text, self._position)):
            self._move_to(max(self._position, len(self._text) - _LONGEST_ELEMENT_OPENING))
            if not self._grow():
                self._move_to(len(self._text))
                return False
        self._move_to(match.end())
        return True

    def value(self, array: int) -> Value | Broken:
        line, mended = self._line, 0
        while True:
            try:
                data, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                if mended < _MOST_MENDS and self._blank_trailing_comma(error.pos):
                    mended += 1
                    continue
                at_end = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _LONGEST_TOKEN
                if at_end and self._grow():
                    continue
                return self._broken(error, array)
            except RecursionError:
                return Broken(line, "nested too deeply", False, array > 0)
            except ValueError:
                return Broken(line, "a number is too long", False, array > 0)
            self._move_to(end)
            return Value(data, line, array)

    def _broken(self, error: json.JSONDecodeError, array: int) -> Broken:
        line = self._line
        # In JSON Lines, the error of a cut-off line shows only on the next one.
        if array or self._text.startswith(("{\n", "{\r"), self._position):
            line += self._text.count("\n", self._position, error.pos)
        ending = self._text[error.pos : error.pos + _LONGEST_TOKEN].strip()
        is_last_token = len(self._text) - error.pos < _LONGEST_TOKEN and not ending.endswith(("}", "]"))
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return Broken(line, cause, is_last_token or cause.startswith("Unterminated"), array > 0)

    def _blank_trailing_comma(self, error: int) -> bool:
        """Hand-written JSON often has one. Depending on the Python, the error is at it or just after."""
        comma = self._text.rfind(",", self._position, error + 1)
        match = _TRAILING_COMMA.match(self._text, comma) if comma >= 0 else None
        if match is None or match.end() <= error:
            return False
        self._text = f"{self._text[:comma]} {self._text[comma + 1 :]}"
        return True

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _grow(self) -> bool:
        """Double what is held, which keeps the time spent on a long record linear. False at the end."""
        held = len(self._text) - self._position
        if held > limits.RECORD_CHARACTERS:
            limit = limits.describe_size(limits.RECORD_CHARACTERS)
            raise SourceError(
                f"the record at line {self._line} is larger than the limit of {limit}. Split it."
            )
        pieces, added = [], 0
        for chunk in self._chunks:
            pieces.append(chunk)
            added += len(chunk)
            if added > min(held, limits.RECORD_CHARACTERS - held):
                break
        if added:
            self._text = "".join([self._text[self._position :], *pieces])
            self._position = 0
        return added > 0
