"""The proposer that needs no language model: a small grammar, with the embedder for the open classes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from memcli.extract.people import People
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.rules import being, doing
from memcli.extract.rules.asides import asides
from memcli.extract.rules.hints import hinted, hinted_by_fragment
from memcli.extract.rules.labels import labelled
from memcli.extract.rules.statement import Proposals, Statement
from memcli.extract.rules.transitions import transition
from memcli.extract.senses import PEOPLE, Senses
from memcli.extract.tokens import Token

Rule = Callable[[Statement], Proposals]


def propose(sentence: Sentence, people: People, senses: Senses) -> list[Proposal]:
    """What the sentence seems to state. `people` must have entered it."""
    proposals = []
    for clause in sentence.clauses:
        if clause.mood in ("stated", "planned"):
            statement = Statement(sentence, clause, people.subject(clause), people, senses)
            found = _read(statement)
            if all(proposal.kind in ("event", "set") for proposal in found) and clause.mood == "stated":
                found += hinted(statement)
            proposals += [*found, *_now_at(statement, statement.aside.tokens)]
    proposals += labelled(sentence, people, senses)
    if not sentence.clauses and sentence.tokens and "?" not in sentence.words:
        proposals += _now_at(
            Statement.of_fragment(sentence, sentence.tokens, people, senses), sentence.tokens
        )
    if not proposals:
        proposals += hinted_by_fragment(sentence, people, senses)
    return [*proposals, *asides(sentence, people, senses)]


def _read(s: Statement) -> list[Proposal]:
    if s.clause.mood == "planned" or _lies_ahead(s):
        return _first(s, doing.plan) if s.subject and s.subject.is_person else []
    if changes := list(transition(s)):
        return changes
    if served := list(doing.service(s)):
        return served
    if not s.subject:
        return []
    if s.subject.kind != "speaker" and (named := list(being.role_is(s))):
        return named
    if s.subject.kind == "named" and _is_human(s, s.subject.phrase):
        s = replace(s, subject=replace(s.subject, kind="person"))
    elif not s.subject.is_person:
        return _first(s, being.thing_has_value)
    if s.verb == "be" or s.clause.passive:
        return _first(s, being.person_is, doing.common_relation, doing.event)
    if not _is_familiar(s):
        tabled = [proposal for proposal in doing.common_relation(s) if proposal.kind == "state"]
        return tabled or (_first(s, doing.event) if s.is_personal(-0.03) else [])
    if states := [*doing.common_relation(s), *doing.measured_state(s)]:
        return states
    return _first(s, doing.planned_thing, doing.provider, doing.habit, doing.event)


def _now_at(s: Statement, tokens: Sequence[Token]) -> list[Proposal]:
    """ "Left the bank, now at Acme", with "I am" left out."""
    if (
        len(tokens) < 3
        or tokens[0].word not in ("now", "still", "currently")
        or tokens[1].tag != "IN"
        or not s.subject
    ):
        return []
    return list(
        being.person_is(
            replace(Statement.of_fragment(s.sentence, tokens, s.people, s.senses), subject=s.subject)
        )
    )


def _is_familiar(s: Statement) -> bool:
    """Whether the subject is someone in the speaker's life, and not in a puzzle, an advertisement or the news."""
    assert s.subject
    if s.sentence.is_intimate or s.subject.name.startswith(("my ", "our ")) or s.people.has_role(s.subject):
        return True
    if s.subject.kind == "speaker":
        return s.clause.subject.first == "i" or s.is_dated or s.is_about_now or s.is_personal()
    return s.is_about_now or s.is_personal(-0.03)


def _is_human(s: Statement, name: Phrase) -> bool:
    """Whether the clause treats an unfamiliar name as a person, and not as a product or a project."""
    if s.verb in ("live", "work") and s.after("in", "at", "for", "as"):
        return True
    if not s.people.could_be_person(name):
        return False
    if s.verb == "be":
        return (not s.measures and not s.is_dated) or s.noun_sense(s.object) in PEOPLE
    return s.sense != "amount" and not (s.clause.tense == "present" and s.is_dated) and s.verb != "run"


def _lies_ahead(s: Statement) -> bool:
    """ "I start on Monday" and "we're moving to Bath" speak of the future in the present tense."""
    clause = s.clause
    if clause.tense != "present" or not s.subject or not s.subject.is_person or s.verb in ("have", "be"):
        return False
    if clause.progressive and clause.negated and "after-all" in clause.words:
        return True
    if s.is_ahead:
        return not any(measure.type == "weekday" for measure in s.measures)
    return clause.progressive and not clause.phases and s.sense in ("move", "stop", "change", "join")


def _first(s: Statement, *rules: Rule) -> list[Proposal]:
    for rule in rules:
        if proposals := list(rule(s)):
            return proposals
    return []
