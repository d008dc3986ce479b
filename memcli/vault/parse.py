"""Tells what kind of file a text is, and reads the kinds that `mem` writes."""

from __future__ import annotations

import re

from memcli.records import Conversation
from memcli.vault import header
from memcli.vault.conversation_file import read_conversation
from memcli.vault.decision_file import read_decision
from memcli.vault.facts_file import read_facts
from memcli.vault.records import Conversations, Ignored, Page, Record, Unreadable

BLOCK_MARKER = re.compile(r"^(?:<!--|%%) ?mem:", re.MULTILINE)
"""A line that starts like this makes a file a generated page."""
_ID = re.compile(r"""^id:[ \t]*["']?(\w+)""", re.MULTILINE)
_LONGEST_HEADER = 1 << 16


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the trip back through `encode`."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def parse(path: str, data: bytes) -> Record | None:
    """The record in a file, or `None` if it is the user's own Markdown."""
    document = header.split(data.decode("utf-8", "replace"))
    try:
        match document.record_type:
            case "conversation" | "note":
                return _read_around_damage(path, document)
            case "facts":
                return read_facts(document, header.load(document.source))
            case "decision":
                return read_decision(document, header.load(document.source))
            case "template":
                return Ignored()
    except ValueError as error:
        return Unreadable(f"{path} is damaged: {error}. Correct it in an editor, or run `mem doctor --fix`.")
    return Page(decode(data)) if BLOCK_MARKER.search(document.body) else None


def parse_conversation(path: str, data: bytes) -> Conversation | None:
    """The conversation in a file that `mem` stored."""
    record = parse(path, data)
    return record.conversations[0] if isinstance(record, Conversations) else None


def stored_id(data: bytes) -> str | None:
    """The id of a stored conversation, without reading its turns."""
    document = header.split(data[:_LONGEST_HEADER].decode("utf-8", "replace"))
    match = _ID.search(document.source) if document.record_type in ("conversation", "note") else None
    return match[1] if match else None


def _read_around_damage(path: str, document: header.Document) -> Conversations:
    try:
        fields, problem = header.load(document.source), None
    except ValueError as error:
        fields = header.salvage(document.source)
        problem = (
            f"{path} has broken front-matter: {error}. Its text is still searched; correct it in an editor."
        )
    return Conversations([read_conversation(path, document, fields)], problem)
