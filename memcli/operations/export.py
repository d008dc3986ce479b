"""The whole vault as JSON Lines, and the way back. Each line's `mem_export` says what it holds."""

from __future__ import annotations

import dataclasses
import datetime as dt
import json
import re
import types
import typing
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, TextIO, TypeVar

from memcli.errors import SourceError
from memcli.index.update import supported
from memcli.operations.forget import page_mark, without_forgotten
from memcli.operations.workspace import Workspace
from memcli.pages import blank_block, has_prose, join_prose, prose_of, split_page
from memcli.records import Conversation, Decision, Extraction
from memcli.vault import (
    FORGET,
    SEEN,
    SETTINGS,
    Conversations,
    Forgettings,
    Transaction,
    facts_path,
    reconcile,
)
from memcli.vault.names import PAGE_FOLDERS, is_memory

KEY = "mem_export"
VERSION = 1
_SETTINGS = ("owner", "day_order")
_STORED_PATH = re.compile(r"(?:conversations/\d{4}|notes)/[^/\\]+\.md")

Record = TypeVar("Record")


@dataclass(frozen=True, slots=True)
class Exported:
    conversations: int
    claims: int
    decisions: int
    pages: int
    """Pages that hold the user's own text. The rest are rendered again."""


def export(workspace: Workspace, stream: TextIO) -> Exported:
    counts: Counter[str] = Counter()
    for line in _lines(workspace):
        text = json.dumps(line, default=_plain, ensure_ascii=False)
        # Some readers end a line at these, and half a surrogate pair has no encoding.
        stream.write(
            re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda c: f"\\u{ord(c[0]):04x}", text) + "\n"
        )
        counts[line[KEY]] += 1
        counts["claim"] += len(line["facts"].claims) if line.get("facts") else 0
    return Exported(*(counts[kind] for kind in ("conversation", "claim", "decision", "page")))


def restore(workspace: Workspace, tx: Transaction, records: Sequence[Mapping[str, Any]]) -> int:
    """Writes exported lines into the vault, and returns how many conversations were new."""
    restoration = _Restoration(workspace, tx)
    try:
        return sum(map(restoration.take, records))
    except (KeyError, TypeError, ValueError) as error:
        raise SourceError(
            f"A line of this mem export is damaged ({error!r}), so this batch was not added. Export it again."
        ) from error


