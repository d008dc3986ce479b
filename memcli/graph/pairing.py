"""Whether two statements are about the same thing.

A bond depends on its two statements alone, never on what else the vault holds. That is what lets slots be
updated locally and still come out the same in any order of import.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from memcli.extract.relations import PREFERENCES, RELATIONS
from memcli.graph.statements import BY_USER, Statement
from memcli.graph.views import last_day
from memcli.graph.words import (
    NAME_TYPES,
    NUMBER_TYPES,
    Words,
    content_words,
    numbers_in,
    overlap,
    period_of,
    theme_words,
    without_type_words,
)

Similarity = Callable[[Statement, Statement], float | None]
"""The cosine between two statements' sentences, or `None` without an embedder."""

ENOUGH = 6
"""The weight of shared keys at which two statements are worth comparing."""
_HALF, _THIRD = ENOUGH // 2, ENOUGH // 3

# How alike two sentences must be, by how much their claims' own words already agree.
_SAME_TOPIC, _NESTED_TOPIC, _SHARED_TOPIC, _RIVAL_TOPIC = 0.25, 0.42, 0.52, 0.72
_SAME_EVENT = 0.80
_DAYS_TO_RETELL = 14
_DAYS_A_PLAN_LASTS = 366


class Bond(NamedTuple):
    child: str
    parent: str
    fulfils: bool
    """The child carries out the parent, a plan, and stays a fact of its own."""
    score: int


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


def keys_of(statement: Statement) -> Keys:
    claim, keys = statement.claim, Keys(statement.scope)
    gist = _gist(statement)
    keys.add("twin", "twin", filter(None, [statement.twin]))
    nearby = [f"{claim.conversation} {claim.attribute}"] if claim.conversation else []
    keys.add(*(("slip", "said") if claim.effect == "corrects" else ("said", "slip")), nearby)
    if statement.lasting:
        _add_lasting_keys(keys, statement)
    else:
        keys.add(claim.kind, claim.kind, gist, _HALF)
        keys.add(f"{claim.kind}=", f"{claim.kind}=", [" ".join(sorted(gist)), *statement.names])
    if claim.kind == "plan":
        keys.add(*(("planned", "dropped") if statement.positive else ("dropped", "planned")), gist)
        keys.add("intended", "done", gist, _HALF)
        keys.add("intended=", "done=", statement.names)
    elif statement.positive and (claim.kind == "event" or claim.effect == "begins"):
        keys.add("done", "intended", gist, _HALF)
        keys.add("done=", "intended=", statement.names)
    return keys


def _add_lasting_keys(keys: Keys, statement: Statement) -> None:
    claim = statement.claim
    if not statement.in_table:
        keys.add("repeat", "repeat", [f"{claim.attribute}={' '.join(sorted(content_words(claim.value)))}"])
    if (sought := _sought(statement)) is not None:
        keys.add("sought", "held", content_words(sought) or statement.topic)
    if statement.positive:
        keys.add("held", "sought", content_words(claim.value) | statement.topic | statement.value_words)
    if statement.positive and not statement.measured and not statement.in_table:
        keys.add("left", "switch", {claim.attribute, *statement.topic})
        if statement.switches:
            keys.add("switch", "left", {claim.attribute, *statement.context})
    if not statement.positive or claim.kind != "state":
        return
    family = _family(statement)
    if statement.in_table:
        keys.add(f"common {family}", family, statement.topic)
        return
    keys.add(f"{family} of", f"{family} near", _measure(statement))
    keys.add(f"{family} near", f"{family} of", statement.context)
    keys.add(family, f"common {family}", _measure(statement))
    keys.add("state=", "state=", [f"{statement.entity} {claim.attribute}"])
    if statement.measured:
        keys.add("about", "about", statement.context, _THIRD)
    if claim.value_type == "money":
        keys.add("rate", "rate", period_of(claim.value) - {"month"})


