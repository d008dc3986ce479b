"""People, places and things: a list, a page and a link graph, with back and forward."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static

from memcli.errors import NotFoundError
from memcli.graph.views import Entity, Fact, Link
from memcli.records import OWNER
from memcli.tui.jobs import job
from memcli.tui.screens.base import Subject, VaultScreen
from memcli.tui.text import MUTED, line, plural
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.entity_rows import EntityPage, page_rows, summary
from memcli.tui.widgets.filtered import FilteredList
from memcli.tui.widgets.link_graph import LinkGraph, Neighbour, entity_name, other_end
from memcli.tui.widgets.rows import Row, RowList, group, remark

if TYPE_CHECKING:
    from memcli import Memory

_TYPES = {
    "person": "People",
    "organisation": "Organisations",
    "project": "Projects",
    "place": "Places",
    "thing": "Things",
}
_TRAIL_SHOWN = 3
_GRAPH_ENTITIES = 80


@dataclass(slots=True)
class _Stop:
    """An entity that was visited. One that the list's cursor merely passed over is not kept on the trail."""

    key: str
    passing: bool = False
    name: str = ""
    row: str = ""


class _EntityList(FilteredList):
    """The footer has room for these keys only while the list has the focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "screen.add_fact", "Add fact"),
        Binding("m", "screen.merge", "Merge"),
        Binding("R", "screen.rename", "Rename"),
        Binding("d", "screen.forget", "Forget"),
    ]


class EntitiesScreen(VaultScreen):
    CSS_PATH = "../styles/browsing.tcss"
    AUTO_FOCUS = "FilteredList RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter", show=False),
        Binding("g", "toggle_graph", "Graph", tooltip="Switch between the page and the link graph"),
        Binding("left_square_bracket,alt+left,backspace", "back", "Back"),
        Binding("right_square_bracket,alt+right", "forward", "Forward", show=False),
        Binding("m", "merge", "Merge", show=False, tooltip="Merge this entity into another"),
        Binding("R", "rename", "Rename", show=False, tooltip="Rename this entity"),
        Binding("right,l", "go_right", show=False),
        Binding("left,h,escape", "focus_list", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.listing, self.page, self.graph = _EntityList("/ to filter"), RowList(id="page"), LinkGraph()
        self._summary = Static(id="summary", markup=False)
        self._detail = Vertical(self._summary, self.page, self.graph, id="detail")
        self.entity: Entity | None = None
        self._entities: list[Entity] = []
        self._trail = [_Stop(OWNER)]
        self._position = 0

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.listing, self._detail, classes="panes")

    @property
    def _stop(self) -> _Stop:
        return self._trail[self._position]

    @property
    def _shown(self) -> RowList:
        return self.graph if self._detail.has_class("-graph") else self.page

    def subject(self) -> Subject | None:
        return Subject(self.entity.name, self.entity.page or self.entity.name) if self.entity else None

    def owner_of_new_facts(self) -> str:
        return self.entity.name if self.entity and self.entity.key != OWNER else OWNER

    @job("load")
    async def reload(self) -> None:
        self._show_entity(keep_place=True)
        self._entities = await self.app.session.browser(lambda memory: memory.entities())
        self._list()
        self.listing.rows.move_to(self._stop.key)

    def _list(self) -> None:
        fits = self.listing.matcher()
        entities = [each for each in self._entities if fits(each.name, each.type, *each.aliases)]
        rows = [_list_row(OWNER, "You"), remark("")] if fits("you me") else []
        for kind, title in _TYPES.items():
            members = [_list_row(each.key, each.name) for each in entities if each.type == kind]
            rows += group(title, members, len(members))
        self.listing.rows.border_subtitle = plural(len(entities), "entity", "entities")
        self.listing.rows.show(rows or [remark("No name fits.")])

    @on(Input.Changed)
    def _filtered(self) -> None:
        self._list()
        if not self.listing.filter.value:
            self.listing.rows.move_to(self._stop.key)
        elif row := self.listing.rows.row:
            self._visit(_Stop(row.key, passing=True))

    def follow(self, name: str) -> None:
        self._stop.passing = False
        self._visit(_Stop(name))
        self._shown.focus()

    def _visit(self, stop: _Stop) -> None:
        if stop.key != self._stop.key:
            self._stop.row = self._shown.row.key if self._shown.row else ""
            self._trail[self._position + (not self._stop.passing) :] = [stop]
            self._position = len(self._trail) - 1
            self._show_entity()

    @job("entity")
    async def _show_entity(self, *, keep_place: bool = False) -> None:
        stop = self._stop
        try:
            page = await self.app.session.browser(lambda memory: EntityPage.read(memory, stop.key))
        except NotFoundError:
            if stop.key == OWNER:
                raise
            del self._trail[self._position]  # It has been forgotten, or the last word about it undone.
            self._trail, self._position = self._trail or [_Stop(OWNER)], max(self._position - 1, 0)
            self._show_entity()
            return
        self.entity = entity = page.view.entity
        stop.key, stop.name = entity.key, entity_name(entity)
        self._detail.border_title = self._breadcrumbs()
        self._summary.update(summary(entity))
        self.listing.rows.move_to(entity.key)
        self.page.show(page_rows(page), keep_place=keep_place)
        self.graph.draw(entity, page.view.links, {}, keep_place=keep_place)
        if not keep_place:
            self._shown.move_to(stop.row)
        self.refresh_bindings()
        if self._shown is self.graph:
            onward = await self.app.session.browser(lambda memory: _onward_links(memory, entity.key))
            self.graph.draw(entity, page.view.links, onward, keep_place=True)

    def _breadcrumbs(self) -> Content:
        *earlier, here = self._trail[: self._position + 1]
        names = [
            line(stop.name).truncate(14, ellipsis=True) for stop in earlier[-_TRAIL_SHOWN + 1 :] if stop.name
        ]
        before = Content().join(Content.assemble(name, " › ") for name in names)
        return before.stylize(f"not bold {MUTED}") + line(here.name)

    @on(RowList.Moved)
    def _moved(self, event: RowList.Moved) -> None:
        if event.rows is self.listing.rows:
            self._visit(_Stop(event.row.key, passing=True))

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.item, Neighbour):
            self.follow(event.row.item.key)
        else:
            self.app.open_source(event.row.item)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        is_other = self.entity is not None and self.entity.key != OWNER
        applies = {
            "back": self._position > 0,
            "forward": self._position < len(self._trail) - 1,
            "merge": is_other,
            "rename": is_other,
            "forget": is_other or bool(self.selected_fact),
        }
        return applies[action] if action in applies else super().check_action(action, parameters)

    def action_back(self) -> None:
        self._step(-1)

    def action_forward(self) -> None:
        self._step(1)

    def _step(self, step: int) -> None:
        self._stop.row, self._stop.passing = self._shown.row.key if self._shown.row else "", False
        self._position += step
        self._show_entity()

    def action_filter(self) -> None:
        self.listing.filter.focus()

    def action_focus_list(self) -> None:
        self.listing.rows.focus()

    def action_go_right(self) -> None:
        """From the list to the page; from a fact to the entity that it names."""
        match self.page.item if self.page.has_focus else None:
            case Neighbour(key) | Fact(names=[key, *_]):
                self.follow(key)
            case _:
                self._shown.focus()

    def action_toggle_graph(self) -> None:
        self._detail.toggle_class("-graph")
        self._shown.focus()
        self._show_entity(keep_place=True)

    def action_merge(self) -> None:
        from memcli.tui.dialogs.naming import MergeForm

        if self.entity:
            self.app.push_screen(MergeForm(self.entity, self._entities))

    def action_rename(self) -> None:
        from memcli.tui.dialogs.naming import RenameForm

        if self.entity:
            self.app.push_screen(RenameForm(self.entity))


def _list_row(key: str, name: str) -> Row:
    return Row(Columns(line(name), wrap=False), Neighbour(key, name), key)


def _onward_links(memory: Memory, key: str) -> dict[str, list[Link]]:
    onward: dict[str, list[Link]] = {}
    for link in memory.graph(key, depth=2, limit=_GRAPH_ENTITIES).links:
        for end in (link.source_key, link.target_key):
            if other_end(link, end).key != end:
                onward.setdefault(end, []).append(link)
    return onward
