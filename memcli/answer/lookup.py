"""One fact: from the graph where it has the slot, else read out of the best passages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from memcli.answer import slots
from memcli.answer.candidates import Candidate
from memcli.answer.inquiry import Inquiry
from memcli.answer.known import objection
from memcli.answer.quantities import Quantity, find_quantities
from memcli.answer.spans import read
from memcli.answer.statements import Passage
from memcli.answer.successors import successors, value_of
from memcli.answer.support import is_ruled_out, is_supported, support_features
from memcli.answer.values import Value, choose, day_meant, worded
from memcli.answer.wording import quoted, refusal
from memcli.recall.plan import Plan
from memcli.records import Answer
from memcli.terms import terms

_READ = 5
_CONSIDERED = 10
# In the scorer's units: how far behind the best span another value of the same thing may be.
_RIVAL_WITHIN = 2.0
_FORMERLY = re.compile(r"\b(?:used to|previous\w*|former\w*|from|old)\b(?:\W+\w+){0,5}\W*$", re.IGNORECASE)


def fact(inquiry: Inquiry) -> Answer:
    if answer := from_history(inquiry, slots.by_question(inquiry)):
        return answer
    candidates = supported_spans(inquiry)
    if not candidates:
        return slots.members(inquiry) or refusal(inquiry)
    return from_spans(inquiry, candidates) if inquiry.stages.typed else stated(inquiry, candidates[0])


def from_history(inquiry: Inquiry, history: Sequence[Value]) -> Answer | None:
    if not history:
        return None
    values = [*history, *successors(inquiry, history[-1])]
    return choose(
        inquiry, _of_what_is_counted(inquiry.plan, values) if inquiry.plan.kind == "count" else values
    )


def _of_what_is_counted(plan: Plan, values: Sequence[Value]) -> list[Value]:
    """A slot may hold "9 books" where the sentence goes on "…, 4 of them crime novels", or "300 pages"."""
    asked = frozenset(term for word in plan.words if word.part != "verb" for term in word.terms)

    def fit(quantity: Quantity | None) -> int:
        return len(asked.intersection(terms(" ".join(quantity.nouns)))) if quantity else 0

    kept = []
    for value in values:
        best = max((q for q in find_quantities(value.source.text) if q.is_count), key=fit, default=None)
        if best and value.quantity and value.quantity.nouns and fit(best) > fit(value.quantity):
            value = replace(value, text=f"{best.text} {' '.join(best.nouns)}", fact=None)
        kept.append(value)
    if not any(fit(value.quantity) for value in kept):
        return kept
    return [v for v in kept if not (v.quantity and v.quantity.nouns) or fit(v.quantity) or _names(v, asked)]


def _names(value: Value, asked: frozenset[str]) -> bool:
    return not asked.isdisjoint(terms(value.source.text))


def from_spans(inquiry: Inquiry, candidates: Sequence[Candidate]) -> Answer:
    """The best span, unless it is one value of something that changes and another time is meant."""
    best = candidates[0]
    if not _may_have_changed(inquiry, best):
        return stated(inquiry, best)
    history = slots.by_span(inquiry, best) or _rivals_over_time(inquiry, candidates)
    return (_is_a_value(inquiry, best) and from_history(inquiry, history)) or stated(inquiry, best)


def supported_spans(inquiry: Inquiry, count: int = _READ) -> list[Candidate]:
    """The candidates, best first, or none if the best does not bear the question out."""
    plan = inquiry.plan
    passages = inquiry.search(plan, _CONSIDERED)
    candidates = read(inquiry, plan, _worth_reading(plan, passages, count)) if passages else []
    candidates = _without_objection(inquiry, candidates)
    if not candidates:
        return []
    best = candidates[0]
    if is_ruled_out(inquiry, plan, best.statement):
        return []
    features = support_features(inquiry, plan, best.statement, passages) | {
        "margin": best.features["margin"],
        "sentence relevance": best.features["sentence relevance"],
        "best margin": max(each.features["margin"] for each in candidates),
        "other speaker reads better": _lead_of_others(candidates),
        "of another": best.features["of another"],
        "misfits": best.features["misfits"],
        "empty": best.features["empty"],
        "in period": best.features["in period"],
        "of a reply": float(plan.kind == "reply"),
        "open question": float(plan.kind == "list" or plan.expects in ("reason", "manner")),
    }
    return candidates if is_supported(inquiry, "span support", features) else []


def _without_objection(inquiry: Inquiry, candidates: list[Candidate]) -> list[Candidate]:
    """If the best is known to be wrong, the next must differ from it, and please the reader."""
    day_asked = day_meant(inquiry)
    while candidates:
        wrong = candidates[0]
        # A later value does no harm where it leads to the slot's history.
        day = day_asked if day_asked and not slots.by_span(inquiry, wrong) else None
        if not (reason := objection(inquiry, wrong, day)):
            break
        inquiry.steps.append(f"“{wrong.text}” {reason}")
        candidates = [each for each in candidates if each.margin > 0 and each.key.isdisjoint(wrong.key)]
    return candidates


def _lead_of_others(candidates: Sequence[Candidate]) -> float:
    """By how much the reader prefers what another speaker says of themselves."""
    others = [c for c in candidates if not c.features["by subject"] and not c.passage.is_reply]
    theirs = max((c.features["margin"] for c in others if c.features["speaks of oneself"]), default=-1.5)
    own = max((c.features["margin"] for c in candidates if c.features["by subject"]), default=-1.5)
    return max(theirs - own, 0.0)


def _may_have_changed(inquiry: Inquiry, best: Candidate) -> bool:
    """What happened stays as it was; what is so, or was so at some time, may have had other values."""
    plan = inquiry.plan
    if (
        best.passage.is_reply
        or plan.expects in ("reason", "manner")
        or (best.features["verb"] and not best.quantities)
    ):
        return False
    if plan.moment == "previous":
        return not _FORMERLY.search(best.statement.text[: best.offset])
    if plan.moment == "then" and day_meant(inquiry) and not inquiry.scope.as_of:
        return not best.statement.tells_of_the_past or bool(slots.by_span(inquiry, best))
    return plan.moment != "then" or bool(best.quantities and not best.statement.event_dates)


def _is_a_value(inquiry: Inquiry, candidate: Candidate) -> bool:
    """With no reader, a candidate may be a whole sentence."""
    return bool(inquiry.models.reader) or len(candidate.text) < len(candidate.statement.text) - 2


def stated(inquiry: Inquiry, candidate: Candidate) -> Answer:
    hit = candidate.statement.hit
    if not _is_a_value(inquiry, candidate):
        return Answer(quoted(inquiry, hit), sources=[hit])
    return worded(inquiry, [Value(_completed(inquiry, candidate), hit, hit.date)])


def _rivals_over_time(inquiry: Inquiry, candidates: Sequence[Candidate]) -> list[Value]:
    """The best span of each conversation that rivals the best of all, oldest first, without repeats."""
    best = candidates[0]
    by_conversation = {each.passage.hit.conversation: each for each in reversed(candidates)}
    rivals = [each for each in by_conversation.values() if each is best or _rivals(each, best)]
    history: list[Candidate] = []
    for each in sorted(rivals, key=lambda each: inquiry.time_of(each.passage.hit)):
        if history and each.repeats(history[-1]):
            each = max(each, history.pop(), key=lambda repeat: repeat.score)
        history.append(each)
    return [value_of(each.statement, _completed(inquiry, each)) for each in history]


def _rivals(other: Candidate, best: Candidate) -> bool:
    mine, theirs = best.features, other.features
    return (
        other.score > best.score - _RIVAL_WITHIN
        and other.margin > 0
        and other.passage.hit.speaker == best.passage.hit.speaker
        and bool(other.quantities) == bool(best.quantities)
        and theirs["passage coverage"] >= mine["passage coverage"] - 0.3
        and all(
            theirs[flaw] <= mine[flaw]
            for flaw in ("misfits", "unreal", "empty", "negated", "of another", "verb")
        )
    )


def _completed(inquiry: Inquiry, candidate: Candidate) -> str:
    """A figure comes with its unit and rate, and a role ("the plumber") gives way to a name."""
    plan, text = inquiry.plan, candidate.text
    if candidate.quantities and text.endswith((last := candidate.quantities[-1]).text):
        fuller = candidate.statement.with_unit(last)
        if set(terms(fuller.removeprefix(last.text))[-1:]).isdisjoint(terms(plan.core)):
            return text.removesuffix(last.text) + fuller
    if not inquiry.is_owner(candidate.passage.hit.speaker) and not candidate.passage.is_reply:
        return re.sub(r"^[Mm]y ", "", text)
    if (
        plan.expects == "person"
        and inquiry.stages.graph
        and (role := re.fullmatch(r"(?:[Tt]he |[Oo]ur )?(?![Mm]y )([A-Za-z][a-z ]+)", text))
    ):
        holder = inquiry.graph.entity(f"the {role[1]}")
        return holder.name if holder and holder.name.istitle() else text
    return text


def _worth_reading(plan: Plan, passages: Sequence[Passage], count: int) -> list[Passage]:
    """Replies are long and seldom about the user, so one is read only if it ranks high."""
    if plan.kind == "reply":
        return list(passages[:count])
    reply = next((passage for passage in passages[:2] if passage.is_reply), None)
    return [passage for passage in passages if not passage.is_reply or passage is reply][:count]
