"""From a question to a typed answer with its sources, or a refusal."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from dataclasses import replace

from memcli.answer import changes, counting, lookup, prose, sums, timing, verdicts
from memcli.answer.draft import AskStages, Draft, Scope
from memcli.answer.explanation import explain
from memcli.answer.inquiry import Inquiry
from memcli.graph import Graph
from memcli.index import Index
from memcli.models import Models
from memcli.recall.kinds import Kind
from memcli.recall.plan import make_plan, plain_plan
from memcli.records import Answer

__all__ = ["AskStages", "Draft", "Scope", "draft_answer"]

_ANSWERERS: dict[Kind, Callable[[Inquiry], Answer]] = {
    "changes": changes.changes,
    "briefing": prose.briefing,
    "reply": lookup.fact,
    "advice": prose.advice,
    "order": timing.order,
    "sequence": timing.sequence,
    "span": timing.span,
    "ago": timing.ago,
    "when": timing.when,
    "trend": prose.trend,
    "story": prose.story,
    "difference": sums.difference,
    "average": sums.average,
    "total": sums.total,
    "count": counting.count,
    "choice": verdicts.choice,
    "yes-no": verdicts.yes_or_no,
    "list": lookup.items,
    "fact": lookup.fact,
}


def draft_answer(
    question: str, today: dt.date, scope: Scope, stages: AskStages, index: Index, graph: Graph, models: Models
) -> Draft:
    """Answers with the embedded models alone. The answer always carries its explanation."""
    plan = make_plan(
        question, today, owner=index.owner, speakers=index.speakers(), graph=graph if stages.graph else None
    )
    inquiry = Inquiry(
        plan if stages.planner else plain_plan(plan), today, scope, stages, index, graph, models
    )
    answer = (_ANSWERERS[inquiry.plan.kind] if stages.typed else lookup.fact)(inquiry)
    answer = replace(answer, engine=_engine(models), explanation=explain(inquiry))
    evidence = [*answer.sources, *(passage.hit for passage in inquiry.retrieved)]
    return Draft(inquiry.plan, today, answer, evidence, inquiry.computed, inquiry.judgements)


def _engine(models: Models) -> str:
    return "embedded" if any(map(models.is_ready, ("embedder", "reranker", "reader"))) else "keywords"
