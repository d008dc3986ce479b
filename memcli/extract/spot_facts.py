"""Words one value that the spotter saw as a proposal: its subject, attribute and type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.extract import relations
from memcli.extract.agreement import stems
from memcli.extract.english import ARTICLES, FIRST_PERSON, OWN, WEEKDAYS, singular, word_set
from memcli.extract.measures import find_measures, value_type_of
from memcli.extract.people import People
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import SPOTTER, Proposal
from memcli.extract.reading import Sentence
from memcli.extract.relations import Relation, match_relation
from memcli.extract.rules.statement import attribute_words, qualified
from memcli.extract.tokens import Token
from memcli.records import ClaimKind
from memcli.sentences import Span

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

SLOT_RELATIONS: dict[str, Relation] = {
    "home": relations.LIVES_IN,
    "housemate": relations.LIVES_WITH,
    "partner": relations.PARTNER,
    "spouse": relations.MARRIED_TO,
    "employer": relations.WORKS_AT,
    "job": relations.WORKS_AS,
    "manager": relations.REPORTS_TO,
    "school": relations.STUDIES_AT,
    "car": relations.DRIVES,
    "bank": relations.BANKS_WITH,
    "diet": relations.DIET,
    "medicine": relations.TAKES,
    "member": relations.MEMBER_OF,
    "habit": relations.PRACTISES,
    "pet": relations.HAS_PET,
}
_ATTRIBUTES = {
    "hours": "works",
    "office": "office location",
    "carrier": "mobile carrier",
    "energy": "energy supplier",
}
_NAME_TYPES = {
    **dict.fromkeys(("doctor", "dentist", "therapist"), "person"),
    **dict.fromkeys(("hosting", "carrier", "broadband", "energy", "gym", "pharmacy"), "organisation"),
    **dict.fromkeys(("phone", "laptop"), "thing"),
    "office": "place",
}
_MEASURE_TYPES = {
    "pay": "money",
    "rent": "money",
    "headcount": "count",
    "weight": "quantity",
    "dose": "quantity",
}
_ANYONES = word_set("home employer job school course diet weight")
_TALLIES = ("count", "number", "duration", "age")
_LONGEST_LABEL = 5
_LEAST_CHANCE = 0.55
SURE_CHANGE = 0.75


def proposal_of(sentence: Sentence, spot: Spot, people: People) -> Proposal | None:
    value = _with_whole_duration(sentence, phrase_at(sentence, spot.value))
    subject = _subject(sentence, spot, people)
    if (
        spot.chance < _LEAST_CHANCE
        or not subject
        or not _is_a_value(value, spot)
        or _is_past(value, sentence)
    ):
        return None
    value_type = type_of(spot, value)
    attribute, kind = _attribute(sentence, spot, value, value_type)
    if not attribute:
        return None
    begins = spot.chance_of("new") > SURE_CHANGE and value_type not in _TALLIES
    first, last = value.tokens[0], value.tokens[-1]
    return Proposal(
        turn=sentence.turn.id,
        quote=sentence.text[first.start : last.end],
        start=sentence.start + first.start,
        subject=subject,
        attribute=attribute,
        value=value.text,
        kind=kind,
        effect="begins" if begins else "holds",
        value_type=value_type,
        proposer=SPOTTER,
    )


def phrase_at(sentence: Sentence, span: Span | None) -> Phrase:
    """The tokens of a span, with the rest of any name that it cuts into."""
    tokens = sentence.tokens
    inside = [n for n, token in enumerate(tokens) if span and token.start < span[1] and span[0] < token.end]
    if not inside:
        return Phrase()
    start, end = inside[0], inside[-1] + 1
    while start and tokens[start - 1].tag == tokens[start].tag == "NNP" and tokens[start].text.istitle():
        start -= 1
    while end < len(tokens) and _belong_together(tokens[end - 1], tokens[end]):
        end += 1
    while (
        end > start and tokens[end - 1].tag in (".", "CC", "DT", "IN", "TO") and tokens[end - 1].word != "%"
    ):
        end -= 1
    return Phrase.of(tokens[start:end])


def _with_whole_duration(sentence: Sentence, value: Phrase) -> Phrase:
    """The spotter may stop at the "2 hours" of "2 hours and 10 minutes"."""
    durations = (each.phrase for each in find_measures(sentence.tokens) if each.type == "duration")
    return next((each for each in durations if value and set(value.tokens) < set(each.tokens)), value)


def _belong_together(token: Token, following: Token) -> bool:
    return token.tag == following.tag == "NNP" or (token.date is not None and token.date is following.date)


def _subject(sentence: Sentence, spot: Spot, people: People) -> str | None:
    if doer := _doer(sentence, spot, people):
        return doer
    if spot.subject is None:
        return sentence.speaker
    phrase = phrase_at(sentence, spot.subject)
    if phrase and phrase.tokens[-1].tag in ("POS", "VBZ"):
        phrase = Phrase(phrase.tokens[:-1])
    who = people.resolve(phrase) if phrase else None
    if who and who.kind == "thing" and len(phrase.tokens) == 1 and not phrase.is_vague:
        return phrase.text.capitalize()  # A name that the tagger took for a common noun.
    return who.name if who and who.kind != "thing" else None


def _doer(sentence: Sentence, spot: Spot, people: People) -> str | None:
    """The subject of the value's clause, where the spotter has looked for one in some other clause."""
    first = phrase_at(sentence, spot.value).tokens[:1]
    clause = next((each for each in sentence.clauses if first and first[0] in each.rest), None)
    if not clause or not clause.source.subject or clause.source.relative:
        return None
    own = [*clause.source.subject.tokens, *clause.tokens]
    if spot.subject and any(spot.subject[0] <= token.start < spot.subject[1] for token in own):
        return None
    if not spot.subject and (spot.slot not in _ANYONES or any(t.word in FIRST_PERSON for t in own)):
        return None
    who = people.resolve(clause.source.subject)
    return who.name if who and who.is_person else None


