"""What people have, like and use, and who provides for them."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import third_person, word_set
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import (
    DEVICES,
    RELATION_OF_SENSE,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.work import employment

TASTES = {"like": relations.LIKES, "dislike": relations.DISLIKES, "prefer": relations.PREFERS}
_LINKS = {
    "bank": (relations.BANKS_WITH, ("with", "at")),
    "report": (relations.REPORTS_TO, ("to",)),
    "belong": (relations.MEMBER_OF, ("to",)),
    "suffer": (relations.CONDITION, ("from", "with")),
    "date": (relations.PARTNER, ("",)),
}
_OBJECTS = {
    "take": "medicine",
    "speak": "language",
    "eat": "diet",
    "follow": "diet",
    **dict.fromkeys(("do", "play", "practise", "practice"), "hobby"),
}
_PROVIDING = word_set("from through via on at with for")
_SERVING = word_set("do handle manage supply provide cut")


def likes(s: Statement) -> Proposals:
    cannot_stand = s.verb in ("stand", "bear") and bool(s.clause.modal)
    if not s.object or (s.sense not in TASTES and not cannot_stand):
        return
    liked = s.words_after_verb(s.object)
    if not _is_lasting_taste(s, liked):
        return
    listed = liked.items() if liked.tokens == s.object.tokens and len(liked.tokens) < 8 else [liked]
    for item in listed if all(map(s.is_concrete, listed)) else [liked]:
        relation = TASTES.get(s.sense, relations.DISLIKES)
        yield s.propose(relation, item, effect="holds" if cannot_stand else None)


def _is_lasting_taste(s: Statement, liked: Phrase) -> bool:
    """Tells "I love jazz" from "I love the second option" and "I'm enjoying my coffee"."""
    if not s.is_concrete(liked) or liked.first in ("all", "this", "their", "its"):
        return False
    if s.clause.progressive and (liked.is_own or (s.clause.tense == "present" and not liked.has_name)):
        return False
    points_back = liked.first == "the" and not liked.is_name
    return s.is_personal(-0.05 if points_back else 0.06)


def has(s: Statement) -> Proposals:
    thing = s.object
    if s.verb not in ("have", "own") or s.clause.progressive or not s.is_concrete(thing):
        return
    sense = s.noun_sense(thing)
    if s.clause.negated and thing.first == "the":  # "I don't have the figure" is about the moment.
        return
    if thing.first == "no":
        yield from [s.propose(relations.HAS, Phrase(thing.tokens[1:]))] if len(thing.tokens) < 4 else ()
    elif thing.head in ("job", "role", "position") and s.after("at", "with", "as"):
        effect = "begins" if "new" in thing.words else s.effect
        yield from employment(s, s.after("at", "with"), s.after("as"), effect)
    elif sense == "condition":
        yield s.propose(relations.CONDITION, thing)
    elif sense in DEVICES and thing.name:
        yield s.propose(RELATION_OF_SENSE[sense], thing.name)
    elif s.is_ahead:
        yield s.propose("has", s.words_after_verb(thing), kind="plan")
    elif s.measures or any(other.name.tokens[0] in s.clause.rest for other in s.people.appositions):
        return
    elif sense == "pet":
        yield s.propose(relations.HAS_PET, thing)
    elif sense != "occasion" and thing.first not in ("more", "less", "enough") and s.is_personal(0.03):
        value = s.words_after_verb(thing)
        yield s.propose(relations.HAS, value.bare if value.is_own else value)


def uses(s: Statement) -> Proposals:
    tool = s.object or s.after("on")
    if s.sense != "use" or not s.is_concrete(tool) or leading_measure(tool):
        return
    sense, purpose, previous = s.noun_sense(tool), s.after("for", "as"), s.after("instead of")
    if sense in ("phone", "computer", "bank") and tool.name:
        yield s.propose(RELATION_OF_SENSE[sense], tool.name)
    elif tool.is_name and purpose.is_noun_phrase and len(purpose.tokens) < 5:
        about = attribute_words(purpose.bare.tokens)
        yield s.propose(
            about if purpose.preposition == "as" else f"uses for {about}", tool, previous=previous
        )
    elif tool.has_name or s.is_personal(0.02):
        yield s.propose(relations.USES, tool, previous=previous)


def drives(s: Statement) -> Proposals:
    car = s.object
    borrowed = "rental" in car.words or (s.clause.progressive and s.is_dated and not s.is_about_now)
    if s.verb != "drive" or borrowed or not (car.name or s.noun_sense(car) == "vehicle"):
        return
    passenger = car.first not in ("a", "an", "the") and car.is_name and s.people.is_person(car.bare)
    if not passenger:
        yield s.propose(relations.DRIVES, car.model or car, value_type="thing")


def linked(s: Statement) -> Proposals:
    """Verbs that mean a common relation with the right preposition, or the right kind of object."""
    if s.verb in _LINKS:
        relation, prepositions = _LINKS[s.verb]
        if s.is_concrete(value := s.after(*prepositions)):
            yield s.propose(relation, value.name or value)
    elif "called" in s.after("in").words and s.noun_sense(s.after("in").kind) == "club":
        yield s.propose(relations.MEMBER_OF, s.after("in").name)
    elif s.verb == "come" and s.after("from").is_name and not s.clause.progressive:
        yield s.propose(relations.COMES_FROM, s.after("from"))
    elif s.verb in _OBJECTS and s.is_concrete(s.object) and not leading_measure(s.object):
        sense = _OBJECTS[s.verb]
        items = (item for item in s.object.items() if _is_one(s, item, sense))
        yield from (s.propose(RELATION_OF_SENSE.get(sense, relations.SPEAKS), item) for item in items)


def _is_one(s: Statement, item: Phrase, sense: str) -> bool:
    one_off = sense == "hobby" and item.first in ("a", "an") and not s.is_habitual
    return not one_off and s.senses.could_be(item, sense)


def served(s: Statement) -> Proposals:
    """What others do for the speaker: "they pay me $40 an hour", "Ann does my accounts"."""
    if not s.is_current or (s.subject and s.subject.kind == "speaker"):
        return
    money = next((measure for measure in s.measures if measure.type == "money"), None)
    server = s.subject.phrase.name if s.subject else Phrase()
    serves = s.verb in _SERVING and s.object.is_own and not s.clause.progressive
    if s.verb == "pay" and s.object.first == "me" and money:
        yield s.fill_measure(Slot(s.speaker, "pay"), money)
    elif serves and server and (slot := s.slot(s.object)):
        yield s.fill(slot, server)


def provided(s: Statement) -> Proposals:
    """A name that fills a place in someone's routine: "we get our flour from Hovis", "I host on Fly"."""
    if not s.is_habitual or s.sense in ("talk", *TASTES) or s.verb in ("be", "have", "go", "come", "stay"):
        return
    source = next((part for part in s.parts[:2] if part.preposition in _PROVIDING and part.is_name), None)
    if s.verb == "see" and s.object.is_name and s.after("for").is_noun_phrase:
        yield s.propose(f"sees for {attribute_words(s.after('for').bare.tokens)}", s.object)
    elif source and source.preposition == "for" and not s.object and not s.people.is_person(source.bare):
        yield from (
            employment(s, source, s.after("as")) if s.is_personal(0.08) and not s.clause.progressive else ()
        )
    elif source and _provides(s, source) and (s.object.is_own or s.is_personal(0.12)):
        verb = "gets" if source.preposition == "from" and s.object else third_person(s.verb)
        words = (verb, s.particle, attribute_words(s.object.bare.core.tokens), source.preposition)
        yield s.propose(" ".join(dict.fromkeys(filter(None, words))), source, previous=s.after("instead of"))


def _provides(s: Statement, source: Phrase) -> bool:
    if s.noun_sense(source) == "club" or (s.object and s.object.is_vague):
        return False
    if source.preposition == "with" and s.people.could_be_person(source.bare):
        return False
    return source.preposition in ("from", "through", "via") or not (s.object and s.clause.progressive)
