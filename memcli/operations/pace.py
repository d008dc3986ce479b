"""How long a language model takes over one statement on this machine, kept from run to run for estimates."""

from __future__ import annotations

import contextlib
import statistics
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from memcli.records import stable_id

_UNMEASURED_SECONDS = 5.0
_CALLS_KEPT = 50


class Pace:
    def __init__(self, folder: Path, model: str) -> None:
        self._file = folder / f"pace-{stable_id('p', model)}.txt"
        self._calls: deque[float] = deque(maxlen=_CALLS_KEPT)
        with contextlib.suppress(OSError, ValueError):
            self._calls.extend([int(word) / 1000 for word in self._file.read_text(encoding="ascii").split()])

    @property
    def seconds(self) -> float:
        """The median, because the first call of a run also loads the model."""
        return statistics.median_low(self._calls) if self._calls else _UNMEASURED_SECONDS

    @contextlib.contextmanager
    def timing(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._calls.append(time.monotonic() - began)

    def save(self) -> None:
        with contextlib.suppress(OSError):  # Without the file, the next estimate is only rougher.
            self._file.write_text(" ".join(str(round(1000 * each)) for each in self._calls), encoding="ascii")


def describe_seconds(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= (2 if unit == "days" else 1.5) * length:
            return f"about {round(seconds / length):,} {unit}"
    return "about a minute" if seconds >= 45 else "under a minute"
