"""The other questions that must be asked on the way to answering one."""

from __future__ import annotations

import re
from dataclasses import replace

from memcli.recall.kinds import CHANGE
from memcli.recall.plan import Plan
from memcli.recall.words import words_of

_ACTION = re.compile(r"\bdid (.+?) (?:first|last|earlier|later|more|most)\b")
_PRONOUN = re.compile(r"\b(?:it|them)\b")
_ASKS_FOR_ALL = re.compile(
    r"\bhow many(?: different)?\b|^(?:list|name|count)(?: all)? (?:the|my|our)"
    r"|^what (?:is|was) the \w+(?: number)? of(?: the| my)?",
    re.IGNORECASE,
)
_IN_ORDER = re.compile(r",? (?:in (?:\w+ )?order|chronologically|from (?:earliest|first) to \w+)")
_MEASURES = frozenset(
    "size pattern patterns trajectory level levels score figure figures growth habits".split()
)


def for_event(plan: Plan, part: str) -> Plan:
    """One of the events compared, with what it leaves unsaid: the question's verb, or what "it" is."""
    if _PRONOUN.search(part):
        others = words_of(" ".join(other for other in plan.parts if other != part), plan.names)
        thing = " ".join(["the", *(word.text for word in others if word.part != "verb")])
        return replace(plan.about(_PRONOUN.sub(lambda _: thing, part, count=1)), moment="then")
    action = _ACTION.search(plan.core.partition(plan.parts[0])[0])
    event = f"{action[1]} {part}" if action else part
    return replace(plan.about(part), topic=event, core=event, moment="then")


def for_one_item(plan: Plan) -> Plan:
    """Asks for one of the things that `plan` counts, lists or orders."""
    if plan.asks_for_own:
        return replace(plan, core=f"Which {plan.sought}?")
    core = re.sub(r"(?i)\bhow many times\b", "What", _IN_ORDER.sub("", plan.core))
    return replace(plan, core=_ASKS_FOR_ALL.sub("Which", core))


def for_measure(plan: Plan) -> Plan:
    """Asks for the thing whose change `plan` asks about."""
    named = re.split(rf"(?i)\b(?:{CHANGE}|between|from|when|than)\b", plan.core)[0]
    ignored = plan.names | _MEASURES
    words = words_of(re.sub(r"\bthe [a-z]+'s\b", "", named), ignored) or words_of(plan.core, ignored)
    return plan.about(" ".join(w.text for w in words if w.part != "other" and not re.match(CHANGE, w.text)))
