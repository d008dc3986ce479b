"""Open WebUI's chat export."""

from __future__ import annotations

from memcli.importers.fields import Fields, paragraphs, text_blocks, thread
from memcli.importers.markup import without_leading_thought, without_spans
from memcli.importers.source import Draft, Source, role_named, turn_by

_MACHINE_DETAILS = r'<details\s[^>]{0,200}?type="(?:reasoning|tool_calls|code_interpreter)"'


def matches(record: Fields) -> bool:
    chat = record.child("chat")
    return "messages" in (chat or record).child("history") or "messages" in chat


def read(record: Fields, source: Source) -> Draft:
    chat = record.child("chat") or record
    turns = []
    for message in _visible(chat, source):
        role = role_named(message.text("role"))
        text = _reply(message) if role == "assistant" else paragraphs(text_blocks(message.get("content")))
        if role and text:
            turns.append(turn_by(role, text, source.moment(message.get("timestamp"))))
    return Draft(
        "open-webui",
        turns,
        title=record.text("title") or chat.text("title"),
        stamp=source.stamp(record.get("created_at") or chat.get("timestamp")),
        source_id=record.text("id") or chat.text("id"),
    )


def _visible(chat: Fields, source: Source) -> list[Fields]:
    history = chat.child("history")
    messages = history.table("messages")
    if not messages:
        return chat.children("messages") or history.children("messages")
    parents = {key: message.text("parentId") for key, message in messages.items()}
    moments = {key: source.moment(message.get("timestamp")) for key, message in messages.items()}
    return [messages[key] for key in thread(parents, moments, history.text("currentId"))]


def _reply(message: Fields) -> str:
    content = paragraphs(text_blocks(message.get("content")))
    content = without_leading_thought(without_spans(content, _MACHINE_DETAILS, "</details>")).strip()
    answers = (item for item in message.children("output") if item.word("type") == "message")
    return content or paragraphs(text for item in answers for text in text_blocks(item.get("content")))
