"""OpenAI-style messages and ShareGPT. One message is one turn, and its text is kept as it is."""

from __future__ import annotations

from memcli.importers.fields import Fields, keyword, paragraphs, text_blocks
from memcli.importers.markup import without_leading_thought
from memcli.importers.source import Draft, Source, role_named
from memcli.records import Turn

_FORMAT = "openai"
_MESSAGE_LISTS = ("messages", "conversations", "conversation", "contents")
_ROLE = ("role", "from", "sender")
_CONTENT = ("content", "text", "value", "parts")
_TIME = ("timestamp", "created_at", "create_time", "time", "date")
_DATE = ("date", "created_at", "create_time", "created", "timestamp")
_HIDDEN_ROLES = frozenset(
    {
        "system",
        "developer",
        "tool",
        "function",
        "function_call",
        "function_response",
        "observation",
        "ipython",
    }
)


def matches(record: Fields) -> bool:
    messages = record.items(*_MESSAGE_LISTS)
    return any(_is_message(Fields(item)) or _is_named(Fields(item)) for item in messages)


def read(record: Fields, source: Source) -> Draft:
    messages = record.children(*_MESSAGE_LISTS)
    written = record.get(*_DATE)
    source.learn_day_order([record.text(*_DATE), *(item.text(*_TIME) for item in messages)])
    stamp = source.stamp(written)
    if written is not None and stamp is None:
        source.notice("bad date", f"{record.text(*_DATE)[:40]!a} is not a date; write YYYY-MM-DD.")
    return Draft(
        _FORMAT,
        _turns(messages, source),
        title=record.text("title"),
        stamp=stamp,
        source_id=record.text("id", "conversation_id"),
        space=record.text("space"),
    )


class Messages:
    """A bare list of messages, or one message on each line."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._conversations: dict[str, list[Fields]] = {}

    def accept(self, record: Fields) -> bool:
        if not (_is_message(record) or (self._conversations and _is_named(record))):
            return False
        self._conversations.setdefault(record.text("conversation_id", "session_id"), []).append(record)
        return True

    def drafts(self) -> list[Draft]:
        return [
            Draft(_FORMAT, _turns(messages, self._source), source_id=source_id)
            for source_id, messages in self._conversations.items()
        ]


def _is_message(message: Fields) -> bool:
    role = message.word(*_ROLE)
    has_content = any(key in message for key in (*_CONTENT, "tool_calls"))
    return has_content and (role in _HIDDEN_ROLES or role_named(role) is not None)


def _is_named(message: Fields) -> bool:
    return bool(message.text("role", "name", "speaker")) and "content" in message


def _turns(messages: list[Fields], source: Source) -> list[Turn]:
    source.learn_day_order(message.text(*_TIME) for message in messages)
    return [turn for message in messages if (turn := _turn(message, source))]


def _turn(message: Fields, source: Source) -> Turn | None:
    label = message.text(*_ROLE).strip()
    if keyword(label) in _HIDDEN_ROLES:
        return None
    role = role_named(label)
    speaker = " ".join(message.text("name", "speaker").split()) or role or label
    text = paragraphs(text_blocks(message.get(*_CONTENT)))
    if role == "assistant":
        text = without_leading_thought(text)
    if not speaker or not text.strip():
        return None
    return Turn(speaker, text, role or "person", source.moment(message.get(*_TIME)))
