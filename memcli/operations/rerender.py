"""Rendering pages whose files were changed from outside the graph, as by undo or sync."""

from __future__ import annotations

from collections.abc import Collection

from memcli.operations.workspace import Workspace
from memcli.pages import render_pages
from memcli.vault import Transaction
from memcli.vault.history.text_merge import is_page, users_part
from memcli.vault.names import PAGE_FOLDERS
from memcli.vault.parse import encode


def render_again(workspace: Workspace, transaction: Transaction, paths: Collection[str]) -> None:
    """Fills the blocks of these pages, and deletes those that hold neither facts nor the user's words."""
    workspace.index.refresh()
    graph, vault = workspace.graph, workspace.vault
    stale = graph.stale_pages()
    keys = {key.path: key for key in graph.all_pages() if key.path in paths} | {
        key.path: key for key in stale
    }
    texts: dict[str, str | None] = {}

    def read(path: str) -> str | None:
        return texts.setdefault(path, vault.read_text(path))

    for path, text in render_pages(graph, workspace.index, keys.values(), read):
        if text is None:
            transaction.delete(path, read(path))
        else:
            transaction.write(path, text, read(path))
    for path in paths:
        if path.startswith(PAGE_FOLDERS) and path not in keys and (text := read(path)):
            data = encode(text)
            if is_page(data) and users_part(data) is None:
                transaction.delete(path, text)
