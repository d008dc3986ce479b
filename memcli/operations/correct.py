"""Adding, correcting, ending, rejecting and confirming single facts."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass

from memcli.errors import MemError, NotFoundError
from memcli.graph import Fact, Graph, decisions
from memcli.graph.views import STANDING
from memcli.operations.workspace import Workspace
from memcli.pages.markdown import one_line
from memcli.records import OWNER, ClaimKind, Precision


@dataclass(frozen=True, slots=True)
class Correction:
    value: str | None = None
    when: dt.date | None = None
    precision: Precision = "day"
    subject: str | None = None
    attribute: str | None = None
    space: str | None = None


def find_fact(graph: Graph, fact_id: str) -> Fact:
    """By its id, with or without the `^` that it has on a page."""
    fact = graph.fact(one_line(fact_id).removeprefix("^"))
    if fact is None:
        raise NotFoundError(f"No fact has the id {fact_id!r}. `mem show NAME` lists facts with their ids.")
    return fact


def required(text: str, what: str) -> str:
    """`text` on one line."""
    line = one_line(text)
    if not line:
        raise MemError(f"The {what} is empty. Give some words for it.")
    return line


def add_fact(
    workspace: Workspace,
    subject: str,
    attribute: str,
    value: str,
    when: dt.date | None,
    precision: Precision,
    kind: ClaimKind | None,
) -> Fact:
    attribute, value = required(attribute, "attribute"), required(value, "value")
    with workspace.writing("fact") as tx:
        subject = _subject(workspace.graph, subject)
        stated = decisions.state(subject, attribute, value, kind=kind, when=when, precision=precision)
        tx.put_decision(stated)
    return find_fact(workspace.graph, decisions.stated_fact_id(stated))


def correct_fact(workspace: Workspace, fact_id: str, correction: Correction) -> Fact:
    with workspace.writing("fact") as tx:
        fact = find_fact(workspace.graph, fact_id)
        value = _if_new(correction.value, fact.value, "value")
        attribute = _if_new(correction.attribute, fact.attribute, "attribute")
        named = None if correction.subject is None else _subject(workspace.graph, correction.subject)
        subject = _if_new(named, fact.subject, "subject")
        redated = (correction.when, correction.precision) != (fact.date, fact.precision)
        when = correction.when if redated else None
        if value or attribute or subject or when:
            tx.put_decision(
                decisions.correct(
                    fact.claims if subject or attribute else fact.id,
                    value=value,
                    when=when,
                    precision=correction.precision,
                    subject=subject,
                    attribute=attribute,
                )
            )
        if space := _if_new(correction.space, fact.space, "space"):
            tx.put_decision(decisions.set_space(fact.id, space))
    return workspace.graph.fact(fact.id) or fact


def end_fact(workspace: Workspace, fact_id: str, when: dt.date | None) -> Fact:
    with workspace.writing("fact") as tx:
        fact = find_fact(workspace.graph, fact_id)
        if fact.kind == "event":
            raise MemError(f"“{fact.text}” is an event, which cannot end. If it never happened, reject it.")
        if fact.status not in STANDING and when is None:
            raise MemError(f"“{fact.text}” is already {fact.status}. Give a date to change when it ended.")
        if when and when < fact.date and fact.kind != "plan":
            raise MemError(
                f"“{fact.text}” dates from {fact.date}, so it cannot end on {when}. Correct its date first."
            )
        tx.put_decision(decisions.end(fact.id, when))
    return workspace.graph.fact(fact.id) or fact


def reject_fact(workspace: Workspace, fact_id: str) -> Fact:
    with workspace.writing("fact") as tx:
        fact = find_fact(workspace.graph, fact_id)
        if fact.status != "rejected":
            tx.put_decision(decisions.reject(fact.claims))
    return workspace.graph.fact(fact.id) or fact


def confirm_fact(workspace: Workspace, fact_id: str) -> Fact:
    with workspace.writing("fact") as tx:
        fact = find_fact(workspace.graph, fact_id)
        tx.put_decision(decisions.confirm(fact.id))
    return workspace.graph.fact(fact.id) or fact


def _subject(graph: Graph, name: str) -> str:
    name = required(name, "subject")
    if name.lower() in ("me", "i", "you"):
        return OWNER
    entity = graph.entity(name)
    return name if entity is None else OWNER if entity.key == OWNER else entity.name


def _if_new(given: str | None, current: str | None, what: str) -> str | None:
    text = None if given is None else required(given, what)
    return None if text == current else text
