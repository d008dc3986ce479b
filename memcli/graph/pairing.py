"""Whether two statements are about the same thing.

A bond depends on its two statements alone, never on what else the vault holds. That is what lets slots be
updated locally and still come out the same in any order of import.
"""

from __future__ import annotations

from typing import NamedTuple

from memcli.extract.relations import ONE_AT_A_TIME, PREFERENCES, RELATIONS
from memcli.graph import cues
from memcli.graph.occasions import event_score, fulfils, plan_score
from memcli.graph.statements import BY_USER, Similarity, Statement
from memcli.graph.words import (
    numbers_in,
    overlap,
    period_of,
    theme_words,
)

# How alike two sentences must be, by how much their claims' own words already agree.
_SAME_TOPIC, _NESTED_TOPIC, _SHARED_TOPIC, _RIVAL_TOPIC = 0.25, 0.42, 0.52, 0.72
_BENEFIT = 0.12
"""Taken off when the later sentence tells of a transition, since there must then have been a former value."""


class Bond(NamedTuple):
    child: str
    parent: str
    closes: bool
    """The child stays a fact of its own: it carries out a plan, or is a death that ends a state."""
    score: int


def bond(one: Statement, other: Statement, similarity: Similarity) -> Bond | None:
    earlier, later = sorted((one, other), key=lambda statement: statement.order)
    for death, held in ((one, other), (other, one)):
        if death.is_death and death.entity in held.rests_on:
            return Bond(death.id, held.id, True, 0)
    if earlier.in_table and later.in_table and later.positive:
        return None
    if (slip := _slip(one, other)) is not None:
        return _oriented(earlier, later, slip)
    if earlier.twin and earlier.twin == later.twin:
        return _oriented(earlier, later, 9)
    if (earlier.claim.kind == "plan") != (later.claim.kind == "plan"):
        plan, deed = (earlier, later) if earlier.claim.kind == "plan" else (later, earlier)
        return Bond(deed.id, plan.id, True, 0) if fulfils(deed, plan) else None
    if earlier.lasting and later.lasting:
        score = _lasting_score(earlier, later, similarity)
    elif earlier.claim.kind != later.claim.kind or earlier.entity != later.entity:
        return None
    elif earlier.claim.kind == "event":
        score = event_score(earlier, later, similarity)
    else:
        score = plan_score(earlier, later, similarity)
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
    if _retells(later, earlier):
        return 3
    if (sought := later.sought) is not None and (score := _former_score(earlier, later, sought)):
        return score + same_attribute
    habit = earlier.claim.kind == "set" and earlier.claim.attribute not in RELATIONS
    if habit and later.claim.kind == "state" and later.begins and earlier.topic == later.topic != frozenset():
        return 0 if later.measured or later.beside(earlier) else 1
    states = later.positive and earlier.claim.kind == later.claim.kind == "state"
    score = _state_score(earlier, later, similarity) if states else 0
    return score or _switch_score(earlier, later, similarity)


def _retells(later: Statement, earlier: Statement) -> bool:
    """ "Since I switched to X" tells again, in other words, of something that is already known."""
    if later.claim.effect != "begins" or later.in_table or not later.names or earlier.entity != later.entity:
        return False
    if earlier.value_entity != later.value_entity or earlier.claim.attribute in PREFERENCES:
        return False
    return earlier.claim.effect == "begins" or not (later.claim.dated or later.claim.previous)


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
    if needed is None or _serve_different_ends(earlier, later):
        return 0
    if later.begins and needed in (_NESTED_TOPIC, _SHARED_TOPIC):
        needed -= _BENEFIT
    shared = len(earlier.topic & later.topic) / max(len(earlier.topic | later.topic), 1)
    likeness = similarity(earlier, later) if needed else 1.0
    if likeness is None:
        return 1 + shared if needed <= _NESTED_TOPIC else 0
    return likeness + shared + same_attribute if likeness >= needed else 0


def _serve_different_ends(earlier: Statement, later: Statement) -> bool:
    """ "$500 for a bike" and "$2,000 for the trip" are two budgets."""
    if later.begins or not later.measured or len(earlier.topic & later.topic) > 1:
        return False
    one, other = (
        theme_words(text) - period_of(text) for text in map(cues.purpose, (earlier.claim, later.claim))
    )
    return bool(one and other) and not (one & later.context or other & earlier.context)