def bond(one: Statement, other: Statement, similarity: Similarity) -> Bond | None:
    earlier, later = sorted((one, other), key=lambda statement: statement.order)
    if earlier.in_table and later.in_table and later.positive:
        return None
    if (slip := _slip(one, other)) is not None:
        return _oriented(earlier, later, slip)
    if earlier.twin and earlier.twin == later.twin:
        return _oriented(earlier, later, 9)
    if (earlier.claim.kind == "plan") != (later.claim.kind == "plan"):
        plan, deed = (earlier, later) if earlier.claim.kind == "plan" else (later, earlier)
        return Bond(deed.id, plan.id, True, 0) if _fulfils(deed, plan) else None
    if earlier.lasting and later.lasting:
        score = _lasting_score(earlier, later, similarity)
    elif earlier.claim.kind != later.claim.kind or earlier.entity != later.entity:
        return None
    elif earlier.claim.kind == "event":
        score = _event_score(earlier, later, similarity)
    else:
        score = _plan_score(earlier, later, similarity)
    return _oriented(earlier, later, score) if score else None


def _oriented(earlier: Statement, later: Statement, score: float) -> Bond:
    """The later joins the earlier, except that a state of a common relation never leaves its own slot."""
    if not (later.in_table and later.positive):
        return Bond(later.id, earlier.id, False, round(score * 1000))
    return Bond(earlier.id, later.id, False, round(score * 1000))


def _slip(one: Statement, other: Statement) -> float | None:
    """ "Sorry, I meant…" joins what was last said of its attribute in the same conversation."""
    said, fix = sorted((one, other), key=lambda statement: statement.utterance)
    if fix.claim.effect != "corrects" or not fix.beside(said) or said.entity != fix.entity:
        return None
    if said.claim.attribute != fix.claim.attribute:
        return None
    named = bool(fix.claim.previous and said.has_value(fix.claim.previous))
    return 5 + named + 1 / (2 + fix.claim.position - said.claim.position)


def _lasting_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    if not _subjects_agree(earlier, later):
        return 0
    same_attribute = earlier.claim.attribute == later.claim.attribute and earlier.entity == later.entity
    if same_attribute and earlier.repeats(later) and (earlier.claim.kind == "set" or not earlier.measured):
        return 4
    if not earlier.positive or later.claim.effect == "denies":
        return 0
    if (sought := _sought(later)) is not None and (score := _former_score(earlier, later, sought)):
        return score + same_attribute
    states = later.positive and earlier.claim.kind == later.claim.kind == "state"
    score = _state_score(earlier, later, similarity) if states else 0
    return score or _switch_score(earlier, later, similarity)


def _switch_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    """ "I switched to X" replaces the earlier value that it most resembles, even in a set."""
    if not later.switches or later.measured or earlier.measured or earlier.in_table or later.beside(earlier):
        return 0
    if earlier.claim.attribute in PREFERENCES or bool(earlier.names) != bool(later.names):
        return 0
    named = earlier.claim.kind == "state" and bool(earlier.topic) and earlier.topic <= later.context
    if not named and earlier.claim.attribute != later.claim.attribute:
        return 0
    likeness = similarity(earlier, later) or 0
    return likeness if likeness >= (_SAME_TOPIC if named else _NESTED_TOPIC) else 0


def _sought(statement: Statement) -> str | None:
    """The value that a statement says is over."""
    return statement.claim.value if statement.claim.effect == "ends" else statement.claim.previous


def _former_score(earlier: Statement, later: Statement, sought: str) -> float:
    """How surely `earlier` holds the value that `later` ends or replaces."""
    if earlier.claim.attribute in PREFERENCES and later.claim.attribute != earlier.claim.attribute:
        return 0
    state = 0.5 * (earlier.claim.kind == "state")
    words = theme_words(sought)
    if earlier.has_value(sought):
        if earlier.measured and not (earlier.topic & later.context or later.topic & earlier.context):
            return 0
        # One word of a long phrase is too little, unless it is a name.
        share = min(overlap(words, earlier.value_words), overlap(earlier.value_words, words))
        related = share >= 0.5 or not sought.islower() or earlier.claim.attribute == later.claim.attribute
        return 2 + share + state if related or earlier.measured else 0
    if later.claim.effect == "ends" and not earlier.in_table and earlier.claim.attribute not in RELATIONS:
        words = words or later.topic
        if words and words <= earlier.topic | earlier.value_words:
            return 1.5 + state
    return 0


