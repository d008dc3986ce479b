"""Tells the JSON formats apart, record by record, and hands each record to its module."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Protocol

from memcli.errors import SourceError
from memcli.importers.fields import Fields
from memcli.importers.formats import chatgpt, claude_ai, claude_code, codex, gemini, open_webui, openai
from memcli.importers.json_stream import Broken, Value, json_values
from memcli.importers.results import Found
from memcli.importers.source import Draft, NotASource, Source

_PROBLEMS_SHOWN = 5
_KEYS_SHOWN = 5


class Log(Protocol):
    """A format in which many records make up a conversation."""

    def __init__(self, source: Source) -> None: ...

    def accept(self, record: Fields) -> bool:
        """Take the record if it is of this format."""

    def drafts(self) -> list[Draft]: ...


# Open WebUI also has `messages`, and old Codex lines also have `role`, so the OpenAI style comes last.
_CONVERSATIONS: tuple[tuple[Callable[[Fields], bool], Callable[[Fields, Source], Draft]], ...] = (
    (chatgpt.matches, chatgpt.read),
    (claude_ai.matches, claude_ai.read),
    (open_webui.matches, open_webui.read),
    (openai.matches, openai.read),
)
_LOGS: tuple[type[Log], ...] = (claude_code.Session, codex.Rollout, gemini.Activity, openai.Messages)


def read_json(chunks: Iterator[str], source: Source) -> Iterator[Draft | Found]:
    reader = _Reader(source)
    kept = False
    for item in reader.read(chunks):
        if isinstance(item, Found) or item.turns:
            kept = True
            yield item
    if not kept and not reader.recognised:
        raise reader.refusal()
    yield from reader.problems()
    if not kept and not reader.broken:
        raise NotASource("no visible turns", "It holds only empty chats, commands or tool traffic.")


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._logs = [log(source) for log in _LOGS]
        self._array = 0
        self._is_log = False
        self._unknown = 0
        self._first_unknown: Value | None = None
        self.recognised = False
        self.broken: list[Broken] = []

    def read(self, chunks: Iterator[str]) -> Iterator[Draft | Found]:
        for item in json_values(chunks):
            if isinstance(item, Broken):
                self.broken.append(item)
                continue
            if item.array != self._array:
                self._array = item.array
                yield from self._close_logs()
            yield from self._record(item)
        yield from self._close_logs()

    def _close_logs(self) -> Iterator[Draft]:
        for log in self._logs:
            yield from log.drafts()
        self._logs = [log(self._source) for log in _LOGS]

    def _record(self, value: Value) -> Iterator[Draft | Found]:
        if isinstance(value.data, dict) and "mem_export" in value.data:
            self.recognised = True
            yield Found(self._source.label, exported=value.data)
            return
        record = Fields({"messages": value.data} if isinstance(value.data, list) else value.data)
        if read := next((read for matches, read in _CONVERSATIONS if matches(record)), None):
            self.recognised = True
            yield read(record, self._source)
        elif any(log.accept(record) for log in self._logs):
            self.recognised = self._is_log = True
        elif wrapped := _wrapped(record):
            for data in wrapped:
                yield from self._record(Value(data, value.line, value.array))
        else:
            self._unknown += 1
            self._first_unknown = self._first_unknown or value

    def problems(self) -> Iterator[Found]:
        """What was left out of a file that was otherwise read."""
        label = self._source.label
        for broken in self.broken[:_PROBLEMS_SHOWN]:
            if broken.cut_off and not broken.fatal and self._is_log:
                yield Found(label, notices=[f"line {broken.line}, the last, is cut off and was left out."])
            else:
                left_out = "The rest of the file" if broken.fatal else "That record"
                yield Found(label, problem=f"{_describe(broken)}. {left_out} was left out.")
        if len(self.broken) > _PROBLEMS_SHOWN:
            yield Found(
                label, problem=f"{len(self.broken) - _PROBLEMS_SHOWN:,} more lines are not valid JSON."
            )
        # Session logs are full of bookkeeping lines, which are not worth a word.
        if self._first_unknown and not self._is_log:
            count = "1 record has" if self._unknown == 1 else f"{self._unknown:,} records have"
            notice = (
                f"{count} no messages in a known form (first at line {self._first_unknown.line}); left out."
            )
            yield Found(label, notices=[notice])

    def refusal(self) -> SourceError:
        if self.broken:
            return SourceError(f"{_describe(self.broken[0])}. Mend the file or export it again.")
        if self._first_unknown is None:
            return NotASource("an empty JSON list", "There is nothing to add.")
        data = self._first_unknown.data
        if explanation := claude_ai.explain_manifest(data, self._source) or codex.explain_other(Fields(data)):
            return SourceError(explanation)
        keys = (
            ", ".join(ascii(key[:30]) for key in list(data)[:_KEYS_SHOWN]) if isinstance(data, dict) else ""
        )
        return SourceError(
            f"unrecognised JSON format{f' (keys: {keys})' if keys else ''}; no conversations found. "
            'Convert it to JSON Lines of {"messages": [{"role": …, "content": …}]}.'
        )


def _wrapped(record: Fields) -> list[object]:
    """The conversations of an object that only wraps a list of them."""
    items = record.items("conversations", "chats", "data", "items", "sessions")
    known = any(matches(Fields(item)) for item in items for matches, _ in _CONVERSATIONS)
    return items if known else []


def _describe(broken: Broken) -> str:
    if broken.cut_off:
        return f"the JSON is cut off at line {broken.line}"
    return f"not valid JSON at line {broken.line} ({broken.cause})"
