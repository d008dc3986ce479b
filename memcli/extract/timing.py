"""When a claim became true, according to its own clause."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from memcli.dates import DatePhrase
from memcli.extract.clauses import Clause
from memcli.extract.english import word_set
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence

_STARTING = word_set("since from starting effective of beginning")
_OTHER_TIMES = word_set(
    "also recently just once before previously earlier later since already originally had"
)
_LOOKING_AHEAD = word_set("for until till by to")


def date_of(proposal: Proposal, sentence: Sentence, clause: Clause) -> DatePhrase | None:
    today = sentence.said.date()
    stated_values = f"{proposal.value} {proposal.previous or ''}" if proposal.kind == "state" else ""
    for source in _lenders(sentence, clause):
        for phrase, preposition in _dates(sentence, source):
            start = phrase.anchor.start
            if start is None or (stated_values.strip() and phrase.text in stated_values):
                continue
            if proposal.kind == "plan":
                if proposal.effect != "ends" and (phrase.anchor.end or start) >= today:
                    return phrase
            elif start > today or preposition in _LOOKING_AHEAD or phrase.relation in ("until", "before"):
                continue
            elif _dates_the_claim(proposal, clause, phrase.relation == "since" or preposition in _STARTING):
                return phrase
    return None


def date_of_change(proposal: Proposal, sentence: Sentence) -> DatePhrase | None:
    """The one past date of a sentence that tells of a beginning or an end, whichever clause it stands in."""
    values = f"{proposal.value} {proposal.previous or ''}"
    past = [
        phrase
        for phrase in dict.fromkeys(token.date for token in sentence.tokens)
        if phrase and (phrase.anchor.start or date.max) <= sentence.said.date() and phrase.text not in values
    ]
    return past[0] if len(past) == 1 and proposal.effect in ("begins", "ends") else None


def date_of_story(
    proposal: Proposal, sentence: Sentence, clause: Clause, before: Sentence
) -> DatePhrase | None:
    """The day that the sentence before set for a tale: "Yesterday was busy. I went to a wedding."."""
    happened = proposal.kind == "event" or (proposal.kind != "plan" and proposal.effect in ("begins", "ends"))
    own_time = any(token.date for token in sentence.tokens) or sentence.words & _OTHER_TIMES
    if not happened or clause.tense != "past" or own_time or before.turn is not sentence.turn:
        return None
    if "\n" in sentence.turn.text[before.end : sentence.start] or any(
        c.tense != "past" for c in before.clauses
    ):
        return None
    dates = (token.date for token in before.tokens if token.date and token.date.relation == "on")
    return next(
        (
            d
            for d in dates
            if d.anchor.precision == "day" and (d.anchor.start or date.max) <= sentence.said.date()
        ),
        None,
    )


def _dates_the_claim(proposal: Proposal, clause: Clause, marks_start: bool) -> bool:
    """A running total is as of the day it is told, whenever the counting began."""
    if proposal.kind == "event" or clause.tense == "past":
        return True
    if proposal.effect in ("begins", "ends"):
        return True
    is_total = clause.tense == "perfect" and not clause.progressive and proposal.value[:1].isalnum()
    return marks_start and not (
        is_total and proposal.value_type in ("count", "money", "quantity", "duration")
    )


def _lenders(sentence: Sentence, clause: Clause) -> Iterator[Clause]:
    """The clause, then those joined to it by "and", which share one date: "I quit and moved last May"."""
    yield clause
    if clause.tense != "past" or clause not in sentence.clauses:
        return
    number = sentence.clauses.index(clause)
    earlier, later = sentence.clauses[max(0, number - 1) : number], sentence.clauses[number + 1 : number + 2]
    if clause.opener in ("and", "where", "when") or clause.shares:
        yield from (other for other in earlier if other.tense == "past")
    yield from (
        other
        for other in later
        if other.verb in ("start", "begin") and all(t.date or not t.is_noun for t in other.rest)
    )
    yield from (other for other in later if other.tense == "past" and other.shares and other.opener == "and")


def _dates(sentence: Sentence, clause: Clause) -> Iterator[tuple[DatePhrase, str]]:
    """Each date phrase with the word before it."""
    tokens = clause.tokens
    for index, token in enumerate(tokens):
        if token.date and (index == 0 or tokens[index - 1].date is not token.date):
            yield token.date, tokens[index - 1].word if index else ""
