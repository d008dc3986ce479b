"""Clauses that say that something began, ended or took another value."""

from __future__ import annotations

from dataclasses import replace

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.phrases import Phrase
from memcli.extract.relations import Relation
from memcli.extract.rules.statement import (
    RELATION_OF_SENSE,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.ties import POSTINGS, describe_person, employment, tie_to
from memcli.extract.senses import listed_noun
from memcli.records import Effect

_JOBS = word_set("job role position post gig offer work career internship contract")
_HOMES = word_set("house home flat flats apartment apartments")
_DISMISSALS = word_set("lay fire sack let")


def transition(statement: Statement) -> Proposals:
    clause = statement.clause
    happened = (
        clause.tense != "present" or clause.passive or (clause.verb == "bring" and not clause.progressive)
    )
    if (
        not happened
        or (clause.progressive and "done" not in clause.phases)
        or (clause.negated and statement.sense != "stop")
    ):
        return
    for rule in (
        _assignment,
        _replacement,
        _new_value,
        _new_place,
        _relocation,
        _switch,
        _ending,
        _beginning,
        _acquisition,
    ):
        if proposals := list(rule(statement)):
            yield from proposals
            return


def _replacement(s: Statement) -> Proposals:
    """ "Ann replaced Bob as my manager", "I swapped my Fiat for a Volvo"."""
    if s.sense not in ("replace", "change") or not s.subject:
        return
    role = s.after("as")
    if s.verb in ("rename", "rebrand"):
        old, new = (
            (s.clause.subject, s.object or s.after("to", "as"))
            if s.clause.passive
            else (s.object, s.after("to", "as"))
        )
        if old.is_name and new.is_name:
            yield s.propose("name", new, effect="begins", previous=old, subject=old.bare.text)
    elif s.sense == "replace" and s.subject.kind != "speaker":
        new, old = s.clause.subject.name or s.clause.subject, s.object or s.after("from")
        if s.clause.passive:
            new, old = s.after("by", "with"), new
        elif not role and s.verb == "take" and s.object:
            role, old = s.object, s.after("from")
        if new and role and (slot := s.slot(role)):
            yield s.fill(slot, new, effect="begins", previous=old)
        elif new and old and not old.is_name and (slot := s.slot(old)):
            yield s.fill(slot, new, effect="begins")
    elif role and s.sense == "replace":
        yield from describe_person(s, role, "begins")
    elif s.object and (new := s.after("with", "for")) and not s.after("to") and s.is_concrete(new):
        if s.verb in ("replace", "swap", "trade", "switch", "change"):
            yield from _exchange(s, new, s.object)


def _exchange(s: Statement, new: Phrase, old: Phrase) -> Proposals:
    """The speaker has `new` in place of `old`, and the kind of thing tells which slot that is."""
    sense = s.noun_sense(new) or (
        "medicine" if s.senses.could_be(new, "medicine") and not new.is_name else ""
    )
    relation = RELATION_OF_SENSE.get(sense) or (RELATION_OF_SENSE.get(s.noun_sense(old)) if old else None)
    previous = old.bare.without(word_set("old")) if old and not old.is_vague else None
    if sense == "place" and old and s.is_place(old):
        yield s.propose(relations.LIVES_IN, new, effect="begins", previous=previous)
    elif relation and (new.has_name or sense in ("medicine", "diet", "hobby", "vehicle", "job")):
        generic = (
            previous is not None
            and not previous.has_name
            and listed_noun(previous.head) in ("vehicle", "phone")
        )
        yield s.propose(relation, new, effect="begins", previous=None if generic else previous)
    elif old and not old.has_name and new.is_name and old.is_own and (slot := s.slot(old)):
        yield s.fill(slot, new, effect="begins")
    elif new.is_name and sense == "company" and s.topic == "Work":
        yield s.propose(relations.WORKS_AT, new, effect="begins", previous=previous)
    elif s.is_concrete(new) and (new.has_name or s.sense != "move"):
        yield s.propose(relations.USES, new, effect="begins", previous=previous)


def _new_value(s: Statement) -> Proposals:
    """ "They raised my rent to £900", "the deadline slipped to June": any verb, given "from … to"."""
    new = s.after("to", "->", dates=True) or (
        s.after("until", dates=True) if s.sense == "change" else Phrase()
    )
    old = s.after("from", dates=True)
    if not new or new.tokens[0].tag == "VB":
        return
    measured = bool(leading_measure(new))
    if s.sense not in ("change", "move") and not (
        measured and (old or s.verb in ("drop", "bring", "go", "set", "get"))
    ):
        return
    target = s.object
    if target.words == ["it"] and (thing := s.people.resolve(target)):
        target = thing.phrase
    if not target and s.subject and not s.subject.is_person:
        target = s.subject.phrase
    if target.first == "me" and not measured:
        yield from (replace(p, subject=s.people.speaker.name) for p in _exchange(s, new, old))
        return
    if target.first == "me" or (not target and s.subject):
        yield from _own_measure(s, new, old)
        return
    if not target or target.head in _HOMES or s.noun_sense(target) in ("relative", "pet"):
        return
    if target.head in ("job", "jobs") and new.is_name:
        yield s.propose(relations.WORKS_AT, new, effect="begins", previous=old)
    elif target.is_name and not (measured or new.is_date) and not s.object:
        return
    elif (slot := s.slot(target)) and (measured or new.is_date or s.is_concrete(new)):
        if not (
            target.is_own
            or s.sentence.is_intimate
            or s.is_personal(0.15 if measured or new.is_date or new.is_name else 0.0)
        ):
            return
        if s.sense == "move" and not (measured or new.is_date or new.has_name):
            return
        yield s.fill(slot.in_singular(), new, effect="begins", previous=old)


def _new_place(s: Statement) -> Proposals:
    """ "I moved the piano into the study"."""
    thing = s.implied_object or s.object
    place = s.after("to", "into", "in", "onto", "above", "under", "behind", "beside")
    if s.sense == "move" and s.is_concrete(thing) and s.is_concrete(place) and not place.has_name:
        if (
            thing.head not in _HOMES
            and s.noun_sense(thing) not in ("relative", "pet", "occasion")
            and (slot := s.slot(thing))
        ):
            where = f"{'in' if place.preposition in ('to', 'into') else place.preposition} {place.text}"
            yield s.propose(
                f"keeps {slot.attribute}", where, effect="begins", value_type="location", subject=slot.owner
            )


def _own_measure(s: Statement, new: Phrase, old: Phrase) -> Proposals:
    """ "I've cut down to one cup", where only the measure says what changed."""
    if (measure := leading_measure(new)) and s.subject:
        about = measure.of or s.after("on", "of") or Phrase.of(measure.phrase.tokens[1:2])
        owner = s.people.speaker.name if s.object.first == "me" else s.subject.name
        yield s.fill(
            Slot(owner, attribute_words(about.bare.core.tokens) or measure.type),
            new,
            effect="begins",
            previous=old,
        )


def _relocation(s: Statement) -> Proposals:
    if not s.subject or s.subject.kind == "thing":
        return
    goal = s.after("to", "into", "in", "->")
    if (
        (s.verb == "grow" and s.particle == "up") or (s.clause.main.word == "raised" and s.clause.passive)
    ) and goal.is_name:
        yield s.propose(relations.COMES_FROM, goal)
        return
    mover = s.subject
    if s.sense == "move" and s.object and s.object.head not in _HOMES and s.object.first != "home":
        moved = s.people.resolve(s.object)
        if not moved or not moved.is_person:
            return
        mover = moved
    if s.sense in ("move", "reside") and s.particle == "in" and (companion := s.after("with")):
        yield s.propose(relations.LIVES_WITH, companion.name or companion, effect="begins")
    if s.sense == "move" and s.particle == "out" and not goal:
        if left := s.after("of", "from") or s.object:
            yield s.propose(relations.LIVES_IN, left, effect="ends")
        elif mover.kind != "speaker":
            yield s.propose(
                relations.LIVES_WITH,
                mover.name,
                effect="ends",
                value_type="person",
                subject=s.people.speaker.name,
            )
    if not goal or goal.is_vague or goal.tokens[0].tag == "VB":
        return
    residence = _is_residence(s, goal)
    if s.sense == "move":
        sense = s.noun_sense(goal)
        elsewhere = sense in RELATION_OF_SENSE or sense in ("software", "company", "talk", "project")
        if (
            residence
            or s.is_place(goal)
            or goal.head == "place"
            or (goal.is_name and not elsewhere and not _of_work(s))
        ):
            place = goal if goal.is_name else s.words_after_verb(goal, short=True)
            named = s.after("in") if not goal.has_name and s.after("in").is_name else place
            yield s.propose(
                relations.LIVES_IN, named, effect="begins", previous=s.after("from"), subject=mover.name
            )
    elif residence and goal.preposition.endswith("into") and s.verb in ("go", "admit", "get", "check"):
        yield s.propose(relations.LIVES_IN, goal, effect="begins")


def _of_work(s: Statement) -> bool:
    return bool(s.after("as")) or bool(s.sentence.words & _JOBS and s.topic == "Work" and not s.after("for"))


def _is_residence(s: Statement, goal: Phrase) -> bool:
    described = s.aside.first in ("a", "an", "the") and s.noun_sense(s.aside) == "dwelling"
    return described or s.noun_sense(goal) == "dwelling"


def _switch(s: Statement) -> Proposals:
    if s.sense not in ("change", "move") or not s.subject or s.subject.kind == "thing":
        return
    if s.object and s.object.first not in ("everything", "all"):
        return
    new, old = s.after("to", "->", "onto"), s.after("from")
    if not new or new.is_vague or new.tokens[0].tag == "VB":
        return
    if new.head in POSTINGS or (s.verb in ("transfer", "reassign") and new.first == "the"):
        if new.first != "another":
            yield s.propose(POSTINGS.get(new.head, "team"), new.bare, effect="begins", previous=old)
    elif (
        (purpose := s.after("for", "as"))
        and new.is_name
        and s.noun_sense(purpose) != "job"
        and (slot := s.slot(purpose))
    ):
        yield s.fill(slot, new, effect="begins", previous=old)
    elif new.words in (["nights"], ["days"], ["part-time"], ["full-time"]):
        yield s.propose("works", new, effect="begins", previous=old)
    elif new.is_name and (s.sense == "move" or s.verb == "transfer") and _of_work(s):
        yield from employment(s, new, s.after("as"), "begins", old)
    else:
        yield from _exchange(s, new, old)


def _ending(s: Statement) -> Proposals:
    if s.verb in _DISMISSALS and s.object.first == "me" and (s.verb != "let" or s.object.words[-1] == "go"):
        yield s.propose(relations.WORKS_AT, "", effect="ends", subject=s.people.speaker.name)
    if not s.subject:
        return
    if s.sense == "part" and s.subject.is_person and not (s.verb == "split" and s.object):
        other = (
            s.after("with", "from")
            or s.object
            or (s.clause.subject.core if len(s.clause.subject.tokens) > 2 else Phrase())
        )
        relation = relations.MARRIED_TO if s.verb == "divorce" else relations.PARTNER
        yield s.propose(relation, other.name or other, effect="ends")
    elif s.verb == "die" or (s.verb, s.particle) == ("pass", "away"):
        if s.subject.kind == "person" and s.people.is_pet(s.subject):
            yield s.propose(relations.HAS_PET, s.subject.name, effect="ends", subject=s.people.speaker.name)
    elif s.sense == "stop" or (s.verb == "lose" and s.object.head == "job"):
        if s.subject.is_person or (
            s.subject.kind == "named" and (s.object or s.verb in ("quit", "retire", "resign"))
        ):
            yield from _given_up(s)
        elif (
            not s.object
            and s.subject.kind in ("thing", "named")
            and s.verb != "drop"
            and not s.measures
            and s.is_personal(0.1 if s.subject.phrase.is_own else 0)
        ):
            ended = s.subject.phrase.bare
            yield s.propose(relations.HAS, ended, effect=_ended(s), subject=s.people.speaker.name)


def _ended(s: Statement) -> Effect:
    return "denies" if s.clause.negated else "ends"


def _given_up(s: Statement) -> Proposals:
    effect = _ended(s)
    target = s.implied_object or s.object or s.after("from", "of", "as", "on", "by")
    if s.clause.negated:
        if s.is_concrete(target):
            yield s.propose(" ".join(filter(None, (s.clause.main.word, s.particle))), target, kind="event")
        return
    if (office := s.after("as")) and s.verb in ("resign", "retire", "step", "stand", "quit"):
        yield from describe_person(s, office, effect)
        return
    dismissed = s.verb in _DISMISSALS and s.clause.passive
    if (
        dismissed
        or s.verb in ("retire", "resign")
        or target.head in _JOBS
        or (s.verb == "quit" and not target)
    ):
        employer = s.after("at", "with", "from", "by") or s.object
        if s.noun_sense(employer) != "club":
            yield s.propose(relations.WORKS_AT, employer if employer.has_name else "", effect=effect)
            return
    if not s.is_concrete(target):
        return
    successor = s.after("for")
    if s.verb == "pay" and s.noun_sense(target) in ("vehicle", "dwelling", "phone"):
        return
    if (
        successor
        and s.verb != "sell"
        and (
            (successor.is_name and s.verb != "give")
            or (target.is_name and successor.tokens[0].is_noun and s.is_concrete(successor))
        )
    ):
        if s.verb in ("leave", "quit") and target.is_name and not s.is_place(target):
            yield from tie_to(s, successor, "begins", previous=target)
        elif not s.is_place(target):
            yield from _exchange(s, successor, target)
        return
    sense = (
        "medicine" if s.particle == "off" and s.senses.could_be(target, "medicine") else s.noun_sense(target)
    )
    if s.verb in ("leave", "drop", "close", "kill", "take", "fire") and not _can_be_left(s, target, sense):
        return
    relation: Relation | str = RELATION_OF_SENSE.get(sense) or relations.HAS
    if sense == "company" or (target.is_name and s.verb in ("leave", "quit") and relation is relations.HAS):
        relation = relations.WORKS_AT if s.verb in ("leave", "quit") else relations.USES
    elif relation is relations.HAS and (
        s.verb in ("quit", "stop", "pack", "cut", "drop") or s.particle == "up"
    ):
        relation = relations.PRACTISES
    if sense == "occasion" and s.verb in ("cancel", "call", "scrap", "drop", "pull"):
        yield s.propose(relations.PLANS, target.bare, effect=effect)
    else:
        yield s.propose(relation, target.bare.without(word_set("old")), effect=effect)


def _can_be_left(s: Statement, target: Phrase, sense: str) -> bool:
    """Tells leaving a firm from leaving one's keys on the bus."""
    if s.particle == "out" or target.head == "account":
        return True
    if s.verb == "leave" and s.after("on", "in", "at", "with") and not target.is_name:
        return False
    belonged = sense in (
        "company",
        "club",
        "gym",
        "bank",
        "hobby",
        "medicine",
        "software",
        "language",
        "carer",
    )
    return belonged or (target.is_name and not s.is_place(target) and not s.after("at", "off"))


def _beginning(s: Statement) -> Proposals:
    if not s.subject or s.subject.kind == "thing":
        return
    target = s.object
    if s.verb == "go" and target.first in ("part-time", "full-time", "freelance", "remote"):
        yield s.propose("works", Phrase(target.tokens[:1]), effect="begins")
        return
    if s.sense == "become" or (s.clause.passive and s.verb in ("make", "name")) or s.verb == "go":
        role = target or (s.after("to", "as") if s.verb != "go" else Phrase())
        if s.verb == "turn" and (age := leading_measure(role)) and age.type in ("number", "age"):
            yield s.propose(relations.AGE, age.text, effect="holds", value_type="age")
        elif role and (s.verb not in ("go", "turn") or listed_noun(role.first) == "diet"):
            yield from describe_person(s, role, "begins")
    elif (
        (target.head in _JOBS
        and s.sense in ("start", "acquire"))
        or (target.head in _JOBS and s.verb in ("take", "find"))
    ):
        offered = target.head == "offer" and s.verb not in ("accept", "take")
        if not offered:
            yield from employment(s, s.after("at", "with", "from"), s.after("as"), "begins")
    elif s.sense == "join" and s.verb in ("hire", "recruit", "poach") and not s.clause.passive:
        if s.subject.kind == "named" and target.first == "me":
            yield s.propose(
                relations.WORKS_AT, s.subject.phrase, effect="begins", subject=s.people.speaker.name
            )
        elif target.name and s.after("as") and (slot := s.slot(s.after("as"))):
            yield s.fill(slot, target.name, effect="begins")
    elif s.sense == "join" or (s.sense == "start" and not target):
        body = target or s.after("at", "with", "by", "in", "for", "to")
        if body and not body.is_vague:
            yield from tie_to(s, body, "begins")
        elif s.after("as"):
            yield from describe_person(s, s.after("as"), "begins")
    elif s.subject.kind == "speaker" and s.after("as").is_own and (slot := s.slot(s.after("as"))):
        if chosen := next((part for part in s.parts[:1] if part.is_name), None):
            yield s.fill(slot.in_singular(), chosen, effect="begins")
    elif s.sense == "start" and s.noun_sense(target) in ("hobby", "medicine", "diet"):
        yield s.propose(RELATION_OF_SENSE[s.noun_sense(target)], target, effect="begins")


def _assignment(s: Statement) -> Proposals:
    """What somebody did to the speaker: "they put me on nights", "they made me head chef"."""
    if s.object.first != "me":
        return
    s, onto = replace(s, subject=s.people.speaker), s.after("on", "to", "onto")
    role = Phrase(s.object.tokens[1:]) or s.after("to", "as")
    if s.verb in ("make", "promote", "appoint", "name") and s.noun_sense(role) in ("job", "carer"):
        yield from describe_person(s, role, "begins")
    elif s.verb in ("put", "start", "move", "switch", "transfer") and (
        posting := next((w for w in onto.words if w in POSTINGS), "")
    ):
        yield s.propose(
            POSTINGS[posting], Phrase(onto.tokens[: onto.words.index(posting) + 1]).bare, effect="begins"
        )
    elif (
        s.verb == "take"
        and s.senses.could_be(stopped := s.after("off") or role, "medicine")
        and "off" in s.clause.words
    ):
        yield s.propose(relations.TAKES, stopped.bare, effect="ends")
    elif s.verb in ("put", "start") and s.senses.could_be(onto, "medicine"):
        yield s.propose(relations.TAKES, onto, effect="begins")


def _acquisition(s: Statement) -> Proposals:
    """Buying a car changes what one drives; buying most things is only an event."""
    if s.sense != "acquire" or not s.subject or not s.subject.is_person or s.clause.passive:
        return
    thing = s.object
    if not s.is_concrete(thing) or (s.after("for") and s.noun_sense(s.after("for")) == "relative"):
        return
    sense = s.noun_sense(thing)
    if thing.name and thing.first in ("a", "an") and s.senses.could_be(thing.name, "vehicle"):
        sense = "vehicle"
    if sense in ("vehicle", "phone", "computer"):
        model = s.aside.core if s.aside.core.has_name and not thing.has_name else thing
        if model.model:
            yield s.propose(RELATION_OF_SENSE[sense], model.model, effect="begins", value_type="thing")
