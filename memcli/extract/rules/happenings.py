"""Habits, events and plans, in the sentence's own verb."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import ing_form, is_verb, looks_past, third_person, word_set
from memcli.extract.measures import value_type_of
from memcli.extract.phrases import Phrase
from memcli.extract.rules.having import TASTES
from memcli.extract.rules.statement import Proposals, Statement

_ROUTINE = word_set("usually always often normally typically regularly generally every never")
_LIGHT = word_set("be have do get make try")
_TRANSITIVE = word_set("do make complete spend inherit find buy use see lend")
MILESTONES = word_set("die graduate marry pass engage")
_SPELLS = word_set("time fun blast day week weekend month year morning night summer winter")
_AIMING = word_set("aim aims aiming determined")


def habit(s: Statement) -> Proposals:
    """Any other verb in the present: "I sing in a choir"."""
    clause = s.clause
    if not s.is_habitual or s.sense in ("talk", "amount", *TASTES) or clause.passive or s.verb in _LIGHT:
        return
    if not clause.subject and not clause.shares and clause.group[0].tag == "VBG":
        return
    if clause.negated and "begins" in clause.phases:
        return
    value = s.words_after_verb()
    changed = s.effect in ("begins", "ends")
    if not value and changed and s.verb not in ("go", "come", "work", "live", "use") and not clause.gap:
        yield s.propose(relations.PRACTISES, clause.main.word if clause.progressive else ing_form(s.verb))
        return
    fleeting = clause.progressive and clause.tense == "present"
    benefit = 0.1 if changed else 0.05 if _ROUTINE & clause.words else -0.05 if fleeting else 0.0
    if s.is_concrete(value) and s.is_personal(benefit):
        yield s.propose(_verb_words(s, third_person(s.verb), value), value, kind="set")


def event(s: Statement) -> Proposals:
    value = _event_value(s) if _happened(s) else None
    if value is None:
        return
    if not _is_recent_news(s) and not s.is_personal(0.1 if s.is_dated else 0.04 if value.has_name else 0.0):
        return
    verb = "spent time" if s.verb == "spend" and value.first.endswith("ing") else s.past_verb
    if s.clause.passive:
        verb = f"{'got' if 'got' in s.clause.group_words else 'was'} {s.clause.main.word}"
    stranded = value is s.clause.gap and [token.word for token in s.clause.rest[:1]] == ["to"]
    attribute = f"{verb} to" if stranded else _verb_words(s, verb, value)
    yield s.propose(attribute, value, kind="event", effect="holds")


def _is_recent_news(s: Statement) -> bool:
    """Dated from today, and a milestone or the speaker's own doing. With amounts, it may be a puzzle."""
    is_own = s.clause.source.subject.words[-1:] == ["i"] and not s.measures
    is_recent = any(token.date and token.date.relative for token in s.clause.tokens)
    return is_recent and (is_own or s.verb in MILESTONES)


def _happened(s: Statement) -> bool:
    clause = s.clause
    if clause.tense == "present" or clause.negated or "always" in clause.words:
        return False
    completed = not clause.progressive or (s.is_dated and "done" in clause.phases)
    return (
        completed
        and (is_verb(clause.main.word) or looks_past(clause.main.word))
        and s.sense != "talk"
        and s.verb != "be"
    )


def _event_value(s: Statement) -> Phrase | None:
    """What was done it to: empty for "Ann graduated", and None if the words say too little to keep."""
    if s.implied_object:
        worth_keeping = (s.is_dated or s.sense == "acquire") and s.is_concrete(s.implied_object)
        return s.implied_object if worth_keeping else None
    if s.verb == "have" and (_SPELLS & set(s.object.words) or s.object.first.endswith("ing")):
        return None
    needs_object = s.verb in _TRANSITIVE or s.sense in TASTES or bool(s.clause.gap)
    if value := s.words_after_verb():  # Without its object, "the one I liked at the fair" tells nothing.
        return (
            value
            if s.is_concrete(value) and not (needs_object and not s.object and value.preposition)
            else None
        )
    lacks_object = (
        needs_object
        or s.verb in _LIGHT
        or s.sense in ("start", "acquire")
        or s.clause.opener in ("which", "that")
    )
    return value if s.verb in MILESTONES or (s.is_dated and not lacks_object) else None


def _verb_words(s: Statement, verb: str, value: Phrase) -> str:
    particle = s.particle if s.particle not in (*value.preposition.split(), *value.words) else ""
    return " ".join(filter(None, (verb, particle, value.preposition)))


def plan(s: Statement) -> Proposals:
    clause = s.clause
    value = s.implied_object or s.words_after_verb()
    if s.sense == "talk" or not s.is_concrete(value) or (s.verb == "be" and not s.is_dated):
        return
    words = f"{_verb_words(s, s.verb, value)} {value.text}"
    if clause.negated or "drop" in clause.phases:
        if s.subject and s.subject.kind == "speaker":
            yield s.propose(relations.PLANS, words, effect="ends")
        return
    # "I'll try that recipe" is a polite reply more often than a plan.
    offhand = bool((clause.shares or clause).modal or clause.modal) and not s.is_dated
    if offhand and s.sense not in ("move", "join", "stop"):
        return
    if s.measures and _AIMING & set(clause.group_words):
        yield s.propose("goal", s.measures[0].text, value_type=value_type_of(s.measures[0]))
    if s.is_personal(0.1 if s.is_dated else 0.0):
        yield s.propose(relations.PLANS, words, effect="holds")


def planned_thing(s: Statement) -> Proposals:
    """ "I'm planning a trip" and "I decided against the course", where no second verb follows."""
    if s.verb == "decide" and s.after("against").is_noun_phrase:
        yield s.propose(relations.PLANS, s.after("against"), effect="ends")
    elif s.verb == "plan" and s.is_current and s.is_concrete(s.object):
        yield s.propose("is planning", s.words_after_verb(s.object), kind="plan")
