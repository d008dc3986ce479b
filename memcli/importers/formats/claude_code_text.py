"""What Claude Code's `/export` writes: a rendering of the terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memcli.importers.formats.claude_code import SETTINGS_COMMANDS
from memcli.importers.source import Draft, Source, turn_by, with_replies_joined
from memcli.records import Turn

_BANNER = re.compile(r"Claude Code v\d|Welcome to Claude Code")
_PROMPT = re.compile(r"^[>❯][ \xa0]", re.M)
_REPLY = re.compile(r"^[⏺●]\ufe0f?[ \xa0]", re.M)
_CALL = re.compile(r"[\w.:-]+(?: [\w.:-]+){0,3}(?: \(MCP\))?\(")
_TOOL_SUMMARY = re.compile(r"\(ctrl\+\w to expand\)$|^Update Todos$")
_COMMAND = re.compile(r"/([\w:-]+)(?:\s+|$)")
_LIST_ITEM = re.compile(r"\s|[-*•>|#│┌├└]|\d+[.)] |```")
_RESULT = "⎿"
_INDENT = 2
_NARROWEST_TERMINAL = 60


def matches(text: str) -> bool:
    prompt = _PROMPT.search(text)
    if not prompt:
        return False
    before = text[: prompt.start()]
    has_banner = _BANNER.search(before[:2000]) and re.search("[▐▛▜│╭]", before[:2000])
    names_itself = _BANNER.search(before[:200]) or (not before.strip() and ("⏺" in text or _RESULT in text))
    return bool(has_banner or (names_itself and _REPLY.search(text)))


def read(text: str, source: Source) -> list[Draft]:
    lines = text.split("\n")
    blocks = [block for block in _blocks(lines) if _PROMPT.match(block[0]) or _REPLY.match(block[0])]
    width = max([_NARROWEST_TERMINAL, *(len(line) - _INDENT for block in blocks for line in block)])
    turns = [turn for block in blocks if (turn := _turn(block, width))]
    return [Draft("claude-code-text", with_replies_joined(turns))]


def _blocks(lines: list[str]) -> Iterator[list[str]]:
    """Each line that starts at column 0, with the indented ones below it."""
    block: list[str] = []
    for line in lines:
        if line[:1].strip() and block:
            yield block
            block = []
        block.append(line.rstrip())
    yield block


def _turn(block: list[str], width: int) -> Turn | None:
    marker = _PROMPT.match(block[0]) or _REPLY.match(block[0])
    if not marker:
        return None
    lines = [block[0][marker.end() :], *(line.removeprefix("  ") for line in block[1:])]
    result = next((number for number, line in enumerate(lines) if line.lstrip().startswith(_RESULT)), None)
    text = _unwrapped(lines[:result], width)
    if marker.re is _PROMPT:
        text = _typed_words(text)
    elif _TOOL_SUMMARY.search(text) or (result is not None and _is_call(lines[:result])):
        return None
    return turn_by("user" if marker.re is _PROMPT else "assistant", text) if text else None


def _is_call(lines: list[str]) -> bool:
    """A result follows a call directly; prose is followed by one only when it was interrupted."""
    return bool(lines and _CALL.match(lines[0])) or (
        len(lines) == 1 and not lines[0].endswith((".", "?", "!"))
    )


def _typed_words(text: str) -> str:
    command = _COMMAND.match(text)
    if not command:
        return text
    return "" if command[1] in SETTINGS_COMMANDS else text[command.end() :]


def _unwrapped(lines: list[str], width: int) -> str:
    """Join the lines that the terminal broke: those on which the next word would not have fitted."""
    pieces, previous = [], ""
    for line in lines:
        full = previous and len(previous) + 1 + len(line.partition(" ")[0]) > width
        pieces += [" " if full and line and not _LIST_ITEM.match(line) else "\n", line]
        previous = line
    return "".join(pieces).strip()
