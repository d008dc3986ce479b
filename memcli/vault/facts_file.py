"""An extraction as Markdown. The words are in plain sight; ids, spans and times are in hidden comments."""

from __future__ import annotations

import dataclasses
import datetime as dt
import json
import re
from collections.abc import Callable
from typing import Any, get_args

from memcli.records import Claim, ClaimKind, Conversation, Effect, EntityType, Extraction, Mention, Precision
from memcli.vault import header
from memcli.vault.markup import escape_inline, read_attributes, unescape, write_comment
from memcli.vault.names import source_link

_CLAIM = re.compile(
    r"^- ([^·\n]*) · ([^·\n]*) · ([^·\n]*)\n +> ?([^\n]*)\n[^\n]*?<!-- claim ([^\n]*)-->", re.MULTILINE
)
_MENTION = re.compile(r"^- ([^<\n]*) <!-- name ([^\n]*)-->", re.MULTILINE)
_MARKER = re.compile(r"<!-- (?:claim|name) ")
_VISIBLE = ("subject", "attribute", "value", "quote", "name", "aliases")
_CHOICES = {"kind": ClaimKind, "effect": Effect, "precision": Precision, "type": EntityType}
_READERS: dict[str, Callable[[str], object]] = {
    "int": int,
    "float": float,
    "bool": lambda text: text == "True",
    "dt.date": dt.date.fromisoformat,
    "dt.datetime": dt.datetime.fromisoformat,
    "tuple[str, ...]": lambda text: tuple(json.loads(text) if text[0] == "[" else text.split(",")),
}
_FIELD_READERS = {
    record: {
        f.name: _READERS.get(str(f.type).removesuffix(" | None"), str) for f in dataclasses.fields(record)
    }
    for record in (Claim, Mention)
}


def write_facts(conversation: Conversation | None, extraction: Extraction) -> str:
    """`conversation` is what the claims link to."""
    fields = {
        "mem": "facts",
        "conversation": extraction.conversation,
        "digest": extraction.digest,
        "space": extraction.space,
        "extractor": extraction.extractor or None,
        "enriched": list(extraction.enriched) or None,
    }
    positions = {
        turn.id: position for position, turn in enumerate(conversation.turns if conversation else ())
    }
    lines = []
    if extraction.claims:
        lines += ["", "## Claims"]
    for claim in extraction.claims:
        lines.append(f"- {_joined(claim.subject, claim.attribute, claim.value)}")
        lines.append(f"  > {escape_inline(claim.quote)}")
        link = _link(conversation, positions.get(claim.turn))
        lines.append(f"  {link}{write_comment('claim', _hidden(claim, extraction.conversation))}")
    if extraction.mentions:
        lines += ["", "## Names"]
    for mention in extraction.mentions:
        hidden = write_comment("name", _hidden(mention, extraction.conversation))
        lines.append(f"- {_joined(mention.name, *mention.aliases)} {hidden}")
    return header.fenced(header.dump(fields)) + "".join(f"{line}\n" for line in lines)


def read_facts(document: header.Document, fields: header.Fields) -> Extraction:
    """Raises `ValueError` for a damaged entry, since skipping it would pass for a deleted fact."""
    conversation = header.text_of(fields, "conversation")
    if not conversation:
        raise ValueError("its front-matter names no `conversation`")
    try:
        claims = tuple(_read_claim(conversation, *parts) for parts in _CLAIM.findall(document.body))
        mentions = tuple(_read_mention(*parts) for parts in _MENTION.findall(document.body))
    except (TypeError, IndexError) as error:
        raise ValueError("an entry is incomplete") from error
    if len(claims) + len(mentions) != len(_MARKER.findall(document.body)):
        raise ValueError("an entry has lost its shape")
    return Extraction(
        conversation=conversation,
        digest=header.text_of(fields, "digest") or "",
        claims=claims,
        mentions=mentions,
        space=header.text_of(fields, "space"),
        extractor=header.text_of(fields, "extractor") or "",
        enriched=header.list_of(fields, "enriched"),
    )


def _joined(*texts: str) -> str:
    return " · ".join(map(escape_inline, texts))


def _link(conversation: Conversation | None, position: int | None) -> str:
    if (
        position is None
        or not conversation
        or not conversation.path
        or re.search(r"[<\n]", conversation.path)
    ):
        return ""
    speaker = conversation.turns[position].speaker
    return source_link(conversation.path, position, speaker, own=conversation.own) + " "


def _hidden(record: Claim | Mention, conversation: str) -> dict[str, str]:
    attributes = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        implied = conversation if field.name == "conversation" else field.default
        if field.name not in _VISIBLE and value != implied:
            attributes[field.name] = _as_text(value)
    return attributes


def _as_text(value: object) -> str:
    if isinstance(value, dt.date):
        return value.isoformat()
    if isinstance(value, tuple):
        return ",".join(value) if all(map(str.isalnum, value)) else json.dumps(value, ensure_ascii=False)
    return str(value)


def _read_hidden(record: type[Claim] | type[Mention], text: str) -> dict[str, Any]:
    readers = _FIELD_READERS[record]
    values = {key: readers[key](value) for key, value in read_attributes(text).items() if key in readers}
    for key in values.keys() & _CHOICES.keys():
        if values[key] not in get_args(_CHOICES[key]):
            raise ValueError(f"{values[key]!r} is no known {key}")
    return values


def _read_claim(
    conversation: str, subject: str, attribute: str, value: str, quote: str, hidden: str
) -> Claim:
    values: dict[str, Any] = {"conversation": conversation, **_read_hidden(Claim, hidden)}
    return Claim(
        subject=unescape(subject),
        attribute=unescape(attribute),
        value=unescape(value),
        quote=unescape(quote),
        **values,
    )


def _read_mention(names: str, hidden: str) -> Mention:
    name, *aliases = map(unescape, names.split(" · "))
    return Mention(name=name, aliases=tuple(aliases), **_read_hidden(Mention, hidden))
