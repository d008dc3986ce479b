"""The values that one thing has had, from the graph or the reader, and the one that is meant."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.answer.inquiry import Inquiry
from memcli.answer.quantities import TIME, Quantity, find_quantities
from memcli.answer.wording import quoted, second_person, sentence
from memcli.dates import format_date
from memcli.graph import Fact
from memcli.recall.plan import Plan
from memcli.records import Answer, Hit, Precision

_RECORD = re.compile(
    r"\b(?:personal (?:best|record)|pb"
    r"|(?:best|highest|lowest|fastest|longest|top) (?:\w+ )?(?:time|score|run|result))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    source: Hit
    day: dt.date
    """When it began if `dated`; otherwise, when it was first said."""
    dated: bool = False
    precision: Precision = "day"
    fact: Fact | None = None

    @property
    def quantity(self) -> Quantity | None:
        return next(iter(find_quantities(self.text)), None)

    @property
    def since(self) -> str:
        return f"{'since' if self.dated else 'as of'} {format_date(self.day, self.precision)}"


def day_meant(inquiry: Inquiry) -> dt.date | None:
    """The day whose value is asked for, if that is not today."""
    plan = inquiry.plan
    return inquiry.scope.as_of or (plan.period.end if plan.period and plan.moment == "then" else None)


def choose(inquiry: Inquiry, history: Sequence[Value]) -> Answer | None:
    """The answer from `history`, oldest first; `None` if it does not reach back to the time meant."""
    plan = inquiry.plan
    inquiry.steps.append("values: " + "; ".join(f"{each.day} {each.text}" for each in history))
    if day := day_meant(inquiry):
        begun = [each for each in history if each.day <= day]
        # A value that was only mentioned, with no word of its beginning, may have held before then too.
        if not begun and (history[0].dated or (history[0].fact and history[0].fact.previous)):
            return _former(inquiry, history[0])
        return worded(inquiry, history, max(len(begun) - 1, 0))
    if _RECORD.search(plan.core) and all(each.quantity for each in history):
        history = _records(plan, history)
    latest = history[-1].fact
    is_over = bool(latest and latest.status == "ended")
    if plan.moment == "previous" and not is_over:
        return worded(inquiry, history, len(history) - 2) if history[1:] else _former(inquiry, history[0])
    if latest and is_over and plan.moment == "now":
        until = f" until {format_date(latest.ended)}" if latest.ended else ""
        return Answer(
            f"I don't have a current one. {latest.text}{until}.", abstained=True, nearest=[history[-1].source]
        )
    return worded(inquiry, history, 0 if plan.moment == "first" else len(history) - 1)


def worded(inquiry: Inquiry, history: Sequence[Value], position: int = 0) -> Answer:
    """One value, with the one that replaced it, or else the one that it replaced, beside it."""
    value, fact = history[position], history[position].fact
    earlier, later = history[:position][-1:], history[position + 1 :][:1]
    former = earlier[0].text if earlier else fact.previous if fact else None
    beside = [f"later {each.text}, {each.since}" for each in later] or [f"before that, {former}"] * bool(
        former
    )
    if fact:
        text = f"{fact.text} ({'; '.join(beside if later else [value.since, *beside])})."
        text += " Your sources disagree about this; `mem review` shows both." * fact.disputed
    else:
        said = second_person(value.text) if inquiry.is_owner(value.source.speaker) else value.text
        text = sentence(f"{said} ({beside[0]})" if beside else said)
    if fact or beside:
        inquiry.computed.append(text)
    sources = list(dict.fromkeys(each.source for each in (value, *(later or earlier))))
    return Answer(text if fact else f"{text}\n{quoted(inquiry, value.source)}", value.text, sources=sources)


def _former(inquiry: Inquiry, value: Value) -> Answer | None:
    """The value before the first on record, where the sentence that replaced it names it."""
    if not value.fact or not value.fact.previous:
        return None
    text = sentence(f"{value.fact.previous} (later {value.text}, {value.since})")
    inquiry.computed.append(text)
    return Answer(text, value.fact.previous, sources=[value.source])


def _records(plan: Plan, history: Sequence[Value]) -> list[Value]:
    """Only the values that beat all before them."""
    amounts = [each.quantity for each in history if each.quantity]
    is_race = amounts[0].unit == TIME and not re.search(r"(?i)\b(?:highest|longest|most)\b", plan.core)
    sign = -1 if is_race or re.search(r"(?i)\b(?:lowest|fastest)\b", plan.core) else 1
    merits = [sign * amount.value for amount in amounts]
    return [each for n, each in enumerate(history) if all(merits[n] > before for before in merits[:n])]
