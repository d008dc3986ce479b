"""Follows the graph from what a question names to the turns that bear on it."""

from __future__ import annotations

import math
from collections.abc import Iterator

from memcli.extract.relations import match_relation
from memcli.graph import Graph
from memcli.recall.plan import Plan
from memcli.records import OWNER

Boosts = dict[tuple[str, str], float]

_NAMED = 0.8
_STATED = 0.8
_PER_HOP = 0.5
_NEIGHBOURS = 5
_CONVERSATIONS = 12
_FACTS = 6
_SHORT_QUESTION = 2


def expand(plan: Plan, graph: Graph, hops: int) -> Boosts:
    """A lift for each turn that mentions a named entity or a neighbour, or states a matching fact."""
    boosts: Boosts = {}
    for turn, boost in (*_mentions(plan, graph, hops), *_statements(plan, graph)):
        boosts[turn] = max(boosts.get(turn, 0.0), boost)
    return boosts


def other_words(plan: Plan) -> str:
    """Other ways to say what the question says: "based in" for "live", "daughter" for "child"."""
    relations = (match_relation(word.text) for word in plan.words if len(plan.words) <= _SHORT_QUESTION)
    wordings = [relation.synonyms for relation in relations if relation and relation.kind == "state"]
    return " ".join([*wordings, *sorted(term for word in plan.words for term in word.stand_ins)])


def _mentions(plan: Plan, graph: Graph, hops: int) -> Iterator[tuple[tuple[str, str], float]]:
    for key, weight in _reached(plan, graph, hops).items():
        appearances = graph.appearances(key, _CONVERSATIONS)
        # A hub comes up everywhere, so a mention of it says little.
        boost = weight / math.log2(2 + len(appearances) / 3)
        yield from (((seen.conversation, turn), boost) for seen in appearances for turn in seen.turns)


def _reached(plan: Plan, graph: Graph, hops: int) -> dict[str, float]:
    """The owner and the speakers link to everything, so no path leads through them."""
    frontier = [entity.key for entity in plan.entities if not plan.names.issuperset(entity.key.split()[:1])]
    weights = dict.fromkeys(frontier, _NAMED)
    for hop in range(1, hops + 1):
        links = [link for key in frontier for link in graph.links(key, limit=_NEIGHBOURS)]
        ends = dict.fromkeys(end for link in links for end in (link.source_key, link.target_key))
        frontier = [
            key for key in ends if key and key != OWNER and key not in weights and key not in plan.names
        ]
        weights |= dict.fromkeys(frontier, _NAMED * _PER_HOP**hop)
    return weights


def _statements(plan: Plan, graph: Graph) -> Iterator[tuple[tuple[str, str], float]]:
    for rank, fact in enumerate(graph.find_facts(" ".join(word.text for word in plan.words), limit=_FACTS)):
        for support in (*fact.supports[:1], *fact.supports[-1:], *fact.closed_by[:1]):
            if support.conversation:
                yield (support.conversation, support.turn), _STATED / (1 + rank / 2)
