"""Codex CLI's rollout log, which usually records each turn in two layers."""

from __future__ import annotations

from dataclasses import dataclass

from memcli.importers.fields import Fields, paragraphs, text_blocks
from memcli.importers.source import Draft, Source, role_named, turn_by
from memcli.importers.stamps import Stamp
from memcli.records import Role, Turn

_INJECTED = (
    "<environment_context>",
    "# AGENTS.md instructions",
    "<user_instructions>",
    "<user_shell_command>",
    "<turn_aborted>",
    "<recommended_plugins>",
    "<hook_prompt",
    "<subagent_notification>",
    "<skill>",
    "<image name=",
    "<image>",
    "</image>",
)
_REQUEST = "## My request for Codex:"
_EVENTS: dict[str, Role] = {"user_message": "user", "agent_message": "assistant"}
_ITEMS: dict[str, Role] = {"usermessage": "user", "agentmessage": "assistant"}
_LINE_TYPES = frozenset({"session_meta", "event_msg", "response_item", "turn_context", "compacted"})


@dataclass(slots=True)
class _Recorded:
    turn: Turn
    layers: set[str]


class Rollout:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._meta: Fields | None = None
        self._stamp: Stamp | None = None
        self._recorded: list[_Recorded] = []
        self._begun = False
        self._replayed = ""

    def accept(self, record: Fields) -> bool:
        kind, payload = record.word("type"), record.child("payload")
        if kind == "session_meta" and payload:
            self._begin(payload, record)
        elif "id" in record and "timestamp" in record and ("instructions" in record or "git" in record):
            self._begin(record, record)
        elif kind == "event_msg" and payload:
            self._event(payload, record)
        elif kind == "response_item" and payload:
            self._response(payload, record)
        elif self._begun and kind == "message":
            self._response(record, record)
        elif not ("record_type" in record or (kind in _LINE_TYPES and payload)):
            return False
        self._begun = True
        return True

    def drafts(self) -> list[Draft]:
        meta = self._meta or Fields(None)
        if meta.word("thread_source") == "subagent" or "subagent" in meta.child("source"):
            return []
        turns = [recorded.turn for recorded in self._recorded]
        parent = meta.text("forked_from_id") or self._replayed
        return [Draft("codex", turns, stamp=self._stamp, source_id=meta.text("id"), forked_from=parent)]

    def _begin(self, meta: Fields, record: Fields) -> None:
        """A fork replays its parent's header after its own."""
        if self._meta is None:
            self._meta = meta
            self._stamp = self._source.stamp(meta.get("timestamp") or record.get("timestamp"))
        elif meta.text("id") != self._meta.text("id"):
            self._replayed = self._replayed or meta.text("id")

    def _event(self, event: Fields, record: Fields) -> None:
        kind, item = event.word("type"), event.child("item")
        if kind in _EVENTS:
            self._add("event", _EVENTS[kind], event.get("message"), record)
        elif kind == "item_completed" and (role := _ITEMS.get(item.word("type").replace("_", ""))):
            self._add("item", role, item.get("content", "text"), record)
        elif kind == "thread_rolled_back" and event.text("num_turns").isdecimal():
            self._roll_back(int(event.text("num_turns")[:9]))

    def _response(self, item: Fields, record: Fields) -> None:
        if item.word("type") == "message" and (role := role_named(item.text("role"))):
            self._add("response", role, item.get("content"), record)

    def _add(self, layer: str, role: Role, content: object, record: Fields) -> None:
        blocks = text_blocks(content)
        text = paragraphs(map(_typed_words, blocks) if role == "user" else blocks).strip()
        if not text:
            return
        if copy := self._copy_of(layer, role, text):
            copy.layers.add(layer)
        else:
            turn = turn_by(role, text, self._source.moment(record.get("timestamp")))
            self._recorded.append(_Recorded(turn, {layer}))

    def _copy_of(self, layer: str, role: Role, text: str) -> _Recorded | None:
        """The same message in another layer. A layer may lag by a few messages of one speaker."""
        copy = None
        for recorded in reversed(self._recorded[-8:]):
            if layer in recorded.layers or recorded.turn.role != role:
                break
            if "".join(recorded.turn.text.split()) == "".join(text.split()):
                copy = recorded
        return copy

    def _roll_back(self, prompts: int) -> None:
        while prompts and self._recorded:
            prompts -= self._recorded.pop().turn.role == "user"


def explain_other(record: Fields) -> str:
    """Codex writes two other logs, which are easily mistaken for its sessions."""
    is_history = all(key in record for key in ("session_id", "ts", "text"))
    if is_history or record.word("type") == "thread.started":
        what = "prompt history" if is_history else "`exec --json` output"
        return f"Codex's {what}, not a session. Add the rollout files in ~/.codex/sessions instead."
    return ""


def _typed_words(block: str) -> str:
    if _REQUEST in block:
        return block.partition(_REQUEST)[2].strip()
    return "" if block.lstrip().startswith(_INJECTED) else block
