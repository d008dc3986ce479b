"""Reading a page for an editor, and taking in what the user made of it."""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import dataclass
from pathlib import Path

from memcli.errors import NotFoundError, VaultError
from memcli.operations.naming import find_entity
from memcli.operations.workspace import Workspace
from memcli.pages import page_edits, prose_of, render_pages
from memcli.pages.properties import without_front_matter
from memcli.vault import Conversations, Page, Transaction, Unreadable
from memcli.vault.names import is_memory


class ChangedOnDiskError(VaultError):
    """The file is no longer as it was read, so saving would overwrite somebody's work."""


@dataclass(frozen=True, slots=True)
class PageText:
    path: str
    text: str

    @property
    def prose(self) -> str:
        """The user's own words, without front-matter or generated lines."""
        return without_front_matter(prose_of(self.text)).strip()


@dataclass(frozen=True, slots=True)
class Edited:
    path: str
    changed: bool
    decisions: int = 0
    """How many corrections the edits amounted to."""
    problems: tuple[str, ...] = ()


def vault_file(workspace: Workspace, name: str) -> str | None:
    """The Markdown file that `name` is the path of, from the vault or from the working directory."""
    root = workspace.vault.root.resolve()
    for spelling in dict.fromkeys((name, f"{name}.md")):
        for base in (root, Path()):
            try:
                file = (base / spelling).resolve()
                path = file.relative_to(root).as_posix()
                if path.endswith(".md") and is_memory(path) and file.is_file():
                    return path
            except (OSError, ValueError):
                continue
    return None


def find_page(workspace: Workspace, name: str) -> PageText:
    path = _page_path(workspace, name.strip())
    text = workspace.vault.read_text(path)
    if text is None:
        # It was deleted by hand, or its entity comes from a note that no command has recorded yet.
        with workspace.writing("edit") as tx:
            _render(workspace, tx, path)
        text = workspace.vault.read_text(path)
    if text is None:
        raise NotFoundError(f"{name!r} has no page yet. State a fact about it with `mem remember`.")
    return PageText(path, text)


def save_page(workspace: Workspace, page: PageText, text: str) -> Edited:
    if vault_file(workspace, page.path) != page.path and workspace.vault.read_text(page.path) is not None:
        raise NotFoundError(f"{page.path} is not a Markdown file of this vault.")
    if workspace.vault.read_text(page.path) != page.text:
        raise _changed_on_disk(page)
    if text == page.text:
        return Edited(page.path, changed=False)
    with workspace.writing("edit") as tx:
        if not tx.write(page.path, text, expect=page.text):
            raise _changed_on_disk(page)
        edited = _check(workspace, page.path)
        _record(workspace, tx)
    return edited


def page_edited(workspace: Workspace, page: PageText) -> Edited:
    if workspace.vault.read_text(page.path) == page.text:
        return Edited(page.path, changed=False)
    edited = _check(workspace, page.path)
    with workspace.vault.transaction("edit", edited=page.path) as tx:
        _record(workspace, tx)
    return edited


def _record(workspace: Workspace, tx: Transaction) -> None:
    """Records the edits as this operation's own work, which any other write would set apart from itself."""
    index = workspace.index
    index.refresh()
    edits = index.page_edits()
    for decisions in edits.values():
        for decision in decisions:
            tx.put_decision(decision)
    tx.record_first_seen(filter(None, map(index.conversation, index.unextracted())))
    workspace.settle(tx, edits)


def _page_path(workspace: Workspace, name: str) -> str:
    graph = workspace.graph
    entity = graph.entity(name)
    if entity and entity.page and not name.endswith(".md"):
        return entity.page
    if path := vault_file(workspace, name):
        return path
    if space := next((each for each in graph.spaces() if each.name.casefold() == name.casefold()), None):
        return space.page
    if re.fullmatch(r"\d{4}-\d\d", name):
        return f"timeline/{name}.md"
    if entry := workspace.index.find(name):
        return entry.path
    entity = find_entity(graph, name)
    raise NotFoundError(f"{entity.name} has no page yet. State a fact about it with `mem remember`.")


def _render(workspace: Workspace, tx: Transaction, path: str) -> None:
    keys = [key for key in workspace.graph.all_pages() if key.path == path]
    for _, text in render_pages(workspace.graph, workspace.index, keys, workspace.vault.read_text):
        tx.write(path, text or "", expect=None)


def _check(workspace: Workspace, path: str) -> Edited:
    match workspace.vault.read(path):
        case Page(text):
            edits = page_edits(path, text, dt.datetime.now())
            return Edited(path, True, len(edits.decisions), tuple(edits.problems))
        case Conversations(_, str(problem)) | Unreadable(problem):
            return Edited(path, True, problems=(problem,))
    return Edited(path, True)


def _changed_on_disk(page: PageText) -> ChangedOnDiskError:
    return ChangedOnDiskError(
        f"{page.path} has changed since it was opened, so it was not overwritten. "
        "Copy your text, open the page again and put the text back."
    )
