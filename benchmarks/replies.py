"""Keeps a language model's replies on disk, so that rescoring costs only the prompts that changed."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memcli.errors import ModelError
from memcli.models.language_model import BadReplyError
from memcli.models.ollama_server import Server


class OutOfTimeError(ModelError):
    pass


@dataclass
class Replies:
    folder: Path
    seconds_allowed: float
    """For new replies. Once they are spent, a prompt with no kept reply fails."""
    seconds_spent: float = 0.0
    calls: int = 0
    refused: int = 0

    def install(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        real_chat = Server.chat

        def chat(server: Server, request: Mapping[str, Any]) -> Generator[str, None, None]:
            key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
            file = self.folder / f"{key}.json"
            if not file.exists():
                reply = self._record(real_chat(server, request))
                file.write_text(json.dumps({"prompt": request["messages"][-1]["content"], **reply}))
            self.calls += 1
            reply = json.loads(file.read_text())
            yield from reply["pieces"]
            if reply["error"]:
                raise BadReplyError(reply["error"])

        Server.chat = chat

    def _record(self, stream: Generator[str, None, None]) -> dict[str, Any]:
        if self.seconds_spent >= self.seconds_allowed:
            self.refused += 1
            raise OutOfTimeError("The time for new replies is spent.")
        began, pieces, error = time.monotonic(), [], None
        try:
            pieces.extend(stream)
        except BadReplyError as bad:
            error = str(bad)
        seconds = time.monotonic() - began
        self.seconds_spent += seconds
        return {"pieces": pieces, "error": error, "seconds": round(seconds, 1)}
