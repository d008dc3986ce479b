"""Whether the evidence bears the question out, or only resembles it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.known import implied_terms
from memcli.answer.scorer import Features, Judgement, score
from memcli.answer.statements import Passage, Statement
from memcli.extract.english import TITLES
from memcli.recall.plan import Plan
from memcli.recall.words import Part, Word
from memcli.terms import terms

_LEAST_CHANCE = 0.5
_SHORT_QUESTION = 5


def is_supported(inquiry: Inquiry, scorer: str, features: Features) -> bool:
    chance = 1 / (1 + math.exp(-score(scorer, features)))
    inquiry.judgements.append(Judgement(scorer, [("", features)]))
    inquiry.steps.append(f"{scorer}: {chance:.2f} (below {_LEAST_CHANCE:.2f} is refused)")
    if chance >= _LEAST_CHANCE:
        inquiry.sureness = min(inquiry.sureness, chance)
    return chance >= _LEAST_CHANCE


def is_ruled_out(inquiry: Inquiry, plan: Plan, statement: Statement) -> bool:
    """What no score should outweigh. A long question may name things that only lead up to its point."""
    passage = statement.passage
    names = [
        word for word in plan.words if word.part == "name" and word.text.lower().rstrip(".") not in TITLES
    ]
    aliases = terms(
        " ".join(alias for entity in plan.entities for alias in entity.aliases if alias.istitle())
    )
    heard = inquiry.terms_around(passage, replies=True) | passage.terms
    is_unnamed = not any(is_among(word, heard) for word in names) and heard.isdisjoint(aliases)
    if names and is_unnamed and len(plan.words) <= _SHORT_QUESTION:
        inquiry.steps.append("the best evidence comes from a conversation with none of the question's names")
        return True
    if any(
        _is_anothers(passage, name, thing)
        for name, thing in pairwise(plan.words)
        if f"{name.text}'s {thing.text}" in plan.core
    ):
        inquiry.steps.append("the best evidence tells of someone else's")
        return True
    if plan.is_about_oneself and _is_anothers_own_story(inquiry, plan, statement):
        inquiry.steps.append("the best evidence is what someone else said of themselves")
        return True
    return False


def _is_anothers_own_story(inquiry: Inquiry, plan: Plan, statement: Statement) -> bool:
    """The right event and the wrong person. "We" or "you" may well take in the one who is asked about."""
    if statement.passage.is_reply or inquiry.is_by_subject(statement.hit):
        return False
    shared = {"we", "our", "us", "you", "your", *terms(" ".join(plan.names))}
    return "i" in statement.terms and statement.terms.isdisjoint(shared)


def _is_anothers(passage: Passage, owner: Word, thing: Word) -> bool:
    """Whether the passage tells of the thing only in sentences that name others and not its owner."""
    telling = [statement for statement in passage.statements if is_among(thing, statement.terms)]
    names_others = any(token.entity == "person" for statement in telling for token in statement.tokens)
    return owner.part == "name" and names_others and not any(is_among(owner, each.terms) for each in telling)


def support_features(
    inquiry: Inquiry, plan: Plan, statement: Statement, passages: Sequence[Passage]
) -> dict[str, float]:
    """How much of the question the best statement, its surroundings and the whole vault account for."""
    passage = statement.passage
    implied = implied_terms(inquiry, statement.hit)
    near = passage.terms.union(terms(passage.before), implied)
    around = near | inquiry.terms_around(passage)
    heard = inquiry.terms_around(passage, replies=True) | implied
    unknown = [word for word in plan.words if not inquiry.is_known(word) and not is_among(word, implied)]

    def lacks(present: frozenset[str], *parts: Part) -> float:
        return float(any(word.part in parts and not is_among(word, present) for word in plan.words))

    return {
        "bias": 1.0,
        "relevance": inquiry.passage_relevance(plan, passage) / 10,
        "best relevance": max(inquiry.passage_relevance(plan, each) for each in passages) / 10,
        "sentence coverage": inquiry.coverage(plan.words, statement.terms | implied),
        "passage coverage": inquiry.coverage(plan.words, near),
        "conversation coverage": inquiry.coverage(plan.words, around),
        "name unknown": float(any(word.part == "name" for word in unknown)),
        "owned unknown": float(any(word.part == "owned" for word in unknown)),
        "noun unknown": float(any(word.part == "noun" for word in unknown)),
        "verb unknown": float(any(word.part == "verb" for word in unknown)),
        "sought unknown": float(any(word.part == "sought" for word in unknown)),
        "share unknown": len(unknown) / max(len(plan.words), 1),
        "name missing": lacks(around, "name"),
        "owned missing": lacks(around, "owned"),
        "noun missing": lacks(around, "noun"),
        "verb missing": lacks(around, "verb"),
        "noun unheard": lacks(heard, "name", "owned", "noun"),
        "name apart": lacks(near, "name"),
        "noun apart": lacks(near, "noun"),
        "verb apart": lacks(near, "verb"),
        "question length": math.log1p(len(plan.words)),
        "owned apart": lacks(near, "owned"),
        "other speaker": float(not passage.is_reply and not inquiry.is_by_subject(passage.hit)),
        **_of_other_speakers(inquiry, plan, passages),
        "unreal": float(plan.moment == "then" and statement.only_supposes(plan.words)),
        "denied": float(statement.denies(plan.words)),
    }


def _of_other_speakers(inquiry: Inquiry, plan: Plan, passages: Sequence[Passage]) -> dict[str, float]:
    """How much better someone else's account of themselves matches: the right event, the wrong person."""
    spoken = [passage for passage in passages if not passage.is_reply]
    own = [passage for passage in spoken if inquiry.is_by_subject(passage.hit)]
    others = [passage for passage in spoken if passage not in own]
    if not others:
        return {}

    def covered(passage: Passage) -> float:
        told = (each for each in passage.statements if not _addresses(each))
        return inquiry.coverage(
            plan.words, frozenset(terms(passage.prompt)).union(*(each.terms for each in told))
        )

    def relevance(side: Sequence[Passage]) -> float:
        return max((inquiry.passage_relevance(plan, each) / 10 for each in side), default=-1.0)

    lead = max(map(covered, others)) - max(map(covered, own), default=0.0)
    best = max(others, key=covered)
    matching = max(best.statements, key=lambda each: inquiry.coverage(plan.words, each.terms))
    is_self_told = not _addresses(matching) and not matching.terms.isdisjoint(("i", "my", "me", "we", "our"))
    return {
        "other speaker covers more": max(lead, 0.0),
        "other speaker covers more, of themselves": max(lead, 0.0) * is_self_told,
        "other speaker is ahead": float(lead > 0),
        "other speaker ranks higher": max(relevance(others) - relevance(own), 0.0),
        "own coverage lead": max(-lead, 0.0),
    }


def _addresses(statement: Statement) -> bool:
    return statement.is_question or (
        "i" not in statement.terms and not statement.terms.isdisjoint(("you", "your"))
    )
