"""From a question to a typed answer with its sources, or a refusal."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from dataclasses import replace

from memcli.answer import changes, counting, lists, lookup, prose, replies, sums, timing, trends, verdicts
from memcli.answer.draft import AskStages, Draft, Scope
from memcli.answer.explanation import explain
from memcli.answer.inquiry import Inquiry
from memcli.graph import Graph
from memcli.index import Index
from memcli.models import Models, Task
from memcli.recall.kinds import Kind
from memcli.recall.parts import halves, tidy
from memcli.recall.plan import Plan, make_plan, plain_plan
from memcli.records import Answer

__all__ = ["AskStages", "Draft", "Scope", "draft_answer"]

_ANSWERERS: dict[Kind, Callable[[Inquiry], Answer]] = {
    "changes": changes.changes,
    "briefing": prose.briefing,
    "reply": replies.recalled,
    "advice": prose.advice,
    "guess": prose.bearing,
    "order": timing.order,
    "sequence": timing.sequence,
    "span": timing.span,
    "ago": timing.ago,
    "when": timing.when,
    "trend": trends.trend,
    "story": prose.story,
    "difference": sums.difference,
    "average": sums.average,
    "total": sums.total,
    "count": counting.count,
    "choice": verdicts.choice,
    "yes-no": verdicts.yes_or_no,
    "list": lists.items,
    "diary": lists.diary,
    "lasted": timing.lasted,
    "fact": lookup.fact,
}
_MODELS: tuple[Task, ...] = ("embedder", "reranker", "reader")
_SURE = 0.7
_WHOLE: tuple[Kind, ...] = ("story", "advice", "briefing", "changes", "reply")


def draft_answer(
    question: str, today: dt.date, scope: Scope, stages: AskStages, index: Index, graph: Graph, models: Models
) -> Draft:
    """Answers with the embedded models alone. The answer always carries its explanation."""

    def planned(text: str) -> Plan:
        known = graph if stages.graph else None
        return make_plan(text, today, owner=index.owner, speakers=index.speakers(), graph=known)

    plan = planned(question) if stages.planner else plain_plan(planned(question))
    inquiry = Inquiry(plan, today, scope, stages, index, graph, models)
    first, *second = halves(tidy(question)) if stages.planner and plan.kind not in _WHOLE else (question,)
    answer = _both(inquiry, planned(first), planned(second[0])) if second else _answer(inquiry, plan)
    if answer.value and inquiry.sureness < _SURE:
        answer = replace(answer, text=f"I am not sure of this. {answer.text}")
    answer = replace(answer, engine=_engine(models), explanation=explain(inquiry))
    evidence = [*answer.sources, *(passage.hit for passage in inquiry.retrieved)]
    return Draft(plan, today, answer, evidence, inquiry.computed, inquiry.judgements)


def _answer(inquiry: Inquiry, plan: Plan) -> Answer:
    inquiry.plan = plan
    return (_ANSWERERS[plan.kind] if inquiry.stages.typed else lookup.fact)(inquiry)


def _both(inquiry: Inquiry, first: Plan, second: Plan) -> Answer:
    """Two questions in one. The second leans on the first, so it is searched for with the first's words."""
    whole = inquiry.plan
    one = _answer(inquiry, first)
    if one.abstained:
        return one
    leaning = replace(
        second, topic=whole.topic, subject=second.subject or first.subject, owner_called=whole.owner_called
    )
    other = _answer(inquiry, leaning)
    inquiry.plan = whole
    if other.abstained:
        return replace(one, text=f"{one.text}\nI don't have the rest.")
    value = "; ".join(filter(None, (one.value, other.value))) if one.value else None
    sources = list(dict.fromkeys([*one.sources, *other.sources]))
    return Answer(f"{one.text}\n{other.text}", value, sources=sources, changes=[*one.changes, *other.changes])


def _engine(models: Models) -> str:
    return "embedded" if any(models.is_ready(task) for task in _MODELS) else "keywords"