def _is_a_value(value: Phrase, spot: Spot) -> bool:
    if not value or all(token.tag in ("PRP", "DT", ".") for token in value.tokens):
        return False
    return spot.slot not in _MEASURE_TYPES or bool(find_measures(value.tokens))


def _is_past(value: Phrase, sentence: Sentence) -> bool:
    """A day that has gone by is when something happened, not a deadline or a regular day."""
    date = value.tokens[0].date if value.is_date else None
    is_weekday = WEEKDAYS.intersection(map(singular, value.words))
    return bool(date and date.anchor.end and date.anchor.end < sentence.said.date() and not is_weekday)


def type_of(spot: Spot, value: Phrase) -> str:
    relation = SLOT_RELATIONS.get(spot.slot)
    if relation or spot.slot in _NAME_TYPES:
        named = relation.entity if relation else _NAME_TYPES[spot.slot]
        return named if named and value.has_name else "text"
    if spot.slot in _MEASURE_TYPES:
        return _MEASURE_TYPES[spot.slot]
    if measures := find_measures(value.tokens):
        return value_type_of(measures[0])
    if WEEKDAYS.intersection(map(singular, value.words)):
        return "weekday"
    return "date" if value.is_date else "name" if value.has_name else "text"


def _attribute(sentence: Sentence, spot: Spot, value: Phrase, value_type: str) -> tuple[str, ClaimKind]:
    if relation := SLOT_RELATIONS.get(spot.slot):
        return relation.name, relation.kind
    if spot.slot not in ("other", "dose"):
        return _ATTRIBUTES.get(spot.slot, spot.slot), "state"
    named = phrase_at(sentence, spot.label)
    tokens = named.core.tokens if len(named.tokens) > _LONGEST_LABEL else named.tokens
    label = attribute_words([each for each in tokens if each.word not in ARTICLES | OWN])
    is_garbled = len(tokens) > _LONGEST_LABEL or any(token.tag in ("PRP", ".") for token in tokens)
    if is_garbled or (not stems(label) - stems(value.text) and value_type != "count"):
        return "", "state"
    if spot.slot == "dose":
        return f"takes {label}", "state"
    if label.lower() in relations.ONE_AT_A_TIME:
        return label.lower(), "state"
    relation = match_relation(label)
    is_common = relation and relation.kind == "state" and value_type == "name"
    return relation.name if relation and is_common else label and qualified(label, value_type), "state"
