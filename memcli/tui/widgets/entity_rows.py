"""An entity's page, as rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content

from memcli.records import OWNER
from memcli.tui.text import DATE_WIDTH, LINK, MUTED, day, dotted, line, plain, plural
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.link_graph import Neighbour, other_end
from memcli.tui.widgets.record_rows import date_gutter, fact_row
from memcli.tui.widgets.rows import Row, group, remark

if TYPE_CHECKING:
    from memcli import Memory
    from memcli.graph.views import Appearance, Entity, EntityView, Fact

_LONGEST_PROSE = 1500


@dataclass(frozen=True, slots=True)
class EntityPage:
    view: EntityView
    prose: str
    """What the user wrote on its page."""

    @classmethod
    def read(cls, memory: Memory, name: str) -> EntityPage:
        view = memory.entity(name)
        path = view.entity.page
        # Asking for a page that is missing would write it, and browsing never writes.
        return cls(view, memory.page(path).prose if path and (memory.path / path).is_file() else "")


def summary(entity: Entity) -> Content:
    kind = entity.type.capitalize() if entity.key != OWNER else "" if entity.name == OWNER else entity.name
    aliases = f"also {', '.join(entity.aliases)}" if entity.aliases else ""
    seen = plural(entity.conversations, "conversation") if entity.conversations else ""
    last = f"last on {day(entity.last_seen)}" if entity.last_seen else ""
    return line(dotted(kind, aliases, ", ".join(entity.spaces[:3]), seen, last), MUTED)


def page_rows(page: EntityPage) -> list[Row]:
    view, prose = page.view, page.prose[:_LONGEST_PROSE] + "…" * (len(page.prose) > _LONGEST_PROSE)
    rows = [
        *group("Your notes", [Row(Columns(plain(prose.replace("\r\n", "\n"))))] if prose else []),
        *group("Now", list(map(fact_row, view.current))),
        *group("Plans", list(map(fact_row, view.plans))),
        *group("History", list(map(fact_row, view.history))),
        *group("Events", list(map(fact_row, view.events))),
        *(
            [remark(f"{plural(view.more, 'lesser fact')} not shown; asking finds them.\n")]
            if view.more
            else []
        ),
        *group("Backlinks", list(map(_backlink_row, view.referenced))),
        *group("Mentioned with", _companion_rows(view)),
        *group("Mentions", list(map(_mention_row, view.mentions)), view.entity.conversations),
    ]
    return rows or [remark("Nothing is known yet. Press a to add a fact.")]


def _backlink_row(fact: Fact) -> Row:
    row = fact_row(fact)
    row.columns.tag = Content.styled("→", LINK)
    return Row(row.columns, Neighbour(fact.entity, fact.subject), row.key, fact.id)


def _companion_rows(view: EntityView) -> list[Row]:
    gutter = Content.styled("→  ".rjust(DATE_WIDTH + 2), LINK)
    others = dict.fromkeys(other_end(link, view.entity.key) for link in view.links if not link.fact)
    return [Row(Columns(line(each.name, LINK), gutter=gutter, wrap=False), each, each.key) for each in others]


def _mention_row(mention: Appearance) -> Row:
    columns = Columns(line(mention.title), gutter=date_gutter(mention.date), wrap=False)
    return Row(columns, mention, mention.conversation)
