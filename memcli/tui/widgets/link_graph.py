"""An entity's links, drawn as spokes that can be walked. Each neighbour shows where it leads in turn."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memcli.records import OWNER
from memcli.tui.text import HEADING, LINK, MUTED, line
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.rows import Row, RowList, remark

if TYPE_CHECKING:
    from memcli.graph.views import Entity, Link

_WIDEST_LABEL = 22
_EDGE = "$text-secondary"


@dataclass(frozen=True, slots=True)
class Neighbour:
    key: str
    name: str


def entity_name(entity: Entity) -> str:
    return "You" if entity.key == OWNER else entity.name


def other_end(link: Link, key: str) -> Neighbour:
    other, name = (link.target_key, link.target) if link.source_key == key else (link.source_key, link.source)
    return Neighbour(other, "You" if other == OWNER else name)


class LinkGraph(RowList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "select", "Walk", key_display="→"),
        Binding("left,h", "screen.back", show=False),
    ]

    def draw(
        self, centre: Entity, links: list[Link], onward: Mapping[str, list[Link]], *, keep_place: bool
    ) -> None:
        """`onward` holds the links of those neighbours whose links are known, by key."""
        hub = Row(Columns(Content.assemble(("◉ ", HEADING), line(entity_name(centre), HEADING)), wrap=False))
        width = min(max((len(link.label) for link in links), default=0), _WIDEST_LABEL)
        spokes = []
        for number, link in enumerate(links, 1):
            neighbour = other_end(link, centre.key)
            beyond = (other_end(each, neighbour.key) for each in onward.get(neighbour.key, ()))
            names = ", ".join(dict.fromkeys(each.name for each in beyond if each.key != centre.key))
            body = Content.assemble(
                ("● " if link.current else "○ ", LINK if link.current else MUTED),
                line(neighbour.name, "bold" if link.current else MUTED),
                line(f"── {names}", MUTED).pad_left(1) if names else "",
            )
            edge = _edge(link, centre.key, width, last=number == len(links))
            key = f"{neighbour.key}\n{link.label}"
            spokes.append(Row(Columns(body, gutter=edge, wrap=False), neighbour, key, link.fact or ""))
        self.show([hub, *(spokes or [remark("Nothing is linked to this yet.")])], keep_place=keep_place)


def _edge(link: Link, centre: str, width: int, *, last: bool) -> Content:
    """Solid with an arrow for a fact, dotted for two names that merely come up together."""
    stroke = "─" if link.fact else "┄"
    outward = link.source_key == centre
    tail = "◀" if link.fact and not outward else stroke
    head = "▶" if link.fact and outward else stroke
    label = line(link.label, "" if link.fact and link.current else MUTED).truncate(width, ellipsis=True)
    shaft = stroke * (width - label.cell_length + 1)
    return Content.assemble(
        (f"{'╰' if last else '├'}{tail}{stroke} ", _EDGE), label, (f" {shaft}{head} ", _EDGE)
    )
