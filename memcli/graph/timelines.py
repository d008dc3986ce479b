"""A slot's statements and the user's decisions about them, to facts."""

from __future__ import annotations

import datetime as dt
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from memcli.extract.relations import AGE, RELATIONS
from memcli.graph import cues
from memcli.graph import decisions as kinds
from memcli.graph.mentions import keys_in
from memcli.graph.names import is_proper, name_key
from memcli.graph.rulings import FORMER, Rulings, day_of
from memcli.graph.runs import Run, Walk
from memcli.graph.statements import BY_USER, Statement, read_statement
from memcli.graph.store import IN_LIST, Store, listed
from memcli.graph.views import Fact, Support
from memcli.records import Decision

_AMENDING = (kinds.REJECT, kinds.CORRECT, kinds.CONFIRM, kinds.END)
_WEIGHTS = {"state": 2.0, "set": 1.5, "event": 1.0, "plan": 1.0}


def work_out(store: Store, slot: str, known_at: dt.date | None = None) -> list[Fact]:
    """The facts of one slot, from everything learned up to the end of `known_at`."""
    day = (known_at or dt.date.max).isoformat()
    statements = _read(
        store.column("SELECT statement FROM graph_claims WHERE slot = ? AND learned <= ?", slot, day)
    )
    deeds = store.column(
        "SELECT DISTINCT c.statement FROM graph_bonds b JOIN graph_claims c ON c.id = b.child "
        f"WHERE b.parent {IN_LIST} AND b.closes AND c.learned <= ?",
        *(listed(s.id for s in statements), day),
    )
    decisions = [
        d for d in Rulings(store).about(s.id for s in statements) if d.made.date().isoformat() <= day
    ]
    return _build_facts(slot, statements, decisions, _read(deeds))


def _read(texts: Sequence[str]) -> list[Statement]:
    return [read_statement(text) for text in texts]


def _build_facts(
    slot: str, statements: Sequence[Statement], decisions: Sequence[Decision], deeds: Sequence[Statement]
) -> list[Fact]:
    """`deeds` are the statements that carry out the slot's plan, or deaths that end its state."""
    live, struck = _without_slips(statements)
    for decision in decisions:
        if decision.kind in _AMENDING:
            for run in [run for run in _runs(live, deeds) if _is_target(run, decision)]:
                live = _amend(live, run, decision)
                if decision.kind == kinds.REJECT:
                    struck.append(Run(_covered(run, decision), "rejected", former=run.former))
    space = _usual_space(statements)
    return [_fact(slot, run, decisions, space) for run in (*struck, *_runs(live, deeds)) if run.statements]


def _without_slips(statements: Sequence[Statement]) -> tuple[list[Statement], list[Run]]:
    """A correction takes the place of what it corrects, with that statement's time and effect."""
    live: list[Statement] = []
    struck: list[Run] = []
    for statement in sorted(statements, key=lambda statement: statement.utterance):
        fix = statement.claim
        if fix.effect == "corrects":
            named = [s for s in live if fix.previous and s.has_value(fix.previous)]
            slip = next(reversed(named or live), None)
            statement = replace(statement, claim=replace(fix, effect="holds", previous=None))
            if slip and (fix.dated or not slip.repeats(statement)):
                wrong = [s for s in live if s is slip or (s.beside(slip) and s.repeats(slip))]
                live = [s for s in live if s not in wrong]
                struck.append(Run(wrong, "corrected"))
                was = wrong[0].claim
                timing = fix if fix.dated else was
                kept = replace(fix, effect=was.effect, previous=was.previous, kind=was.kind)
                kept = replace(kept, when=timing.when, precision=timing.precision, dated=timing.dated)
                statement = replace(statement, claim=kept)
        live.append(statement)
    return live, struck


def _runs(statements: Sequence[Statement], deeds: Sequence[Statement]) -> list[Run]:
    ordered = sorted(statements, key=lambda statement: statement.order)
    runs = Walk([statement for statement in ordered if statement.lasting]).runs
    deaths = sorted((deed for deed in deeds if deed.is_death), key=lambda death: death.order)
    for run in runs:
        ending = [death for death in deaths if death.entity in run.first.rests_on]
        if ending and run.status == "current" and not run.confirmed:
            run.status, run.closers = "ended", ending[:1]
    if events := [statement for statement in ordered if statement.claim.kind == "event"]:
        milestone = any(e.positive and e.about_someone and cues.tells_of_milestone(e.claim) for e in events)
        runs.append(Run(events, "happened", changed=milestone))
    return runs + _plan_runs([statement for statement in ordered if statement.claim.kind == "plan"], deeds)