def _state_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    """Open slots: the same subject, a value of the same type, shared topic words and alike sentences."""
    same_attribute = earlier.claim.attribute == later.claim.attribute and earlier.entity == later.entity
    if same_attribute and BY_USER in (earlier.claim.proposer, later.claim.proposer):
        return 4
    if later.beside(earlier) and later.claim.effect == "holds" and not later.repeats(earlier):
        return 0
    needed = _likeness_needed(earlier, later, same_attribute)
    if needed is None:
        return 0
    shared = len(earlier.topic & later.topic) / max(len(earlier.topic | later.topic), 1)
    likeness = similarity(earlier, later) if needed else 1.0
    if likeness is None:
        return 1 + shared if needed <= _NESTED_TOPIC else 0
    return likeness + shared + same_attribute if likeness >= needed else 0


def _likeness_needed(a: Statement, b: Statement, same_attribute: bool) -> float | None:
    if _family(a) != _family(b):
        worded = not a.measured and not b.measured and "text" in (a.claim.value_type, b.claim.value_type)
        return _SAME_TOPIC if same_attribute and worded and a.topic else None
    if a.measured and not _commensurable(a, b):
        return None
    topic, other = _measure(a), _measure(b)
    if not topic or not other:
        if _family(a) != "text" and max(overlap(topic, b.context), overlap(other, a.context)) >= 0.5:
            return _NESTED_TOPIC
        if a.measured and len((a.context & b.context) - a.value_words) > 1:
            return _SHARED_TOPIC
        return _RIVAL_TOPIC if same_attribute else None
    if topic == other:
        return 0.0 if len(topic) > 1 or (same_attribute and not a.measured) else _SAME_TOPIC
    if topic <= other or other <= topic:
        same_unit = a.measured and bool(a.value_words) and a.value_words == b.value_words
        if len(topic & other) > 1 or same_unit:
            return _SAME_TOPIC
        return None if _family(a) == "text" else _NESTED_TOPIC
    if _family(a) == "text":
        return None
    if _same_rate(a, b):
        return _SAME_TOPIC
    # Each having a word that the other's sentence lacks suggests two things: two accounts, two doses.
    if topic - b.context and other - a.context:
        return _RIVAL_TOPIC if a.measured and (topic & other or len(a.context & b.context) > 3) else None
    return _SHARED_TOPIC if topic & other or a.measured else None


def _same_rate(a: Statement, b: Statement) -> bool:
    """A sum is said to have become so much an hour, a day or a year, near the earlier such sum."""
    period = period_of(b.claim.value) - {"month"}
    if not (
        a.claim.value_type == b.claim.value_type == "money" and period and period == period_of(a.claim.value)
    ):
        return False
    old, new = (max(numbers_in(each.claim.value), default=0) for each in (a, b))
    return b.claim.effect == "begins" and old / 1.5 <= new <= old * 1.5


def _measure(statement: Statement) -> Words:
    """The topic, with the things counted if the value is a count."""
    counted = statement.claim.value_type in ("count", "number")
    return statement.topic | without_type_words(statement.value_words) if counted else statement.topic


def _commensurable(a: Statement, b: Statement) -> bool:
    types = {a.claim.value_type, b.claim.value_type}
    if types == {"quantity"}:
        return bool(a.value_words & b.value_words) or a.topic == b.topic
    return len(types) == 1 or "number" in types or not types & {"money", "percent", "age"}


def _family(statement: Statement) -> str:
    value_type = statement.claim.value_type
    if value_type in NUMBER_TYPES:
        return "number"
    return "name" if value_type in NAME_TYPES or value_type == "location" else value_type


