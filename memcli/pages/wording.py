"""Facts and entities as Markdown, with the links between them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from memcli.filenames import turn_heading
from memcli.graph import Entity, Fact, Graph, Sources, Space, Support
from memcli.pages.lines import NOT, format_day, format_line
from memcli.pages.markdown import escape, escape_field, fits_label, link, link_by_name, one_line
from memcli.records import OWNER, Entry

LONGEST_VALUE = 600
LONGEST_QUOTE = 300
_STRUCK = frozenset({"replaced", "ended", "dropped", "lapsed", "corrected", "overruled", "rejected"})
_UNREMARKABLE = frozenset({"current", "happened", "replaced", "ended"})


def is_struck(fact: Fact) -> bool:
    return fact.status in _STRUCK


class Wording:
    """It remembers what it looks up, so it serves one round of rendering only."""

    def __init__(self, graph: Graph, sources: Sources) -> None:
        self._graph = graph
        self._sources = sources
        self._entities: dict[str, Entity | None] = {}

    @cached_property
    def spaces(self) -> dict[str, Space]:
        return {space.name: space for space in sorted(self._graph.spaces(), key=lambda space: space.name)}

    def entry(self, conversation: str) -> Entry | None:
        return self._sources.entry(conversation)

    def entity_links(self, names: Iterable[str]) -> list[str]:
        entities = filter(None, map(self._entity, names))
        return list(dict.fromkeys(self._name(entity) for entity in entities if entity.page))

    def space_links(self, names: Iterable[str]) -> list[str]:
        return [link(self.spaces[name].page, name) for name in names if name in self.spaces]

    def fact_line(self, fact: Fact, *, subject: bool) -> str:
        fields = [
            format_day(fact.date, fact.precision),
            *([self._subject(fact)] if subject else []),
            NOT * fact.negated + (escape_field(fact.attribute) or "…"),
            self._value(fact) or "…",
        ]
        first = fact.supports[0]
        quote = f"“{escape(one_line(first.quote, LONGEST_QUOTE))}”" if first.quote.strip() else ""
        tail = (quote, self._source(first), f"({'; '.join(_remarks(fact))})")
        return format_line(fields, " ".join(filter(None, tail)), fact.id, struck=is_struck(fact))

    def _entity(self, name: str) -> Entity | None:
        if name not in self._entities:
            self._entities[name] = self._graph.entity(name)
        return self._entities[name]

    def _name(self, entity: Entity) -> str:
        name = "Me" if entity.key == OWNER else entity.name
        return link_by_name(entity.page, name) if entity.page and fits_label(name) else escape_field(name)

    def _subject(self, fact: Fact) -> str:
        entity = self._entity(fact.entity or fact.subject)
        return (self._name(entity) if entity else escape_field(fact.subject)) or "…"

    def _value(self, fact: Fact) -> str:
        """The value, with a link on each name in it that has a page."""
        value = one_line(fact.value, LONGEST_VALUE)
        pages = {
            name.lower(): entity.page
            for entity in map(self._entity, fact.names)
            if entity and entity.page
            for name in (*entity.aliases, entity.name)
            if name and name.lower() in value.lower() and fits_label(name)
        }
        if not pages:
            return escape_field(value)
        if value.lower() in pages:  # The usual case, spared the compiling of a pattern.
            return link_by_name(pages[value.lower()], value)
        names = "|".join(map(re.escape, sorted(pages, key=lambda name: (-len(name), name))))
        pieces = re.split(rf"(?<![\w!])({names})(?!\w)", value, flags=re.I)
        return "".join(
            link_by_name(pages[piece.lower()], piece)
            if number % 2 and piece.lower() in pages
            else _run(piece)
            for number, piece in enumerate(pieces)
        )

    def _source(self, support: Support) -> str:
        entry = self.entry(support.conversation) if support.conversation else None
        hit = entry and self._sources.locate(entry.id, support.turn, support.start, support.end)
        if not entry or not hit:
            return ""
        label = f"said {support.said.date().isoformat()}"
        if entry.own:
            return link(entry.path, label)
        return link(entry.path.rpartition("/")[2], label, turn_heading(support.position, hit.speaker))


def _run(text: str) -> str:
    """Escapes the text between two links, keeping the spaces at its ends."""
    core = text.strip()
    return text.replace(core, escape_field(core), 1) if core else text


def _remarks(fact: Fact) -> Iterable[str]:
    first = fact.supports[0]
    if fact.ended and fact.kind != "plan":
        yield f"until {fact.ended.isoformat()}"
    if fact.status not in _UNREMARKABLE:
        yield fact.status
    if fact.disputed:
        yield "disputed"
    if len(fact.supports) > 1:
        yield f"said {len(fact.supports)} times"
    if fact.confirmed and first.conversation:
        yield "checked by you"
    proposer = escape(first.proposer) if first.conversation else "you"
    yield f"learned {first.learned.date().isoformat()} from {proposer}"
