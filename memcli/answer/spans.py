"""Ranks the candidate spans of the best passages, by general features and fitted weights."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from memcli.answer.candidates import Candidate, propose
from memcli.answer.inquiry import Inquiry
from memcli.answer.periods import nearness
from memcli.answer.quantities import PERCENT, TIME
from memcli.answer.scorer import Judgement, score
from memcli.answer.statements import Passage, Statement
from memcli.recall.kinds import Expected
from memcli.recall.plan import Plan
from memcli.records import USER
from memcli.terms import terms

_EXPLAINED = 5
_VOCATIVE = re.compile(r"(?:,|(?i:hey|hi|thanks)) ([A-Z][a-z]+)[!.?]")
_GREETING_LENGTH = 12
_PLEASANTRY = re.compile(r"(?i:hey|hi|hello|thanks|thank you|wow|yeah|cool|btw|oh|ok|okay)(?:\W+[A-Z]\w+)?")
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend"
_SHAPES: dict[Expected, str] = {
    "frequency": r"\b(?:every|each|once|twice|times|per|daily|\w+(?:ek|th|ar|ht)ly"
    rf"|an? (?:day|week|month|year)|(?:{_WEEKDAY})s)\b",
    "weekday": _WEEKDAY,
    "clock": r"\d|noon|midnight|o'clock|\b(?:half|quarter|five|six|seven|eight|nine|ten|eleven)\b",
}


def read(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> list[Candidate]:
    """The candidates of all `passages`, best first."""
    candidates = [each for each in propose(inquiry, plan, passages) if _is_admissible(plan, each)]
    statements = list(dict.fromkeys(each.statement for each in candidates))
    shared = {
        statement: _of_passage(inquiry, plan, statement.passage, passages)
        | _of_sentence(inquiry, plan, statement, relevance)
        for statement, relevance in zip(statements, inquiry.relevance(plan, statements), strict=True)
    }
    for candidate, likeness in zip(candidates, _likeness(inquiry, plan, candidates), strict=True):
        candidate.features = {
            **shared[candidate.statement],
            **_of_reading(candidate, candidates),
            **_of_place(plan, candidate),
            **_of_words(inquiry, plan, candidate),
            **_of_grammar(plan, candidate),
            "like the sought": likeness,
        }
        candidate.score = score("span", candidate.features)
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.start))
    inquiry.judgements.append(Judgement("span", [(each.text, each.features) for each in candidates]))
    for each in candidates[:_EXPLAINED]:
        hit = each.statement.hit
        inquiry.steps.append(
            f"span {each.score:.2f} (reader {each.margin:.1f}): “{each.text}”  {hit.path}:{hit.line}"
        )
    return candidates


def _is_admissible(plan: Plan, candidate: Candidate) -> bool:
    statement, text = candidate.statement, candidate.text
    is_anothers = plan.subject == USER and plan.kind != "reply" and statement.is_borrowed
    if plan.subject == USER and plan.is_about_oneself and not plan.asks_of_the_past:
        is_anothers |= statement.is_of_another_at(candidate.offset, terms(plan.core))
    is_pleasantry = candidate.offset < _GREETING_LENGTH and _PLEASANTRY.fullmatch(text)
    is_retracted = candidate.key & statement.retracted
    is_echo = plan.kind == "fact" and set(terms(text)) <= set(terms(plan.core)) and " or " not in plan.core
    return any(map(str.isalnum, text)) and not (is_anothers or is_pleasantry or is_retracted or is_echo)


def _of_passage(
    inquiry: Inquiry, plan: Plan, passage: Passage, passages: Sequence[Passage]
) -> dict[str, float]:
    wants_reply = plan.kind == "reply"
    return {
        "relevance": inquiry.passage_relevance(plan, passage) / 10,
        "passage behind": min(passages[0].hit.score - passage.hit.score, 15) / 10,
        "first passage": float(passage is passages[0]),
        "passage coverage": inquiry.coverage(plan.words, passage.terms),
        "prompt coverage": inquiry.coverage(plan.words, set(terms(passage.prompt)) - passage.terms),
        "earlier coverage": inquiry.coverage(plan.words, set(terms(passage.before)) - passage.terms),
        "conversation coverage": inquiry.coverage(plan.words, inquiry.terms_around(passage)),
        "by subject": float(passage.is_reply if wants_reply else inquiry.is_by_subject(passage.hit)),
        "unasked reply": float(passage.is_reply and not wants_reply),
    }


def _of_sentence(inquiry: Inquiry, plan: Plan, statement: Statement, relevance: float) -> dict[str, float]:
    earlier = statement.passage.statement_at(statement.offset - 1)
    return {
        "sentence relevance": relevance / 10,
        "sentence coverage": inquiry.coverage(plan.words, statement.terms),
        "follows the topic": inquiry.coverage(plan.words, earlier.terms - statement.terms),
        "short sentence": float(len(statement.text.split()) < 5),
        "speaks of oneself": float(not statement.terms.isdisjoint(("i", "my", "me", "we", "our"))),
        "in period": nearness(statement, plan.period),
        "in a question": float(statement.is_question),
    }


def _of_reading(candidate: Candidate, candidates: Sequence[Candidate]) -> dict[str, float]:
    firsts = (each for each in candidates if each.origin == "reader" and not each.behind)
    agreeing = [
        each
        for each in firsts
        if each.passage is not candidate.passage and each.key and each.key <= candidate.key
    ]
    margin = max(candidate.margin, -15) / 10
    return {
        "margin": margin,
        "behind in passage": candidate.behind / 10,
        "best in passage": float(candidate.behind == 0 and candidate.origin in ("reader", "keywords")),
        "widened": float(candidate.origin == "widened"),
        "remainder": float(candidate.origin == "remainder"),
        "remainder, margin": margin * (candidate.origin == "remainder"),
        "agreement": math.log1p(len(agreeing)),
    }


def _of_place(plan: Plan, candidate: Candidate) -> dict[str, float]:
    statement, offset = candidate.statement, candidate.offset
    following = candidate.passage.hit.text[candidate.end :]
    return {
        "unreal": float(not plan.looks_ahead and statement.is_unreal_at(offset)),
        "negated": float(statement.is_negated_at(offset)),
        "of another": float(plan.is_about_oneself and statement.is_of_another_at(offset, terms(plan.core))),
        "crosses sentences": float(candidate.end > statement.offset + len(statement.text)),
        "ends at a pause": float(not re.match(r" \w", following)),
        "addresses someone": float(
            any(match.start(1) == offset for match in _VOCATIVE.finditer(statement.text))
        ),
        "opens the sentence": float(offset == 0),
        "has a date": float(
            any(0 <= phrase.start - offset < len(candidate.text) for phrase in statement.dates)
        ),
    }


def _of_words(inquiry: Inquiry, plan: Plan, candidate: Candidate) -> dict[str, float]:
    asked = frozenset(terms(plan.core))
    new = candidate.key - asked - frozenset(terms(" ".join(plan.names)))
    length = math.log(len(candidate.text.split()))
    shape = _fits(candidate, plan.expects)
    return {
        "fits": float(shape is True),
        "misfits": float(shape is False),
        "echo": len(candidate.key & asked - frozenset(terms(plan.sought))) / max(len(candidate.key), 1),
        "empty": float(not new),
        "ends with the sought": float(
            bool(plan.sought) and terms(candidate.text)[-1:] == terms(plan.sought)[-1:]
        ),
        "rarity": max(map(inquiry.rarity, new), default=0.0),
        "new words": math.log1p(len(new)),
        "length": length,
        "length, of a reason": length * (plan.expects in ("reason", "manner")),
        "length, of a sort": length * bool(plan.sought),
        "length, of a short answer": length * (plan.expects not in ("reason", "manner", "thing")),
        "lists": float(plan.kind == "list" and bool(re.search(r",| and ", candidate.text))),
    }


def _of_grammar(plan: Plan, candidate: Candidate) -> dict[str, float]:
    tokens = [
        each
        for each in candidate.statement.tokens
        if 0 <= each.start - candidate.offset < len(candidate.text)
    ]
    is_name = any(token.tag == "NNP" and token.word not in plan.names for token in tokens)
    has_noun, has_verb = any(token.is_noun for token in tokens), any(token.is_verb for token in tokens)
    wants_verb = plan.expects in ("reason", "manner") or bool(
        re.search(r"\b(?:do|done|plans?)\b(?! I| you| we)", plan.core[9:])
    )
    return {
        "name": float(is_name),
        "name, as asked": float(
            is_name and (plan.expects in ("person", "place", "name") or plan.core.startswith("Which"))
        ),
        "names a speaker": float(any(token.word in plan.names for token in tokens)),
        "no noun": float(not has_noun and not candidate.quantities and "feel" not in plan.core),
        "verb": float(has_verb),
        "verb, as asked": float(has_verb and wants_verb),
        "has a pronoun": float(any(token.tag == "PRP" for token in tokens)),
    }


def _fits(candidate: Candidate, expects: Expected) -> bool | None:
    """Whether it has the shape of what is asked for; `None` where any shape would do."""
    quantities, text = candidate.quantities, candidate.text
    if expects in _SHAPES:
        return bool(re.search(_SHAPES[expects], text, re.IGNORECASE))
    if expects == "duration":
        return any(each.unit == TIME for each in quantities) or bool(
            re.search(r"(?i)since|(?:day|week|month|year)s", text)
        )
    if expects == "money":
        return any(each.may_be_money for each in quantities)
    if expects == "percent":
        return any(each.unit == PERCENT for each in quantities)
    if expects == "number":
        return bool(quantities or re.search(r"\d", text))
    if expects in ("person", "place", "name") and (quantities and not any(map(str.isupper, text))):
        return False
    return None


def _likeness(inquiry: Inquiry, plan: Plan, candidates: Sequence[Candidate]) -> list[float]:
    """How near in meaning each is to the sort of thing that is sought: "sage" to "spice"."""
    embedder = inquiry.models.embedder if plan.sought and plan.expects in ("thing", "place", "name") else None
    if not embedder:
        return [0.0] * len(candidates)
    sought, *others = embedder.embed([plan.sought, *(candidate.text for candidate in candidates)])
    return [float(sought @ other) for other in others]
