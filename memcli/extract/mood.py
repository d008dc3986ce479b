"""Whether a clause says that something is so, or only asks, supposes, wishes or plans it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from memcli.extract.clauses import Clause, Mood
from memcli.extract.english import AUXILIARIES, FIRST_PERSON, SUBJECT_PRONOUNS, word_set
from memcli.extract.tokens import Token

_CONDITIONS = word_set("if unless whether supposing hypothetically assuming until till whenever")
_HEDGES = word_set("maybe perhaps probably hopefully possibly ideally almost nearly someday supposedly")
_TAKEN_AS_TRUE = word_set("because since as although though given considering while whereas")
_JUDGEMENTS = word_set("normal bad weird odd strange ok okay fine problem surprising")
_IMAGINING = word_set("wish imagine pretend suppose assume dream hope wonder doubt deny lie joke bet fear")
_TELLING = word_set("tell mention remember note know forget mind record log update remind")
_REPORTING = _TELLING | word_set(
    "say think guess believe realize realise notice find learn hear see confirm announce mean turn be "
    "share reckon decide discover love like admit show add"
)
_SUPPOSING = re.compile(
    r"\W*(?:(?:ok|okay|so|now|and|but|just)\W+)*(?:let'?s (?:say|assume|imagine|pretend)|say (?:i|we|my)\b"
    r"|what if|suppos(?:e|ing)|imagine|hypothetically|in (?:my|a|the|this) (?:dream|story|novel|game)"
    r"|for (?:example|instance)|in an? (?:ideal|perfect|parallel)|in another life|pretend)"
)
_JOKING = re.compile(r"\b(?:just kidding|only joking|jk|yeah right|as if|in my dreams|i wish)\W*$|\s/s\s*$")


def assign_moods(clauses: Sequence[Clause], tokens: Sequence[Token], text: str) -> None:
    plain = text.lower().replace("’", "'")
    supposed = _SUPPOSING.match(plain) or _JOKING.search(plain)
    conditional = any(clause.opener in ("if", "unless") for clause in clauses)
    for number, clause in enumerate(clauses):
        mood = "supposed" if supposed else _mood(clause, clauses[number - 1] if number else None)
        clause.mood = "supposed" if conditional and mood == "planned" else mood
    for clause, later in pairwise(clauses[1:]):
        if clause.mood == "stated" and _gainsays(later, clause):
            clause.mood = "supposed"
    ends_in_question = any(token.word == "?" for token in tokens[-2:])
    if ends_in_question and not any(clause.mood == "asked" for clause in clauses) and clauses:
        last = clauses[-1]
        question_follows = any(token.word in (",", "-", ";", ":", "...") for token in last.rest)
        recalled = last.tense == "past" and last.opener in ("where", "which", "who") and len(clauses) > 1
        if (
            not (question_follows or recalled)
            and last.opener not in _TAKEN_AS_TRUE
            and last.mood != "supposed"
        ):
            last.mood = "asked"


def _gainsays(later: Clause, clause: Clause) -> bool:
    """As in "they say that I sold it, but I have not sold it" and "…, but I haven't"."""
    same_subject = bool(clause.subject) and later.subject.words == clause.subject.words
    is_echo = later.verb == clause.verb or (later.verb in ("do", "have") and not later.words & {"a", "the"})
    adds_nothing = all(token.word in clause.words for token in later.rest if token.is_noun)
    is_reported = clause.opener == "that" or not clause.lead
    return same_subject and later.negated and not clause.negated and is_echo and adds_nothing and is_reported


def _mood(clause: Clause, previous: Clause | None) -> Mood:
    lead = {token.word for token in clause.lead}
    if lead & _CONDITIONS or {"in", "case"} <= lead:
        return "supposed"
    if _is_question(clause) or _is_request(clause):
        return "asked"
    if _HEDGES & (lead | set(clause.group_words)):
        return "wished"
    if inherited := previous and _inherited(clause, previous):
        return inherited
    if clause.looks_back and clause.opener == "after" and clause.shares and clause.shares.tense == "present":
        return "wished"
    if (
        clause.tense == "past"
        and {"going", "planned", "planning", "intended", "about"} & set(clause.group_words)
        and "plan" in clause.phases
    ):
        return "wished"
    if clause.opener in ("when", "once", "before", "after") and clause.tense != "past":
        return "wished"
    if clause.modal in ("will", "shall"):
        return "wished" if "wish" in clause.phases else "planned"
    cannot_stand = (
        clause.modal == "can" and clause.negated and clause.verb in ("stand", "bear", "eat", "have")
    )
    able_now = (
        clause.modal == "can"
        and "now" in clause.words
        and any(token.tag == "CD" for token in clause.rest[:2])
    )
    if "wish" in clause.phases or (clause.modal and not (cannot_stand or able_now)):
        return "wished"
    return "planned" if {"plan", "drop"} & set(clause.phases) else "stated"


def _is_question(clause: Clause) -> bool:
    if clause.relative or clause.subject.first in SUBJECT_PRONOUNS:
        return False
    asks = any(token.tag == "W" for token in clause.lead) and (
        not clause.subject or clause.lead[-1].tag == "W"
    )
    verbs = [token for token in clause.group if token.is_verb]
    if len(verbs) != 1 or verbs[0].word not in AUXILIARIES:
        return asks and not clause.subject
    if clause.lead and clause.lead[-1].date:
        return False
    inverted = not clause.rest or clause.rest[0].tag in ("PRP", "EX") or not clause.shares
    return asks or (not clause.subject and inverted and verbs[0].word not in ("had", "been", "am"))


def _is_request(clause: Clause) -> bool:
    first = next(token for token in clause.group if token.is_verb)
    return not clause.subject and not clause.shares and first.tag == "VB"


def _inherited(clause: Clause, previous: Clause) -> Mood | None:
    """The mood that a clause takes from the one that it depends on or continues."""
    lead = {token.word for token in clause.lead}
    opener = clause.opener
    if clause.looks_back:
        return "supposed" if previous.mood == "supposed" else None
    aside = clause.follows_pause and opener in ("who", "which")
    if opener in _TAKEN_AS_TRUE or aside or lead & {"but", ";", "-"} or {"now", "that"} <= lead:
        return None
    if opener in ("and", "or", "then") and not (clause.follows_pause and clause.subject):
        inside_question = previous.mood == "asked" and clause.subject.first not in SUBJECT_PRONOUNS | {
            "my",
            "our",
        }
        continues = clause.shares or previous.mood == "supposed" or inside_question
        return previous.mood if continues and previous.mood != "stated" else None
    if clause.follows_pause:
        return "supposed" if previous.mood == "supposed" and opener == "and" else None
    if previous.verb in _IMAGINING and not (previous.verb == "suppose" and previous.subject.first == "i"):
        return "supposed"
    if previous.mood == "supposed":
        return "supposed"
    told = {previous.verb, *(token.word for token in previous.rest)} & _TELLING
    if previous.verb == "be" and opener == "that" and previous.words & _JUDGEMENTS:
        return None
    if previous.mood != "stated":
        to_listener = previous.verb != "tell" or "you" in previous.words
        return None if told and to_listener and opener in ("", "that") else "asked"
    if _is_doubted(previous) and opener in ("", "that"):
        return "supposed"
    return None


def _is_doubted(governor: Clause) -> bool:
    """Whether "I thought…", "I don't think…" or "people assume…" comes before."""
    takes_clause = not any(token.is_noun for token in governor.rest)
    if not takes_clause:
        return "dream" in governor.words or "rumour" in governor.words
    if governor.verb in ("think", "believe", "claim", "reckon", "feel", "act", "look", "sound"):
        mine = governor.subject.first in FIRST_PERSON or not governor.subject
        amazed = governor.modal == "can"
        return not amazed and (governor.negated or governor.tense == "past" or not mine)
    return governor.verb in _REPORTING and governor.negated and governor.verb not in _TELLING
