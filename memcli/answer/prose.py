"""Answers that are a few statements rather than a value: briefings, advice, and how things developed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memcli.answer.highlights import key_statements
from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.statements import Statement
from memcli.answer.wording import bullets, by_date, dated, refusal, sentence
from memcli.dates import format_date
from memcli.extract.relations import PREFERENCES
from memcli.graph import Entity, Fact
from memcli.records import OWNER, Answer
from memcli.terms import terms

_BRIEFING_FACTS = 10
_AREA_FACTS = 4
_LEAST_COVERAGE = 0.3
_PREFERS = re.compile(
    r"\b(?:I|we)(?:'m|'ve| am| have| really| also| do not| don't| can't)* "
    r"(?:lik|lov|enjoy|prefer|hat|dislik|avoid|stand|into"
    r"|a (?:big |huge )?fan|allergic|vegan|vegetarian|own|use|bought|got)|\bmy favou?rite",
    re.IGNORECASE,
)


def story(inquiry: Inquiry) -> Answer:
    statements = key_statements(inquiry)
    return _told(inquiry, "", statements) if statements and _is_on_record(inquiry) else refusal(inquiry)


def bearing(inquiry: Inquiry) -> Answer:
    """For a question that only a guess could settle."""
    statements = key_statements(inquiry)
    if not statements or not _is_on_record(inquiry):
        return refusal(inquiry)
    return _told(inquiry, "That was never said outright. This bears on it:", statements)


def advice(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    statements = [
        each for each in key_statements(inquiry, favoured=_PREFERS) if not _is_outdated(inquiry, each)
    ]
    facts = inquiry.graph.find_facts(plan.topic) if inquiry.stages.graph else []
    tastes = [fact for fact in facts if fact.attribute in PREFERENCES and fact.status == "current"][:3]
    tastes += [] if statements or tastes else _in_the_area(inquiry)
    hits = [statement.hit for statement in statements]
    hits += [
        hit
        for fact in tastes
        for hit in inquiry.graph.sources(fact, 1)
        if hit.text not in {h.text for h in hits}
    ]
    if not hits:
        return refusal(inquiry, "You have told me nothing that bears on it.")
    return Answer(
        f"Going by what you have said:\n{bullets(dated(inquiry, hit) for hit in hits)}", sources=hits
    )


def _in_the_area(inquiry: Inquiry) -> list[Fact]:
    """For "suggest a hobby", where nothing that was said uses the word."""
    asked = {term for word in inquiry.plan.words for term in word.terms}
    spaces = [each.name for each in inquiry.graph.spaces() if asked.intersection(terms(each.name))]
    facts = inquiry.graph.facts(OWNER, space=spaces[0], as_of=inquiry.scope.as_of) if spaces else []
    return [fact for fact in facts if fact.status == "current"][:_AREA_FACTS]


def _is_outdated(inquiry: Inquiry, statement: Statement) -> bool:
    hit = statement.hit
    facts = inquiry.facts_at(hit)
    stated = [fact for fact in facts if any(support.quote == hit.text for support in fact.supports)]
    return bool(stated) and all(fact.status in ("replaced", "ended") and fact.start_known for fact in stated)


def briefing(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    entity = next(iter(plan.entities), None) if inquiry.stages.graph else None
    facts = _facts_of(inquiry, entity) if entity else []
    sources = list(dict.fromkeys(hit for fact in facts for hit in inquiry.graph.sources(fact, 1)))
    cited = {hit.text for hit in sources}
    names = [word for word in plan.words if word.part in ("name", "owned")]
    said = [
        statement.hit
        for statement in key_statements(inquiry, hops=2)
        if statement.text not in cited
        and (not names or any(is_among(word, statement.terms) for word in names))
    ]
    if not facts and not (said and _is_on_record(inquiry)):
        return refusal(inquiry)
    inquiry.computed += [sentence(fact.text) for fact in facts]
    sections = [f"{entity.name}\n{bullets(map(_with_date, facts))}"] if entity and facts else []
    if said:
        sections.append(
            ("Also said:\n" if facts else "") + bullets(dated(inquiry, hit) for hit in by_date(said))
        )
    return Answer("\n".join(sections), sources=[*sources, *said])


def _facts_of(inquiry: Inquiry, entity: Entity) -> list[Fact]:
    scope = inquiry.scope
    view = inquiry.graph.view(entity.key, as_of=scope.as_of, known_at=scope.known_at)
    if not view:
        return []
    told = {fact.quote for fact in view.current}
    referenced = [fact for fact in view.referenced if fact.quote not in told]
    facts = [*view.current[:6], *view.plans[:2], *referenced[:3], *view.events[:3], *view.history[:2]]
    return [
        fact for fact in facts if not scope.space or (fact.space or "").casefold() == scope.space.casefold()
    ][:_BRIEFING_FACTS]


def _with_date(fact: Fact) -> str:
    if fact.ended:
        return f"{fact.text} (until {format_date(fact.ended)})"
    return f"{fact.text} ({format_date(fact.date, fact.precision)})"


def _is_on_record(inquiry: Inquiry) -> bool:
    """Prose draws on many conversations, so all that is asked is that its subject comes up in them."""
    words = inquiry.plan.words
    present = frozenset[str]().union(*(passage.terms for passage in inquiry.retrieved))
    names = [word for word in words if word.part == "name"]
    unknown = [word for word in names if not inquiry.is_known(word)]  # A surname may never have come up.
    return 2 * len(unknown) <= len(names) and inquiry.coverage(words, present) >= _LEAST_COVERAGE


def _told(inquiry: Inquiry, heading: str, statements: Sequence[Statement]) -> Answer:
    hits = by_date([statement.hit for statement in statements])
    return Answer(f"{heading}\n{bullets(dated(inquiry, hit) for hit in hits)}".strip(), sources=hits)
