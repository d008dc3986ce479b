"""The dates on which the user's undated notes were first seen."""

from __future__ import annotations

import contextlib
import datetime as dt
from collections.abc import Iterable
from pathlib import Path

from memcli.records import Conversation, Decision, stable_id
from memcli.vault.identity import note_id
from memcli.vault.parse import parse

SEEN = "seen"


class FirstSeen:
    """Reads the decisions of kind `seen`, each of which maps the ids of some notes to dates."""

    def __init__(self, root: Path) -> None:
        self._folder = root / "decisions" / SEEN
        self._stamp: int | None = None
        self._dates: dict[str, dt.date] = {}

    def date(self, path: str) -> dt.date | None:
        self._refresh()
        return self._dates.get(note_id(path))

    def decision_for(self, notes: Iterable[Conversation], made: dt.datetime) -> Decision | None:
        self._stamp = None
        undated = (note for note in notes if note.own and note.date_source == "first seen")
        dates = {note_id(note.path): note.date.isoformat() for note in undated if not self.date(note.path)}
        self._stamp = None
        details = dict(sorted(dates.items()))
        return (
            Decision(stable_id("d", SEEN, *details.items()), SEEN, made, details=details) if dates else None
        )

    def _refresh(self) -> None:
        stamp = self._folder.stat().st_mtime_ns if self._folder.is_dir() else 0
        if stamp == self._stamp:
            return
        dates: dict[str, dt.date] = {}
        for file in self._folder.glob("*.md"):
            with contextlib.suppress(OSError, ValueError):
                record = parse(file.name, file.read_bytes())
                for note, text in record.details.items() if isinstance(record, Decision) else ():
                    dates[note] = min(dt.date.fromisoformat(text), dates.get(note, dt.date.max))
        self._stamp, self._dates = stamp, dates
