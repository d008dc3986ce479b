"""Answers from the graph's timelines, which know what is current and honour the user's corrections."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence

from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.spans import Candidate
from memcli.answer.wording import bullets, sentence
from memcli.dates import format_date
from memcli.extract.relations import RELATIONS
from memcli.graph import Fact
from memcli.graph.views import UNTRUE
from memcli.recall.kinds import Expected
from memcli.records import OWNER, USER, Answer, Period
from memcli.terms import FUNCTION_WORDS, terms

_NUMERIC = ("money", "count", "quantity", "duration", "frequency", "percent", "age", "number")
_VALUE_TYPES: dict[Expected, tuple[str, ...]] = {
    "person": ("person", "organisation", "name"),
    "place": ("place", "organisation", "name", "location"),
    "money": ("money",),
    "percent": ("percent",),
    "number": _NUMERIC,
    "duration": ("duration", "frequency"),
    "frequency": ("frequency", "weekday"),
    "clock": ("time",),
    "weekday": ("weekday",),
    "date": ("date", "weekday", "time"),
    "reason": (),
    "manner": (),
}


def by_question(inquiry: Inquiry) -> Answer | None:
    """If the question names a slot, and nothing that the slot does not account for."""
    states = [
        fact
        for fact in _facts_about_subject(inquiry)
        if fact.kind == "state" and _is_asked_for(inquiry, fact)
    ]
    if not states:
        return None
    best = max(states, key=lambda fact: (_named_share(inquiry, fact), fact.status == "current", fact.date))
    return _from_history(inquiry, best)


def by_span(inquiry: Inquiry, candidate: Candidate) -> Answer | None:
    """If the span that the reader chose is one value of a slot that has had others."""
    if not inquiry.stages.graph:
        return None
    hit = candidate.statement.hit
    for fact in inquiry.graph.facts_in(hit.conversation, hit.turn):
        value = _content(fact.value)
        if fact.kind == "state" and value and (value <= candidate.key or candidate.key <= value):
            if fact.status != "current" or len(inquiry.graph.history(fact)) > 1:
                return _from_history(inquiry, fact)
    return None


def members(inquiry: Inquiry) -> Answer | None:
    """The members of a set that the question names, such as what the user is allergic to."""
    facts = [
        f
        for f in _facts_about_subject(inquiry)
        if f.kind == "set" and f.status == "current" and _is_asked_for(inquiry, f)
    ]
    if not facts:
        return None
    sources = [hit for fact in facts for hit in inquiry.graph.sources(fact, 1)]
    return Answer(
        bullets(fact.text for fact in facts), ", ".join(fact.value for fact in facts), sources=sources
    )


def _facts_about_subject(inquiry: Inquiry) -> list[Fact]:
    plan, scope = inquiry.plan, inquiry.scope
    if not inquiry.stages.graph or not inquiry.stages.typed or plan.kind == "reply" or not plan.words:
        return []
    subjects = [entity.key for entity in plan.entities] + [
        OWNER if plan.subject in (USER, None) else plan.subject or ""
    ]
    facts = (
        fact
        for subject in dict.fromkeys(subjects)
        for fact in inquiry.graph.facts(subject, space=scope.space, history=True, known_at=scope.known_at)
    )
    return [
        fact for fact in facts if not fact.negated and fact.status not in UNTRUE and _in_scope(inquiry, fact)
    ]


def _in_scope(inquiry: Inquiry, fact: Fact) -> bool:
    scope = inquiry.scope
    known = not scope.known_at or any(support.learned.date() <= scope.known_at for support in fact.supports)
    return known and any(support.said.date() in Period(scope.since, scope.until) for support in fact.supports)


def _is_asked_for(inquiry: Inquiry, fact: Fact) -> bool:
    plan = inquiry.plan
    if plan.expects in _VALUE_TYPES and fact.value_type not in _VALUE_TYPES[plan.expects]:
        return False
    slot = _slot_terms(fact)
    subject = _content(
        " ".join([fact.subject, *(name for e in plan.entities if e.key == fact.entity for name in e.aliases)])
    )
    if not any(is_among(word, slot) for word in plan.words) or _content(fact.value) <= _content(plan.core):
        return False
    unexplained = [word for word in plan.words if not is_among(word, slot | subject)]
    return all(word.part == "sought" and _named_share(inquiry, fact) == 1 for word in unexplained) and (
        _named_share(inquiry, fact) >= 0.5
    )


def _slot_terms(fact: Fact) -> frozenset[str]:
    relation = RELATIONS.get(fact.attribute)
    return _content(f"{fact.attribute} {relation.synonyms if relation else ''}")


def _named_share(inquiry: Inquiry, fact: Fact) -> float:
    """How much of the slot's name, in its closest wording, the question uses."""
    relation = RELATIONS.get(fact.attribute)
    wordings = map(_content, [fact.attribute, *(relation.synonyms.split(",") if relation else ())])
    asked = _content(inquiry.plan.core)
    return max((len(wording & asked) / len(wording) for wording in wordings if wording), default=0.0)


