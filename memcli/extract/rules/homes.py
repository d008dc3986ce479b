"""Where people live and with whom, and where they keep things."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import RELATION_OF_SENSE, Proposals, Statement, attribute_words
from memcli.extract.rules.work import is_about_work

HOMES = word_set("house home flat flats apartment apartments")
_NOT_PLACES = frozenset({*RELATION_OF_SENSE, "software", "company", "talk", "project"})
_PLACING = ("in", "on", "under", "at", "inside", "behind", "above", "beside")


def lives(s: Statement) -> Proposals:
    if s.sense != "reside" and not (s.verb == "rent" and s.noun_sense(s.object) == "dwelling"):
        return
    place = _dwelling_place(s)
    if place and (place.has_name or s.is_place(place) or place.tokens[0].tag == "CD"):
        yield s.propose(relations.LIVES_IN, place)
    company = s.after("with")
    if s.is_concrete(company) and s.noun_sense(company) != "condition":
        yield s.propose(relations.LIVES_WITH, company)
    elif "alone" in s.clause.words:
        yield s.propose(relations.LIVES_WITH, "alone")


def _dwelling_place(s: Statement) -> Phrase:
    """The town of "in a flat in Leith", else the flat."""
    places = [
        part
        for part in s.parts
        if part.preposition.endswith(("in", "at", "on", "near", "outside", "of")) and not part.is_date
        if part.is_name or s.is_concrete(part)
    ]
    if places:
        return next((place for place in places if place.is_name), places[0])
    points_back = "there" in s.clause.words or s.clause.opener == "where"
    return s.people.place_before(s.clause.group[0]) if points_back else s.object


def grew_up(s: Statement) -> Proposals:
    raised = (s.verb, s.particle) == ("grow", "up") or (s.verb == "raise" and s.clause.passive)
    if raised and s.is_of_someone and s.after("in").is_name:
        yield s.propose(relations.COMES_FROM, s.after("in"))


def moved(s: Statement) -> Proposals:
    mover = _mover(s)
    if s.sense != "move" or not mover:
        return
    goal = s.after("to", "into", "in", "->")
    if s.particle == "in" and (companion := s.after("with")):
        yield s.propose(relations.LIVES_WITH, companion.name or companion, effect="begins")
    if s.particle == "out" and not goal:
        yield from _moved_out(s, mover)
    elif goal.is_noun_phrase and _is_somewhere_to_live(s, goal):
        place = goal if goal.is_name else s.words_after_verb(goal, short=True)
        if not goal.has_name and s.after("in").is_name:
            place = s.after("in")
        yield s.propose(relations.LIVES_IN, place, effect="begins", previous=s.after("from"), subject=mover)


def _mover(s: Statement) -> str | None:
    """The subject of "moved house", but the object of "we moved Dad"."""
    if not s.subject or not s.is_of_someone:
        return None
    if s.sense != "move" or not s.object or s.object.head in HOMES or s.object.first == "home":
        return s.subject.name
    other = s.people.resolve(s.object)
    return other.name if other and other.is_person else None


def _moved_out(s: Statement, mover: str) -> Proposals:
    if left := s.after("of", "from") or s.object:
        yield s.propose(relations.LIVES_IN, left, effect="ends")
    elif mover != s.speaker:
        yield s.propose(relations.LIVES_WITH, mover, effect="ends", value_type="person", subject=s.speaker)


def _is_somewhere_to_live(s: Statement, goal: Phrase) -> bool:
    if _is_dwelling(s, goal) or s.is_place(goal) or goal.head == "place":
        return True
    return goal.is_name and s.noun_sense(goal) not in _NOT_PLACES and not is_about_work(s)


def _is_dwelling(s: Statement, place: Phrase) -> bool:
    described = s.aside.first in ("a", "an", "the") and s.noun_sense(s.aside) == "dwelling"
    return described or s.noun_sense(place) == "dwelling"


def went_into_care(s: Statement) -> Proposals:
    goal = s.after("into")
    if s.is_of_someone and s.verb in ("go", "admit", "get") and goal.is_noun_phrase and _is_dwelling(s, goal):
        yield s.propose(relations.LIVES_IN, goal, effect="begins")


def keeps(s: Statement) -> Proposals:
    """ "I keep the spare key under the mat"."""
    thing, place = s.implied_object or s.object, s.after(*_PLACING)
    if s.sense != "keep" or not s.is_concrete(thing) or not s.is_concrete(place):
        return
    if place.has_name or place.tokens[0].tag in ("DT", "PRP$"):
        where = f"{place.preposition} {s.words_after_verb(place, short=True).text}"
        yield s.propose(f"keeps {attribute_words(thing.bare.tokens)}", where, value_type="location")


def moved_thing(s: Statement) -> Proposals:
    """ "I moved the piano into the study"."""
    thing, place = s.implied_object or s.object, s.after("to", "into", "onto", *_PLACING)
    if s.sense != "move" or thing.head in HOMES or thing.is_name or place.has_name:
        return
    movable = s.is_concrete(thing) and s.noun_sense(thing) not in ("relative", "pet", "occasion")
    if movable and s.is_concrete(place) and (slot := s.slot(thing)):
        where = f"{'in' if place.preposition in ('to', 'into') else place.preposition} {place.text}"
        attribute = f"keeps {slot.attribute}"
        yield s.propose(attribute, where, effect="begins", value_type="location", subject=slot.owner)
