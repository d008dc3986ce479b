"""Clauses that say that one value gave way to another."""

from __future__ import annotations

from dataclasses import replace

from memcli.extract import relations
from memcli.extract.phrases import Phrase
from memcli.extract.rules.homes import HOMES
from memcli.extract.rules.statement import (
    DEVICES,
    RELATION_OF_SENSE,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.work import POSTINGS, WAYS_OF_WORKING, describe_person, employment, is_about_work
from memcli.extract.senses import listed_noun


def renamed(s: Statement) -> Proposals:
    if s.verb not in ("rename", "rebrand"):
        return
    old = s.clause.subject if s.clause.passive else s.object
    new = s.after("to", "as") or (s.object if s.clause.passive else Phrase())
    if old.is_name and new.is_name:
        yield s.propose("name", new, effect="begins", previous=old, subject=old.bare.text)


def succeeded(s: Statement) -> Proposals:
    """ "Ann replaced Bob as my manager", "Ann has taken over the accounts"."""
    if s.sense != "replace" or not s.subject:
        return
    role = s.after("as")
    if s.subject.kind == "speaker":
        yield from describe_person(s, role, "begins")
        return
    new, old = s.clause.subject.name or s.clause.subject, s.object or s.after("from")
    if s.clause.passive:
        new, old = s.after("by", "with"), new
    elif not role and s.verb == "take" and s.object:
        role, old = s.object, s.after("from")
    if not role and not old.is_name:
        role, old = old, Phrase()
    if new and role and (slot := s.slot(role)):
        yield s.fill(slot, new, effect="begins", previous=old)


def swapped(s: Statement) -> Proposals:
    """ "I traded my Fiat for a Volvo"."""
    new = s.after("with", "for")
    swaps = s.verb in ("replace", "swap", "trade", "switch", "change")
    if swaps and s.subject and s.object and not s.after("to") and s.is_concrete(new):
        yield from exchange(s, new, s.object)


def switched(s: Statement) -> Proposals:
    """ "I switched to Linux", where only the new value says which slot is meant."""
    new, old = s.after("to", "->", "onto"), s.after("from")
    wholesale = not s.object or s.object.first in ("everything", "all")
    if s.sense not in ("change", "move") or not s.is_of_someone or not wholesale or not new.is_noun_phrase:
        return
    purpose = s.after("for", "as")
    if new.head in POSTINGS or (s.verb in ("transfer", "reassign") and new.first == "the"):
        posting = s.propose(POSTINGS.get(new.head, "team"), new.bare, effect="begins", previous=old)
        yield from [posting] if new.first != "another" else ()
    elif new.first in WAYS_OF_WORKING:
        yield s.propose("works", new, effect="begins", previous=old)
    elif (
        purpose
        and new.is_name
        and (purpose.is_own or s.noun_sense(purpose) != "job")
        and (slot := s.slot(purpose))
    ):
        yield s.fill(slot, new, effect="begins", previous=old)
    elif new.is_name and (s.sense == "move" or s.verb == "transfer") and is_about_work(s):
        yield from employment(s, new, s.after("as"), "begins", old)
    else:
        yield from exchange(s, new, old)


def exchange(s: Statement, new: Phrase, old: Phrase) -> Proposals:
    """The subject has `new` in place of `old`, and the kind of thing tells which slot that is."""
    sense = s.noun_sense(new)
    if not new.is_name and (
        s.noun_sense(old) == "medicine" or (not sense and s.senses.could_be(new, "medicine"))
    ):
        sense = "medicine"
    is_guess = not new.has_name and listed_noun(new.head) != sense
    if (sense == "vehicle" and is_guess) or (sense == "job" and s.object and listed_noun(new.head) != "job"):
        return  # "I replaced the bulb with a warmer one."
    relation = RELATION_OF_SENSE.get(sense) or RELATION_OF_SENSE.get(s.noun_sense(old))
    generic = not old.has_name and listed_noun(old.head) in DEVICES
    previous = None if old.is_vague or generic else old.bare.without(frozenset({"old"}))
    if sense == "place" and (s.is_place(old) or s.verb == "shift"):
        yield s.propose(relations.LIVES_IN, new, effect="begins", previous=previous)
    elif relation and (new.has_name or sense in ("medicine", "diet", "hobby", "vehicle", "job")):
        yield s.propose(relation, new, effect="begins", previous=previous)
    elif old.is_own and not old.has_name and new.is_name and (slot := s.slot(old)):
        yield s.fill(slot, new, effect="begins")
    elif new.is_name and sense == "company" and s.topic == "Work":
        yield s.propose(relations.WORKS_AT, new, effect="begins", previous=previous)
    elif s.is_concrete(new) and (new.has_name or old.has_name or (s.sense != "move" and not s.object)):
        yield s.propose(relations.USES, new, effect="begins", previous=previous)


def took_new_value(s: Statement) -> Proposals:
    """ "They raised my rent to £900", "the deadline slipped to June": any verb, given "from … to"."""
    new, old = s.after("to", "->", dates=True), s.after("from", dates=True)
    if not new and s.sense == "change":
        new = s.after("until", dates=True)
    if not new or new.tokens[0].tag == "VB":
        return
    measured = bool(leading_measure(new))
    reaches = measured and bool(old or s.verb in ("drop", "bring", "go", "set", "get"))
    handed_over = s.verb == "pass" and new.is_name and not s.object
    if s.sense not in ("change", "move") and not reaches and not handed_over:
        return
    target = _what_changed(s)
    if target.first in ("me", "us") and not (s.sense == "move" and s.is_place(new)):
        s, target = replace(s, subject=s.people.speaker), Phrase()
        yield from () if measured else exchange(s, new, old)
    yield from _revalued(s, target, new, old) if target else _own_measure(s, new, old)


def _what_changed(s: Statement) -> Phrase:
    if s.object.words == ["it"] and (thing := s.people.resolve(s.object)):
        return thing.phrase
    return s.subject.phrase if not s.object and s.subject and not s.subject.is_person else s.object


def _revalued(s: Statement, target: Phrase, new: Phrase, old: Phrase) -> Proposals:
    if target.head in HOMES or s.noun_sense(target) in ("relative", "pet"):
        return
    if target.head in ("job", "jobs") and new.is_name:
        yield s.propose(relations.WORKS_AT, new, effect="begins", previous=old)
        return
    if target.head in ("raise", "rise") and (pay := leading_measure(new)) and s.subject:
        yield s.fill_measure(Slot(s.subject.name, "pay"), pay, effect="begins", previous=old)
        return
    typed = bool(leading_measure(new)) or new.is_date
    person_moved = target.is_name and not s.object
    thing_moved = s.sense == "move" and not new.has_name
    if not typed and (person_moved or thing_moved or not s.is_concrete(new)):
        return
    if person_moved and s.after("for").is_noun_phrase:  # "Theo has switched to Tuesdays for piano".
        yield s.fill(
            Slot(target.text, attribute_words(s.after("for").bare.tokens)), new, effect="begins", previous=old
        )
        return
    ours = target.is_own or s.sentence.is_intimate or s.is_personal(0.15 if typed or new.is_name else 0.0)
    if ours and (slot := s.slot(target)):
        yield s.fill(slot.in_singular(), new, effect="begins", previous=old)


def _own_measure(s: Statement, new: Phrase, old: Phrase) -> Proposals:
    """ "I've cut down to one cup", where only the measure says what changed."""
    if s.subject and (measure := leading_measure(new)):
        about = measure.of or s.after("on", "of") or Phrase(measure.phrase.tokens[1:2])
        slot = Slot(s.subject.name, attribute_words(about.bare.core.tokens) or measure.type)
        yield s.fill_measure(slot, measure, effect="begins", previous=old)


def took_up(s: Statement) -> Proposals:
    sense = s.noun_sense(s.object) if s.sense == "start" and s.is_of_someone else ""
    if sense in ("hobby", "medicine", "diet"):
        yield s.propose(RELATION_OF_SENSE[sense], s.object, effect="begins")


def prescribed(s: Statement) -> Proposals:
    """ "She took me off warfarin and put me on apixaban"."""
    if s.object.first != "me":
        return
    started, stopped = s.after("on", "onto"), s.after("off") or Phrase(s.object.tokens[1:])
    if s.verb == "take" and "off" in s.clause.words and s.senses.could_be(stopped, "medicine"):
        yield s.propose(relations.TAKES, stopped.bare, effect="ends", subject=s.speaker)
    elif s.verb in ("put", "start") and s.senses.could_be(started, "medicine"):
        yield s.propose(relations.TAKES, started, effect="begins", subject=s.speaker)


def acquired(s: Statement) -> Proposals:
    """Buying a car changes what one drives; buying most things is only an event."""
    thing = s.object
    if s.sense != "acquire" or not (s.subject and s.subject.is_person) or s.clause.passive:
        return
    if not s.is_concrete(thing) or s.noun_sense(s.after("for")) == "relative":
        return
    is_car = thing.first in ("a", "an") and s.senses.could_be(thing.name, "vehicle")
    sense = "vehicle" if is_car else s.noun_sense(thing)
    model = (s.aside if s.aside.core.has_name and not thing.has_name else thing).model
    if sense in DEVICES and model:
        yield s.propose(RELATION_OF_SENSE[sense], model, effect="begins", value_type="thing")
        yield s.propose(s.past_verb, s.words_after_verb(), kind="event", effect="holds")