def _plan_runs(statements: Sequence[Statement], deeds: Sequence[Statement]) -> list[Run]:
    runs: list[Run] = []
    for statement in statements:
        last = runs[-1] if runs else None
        if statement.positive and last and last.status == "planned":
            last.statements.append(statement)
        elif statement.positive:
            runs.append(Run([statement], "planned"))
        elif last:
            last.status = "dropped"
            last.closers.append(statement)
        else:
            runs.append(Run([statement], "dropped", closers=[statement]))
    if runs and runs[-1].status == "planned":
        latest = runs[-1].statements[-1].claim.said
        if done := sorted((deed for deed in deeds if deed.claim.said >= latest), key=lambda deed: deed.order):
            runs[-1].status, runs[-1].closers = "fulfilled", done[:1]
    return runs


def _is_target(run: Run, decision: Decision) -> bool:
    suffix = FORMER if run.former else ""
    return any(statement.id + suffix in decision.targets for statement in run.statements)


def _covered(run: Run, decision: Decision) -> list[Statement]:
    """A decision reaches the repeats that the user could have seen, not what was said afterwards."""
    named = {target.removesuffix(FORMER) for target in decision.targets}
    return [s for s in run.statements if s.id in named or s.claim.said <= decision.made]


def _amend(live: list[Statement], run: Run, decision: Decision) -> list[Statement]:
    covered = {statement.id for statement in _covered(run, decision)}
    if run.former:
        if decision.kind not in (kinds.REJECT, kinds.CORRECT):
            return live
        previous = None if decision.kind == kinds.REJECT else decision.details.get("value", run.value)
        return [replace(s, claim=replace(s.claim, previous=previous)) if s.id in covered else s for s in live]
    if decision.kind == kinds.REJECT:
        gone = covered | {closer.id for closer in run.closers if closer.claim.effect == "ends"}
        return [statement for statement in live if statement.id not in gone]
    if decision.kind == kinds.END:
        return live if run.status == "happened" else [*live, _ending(run, decision)]
    return [_corrected(s, run, decision) if s.id in covered else s for s in live]


def _corrected(statement: Statement, run: Run, decision: Decision) -> Statement:
    statement = replace(statement, confirmed=decision.made.isoformat())
    if value := decision.details.get("value"):
        key = name_key(value)
        names = keys_in(value, {*statement.names, key} if is_proper(value) else statement.names)
        statement = replace(
            statement, claim=replace(statement.claim, value=value), names=tuple(names), value_entity=key
        )
    day = day_of(decision)
    if day and (statement.claim.dated or statement.claim.when < day or statement.id == run.opening.id):
        precision: Any = decision.details.get("precision", "day")
        statement = replace(
            statement, claim=replace(statement.claim, when=day, precision=precision, dated=True)
        )
    return statement


def _ending(run: Run, decision: Decision) -> Statement:
    """The user's word that a fact is over. It comes after every repeat that they could have seen."""
    last = _covered(run, decision)[-1]
    claim = replace(
        last.claim,
        id=kinds.stated_fact_id(decision), conversation="", turn="", start=0, end=0, quote=run.value,
        value=run.value, effect="ends", previous=None, when=day_of(decision) or decision.made.date(),
        precision="day", dated=True, said=decision.made, learned=decision.made, proposer=BY_USER,
    )  # fmt: skip
    return replace(last, claim=claim, not_before=last.order[0])


