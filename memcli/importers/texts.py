"""Tells the text formats apart. What is no transcript of any kind is a note."""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import replace

from memcli.errors import SourceError
from memcli.importers import limits, names
from memcli.importers.decoding import decode
from memcli.importers.finishing import conversation_of, own_date
from memcli.importers.formats import aider, claude_code_text, notes, transcript, webvtt, whatsapp
from memcli.importers.front_matter import parse_document
from memcli.importers.results import DayOrder
from memcli.importers.source import Draft, NotASource, Source
from memcli.importers.stamps import Stamp
from memcli.records import Conversation

_LINE_END = re.compile(r"\r\r\n|\r\n?")
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x00")
_MARKUP = re.compile(r"\s*<(?:!doctype html|html|\?xml)", re.I)


def read_text(text: str, source: Source) -> list[Draft]:
    text = _TERMINAL_CODES.sub("", _LINE_END.sub("\n", text)).rstrip("\x1a")
    _refuse_markup(text)
    for module in (webvtt, aider, claude_code_text, whatsapp):
        if module.matches(text):
            drafts: list[Draft] = module.read(text, source)
            break
    else:
        document = parse_document(text)
        chat = transcript.read(document, source)
        if chat is None:
            _refuse_non_prose(source)
        drafts = [chat or notes.read(document, source)]
    if not any(draft.turns for draft in drafts):
        raise NotASource("empty but for a title, properties or notices", "There is nothing to add.")
    return [draft for draft in drafts if draft.turns]


def read_own_note(
    data: bytes, name: str, fallback: dt.date, day_order: DayOrder | None
) -> list[Conversation]:
    if len(data) > limits.TEXT_BYTES:
        return []
    try:
        document = parse_document(decode(data).replace("\r\n", "\n"))
    except SourceError:
        return []
    source = Source(name, name, dt.datetime.combine(fallback, dt.time()), day_order, verbatim=True)
    draft = transcript.read(document, source) or notes.read(document, source)
    if not draft.turns:
        return []
    stamp, date_source = own_date(draft, source) or (Stamp(fallback), "first seen")
    return [replace(conversation_of(draft, stamp, date_source), own=True, source_id=None)]


def _refuse_markup(text: str) -> None:
    if not _MARKUP.match(text):
        return
    if "outer-cell" in text and "Gemini" in text:
        raise SourceError(
            "Google Takeout activity in HTML, which is not read. Export My Activity again and choose "
            "JSON under 'Multiple formats'."
        )
    raise NotASource("HTML or XML", "Add the export's JSON, or save the page as Markdown or text.")


def _refuse_non_prose(source: Source) -> None:
    if source.suffix in names.JSON_SUFFIXES:
        raise SourceError("not valid JSON. Mend the file, or rename it to .md if it is a note.")
    if source.suffix in names.NON_PROSE_SUFFIXES or (
        source.in_batch and source.suffix not in names.NOTE_SUFFIXES
    ):
        raise NotASource(
            "unknown format, neither a chat nor a note", "To keep it as a note, rename it to .md."
        )
