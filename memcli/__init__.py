"""A personal memory for AI chats and notes.

from memcli import Memory

with Memory.create("vault", owner="Ada Okafor") as memory:
    memory.add("session.md")
    print(memory.ask("Where do I live?").text)
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memcli.errors import MemError
    from memcli.memory import Memory
    from memcli.records import Answer, Change, Conversation, Hit, Turn

__all__ = ["Answer", "Change", "Conversation", "Hit", "MemError", "Memory", "Turn"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `mem --help` loads nothing that it does not need."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"Memory": "memory", "MemError": "errors"}.get(name, "records")
    return getattr(importlib.import_module(f"memcli.{module}"), name)
