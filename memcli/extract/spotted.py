"""Turns what the spotter sees in a sentence into proposals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from memcli.extract.agreement import stems
from memcli.extract.english import word_set
from memcli.extract.people import People
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.spot_doubts import is_credible
from memcli.extract.spot_facts import SLOT_RELATIONS, SURE_CHANGE, phrase_at, proposal_of, type_of
from memcli.records import Effect

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

_UNLIKE = word_set("money duration percent date time weekday name count")
_JOINING = word_set("and or , & / the a at in on also plus")
_LEAST_OF_A_PAIR, _SURE_STATUS = 0.25, 0.6


def proposals(sentence: Sentence, spots: Sequence[Spot], people: People) -> list[Proposal]:
    """A value that ends beside one that holds in the same slot is its former value."""
    seen = [
        (spot, fact) for spot in _as_swaps(sentence, spots) if (fact := proposal_of(sentence, spot, people))
    ]
    seen = [(spot, fact) for spot, fact in seen if is_credible(sentence, spot)]
    holding = _one_a_slot([fact for spot, fact in seen if spot.chance_of("is", "new") > _SURE_STATUS])
    for spot, fact in seen:
        if spot.chance_of("end", "was") <= _SURE_STATUS:
            continue
        successor = next((each for each in holding if _replaces(each, fact, spot)), None)
        if successor:
            effect: Effect = "begins" if spot.status == "end" else successor.effect
            holding[holding.index(successor)] = replace(successor, previous=fact.value, effect=effect)
        elif spot.chance_of("end") > SURE_CHANGE:
            holding.append(replace(fact, effect="ends"))
    return holding


def _one_a_slot(facts: Sequence[Proposal]) -> list[Proposal]:
    """In "our office is in Soho, London", the first says most."""
    kept: dict[tuple[str, str, str], Proposal] = {}
    for fact in facts:
        kept.setdefault((fact.subject, fact.attribute, fact.value if fact.kind == "set" else ""), fact)
    return list(kept.values())


def _as_swaps(sentence: Sentence, spots: Sequence[Spot]) -> list[Spot]:
    """Of two values in a slot that changed, one holds and one is over, however each looks alone."""
    spots = [part for spot in spots for part in _split_at_for(sentence, spot)]
    settled = list(spots)
    for (n, one), (m, other) in combinations(enumerate(spots), 2):
        if _may_be_a_swap(sentence, one, other):
            forward = one.chance_of("end", "was") * other.chance_of("is", "new")
            backward = other.chance_of("end", "was") * one.chance_of("is", "new")
            old, new = (m, n) if backward > max(forward, 0.1) else (n, m)  # People tell things in order.
            chance = max(one.chance, other.chance)
            settled[old] = replace(
                spots[old], status="end", statuses={"end": 1.0}, chance=chance, swapped=True
            )
            settled[new] = replace(
                spots[new], status="new", statuses={"new": 1.0}, chance=chance, swapped=True
            )
    return settled


def _split_at_for(sentence: Sentence, spot: Spot) -> list[Spot]:
    """ "Swapped X for Y" may have been taken for one long name."""
    old, _, new = sentence.text[slice(*spot.value)].partition(" for ")
    if not new or spot.status != "end" or spot.slot in ("other", "member", "habit", "medicine"):
        return [spot]
    start, end = spot.value
    return [replace(spot, value=(start, start + len(old))), replace(spot, value=(end - len(new), end))]


def _may_be_a_swap(sentence: Sentence, one: Spot, other: Spot) -> bool:
    relation = SLOT_RELATIONS.get(one.slot)
    if (one.slot, one.subject, one.label) != (other.slot, other.subject, other.label):
        return False
    if (relation and relation.kind == "set") or min(one.chance, other.chance) < _LEAST_OF_A_PAIR:
        return False
    if one.value[0] == 0 and one.chance < _SURE_STATUS:  # Any first word looks like a name.
        return False
    pair = one, other
    between = {token.word for token in sentence.tokens if one.value[1] <= token.start < other.value[0]}
    types = {type_of(spot, phrase_at(sentence, spot.value)) for spot in pair}
    return (
        not between <= _JOINING
        and len(types - {"text"}) < 2
        and all(spot.status == "new" for spot in pair) + max(spot.chance_of("end") for spot in pair) > 0.4
        and max(spot.chance_of("no") for spot in pair) < 0.3
        and max(spot.chance_of("was") for spot in pair) < 0.6
    )


def _replaces(new: Proposal, old: Proposal, spot: Spot) -> bool:
    if (
        new.previous
        or new.effect == "ends"
        or new.subject != old.subject
        or stems(new.value) == stems(old.value)
        or (new.value_type != old.value_type and {new.value_type, old.value_type} <= _UNLIKE)
    ):
        return False
    if new.kind == "set":
        return new.attribute == old.attribute and new.effect == "begins" and spot.status == "end"
    return new.attribute == old.attribute
