"""Merging, splitting and renaming entities, with every link still working afterwards."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from urllib.parse import unquote

from memcli.errors import MemError, NotFoundError
from memcli.graph import Entity, Graph, decisions
from memcli.operations.correct import required
from memcli.operations.workspace import Workspace
from memcli.pages import prose_of, redirect, redirect_target, render_stale
from memcli.records import OWNER, Decision
from memcli.vault import Transaction

_LINK = re.compile(r"\[\[([^\[\]|#]+)|\]\(<?([^()#>\n]+)")
_RECORD_FOLDERS = ("facts/", "decisions/")


def find_entity(graph: Graph, name: str) -> Entity:
    entity = graph.entity(name)
    if entity is None:
        similar = ", ".join(other.name for other in graph.similar_entities(name, 3))
        advice = f"Did you mean {similar}?" if similar else "`mem entities` lists them all."
        raise NotFoundError(f"No entity goes by {name!r}. {advice}")
    return entity


def merge(workspace: Workspace, name: str, into: str) -> Entity:
    with workspace.writing("merge") as tx:
        merged, kept = (find_entity(workspace.graph, each) for each in (name, into))
        if merged.key == kept.key:
            raise MemError(f"{name!r} and {into!r} are already one entity, {kept.name}.")
        if merged.key == OWNER:
            merged, kept = kept, merged
        merge_entities(workspace, tx, merged, kept)
    return find_entity(workspace.graph, _name(kept))


def merge_entities(workspace: Workspace, tx: Transaction, merged: Entity, kept: Entity) -> None:
    _decide(workspace, tx, decisions.merge(merged.name, _name(kept)), merged, kept)


def rename(workspace: Workspace, name: str, new_name: str) -> Entity:
    new_name = required(new_name, "new name")
    with workspace.writing("rename") as tx:
        entity, holder = find_entity(workspace.graph, name), workspace.graph.entity(new_name)
        if entity.key == OWNER:
            raise MemError("That is you. Change `owner` in mem.yaml to change your name.")
        if holder and holder.key != entity.key and (holder.key == OWNER or _goes_by(holder, new_name)):
            raise MemError(f"{new_name!r} already names {holder.name}. If they are one, use `mem merge`.")
        if new_name != entity.name:
            _decide(workspace, tx, decisions.rename(entity.name, new_name), entity)
    return find_entity(workspace.graph, new_name)


def split(workspace: Workspace, name: str, other: str | None) -> tuple[Entity | None, Entity]:
    with workspace.writing("split") as tx:
        entity = find_entity(workspace.graph, name)
        if other is not None and find_entity(workspace.graph, other).key != entity.key:
            raise MemError(f"{name!r} and {other!r} are already different entities.")
        aliases = {alias.casefold(): alias for alias in entity.aliases}
        given = (required(each, "name") for each in (other, name) if each is not None)
        leaving = [each for each in given if each.casefold() not in (entity.name.casefold(), OWNER)]
        if not leaving:
            choices = f"Name one of: {', '.join(entity.aliases)}." if aliases else "It has no other name."
            raise MemError(f"Say which alias to take out of {entity.name}. {choices}")
        alias = aliases.get(leaving[0].casefold(), leaving[0])
        _decide(workspace, tx, decisions.keep_apart(alias, _name(entity)), entity)
    left, parted = find_entity(workspace.graph, _name(entity)), workspace.graph.entity(alias)
    return (parted if parted and parted.key != left.key else None), left


def linked_names(workspace: Workspace) -> set[str]:
    """The file names, in lower case and without `.md`, that links outside the generated blocks lead to."""
    return {
        unquote(wiki or markdown).strip().rstrip("\\").rpartition("/")[2].removesuffix(".md").casefold()
        for text in _written_texts(workspace)
        for wiki, markdown in _LINK.findall(text)
    }


def page_name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md").casefold()


def _written_texts(workspace: Workspace) -> Iterator[str]:
    for path in workspace.vault.scan():
        if not path.startswith(_RECORD_FOLDERS) and (text := workspace.vault.read_text(path)):
            generated = "<!-- mem:begin" in text and not redirect_target(text)
            yield prose_of(text) if generated else text


def _decide(workspace: Workspace, tx: Transaction, decision: Decision, *entities: Entity) -> None:
    """Records the decision. The user's notes are never rewritten, so a page that they link to, and which
    has moved, leaves a redirect behind."""
    tx.put_decision(decision)
    workspace.index.refresh(tx.touched)
    graph, read = workspace.graph, functools.cache(workspace.vault.read_text)
    moved = []
    for path, text in render_stale(graph, workspace.index, read):
        if text is not None:
            tx.write(path, text, expect=read(path))
        elif tx.delete(path, expect=read(path)):
            moved += [entity for entity in entities if entity.page == path]
    linked = linked_names(workspace) if moved else set()
    for entity in moved:
        now = graph.entity(_name(entity))
        if entity.page and now and now.page and page_name(entity.page) in linked - {page_name(now.page)}:
            tx.write(entity.page, redirect(now.page, now.name), expect=None)


def _name(entity: Entity) -> str:
    return OWNER if entity.key == OWNER else entity.name


def _goes_by(entity: Entity, name: str) -> bool:
    return name.casefold() in (each.casefold() for each in (entity.name, *entity.aliases))
