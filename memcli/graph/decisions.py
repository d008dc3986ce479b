"""A constructor for each kind of decision that the graph honours.

Facts are named by id and entities by any of their names. `made` defaults to now. Where two decisions
conflict, the one made later wins. Decisions of other kinds pass through the graph unnoticed.
"""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence

from memcli.records import ClaimKind, Decision, EntityType, Precision, stable_id

STATE = "state"
CORRECT = "correct"
END = "end"
REJECT = "reject"
CONFIRM = "confirm"
LAPSE = "lapse"
DEMOTE = "demote"
SAME = "same"
SET_SPACE = "space"
MERGE = "merge"
KEEP_APART = "apart"
RENAME = "rename"
ALIAS = "alias"
RETYPE = "retype"
DISMISS = "dismiss"

ABOUT_NAMES = frozenset({MERGE, KEEP_APART, RENAME, ALIAS, RETYPE})
ABOUT_IDS = frozenset({CORRECT, END, REJECT, CONFIRM, LAPSE, DEMOTE, SAME, SET_SPACE, DISMISS})


def state(
    subject: str,
    attribute: str,
    value: str,
    *,
    kind: ClaimKind | None = None,
    when: dt.date | None = None,
    precision: Precision = "day",
    quote: str | None = None,
    made: dt.datetime | None = None,
) -> Decision:
    """A fact in the user's own words. `kind` defaults to the relation's, or to a state."""
    details = {"subject": subject, "attribute": attribute, "value": value, "kind": kind, "quote": quote}
    return _decision(STATE, (), made, **details, **_time(when, precision))


def stated_fact_id(decision: Decision) -> str:
    """The id of the claim that a `state` decision makes."""
    return stable_id("f", decision.id)


def correct(
    fact: str | Sequence[str],
    *,
    value: str | None = None,
    when: dt.date | None = None,
    precision: Precision = "day",
    subject: str | None = None,
    attribute: str | None = None,
    made: dt.datetime | None = None,
) -> Decision:
    """Puts a fact right, which is not a change. A new subject or attribute moves only the claims that are
    named, so pass `Fact.claims` with those."""
    details = {"value": value, "subject": subject, "attribute": attribute}
    return _decision(CORRECT, _ids(fact), made, **details, **_time(when, precision))


def end(fact: str, when: dt.date | None = None, *, made: dt.datetime | None = None) -> Decision:
    """The fact was true and stopped being so, by default on the day of the decision. A plan is dropped."""
    return _decision(END, (fact,), made, **_time(when, "day"))


def reject(fact: str | Sequence[str], *, made: dt.datetime | None = None) -> Decision:
    """The fact was never true. This covers its repeats too, except any said after the decision."""
    return _decision(REJECT, _ids(fact), made)


def confirm(fact: str, *, made: dt.datetime | None = None) -> Decision:
    """The fact is right, and wins any contradiction that it is part of."""
    return _decision(CONFIRM, (fact,), made)


def lapse(facts: str | Sequence[str], *, made: dt.datetime | None = None) -> Decision:
    """The time of these plans passed with no word of them."""
    return _decision(LAPSE, _ids(facts), made)


def demote(facts: str | Sequence[str], *, made: dt.datetime | None = None) -> Decision:
    """Ranks these facts lower, until they are said again or confirmed."""
    return _decision(DEMOTE, _ids(facts), made)


def same(facts: Sequence[str], *, made: dt.datetime | None = None) -> Decision:
    """These facts are duplicates of the first of them."""
    return _decision(SAME, tuple(facts), made)


def set_space(target: str | Sequence[str], space: str, *, made: dt.datetime | None = None) -> Decision:
    """Moves facts or whole conversations, by id, into a space."""
    return _decision(SET_SPACE, _ids(target), made, space=space)


def merge(name: str, into: str, *, made: dt.datetime | None = None) -> Decision:
    """Two entities are one, which goes by the name of `into`."""
    return _decision(MERGE, (name, into), made)


def keep_apart(name: str, other: str, *, made: dt.datetime | None = None) -> Decision:
    """Two names are different things: splits `name` from `other`, and stops the merge being suggested."""
    return _decision(KEEP_APART, (name, other), made)


def rename(name: str, new_name: str, *, made: dt.datetime | None = None) -> Decision:
    """The former name stays as an alias."""
    return _decision(RENAME, (name, new_name), made)


def alias(name: str, other_name: str, *, made: dt.datetime | None = None) -> Decision:
    """The entity `name` also goes by `other_name`."""
    return _decision(ALIAS, (name, other_name), made)


def retype(name: str, type: EntityType, *, made: dt.datetime | None = None) -> Decision:
    return _decision(RETYPE, (name,), made, type=type)


def dismiss(item: str, *, made: dt.datetime | None = None) -> Decision:
    """Takes a review item, by id, off the queue and leaves things as they are."""
    return _decision(DISMISS, (item,), made)


def space_name(name: str | None) -> str | None:
    """The one spelling of a space's name, so that "work" and "Work" are the same space."""
    return " ".join(name.split()).capitalize() or None if name else None


def _ids(ids: str | Sequence[str]) -> tuple[str, ...]:
    return (ids,) if isinstance(ids, str) else tuple(ids)


def _time(when: dt.date | None, precision: Precision) -> dict[str, str | None]:
    return {"when": when.isoformat(), "precision": precision} if when else {}


def _decision(
    name: str, targets: tuple[str, ...], made: dt.datetime | None, /, **given: str | None
) -> Decision:
    made = made or dt.datetime.now()
    details = {key: value for key, value in given.items() if value is not None}
    identity = stable_id("d", name, *targets, *sorted(details.items()), made.isoformat())
    return Decision(identity, name, made, targets, details)
