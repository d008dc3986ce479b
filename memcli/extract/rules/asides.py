"""Facts that a noun phrase takes for granted, and that hold even inside a question."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from memcli.extract import relations
from memcli.extract.english import OWN, singular, word_set
from memcli.extract.people import Apposition, People
from memcli.extract.phrases import Phrase, noun_phrase_end
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.rules.statement import (
    RELATION_OF_SENSE,
    Proposals,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.ties import describe_person
from memcli.extract.senses import PEOPLE, Senses, listed_noun
from memcli.extract.tokens import Token

_GONE = word_set("old former previous ex last first late then future dream next")
_SINGLE_ROLES = word_set("girlfriend boyfriend partner fiance fiancé fiancee fiancée")
_WORK = word_set("job role position work internship shift")


def asides(sentence: Sentence, people: People, senses: Senses) -> Proposals:
    tokens = sentence.tokens

    def within(span: Sequence[Token]) -> Statement:
        return Statement.of_fragment(sentence, span, people, senses)

    for apposition in people.appositions:
        first, last = (tokens.index(apposition.tokens[end]) for end in (0, -1))
        yield from _role(within(tokens[first : last + 1]), apposition)
    for index, token in enumerate(tokens):
        if token.word in OWN and (end := noun_phrase_end(tokens, index)) > index:
            yield from _owned(
                within(tokens[index : _qualified_end(tokens, end)]), Phrase.of(tokens[index:end])
            )
    if span := _opening_role(sentence):
        statement = within(span)
        yield from describe_person(statement, statement.object)


def _qualified_end(tokens: Sequence[Token], end: int) -> int:
    """Takes in one prepositional phrase: "my job" and "at Acme"."""
    if end + 1 < len(tokens) and tokens[end].word in ("at", "in", "of", "as", "with", "to"):
        stop = noun_phrase_end(tokens, end + 1)
        return stop if stop > end + 1 else end
    return end


def _role(s: Statement, apposition: Apposition) -> Iterator[Proposal]:
    name, role, sense = apposition.name, apposition.role, apposition.sense
    indefinite = role.first in ("a", "an") or role.tokens[0].tag == "CD"
    owner = s.people.owner(role)[0]
    title = s.people.role_name(role)
    if not owner or not title or _GONE & set(role.words) - {"old"}:
        return
    if sense == "pet" and (not indefinite or s.sentence.words & {"i", "we"}):
        yield s.propose(relations.HAS_PET, name, subject=owner.name)
    elif indefinite:
        if sense == "carer" and "new" in role.words and (slot := s.slot(role)):
            yield s.fill(slot, name)
        elif sense in PEOPLE and s.sentence.words & {"i", "we", "my", "our"}:
            yield s.propose(relations.IS, role, subject=name.text)
        return
    elif role.tokens[0].tag != "PRP$" and not role.has_name and not (sense in PEOPLE and s.is_personal()):
        return
    yield s.propose(
        relations.ROLE, singular(title) if role.tokens[-1].tag == "NNS" else title, subject=name.text
    )
    if role.head in _SINGLE_ROLES:
        yield s.propose(relations.PARTNER, name, subject=owner.name)
    elif role.head in ("roommate", "flatmate", "housemate") and "old" not in role.words:
        yield s.propose(relations.LIVES_WITH, name, subject=owner.name)
    elif role.head in ("wife", "husband"):
        yield s.propose(relations.MARRIED_TO, name, subject=owner.name)
    elif sense not in ("pet", "relative") and role.is_own and "old" not in role.words:
        set_off = any(
            token.word in (",", "(") for token in s.clause.rest
        )  # Commas say that there is only one.
        sole = sense == "carer" or sense not in PEOPLE or "new" in role.words or (sense == "job" and set_off)
        if sole and (slot := s.slot(role)):
            yield s.fill(slot, name)


def _owned(s: Statement, thing: Phrase) -> Iterator[Proposal]:
    """ "my Volvo", "my job at Acme", "our flat in Leith", "my best time of 25:50", "my three kids"."""
    if (
        _GONE & set(thing.words)
        or any(token.tag == "POS" for token in thing.tokens)
        or _is_given_up(s, thing)
    ):
        return
    rest = Phrase(tuple(s.clause.rest[len(thing.tokens) + 1 :]))
    link = s.clause.rest[len(thing.tokens)].word if rest else ""
    if thing.head in _WORK and link in ("at", "with") and rest.is_name:
        yield s.propose(relations.WORKS_AT, rest)
    elif thing.head in _WORK and link == "as" and s.noun_sense(rest) == "job":
        yield s.propose(relations.WORKS_AS, rest.bare)
    elif listed_noun(thing.head) == "dwelling" and link == "in" and rest.is_name and thing.head != "cabin":
        yield s.propose(relations.LIVES_IN, rest)
    elif {"recent", "latest"} & set(thing.words) and link in ("to", "in", "at") and rest.is_name:
        yield s.propose(f"latest {attribute_words(thing.bare.without(word_set('most')).tokens)}", rest)
    elif (
        link == "of"
        and (measure := leading_measure(rest))
        and measure.type in ("money", "percent", "time", "quantity")
    ):
        if slot := s.slot(thing):
            yield s.fill(slot, measure.phrase)
    elif thing.name and not any(thing.tokens[-1] in other.tokens for other in s.people.appositions):
        sense = s.noun_sense(thing.name)
        if sense in ("vehicle", "phone", "computer") and (len(thing.name.tokens) > 1 or "new" in thing.words):
            yield s.propose(RELATION_OF_SENSE[sense], thing.name)
    elif (measure := leading_measure(thing.bare)) and measure.type == "count" and len(measure.of.tokens) == 1:
        if listed_noun(thing.head) != "talk" and not {"top", "favorite", "favourite"} & set(thing.words):
            yield replace(s.propose(f"has {thing.head}", measure.text), value_type="count")


def _is_given_up(s: Statement, thing: Phrase) -> bool:
    """Whether the clause around it ends or changes it, as in "I quit my job at Acme"."""
    for clause in s.sentence.clauses:
        if thing.tokens[0] in clause.tokens:
            around = Statement(s.sentence, clause, None, s.people, s.senses)
            over = around.sense in ("stop", "change", "replace", "move") or clause.verb in ("lose", "miss")
            return over and "new" not in thing.words
    return False


def _opening_role(sentence: Sentence) -> list[Token]:
    """ "As a nurse at St Mary's, I…"."""
    clause = sentence.clauses[0] if sentence.clauses else None
    if (
        clause
        and len(clause.lead) > 1
        and clause.lead[0].word in ("as", "being")
        and clause.subject.first == "i"
        and clause.modal != "should"
    ):
        return clause.lead[1:]
    return []
