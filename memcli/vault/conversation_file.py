"""A conversation as Markdown: front-matter, then for each turn a heading, a hidden marker and the words."""

from __future__ import annotations

import datetime as dt
import re
from collections import Counter
from dataclasses import replace
from typing import cast, get_args

from memcli.filenames import safe_name, turn_heading
from memcli.records import ASSISTANT, USER, Conversation, DateSource, Role, Turn, stable_id
from memcli.vault import header, markup

HAND_WRITTEN = "u"
"""Starts the id of a turn that the user typed into the file, and which no export therefore holds."""

_LAST_TURN = "last_turn"
_TURN_START = re.compile(
    r"^(?:## (?:[0-9]+ )?(?P<name>[^\n]*)\n\n?)?<!-- turn (?P<marker>[^\n]*)-->[ \t]*(?:\n|\Z)"
    r"|^## [0-9]+ (?P<bare>user|assistant)(?:\n|\Z)",
    re.MULTILINE,
)
_LOOK_ALIKE = r"(?=\\*(?:<!-- turn |## [0-9]+ (?:user|assistant)$))"
_TO_ESCAPE = re.compile(f"^{_LOOK_ALIKE}", re.MULTILINE)
_ESCAPED = re.compile(rf"^\\{_LOOK_ALIKE}", re.MULTILINE)
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})([^\n]*)$", re.MULTILINE)


def write_conversation(conversation: Conversation, existing: str | None = None) -> str:
    """The file's text. What the user added above the first turn of `existing` is kept."""
    fields = {**_fields(conversation), _LAST_TURN: _last_turn(conversation, existing or "")}
    if existing is None:
        opening = header.fenced(header.dump(fields)) + "\n"
    else:
        document = header.split(existing)
        first = _TURN_START.search(document.body)
        preamble = document.body[: first.start()] if first else "\n"
        opening = header.fenced(header.update(document.source, fields)) + preamble
    return opening + "\n".join(
        _write_turn(position, turn) for position, turn in enumerate(conversation.turns)
    )


def read_conversation(path: str, document: header.Document, fields: header.Fields) -> Conversation:
    """Raises `ValueError` when the id, the date or a marker is damaged."""
    identity, date, time = (header.text_of(fields, key) for key in ("id", "date", "time"))
    if not identity or not date:
        raise ValueError("its front-matter needs an `id` and a `date`")
    date_source = header.text_of(fields, "date_source")
    return Conversation(
        path=path,
        title=header.text_of(fields, "title") or "",
        date=dt.date.fromisoformat(date[:10]),
        turns=_read_turns(document),
        id=identity,
        kind="note" if document.record_type == "note" else "chat",
        time=dt.time.fromisoformat(time).replace(tzinfo=None) if time else None,
        date_source=cast(DateSource, date_source if date_source in get_args(DateSource) else "front-matter"),
        source_id=header.text_of(fields, "source_id"),
        format=header.text_of(fields, "format") or "",
        space=header.text_of(fields, "space"),
    )


def last_added_turn(text: str) -> str | None:
    """The id of the turn that ended a file when `mem` wrote it, even if the user has deleted it since."""
    return header.text_of(header.salvage(header.split(text).source), _LAST_TURN)


def _last_turn(conversation: Conversation, existing: str) -> str | None:
    added = [turn.id for turn in conversation.turns if not turn.id.startswith(HAND_WRITTEN)]
    former = last_added_turn(existing)
    if former and f" id={former} " not in existing and (not added or f" id={added[-1]} " in existing):
        return former
    return added[-1] if added[1:] else None


def _fields(conversation: Conversation) -> header.Fields:
    return {
        "mem": "note" if conversation.kind == "note" else "conversation",
        "id": conversation.id,
        "title": conversation.title,
        "date": conversation.date,
        "time": conversation.time.isoformat() if conversation.time else None,
        "date_source": conversation.date_source,
        "source_id": conversation.source_id,
        "format": conversation.format or None,
        "space": conversation.space,
    }


def _write_turn(position: int, turn: Turn) -> str:
    marker = {"id": turn.id, "role": turn.role}
    if turn.time:
        marker["time"] = turn.time.isoformat()
    if safe_name(turn.speaker) != turn.speaker:
        marker["name"] = turn.speaker
    text = turn.text
    if markup.has_unprintable(text):
        marker["escaped"] = "yes"
        text = markup.escape_block(text)
    text = _TO_ESCAPE.sub(r"\\", text)
    if fence := _open_fence(text):
        # Left open, it would turn every later heading into code.
        marker["closed"] = fence
        text += f"\n{fence}"
    return f"## {turn_heading(position, turn.speaker)}\n{markup.write_comment('turn', marker)}\n{text}\n"


def _open_fence(text: str) -> str:
    opened = ""
    for fence, rest in _FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return opened


def _read_turns(document: header.Document) -> list[Turn]:
    body = document.body
    starts = list(_TURN_START.finditer(body))
    turns = []
    line, counted = document.head.count("\n") + 1, 0
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        line += body.count("\n", counted, start.end())
        counted = start.end()
        text = body[start.end() : following.start()].removesuffix("\n") if following else body[start.end() :]
        turns.append(_read_turn(start, text.removesuffix("\n"), line))
    if not turns and body.strip():
        turns = [Turn(USER, body.rstrip("\n"), line=line)]
    return _with_unique_ids(turns)


def _read_turn(start: re.Match[str], text: str, line: int) -> Turn:
    marker = markup.read_attributes(start["marker"] or "")
    if "closed" in marker:
        text = text.removesuffix(f"\n{marker['closed']}")
    text = _ESCAPED.sub("", text) if "\\" in text else text
    if "escaped" in marker:
        text = markup.unescape(text)
    speaker = marker.get("name", (start["name"] or start["bare"] or marker.get("role") or USER).strip())
    role = marker.get("role")
    if role not in get_args(Role):
        role = speaker if speaker in (USER, ASSISTANT) else "person"
    time = dt.datetime.fromisoformat(marker["time"]).replace(tzinfo=None) if "time" in marker else None
    return Turn(speaker, text, cast(Role, role), time, marker.get("id", ""), line)


def _with_unique_ids(turns: list[Turn]) -> list[Turn]:
    """Gives an id to each turn that was typed or pasted in by hand."""
    seen: Counter[str] = Counter()
    unique = []
    for turn in turns:
        key = turn.id or turn.text
        fresh = turn.id and not seen[key]
        unique.append(turn if fresh else replace(turn, id=stable_id(HAND_WRITTEN, key, seen[key], length=8)))
        seen[key] += 1
    return unique
