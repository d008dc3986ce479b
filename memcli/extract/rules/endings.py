"""Clauses that say that something is over, or that a couple has married or parted."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.phrases import Phrase
from memcli.extract.relations import Relation
from memcli.extract.rules.changes import exchange
from memcli.extract.rules.statement import RELATION_OF_SENSE, Proposals, Statement
from memcli.extract.rules.work import JOBS, describe_person, tie_to

_DISMISSING = word_set("lay fire sack let")
_CALLING_OFF = word_set("shelve scrap call abandon axe")
_RESIGNING = word_set("resign retire quit step stand")
# These end a tie only with the right object: one also leaves an umbrella and drops a plate.
_AMBIGUOUS = word_set("leave drop close kill take fire end escape")
_TIES = word_set("company club gym bank hobby medicine software language carer")


def parted(s: Statement) -> Proposals:
    if s.sense != "part" or not (s.subject and s.subject.is_person) or (s.verb == "split" and s.object):
        return
    other = s.after("with", "from") or s.object or _other_half(s)
    relation = relations.MARRIED_TO if s.verb == "divorce" else relations.PARTNER
    yield s.propose(relation, other.name or other, effect="ends")


def _other_half(s: Statement) -> Phrase:
    """The "Ann" of "Ann and I" and of "me and Ann"."""
    couple = s.clause.subject
    if couple.words[:2] in (["me", "and"], ["i", "and"]):
        return Phrase(couple.tokens[2:])
    return couple.core if len(couple.tokens) > 2 else Phrase()


def married(s: Statement) -> Proposals:
    other = (s.after("to") or s.object or _other_half(s)).name
    if s.verb == "marry" and other and s.subject and s.subject.is_person and s.clause.tense == "past":
        yield s.propose(relations.MARRIED_TO, other, effect="begins")


def pet_died(s: Statement) -> Proposals:
    died = s.verb == "die" or (s.verb, s.particle) == ("pass", "away")
    if died and s.subject and s.people.is_pet(s.subject):
        yield s.propose(relations.HAS_PET, s.subject.name, effect="ends", subject=s.speaker)


def left_job(s: Statement) -> Proposals:
    if s.verb in _DISMISSING and s.object.first == "me" and (s.verb != "let" or "go" in s.clause.words):
        yield s.propose(relations.WORKS_AT, "", effect="ends", subject=s.speaker)
    elif not s.is_of_someone:
        return
    elif s.verb in _RESIGNING and s.sense == "stop" and s.after("as"):
        yield from describe_person(s, s.after("as"), "ends")
    elif _is_end_of_job(s):
        employer = s.after("at", "with", "from", "by") or s.object
        if s.noun_sense(employer) != "club":
            yield s.propose(relations.WORKS_AT, employer if employer.has_name else "", effect="ends")


def _is_end_of_job(s: Statement) -> bool:
    if s.clause.passive:
        return s.verb in _DISMISSING or s.object.words == ["redundant"]
    if s.verb in ("retire", "resign") or (s.verb == "quit" and not s.object and not s.implied_object):
        return True
    return (s.sense == "stop" or s.verb == "lose") and s.object.head in JOBS - {"offer", "contract"}


def came_to_an_end(s: Statement) -> Proposals:
    """ "My contract with Acme ended"."""
    if s.sense not in ("stop", "part") or s.verb == "drop" or s.object or s.measures:
        return
    if s.subject and not s.subject.is_person and s.is_personal(0.1 if s.subject.phrase.is_own else 0.0):
        relation = relations.PLANS if s.verb in _CALLING_OFF else relations.HAS
        yield s.propose(relation, s.subject.phrase.bare, effect="ends", subject=s.speaker)


def gave_up(s: Statement) -> Proposals:
    target = _given_up(s)
    if not target:
        return
    successor = s.after("for")
    if _replaces(s, successor, target):
        changed_job = s.verb in ("leave", "quit") and target.is_name and s.noun_sense(target) != "place"
        yield from tie_to(s, successor, "begins", target) if changed_job else exchange(s, successor, target)
        return
    withdrawn = s.particle == "off" and s.senses.could_be(target, "medicine")
    sense = "medicine" if withdrawn else s.noun_sense(target)
    if s.verb == "pay" and sense in ("vehicle", "dwelling", "phone"):
        return
    if s.verb not in _AMBIGUOUS or _can_be_left(s, target, sense):
        yield s.propose(_tie(s, target, sense), target.bare.without(frozenset({"old"})), effect="ends")


def did_not_give_up(s: Statement) -> Proposals:
    if target := _given_up(s):
        yield s.propose(f"{s.past_verb} {s.particle}".strip(), target, kind="event", effect="denies")


def _given_up(s: Statement) -> Phrase:
    if s.sense != "stop" or not s.is_of_someone:
        return Phrase()
    target = s.implied_object or s.object or s.after("from", "of", "as", "on", "by")
    stock = (
        s.verb in ("sell", "give")
        and s.particle != "up"
        and not (target.first in ("my", "our", "the", "his", "her") or target.is_name)
    )
    return target if s.is_concrete(target) and not stock else Phrase()


def _replaces(s: Statement, successor: Phrase, target: Phrase) -> bool:
    """ "Left Acme for Globex" names a successor; "sold it for £50" and "gave it up for Lent" do not."""
    if not successor or s.verb == "sell" or (s.verb == "give" and not target.is_name):
        return False
    return successor.is_name or (target.is_name and successor.tokens[0].is_noun and s.is_concrete(successor))


def _can_be_left(s: Statement, target: Phrase, sense: str) -> bool:
    if s.particle == "out" or target.head == "account":
        return True
    if target.is_name:
        travelled = sense == "place" or (s.is_place(target) and s.clause.tense == "past")
        return sense in _TIES or not (travelled or s.after("at", "off"))
    return sense in _TIES and not (s.verb == "leave" and s.after("on", "in", "at", "with"))


def _tie(s: Statement, target: Phrase, sense: str) -> Relation | str:
    """The relation that has ended, as far as the words tell. The graph also matches by value."""
    if sense == "occasion" and s.verb in ("cancel", "call", "scrap", "drop", "pull"):
        return relations.PLANS
    if sense in RELATION_OF_SENSE:
        return RELATION_OF_SENSE[sense]
    if s.verb in ("leave", "quit", "escape") and (target.is_name or sense == "company"):
        return relations.WORKS_AT
    if sense in ("company", "software"):
        return relations.USES
    if target.is_name and target.first == "the" and s.verb in ("give", "pack", "drop"):
        return relations.MEMBER_OF
    return relations.PRACTISES if target.words[-1].endswith("ing") else relations.HAS
