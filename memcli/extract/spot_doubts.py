"""What the grammar holds against a spotted value.

Most sentences of a chat archive state nothing lasting, so the spotter's few errors would outnumber its finds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.extract.agreement import verb_sense
from memcli.extract.clauses import Clause
from memcli.extract.english import OF_CARS, OWN, word_set
from memcli.extract.measures import find_measures
from memcli.extract.phrases import Phrase
from memcli.extract.reading import Sentence
from memcli.extract.senses import PEOPLE, listed_noun
from memcli.extract.spot_facts import phrase_at

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

_OF_CHANGE = word_set(
    "now since new longer anymore more instead finally days officially lately recently again"
)
_CHANGING = ("move", "join", "start", "become", "change", "stop", "part", "replace")
_FIGURATIVE = word_set("basically practically virtually")
_NAMED = word_set(
    "home employer office hosting school car phone laptop bank carrier broadband energy gym pharmacy member"
)
_PARTNERS = word_set("wife husband spouse partner boyfriend girlfriend fiance fiancee fiancé fiancée ex")
_PLACES = word_set("home employer member office")
_ERRANDS = word_set("visit shop order purchase eat dine browse stay attend participate")
_OF_CARE = word_set(
    "doctor doc gp physician dentist dental therapist therapy counsellor counselor see seeing"
)
_SURE, _UNANNOUNCED, _LIKELY, _LEAST_SUITED = 0.92, 0.8, 0.7, 0.03
_POSSESSIVE_REACH = 3


def is_credible(sentence: Sentence, spot: Spot) -> bool:
    value = phrase_at(sentence, spot.value)
    if not value or value.words == [spot.slot] or not _is_asserted(sentence, spot, value):
        return False
    is_change = spot.status in ("new", "end")
    is_news = is_change and _announces_change(sentence)
    if is_change and not is_news and spot.chance * spot.chance_of(spot.status, "is") < _UNANNOUNCED:
        return False
    if spot.slot == "other":
        return _fills_an_open_slot(sentence, spot, value, is_change)
    if _only_describes(sentence, value) or (sentence.words & _FIGURATIVE and not value.has_name):
        return False
    if spot.slot == "habit":
        is_a_verb = any(each.main is value.tokens[0] and each.tense == "present" for each in sentence.clauses)
        return (is_news or is_a_verb) and spot.chance > _UNANNOUNCED
    if _misfits_its_slot(sentence, spot, value, is_news):
        return False
    is_suited = spot.swapped or spot.suited > (_LEAST_SUITED / 4 if is_news else _LEAST_SUITED)
    return spot.chance > _SURE or (is_suited and (is_news or spot.chance > _LIKELY))


def _fills_an_open_slot(sentence: Sentence, spot: Spot, value: Phrase, is_change: bool) -> bool:
    before = _before(sentence, value)
    if before[-2:] in (["for", "about"], ["for", "around"]):
        return False  # How long something has gone on.
    if value.words[-1] in ("once", "twice", "times"):
        return False  # With no verb, the label does not say what was done so often.
    if before[-1:] in (["it"], ["them"]) and not is_change:
        return False
    is_typed = value.is_date or any(token.date for token in value.tokens) or find_measures(value.tokens)
    return bool(is_typed) or spot.swapped or (value.has_name and (is_change or spot.chance > _LIKELY - 0.05))


def _misfits_its_slot(sentence: Sentence, spot: Spot, value: Phrase, is_news: bool) -> bool:
    could_be_a_name = value.has_name or sentence.text[0].islower()
    if spot.slot in _NAMED and not could_be_a_name and (spot.chance < _SURE or len(value.tokens) > 2):
        return True
    match spot.slot:
        case "home":  # "Back from Oslo."
            return spot.status == "new" and _before(sentence, value)[-1:] == ["from"]
        case "doctor" | "dentist" | "therapist":  # Not everyone called Dr is one's own.
            return not (is_news or sentence.words & _OF_CARE)
        case "car":
            return not (spot.chance > _SURE or listed_noun(value.first) or sentence.words & OF_CARS)
        case "commute":
            return value.has_name and spot.chance < _SURE
        case "spouse" | "partner":
            return _has_another_role(sentence, value)
    return False


def _announces_change(sentence: Sentence) -> bool:
    return (
        bool(sentence.words & _OF_CHANGE)
        or any(token.date for token in sentence.tokens)
        or any(verb_sense(clause) in _CHANGING for clause in sentence.clauses)
    )


def _is_asserted(sentence: Sentence, spot: Spot, value: Phrase) -> bool:
    """A question, a wish or an errand states nothing but what it calls "my"."""
    clause = next((each for each in sentence.clauses if value.tokens[0] in each.tokens), None)
    if clause is None:
        return True
    describes_a_thing = spot.slot == "job" and clause.source.subject.first in ("it", "they", "that", "this")
    names_a_seller = clause.verb in ("buy", "get", "order") and _before(sentence, value)[-1:] == ["from"]
    if (names_a_seller and clause.tense == "past") or describes_a_thing or "act as" in sentence.text.lower():
        return False
    is_errand = spot.slot in _PLACES and _runs_an_errand(clause, value)
    is_request = not clause.subject and "?" not in sentence.words  # Or a jotting that leaves out "I".
    is_done = clause.tense == "past" and clause.mood != "supposed" and any(t.date for t in clause.rest)
    is_errand |= (
        spot.slot in _NAMED and spot.status == "is" and clause.tense == "past" and bool(clause.subject)
    )
    if not is_errand and (clause.mood == "stated" or is_done or (clause.mood == "asked" and is_request)):
        return True
    owned = phrase_at(sentence, spot.label) if spot.slot == "other" else value
    return bool(owned) and _is_own(sentence, owned)


def _runs_an_errand(clause: Clause, value: Phrase) -> bool:
    """ "I went to the bakery", "I got it from them"."""
    before = [
        token.word for token in clause.rest if token.start < value.tokens[0].start and token.tag != "DT"
    ]
    is_trip = clause.tense == "past" and clause.verb in ("go", "get") and before in (["to"], ["it", "from"])
    is_a_call = clause.verb in ("stop", "drop", "pop", "swing") and before[:1] in (
        ["by"],
        ["at"],
        ["in"],
        ["into"],
    )
    return is_trip or is_a_call or clause.verb in _ERRANDS or clause.opener in ("while", "when", "whenever")


def _has_another_role(sentence: Sentence, name: Phrase) -> bool:
    """ "My nephew Tom got married"."""
    role = "".join(_before(sentence, name)[-1:])
    return listed_noun(role) in PEOPLE and role not in _PARTNERS


def _before(sentence: Sentence, value: Phrase) -> list[str]:
    return [token.word for token in sentence.tokens if token.start < value.tokens[0].start]


def _is_own(sentence: Sentence, phrase: Phrase) -> bool:
    start = sentence.tokens.index(phrase.tokens[0])
    for token in reversed(sentence.tokens[max(start - _POSSESSIVE_REACH, 0) : start + 1]):
        if token.word in OWN or token.tag == "POS":
            return True
        if token.tag in ("IN", "TO", ".") or token.is_finite:
            break
    return False


def _only_describes(sentence: Sentence, value: Phrase) -> bool:
    """As "vegan" does in "a vegan cookbook"."""
    later = sentence.tokens[sentence.tokens.index(value.tokens[-1]) + 1 :]
    between = ("JJ", "VBG", "CD") if _is_own(sentence, value) else ()
    head = next((token for token in later if token.tag not in between), None)
    is_sum = not value.has_name and find_measures(value.tokens)
    return bool(head and head.is_noun and not head.date and not is_sum)
