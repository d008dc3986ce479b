"""Finds the sentence that tells of an event, and the days on which it happened."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import days_outside, one_day
from memcli.answer.quantities import TIME
from memcli.answer.scorer import Judgement, score
from memcli.answer.slots import begins_what_is_asked
from memcli.answer.statements import Passage, Statement
from memcli.answer.support import is_ruled_out, is_supported, support_features
from memcli.dates import DatePhrase, describe_period, format_date
from memcli.recall.plan import Plan
from memcli.records import Hit, Period, Precision
from memcli.terms import terms

_PASSAGES = 8
_SENTENCES = 14
_UNRELATED = -9.0
_MOST_OF_IT = 0.75
_RELEVANCE_WITHIN = 4.0
_COVERAGE_WITHIN = 0.6
_DEPTH_FOR_A_PART = 12
_NAMED_BY_GRAPH = 2.0
_BEGINNING = re.compile(
    r"\b(?:start|beg[aiu]n|first|g[eo]t|join|adopt|mov|t(?:ake|ook) up|since|met|meet)", re.I
)
_CALLED_OFF = re.compile(
    r"\b(?:decided (?:against|not)|cancel\w*|call(?:ed)? off|fell through|not \w+ing .*after all)\b", re.I
)
_JUST = re.compile(r"\b(?:just|today|finally|recently)\b", re.IGNORECASE)


@dataclass(eq=False)
class Event:
    statement: Statement
    days: Period
    phrase: DatePhrase | None = None
    """The words that date it, if any do."""
    dated_by: Statement | None = None
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0.0

    @property
    def day(self) -> dt.date:
        """One day to count with: the middle of its days."""
        start, end = self.days.start or self.statement.said, self.days.end or self.statement.said
        if start <= self.statement.said < end and self.statement.tells_of_the_past:
            end = self.statement.said
        return start + (end - start) / 2

    @property
    def is_exact(self) -> bool:
        return self.days.start == self.days.end and not (self.phrase and self.phrase.approximate)

    @property
    def sources(self) -> list[Hit]:
        return list(dict.fromkeys(each.hit for each in (self.statement, self.dated_by) if each))

    @property
    def value(self) -> str:
        """No more precise than the words were."""
        if week := self._week():
            return week
        return iso(self.day, self._precision())

    @property
    def words(self) -> str:
        """As it reads after a verb: "on 14 March 2026", "in March 2026"."""
        if week := self._week():
            return f"{'in' if week.startswith('the week ') else 'on'} {week}"
        precision = self._precision()
        if precision != "day":
            return f"in {format_date(self.day, precision)}"
        if self.days.start != self.days.end:
            return describe_period(self.days)
        return f"{'on' if self.is_exact else 'around'} {format_date(self.day)}"

    def _precision(self) -> Precision:
        length = (self.days.end - self.days.start).days if self.days.start and self.days.end else 0
        return "year" if length > 130 else "month" if length > 7 else self.days.precision

    def _week(self) -> str | None:
        """A week has no date of its own, so it is told by the day from which it was counted."""
        unit = self.phrase and re.search(r"\bweek(?:end)?\b", self.phrase.text.lower())
        said, start, end = self.statement.said, self.days.start, self.days.end
        if not unit or not start or not end or start == end:
            return None
        side = "before" if end < said else "after" if start > said else "of"
        side = "of" if self.phrase and self.phrase.text.lower().startswith("this") else side
        return f"the {unit[0]} {side} {format_date(said)}"


def iso(day: dt.date, precision: Precision) -> str:
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[precision]]


def locate(inquiry: Inquiry, plan: Plan, *, besides: Sequence[Event] = ()) -> Event | None:
    """The event that `plan` is about, unless the evidence does not bear it out."""
    depth = None if plan is inquiry.plan else _DEPTH_FOR_A_PART
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE if depth else None, depth=depth)
    statements = _likeliest(inquiry, plan, [passage for passage in passages if not passage.is_reply])
    denials = [each for each in statements if _denies(plan, each)]
    statements = [each for each in statements if each not in denials]
    events = []
    for statement, relevance in _contenders(inquiry, plan, statements):
        shared = _of_statement(inquiry, plan, statement, passages[0]) | {"relevance": relevance / 10}
        is_named = begins_what_is_asked(inquiry, plan, statement.hit)
        for event in _datings(plan, statement):
            event.features |= shared | _of_days(plan, event)
            event.score = score("event", event.features) + _NAMED_BY_GRAPH * is_named
            events.append(event)
    taken = {
        (other.statement.hit.path, other.statement.hit.line, other.statement.text, other.days)
        for other in besides
    }
    events = [
        e
        for e in events
        if (e.statement.hit.path, e.statement.hit.line, e.statement.text, e.days) not in taken
    ]
    if not events:
        return None
    events.sort(key=lambda event: -event.score)
    inquiry.judgements.append(Judgement("event", [(event.value, event.features) for event in events]))
    inquiry.steps += [f"event {e.score:.2f}: {e.value}, “{e.statement.text[:90]}”" for e in events[:3]]
    best = events[0]
    if _never_happened(inquiry, plan, best, denials):
        inquiry.steps.append("that was planned, supposed or denied, and nothing says that it happened")
        return None
    if is_ruled_out(inquiry, plan, best.statement):
        return None
    features = support_features(inquiry, plan, best.statement, passages) | {
        "sentence relevance": best.features["relevance"],
        "unreal": best.features["unreal"],
        "dated": float(best.phrase is not None),
        "of a part": float(depth is not None),
    }
    return _as_corrected(inquiry, best) if is_supported(inquiry, "event support", features) else None


def _denies(plan: Plan, statement: Statement) -> bool:
    """Whether it says that what the question takes to have happened did not."""
    if (
        plan.moment != "then"
        or plan.looks_ahead
        or "not" in terms(plan.core)
        or _CALLED_OFF.search(plan.core)
    ):
        return False
    return statement.denies(plan.words) or bool(_CALLED_OFF.search(statement.text))


def _never_happened(inquiry: Inquiry, plan: Plan, event: Event, denials: Sequence[Statement]) -> bool:
    """A plan for a day that has since gone by, and that nothing took back, is taken to have been kept."""
    share = event.features["sentence coverage"]
    if not share and event.features["relevance"] * 10 < _UNRELATED and plan.words:
        return True
    if plan.moment != "then" or plan.looks_ahead:
        return False
    is_planned = event.features["unreal"] or event.day > event.statement.said
    denied = max((inquiry.coverage(plan.words, each.terms) for each in denials), default=0.0)
    if denied > _MOST_OF_IT and (is_planned or denied > share):
        return True
    if event.day > max(inquiry.today, event.statement.said):
        return inquiry.plan.kind in ("when", "ago")
    return bool(is_planned and not event.phrase and share > _MOST_OF_IT)


def as_told(statement: Statement, plan: Plan) -> Event:
    """The event of one sentence, dated by the phrase nearest to the question's words."""
    own = [event for event in _datings(plan, statement) if event.features.get("own date")]
    return min(
        own, key=lambda event: event.features["distance"], default=Event(statement, one_day(statement.said))
    )


