"""Facts that a noun phrase takes for granted, and that hold even inside a question."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.extract import relations
from memcli.extract.appositions import Apposition
from memcli.extract.english import OF_CARS, OWN, singular, word_set
from memcli.extract.people import People
from memcli.extract.phrases import Phrase, noun_phrase_end
from memcli.extract.reading import Sentence
from memcli.extract.rules.statement import (
    DEVICES,
    RELATION_OF_SENSE,
    Proposals,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.work import describe_person
from memcli.extract.senses import PEOPLE, Senses, listed_noun
from memcli.extract.tokens import Token

_NOT_NOW = word_set("former previous ex last first late then future dream next")
_BONDS = {
    **dict.fromkeys(
        ("girlfriend", "boyfriend", "partner", "fiance", "fiancé", "fiancee", "fiancée"), relations.PARTNER
    ),
    **dict.fromkeys(("roommate", "flatmate", "housemate"), relations.LIVES_WITH),
    **dict.fromkeys(("wife", "husband"), relations.MARRIED_TO),
}
_WORK = word_set("job role position work internship shift")
_LINKS = word_set("at in of as with to")


def asides(sentence: Sentence, people: People, senses: Senses) -> Proposals:
    tokens = sentence.tokens

    def within(start: int, end: int) -> Statement:
        return Statement.of_fragment(sentence, tokens[start:end], people, senses)

    for apposition in people.appositions:
        first, *_, last = map(tokens.index, apposition.tokens)
        yield from _role(within(first, last + 1), apposition)
    for start, token in enumerate(tokens):
        if token.word in OWN and (end := noun_phrase_end(tokens, start)) > start:
            linked = end < len(tokens) and tokens[end].word in _LINKS
            stop = noun_phrase_end(tokens, end + 1) if linked else end
            qualifier = Phrase.of(tokens[end + 1 : stop], tokens[end].word if linked else "")
            yield from _owned(within(start, stop), Phrase.of(tokens[start:end]), qualifier)
    if role := _opening_role(sentence):
        opening = within(1, len(role) + 1)
        yield from describe_person(opening, opening.object)


def _role(s: Statement, apposition: Apposition) -> Proposals:
    name, role, sense = apposition.name, apposition.role, apposition.sense
    owner, title = s.people.owner(role)[0], s.people.role_name(role)
    if not owner or not title or _NOT_NOW & set(role.words):
        return
    if owner.kind != "speaker" and not s.people.is_personal_talk:
        return
    indefinite = role.first in ("a", "an") or role.tokens[0].tag == "CD"
    possessed = role.tokens[0].tag == "PRP$" or role.has_name
    if sense == "pet" and (not indefinite or s.sentence.words & {"i", "we"}):
        yield s.propose(relations.HAS_PET, name, subject=owner.name)
    elif indefinite:
        yield from _introduced(s, apposition)
        return
    elif not possessed and not (sense in PEOPLE and s.is_personal()):
        return
    yield s.propose(
        relations.ROLE, singular(title) if role.tokens[-1].tag == "NNS" else title, subject=name.text
    )
    if "old" in role.words:
        return
    if role.head in _BONDS and not (role.head == "partner" and len(role.bare.tokens) > 1):
        yield s.propose(_BONDS[role.head], name, subject=owner.name)
    elif _has_one_holder(s, apposition) and (slot := s.slot(role)):
        yield s.fill(slot, name)


def _introduced(s: Statement, apposition: Apposition) -> Proposals:
    """ "a new therapist, Dr Oak", "Ann, a nurse"."""
    role = apposition.role
    if apposition.sense == "carer" and "new" in role.words and (slot := s.slot(role)):
        yield s.fill(slot, apposition.name)
    elif apposition.sense in PEOPLE and s.sentence.words & {"i", "we", "my", "our"}:
        yield s.propose(relations.IS, role, subject=apposition.name.text)


def _has_one_holder(s: Statement, apposition: Apposition) -> bool:
    """People have one dentist and many friends. For a job, the commas of "my editor, Ann," say "only"."""
    role, sense = apposition.role, apposition.sense
    if not role.is_own or sense in ("pet", "relative"):
        return False
    set_off = any(token.word in (",", "(") for token in s.clause.rest)
    return sense not in ("job", "character") or "new" in role.words or (sense == "job" and set_off)


def _owned(s: Statement, thing: Phrase, qualifier: Phrase) -> Proposals:
    if (_NOT_NOW | {"old"}) & set(thing.words) or thing.is_possessed or _is_given_up(s, thing):
        return
    yield from list(_qualified(s, thing, qualifier)) or _device_or_count(s, thing)


def _qualified(s: Statement, thing: Phrase, qualifier: Phrase) -> Proposals:
    """ "my job at Acme", "our flat in Leith", "my allowance of £50"."""
    link = qualifier.preposition
    if thing.head in _WORK and link in ("at", "with") and qualifier.is_name:
        yield s.propose(relations.WORKS_AT, qualifier)
    elif thing.head in _WORK and link == "as" and s.noun_sense(qualifier) == "job":
        yield s.propose(relations.WORKS_AS, qualifier.bare)
    elif (
        listed_noun(thing.head) == "dwelling" and thing.head != "cabin" and link == "in" and qualifier.is_name
    ):
        yield s.propose(relations.LIVES_IN, qualifier)
    elif {"recent", "latest"} & set(thing.words) and link in ("to", "in", "at") and qualifier.is_name:
        yield s.propose(f"latest {attribute_words(thing.bare.without(word_set('most')).tokens)}", qualifier)
    elif link == "of" and (measure := leading_measure(qualifier)) and (slot := s.slot(thing)):
        amount = measure.type in ("money", "percent", "time", "quantity")
        yield from [s.fill_measure(slot, measure)] if amount else ()


def _device_or_count(s: Statement, thing: Phrase) -> Proposals:
    """ "my Volvo V60", "my three kids"."""
    model = thing.name
    if model and (len(model.tokens) > 1 or "new" in thing.words):
        is_role = any(model.tokens[0] in other.tokens for other in s.people.appositions)
        sense = s.noun_sense(model)
        # Guitars and bicycles are named like cars.
        is_doubtful = sense == "vehicle" and not listed_noun(model.first) and not s.sentence.words & OF_CARS
        if not is_role and not is_doubtful and sense in DEVICES:
            yield s.propose(RELATION_OF_SENSE[sense], model)
    elif (
        (measure := leading_measure(thing.bare))
        and measure.type == "count"
        and [t.tag for t in measure.of.tokens] == ["NNS"]
    ):
        picked_out = listed_noun(thing.head) == "talk" or {"top", "favorite", "favourite"} & set(thing.words)
        yield from () if picked_out else [s.propose(f"has {thing.head}", measure.text, value_type="count")]


def _is_given_up(s: Statement, thing: Phrase) -> bool:
    """Whether the clause around it ends or changes it, as in "I quit my job at Acme"."""
    for clause in s.sentence.clauses:
        if thing.tokens[0] in clause.tokens:
            around = Statement(s.sentence, clause, None, s.people, s.senses)
            over = around.sense in ("stop", "change", "replace", "move") or clause.verb in ("lose", "miss")
            return over and "new" not in thing.words
    return False


def _opening_role(sentence: Sentence) -> Sequence[Token]:
    """The role in "As a nurse at St Mary's, I…"."""
    if not sentence.clauses or sentence.tokens[0].word not in ("as", "being"):
        return []
    clause = sentence.clauses[0]
    return clause.lead[1:] if clause.subject.first == "i" and clause.modal != "should" else []
