"""ChatGPT's export: a tree of messages, of which one branch was on screen."""

from __future__ import annotations

import json
import re

from memcli.importers.fields import Fields, paragraphs, thread
from memcli.importers.source import Draft, Source, role_named, turn_by, with_replies_joined
from memcli.records import Turn

_SPAN = re.compile("( ?)\ue200([^\ue200-\ue202]*+)(?:\ue202([^\ue200\ue201]*+))?\ue201")
_OLD_CITATION = re.compile(r" ?【[\d:]{1,12}†[^【】]{0,300}】")
_BARE_CITATION = re.compile(r" ?\ue200?(?:file)?cite(?:\ue202?turn\d+[a-z]+\d+)+")
_STRAY_MARKERS = re.compile("[\ue200-\ue206]")
_MARKER_SIGNS = (*"\ue200\ue201\ue202\ue203\ue204\ue205\ue206†", "citeturn")
_ENTITIES = ("entity", "product_entity", "product")


def matches(record: Fields) -> bool:
    mapping = record.get("mapping")
    if not isinstance(mapping, dict):
        return False
    return "current_node" in record or any("message" in Fields(node) for node in mapping.values())


def read(record: Fields, source: Source) -> Draft:
    nodes = record.table("mapping")
    messages = {key: node.child("message") for key, node in nodes.items()}
    moments = {key: source.moment(message.get("create_time")) for key, message in messages.items()}
    turns: list[Turn] = []
    for key in thread(_parents(nodes), moments, record.text("current_node")):
        role = role_named(messages[key].child("author").text("role"))
        if role and _is_visible(messages[key]) and (text := _text(messages[key].child("content"))):
            turns.append(turn_by(role, text, moments[key]))
    return Draft(
        "chatgpt",
        with_replies_joined(turns),
        title=record.text("title"),
        stamp=source.stamp(record.get("create_time")),
        source_id=record.text("conversation_id", "id"),
    )


def _parents(nodes: dict[str, Fields]) -> dict[str, str]:
    by_children = {str(child): key for key, node in nodes.items() for child in node.items("children")}
    return {key: node.text("parent") or by_children.get(key, "") for key, node in nodes.items()}


def _is_visible(message: Fields) -> bool:
    hidden = message.child("metadata").flag("is_visually_hidden_from_conversation")
    return not hidden and message.word("recipient") in ("", "all")


def _text(content: Fields) -> str:
    if content.word("content_type") not in ("", "text", "multimodal_text"):
        return ""
    return _without_markers(paragraphs(map(_part_text, content.items("parts")))).strip()


def _part_text(part: object) -> str:
    if isinstance(part, str):
        return part
    fields = Fields(part)
    return fields.text("text") if fields.word("content_type") == "audio_transcription" else ""


def _without_markers(text: str) -> str:
    if not any(sign in text for sign in _MARKER_SIGNS):
        return text
    text = _BARE_CITATION.sub("", _SPAN.sub(_visible_words, text))
    return _STRAY_MARKERS.sub("", _OLD_CITATION.sub("", text))


def _visible_words(span: re.Match[str]) -> str:
    """Citations and widgets vanish; an entity or a link stands for words of the sentence."""
    space, kind, payload = span[1], span[2], span[3] or ""
    if kind in ("url", "link_title", "video"):
        return space + payload.partition("\ue202")[0]
    if kind in _ENTITIES:
        try:
            return space + str(json.loads(payload)[1])
        except (ValueError, LookupError, TypeError, RecursionError):
            return space
    return space if span.string[span.end() : span.end() + 1].isalnum() else ""
