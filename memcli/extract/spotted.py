"""Turns what the spotter sees in a sentence into proposals, and sets them against those of the rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memcli.extract import relations
from memcli.extract.agreement import stems
from memcli.extract.english import ARTICLES, OWN, WEEKDAYS, singular
from memcli.extract.measures import find_measures, value_type_of
from memcli.extract.people import People
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import SPOTTER, Proposal
from memcli.extract.reading import Sentence
from memcli.extract.relations import Relation, match_relation
from memcli.extract.rules.statement import attribute_words, qualified
from memcli.records import Claim, ClaimKind, Effect
from memcli.sentences import Span

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

_RELATIONS: dict[str, Relation] = {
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
_TALLIES = ("count", "number", "duration", "age")
_LEAST_CHANCE, _SURE_STATUS, _VETO = 0.5, 0.7, 0.9


def proposals(sentence: Sentence, spots: Sequence[Spot], people: People) -> list[Proposal]:
    """A value that ends beside one that holds in the same slot is its former value."""
    seen = [(spot, fact) for spot in spots if (fact := _proposal(sentence, spot, people))]
    holding = [fact for spot, fact in seen if _chance(spot, "is", "new") > _SURE_STATUS]
    for spot, fact in seen:
        if _chance(spot, "end", "was") <= _SURE_STATUS:
            continue
        successor = next((each for each in holding if _replaces(each, fact, spot)), None)
        if successor:
            effect: Effect = "begins" if spot.status == "end" else successor.effect
            holding[holding.index(successor)] = replace(successor, previous=fact.value, effect=effect)
        elif _chance(spot, "end") > _SURE_STATUS:
            holding.append(replace(fact, effect="ends"))
    return holding


def _chance(spot: Spot, *statuses: str) -> float:
    return sum(chance for status, chance in spot.statuses.items() if status in statuses)


def _replaces(new: Proposal, old: Proposal, spot: Spot) -> bool:
    if (
        new.previous
        or new.effect == "ends"
        or new.subject != old.subject
        or stems(new.value) == stems(old.value)
    ):
        return False
    if new.kind == "set":
        return new.attribute == old.attribute and new.effect == "begins" and spot.status == "end"
    return new.attribute == old.attribute


def _proposal(sentence: Sentence, spot: Spot, people: People) -> Proposal | None:
    value = _phrase(sentence, spot.value)
    subject = _subject(sentence, spot, people)
    if spot.chance < _LEAST_CHANCE or not subject or not _is_a_value(value, spot):
        return None
    value_type = _value_type(spot, value)
    attribute, kind = _attribute(sentence, spot, value, value_type)
    if not attribute:
        return None
    begins = _chance(spot, "new") > _SURE_STATUS and value_type not in _TALLIES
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


def _phrase(sentence: Sentence, span: Span | None) -> Phrase:
    """The tokens of a span, with the rest of any name that it cuts into."""
    tokens = sentence.tokens
    inside = [n for n, token in enumerate(tokens) if span and token.start < span[1] and span[0] < token.end]
    if not inside:
        return Phrase()
    start, end = inside[0], inside[-1] + 1
    while start and tokens[start - 1].tag == tokens[start].tag == "NNP" and tokens[start].text.istitle():
        start -= 1
    while end < len(tokens) and tokens[end - 1].tag == tokens[end].tag == "NNP":
        end += 1
    while (
        end > start and tokens[end - 1].tag in (".", "CC", "DT", "IN", "TO") and tokens[end - 1].word != "%"
    ):
        end -= 1
    return Phrase.of(tokens[start:end])


def _subject(sentence: Sentence, spot: Spot, people: People) -> str | None:
    if spot.subject is None:
        return sentence.speaker
    phrase = _phrase(sentence, spot.subject)
    if phrase and phrase.tokens[-1].tag in ("POS", "VBZ"):
        phrase = Phrase(phrase.tokens[:-1])
    who = people.resolve(phrase) if phrase else None
    if who and who.kind == "thing" and len(phrase.tokens) == 1 and not phrase.is_vague:
        return phrase.text.capitalize()  # A name that the tagger took for a common noun.
    return who.name if who and who.kind != "thing" else None


def _is_a_value(value: Phrase, spot: Spot) -> bool:
    if not value or all(token.tag in ("PRP", "DT", ".") for token in value.tokens):
        return False
    return spot.slot not in _MEASURE_TYPES or bool(find_measures(value.tokens))


def _value_type(spot: Spot, value: Phrase) -> str:
    relation = _RELATIONS.get(spot.slot)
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
    if relation := _RELATIONS.get(spot.slot):
        return relation.name, relation.kind
    if spot.slot not in ("other", "dose"):
        return _ATTRIBUTES.get(spot.slot, spot.slot), "state"
    tokens = _phrase(sentence, spot.label).tokens
    label = attribute_words([each for each in tokens if each.word not in ARTICLES | OWN])
    if not stems(label) - stems(value.text) and value_type != "count":
        return "", "state"
    if spot.slot == "dose":
        return f"takes {label}", "state"
    relation = match_relation(label)
    is_common = relation and relation.kind == "state" and value_type == "name"
    return relation.name if relation and is_common else label and qualified(label, value_type), "state"


def reconciled(ruled: Sequence[Claim], spotted: Sequence[Claim]) -> list[Claim]:
    """One claim for each value. The rules word an open slot better; the spotter knows better which common
    slot is meant."""
    claims = list(ruled)
    for claim in spotted:
        rivals = [each for each in claims if each.kind in ("state", "set") and _share_a_value(each, claim)]
        agreeing = [each for each in rivals if _agree(each, claim)]
        if agreeing:
            claims[claims.index(agreeing[0])] = _completed(agreeing[0], claim)
        else:
            claims = [each for each in claims if each not in rivals or _stands_beside(each, claim)]
            claims.append(claim)
    return claims


def _share_a_value(ruled: Claim, spotted: Claim) -> bool:
    one, other = stems(ruled.value), stems(spotted.value)
    is_former = ruled.effect == "ends" and bool(one & stems(spotted.previous or ""))
    is_dose = ruled.attribute == relations.TAKES.name and spotted.attribute == f"takes {ruled.value}"
    is_vague_end = not one and (ruled.attribute, ruled.effect) == (spotted.attribute, spotted.effect)
    return bool(one & other) or is_former or is_dose or is_vague_end


def _agree(ruled: Claim, spotted: Claim) -> bool:
    if (ruled.effect in ("ends", "denies")) != (spotted.effect == "ends") or not ruled.value:
        return ruled.effect == "denies"
    if stems(ruled.value) < stems(spotted.value) and spotted.value_type != "text":
        return ruled.attribute != spotted.attribute and spotted.attribute.startswith(ruled.attribute)
    if ruled.attribute == spotted.attribute:
        return True
    if spotted.attribute in relations.RELATIONS:
        return spotted.kind == "set"
    if spotted.attribute in relations.ONE_AT_A_TIME:
        return ruled.kind == "state" and stems(spotted.attribute) <= stems(ruled.attribute)
    return ruled.kind == "state"


def _completed(ruled: Claim, spotted: Claim) -> Claim:
    if ruled.effect == "holds" and spotted.effect == "begins" and (spotted.previous or spotted.dated):
        timing = ruled if ruled.dated else spotted
        ruled = replace(
            ruled, effect="begins", when=timing.when, precision=timing.precision, dated=timing.dated
        )
    return ruled if ruled.previous or ruled.effect != "begins" else replace(ruled, previous=spotted.previous)


def _stands_beside(ruled: Claim, spotted: Claim) -> bool:
    """ "My wife Ann" is a role as well as a marriage, and two clauses may name one place for two ends."""
    if ruled.attribute in (relations.ROLE.name, *relations.PREFERENCES):
        return True
    is_common = ruled.attribute in relations.RELATIONS and ruled.kind == "state" and ruled.value_type != "age"
    return is_common and ruled.attribute != spotted.attribute and spotted.attribute not in relations.RELATIONS


def is_doubted(claim: Claim, sentence: Sentence, spots: Sequence[Spot]) -> bool:
    """Whether the spotter is sure that what the rules took for true is a wish, a plan or a rumour."""
    if claim.kind not in ("state", "set") or claim.effect not in ("holds", "begins"):
        return False
    same = [spot for spot in spots if stems(sentence.text[slice(*spot.value)]) & stems(claim.value)]
    return bool(same) and all(spot.chance > _LEAST_CHANCE and _chance(spot, "no") > _VETO for spot in same)
