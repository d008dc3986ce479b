"""Walks a slot's statements in order of event time, and cuts them into runs of one value each."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from memcli.extract.relations import RELATIONS
from memcli.graph import cues
from memcli.graph.regions import is_region
from memcli.graph.rulings import FORMER
from memcli.graph.statements import BY_USER, Statement
from memcli.graph.views import Status
from memcli.graph.words import is_description, same_value, topic_words

_DAYS_OF_NEWS = 120
_NOT_THE_PRESENT_ONE = re.compile(r"(?i)\b(old|previous|former|last|first)\b")


@dataclass(eq=False)
class Run:
    """One fact in the making."""

    statements: list[Statement]
    status: Status = "current"
    before: Run | None = None
    """The run that it took over from."""
    changed: bool = False
    closers: list[Statement] = field(default_factory=list)
    successor: Run | None = None
    stopped: bool = False
    """Its end is a change in its own right."""
    rivals: list[Run] = field(default_factory=list)
    former: bool = False
    """It is known only as the `previous` of its one statement."""

    @property
    def first(self) -> Statement:
        """The statement that was said first."""
        return min(self.statements, key=lambda statement: statement.utterance)

    @property
    def id(self) -> str:
        return self.first.id + (FORMER if self.former else "")

    @property
    def value(self) -> str:
        """As the user last put it, or else as it was first put, or a fuller form of a name."""
        if self.former:
            return self.first.claim.previous or ""
        if self.confirmed:
            return max(self.statements, key=lambda statement: statement.confirmed).claim.value
        first = self.first
        if first.names and first.lasting:
            return max((first, *self.statements), key=lambda s: len(" ".join(s.names))).claim.value
        return first.claim.value

    @property
    def confirmed(self) -> str:
        return max(statement.confirmed for statement in self.statements)

    @property
    def negated(self) -> bool:
        return self.statements[0].claim.effect == "denies"

    @property
    def only_ended(self) -> bool:
        """All that is known of it is that it is over."""
        return self.former or self.statements[0].claim.effect == "ends"

    @property
    def opening(self) -> Statement:
        """The statement that best dates its beginning."""
        earliest = self.statements[0]
        dated = [s for s in self.statements if s.claim.dated and s.claim.when <= earliest.order[0]]
        return dated[0] if dated else earliest

    @property
    def began(self) -> dt.date:
        day = self.opening.claim.when
        if self.before and not self.before.former:
            day = max(day, min(self.before.statements[-1].claim.when, self.opening.order[0]))
        return day

    def holds(self, statement: Statement) -> bool:
        if self.former:
            return same_value(self.value, statement.claim.value)
        return self.statements[0].repeats(statement) or self.statements[-1].repeats(statement)


class Walk:
    """The later event time wins; on a tie, the later utterance."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self.runs: list[Run] = []
        self._live: list[Run] = []
        for statement in sorted(statements, key=lambda statement: statement.order):
            if statement.claim.effect == "ends":
                self._end(statement)
            elif statement.claim.effect == "denies":
                self._deny(statement)
            else:
                self._hold(statement)

    def _hold(self, statement: Statement) -> None:
        claim = statement.claim
        same = [run for run in self._live if run.holds(statement) and not _moves_on(run, statement)]
        if repeated := next((run for run in same if not run.negated), None):
            repeated.statements.append(statement)
            if statement.begins and claim.when <= repeated.statements[0].order[0]:
                repeated.changed = True
                self._name_former(repeated, statement)
            return
        run = Run([statement], changed=statement.begins or bool(same))
        displaced = [old for old in self._live if not old.negated and _displaces(statement, old)]
        for old in (*same, *displaced):
            self._take_over(run, old)
        if not displaced:
            self._resume(run)
        self._name_former(run, statement)
        self.runs.append(run)
        if run.status == "current":
            self._live.append(run)

    def _take_over(self, run: Run, old: Run) -> None:
        statement = run.statements[0]
        if not old.negated and _same_time(old.statements[-1], statement):
            if old.confirmed > run.confirmed:
                run.status, run.changed = "overruled", False
                return
            if not run.confirmed:
                run.rivals.append(old)
                old.rivals.append(run)
            if _same_time(old.statements[0], statement):
                self._live.remove(old)
                old.status, run.before, run.changed = "overruled", old.before, old.changed or run.changed
                if old.before:
                    old.before.successor = run
                return
        self._live.remove(old)
        old.status, old.successor = "replaced", run
        if not old.negated and (run.before is None or _breadth(old.value) < _breadth(run.before.value)):
            run.before = old
            run.changed = run.changed or _is_news(statement, old)

    def _resume(self, run: Run) -> None:
        """A state that follows one that had ended is a change from it."""
        statement = run.statements[0]
        last = next((old for old in reversed(self.runs) if old.stopped and not old.successor), None)
        if last is None or (
            statement.claim.kind == "set" and not statement.claim.previous and not last.holds(statement)
        ):
            return
        closer, last.successor = last.closers[0], run
        soon = (statement.claim.when - closer.order[0]).days <= _DAYS_OF_NEWS
        run.changed = run.changed or soon or (not last.only_ended and _is_news(statement, last))
        if not last.holds(statement):
            run.before = last
            if soon and (closer.beside(statement) or closer.claim.when == statement.claim.when):
                last.status, last.stopped = "replaced", False

    def _name_former(self, run: Run, statement: Statement) -> None:
        previous = statement.claim.previous
        if previous and run.before is None and run.status == "current":
            run.before = Run([statement], "replaced", successor=run, former=True)
            run.changed = run.changed or not cues.says_long_ago(statement.claim)
            self.runs.append(run.before)

    def _end(self, statement: Statement) -> None:
        live = [run for run in self._live if not run.negated]
        over = [run for run in self.runs if run.status in ("replaced", "ended") and run.holds(statement)]
        ending = [run for run in live if run.holds(statement)]
        if not ending and not over:
            ending = [run for run in live if _ends_whatever_holds(statement, run)]
        for run in ending:
            self._close(run, statement)
        if not ending and over:
            over[-1].closers.append(statement)
        elif not ending:
            recent = statement.claim.dated or cues.tells_of_an_ending(statement.claim)
            run = Run([statement], "ended", closers=[statement], stopped=recent)
            self.runs.append(run)
            for successor in live:
                if (
                    recent
                    and successor.changed
                    and not successor.before
                    and successor.first.beside(statement)
                ):
                    successor.before, run.successor, run.status, run.stopped = (
                        run,
                        successor,
                        "replaced",
                        False,
                    )

    def _deny(self, statement: Statement) -> None:
        matching = [run for run in self._live if run.holds(statement)]
        for run in matching:
            if run.negated:
                run.statements.append(statement)
            elif not run.statements[-1].beside(statement):
                self._close(run, statement)
        if not matching:
            self.runs.append(Run([statement]))
            self._live.append(self.runs[-1])

    def _close(self, run: Run, statement: Statement) -> None:
        self._live.remove(run)
        run.status, run.stopped = "ended", True
        run.closers.append(statement)


