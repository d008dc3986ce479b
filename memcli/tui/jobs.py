"""Workers whose failure is a message, not a crash."""

from __future__ import annotations

import functools
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeVar

from textual.dom import DOMNode

from memcli.errors import MemError

Node = TypeVar("Node", bound=DOMNode)
P = ParamSpec("P")


def job(
    group: str, *, exclusive: bool = True
) -> Callable[[Callable[Concatenate[Node, P], Awaitable[None]]], Callable[Concatenate[Node, P], None]]:
    """Runs an async method in a worker. If `exclusive`, it cancels its node's earlier job in `group`."""

    def decorate(
        method: Callable[Concatenate[Node, P], Awaitable[None]],
    ) -> Callable[Concatenate[Node, P], None]:
        @functools.wraps(method)
        def start(node: Node, /, *arguments: P.args, **keywords: P.kwargs) -> None:
            async def guarded() -> None:
                try:
                    await method(node, *arguments, **keywords)
                except Exception as error:
                    node.app.notify(explain(error), severity="error", timeout=10)

            node.run_worker(guarded, method.__name__, group, exclusive=exclusive)  # type: ignore[arg-type]

        return start

    return decorate


def explain(error: Exception) -> str:
    if isinstance(error, MemError):
        return str(error)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}. Check the path, its permissions and the free space."
    return f"Something went wrong ({type(error).__name__}: {error}). `mem doctor` checks the vault."
