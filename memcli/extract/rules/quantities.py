"""Any verb with a measure: "I work four days a week", "I've read ten books so far"."""

from __future__ import annotations

from memcli.extract.english import third_person, word_set
from memcli.extract.measures import Measure, value_type_of
from memcli.extract.phrases import Phrase
from memcli.extract.rules.having import TASTES
from memcli.extract.rules.statement import Proposals, Statement, attribute_words, leading_measure

_TALLIES = word_set("already now total altogether since")
_LOOSE = word_set("different new more ones them those these total other whole")
_SCHEDULES = word_set("weekday time frequency")
_AMOUNTS = word_set("quantity count money")


def measured(s: Statement) -> Proposals:
    if not s.measures or not s.parts or s.clause.negated or not _tells_how_things_stand(s):
        return
    seen: set[str] = set()
    for measure in s.measures:
        # After the first measure, only a schedule adds a fact: "on Mondays at seven".
        adds = not seen or (measure.type in _SCHEDULES - seen and not seen & _AMOUNTS)
        if adds and _is_central(s, measure) and not _is_passing(s, measure):
            seen.add(measure.type)
            value_type = "count" if measure.type == "number" and not measure.of else value_type_of(measure)
            attribute = _attribute(s, measure)
            # "I feed it daily" says nothing unless "it" is known.
            if " " in attribute or s.clause.rest[0].word not in ("it", "them"):
                yield s.propose(attribute, measure.text, value_type=value_type)


def _tells_how_things_stand(s: Statement) -> bool:
    if s.verb in ("need", "expect"):
        return s.is_current and s.object.first[:1].isdigit() and s.is_personal(0.05)
    if s.sense in ("talk", *TASTES) or s.is_ahead:
        return False
    reached = s.sense == "amount" and s.verb != "come" and bool(s.object)
    return s.is_current or reached or s.clause.tense == "perfect" or bool(_TALLIES & s.clause.words)


def _is_span(s: Statement, measure: Measure) -> bool:
    """Whether it says for how long, and not how much time."""
    return measure.type == "duration" and not measure.is_rate and measure.is_in(s.after("for", dates=True))


def _is_central(s: Statement, measure: Measure) -> bool:
    """Whether the verb is about the measure, which may otherwise be a detail: "torn between two options"."""
    unresolved = bool(s.object) and s.object.is_vague and not s.implied_object
    if (unresolved and not leading_measure(s.object)) or s.noun_sense(measure.of) == "talk":
        return False
    if measure.type in _SCHEDULES or measure.type == "routine":
        return True
    if _is_span(s, measure) and s.clause.gap:
        return False
    if _is_span(s, measure) and not (s.object or s.implied_object or s.clause.progressive or s.is_current):
        return False
    if measure.type == "number":
        describes_noun = bool(measure.of) and measure.phrase.tokens[0].tag == "CD"
        return not describes_noun and measure.phrase.tokens[-1] in s.words_after_verb().tokens[:4]
    reach = {"duration": 3, "count": 2 if _TALLIES & s.clause.words else 1}.get(measure.type, 2)
    return any(measure.is_in(part) for part in s.parts[:reach])


def _is_passing(s: Statement, measure: Measure) -> bool:
    """Whether it tells of this moment only: "I'm sitting here at 2am", "adding one more figure"."""
    if s.verb == "have" and s.clause.tense == "present" and measure.type == "duration":
        return not measure.is_rate and not measure.of
    if s.is_habitual or not s.is_current:
        return False
    if measure.type in ("count", "number") and not s.clause.subject:
        return True
    if measure.type == "count":
        return not s.is_personal()
    return _is_span(s, measure) or measure.type == "time" or (measure.type == "number" and bool(measure.of))


def _attribute(s: Statement, measure: Measure) -> str:
    if s.verb == "weigh":
        return "weight"
    if s.verb in ("earn", "make") and measure.type == "money" and s.is_current:
        return "pay"
    about = _measured_thing(s, measure)
    if about and (s.sense == "amount" or (s.verb == "pay" and measure.type in ("money", "number"))):
        return attribute_words(about.bare.core.tokens)
    noun = attribute_words(about.bare.core.without(_LOOSE).tokens[-3:])
    preposition = about.preposition if noun else ""
    particle = s.particle if s.particle not in preposition else ""
    return " ".join(filter(None, (_verb(s, measure), particle, preposition, noun)))


def _verb(s: Statement, measure: Measure) -> str:
    clause = s.clause
    if s.is_current and not (clause.tense == "perfect" and _is_span(s, measure)):
        return third_person("have" if s.verb == "own" else s.verb)
    return f"has been {clause.main.word}" if clause.progressive else f"has {s.participle}"


def _measured_thing(s: Statement, measure: Measure) -> Phrase:
    if measure.of and not measure.of.is_vague:
        return measure.of
    named = [other.name for other in s.people.appositions if other.name.tokens[0] in s.object.tokens]
    if s.implied_object or named:
        return s.implied_object or named[0]
    measuring = {token for other in s.measures for token in other.phrase.tokens}
    for part in s.parts:
        if part.preposition == "as" or (s.sense == "work" and part.preposition in ("at", "for")):
            break
        rest = Phrase.of((token for token in part.tokens if token not in measuring), part.preposition)
        of_time = rest.is_date or rest.first in ("each", "every") or rest.head in ("weeks", "months", "years")
        if rest.core.is_noun_phrase and not of_time:
            return rest
    return Phrase()
