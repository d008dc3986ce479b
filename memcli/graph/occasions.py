"""Whether two statements tell of one event or one plan, and whether a plan was carried out."""

from __future__ import annotations

from memcli.graph import cues
from memcli.graph.statements import Similarity, Statement
from memcli.graph.views import last_day
from memcli.graph.words import (
    numbers_in,
    overlap,
    theme_words,
)

# How alike two sentences must be, for events on the same day and otherwise.
_SAME_DAY = 0.52
_SAME_EVENT = 0.80
_DAYS_TO_RETELL = 14
_DAYS_A_PLAN_LASTS = 366


def _differ_in_detail(a: Statement, b: Statement) -> bool:
    names, other_names = (theme_words(" ".join(s.names)) for s in (a, b))
    numbers, other_numbers = numbers_in(a.claim.value), numbers_in(b.claim.value)
    if numbers and other_numbers and not set(numbers) & set(other_numbers):
        return True
    return bool(names - b.context and other_names - a.context)


def event_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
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
    return likeness + shared if likeness >= (_SAME_DAY if same_day else _SAME_EVENT) else 0


def _same_occasion(earlier: Statement, later: Statement, distinctive: bool) -> bool:
    a, b = earlier.claim, later.claim
    if a.dated and b.dated:
        return a.when <= last_day(b.when, b.precision) and b.when <= last_day(a.when, a.precision)
    if cues.says_again(b) and a.said.date() != b.said.date():
        return False
    if earlier.in_note and later.in_note and not a.dated and not b.dated:
        return a.when == b.when  # A diary tells of its own day.
    if b.dated:
        return b.when <= a.said.date()
    return distinctive or (b.when - a.said.date()).days <= (_DAYS_TO_RETELL if a.dated else 0)


def plan_score(earlier: Statement, later: Statement, similarity: Similarity) -> float:
    words, other = earlier.gist, later.gist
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


def fulfils(deed: Statement, plan: Statement) -> bool:
    if not plan.positive or not deed.positive or deed.entity != plan.entity or deed.beside(plan):
        return False
    waited = (deed.order[0] - plan.claim.said.date()).days
    due = max((plan.claim.when - plan.claim.said.date()).days, 0)
    if not 0 <= waited <= due + _DAYS_A_PLAN_LASTS or _differ_in_detail(deed, plan):
        return False
    # "Booked a flight to Rome" names the plan to visit Rome without carrying it out.
    return overlap(plan.gist, deed.context) > 0.6 and overlap(deed.gist, plan.context) >= 0.5
