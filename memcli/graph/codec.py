"""Claims and facts to JSON and back, as arrays in field order."""

from __future__ import annotations

import dataclasses
import datetime as dt
import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from memcli.graph.views import Support
from memcli.records import Claim

Record = TypeVar("Record")

_READERS: dict[str, Callable[[Any], Any]] = {
    "dt.date": dt.date.fromisoformat,
    "dt.date | None": lambda text: text and dt.date.fromisoformat(text),
    "dt.datetime": dt.datetime.fromisoformat,
    "tuple[str, ...]": tuple,
    "tuple[Support, ...]": lambda rows: tuple(_build(Support, row) for row in rows),
    "Claim": lambda row: _build(Claim, row),
}


def encode(record: object) -> str:
    return json.dumps(record, default=_plain, ensure_ascii=False, separators=(",", ":"))


def decode(kind: type[Record], text: str) -> Record:
    return _build(kind, json.loads(text))


def _plain(value: Any) -> object:
    if isinstance(value, dt.date):
        return value.isoformat()
    return [getattr(value, name) for name in value.__dataclass_fields__]


def _build(kind: type[Record], values: list[Any]) -> Record:
    for number, read in _readers(kind):  # type: ignore[arg-type]
        values[number] = read(values[number])
    return kind(*values)


@cache
def _readers(kind: Any) -> list[tuple[int, Callable[[Any], Any]]]:
    fields = enumerate(dataclasses.fields(kind))
    return [(number, _READERS[str(field.type)]) for number, field in fields if field.type in _READERS]
