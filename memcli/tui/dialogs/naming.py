"""Merging and renaming entities."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.content import Content

from memcli.errors import MemError
from memcli.tui.dialogs.choice import Confirm
from memcli.tui.dialogs.form import Blank, Form
from memcli.tui.text import MUTED, line
from memcli.tui.widgets.entity_rows import summary
from memcli.tui.widgets.link_graph import entity_name

if TYPE_CHECKING:
    from memcli.graph.views import Entity


class RenameForm(Form):
    def __init__(self, entity: Entity) -> None:
        about = Content.styled("The former name stays as an alias, and links to it keep working.", MUTED)
        super().__init__(f"Rename {entity.name}", [Blank("name", "New name", entity.name)], about=about)
        self._entity = entity

    async def save(self) -> bool:
        former, name = self._entity.name, self.values["name"]
        if not name or not self.edited:
            raise MemError("Type the new name.")
        body = Content.assemble(line(former, "bold"), " becomes ", line(name, "bold"), " on every page.")
        if not await self.app.push_screen_wait(Confirm("Rename it?", body, "Rename")):
            return False
        return await self.write(lambda memory: f"Renamed {former} to {memory.rename(former, name).name}.")


class MergeForm(Form):
    def __init__(self, entity: Entity, others: list[Entity]) -> None:
        names = [other.name for other in others if other.key != entity.key]
        into = Blank("into", "Into", hint="the name to keep; → completes it", suggestions=names)
        about = Content.styled("For two names that are one person, place or thing.", MUTED)
        super().__init__(f"Merge {entity.name}", [into], about=about, button="Merge")
        self._entity = entity

    async def save(self) -> bool:
        merged, name = self._entity, self.values["into"]
        if not name:
            raise MemError("Type the name of the entity to merge it into.")
        kept = await self.app.session.browser(lambda memory: memory.entity(name, limit=1).entity)
        if kept.key == merged.key:
            raise MemError(f"{name} is already a name of {merged.name}.")
        body = Content("\n").join(
            [*_described(merged), Content("\nbecomes part of\n"), *_described(kept)],
        )
        if not await self.app.push_screen_wait(Confirm("Merge them?", body, "Merge")):
            return False
        return await self.write(
            lambda memory: f"Merged {merged.name} into {entity_name(memory.merge(merged.name, kept.name))}."
        )


def _described(entity: Entity) -> list[Content]:
    return [line(entity_name(entity), "bold"), summary(entity)]
