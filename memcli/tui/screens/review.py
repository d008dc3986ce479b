"""The review queue: contradictions and suggested merges, each with its possible answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memcli.graph.views import Entity, Fact, ReviewItem
from memcli.tui.jobs import job
from memcli.tui.screens.base import VaultScreen
from memcli.tui.text import HEADING, LINK, MUTED, day, dotted, line, plural
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.rows import Row, RowList, group, remark

_MOST_ITEMS = 100


@dataclass(frozen=True, slots=True)
class _Option:
    item: str
    answer: str
    about: Fact | Entity | None = None


class ReviewScreen(VaultScreen):
    CSS_PATH = "../styles/browsing.tcss"
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", priority=True),
        Binding("o", "look", "Look closer"),
        Binding("ctrl+z", "app.undo", "Undo"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.rows = RowList()
        self._settled: set[str] = set()

    def compose_body(self) -> ComposeResult:
        yield self.rows

    @job("load")
    async def reload(self) -> None:
        items = await self.app.session.browser(lambda memory: memory.review())
        rows = [row for item in items[:_MOST_ITEMS] for row in _item_rows(item)]
        about = "Sources that contradict each other, and names that may be one entity, will be listed here."
        self.rows.border_title, self.rows.border_subtitle = "To review", plural(len(items), "question")
        # After an answer, the cursor must not land on a later answer to the next question.
        position, was = self._position(), self.rows.row.key if self.rows.row else ""
        self.rows.show(rows or group("Nothing to review", [remark(about)]), keep_place=True)
        if items and not self.rows.move_to(was):
            self.rows.move_to(_item_rows(items[min(position, len(items) - 1)])[1].key)
        self._settled.clear()

    def _position(self) -> int:
        """How many questions come before the one that the cursor is in."""
        above = self.rows.rows[: (self.rows.highlighted or 0) + 1]
        return max(len({row.item.item for row in above if isinstance(row.item, _Option)}) - 1, 0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        option = self.rows.item
        if action in ("choose", "look"):
            return isinstance(option, _Option) and (action == "choose" or option.about is not None)
        return super().check_action(action, parameters)

    @on(RowList.Chosen)
    def action_choose(self) -> None:
        if isinstance(option := self.rows.item, _Option) and option.item not in self._settled:
            self._settled.add(option.item)
            self._answer(option)

    @job("answer", exclusive=False)
    async def _answer(self, option: _Option) -> None:
        try:
            done = await self.app.write(lambda memory: memory.answer_review(option.item, option.answer))
        except Exception:
            self._settled.discard(option.item)
            raise
        self.app.wrote(done)

    def action_look(self) -> None:
        match self.rows.item:
            case _Option(about=Fact() as fact):
                self.app.open_source(fact)
            case _Option(about=Entity(key=key)):
                self.app.call_later(self.app.open_entity, key)


def _item_rows(item: ReviewItem) -> list[Row]:
    def option(text: str, answer: str, note: str = "", about: Fact | Entity | None = None) -> Row:
        columns = Columns(line(text), gutter=Content.styled("  ○ ", LINK), note=line(note, MUTED))
        fact = about.id if isinstance(about, Fact) else ""
        return Row(columns, _Option(item.id, answer, about), f"{item.id}:{answer}", fact)

    if item.kind == "merge":
        other, kept = item.entities[0], item.entities[-1]
        options = [
            option(f"The same: merge {other.name} into {kept.name}", "merge", _known(other), other),
            option("Different: keep them apart", "apart", _known(kept), kept),
        ]
    else:
        options = [
            option(f"{fact.text} is right", fact.id, f"{day(fact.supports[0].said)}  “{fact.quote}”", fact)
            for fact in item.facts
        ]
    leave = option("Leave it, and do not ask again", "dismiss")
    return [Row(Columns(line(item.text, HEADING))), *options, leave, remark("")]


def _known(entity: Entity) -> str:
    facts = dotted(entity.type, plural(entity.conversations, "conversation"), *entity.aliases)
    return f"{entity.name}: {facts}"
