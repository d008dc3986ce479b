"""Clauses with "be", and others in which a thing has a value."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.measures import Measure
from memcli.extract.phrases import Phrase
from memcli.extract.relations import Relation
from memcli.extract.rules.statement import (
    DOSE,
    RECORDS,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.ties import POSTINGS, describe_person, tie_to
from memcli.extract.senses import PEOPLE, listed_noun

_ADJECTIVES: dict[tuple[str, str], Relation] = {
    ("allergic", "to"): relations.ALLERGIC_TO,
    ("intolerant", "to"): relations.ALLERGIC_TO,
    ("married", "to"): relations.MARRIED_TO,
    ("engaged", "to"): relations.PARTNER,
    ("fluent", "in"): relations.SPEAKS,
    ("fond", "of"): relations.LIKES,
    ("keen", "on"): relations.LIKES,
    ("passionate", "about"): relations.LIKES,
    ("obsessed", "with"): relations.LIKES,
    ("hooked", "on"): relations.LIKES,
    ("diagnosed", "with"): relations.CONDITION,
}
_STANDINGS = word_set(
    "single divorced widowed pregnant retired unemployed self-employed married engaged sober"
)
_PLACING = word_set("in on under above behind inside beside near at by")
_WEIGHTS = ("kg", "kgs", "kilos", "lb", "lbs", "pounds", "stone")


def person_is(s: Statement) -> Proposals:
    """What is said of a person with "is", or with a participle such as "married" or "based"."""
    assert s.subject
    words = [s.clause.main.word, *(token.word for token in s.clause.rest[:4])]
    for (adjective, preposition), relation in _ADJECTIVES.items():
        if adjective in words[:3] and preposition in words:
            value = s.after(preposition) or Phrase(
                s.object.tokens[s.object.words.index(preposition) + 1 :]
                if preposition in s.object.words
                else ()
            )
            yield from (
                s.propose(relation, item.name or item) for item in value.items() if s.is_concrete(item)
            )
            return
    if s.verb == "make" and s.object.words == ["redundant"]:
        yield s.propose(relations.WORKS_AT, s.after("by", "from", "at") or "", effect="ends")
    if s.verb == "be" and s.clause.tense == "past" and s.is_dated and (occasion := s.after("at")):
        if occasion.has_name or s.noun_sense(occasion) == "occasion":
            yield s.propose("was at", s.words_after_verb(occasion), kind="event")
    if s.clause.tense != "past" and s.clause.main.word in _STANDINGS and "got" not in s.clause.group_words:
        yield s.propose(relations.IS, Phrase.of([s.clause.main]))
        return
    if not s.is_current:
        return
    if s.aside.words[:2] in (["based", "in"], ["living", "in"]) and (
        home := Phrase(s.aside.tokens[2:]).core.name
    ):
        yield s.propose(relations.LIVES_IN, home)
    if {"done", "finished", "through"} & set(words[:2]) and s.after("with").has_name:
        yield s.propose(relations.PRACTISES, s.after("with"), effect="ends")
    elif s.object and s.object.words[-1] in _STANDINGS:
        yield s.propose(relations.IS, s.object)
    elif s.verb != "be":
        return
    elif (
        s.object
        and (measure := leading_measure(s.object))
        and measure.phrase.tokens[-1] in s.object.tokens[:5]
    ):
        yield from _age_or_progress(s, measure)
    elif s.object.head or listed_noun(s.object.first) == "diet":
        yield from describe_person(s, s.object)
    elif s.parts and not s.object:
        yield from _whereabouts(s, next((part for part in s.parts if not part.is_date), Phrase()))


def _age_or_progress(s: Statement, measure: Measure) -> Proposals:
    bare = (
        measure.type in ("number", "time")
        and not measure.of
        and len(s.object.tokens) == len(measure.phrase.tokens)
    )
    if measure.type == "age" or (
        bare and not any(sign in measure.text for sign in ":/") and not _is_score(measure)
    ):
        yield s.propose(relations.AGE, measure.text, value_type="age")
    elif measure.type == "quantity" and measure.phrase.words[-1].endswith(_WEIGHTS):
        yield s.propose("weight", measure.text, value_type="quantity")
    elif _is_score(measure):
        yield s.propose("record", measure.text, value_type="number")
    elif (goal := s.after("into", "through")) and s.is_concrete(goal):
        yield s.propose(
            f"progress in {attribute_words(goal.bare.tokens)}", measure.text, value_type=measure.type
        )


def _is_score(measure: Measure) -> bool:
    return measure.text.replace("-", "").isdigit() and "-" in measure.text


def _whereabouts(s: Statement, part: Phrase) -> Proposals:
    """ "I'm on page 220", "she's at Acme now", "I'm from Cork"."""
    if not part:
        return
    preposition = part.preposition.rpartition(" ")[2]
    sense = s.noun_sense(part)
    if measure := leading_measure(part):
        if preposition in ("on", "at", "to", "in") and measure.type not in ("time", "weekday", "routine"):
            yield from _standing_at(s, measure, part)
    elif part.is_vague:
        return
    elif postings := [other for other in s.parts if _is_posting(other)]:
        yield from (s.propose(POSTINGS[other.head], other.bare) for other in postings)
        if s.after("at").is_name:
            yield s.propose(relations.WORKS_AT, s.after("at"))
    elif preposition == "from" and s.is_place(part):
        yield s.propose(relations.COMES_FROM, part)
    elif preposition == "on" and (sense == "diet" or s.senses.could_be(part, "medicine")):
        yield s.propose(relations.DIET if sense == "diet" else relations.TAKES, part)
    elif preposition == "off" and s.senses.could_be(part, "medicine"):
        yield s.propose(relations.TAKES, part.bare, effect="ends")
    elif preposition == "into" and sense != "talk":
        yield s.propose(relations.LIKES, part)
    elif preposition == "with" and sense == "bank":
        yield s.propose(relations.BANKS_WITH, part)
    elif preposition == "with" and part.is_name and s.after("for") and (slot := s.slot(s.after("for"))):
        yield s.fill(slot, part)
    elif preposition in ("in", "on") and sense == "club" and (part.has_name or part.first in ("a", "the")):
        yield s.propose(relations.MEMBER_OF, part)
    elif s.is_about_now or "still" in s.clause.words or s.clause.tense == "perfect" or s.clause.no_longer:
        if (preposition == "in" and (s.is_place(part) or (part.is_name and not sense))) or (
            sense == "dwelling" and s.after("in").is_name
        ):
            if not s.after("for", "on", "until") or s.clause.tense == "perfect":
                named = (other for other in s.parts if other.preposition == "in" and other.is_name)
                yield s.propose(relations.LIVES_IN, next(named, part))
        elif preposition == "with" and part.is_name and s.people.is_person(part.bare):
            return
        elif preposition == "with" and part.is_name and s.topic != "Work":
            banked = s.topic == "Money"
            yield s.propose(relations.BANKS_WITH if banked else relations.USES, part)
        elif preposition in ("at", "with") and (part.is_name or (part.name and "called" in part.words)):
            yield from tie_to(s, part)


def _is_posting(part: Phrase) -> bool:
    specific = len(part.bare.tokens) > 1 or part.words in (["nights"], ["days"])
    ordinal = part.bare.first in ("first", "second", "third", "ground", "top", "same")
    return part.preposition in ("on", "in") and part.head in POSTINGS and specific and not ordinal


def _standing_at(s: Statement, measure: Measure, part: Phrase) -> Proposals:
    if measure.type == "quantity" and measure.phrase.words[-1].endswith(_WEIGHTS):
        attribute = "weight"
    elif measure.type == "money" and not measure.of and s.after("on"):
        attribute = "pay"
    else:
        before = Phrase.of(
            token for token in part.tokens if token.is_noun and token.start < measure.phrase.tokens[0].start
        )
        about = measure.of or before or s.after("in", "of").bare
        attribute = attribute_words(about.core.tokens[-2:]) or ("dose" if DOSE.search(measure.text) else "")
    if attribute or measure.type not in ("duration", "number"):
        assert s.subject
        yield s.fill_measure(Slot(s.subject.name, attribute or "level"), measure)


def thing_has_value(s: Statement) -> Proposals:
    """ "My rent is £900", "the choir meets on Mondays", "my dentist is Dr Oak"."""
    assert s.subject
    phrase = s.subject.phrase
    linking = s.verb == "be" or s.sense == "amount"
    best = bool(RECORDS & set(phrase.words))
    if not (s.is_current or (linking and (best or s.sense == "amount" or (s.measures and s.object)))):
        return
    slot = s.slot(phrase)
    if not slot or not _is_ours(s, phrase) or (s.clause.relative and s.subject.kind == "named"):
        return
    if s.subject.kind == "named" and s.measures and s.measures[0].of and s.verb != "be":
        slot = Slot(s.subject.name, attribute_words(s.measures[0].of.bare.tokens[-2:]))
    if s.verb == "be" and s.clause.rest and s.clause.rest[0].word == "off" and not s.parts:
        yield s.propose(relations.PLANS, phrase.bare, effect="ends", subject=s.people.speaker.name)
    elif s.measures and slot.attribute != "address":
        yield from _measured(s, slot, linking)
    elif s.verb == "be" or s.clause.passive:
        yield from _identified(s, slot)
    elif s.verb in ("meet", "rehearse", "train", "gather") and s.is_concrete(place := s.after("at", "in")):
        yield s.propose(f"{slot.attribute} location", place, subject=slot.owner, value_type="place")
    elif s.sense == "use" or s.verb == "run":
        if (tool := s.object or s.after("on")).is_name:
            yield s.propose("runs on", tool)


def _is_ours(s: Statement, phrase: Phrase) -> bool:
    """Whether the thing belongs to someone's life, and not to the world at large."""
    owned = (
        phrase.is_own or any(token.tag == "POS" for token in phrase.tokens) or phrase.first in ("his", "her")
    )
    return phrase.is_own or s.sentence.is_intimate or s.is_about_now or s.is_personal(0.15 if owned else 0.08)


