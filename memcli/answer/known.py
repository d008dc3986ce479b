"""What the graph knows of a sentence, for and against taking it as the answer."""

from __future__ import annotations

import datetime as dt

from memcli.answer.candidates import Candidate
from memcli.answer.inquiry import Inquiry, is_among
from memcli.extract.relations import ONE_AT_A_TIME, RELATIONS
from memcli.graph import Fact
from memcli.records import OWNER, USER, Hit
from memcli.terms import FUNCTION_WORDS, terms

_OF_A_START, _OF_AN_END = "start begin join switch change", "stop quit leave left give gave end"


def content(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - FUNCTION_WORDS


def wordings(attribute: str) -> list[str]:
    relation = RELATIONS.get(attribute)
    synonyms = relation.synonyms if relation else ONE_AT_A_TIME.get(attribute, "")
    return [attribute, *synonyms.split(",")]


def facts_of(inquiry: Inquiry, hit: Hit) -> list[Fact]:
    """Those that the sentence states or ends."""
    facts = inquiry.facts_at(hit)
    return [f for f in facts if any(each.quote == hit.text for each in (*f.supports, *f.closed_by))]


def implied_terms(inquiry: Inquiry, hit: Hit) -> frozenset[str]:
    """Other words for what the sentence says: "I'm in Leeds now" tells of a move."""
    words = []
    for fact in facts_of(inquiry, hit):
        if fact.kind == "state" or fact.stopped:
            is_its_end = any(each.quote == hit.text for each in fact.closed_by)
            words += [*wordings(fact.attribute), _OF_AN_END * is_its_end, _OF_A_START * fact.changed]
    return content(" ".join(words))


def objection(inquiry: Inquiry, candidate: Candidate, day: dt.date | None) -> str | None:
    """Why the span cannot be the answer, if the graph holds it as a value. `day` is the one asked about."""
    facts = [
        fact
        for fact in facts_of(inquiry, candidate.statement.hit)
        if fact.kind == "state" and candidate.key and content(fact.value) == candidate.key
    ]
    if not facts:
        return None
    if day and all(fact.changed and fact.dated and fact.date > day for fact in facts):
        return "began after the time asked about"
    if all(_is_the_owners_instead(inquiry, fact, candidate) for fact in facts):
        return "is yours, and the question is about someone else"
    asked = _relations_asked(inquiry)
    if asked and all(fact.attribute in RELATIONS and fact.attribute not in asked for fact in facts):
        return f"is the value of “{facts[0].attribute}”, which was not asked"
    return None


def _is_the_owners_instead(inquiry: Inquiry, fact: Fact, candidate: Candidate) -> bool:
    plan = inquiry.plan
    people = [entity for entity in plan.entities if entity.type == "person"]
    if not people or plan.subject not in (USER, None) or {"i", "we", "me"} & set(terms(plan.core)):
        return False
    names = content(" ".join(name for person in people for name in (person.name, *person.aliases)))
    return fact.entity == OWNER and candidate.statement.terms.isdisjoint({*names, "we", "our", "he", "she"})


def _relations_asked(inquiry: Inquiry) -> set[str]:
    """The common states whose wordings hold every word of the question but its names."""
    words = [word for word in inquiry.plan.words if word.part not in ("name", "sought")]
    return {
        relation.name
        for relation in RELATIONS.values()
        if relation.kind == "state" and words
        if all(is_among(word, content(" ".join(wordings(relation.name)))) for word in words)
    }
