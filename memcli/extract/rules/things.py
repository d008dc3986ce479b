"""Clauses in which a thing has a value: "my rent is £900", "the choir meets on Mondays"."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import WEEKDAYS, word_set
from memcli.extract.measures import Measure
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import (
    DEVICES,
    RECORDS,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.senses import listed_noun

_PLACING = word_set("in on under above behind inside beside near at by")
_IDENTIFYING = word_set("be call name keep store host provide hold park insure")
_MEETING = word_set("meet rehearse train gather")
_FREE_VALUED = word_set("goal job title address")


def thing_has_value(s: Statement) -> Proposals:
    if not s.subject or not _tells_value(s, s.subject.phrase):
        return
    thing = s.subject.phrase
    slot = s.slot(thing)
    by_the_way = s.clause.relative and (s.subject.kind == "named" or (s.verb != "be" and not thing.is_own))
    if not slot or by_the_way or not _is_ours(s, thing):
        return
    if s.verb == "be" and not s.parts and "off" in s.clause.words:
        yield s.propose(relations.PLANS, thing.bare, effect="ends", subject=s.speaker)
    elif s.measures and slot.attribute != "address":
        yield from _measured(s, slot)
    elif s.verb == "be" or s.clause.passive:
        yield from _dated(s, slot) if _date_after_verb(s) else _identified(s, thing, slot)
    elif s.is_ahead and not s.object and _date_after_verb(s):
        yield from _dated(s, Slot(slot.owner, f"{slot.attribute} {s.clause.main.word}"))
    elif s.verb in _MEETING and s.is_concrete(place := s.after("at", "in")):
        yield s.propose(f"{slot.attribute} location", place, subject=slot.owner, value_type="place")
    elif (s.sense == "use" or s.verb == "run") and (tool := s.object or s.after("on")).is_name:
        yield s.propose("runs on", tool)


def there_are(s: Statement) -> Proposals:
    """ "There are eight engineers on my team"."""
    whole, count = s.after("on", "in"), leading_measure(s.object)
    exists = s.clause.subject.first == "there" and s.verb == "be" and s.is_current
    if exists and count and whole.is_own and (slot := s.slot(whole)):
        yield s.fill_measure(slot, count)


def _links(s: Statement) -> bool:
    return s.verb == "be" or s.sense == "amount"


def _tells_value(s: Statement, thing: Phrase) -> bool:
    """The past tense will do for a reading or a record: "my pulse was 60"."""
    reading = s.sense == "amount" or bool(RECORDS & set(thing.words)) or bool(s.measures and s.object)
    return s.is_current or (_links(s) and reading)


def _is_ours(s: Statement, thing: Phrase) -> bool:
    """Whether the thing belongs to someone's life, and not to the world at large."""
    if thing.is_own or s.sentence.is_intimate or s.is_about_now:
        return True
    return s.is_personal(0.15 if thing.is_possessed or thing.first in ("his", "her") else 0.08)


def _measured(s: Statement, slot: Slot) -> Proposals:
    first, *others = s.measures
    if first.type == "age":
        yield s.propose(relations.AGE, first.text, value_type="age")
        return
    moved = s.clause.rest[0].word in ("up", "down") and bool(s.after("to", "from"))
    old = s.after("from") if moved else Phrase()
    schedules = [other for other in others[:1] if other.type in {"weekday", "time"} - {first.type}]
    for measure in others[:1] if first.is_in(old) else [first, *schedules]:
        if _is_value(s, measure):
            effect = "begins" if moved else s.effect
            yield s.fill_measure(_slot_for(s, slot, measure), measure, effect=effect, previous=old)


def _is_value(s: Statement, measure: Measure) -> bool:
    """Not so in "is a five-star hotel", or where any verb meets a bare number."""
    if s.verb == "be":
        return s.object.words in ([], ["due"]) or bool(leading_measure(s.object))
    if measure.type == "count" and s.verb != "have" and not _links(s) and not s.clause.subject.is_own:
        return bool(s.subject and s.subject.phrase.has_name)
    return _links(s) or (measure.type != "routine" and (measure.type != "number" or bool(measure.of)))


def _slot_for(s: Statement, slot: Slot, measure: Measure) -> Slot:
    if s.subject and s.subject.kind == "named" and measure.of and s.verb != "be":
        return Slot(s.subject.name, attribute_words(measure.of.bare.tokens[-2:]))
    if s.verb == "cost" and listed_noun(slot.attribute) in DEVICES:
        return Slot(slot.owner, f"{slot.attribute} cost")
    return slot


def _date_after_verb(s: Statement) -> Phrase:
    if s.clause.tense != "present" or s.object.words not in ([], ["due"], ["set"]):
        return Phrase()
    return next((part for part in s.parts[: 1 + bool(s.object)] if part.is_date), Phrase())


def _dated(s: Statement, slot: Slot) -> Proposals:
    value = _date_after_verb(s)
    date = value.tokens[-1].date
    vague = date is not None and date.approximate and value.words[-1] not in WEEKDAYS
    if date and date.relation in ("on", "between") and not vague and value.first != "today":
        yield s.fill(slot, value)


def _identified(s: Statement, thing: Phrase, slot: Slot) -> Proposals:
    if not s.subject or s.verb not in _IDENTIFYING:
        return
    if s.subject.kind == "named":  # "Monzo is my bank"
        if s.object.is_own and s.noun_sense(s.object) != "relative" and (role := s.slot(s.object.core)):
            yield s.fill(role, thing.core)
    elif name := _named_value(s, slot):
        yield s.fill(slot.in_singular(), name)
    elif {"favourite", "favorite"} & set(thing.words) or (thing.is_own and thing.head in _FREE_VALUED):
        value = s.words_after_verb()
        if value and (not value.is_vague or value.tokens[0].tag == "JJ"):
            yield s.fill(slot, value)
    elif not s.object:
        yield from _located(s, thing, slot)
    elif s.clause.subject.first != "it" and s.is_concrete(s.object):
        renewed = s.is_about_now or {"new", "current"} & set(thing.words)
        yield from [s.fill(slot, s.object)] if renewed else ()


def _named_value(s: Statement, slot: Slot) -> Phrase:
    value = s.object or s.after("with", "through", "by")
    if slot.attribute == "home" and s.after("in").is_name:
        return s.after("in")
    if value.first in ("a", "an"):
        return value.model if listed_noun(slot.attribute) in DEVICES else value.name
    return value.name if value.is_name else Phrase()


def _located(s: Statement, thing: Phrase, slot: Slot) -> Proposals:
    place = s.parts[0] if s.parts else Phrase()
    if place.preposition not in _PLACING or not s.is_concrete(place):
        return
    if place.is_name:
        yield s.propose(f"{slot.attribute} location", place, subject=slot.owner, value_type="place")
    elif (thing.is_own or s.is_about_now) and place.tokens[0].tag in ("DT", "PRP$"):
        where = f"{place.preposition} {place.text}"
        yield s.propose(f"keeps {slot.attribute}", where, value_type="location", subject=slot.owner)
