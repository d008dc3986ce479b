"""The one check between any proposer and the vault: quote, subject, value, polarity and mood."""

from __future__ import annotations

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from memcli.extract import agreement, relations
from memcli.extract.agreement import said, stems
from memcli.extract.clauses import Clause
from memcli.extract.english import AUXILIARIES, FIRST_PERSON, word_set
from memcli.extract.normalise import normalised, spelt_date
from memcli.extract.proposal import RULES, SPOTTER, Proposal, Reason, Rejection
from memcli.extract.reading import Sentence
from memcli.extract.senses import PEOPLE, listed_noun, listed_verb
from memcli.extract.timing import date_of, date_of_change, date_of_story
from memcli.extract.tokens import Token
from memcli.records import Claim, Conversation, stable_id
from memcli.sentences import Span

_PRONOUNS = word_set("he she they it his her him their them there")
# How many sentences back a pronoun may point, to a person and to anything else.
_PERSON_REACH, _THING_REACH = 7, 1
_LONGEST_VALUE = 200


class Verifier:
    def __init__(
        self, conversation: Conversation, sentences: Sequence[Sentence], learned: dt.datetime
    ) -> None:
        self._conversation = conversation
        self._learned = learned
        self._sentences = sentences
        self._turns = {turn.id: turn for turn in conversation.turns}
        self._of_turn: dict[str, list[tuple[int, Sentence]]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            self._of_turn[sentence.turn.id].append((number, sentence))

    def verify(self, proposal: Proposal) -> Claim | Rejection:
        turn = self._turns.get(proposal.turn)
        if turn is None or turn.role == "assistant":
            return Rejection(proposal, "speaker")
        span = _locate(proposal, turn.text)
        if span is None:
            return Rejection(proposal, "quote")
        cited = [(n, s) for n, s in self._of_turn[turn.id] if s.start < span[1] and span[0] < s.end]
        if not cited:
            return Rejection(proposal, "mood")  # The words are there, but quoted, pasted or pretended.
        wanted = stems(proposal.value)
        number, _ = max(cited, key=lambda pair: len(wanted & said(pair[1].tokens)))
        return self.check(proposal, number, span)

    def check(self, proposal: Proposal, number: int, span: Span) -> Claim | Rejection:
        """Verifies a proposal whose quote is known to be `span`, in the sentence with this number."""
        sentence = self._sentences[number]
        fact = normalised(proposal, sentence.speaker)
        quoted = {token for token in sentence.tokens if span[0] <= sentence.start + token.start < span[1]}
        if fact.value and not any(token.text[0].isalnum() or token.tag == "CD" for token in quoted):
            return Rejection(proposal, "mood")  # Only reported speech or code was quoted.
        clause = _clause_of(fact, sentence, quoted)
        in_passing = _is_in_passing(fact, sentence, quoted)
        if reason := self._unsaid(fact, number) or _disagreement(fact, sentence, clause, in_passing):
            return Rejection(proposal, reason)
        return self._claim(fact, number, None if in_passing else clause)

    def _unsaid(self, fact: Proposal, number: int) -> Reason | None:
        names_person = fact.attribute == relations.ROLE.name or fact.value_type == "person"
        value = stems(fact.value)
        if value:
            known = self._known_words(number, _PERSON_REACH if names_person else _THING_REACH)
            is_said = value <= known and value != stems(fact.subject) and len(fact.value) <= _LONGEST_VALUE
        else:
            is_said = not fact.value and (fact.effect == "ends" or fact.kind == "event")
        if not is_said or not fact.attribute:
            return "value"
        if fact.subject == self._sentences[number].speaker or _is_bare_correction(fact):
            return None
        subject = stems(fact.subject)
        return None if subject and subject <= self._known_words(number, _PERSON_REACH) else "subject"

    def _known_words(self, number: int, reach: int) -> set[str]:
        """Those of the sentence, and of the ones before if it has a pronoun that may point back to them."""
        first = max(0, number - reach) if self._sentences[number].words & _PRONOUNS else number
        nearby = self._sentences[first : number + 1]
        return {stem for sentence in nearby for stem in said(sentence.tokens) | stems(sentence.speaker)}

    def _claim(self, fact: Proposal, number: int, clause: Clause | None) -> Claim:
        sentence = self._sentences[number]
        if fact.previous and fact.effect != "corrects" and not stems(fact.previous) <= said(sentence.tokens):
            fact = replace(fact, previous=None)
        if clause and fact.effect == "holds" and _is_move(fact, clause):
            fact = replace(fact, effect="begins")
        date = date_of(fact, sentence, clause) if clause else None
        if fact.proposer == SPOTTER and not date:
            date = date_of_change(fact, sentence)
        if clause and number and not date:
            date = date_of_story(fact, sentence, clause, self._sentences[number - 1])
        place = (self._conversation.id, sentence.turn.id, sentence.start, sentence.end)
        return Claim(
            id=stable_id("f", *place, fact.subject, fact.attribute, fact.value.casefold()),
            conversation=self._conversation.id,
            turn=sentence.turn.id,
            start=sentence.start,
            end=sentence.end,
            quote=sentence.text,
            subject=fact.subject,
            attribute=fact.attribute,
            value=spelt_date(fact.value, sentence) if fact.value_type == "date" else fact.value,
            kind=fact.kind,
            when=(date and date.anchor.start) or sentence.said.date(),
            said=sentence.said,
            learned=self._learned,
            precision=date.anchor.precision if date else "day",
            dated=date is not None,
            effect=fact.effect,
            previous=fact.previous,
            value_type=fact.value_type or "text",
            position=sentence.position,
            proposer=fact.proposer,
        )


def _locate(proposal: Proposal, text: str) -> Span | None:
    """Where the quote is, forgiving a model's changes of case, spacing and punctuation."""
    if proposal.start is not None and proposal.quote and text.startswith(proposal.quote, proposal.start):
        return proposal.start, proposal.start + len(proposal.quote)
    words = re.findall(r"\w+", proposal.quote)
    pattern = r"(?<!\w)" + r"\W{1,6}".join(map(re.escape, words)) + r"(?!\w)"
    match = re.search(pattern, text, re.IGNORECASE) if words else None
    return match.span() if match else None


def _clause_of(fact: Proposal, sentence: Sentence, quoted: set[Token]) -> Clause | None:
    """Of the clauses that the quote touches, the one that says most of the fact."""
    value, attribute = stems(fact.value), stems(fact.attribute)
    touched = [clause for clause in sentence.clauses if not quoted.isdisjoint(clause.tokens)]

    def share(clause: Clause) -> tuple[int, int]:
        words = said(clause.tokens)
        return len(value & words), len(attribute & words)

    return max([clause for clause in touched if clause.main in quoted] or touched, key=share, default=None)


def _is_in_passing(fact: Proposal, sentence: Sentence, quoted: set[Token]) -> bool:
    """Whether a noun phrase alone holds the fact, as "my cat Miso" does, whatever its clause says."""
    if fact.proposer == SPOTTER:
        return False
    if fact.proposer == RULES:
        return all(quoted.isdisjoint(clause.group) for clause in sentence.clauses)
    senses = {listed_noun(token.word) for token in sentence.tokens if token.is_noun}
    if fact.attribute == relations.HAS_PET.name:
        return "pet" in senses
    return fact.attribute == relations.ROLE.name and bool(senses & PEOPLE)


def _disagreement(
    fact: Proposal, sentence: Sentence, clause: Clause | None, in_passing: bool
) -> Reason | None:
    if _is_bare_correction(fact):
        return None
    if fact.proposer == SPOTTER:
        return _plain_disagreement(fact, clause, sentence) if clause else None
    if clause is None:
        jotted = in_passing or stems(fact.attribute) <= said(sentence.tokens)
        return None if jotted and "?" not in sentence.words else "mood"
    if in_passing:
        return None if agreement.takes_for_granted(clause) else "mood"
    if not agreement.mood_agrees(fact, clause):
        return "mood"
    if not agreement.polarity_agrees(fact, clause):
        return "polarity"
    if not agreement.subject_agrees(fact, clause, sentence.speaker):
        return "subject"
    return None if agreement.relation_agrees(fact, clause) else "value"


def _plain_disagreement(fact: Proposal, clause: Clause, sentence: Sentence) -> Reason | None:
    """The spotter reads wording that the grammar misreads, so only what the grammar is sure of counts."""
    if clause.mood == "supposed":
        return "mood"
    is_asked = clause.mood == "asked" or (sentence.clauses[0].mood == "asked" and not clause.lead)
    if is_asked and "?" in sentence.words and not _is_presupposed(fact, clause, sentence):
        return "mood"
    words = said(clause.rest[:4])
    if clause.negated and fact.effect != "ends" and stems(fact.value) <= words and not fact.previous:
        return None if clause.words & {"my", "our"} or listed_verb(clause.verb) == "stop" else "polarity"
    return None


def _is_presupposed(fact: Proposal, clause: Clause, sentence: Sentence) -> bool:
    """ "Is my Yaris due a service?" takes the car for granted; "Has Jo moved to Leeds?" does not."""
    asks_whether = sentence.tokens[0].word in AUXILIARIES and not clause.opener
    if asks_whether and fact.effect != "holds" and not clause.words & {"now", "new"}:
        return False
    return fact.subject != sentence.speaker or bool(sentence.words & FIRST_PERSON - {"me"})


def _is_bare_correction(fact: Proposal) -> bool:
    """ "Sorry, Leeds" takes all but its value from an earlier claim, which was verified."""
    return fact.effect == "corrects" and fact.previous is not None and fact.proposer == RULES


def _is_move(fact: Proposal, clause: Clause) -> bool:
    moved = clause.tense != "present" and listed_verb(clause.verb) == "move"
    return moved and fact.attribute == relations.LIVES_IN.name
