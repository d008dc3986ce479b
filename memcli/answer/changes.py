"""What changed, and what is new with someone."""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import replace

from memcli.answer import prose
from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.dates import describe_period
from memcli.graph import format_changes
from memcli.recall.plan import ABOUT_CHANGE
from memcli.records import USER, Answer, Change, Period
from memcli.terms import terms

_CLOSEST = 1
_LATELY = dt.timedelta(days=90)


def changes(inquiry: Inquiry) -> Answer:
    plan, scope = inquiry.plan, inquiry.scope
    period = _period(inquiry)
    space = scope.space or next(iter(plan.spaces), None)
    about = next((entity.name for entity in plan.entities), None if plan.subject == USER else plan.subject)
    found = inquiry.graph.changes(period.start, period.end, about=about, space=space, known_at=scope.known_at)
    understood = frozenset(terms(f"{ABOUT_CHANGE} {space or ''}"))
    topic = {term for word in plan.words for term in word.terms} - understood if not about else set()
    if topic:
        turns = {
            (each.hit.conversation, each.hit.turn) for each in inquiry.search(plan, _CLOSEST, roles=PEOPLE)
        }
        named = [change for change in found if topic.intersection(terms(_words_of(change)))]
        found = named or [c for c in found if any((hit.conversation, hit.turn) in turns for hit in c.sources)]
    inquiry.steps.append(
        f"changes {describe_period(period)}, about {about or ' '.join(topic) or 'anything'}: {len(found)}"
    )
    if not found and (topic or about):
        return _without_changes(inquiry, period)
    inquiry.computed += [change.text for change in found]
    sources = list(dict.fromkeys(hit for change in found for hit in change.sources))
    return Answer(format_changes(found, period), sources=sources, changes=found)


def _period(inquiry: Inquiry) -> Period:
    """The user's flags win over the question's words."""
    plan, scope = inquiry.plan, inquiry.scope
    lately = re.search(r"(?i)\b(?:lately|recent(?:ly)?)\b", plan.question)
    named = plan.period or Period(inquiry.today - _LATELY if lately else None, None)
    return Period(scope.since or named.start, scope.until or scope.as_of or named.end, named.precision)


def _words_of(change: Change) -> str:
    return " ".join(
        [change.text, change.attribute, change.space or "", *(hit.text for hit in change.sources)]
    )


def _without_changes(inquiry: Inquiry, period: Period) -> Answer:
    """News need not be a change, so what was said of the subject in the period is the next best thing."""

    inquiry.scope = replace(inquiry.scope, since=period.start, until=period.end)
    told = prose.story(inquiry)
    heading = format_changes([], period)
    return replace(told, text=heading if told.abstained else f"{heading} This was said:\n{told.text}")
