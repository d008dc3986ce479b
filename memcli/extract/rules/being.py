"""What is said of a person with "is", or with a participle such as "married"."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.measures import Measure
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import DOSE, Proposals, Slot, Statement, attribute_words, leading_measure
from memcli.extract.rules.work import POSTINGS, describe_person, tie_to
from memcli.extract.senses import PEOPLE, listed_noun
from memcli.records import OWNER

_ADJECTIVES = {
    **dict.fromkeys(("allergic to", "intolerant to"), relations.ALLERGIC_TO),
    **dict.fromkeys(
        ("fond of", "keen on", "passionate about", "obsessed with", "hooked on"), relations.LIKES
    ),
    "married to": relations.MARRIED_TO,
    "engaged to": relations.PARTNER,
    "fluent in": relations.SPEAKS,
    "diagnosed with": relations.CONDITION,
}
_STANDINGS = word_set(
    "single divorced widowed pregnant retired unemployed self-employed married engaged sober"
)
_WEIGHTS = ("kg", "kgs", "kilos", "lb", "lbs", "pounds", "stone")
_STOREYS = word_set("first second third ground top same")


def is_adjective(s: Statement) -> Proposals:
    """ "allergic to nuts", "fond of cats"."""
    words = [s.clause.main.word, *(token.word for token in s.clause.rest[:4])]
    for phrase, relation in _ADJECTIVES.items():
        adjective, preposition = phrase.split()
        is_over = s.clause.tense == "past" and s.clause.group[0].word != "got" and adjective != "diagnosed"
        if adjective in words[:3] and preposition in words and not is_over:
            inside = s.object.words.index(preposition) + 1 if preposition in s.object.words else 0
            value = Phrase(s.object.tokens[inside:]) if inside else s.after(preposition)
            yield from (
                s.propose(relation, item.name or item) for item in value.items() if s.is_concrete(item)
            )


def has_standing(s: Statement) -> Proposals:
    main = s.clause.main
    if s.clause.tense == "past" or "got" in s.clause.group_words:
        return
    if main.word in _STANDINGS:
        yield s.propose(relations.IS, main.text)
    elif s.verb == "be" and s.object and s.object.words[-1] in _STANDINGS:
        yield s.propose(relations.IS, s.object)
    elif {main.word, s.object.first} & {"done", "finished", "through"} and s.after("with").has_name:
        yield s.propose(relations.PRACTISES, s.after("with"), effect="ends")


def was_at(s: Statement) -> Proposals:
    occasion = s.after("at")
    dated = s.verb == "be" and s.clause.tense == "past" and s.is_dated
    if dated and (occasion.has_name or s.noun_sense(occasion) == "occasion"):
        yield s.propose("was at", s.words_after_verb(occasion), kind="event")


def is_something(s: Statement) -> Proposals:
    if s.verb != "be" or not s.is_current:
        return
    if s.aside.words[:2] in (["based", "in"], ["living", "in"]) and (home := Phrase(s.aside.tokens[2:]).name):
        yield s.propose(relations.LIVES_IN, home)
    if (
        s.object.words[-1:] == ["home"]
        and s.after("in").is_name
        and s.subject
        and s.subject.kind != "speaker"
    ):
        yield s.propose(relations.LIVES_IN, s.after("in"))
    elif measure := leading_measure(s.object):
        yield from _is_measure(s, measure)
    elif s.object.head or listed_noun(s.object.first) == "diet":
        yield from describe_person(s, s.object)
    elif not s.object and (part := next((part for part in s.parts if not part.is_date), None)):
        yield from _stands_at(s, part) if leading_measure(part) else _is_somewhere(s, part)


def _is_measure(s: Statement, measure: Measure) -> Proposals:
    """ "I'm 40", "I'm 80 kg", "we're 3-2", "I'm ten pages into it"."""
    alone = measure.type == "number" and measure.phrase.tokens == s.object.tokens
    if alone and "-" in measure.text and measure.text[0].isdigit():
        yield s.propose("record", measure.text, value_type="number")
    elif measure.type == "age" or (alone and not measure.of and not {":", "/"} & set(measure.text)):
        yield s.propose(relations.AGE, measure.text, value_type="age")
    elif _is_weight(measure):
        yield s.propose("weight", measure.text, value_type="quantity")
    elif (
        measure.type == "count"
        and s.clause.subject.first == "we"
        and measure.phrase.tokens == s.object.tokens
    ):
        yield s.propose(f"has {attribute_words(measure.of.tokens)}", measure.text, value_type="count")
    elif s.is_concrete(goal := s.after("into", "through")):
        yield s.propose(
            f"progress in {attribute_words(goal.bare.tokens)}", measure.text, value_type=measure.type
        )


def _is_weight(measure: Measure) -> bool:
    return measure.type == "quantity" and measure.phrase.words[-1].endswith(_WEIGHTS)


def _stands_at(s: Statement, part: Phrase) -> Proposals:
    """ "I'm on page 220", "we're up to 900 subscribers"."""
    measure = leading_measure(part)
    if not s.subject or not measure or measure.type in ("time", "weekday", "routine"):
        return
    attribute = _standing(s, part, measure)
    if part.preposition.endswith(("on", "at", "to", "in")) and (
        attribute or measure.type in ("money", "percent")
    ):
        yield s.fill_measure(Slot(s.subject.name, attribute or "level"), measure)


def _standing(s: Statement, part: Phrase, measure: Measure) -> str:
    if _is_weight(measure):
        return "weight"
    if measure.type == "money" and not measure.of and part.preposition == "on":
        return "pay"
    before = Phrase.of(
        token for token in part.tokens[: part.tokens.index(measure.phrase.tokens[0])] if token.is_noun
    )
    about = measure.of or before or s.after("in", "of").bare
    return attribute_words(about.core.tokens[-2:]) or ("dose" if DOSE.search(measure.text) else "")


def _is_somewhere(s: Statement, part: Phrase) -> Proposals:
    """ "I'm from Cork", "I'm on statins", "she's at Acme now"."""
    if part.is_vague:
        return
    preposition, sense = part.preposition.rpartition(" ")[2], s.noun_sense(part)
    if postings := [other for other in s.parts if _is_posting(other)]:
        yield from (s.propose(POSTINGS[posting.head], posting.bare) for posting in postings)
        yield from [s.propose(relations.WORKS_AT, s.after("at"))] if s.after("at").is_name else ()
    elif part.is_name and s.after("as").is_own and (slot := s.slot(s.after("as"))):
        yield s.fill(slot, part)
    elif preposition == "from" and s.is_place(part):
        yield s.propose(relations.COMES_FROM, part)
    elif preposition == "on" and sense == "diet":
        yield s.propose(relations.DIET, part)
    elif preposition in ("on", "off") and s.senses.could_be(part, "medicine"):
        yield s.propose(relations.TAKES, part, effect="ends" if preposition == "off" else None)
    elif preposition == "into" and sense != "talk":
        yield s.propose(relations.LIKES, part)
    elif preposition == "with" and part.is_name:
        yield from _is_with(s, part)
    elif preposition in ("in", "on") and sense == "club" and (part.has_name or part.first in ("a", "the")):
        yield s.propose(relations.MEMBER_OF, part)
    elif _has_settled(s):
        yield from _is_settled_at(s, part, preposition)


def _is_posting(part: Phrase) -> bool:
    specific = len(part.bare.tokens) > 1 or part.words in (["nights"], ["days"])
    return (
        part.preposition in ("on", "in")
        and part.head in POSTINGS
        and specific
        and not (part.head == "floor" and part.bare.first in _STOREYS)
    )


def _has_settled(s: Statement) -> bool:
    """ "I'm in Paris" may be a holiday; "now", "still" and "have been" tell of something lasting."""
    clause = s.clause
    return s.is_about_now or "still" in clause.words or clause.tense == "perfect" or clause.no_longer


def _is_with(s: Statement, body: Phrase) -> Proposals:
    if s.noun_sense(body) == "bank":
        yield s.propose(relations.BANKS_WITH, body)
    elif s.after("for") and (slot := s.slot(s.after("for"))):
        yield s.fill(slot, body)
    elif _has_settled(s) and not s.people.is_person(body.bare):
        relation = relations.BANKS_WITH if s.topic == "Money" else relations.USES
        yield from tie_to(s, body) if s.topic == "Work" else [s.propose(relation, body)]


def _is_settled_at(s: Statement, part: Phrase, preposition: str) -> Proposals:
    town = next((other for other in s.parts if other.preposition == "in" and other.is_name), None)
    sense = s.noun_sense(part)
    in_place = preposition == "in" and (s.is_place(part) or (part.is_name and not sense))
    if preposition == "in" and part.is_name and sense != "place" and s.sentence.words & {"job", "company"}:
        yield s.propose(relations.WORKS_AT, part)
    elif in_place or (sense == "dwelling" and town):
        visiting = bool(s.after("for", "on", "until")) and s.clause.tense != "perfect"
        yield from () if visiting else [s.propose(relations.LIVES_IN, town or part)]
    elif preposition in ("at", "with") and (part.is_name or (part.name and "called" in part.words)):
        yield from tie_to(s, part)


def role_is(s: Statement) -> Proposals:
    """ "My dentist is Dr Oak" and "my sister's name is Jen" name the person in a role."""
    if not s.subject or s.verb not in ("be", "call", "name") or not s.is_current or not s.object.is_name:
        return
    role, name = s.subject.phrase.core, s.object.core
    if role.words in (["her", "name"], ["his", "name"]) and (pet := s.people.pet_before(role.tokens[0])):
        yield s.propose(relations.HAS_PET, name, subject=s.speaker)
        yield s.propose(
            relations.ROLE, f"my {pet}" if s.speaker == OWNER else f"{s.speaker}'s {pet}", subject=name.text
        )
    if role.head == "name":
        role = Phrase(role.tokens[:-2]) if role.is_possessed else Phrase()
    describes = len(name.tokens) == 1 and s.noun_sense(name) in ("language", "diet", "job", "character")
    if not role or role.name or describes:
        return
    sense, title = s.noun_sense(role), s.people.role_name(role)
    if not title or sense not in (*PEOPLE, "pet"):
        return
    if sense in ("relative", "pet") or s.people.could_be_person(name):
        yield s.propose(relations.ROLE, title, subject=name.text)
    if sense == "pet":
        yield s.propose(relations.HAS_PET, name, subject=s.speaker)
    elif (sense != "relative" or "main" in role.words) and (slot := s.slot(role)):
        yield s.fill(slot.in_singular(), name)
