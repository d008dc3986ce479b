"""One fact or a list of them, read out of the best passages."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memcli.answer import slots
from memcli.answer.inquiry import Inquiry
from memcli.answer.quantities import TIME
from memcli.answer.spans import Candidate, fits, read
from memcli.answer.statements import Passage
from memcli.answer.support import is_supported, support_features
from memcli.answer.wording import bullets, dated, listed, quoted, refusal, second_person, sentence
from memcli.dates import format_date
from memcli.recall.plan import Plan
from memcli.records import Answer

_READ = 5
_READ_FOR_A_LIST = 9
_CONSIDERED = 10
# In the scorer's units: how far behind the best span another value of the same slot, or item, may be.
_RIVAL_WITHIN = 2.0
_ITEM_WITHIN = 1.2
_MOST_ITEMS = 6
_RECORD = re.compile(
    r"\b(?:personal (?:best|record)|pb|(?:best|highest|lowest|fastest|longest|top) (?:\w+ )?(?:time|score|run|result))\b",
    re.I,
)


def fact(inquiry: Inquiry) -> Answer:
    if answer := slots.by_question(inquiry):
        return answer
    candidates = supported_spans(inquiry, inquiry.plan)
    if not candidates:
        return refusal(inquiry)
    if not inquiry.stages.typed:
        return stated(inquiry, candidates[0])
    if answer := slots.by_span(inquiry, candidates[0]):
        return answer
    return stated(inquiry, *at_the_moment_meant(inquiry, candidates))


def items(inquiry: Inquiry) -> Answer:
    candidates = supported_spans(inquiry, inquiry.plan, _READ_FOR_A_LIST)
    if not candidates:
        return slots.members(inquiry) or refusal(inquiry)
    chosen = _distinct([each for each in candidates if each.score > candidates[0].score - _ITEM_WITHIN])
    if len(chosen) == 1:
        return stated(inquiry, chosen[0])
    names = [each.text for each in chosen[:_MOST_ITEMS]]
    sources = [each.statement.hit for each in chosen[:_MOST_ITEMS]]
    quotes = bullets(
        dated(inquiry, hit) for hit in sorted(set(sources), key=lambda hit: (hit.date, hit.line))
    )
    return Answer(f"{sentence(second_person(listed(names)))}\n{quotes}", ", ".join(names), sources=sources)


def supported_spans(inquiry: Inquiry, plan: Plan, count: int = _READ) -> list[Candidate]:
    """The candidates, best first, or none if the best does not bear the question out."""
    passages = inquiry.search(plan, max(count, _CONSIDERED))
    candidates = read(inquiry, plan, _worth_reading(plan, passages, count)) if passages else []
    if not candidates:
        return []
    best = candidates[0]
    features = support_features(inquiry, plan, best.statement, passages) | {
        "margin": best.features["margin"],
        "best margin": max(each.features["margin"] for each in candidates),
        "misfits": best.features["misfits"],
        "empty": best.features["empty"],
        "in period": best.features["in period"],
        "of a reply": float(plan.kind == "reply"),
        "open question": float(plan.kind == "list" or plan.expects in ("reason", "manner")),
    }
    return candidates if is_supported(inquiry, "span support", features) else []


def stated(inquiry: Inquiry, chosen: Candidate, other: Candidate | None = None) -> Answer:
    """`other` is the value that `chosen` replaced, or the one that has replaced it."""
    hit = chosen.statement.hit
    if not inquiry.models.reader and len(chosen.text) > len(hit.text) - 3:
        return Answer(quoted(inquiry, hit), sources=[hit])
    value = chosen.text
    said = second_person(value) if inquiry.is_owner(hit.speaker) else value
    lines, sources = [sentence(said), quoted(inquiry, hit)], [hit]
    if other:
        then = other.statement.hit
        lines.append(
            f"{'Earlier' if then.date <= hit.date else 'Later'} ({format_date(then.date)}): {other.text}."
        )
        sources.append(then)
        inquiry.computed.append(
            f"On {format_date(hit.date)} it was {value}; on {format_date(then.date)}, {other.text}."
        )
    return Answer("\n".join(lines), value, sources=sources)


def at_the_moment_meant(
    inquiry: Inquiry, candidates: Sequence[Candidate]
) -> tuple[Candidate, Candidate | None]:
    """Among values of the same thing said at different times: the one asked for, and its neighbour."""
    plan, best = inquiry.plan, candidates[0]
    history = values_over_time(inquiry, candidates)
    if len(history) < 2:
        return best, None
    if _RECORD.search(plan.core) and all(each.quantities for each in history):
        history.sort(key=lambda each: each.quantities[0].value, reverse=_less_is_better(plan, best))
    until = inquiry.scope.as_of or (plan.period.end if plan.period and plan.moment == "then" else None)
    if until:
        so_far = [each for each in history if each.statement.day <= until]
        is_event = best.statement.tells_of_the_past and not inquiry.scope.as_of
        return (best, None) if is_event or not so_far else (so_far[-1], None)
    if plan.moment == "previous":
        return (best, None) if _speaks_of_before(best) else (history[-2], history[-1])
    if plan.moment == "first":
        return history[0], history[-1]
    if plan.moment == "now" or best.quantities:
        return history[-1], history[-2]
    return best, None


def values_over_time(inquiry: Inquiry, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best span of each conversation that rivals the best of all, oldest first, without repeats."""
    best = candidates[0]
    by_conversation = {each.passage.hit.conversation: each for each in reversed(candidates)}
    rivals = [each for each in by_conversation.values() if each is best or _rivals(inquiry, each, best)]
    history: list[Candidate] = []
    for each in sorted(rivals, key=lambda each: inquiry.said_at(each.passage)):
        if history and each.repeats(history[-1]):
            each = max(each, history.pop(), key=lambda repeat: repeat.score)
        history.append(each)
    return history


def _rivals(inquiry: Inquiry, other: Candidate, best: Candidate) -> bool:
    return (
        other.score > best.score - _RIVAL_WITHIN
        and other.margin > 0
        and other.passage.hit.speaker == best.passage.hit.speaker
        and bool(other.quantities) == bool(best.quantities)
        and fits(other, inquiry.plan.expects) is not False
        and other.features["passage coverage"] >= best.features["passage coverage"] - 0.3
        and not (other.features["unreal"] > best.features["unreal"] or other.features["empty"])
    )


def _less_is_better(plan: Plan, best: Candidate) -> bool:
    if re.search(r"(?i)\b(?:highest|longest|most)\b", plan.core):
        return False
    return best.quantities[0].unit == TIME or bool(re.search(r"(?i)\b(?:lowest|fastest)\b", plan.core))


def _speaks_of_before(candidate: Candidate) -> bool:
    before = candidate.statement.text[: candidate.offset]
    return bool(re.search(r"(?i)\b(?:used to|previous\w*|former\w*|from|old)\b(?:\W+\w+){0,5}\W*$", before))


def _worth_reading(plan: Plan, passages: Sequence[Passage], count: int) -> list[Passage]:
    """Replies are long and seldom about the user, so one is read only if it ranks high."""
    if plan.kind == "reply":
        return list(passages[:count])
    reply = next((passage for passage in passages[:2] if passage.is_reply), None)
    return [passage for passage in passages if not passage.is_reply or passage is reply][:count]


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for each in candidates:
        overlaps = any(
            each.passage is other.passage and each.start < other.end and other.start < each.end
            for other in kept
        )
        if not overlaps and not any(map(each.repeats, kept)):
            kept.append(each)
    return kept
