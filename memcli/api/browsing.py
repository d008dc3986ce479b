"""Reading what the vault knows: changes, facts, entities, timelines, spaces and links."""

from __future__ import annotations

import datetime as dt

from memcli.api.base import Base
from memcli.errors import NotFoundError
from memcli.graph import Entity, EntityView, Fact, Graph, Link, Network, Profile, Space
from memcli.records import OWNER, Change, ClaimKind, EntityType, Hit


class Browsing(Base):
    """An entity goes by its name, an alias, a unique short name or a role; "me" is the owner. `as_of` asks
    what was true on a day, and `known_at` what the vault had learned by then."""

    def changes(
        self,
        since: dt.date | None,
        until: dt.date | None = None,
        *,
        about: str | None = None,
        space: str | None = None,
        known_at: dt.date | None = None,
    ) -> list[Change]:
        """Replaced values, ended states and stated transitions that happened in a period, oldest first."""
        graph = self._graph(space)
        return graph.changes(since, until, about=_key(graph, about), space=space, known_at=known_at)

    def facts(
        self,
        subject: str | None = None,
        *,
        attribute: str | None = None,
        kind: ClaimKind | None = None,
        naming: str | None = None,
        conversation: str | None = None,
        space: str | None = None,
        since: dt.date | None = None,
        until: dt.date | None = None,
        history: bool = False,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = None,
    ) -> list[Fact]:
        """Facts that stand, most important first; with `history`, also those that are over."""
        graph = self._graph(space)
        return graph.facts(
            _key(graph, subject), attribute=attribute, kind=kind, naming=_key(graph, naming),
            conversation=conversation, space=space, since=since, until=until, history=history, as_of=as_of,
            known_at=known_at, limit=limit,
        )  # fmt: skip

    def fact(self, id: str) -> Fact:
        fact = self._graph().fact(id.strip().removeprefix("^"))
        if fact is None:
            raise NotFoundError(
                f"No fact has the id {id}. `mem show NAME` lists an entity's facts with their ids."
            )
        return fact

    def fact_sources(self, fact: Fact, limit: int | None = None) -> list[Hit]:
        """Where a fact was said, first said first."""
        # The fact came from this index a moment ago, and a list of them would scan the vault once each.
        return self._workspace.graph.sources(fact, limit)

    def fact_history(self, id: str) -> list[Fact]:
        """Every value that the fact's subject and attribute have had, oldest first."""
        fact = self.fact(id)
        return self._workspace.graph.history(fact)

    def facts_in(self, conversation: str, turn: str | None = None) -> list[Fact]:
        """The facts that a conversation or one of its turns states or ends, by their ids, in its order."""
        return self._graph().facts_in(conversation, turn)

    def entity(
        self,
        name: str,
        *,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = 100,
    ) -> EntityView:
        """An entity's current facts, history, links and mentions."""
        graph = self._graph()
        view = graph.view(name, as_of=as_of, known_at=known_at, limit=limit)
        if view is None:
            raise _unknown(graph, name)
        return view

    def entities(
        self,
        *,
        type: EntityType | None = None,
        space: str | None = None,
        matching: str | None = None,
        limit: int | None = None,
    ) -> list[Entity]:
        """The entities that have a page, most mentioned first."""
        return self._graph(space).entities(type=type, space=space, matching=matching, limit=limit)

    def timeline(
        self,
        name: str | None = None,
        *,
        since: dt.date | None = None,
        until: dt.date | None = None,
        space: str | None = None,
        known_at: dt.date | None = None,
        limit: int | None = None,
    ) -> list[Fact]:
        """Events, changes and dated plans, oldest first; `limit` keeps the latest."""
        graph = self._graph(space)
        return graph.timeline(
            _key(graph, name), since=since, until=until, space=space, known_at=known_at, limit=limit
        )

    def spaces(self) -> list[Space]:
        """The areas of life that conversations and facts fall into."""
        return self._graph().spaces()

    def conversation_spaces(self) -> dict[str, str]:
        """The space of each conversation that has one, by the conversation's id."""
        return self._graph().conversation_spaces()

    def profile(
        self, *, as_of: dt.date | None = None, known_at: dt.date | None = None, limit: int | None = 60
    ) -> Profile:
        """The owner's current facts, preferences, plans and people."""
        return self._graph().profile(as_of=as_of, known_at=known_at, limit=limit)

    def links(
        self,
        name: str,
        *,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
        limit: int | None = 30,
    ) -> list[Link]:
        """An entity's typed links in both directions, then what it is mentioned with."""
        graph = self._graph()
        return graph.links(_entity(graph, name).key, as_of=as_of, known_at=known_at, limit=limit)

    def graph(
        self,
        name: str | None = None,
        *,
        depth: int = 2,
        limit: int = 40,
        as_of: dt.date | None = None,
        known_at: dt.date | None = None,
    ) -> Network:
        """Up to `limit` entities within `depth` links of one, by default the owner."""
        graph = self._graph()
        return graph.network(_entity(graph, name or OWNER), depth, limit, as_of=as_of, known_at=known_at)

    def _graph(self, space: str | None = None) -> Graph:
        graph = self._fresh().graph
        if space is not None and not graph.has_space(space):
            known = ", ".join(each.name for each in graph.spaces())
            raise NotFoundError(
                f'No space is called "{space}". '
                + (f"There are: {known}." if known else "There are none yet.")
            )
        return graph


def _key(graph: Graph, name: str | None) -> str | None:
    return None if name is None else _entity(graph, name).key


def _entity(graph: Graph, name: str) -> Entity:
    entity = graph.entity(name)
    if entity is None:
        raise _unknown(graph, name)
    return entity


def _unknown(graph: Graph, name: str) -> NotFoundError:
    similar = " or ".join(entity.name for entity in graph.similar_entities(name, 3))
    advice = (
        f"Did you mean {similar}?"
        if similar
        else "`mem entities` lists what is known; `mem search` finds any word."
    )
    return NotFoundError(f'Nothing in the vault goes by "{name}". {advice}')
