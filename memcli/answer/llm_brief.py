"""Which questions go to the language model, and what it is given for them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.recall.pack import estimate_tokens
from memcli.records import ASSISTANT, Hit
from memcli.terms import terms

if TYPE_CHECKING:
    from memcli.answer.draft import Draft
    from memcli.answer.llm import Brief
    from memcli.graph import Graph

# More evidence makes a small model slower and less accurate.
_EVIDENCE_TOKENS = 700
_COMPUTED_TOKENS = 200
_MOST_FACTS = 4


def wants_model(draft: Draft) -> bool:
    """Prose does. A refusal does only if one passage has all that the question takes for granted: asked about
    a false premise, a small model plays along."""
    if draft.is_settled or not draft.evidence:
        return False
    if not draft.answer.abstained:
        return True
    premises = {term for word in draft.plan.words if word.part != "sought" for term in word.terms}
    said = (hit.text for hit in draft.evidence if hit.speaker != ASSISTANT)
    return bool(premises) and any(premises <= set(terms(text)) for text in said)


def brief_for(draft: Draft, graph: Graph, owner: str | None, context: int) -> Brief:
    from memcli.answer.llm import Brief

    passages = draft.packed(min(_EVIDENCE_TOKENS, context // 4))
    computed, room = [], _COMPUTED_TOKENS
    for line in draft.computed:
        room -= estimate_tokens(line)
        if room >= 0:
            computed.append(line)
    evidence = sorted([*passages, *_profile(draft, graph, passages)], key=lambda hit: hit.date)
    return Brief(draft.plan.question, draft.today, evidence, computed, owner)


def _profile(draft: Draft, graph: Graph, passages: list[Hit]) -> list[Hit]:
    """Standing facts on the question's subject that the passages lack, each as the sentence that states it.

    Only conversations that retrieval reached count, so the limits that the user set hold here too.
    """
    from memcli.graph.views import STANDING

    reached = {hit.conversation for hit in draft.evidence}
    facts = (fact for fact in graph.find_facts(draft.plan.topic) if fact.status in STANDING)
    hits = (hit for fact in facts for hit in graph.sources(fact, 1) if hit.conversation in reached)
    new = {hit.text: hit for hit in hits if not any(hit.text in passage.text for passage in passages)}
    return list(new.values())[:_MOST_FACTS]
