"""Sets the spotter's claims against those of the rules, where both have read the same words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from memcli.extract import relations
from memcli.extract.agreement import said, stems
from memcli.extract.reading import Sentence
from memcli.extract.wording import is_verb_phrase
from memcli.records import Claim

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

_LEAST_CHANCE, _VETO = 0.5, 0.9


def reconciled(ruled: Sequence[Claim], spotted: Sequence[Claim]) -> list[Claim]:
    """One claim for each value. The rules word an open slot better; the spotter knows better which common
    slot is meant."""
    claims = list(ruled)
    for claim in spotted:
        if claim.effect == "begins" and any(_only_plans(each, claim) for each in ruled):
            continue
        rivals = [each for each in claims if each.kind in ("state", "set") and _share_a_value(each, claim)]
        agreeing = [each for each in rivals if _agree(each, claim)]
        if agreeing:
            claims[claims.index(agreeing[0])] = _completed(agreeing[0], claim)
        else:
            claims = [each for each in claims if each not in rivals or _stands_beside(each, claim)]
            claims.append(claim)
    return claims


def _only_plans(ruled: Claim, spotted: Claim) -> bool:
    return ruled.kind == "plan" and ruled.effect != "ends" and stems(spotted.value) <= stems(ruled.value)


def _share_a_value(ruled: Claim, spotted: Claim) -> bool:
    one, other = stems(ruled.value), stems(spotted.value)
    is_former = ruled.effect == "ends" and bool(one & stems(spotted.previous or ""))
    is_dose = ruled.attribute == relations.TAKES.name and spotted.attribute == f"takes {ruled.value}"
    is_vague_end = not one and (ruled.attribute, ruled.effect) == (spotted.attribute, spotted.effect)
    is_measured = spotted.kind == "set" and ruled.kind == "state" and other <= stems(ruled.attribute)
    return bool(one & other) or is_former or is_dose or is_vague_end or is_measured


def _agree(ruled: Claim, spotted: Claim) -> bool:
    if (ruled.effect in ("ends", "denies")) != (spotted.effect == "ends") or not ruled.value:
        is_over = (ruled.effect, ruled.attribute) == ("ends", spotted.attribute)
        return ruled.effect == "denies" or (is_over and stems(ruled.value) == stems(spotted.value))
    if ruled.value_type == "age" and stems(ruled.subject) <= stems(spotted.attribute):
        return False  # "Headcount is 14" names nobody.
    if ruled.subject != spotted.subject and ruled.kind == "state" and ruled.attribute in relations.RELATIONS:
        return True  # The grammar knows better whose it is.
    if stems(ruled.value) < stems(spotted.value) and spotted.value_type != "text":
        return ruled.attribute != spotted.attribute and spotted.attribute.startswith(ruled.attribute)
    if ruled.attribute == spotted.attribute or (ruled.previous and not spotted.previous):
        return True
    if spotted.attribute in relations.RELATIONS:
        return spotted.kind == "set" or (ruled.kind == "state" and ruled.attribute in relations.RELATIONS)
    if spotted.attribute in relations.ONE_AT_A_TIME:
        is_narrower = stems(spotted.attribute) < stems(ruled.attribute) and not is_verb_phrase(
            ruled.attribute
        )
        is_synonym = ruled.attribute in relations.ONE_AT_A_TIME[spotted.attribute].split(", ")
        return ruled.kind == "state" and is_narrower and not is_synonym
    is_cut_short = ruled.subject == spotted.subject and stems(ruled.attribute) < stems(spotted.attribute)
    return ruled.kind == "state" and not is_cut_short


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
    value = stems(claim.value)
    if any(clause.mood != "stated" and value <= said(clause.tokens) for clause in sentence.clauses):
        return False  # The rules saw the wish, and what it takes for granted.
    same = [spot for spot in spots if stems(sentence.text[slice(*spot.value)]) & value]
    return bool(same) and all(spot.chance > _LEAST_CHANCE and spot.chance_of("no") > _VETO for spot in same)
