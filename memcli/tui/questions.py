"""Earlier questions. They lie in the vault's cache, which forgetting anything empties of them."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path

_KEPT = 200


def read_questions(file: Path) -> list[str]:
    """Latest first, each once."""
    try:
        asked = [json.loads(line) for line in file.read_bytes().splitlines()]
    except (OSError, ValueError):
        return []
    return list(dict.fromkeys(each for each in reversed(asked) if isinstance(each, str)))


def keep_question(file: Path, question: str) -> None:
    questions = list(dict.fromkeys([question, *read_questions(file)]))[:_KEPT]
    with contextlib.suppress(OSError):
        file.write_text("".join(json.dumps(each) + "\n" for each in reversed(questions)), "ascii")