def _likeliest(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> list[Statement]:
    def promise(statement: Statement) -> float:
        place = passages.index(statement.passage)
        return (
            inquiry.coverage(plan.words, statement.terms) + 0.3 * bool(statement.event_dates) - 0.04 * place
        )

    own = (each for passage in passages for each in passage.statements if each.is_evidence)
    return sorted(own, key=promise, reverse=True)[:_SENTENCES]


def _contenders(
    inquiry: Inquiry, plan: Plan, statements: Sequence[Statement]
) -> list[tuple[Statement, float]]:
    """However well it is dated, a sentence must match about as well as the best, in meaning or in words."""
    relevances = inquiry.relevance(plan, statements)
    shares = [inquiry.coverage(plan.words, statement.terms) for statement in statements]
    return [
        (statement, relevance)
        for statement, relevance, share in zip(statements, relevances, shares, strict=True)
        if relevance > max(relevances) - _RELEVANCE_WITHIN or share > max(shares) * _COVERAGE_WITHIN
    ]


def _datings(plan: Plan, statement: Statement) -> Iterator[Event]:
    """Each way to date it: by its own words, by a neighbour's, or by the day on which it was said."""
    places = statement.places_of(plan.words)
    # In "the Easter concert on 3 April", the holiday is part of the event's name.
    unasked = [phrase for phrase in statement.event_dates if phrase.text.lower() not in plan.core.lower()]
    for phrase in unasked or statement.event_dates:
        distance = min((abs(phrase.start - place) for place in places), default=60)
        same_clause = any(statement.clause_at(place) is statement.clause_at(phrase.start) for place in places)
        features = {"own date": 1.0, "distance": min(distance, 150) / 100, "same clause": float(same_clause)}
        yield Event(statement, phrase.anchor, phrase, features=features)
    for quantity in statement.quantities:
        if (
            quantity.unit == TIME
            and quantity.value >= 7
            and re.search(r"(?:for|been) (?:\w+ )?$", statement.text[: quantity.start])
        ):
            features = {"lasted": 1.0, "lasted, as asked": float(bool(_BEGINNING.search(plan.core)))}
            yield Event(
                statement, _begun(statement.said, quantity.value, quantity.nouns[0]), features=features
            )
    if statement.event_dates:
        return
    siblings = statement.passage.statements
    for other in siblings:
        gap = siblings.index(statement) - siblings.index(other)
        for phrase in other.event_dates[:1]:
            features = {
                "nearby date": 1.0,
                "sentences apart": min(abs(gap), 4) / 4,
                "date follows": float(gap < 0),
            }
            yield Event(statement, phrase.anchor, phrase, other, features)
    yield Event(
        statement, one_day(statement.said), features={"just now": float(bool(_JUST.search(statement.text)))}
    )


def _begun(said: dt.date, days: float, unit: str) -> Period:
    day = dt.date.fromordinal(max(said.toordinal() - round(days), 1))
    return Period(day, day, "year" if unit in ("year", "decade") else "month" if unit == "month" else "day")


def _of_statement(inquiry: Inquiry, plan: Plan, statement: Statement, first: Passage) -> dict[str, float]:
    passage = statement.passage
    return {
        "passage relevance": inquiry.passage_relevance(plan, passage) / 10,
        "passage behind": min(first.hit.score - passage.hit.score, 15) / 10,
        "sentence coverage": inquiry.coverage(plan.words, statement.terms),
        "passage coverage": inquiry.coverage(plan.words, passage.terms),
        "by subject": float(inquiry.is_by_subject(passage.hit)),
        "past": float(statement.tells_of_the_past and not plan.looks_ahead),
        "in a question": float(statement.is_question),
        "denied": float(statement.denies(plan.words)),
    }


def _of_days(plan: Plan, event: Event) -> dict[str, float]:
    ahead = event.day > event.statement.said
    happened = plan.moment == "then" and not plan.looks_ahead
    return {
        "unreal": float(happened and event.statement.only_supposes(plan.words)),
        "wrong side": float(happened and ahead),
        "ahead, as asked": float(ahead and not happened),
        "in period": float(plan.period is not None and days_outside(event.days, plan.period) < 4),
        "exact": float(event.phrase is not None and event.is_exact),
        "calendar date": float(event.phrase is not None and not event.phrase.relative),
    }


def _as_corrected(inquiry: Inquiry, event: Event) -> Event:
    """A date that the user set for the fact of this sentence wins over the sentence's own."""
    hit = event.statement.hit
    for fact in inquiry.facts_at(hit):
        if fact.confirmed and fact.dated and any(support.quote == hit.text for support in fact.supports):
            return Event(event.statement, Period(fact.date, fact.date, fact.precision))
    return event
