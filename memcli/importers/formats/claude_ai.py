"""Claude.ai's export, whose message list includes edits and retries."""

from __future__ import annotations

import re

from memcli.importers.fields import Fields, paragraphs, text_blocks, thread
from memcli.importers.markup import without_elements
from memcli.importers.source import Draft, Source, role_named, turn_by

_PLACEHOLDER = re.compile(
    r"(?:```\n?)?(?:This block is not supported on your current device yet\."
    r"|Viewing artifacts created via the Analysis Tool web feature preview isn.t yet supported on mobile\.)"
    r"(?:\n?```)?\n{0,2}"
)
_ARTIFACT_TAG = re.compile(r"</?antArtifact(?:\s[^<>]{0,2000})?>")


def matches(record: Fields) -> bool:
    return isinstance(record.get("chat_messages"), list)


def read(record: Fields, source: Source) -> Draft:
    turns = []
    for message in _visible(record, source):
        role = role_named(message.text("sender", "role"))
        if role and (text := _text(message)):
            turns.append(turn_by(role, text, source.moment(message.get("created_at"))))
    return Draft(
        "claude-ai",
        turns,
        title=record.text("name", "title"),
        stamp=source.stamp(record.get("created_at")),
        source_id=record.text("uuid", "id"),
    )


def explain_manifest(data: object, source: Source) -> str:
    """The newer download is only a list of links."""
    record = Fields(data)
    links = record.children("data_files", "files", "exports", "downloads", "parts")
    has_links = any(link.text("export_url", "url", "download_url") for link in links)
    if has_links or source.stem.startswith("manifest-"):
        return (
            "a Claude export manifest, which holds only links. Download conversations-000.zip "
            "from the link inside it and add that zip."
        )
    return ""


def _visible(record: Fields, source: Source) -> list[Fields]:
    messages = record.children("chat_messages")
    by_id = {message.text("uuid") or f"#{number}": message for number, message in enumerate(messages)}
    if not any(message.text("parent_message_uuid") in by_id for message in messages):
        return messages
    parents, times, previous = {}, {}, ""
    for key, message in by_id.items():
        # A chat begun before parents were recorded has them only on its later messages.
        parents[key] = message.text("parent_message_uuid") or previous
        previous = key
        times[key] = source.moment(message.get("created_at"))
    return [by_id[key] for key in thread(parents, times, record.text("current_leaf_message_uuid"))]


def _text(message: Fields) -> str:
    blocks = message.items("content")
    own = paragraphs(map(_block_text, blocks)) if blocks else message.text("text", "content")
    own = _ARTIFACT_TAG.sub("", without_elements(_PLACEHOLDER.sub("", own), "antThinking")).strip()
    return paragraphs([own, *_attachments(message, quoted=bool(own))])


def _block_text(block: object) -> str:
    fields = Fields(block)
    if fields.word("type") == "tool_use" and fields.word("name") == "artifacts":
        return fields.child("input").text("content")
    return paragraphs(text_blocks(block))


def _attachments(message: Fields, *, quoted: bool) -> list[str]:
    """Beside typed words, an upload is set as a quotation, so that it is not taken for the user's own."""
    texts = (attachment.text("extracted_content").strip() for attachment in message.children("attachments"))
    return [_fenced(text) if quoted else text for text in texts if text]


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"