def _measured(s: Statement, slot: Slot, linking: bool) -> Proposals:
    seen: set[str] = set()
    for measure in s.measures[:2]:
        scheduled = measure.type in ("weekday", "time")
        if measure.type in seen or (seen and not scheduled) or (measure.type == "routine" and not linking):
            continue
        if not (linking or scheduled or measure.type != "number" or measure.of):
            continue
        described = s.verb == "be" and s.object.words not in ([], ["due"]) and not leading_measure(s.object)
        if described or measure.type == "age":
            if measure.type == "age":
                yield s.propose(relations.AGE, measure.text, value_type="age")
            continue
        seen.add(measure.type)
        if s.verb == "cost" and listed_noun(slot.attribute) == "vehicle":
            slot = Slot(slot.owner, f"{slot.attribute} cost")
        moved = s.clause.rest[0].word in ("up", "down") and bool(s.after("to", "from"))
        old = s.after("from") if moved else Phrase()
        if measure.phrase.tokens[0] not in old.tokens:
            yield s.fill_measure(slot, measure, effect="begins" if moved else None, previous=old)


def _identified(s: Statement, slot: Slot) -> Proposals:
    assert s.subject
    phrase = s.subject.phrase
    value = s.object or s.after("with", "through", "by")
    named = s.verb in ("call", "name")
    dated = next((part for part in s.parts[: 1 + bool(s.object)] if part.is_date), None)
    if dated and (not s.object or s.object.words in (["due"], ["set"])) and s.clause.tense == "present":
        if (
            dated.tokens[-1].date
            and dated.tokens[-1].date.relation in ("on", "between")
            and dated.first != "today"
            and not dated.tokens[-1].date.approximate
        ):
            yield s.fill(slot, dated)
    elif (
        s.verb != "be"
        and not named
        and s.verb not in ("keep", "store", "host", "provide", "hold", "park", "insure")
    ):
        return
    elif s.subject.kind == "named":
        if s.object.is_own and (role := s.slot(s.object.core)) and s.noun_sense(s.object) != "relative":
            yield s.fill(role, phrase.core)
    elif value.is_name or (value.name and value.first in ("a", "an")):
        yield s.fill(slot.in_singular(), value.name)
    elif (
        value.first in ("a", "an")
        and value.model
        and listed_noun(slot.attribute) in ("vehicle", "phone", "computer")
    ):
        yield s.fill(slot, value.model)
    elif slot.attribute == "home" and s.after("in").is_name:
        yield s.fill(slot, s.after("in"))
    elif (
        "favourite" in phrase.words
        or "favorite" in phrase.words
        or (phrase.is_own and phrase.head in ("goal", "job", "title", "address"))
    ):
        if (s.parts and not s.words_after_verb().is_vague) or (s.object.tokens[-1:] and len(s.object.tokens) < 3):
            yield s.fill(slot, s.words_after_verb())
    elif not s.object and s.parts and s.parts[0].preposition in _PLACING and s.is_concrete(s.parts[0]):
        place = s.parts[0]
        if place.is_name:
            yield s.propose(f"{slot.attribute} location", place, subject=slot.owner, value_type="place")
        elif (phrase.is_own or s.is_about_now) and place.tokens[0].tag in ("DT", "PRP$"):
            where = f"{place.preposition} {place.text}"
            yield s.propose(f"keeps {slot.attribute}", where, value_type="location", subject=slot.owner)
    elif (
        s.object.head
        and s.clause.subject.first != "it"
        and s.is_concrete(s.object)
        and (s.is_about_now or "new" in phrase.words or "current" in phrase.words)
    ):
        yield s.fill(slot, s.object)


def role_is(s: Statement) -> Proposals:
    """ "My dentist is Dr Oak" and "my sister's name is Jen" name the person in a role."""
    assert s.subject
    phrase = s.subject.phrase.core
    if phrase.head == "name":
        if len(phrase.tokens) < 3 or phrase.tokens[-2].tag != "POS":
            return
        phrase = Phrase(phrase.tokens[:-2])
    name = s.object
    if not (s.verb in ("be", "call", "name") and s.is_current and name.is_name and not phrase.name):
        return
    sense, role = s.noun_sense(phrase), s.people.role_name(phrase)
    if (
        not role
        or sense not in (*PEOPLE, "pet")
        or s.noun_sense(name) in ("language", "diet", "job", "character")
    ):
        return
    if s.people.could_be_person(name.core) or sense in ("relative", "pet"):
        yield s.propose(relations.ROLE, role, subject=name.core.text)
    if sense == "pet":
        yield s.propose(relations.HAS_PET, name.core, subject=s.people.speaker.name)
    elif sense != "relative" and (slot := s.slot(phrase)):
        yield s.fill(slot.in_singular(), name.core)