def _content(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - FUNCTION_WORDS


def _from_history(inquiry: Inquiry, fact: Fact) -> Answer | None:
    plan = inquiry.plan
    history = [
        f
        for f in inquiry.graph.history(fact)
        if f.status not in UNTRUE and not f.negated and _in_scope(inquiry, f)
    ]
    if not history:
        return None
    inquiry.steps.append(
        f"timeline of {fact.subject}, {fact.attribute}: " + "; ".join(f"{f.date} {f.value}" for f in history)
    )
    latest = history[-1]
    if day := inquiry.scope.as_of or (plan.period.end if plan.period and plan.moment == "then" else None):
        chosen = _held_on(history, day)
    elif plan.moment == "previous":
        chosen = latest if latest.status == "ended" else history[-2] if history[1:] else None
    elif plan.moment == "first":
        chosen = history[0]
    elif latest.status == "ended" and plan.moment == "now":
        return _no_longer(inquiry, latest)
    else:
        chosen = latest
    return _worded(inquiry, chosen, history) if chosen else _former(inquiry, history[0])


def _held_on(history: Sequence[Fact], day: dt.date) -> Fact | None:
    """A value that was only mentioned, with no word of its beginning, may have held before then too."""
    begun = [fact for fact in history if fact.date <= day]
    return begun[-1] if begun else None if history[0].dated or history[0].previous else history[0]


def _former(inquiry: Inquiry, fact: Fact) -> Answer | None:
    """The value before the first on record, where the sentence that replaced it names it."""
    if not fact.previous:
        return None
    text = f"{sentence(fact.previous)} It gave way to {fact.value} {_beginning(fact, 'on')}."
    inquiry.computed.append(text)
    return Answer(text, fact.previous, sources=inquiry.graph.sources(fact, 1))


def _no_longer(inquiry: Inquiry, fact: Fact) -> Answer:
    ended = f" until {format_date(fact.ended)}" if fact.ended else ""
    text = f"I don't have a current one. {fact.text}{ended}."
    return Answer(text, abstained=True, nearest=inquiry.graph.sources(fact, 1))


def _worded(inquiry: Inquiry, fact: Fact, history: Sequence[Fact]) -> Answer:
    position = history.index(fact)
    earlier, later = history[:position][-1:], history[position + 1 :][-1:]
    former = earlier[0].value if earlier else fact.previous
    if later:
        beside = [f"now {later[0].value}, {_beginning(later[0], 'since')}"]
    else:
        beside = [_beginning(fact, "since"), *([f"before that, {former}"] if former else [])]
    text = f"{fact.text} ({'; '.join(beside)})."
    if fact.disputed:
        text += " Your sources disagree about this; `mem review` shows both."
    inquiry.computed.append(text)
    sources = [hit for each in (fact, *(later or earlier)) for hit in inquiry.graph.sources(each, 1)]
    return Answer(text, fact.value, sources=sources)


def _beginning(fact: Fact, preposition: str) -> str:
    day = format_date(fact.date, fact.precision)
    if not fact.dated:
        return f"as of {day}"
    return f"{'in' if preposition == 'on' and fact.precision != 'day' else preposition} {day}"
