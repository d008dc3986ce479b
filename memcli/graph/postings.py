"""Which statements are worth comparing, so that a new one is never compared with the whole vault."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from memcli.graph.statements import Statement
from memcli.graph.words import (
    content_words,
    period_of,
)

ENOUGH = 6
"""The weight of shared keys at which two statements are worth comparing."""
_HALF, _THIRD = ENOUGH // 2, ENOUGH // 3


@dataclass
class Keys:
    """Where a statement is posted, and where it looks for partners. Finding is always mutual."""

    scope: str
    posts: set[str] = field(default_factory=set)
    probes: dict[str, int] = field(default_factory=dict)

    def add(self, posted: str, probed: str, words: Iterable[str], weight: int = ENOUGH) -> None:
        for word in words:
            self.posts.add(f"{self.scope}|{posted}|{word}")
            self.probes[f"{self.scope}|{probed}|{word}"] = weight


def keys_of(statement: Statement, *, follows: bool) -> Keys:
    """One that `follows` an earlier repeat leaves the search for partners to that."""
    claim, keys = statement.claim, Keys(statement.scope)
    gist = statement.gist
    keys.add("twin", "twin", filter(None, [statement.twin]))
    nearby = [f"{claim.conversation} {claim.attribute}"] if claim.conversation else []
    keys.add(*(("slip", "said") if claim.effect == "corrects" else ("said", "slip")), nearby)
    for entity in statement.rests_on:  # Across scopes: the owner's pet is a subject of its own.
        keys.posts.add(f"alive|{entity}")
        keys.probes[f"dead|{entity}"] = ENOUGH
    if statement.is_death:
        keys.posts.add(f"dead|{statement.entity}")
        keys.probes[f"alive|{statement.entity}"] = ENOUGH
    if follows:
        return keys
    if statement.lasting:
        _add_lasting_keys(keys, statement)
    else:
        _add_occasion_keys(keys, statement)
    if claim.kind == "plan":
        keys.add(*(("planned", "dropped") if statement.positive else ("dropped", "planned")), gist)
        keys.add("intended", "done", gist, _HALF)
        keys.add("intended=", "done=", statement.names)
    elif statement.positive and (claim.kind == "event" or claim.effect == "begins"):
        keys.add("done", "intended", gist, _HALF)
        keys.add("done=", "intended=", statement.names)
    return keys


def _add_occasion_keys(keys: Keys, statement: Statement) -> None:
    """Two events that are each tied to a day, in the same way, meet only if it is the same day."""
    claim, gist = statement.claim, statement.gist
    own = _tie(statement)
    for other in ("plan",) if own == "plan" else ("dated", "diary", "loose"):
        day = claim.when if other == own in ("dated", "diary") else ""
        posted, probed = f"{own}>{other}{day}", f"{other}>{own}{day}"
        keys.add(posted, probed, gist, _HALF)
        keys.add(f"{posted}=", f"{probed}=", [" ".join(sorted(gist)), *statement.names])


def _tie(statement: Statement) -> str:
    claim = statement.claim
    if claim.kind == "plan":
        return "plan"
    if claim.dated:
        return "dated" if claim.precision == "day" else "loose"
    return "diary" if statement.in_note else "loose"


def _add_lasting_keys(keys: Keys, statement: Statement) -> None:
    claim = statement.claim
    if not statement.in_table:
        keys.add("repeat", "repeat", [f"{claim.attribute}={' '.join(sorted(content_words(claim.value)))}"])
    if (sought := statement.sought) is not None:
        keys.add("sought", "held", content_words(sought) or statement.topic)
    if statement.positive:
        keys.add("held", "sought", content_words(claim.value) | statement.topic | statement.value_words)
    if statement.positive and statement.names:
        keys.add("told", "retold", [statement.value_entity])
        keys.add("retold", "told", [statement.value_entity] if claim.effect == "begins" else [])
    if statement.positive and not statement.measured and not statement.in_table:
        keys.add("left", "switch", {claim.attribute, *statement.topic})
        if statement.switches:
            keys.add("switch", "left", {claim.attribute, *statement.context})
        elif statement.begins and claim.kind == "state":
            keys.add("switch", "left", statement.topic)
    if not statement.positive or claim.kind != "state":
        return
    family = statement.family
    if statement.in_table:
        keys.add(f"common {family}", family, statement.topic)
        return
    keys.add(f"{family} of", f"{family} near", statement.measure)
    keys.add(f"{family} near", f"{family} of", statement.context)
    keys.add(family, f"common {family}", statement.measure)
    keys.add("state=", "state=", [f"{statement.entity} {claim.attribute}"])
    if statement.measured:
        keys.add("about", "about", statement.context, _THIRD)
    if claim.value_type == "quantity":
        keys.add("unit", "bare", statement.value_words)
        keys.add("bare", "unit", () if statement.measure else statement.value_words)
    if claim.value_type == "money":
        keys.add("rate", "rate", period_of(claim.value) - {"month"})
