"""What each kind of page lists. Every section is capped, so a page stays short in any vault."""

from __future__ import annotations

import calendar
import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from memcli.graph import Entity, EntityView, Fact, Graph, PageKey
from memcli.pages.edits import EVENTS, PLANS
from memcli.pages.markdown import escape, link, one_line
from memcli.pages.wording import Wording
from memcli.records import OWNER

MOST_FACTS = 100
MOST_HISTORY = 40
MOST_IN_MONTH = 300
MOST_LINKS = 30


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    facts: Sequence[Fact] = ()
    lines: Sequence[str] = ()
    subjects: bool = False
    """Whether each fact's line says whom it is about."""


@dataclass(frozen=True, slots=True)
class Content:
    name: str
    sections: list[Section] = field(default_factory=list)
    entity: Entity | None = None
    more: str | None = None
    """The command that lists what the page leaves out, if it leaves anything out."""


def page_content(graph: Graph, wording: Wording, key: PageKey) -> Content | None:
    """`None` when there is nothing for such a page to say."""
    if key.gone:
        return None
    if key.kind == "month":
        return _month(graph, key.key)
    if key.kind == "space":
        return _space(graph, wording, key.key)
    if key.kind == "profile":
        return _profile(graph, wording)
    view = graph.view(key.key, limit=MOST_FACTS)
    return _entity(wording, view) if view else None


def _entity(wording: Wording, view: EntityView) -> Content:
    entity = view.entity
    ends = (end for item in view.links for end in (item.source_key, item.target_key) if end != entity.key)
    mentions = [
        f"- {seen.date.isoformat()} {link(seen.path, one_line(seen.title, 100))}"
        for seen in view.mentions[:MOST_LINKS]
    ]
    sections = [
        Section("Facts", view.current),
        Section(PLANS, view.plans),
        Section(EVENTS, view.events),
        Section("History", view.history),
        Section("Named in", view.referenced, subjects=True),
        Section("Related", lines=_bullets(wording.entity_links(ends)[:MOST_LINKS])),
        Section("Spaces", lines=_bullets(wording.space_links(entity.spaces))),
        Section("Mentions", lines=mentions),
    ]
    cut = view.more or entity.conversations > len(mentions)
    return Content(entity.name, sections, entity, "mem show" if cut else None)


def _profile(graph: Graph, wording: Wording) -> Content:
    profile = graph.profile(limit=MOST_FACTS)
    view = graph.view(OWNER, limit=MOST_HISTORY)
    people = wording.entity_links(person.key for person in profile.people)
    sections = [
        Section("Facts", profile.facts),
        Section("Preferences", profile.preferences),
        Section(PLANS, profile.plans),
        Section("History", view.history if view else ()),
        Section("People", lines=_bullets(people[:MOST_LINKS])),
        Section("Spaces", lines=_bullets(wording.space_links(wording.spaces))),
    ]
    owner = view.entity if view else Entity(OWNER, profile.name or "Me", "person")
    return Content(owner.name, sections, owner, "mem show me" if profile.more else None)


def _month(graph: Graph, name: str) -> Content | None:
    year, month = map(int, name.split("-"))
    first, last = dt.date(year, month, 1), dt.date(year, month, calendar.monthrange(year, month)[1])
    facts = graph.timeline(since=first, until=last, limit=MOST_IN_MONTH + 1)
    if not facts:
        return None
    section = Section(f"{calendar.month_name[month]} {year}", facts[-MOST_IN_MONTH:], subjects=True)
    return Content(name, [section], more="mem timeline" if len(facts) > MOST_IN_MONTH else None)


def _space(graph: Graph, wording: Wording, name: str) -> Content | None:
    space = wording.spaces.get(name)
    if space is None:
        return None
    facts = graph.facts(space=name, limit=MOST_FACTS + 1)
    shown = facts[:MOST_FACTS]
    entries = (wording.entry(id_) for id_ in graph.conversations_in(name, limit=MOST_LINKS))
    recent = [f"- {e.date.isoformat()} {link(e.path, one_line(e.title, 100))}" for e in entries if e]
    sections = [
        Section("Facts", [fact for fact in shown if fact.kind in ("state", "set")], subjects=True),
        Section(PLANS, [fact for fact in shown if fact.kind == "plan"], subjects=True),
        Section(EVENTS, [fact for fact in shown if fact.kind == "event"], subjects=True),
        Section("People and things", lines=_bullets(wording.entity_links(space.entities))),
        Section("Conversations", lines=recent),
    ]
    cut = len(facts) > MOST_FACTS or space.conversations > len(recent)
    return Content(name, sections, more="mem spaces" if cut else None)


def more_line(command: str) -> str:
    return f"There is more than this page lists: see `{escape(command)}`."


def _bullets(items: Iterable[str]) -> list[str]:
    return [f"- {item}" for item in items]