def _lines(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """Decisions come first, so that a reader knows what was forgotten before any words arrive."""
    index, vault = workspace.index, workspace.vault
    yield {KEY: "vault", "version": VERSION, **{name: getattr(vault.settings, name) for name in _SETTINGS}}
    for decision in sorted(index.decisions(), key=lambda decision: decision.kind != FORGET):
        if decision.kind != SEEN:
            yield {KEY: "decision", **_fields(decision)}
    for path in sorted(vault.scan()):
        text = vault.read_text(path) if path.startswith(PAGE_FOLDERS) else None
        if text and split_page(text).block and _has_users_text(blank := blank_block(text)):
            yield {KEY: "page", "path": path, "text": blank}
    for conversation in filter(None, (index.conversation(entry.id) for entry in index.entries())):
        extraction = index.extraction(conversation.id)
        facts = supported(extraction, conversation) if extraction else None
        yield {KEY: "conversation", **_fields(conversation), "facts": facts}


def _has_users_text(blank: str) -> bool:
    return has_prose(blank) or any(split_page(blank).lines)


class _Restoration:
    def __init__(self, workspace: Workspace, tx: Transaction) -> None:
        self._workspace = workspace
        self._tx = tx
        self._forgettings = workspace.index.decisions(FORGET)
        self._forgotten = Forgettings(self._forgettings)
        self._moved: dict[str, str] = {}
        """The present paths of conversations that a forgetting rewrote, which the index has yet to see."""

    def take(self, record: Mapping[str, Any]) -> bool:
        match record[KEY]:
            case "vault":
                self._settings(record)
            case "decision":
                self._decision(_build(Decision, record))
            case "page":
                self._page(_build(str, record["path"]), _build(str, record["text"]))
            case "conversation":
                facts = _build(Extraction, record["facts"]) if record.get("facts") else None
                return self._conversation(_build(Conversation, record), facts)
        return False

    def _settings(self, record: Mapping[str, Any]) -> None:
        if record["version"] > VERSION:
            raise SourceError("This export was written by a newer mem. Upgrade mem, then add it again.")
        vault = self._workspace.vault
        unset = [name for name in _SETTINGS if record.get(name) and not getattr(vault.settings, name)]
        if unset:
            self._tx.write(
                SETTINGS, vault.settings_with(**{name: _build(str, record[name]) for name in unset})
            )

    def _decision(self, decision: Decision) -> None:
        known = self._workspace.index.path_of(decision.id, "decision")
        if known or any(decision.id in each.targets for each in self._forgettings):
            return
        self._tx.put_decision(decision)
        if decision.kind == FORGET:
            self._forgettings.append(decision)
            self._forgotten = Forgettings(self._forgettings)
            for id_ in sorted(Forgettings([decision]).touched):
                self._forget_stored(id_)

    def _forget_stored(self, id_: str) -> None:
        """This vault may hold words that the exported one had forgotten."""
        index, vault = self._workspace.index, self._workspace.vault
        entry = index.entry(id_)
        match vault.read(self._moved.get(id_, entry.path)) if entry and not entry.own else None:
            case Conversations([stored]):
                allowed = self._forgotten.apply(stored)
                facts = vault.read(facts_path(id_))
                if allowed is None:
                    self._tx.delete(stored.path)
                    self._tx.delete(facts_path(id_))
                elif allowed != stored:
                    written = self._tx.put_conversation(allowed)
                    self._moved[id_] = written.path
                    if isinstance(facts, Extraction):
                        self._tx.put_extraction(written, without_forgotten(facts, stored, written))

    def _page(self, path: str, text: str) -> None:
        if not (path.startswith(PAGE_FOLDERS) and is_memory(path)):
            raise ValueError(f"{path} is no page")
        if any(page_mark(path) in each.targets for each in self._forgettings):
            return
        existing, prose = self._workspace.vault.read_text(path), prose_of(text)
        if existing is None:
            self._tx.write(path, text, expect=None)
        elif split_page(existing).block and not set(prose.splitlines()) <= {"", *existing.splitlines()}:
            self._tx.write(path, join_prose(existing, prose), expect=existing)

    def _conversation(self, exported: Conversation, facts: Extraction | None) -> bool:
        allowed = self._forgotten.apply(exported)
        stored = self._workspace.index.conversation(exported.id)
        if allowed is None or (stored and stored.own):
            return False
        if stored:
            if grown := reconcile(stored, allowed):
                grown = replace(grown, path=self._moved.get(grown.id, grown.path))
                self._tx.put_conversation(self._forgotten.apply(grown) or grown)
            return False
        keeps_path = _STORED_PATH.fullmatch(allowed.path) and not allowed.own
        free = keeps_path and self._workspace.vault.read_text(allowed.path) is None
        written = self._tx.put_conversation(replace(allowed, path=allowed.path if free else "", own=False))
        if facts and facts.conversation == written.id:
            facts = facts if allowed == exported else without_forgotten(facts, exported, written)
            self._tx.put_extraction(written, facts)
        return True


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def _plain(value: object) -> object:
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    return dict(value) if isinstance(value, Mapping) else _fields(value)


def _build(kind: type[Record], data: object) -> Record:
    return typing.cast(Record, _convert(kind, data))


@cache
def _hints(kind: Any) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _convert(kind: Any, data: Any) -> object:
    """JSON as the type that a record declares. Raises `TypeError` or `ValueError` if it is not one."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if data is None else _convert(arguments[0], data)
    if origin in (list, tuple) and isinstance(data, list):
        return origin(_convert(arguments[0], item) for item in data)
    if origin is Mapping and isinstance(data, dict):
        return {key: _convert(arguments[1], value) for key, value in data.items()}
    if origin is Literal and data in arguments:
        return data
    if kind in (dt.date, dt.datetime, dt.time):
        moment = kind.fromisoformat(data)
        return moment if kind is dt.date else moment.replace(tzinfo=None)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(data, dict):
        return kind(
            **{name: _convert(hint, data[name]) for name, hint in _hints(kind).items() if name in data}
        )
    if origin is None and isinstance(data, kind):
        return data
    raise TypeError(f"{type(data).__name__} in place of {getattr(kind, '__name__', kind)}")