def _likeness_needed(a: Statement, b: Statement, same_attribute: bool) -> float | None:
    if same_attribute and a.claim.attribute in ONE_AT_A_TIME and not (a.measured or b.measured):
        return 0.0
    if a.family != b.family:
        worded = not a.measured and not b.measured and "text" in (a.claim.value_type, b.claim.value_type)
        return _SAME_TOPIC if same_attribute and worded and a.topic else None
    if a.measured and not _commensurable(a, b):
        return None
    if same_attribute and a.claim.attribute in ONE_AT_A_TIME:
        return 0.0
    topic, other = a.measure, b.measure
    if not topic or not other:
        return _needed_without_topic(a, b, same_attribute)
    if topic == other:
        return 0.0 if len(topic) > 1 or (same_attribute and not a.measured) else _SAME_TOPIC
    if topic <= other or other <= topic:
        if len(topic & other) > 1 or _same_unit(a, b):
            return _SAME_TOPIC
        return None if a.family == "text" else _NESTED_TOPIC
    if a.family == "text":
        return None
    return _SAME_TOPIC if _same_rate(a, b) else _needed_across_topics(a, b)


def _needed_without_topic(a: Statement, b: Statement, same_attribute: bool) -> float | None:
    """One of them does not say what it measures: "I'm at 100 mg now"."""
    if not b.measure and b.claim.value_type == "quantity" and b.begins and _same_unit(a, b):
        return _SAME_TOPIC
    if a.family != "text" and max(overlap(a.measure, b.context), overlap(b.measure, a.context)) >= 0.5:
        return _NESTED_TOPIC
    if a.measured and len((a.context & b.context) - a.value_words) > 1:
        return _SHARED_TOPIC
    return _RIVAL_TOPIC if same_attribute else None


def _needed_across_topics(a: Statement, b: Statement) -> float | None:
    """Verbs vary freely, but the nouns of one must turn up in the other's sentence."""
    verbs = (a.topic - a.nouns) | (b.topic - b.nouns)
    nouns, other_nouns = a.measure - verbs, b.measure - verbs
    if nouns - b.context and other_nouns - a.context:
        return None
    if a.measured and 1 in (overlap(nouns, b.context), overlap(other_nouns, a.context)):
        return _NESTED_TOPIC
    if a.measure - b.context and b.measure - a.context and not nouns & other_nouns:
        return _RIVAL_TOPIC if a.measured and len(a.context & b.context) > 3 else None
    return _SHARED_TOPIC if a.measure & b.measure or a.measured else None


def _same_unit(a: Statement, b: Statement) -> bool:
    return a.measured and bool(a.value_words) and a.value_words == b.value_words


def _same_rate(a: Statement, b: Statement) -> bool:
    """A sum is said to have become so much an hour, a day or a year, near the earlier such sum."""
    period = period_of(b.claim.value) - {"month"}
    if not (
        a.claim.value_type == b.claim.value_type == "money" and period and period == period_of(a.claim.value)
    ):
        return False
    old, new = (max(numbers_in(each.claim.value), default=0) for each in (a, b))
    return b.begins and old / 1.5 <= new <= old * 1.5


def _commensurable(a: Statement, b: Statement) -> bool:
    types = {a.claim.value_type, b.claim.value_type}
    if types == {"quantity"}:
        return bool(a.value_words & b.value_words) or a.topic == b.topic
    if len(types) == 1 or "number" in types:
        return True
    units, other_units = a.value_words, b.value_words
    return not types & {"money", "percent", "age"} and bool(
        units & other_units or not units or not other_units
    )


def _subjects_agree(a: Statement, b: Statement) -> bool:
    """The same entity, or a thing that the other's sentence names too: "the Lockhart budget", "I raised…"."""
    if a.entity == b.entity:
        return True
    if a.subject_words and b.subject_words and numbers_in(a.claim.subject) != numbers_in(b.claim.subject):
        return False
    sought = b.sought
    if sought and not sought.islower() and not (a.subject_words and b.subject_words) and a.has_value(sought):
        return bool(a.topic & b.topic)
    nested = a.subject_words & b.subject_words and (
        a.subject_words <= b.context or b.subject_words <= a.context
    )
    return bool(nested) or (a.subject_words <= b.context and b.subject_words <= a.context)
