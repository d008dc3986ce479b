"""What the app keeps between runs. Failing to read or write it is never an error."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path


class Preferences:
    """With no path, nothing is kept."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path

    def theme(self) -> str | None:
        try:
            return str(json.loads(self._path.read_bytes())["theme"]) if self._path else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def keep_theme(self, name: str) -> None:
        if self._path:
            with contextlib.suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.write_text(json.dumps({"theme": name}), "utf-8")
