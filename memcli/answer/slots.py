"""The graph's timelines, which know what is current and honour the user's corrections."""

from __future__ import annotations

from memcli.answer.candidates import Candidate
from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.known import content, wordings
from memcli.answer.values import Value
from memcli.answer.wording import bullets, sentence
from memcli.extract.relations import RELATIONS
from memcli.graph import Fact
from memcli.graph.views import STANDING, UNTRUE
from memcli.recall.kinds import Expected
from memcli.recall.plan import Plan
from memcli.records import OWNER, USER, Answer, ClaimKind, Hit, Period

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
_LEAST_NAMED = 0.5
_MOST_MEMBERS = 12


def by_question(inquiry: Inquiry) -> list[Value]:
    """The history of the slot that the question names, if it names nothing else."""
    states = _asked_for(inquiry, "state")
    best = max(states, key=lambda f: (_named_share(inquiry, f), f.status == "current", f.date), default=None)
    return _history(inquiry, best) if best else []


def by_span(inquiry: Inquiry, candidate: Candidate) -> list[Value]:
    """The history of the slot of which the reader's span is one value, if it has had others."""
    hit = candidate.statement.hit
    for fact in inquiry.facts_at(hit):
        for value in map(content, (fact.value, fact.previous or "")):
            is_its_value = value and candidate.key and (value <= candidate.key or candidate.key <= value)
            is_anothers = (
                inquiry.plan.is_about_oneself and fact.entity != OWNER and inquiry.plan.subject == USER
            )
            if fact.kind == "state" and is_its_value and not is_anothers:
                history = _history(inquiry, fact)
                return history if history[1:] or fact.previous or fact.status != "current" else []
    return []


def begins_what_is_asked(inquiry: Inquiry, plan: Plan, hit: Hit) -> bool:
    """Whether the sentence begins a common state that the question's words name and no more: a bare "when
    did I move?" means house, and not a bank account."""
    facts = inquiry.facts_at(hit) if plan.words else []
    return any(
        all(is_among(word, content(" ".join(wordings(fact.attribute)))) for word in plan.words)
        for fact in facts
        if fact.changed and fact.attribute in RELATIONS and fact.quote == hit.text
        if (fact.entity == OWNER) == (plan.subject == USER)
    )


def members(inquiry: Inquiry) -> Answer | None:
    """The members of a set that the question names, such as the user's allergies or plans."""
    named = [*_asked_for(inquiry, "set"), *_asked_for(inquiry, "plan")]
    facts = [fact for fact in named if fact.status in STANDING][:_MOST_MEMBERS]
    if not facts:
        return None
    text = bullets(fact.text for fact in facts) if facts[1:] else sentence(facts[0].text)
    sources = [hit for fact in facts for hit in inquiry.graph.sources(fact, 1)]
    return Answer(text, ", ".join(fact.value for fact in facts), sources=sources)


def _asked_for(inquiry: Inquiry, kind: ClaimKind) -> list[Fact]:
    plan, scope = inquiry.plan, inquiry.scope
    if not inquiry.stages.graph or not inquiry.stages.typed or plan.kind == "reply" or not plan.words:
        return []
    speaker = OWNER if plan.subject in (USER, None) else plan.subject
    return [
        fact
        for subject in dict.fromkeys([*(entity.key for entity in plan.entities), speaker])
        for fact in inquiry.graph.facts(
            subject, kind=kind, space=scope.space, history=True, known_at=scope.known_at
        )
        if _counts(inquiry, fact) and _is_named(inquiry, fact)
    ]


def _counts(inquiry: Inquiry, fact: Fact) -> bool:
    scope = inquiry.scope
    return not (fact.negated or fact.status in UNTRUE) and any(
        support.said.date() in Period(scope.since, scope.until)
        and support.learned.date() in Period(None, scope.known_at)
        for support in fact.supports
    )


def _is_named(inquiry: Inquiry, fact: Fact) -> bool:
    plan = inquiry.plan
    if plan.expects in _VALUE_TYPES and fact.value_type not in _VALUE_TYPES[plan.expects]:
        return False
    aliases = (alias for entity in plan.entities if entity.key == fact.entity for alias in entity.aliases)
    named = content(" ".join([fact.subject, *aliases, *wordings(fact.attribute)]))
    return (
        all(is_among(word, named) for word in plan.words)
        and _named_share(inquiry, fact) >= _LEAST_NAMED
        and not content(fact.value) <= content(plan.core)
    )


def _named_share(inquiry: Inquiry, fact: Fact) -> float:
    """How much of the slot's name, in its closest wording, the question uses."""
    asked = content(inquiry.plan.core)
    return max(
        (len(words & asked) / len(words) for words in map(content, wordings(fact.attribute)) if words),
        default=0,
    )


def _history(inquiry: Inquiry, fact: Fact) -> list[Value]:
    return [
        Value(each.value, hit, each.date, each.dated, each.precision, each)
        for each in inquiry.graph.history(fact)
        if _counts(inquiry, each)
        for hit in inquiry.graph.sources(each, 1)
    ]
