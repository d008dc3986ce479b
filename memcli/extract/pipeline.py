"""Reads a conversation once: sentences, then proposals, then verified claims and mentions."""

from __future__ import annotations

import datetime as dt
import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memcli.extract import rules, spotted
from memcli.extract.english import FIRST_PERSON
from memcli.extract.mentions import Mentions
from memcli.extract.people import People
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence, read
from memcli.extract.reconciling import is_doubted, reconciled
from memcli.extract.rules.corrections import as_correction, corrected, is_correction
from memcli.extract.senses import Senses
from memcli.extract.verifier import Verifier
from memcli.models import Models
from memcli.records import Claim, Conversation, Mention

if TYPE_CHECKING:
    from memcli.models.spotter import Spot

_SENTENCES_FOR_SPACE = 40
# A sentence of a shape that no rule foresaw stays searchable; it must not cost the conversation its import.
_GRAMMAR_FAULTS: tuple[type[Exception], ...] = (IndexError, ValueError, StopIteration)


def claims_and_mentions(
    conversation: Conversation, models: Models, learned: dt.datetime
) -> tuple[tuple[Claim, ...], tuple[Mention, ...], str | None]:
    sentences = read(conversation)
    senses = Senses(models)
    spots = _spots(sentences, models)
    opening = [sentence.text for sentence in sentences[:_SENTENCES_FOR_SPACE]]
    senses.prepare([*opening, *(sentence.text for sentence in sentences if _states_something(sentence))])
    people = People(
        senses, {sentence.turn.speaker for sentence in sentences if sentence.turn.role == "person"}
    )
    verifier = Verifier(conversation, sentences, learned)
    mentions = Mentions(people, senses)
    claims: list[Claim] = []
    for number, sentence in enumerate(sentences):
        try:
            people.enter(sentence)
            found = _verified(_proposals(sentences, number, people, senses, claims), number, verifier)
            if seen := spots.get(sentence):
                proposals = _as_announced(spotted.proposals(sentence, seen, people), sentences, number)
                found = [claim for claim in found if not is_doubted(claim, sentence, seen)]
                if _is_familiar(sentence, people, senses):
                    found = reconciled(found, _verified(proposals, number, verifier))
            mentions.note(sentence, found)
        except _GRAMMAR_FAULTS:
            logging.getLogger(__name__).debug("Skipped a sentence of %s", conversation.path, exc_info=True)
        else:
            claims += found
    return tuple(claims), mentions.all(), conversation.space or senses.space(opening)


def _spots(sentences: Sequence[Sentence], models: Models) -> dict[Sentence, list[Spot]]:
    spotter = models.spotter if sentences else None
    found = spotter.spot([sentence.own_text for sentence in sentences]) if spotter else []
    return dict(zip(sentences, found, strict=False))


def _is_familiar(sentence: Sentence, people: People, senses: Senses) -> bool:
    """The spotter sees one sentence, and cannot tell a colleague from someone in an essay or a puzzle."""
    is_recent = any(token.date and token.date.relative for token in sentence.tokens)
    return people.is_personal_talk or is_recent or senses.is_personal(sentence.text, 0.05)


def _verified(proposals: Sequence[Proposal], number: int, verifier: Verifier) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for proposal in proposals:
        start = proposal.start or 0
        claim = verifier.check(proposal, number, (start, start + len(proposal.quote)))
        if isinstance(claim, Claim):
            claims.setdefault(claim.id, claim)
    return list(claims.values())


def _proposals(
    sentences: Sequence[Sentence], number: int, people: People, senses: Senses, earlier: Sequence[Claim]
) -> list[Proposal]:
    sentence = sentences[number]
    proposals = rules.propose(sentence, people, senses)
    if any(proposal.kind == "state" for proposal in proposals) or not _corrects(sentences, number):
        return _as_announced(proposals, sentences, number)
    return [*proposals, *filter(None, [corrected(sentence, earlier)])]


def _as_announced(proposals: list[Proposal], sentences: Sequence[Sentence], number: int) -> list[Proposal]:
    return list(map(as_correction, proposals)) if proposals and _corrects(sentences, number) else proposals


def _corrects(sentences: Sequence[Sentence], number: int) -> bool:
    sentence = sentences[number]
    return any(
        is_correction(other) and other.turn is sentence.turn and (other is sentence or len(other.tokens) < 8)
        for other in sentences[max(0, number - 1) : number + 1]
    )


def _states_something(sentence: Sentence) -> bool:
    return any(clause.mood in ("stated", "planned") for clause in sentence.clauses)


def promising(conversation: Conversation, models: Models) -> Iterator[Sentence]:
    """The sentences that may tell of someone's life, whether or not the rules can say what."""
    senses = Senses(models)
    candidates = [sentence for sentence in read(conversation) if _is_candidate(sentence, senses)]
    senses.prepare([sentence.text for sentence in candidates])
    return (sentence for sentence in candidates if senses.is_personal(sentence.text, benefit=0.04))


def _is_candidate(sentence: Sentence, senses: Senses) -> bool:
    for clause in sentence.clauses:
        stated = clause.mood == "stated" or (clause.mood == "planned" and not clause.modal)
        specific = any(token.tag in ("NNP", "CD") for token in clause.tokens)
        personal = not clause.subject or bool(clause.words & (FIRST_PERSON | {"he", "she"}))
        has_noun = any(token.is_noun for token in clause.tokens)
        if stated and has_noun and (specific or personal) and senses.verb(clause.verb) != "talk":
            return True
    return False