def _moves_on(run: Run, statement: Statement) -> bool:
    """ "From analyst to senior analyst" is a change, though one value holds the other."""
    claim, held = statement.claim, run.statements[-1].claim
    if claim.effect != "begins" or claim.kind != "state" or statement.measured or statement.twin:
        return False
    words, old_words = topic_words(claim.value), topic_words(held.value)
    if claim.previous:
        return topic_words(claim.previous) == old_words != words
    return words > old_words and not statement.names and not statement.beside(run.statements[-1])


def _displaces(statement: Statement, old: Run) -> bool:
    claim, last = statement.claim, old.statements[-1]
    if claim.previous and same_value(old.value, claim.previous):
        return True
    if claim.kind != "state":
        return statement.switches
    if claim.effect != "holds" or claim.proposer == BY_USER:
        return True
    if not statement.measured and (cues.says_also(claim) or (cues.says_still(claim) and not old.changed)):
        return False
    # "A small flat", "Perth" and "Scotland" are all where one lives.
    relation = RELATIONS.get(claim.attribute)
    if relation and relation.entity and not statement.begins and _breadth(claim.value) != _breadth(old.value):
        return False
    return statement.in_table or not statement.beside(last)


def _is_news(statement: Statement, old: Run) -> bool:
    """Whether the day of a statement can stand for the day of the change. It cannot if the old value is known
    only from looking back: "I moved to Leeds in 2015 … I live in York"."""
    if cues.says_still(statement.claim) and not statement.measured:
        return False
    return statement.claim.dated or any(
        (statement.claim.when - earlier.order[0]).days <= _DAYS_OF_NEWS
        or earlier.claim.said.date() < statement.claim.said.date()
        for earlier in old.statements
    )


def _breadth(value: str) -> int:
    return 2 if is_description(value) else 1 if is_region(value) else 0


def _same_time(earlier: Statement, later: Statement) -> bool:
    a, b = earlier.claim, later.claim
    if (a.when, a.precision, a.dated) != (b.when, b.precision, b.dated):
        return False
    if b.previous and earlier.has_value(b.previous):
        return False
    return (a.dated and a.effect == b.effect) or not later.begins


def _ends_whatever_holds(statement: Statement, run: Run) -> bool:
    """ "I quit my job" names no value, and ends the one that holds."""
    value, last = statement.claim.value, run.statements[-1]
    if _NOT_THE_PRESENT_ONE.search(value) or (run.changed and run.first.beside(statement)):
        return False
    if cues.says_long_ago(statement.claim):
        return False
    return not last.in_table or not value or is_description(value) or topic_words(value) <= _own_words(last)


def _own_words(statement: Statement) -> frozenset[str]:
    return topic_words(f"job {RELATIONS[statement.claim.attribute].synonyms}")
