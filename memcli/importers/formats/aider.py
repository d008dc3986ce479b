"""aider's chat history: many runs in one file, with prompts marked and replies not."""

from __future__ import annotations

import re
from itertools import groupby

from memcli.importers.markup import fenced_lines
from memcli.importers.source import Draft, Source, turn_by, with_replies_joined
from memcli.records import Role, Turn

_RUN = re.compile(r"^# aider chat started at (.*)$", re.M | re.I)
_PROMPT = "####"
_COMMAND = re.compile(r"[/!][\w-]*(?:\s+|$)|!")
_CHAT_COMMANDS = ("/ask", "/code", "/architect", "/context", "/help")


def matches(text: str) -> bool:
    return bool(_RUN.match(text.lstrip()))


def read(text: str, source: Source) -> list[Draft]:
    pieces = _RUN.split(text)[1:]
    # Real prompt lines end in two spaces, unless an editor has trimmed them.
    padded = any(line.startswith(_PROMPT) and line.endswith("  ") for line in text.split("\n"))
    return [
        Draft("aider", _turns(body.split("\n"), padded), stamp=source.stamp(started))
        for started, body in zip(pieces[::2], pieces[1::2], strict=True)
    ]


def _turns(lines: list[str], padded: bool) -> list[Turn]:
    turns = []
    for role, group in groupby(zip(_roles(lines, padded), lines, strict=True), key=lambda pair: pair[0]):
        own = [line for _, line in group]
        text = _typed_words(own) if role == "user" else "\n".join(own).strip()
        if role and text:
            turns.append(turn_by(role, text))
    return with_replies_joined(turns)


def _roles(lines: list[str], padded: bool) -> list[Role | None]:
    """Who wrote each line; `None` for aider's own output."""
    fenced = fenced_lines(lines, lambda number: lines[number].startswith(f"{_PROMPT} "))
    roles: list[Role | None] = []
    last_reply_line = ""
    for number, line in enumerate(lines):
        if number not in fenced and (line.startswith("> ") or line == ">"):
            roles.append(None)
            last_reply_line = ""
        elif number not in fenced and _is_prompt(line, padded, last_reply_line):
            roles.append("user")
            last_reply_line = ""
        else:
            roles.append("assistant")
            last_reply_line = line.strip() or last_reply_line
    return roles


def _is_prompt(line: str, padded: bool, last_reply_line: str) -> bool:
    if line != _PROMPT and not line.startswith(f"{_PROMPT} "):
        return False
    if padded:
        return line.endswith("  ") or not last_reply_line
    is_heading = last_reply_line.endswith(":") or re.match(r"#### (?:Step )?\d", line)
    return not (last_reply_line and is_heading)


def _typed_words(lines: list[str]) -> str:
    text = "\n".join(line[len(_PROMPT) + 1 :].rstrip() for line in lines).strip()
    if command := _COMMAND.match(text):
        return text[command.end() :] if command.group().strip() in _CHAT_COMMANDS else ""
    return "" if text == "<blank>" else text
