"""Answers that are a few statements rather than a value: briefings, advice, and how things developed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memcli.answer.inquiry import PEOPLE, Inquiry, is_among
from memcli.answer.periods import nearness
from memcli.answer.statements import Statement
from memcli.answer.wording import bullets, dated, refusal, sentence
from memcli.dates import format_date
from memcli.extract.relations import PREFERENCES
from memcli.graph import Entity, Fact
from memcli.records import Answer, Hit
from memcli.terms import FUNCTION_WORDS

_PASSAGES = 14
_SENTENCES = 30
_KEY_STATEMENTS = 4
_BRIEFING_FACTS = 10
_SHORTEST = 5
_LEAST_COVERAGE = 0.3
_PREFERS = re.compile(
    r"\b(?:I|we)(?:'m|'ve| am| have| really| also| do not| don't| can't)* (?:lik|lov|enjoy|prefer|hat|dislik|avoid|stand|into"
    r"|a (?:big |huge )?fan|allergic|vegan|vegetarian|own|use|bought|got)|\bmy favou?rite",
    re.IGNORECASE,
)


def story(inquiry: Inquiry) -> Answer:
    statements = _key_statements(inquiry)
    return _told(inquiry, "", statements) if statements and _is_on_record(inquiry) else refusal(inquiry)


def bearing(inquiry: Inquiry) -> Answer:
    """For a question that only a guess could settle."""
    statements = _key_statements(inquiry)
    if not statements or not _is_on_record(inquiry):
        return refusal(inquiry)
    return _told(inquiry, "That was never said outright. This bears on it:", statements)


def advice(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    statements = _key_statements(inquiry, favoured=_PREFERS)
    facts = inquiry.graph.find_facts(plan.topic) if inquiry.stages.graph else []
    tastes = [fact for fact in facts if fact.attribute in PREFERENCES and fact.status == "current"][:3]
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


def briefing(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    entity = next(iter(plan.entities), None) if inquiry.stages.graph else None
    facts = _facts_of(inquiry, entity) if entity else []
    sources = list(dict.fromkeys(hit for fact in facts for hit in inquiry.graph.sources(fact, 1)))
    cited = {hit.text for hit in sources}
    names = [word for word in plan.words if word.part in ("name", "owned")]
    said = [
        statement.hit
        for statement in _key_statements(inquiry, hops=2)
        if statement.text not in cited
        and (not names or any(is_among(word, statement.terms) for word in names))
    ]
    if not facts and not (said and _is_on_record(inquiry)):
        return refusal(inquiry)
    inquiry.computed += [sentence(fact.text) for fact in facts]
    sections = [f"{entity.name}\n{bullets(map(_with_date, facts))}"] if entity and facts else []
    if said:
        sections.append(
            ("Also said:\n" if facts else "") + bullets(dated(inquiry, hit) for hit in _by_date(said))
        )
    return Answer("\n".join(sections), sources=[*sources, *said])


def _facts_of(inquiry: Inquiry, entity: Entity) -> list[Fact]:
    scope = inquiry.scope
    view = inquiry.graph.view(entity.key, as_of=scope.as_of, known_at=scope.known_at)
    if not view:
        return []
    facts = [*view.current[:6], *view.plans[:2], *view.referenced[:3], *view.events[:3], *view.history[:2]]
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
    return all(map(inquiry.is_known, names)) and inquiry.coverage(words, present) >= _LEAST_COVERAGE


def _key_statements(
    inquiry: Inquiry, *, hops: int = 1, favoured: re.Pattern[str] | None = None
) -> list[Statement]:
    """Relevant statements, each chosen for what it adds to those before it."""
    plan = inquiry.plan
    passages = inquiry.search(plan, _PASSAGES, roles=PEOPLE, hops=hops)
    own = [
        statement
        for passage in passages
        for statement in passage.statements
        if not statement.is_question and statement.is_evidence and len(statement.text.split()) >= _SHORTEST
    ]
    own.sort(key=lambda each: 0.02 * passages.index(each.passage) - inquiry.coverage(plan.words, each.terms))
    pool = {
        statement: (relevance + inquiry.passage_relevance(plan, statement.passage)) / 2
        + 2 * bool(statement.quantities)
        + 2 * inquiry.is_by_subject(statement.hit)
        + nearness(statement, plan.period)
        + 3 * bool(favoured and favoured.search(statement.text))
        for statement, relevance in zip(
            own[:_SENTENCES], inquiry.relevance(plan, own[:_SENTENCES]), strict=True
        )
    }
    chosen: list[Statement] = []
    floor = max(pool.values(), default=0.0) - 12
    while pool and len(chosen) < _KEY_STATEMENTS:
        best = max(pool, key=lambda each: pool[each] + _novelty(inquiry, each, chosen))
        if pool.pop(best) >= floor:
            chosen.append(best)
    return chosen


def _novelty(inquiry: Inquiry, statement: Statement, chosen: Sequence[Statement]) -> float:
    told = frozenset[str]().union(*(each.terms for each in chosen))
    content = statement.terms - FUNCTION_WORDS
    same_talk = sum(each.hit.conversation == statement.hit.conversation for each in chosen)
    repeated = len(content & told) / max(len(content), 1)
    return 8 * inquiry.coverage(inquiry.plan.words, statement.terms - told) - 4 * repeated - 2 * same_talk


def _told(inquiry: Inquiry, heading: str, statements: Sequence[Statement]) -> Answer:
    hits = _by_date([statement.hit for statement in statements])
    return Answer(f"{heading}\n{bullets(dated(inquiry, hit) for hit in hits)}".strip(), sources=hits)


def _by_date(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (hit.date, hit.path, hit.line, hit.start))
