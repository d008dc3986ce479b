"""Reads a conversation once: sentences, then proposals, then verified claims and mentions."""

from __future__ import annotations

import datetime as dt
import logging
from collections.abc import Iterator, Sequence

from memcli.extract import rules
from memcli.extract.english import FIRST_PERSON
from memcli.extract.mentions import Mentions
from memcli.extract.people import People
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence, read
from memcli.extract.rules.corrections import as_correction, corrected, is_correction
from memcli.extract.senses import Senses
from memcli.extract.verifier import Verifier
from memcli.models import Models
from memcli.records import Claim, Conversation, Mention

_SENTENCES_FOR_SPACE = 40
# A sentence of a shape that no rule foresaw stays searchable; it must not cost the conversation its import.
_GRAMMAR_FAULTS: tuple[type[Exception], ...] = (IndexError, ValueError, StopIteration)


def claims_and_mentions(
    conversation: Conversation, models: Models, learned: dt.datetime
) -> tuple[tuple[Claim, ...], tuple[Mention, ...], str | None]:
    sentences = read(conversation)
    senses = Senses(models)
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
            mentions.note(sentence, found)
        except _GRAMMAR_FAULTS:
            logging.getLogger(__name__).debug("Skipped a sentence of %s", conversation.path, exc_info=True)
        else:
            claims += found
    return tuple(claims), mentions.all(), conversation.space or senses.space(opening)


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
    announced = any(
        is_correction(other) and other.turn is sentence.turn and (other is sentence or len(other.tokens) < 8)
        for other in sentences[max(0, number - 1) : number + 1]
    )
    if not announced:
        return proposals
    if any(proposal.kind == "state" for proposal in proposals):
        return [as_correction(proposal) for proposal in proposals]
    return [*proposals, *filter(None, [corrected(sentence, earlier)])]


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
