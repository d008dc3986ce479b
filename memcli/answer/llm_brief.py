"""Which questions go to the language model, and what it is given for them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.answer.draft import Draft
from memcli.graph import Fact, Graph
from memcli.graph.views import STANDING
from memcli.recall.pack import estimate_tokens
from memcli.records import OWNER, USER, Hit
from memcli.terms import terms

if TYPE_CHECKING:
    from memcli.answer.llm import Brief

# More evidence makes a small model slower and less accurate.
_EVIDENCE_TOKENS = 500
_COMPUTED_TOKENS = 200
_MOST_FACTS = 3


def deserves_model(draft: Draft, graph: Graph) -> bool:
    """Prose does. A small model plays along with a false premise, so a refusal does only if a verified fact
    about the right person holds all that the question takes for granted."""
    if not draft.answer.abstained:
        return True
    plan = draft.plan
    premises = {term for word in plan.words if word.part != "sought" for term in word.terms}
    subjects = {OWNER if plan.subject == USER else plan.subject, *(entity.name for entity in plan.entities)}
    return bool(premises) and any(
        fact.subject in subjects
        and fact.status != "planned"
        and not fact.negated
        and premises <= set(terms(f"{fact.text} {fact.quote}"))
        for fact in _profile(draft, graph)
    )


def brief_for(draft: Draft, graph: Graph, owner: str | None, context: int) -> Brief:
    from memcli.answer.llm import Brief

    packed = draft.packed(min(_EVIDENCE_TOKENS, context // 4))
    stated = (hit for fact in _profile(draft, graph) for hit in graph.sources(fact, 1))
    more: dict[str, Hit] = {
        hit.text: hit for hit in stated if not any(hit.text in each.text for each in packed)
    }
    evidence = sorted([*packed, *list(more.values())[:_MOST_FACTS]], key=lambda hit: hit.date)
    computed, room = [], _COMPUTED_TOKENS
    for line in draft.computed:
        room -= estimate_tokens(line)
        if room >= 0:
            computed.append(line)
    return Brief(draft.plan.question, draft.today, evidence, computed, owner)


def _profile(draft: Draft, graph: Graph) -> list[Fact]:
    """Standing facts that bear on the question. Only conversations that retrieval reached count, so that the
    limits which the user set hold here too."""
    reached = {hit.conversation for hit in draft.evidence}
    return [
        fact
        for fact in graph.find_facts(draft.plan.topic)
        if fact.status in STANDING and fact.supports and fact.supports[0].conversation in reached
    ]