def _subjects_agree(a: Statement, b: Statement) -> bool:
    """The same entity, or a thing that the other's sentence names too: "the Lockhart budget", "I raised…"."""
    if a.entity == b.entity:
        return True
    if a.subject_words and b.subject_words and numbers_in(a.claim.subject) != numbers_in(b.claim.subject):
        return False
    sought = _sought(b)
    if sought and not sought.islower() and not (a.subject_words and b.subject_words) and a.has_value(sought):
        return bool(a.topic & b.topic)
    nested = a.subject_words & b.subject_words and (
        a.subject_words <= b.context or b.subject_words <= a.context
    )
    return bool(nested) or (a.subject_words <= b.context and b.subject_words <= a.context)


def _gist(statement: Statement) -> Words:
    if statement.claim.kind == "plan":
        return statement.value_words or content_words(statement.claim.value)
    return statement.value_words | theme_words(statement.claim.attribute)


def _differ_in_detail(a: Statement, b: Statement) -> bool:
    names, other_names = (theme_words(" ".join(s.names)) for s in (a, b))
    numbers, other_numbers = numbers_in(a.claim.value), numbers_in(b.claim.value)
    if numbers and other_numbers and not set(numbers) & set(other_numbers):
        return True
    return bool(names - b.context and other_names - a.context)


def _event_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    if earlier.positive != later.positive or _differ_in_detail(earlier, later):
        return 0
    words, other = earlier.value_words, later.value_words
    distinctive = bool(set(earlier.names) & set(later.names)) or len(words & other) > 2
    if not _same_occasion(earlier, later, distinctive):
        return 0
    same_verb = earlier.claim.attribute.split()[:1] == later.claim.attribute.split()[:1]
    shared = max(overlap(words, other), overlap(other, words))
    if same_verb and (words == other or (shared == 1 and len(words & other) > 1)):
        return 2 + shared
    if shared < 0.6 or (earlier.claim.turn, earlier.claim.start) == (later.claim.turn, later.claim.start):
        return 0
    likeness = similarity(earlier, later) or 0
    same_day = earlier.claim.dated and later.claim.dated and len(words & other) > 1
    return likeness + shared if likeness >= (_SHARED_TOPIC if same_day else _SAME_EVENT) else 0


def _same_occasion(earlier: Statement, later: Statement, distinctive: bool) -> bool:
    a, b = earlier.claim, later.claim
    if a.dated and b.dated:
        return a.when <= last_day(b.when, b.precision) and b.when <= last_day(a.when, a.precision)
    if b.dated:
        return b.when <= a.said.date()
    return distinctive or (b.when - a.said.date()).days <= (_DAYS_TO_RETELL if a.dated else 0)


def _plan_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    words, other = _gist(earlier), _gist(later)
    if not earlier.positive or (later.claim.said - earlier.claim.said).days > _DAYS_A_PLAN_LASTS:
        return 0
    if not later.positive:
        share = overlap(other, earlier.context)
        return 1 + share + overlap(words, other) if share >= 0.5 else 0
    if _differ_in_detail(earlier, later):
        return 0
    shared = max(overlap(words, other), overlap(other, words))
    if words == other or (shared == 1 and len(words & other) > 1):
        return 2
    likeness = (similarity(earlier, later) or 0) if shared >= 0.6 else 0
    return likeness if likeness >= _SAME_EVENT else 0


def _fulfils(deed: Statement, plan: Statement) -> bool:
    if not plan.positive or not deed.positive or deed.entity != plan.entity or deed.beside(plan):
        return False
    waited = (deed.order[0] - plan.claim.said.date()).days
    due = max((plan.claim.when - plan.claim.said.date()).days, 0)
    if not 0 <= waited <= due + _DAYS_A_PLAN_LASTS or _differ_in_detail(deed, plan):
        return False
    # "Booked a flight to Rome" names the plan to visit Rome without carrying it out.
    return overlap(_gist(plan), deed.context) > 0.6 and overlap(_gist(deed), plan.context) >= 0.5
