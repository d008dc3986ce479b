"""The proposer that needs no language model: a small grammar, with the embedder for the open classes.

A rule reads one clause and yields what it finds. In each list below, the first rule to find anything wins.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from memcli.extract.people import People
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.rules import being, changes, endings, happenings, having, homes, quantities, things, work
from memcli.extract.rules.asides import asides
from memcli.extract.rules.hints import hinted
from memcli.extract.rules.labels import labelled
from memcli.extract.rules.statement import Proposals, Statement
from memcli.extract.senses import PEOPLE, Senses
from memcli.extract.tokens import Token

Rule = Callable[[Statement], Proposals]

_TRANSITIONS: Sequence[Rule] = (
    *(work.assigned, changes.prescribed, changes.renamed, changes.succeeded, changes.swapped),
    *(changes.took_new_value, homes.moved_thing, homes.grew_up, homes.moved, homes.went_into_care),
    *(
        changes.switched,
        endings.parted,
        endings.married,
        endings.pet_died,
        endings.left_job,
        endings.came_to_an_end,
    ),
    *(
        endings.gave_up,
        work.became,
        work.took_job,
        work.hired,
        work.joined,
        changes.took_up,
        changes.acquired,
    ),
)
_BEING: Sequence[Rule] = (being.is_adjective, being.has_standing, being.was_at, being.is_something)
_COMMON_RELATIONS: Sequence[Rule] = (
    *(work.commutes, homes.lives, work.works, having.likes, work.studies),
    *(having.has, having.uses, having.drives, homes.keeps, having.linked),
)
_OPEN_RELATIONS: Sequence[Rule] = (
    happenings.planned_thing,
    having.provided,
    happenings.habit,
    happenings.event,
)


def propose(sentence: Sentence, people: People, senses: Senses) -> list[Proposal]:
    """What the sentence seems to state. `people` must have entered it."""
    proposals = list(labelled(sentence, people, senses))
    for clause in sentence.clauses:
        if clause.mood in ("stated", "planned"):
            proposals += _read_clause(Statement(sentence, clause, people.subject(clause), people, senses))
    doubtful = sentence.words & {"?", "if", "not", "no", "maybe"}
    if sentence.tokens and not (sentence.clauses or proposals or doubtful):
        fragment = Statement.of_fragment(sentence, sentence.tokens, people, senses)
        proposals += _now_at(fragment, sentence.tokens) or hinted(fragment)
    return [*proposals, *asides(sentence, people, senses)]


def _read_clause(s: Statement) -> list[Proposal]:
    if s.clause.mood == "planned" or _lies_ahead(s):
        rule = happenings.planned_thing if s.verb == "plan" else happenings.plan
        return list(rule(s)) if s.subject and s.subject.is_person else []
    found = _transition(s) or _first(s, (having.served, being.role_is, things.there_are)) or _predicate(s)
    if all(proposal.kind in ("event", "set") for proposal in found):
        found += hinted(s)
    return found + _now_at(s, s.aside.tokens)


def _transition(s: Statement) -> list[Proposal]:
    clause = s.clause
    under_way = clause.progressive and "done" not in clause.phases
    if clause.negated and s.subject and s.subject.kind in ("person", "named") and not _is_familiar(s):
        return []
    if under_way or not (clause.tense != "present" or clause.passive or s.verb == "bring"):
        return []
    return _first(s, (endings.did_not_give_up,) if clause.negated else _TRANSITIONS)


def _predicate(s: Statement) -> list[Proposal]:
    if s.subject and s.subject.kind == "named" and _is_human(s, s.subject.phrase):
        s = replace(s, subject=replace(s.subject, kind="person"))
    if not s.subject or not s.subject.is_person:
        return list(things.thing_has_value(s))
    lasting = s.is_current or (s.clause.tense == "perfect" and s.sense in ("reside", "work", "like"))
    common = _first(s, _COMMON_RELATIONS) if lasting else []
    if s.verb == "be" or s.clause.passive:
        return _first(s, _BEING) or common or list(happenings.event(s))
    if not _is_familiar(s):
        return [proposal for proposal in common if proposal.kind == "state"]
    return [*common, *quantities.measured(s)] or _first(s, _OPEN_RELATIONS)


def _first(s: Statement, rules: Sequence[Rule]) -> list[Proposal]:
    return next((proposals for rule in rules if (proposals := list(rule(s)))), [])


def _now_at(s: Statement, tokens: Sequence[Token]) -> list[Proposal]:
    """ "Left the bank, now at Acme", with "I am" left out."""
    if len(tokens) < 3 or tokens[0].word not in ("now", "still", "currently") or tokens[1].tag != "IN":
        return []
    fragment = replace(Statement.of_fragment(s.sentence, tokens, s.people, s.senses), subject=s.subject)
    return list(being.is_something(fragment)) if s.is_of_someone else []


def _lies_ahead(s: Statement) -> bool:
    """ "I start on Monday" and "we're moving to Bath" speak of the future in the present tense."""
    clause = s.clause
    if clause.tense != "present" or not s.subject or not s.subject.is_person or s.verb in ("have", "be"):
        return False
    changing = not clause.phases and s.sense in ("move", "stop", "change", "join")
    return s.is_ahead or (clause.progressive and (changing or "after-all" in clause.words))


def _is_familiar(s: Statement) -> bool:
    """Whether the subject is someone in the speaker's life, and not in a puzzle, an advert or the news."""
    assert s.subject
    if s.sentence.is_intimate or s.is_about_now or s.people.is_own(s.subject):
        return True
    if s.subject.kind == "speaker":
        last = s.clause.source.subject.words[-1:]
        return last == ["i"] or s.is_dated or s.is_personal(0.07 if last else 0.0)
    if s.verb in happenings.MILESTONES:
        return True
    is_first_name = len(s.subject.phrase.tokens) == 1 and s.clause.source.subject.first != "the"
    return (s.people.confides and is_first_name) or s.is_personal(-0.03)


def _is_human(s: Statement, name: Phrase) -> bool:
    """Whether the clause treats an unfamiliar name as a person, and not as a product or a project."""
    if s.verb in ("live", "work") and s.after("in", "at", "for", "as"):
        return True
    if not s.people.could_be_person(name):
        return False
    if s.verb == "be":
        return not (s.measures or s.is_dated) or s.noun_sense(s.object) in PEOPLE
    return s.sense != "amount" and s.verb != "run" and not (s.clause.tense == "present" and s.is_dated)