def _fact(slot: str, run: Run, decisions: Sequence[Decision], space: str | None) -> Fact:
    first, opening = run.first, _dating(run)
    own = [decision for decision in decisions if _is_target(run, decision)]
    last_said = max(statement.claim.said for statement in run.statements)
    recent = {d.kind for d in own if d.made >= last_said and d.made.isoformat() >= run.confirmed}
    status = "lapsed" if run.status == "planned" and kinds.LAPSE in recent else run.status
    lapsed_on = max((d.made.date() for d in own if d.kind == kinds.LAPSE), default=None)
    before = run.before if run.before and not run.before.negated else None
    return Fact(
        id=run.id,
        subject=first.claim.subject,
        attribute=_attribute(run),
        value=run.value,
        kind=first.claim.kind,
        status=status,
        date=run.began if first.lasting else opening.claim.when,
        text="",
        precision=opening.claim.precision,
        dated=opening.claim.dated and not run.only_ended,
        ended=lapsed_on if status == "lapsed" else _ended(run),
        previous=_previous(run, before),
        negated=run.negated,
        value_type=first.claim.value_type,
        space=_chosen_space(run, own) or space,
        entity=first.entity,
        slot=slot,
        supports=_supports(run.statements),
        closed_by=_supports(run.closers),
        names=() if run.former else tuple(sorted({name for s in run.statements for name in s.names})),
        disputed=bool(run.rivals),
        confirmed=bool(run.confirmed),
        demoted=kinds.DEMOTE in recent,
        importance=_importance(run, demoted=kinds.DEMOTE in recent),
        about_person=bool(first.scope),
        changed=run.changed and run.status != "overruled" and not first.anonymous,
        stopped=run.stopped and not first.anonymous,
        start_known=not run.only_ended,
        ended_precision=run.closers[0].claim.precision if run.closers else "day",
        former=_supports(before.statements) if before and not before.former else (),
        rivals=tuple(rival.id for rival in run.rivals),
    )


def _dating(run: Run) -> Statement:
    """The statement whose date the fact takes: an event's most exact, a plan's latest."""
    if run.first.lasting:
        return run.opening
    dated = [statement for statement in run.statements if statement.claim.dated]
    if run.first.claim.kind == "plan":
        return dated[-1] if dated else run.first
    return min(dated, key=lambda s: (s.claim.precision != "day", s.utterance), default=run.first)


def _attribute(run: Run) -> str:
    """A common relation if any statement gives one. A bare "dose" takes the words of the value before it."""
    while not run.first.topic and run.before and run.before.first.entity == run.first.entity:
        run = run.before
    return next((s for s in run.statements if s.in_table), run.first).claim.attribute


def _previous(run: Run, before: Run | None) -> str | None:
    """The sentence's own word for the former value counts for more than the last value seen."""
    named = next((s.claim.previous for s in run.statements if s.claim.previous), None)
    if before is None or run.former:
        return None
    return named if named and not before.former and not before.first.has_value(named) else before.value


def _ended(run: Run) -> dt.date | None:
    if run.status in ("corrected", "overruled", "rejected"):
        return None
    days = [run.closers[0].claim.when] if run.closers else []
    if run.successor:
        days.append(run.successor.began)
    return (
        max(min(days), run.began if run.first.lasting and not run.only_ended else dt.date.min)
        if days
        else None
    )


def _supports(statements: Sequence[Statement]) -> tuple[Support, ...]:
    return tuple(statement.support for statement in sorted(statements, key=lambda s: s.utterance))


def _chosen_space(run: Run, decisions: Sequence[Decision]) -> str | None:
    chosen = [statement.space for statement in run.statements if statement.space_chosen]
    chosen += [decision.details.get("space") for decision in decisions if decision.kind == kinds.SET_SPACE]
    return kinds.space_name(chosen[-1]) if chosen else None


def _usual_space(statements: Sequence[Statement]) -> str | None:
    """One for the whole slot, so that a thing's history stays together. A tie goes to the earliest."""
    ordered = sorted(statements, key=lambda statement: statement.utterance)
    votes = Counter(statement.space for statement in ordered if statement.space)
    return votes.most_common(1)[0][0] if votes else None


def _importance(run: Run, *, demoted: bool) -> float:
    first = run.first
    relation = RELATIONS.get(first.claim.attribute)
    weight = _WEIGHTS[first.claim.kind] + (first.in_table and relation is not AGE)
    weight += 0.5 * math.log2(len({statement.claim.conversation for statement in run.statements}))
    weight += (
        0.4 * bool(first.names) + 0.3 * bool(relation and relation.space) + 0.3 * run.opening.claim.dated
    )
    return round(weight + 2 * bool(run.confirmed) - 2 * demoted - 0.5 * run.negated, 2)
