"""Cuts a tagged sentence into clauses: who, which verb, in what tense, and the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from memcli.extract.english import (
    BE,
    MODALS,
    NEGATIONS,
    SUBJECT_PRONOUNS,
    UNCHANGING,
    base_form,
    word_set,
)
from memcli.extract.phrases import Phrase, noun_phrase_start
from memcli.extract.tokens import Token
from memcli.extract.verb_groups import Phase, group_end, group_start

Tense = Literal["past", "perfect", "present"]
Mood = Literal["stated", "planned", "wished", "asked", "supposed"]
SUBORDINATORS = word_set(
    "if unless whether because since as although though while whereas when whenever once after before "
    "until till that who whom which where why how what so but and or given considering plus then"
)
_RELATIVES = word_set("who which that")
_PAUSES = word_set(", ; : - ( ) ... ! ?")


@dataclass(slots=True, eq=False)
class Clause:
    group: list[Token]
    """The verb with its auxiliaries, adverbs and governing verbs: "have not yet started working"."""
    subject: Phrase = field(default_factory=Phrase)
    lead: list[Token] = field(default_factory=list)
    """What stands between the previous clause and this one's subject."""
    rest: list[Token] = field(default_factory=list)
    phases: list[Phase] = field(default_factory=list)
    """What the governing verbs say about the main one."""
    relative: bool = False
    """Whether its subject is the noun before "who" or "which"."""
    shares: Clause | None = None
    """The clause whose subject it borrows: "I moved and *started work*"."""
    gap: Phrase = field(default_factory=Phrase)
    """The noun that it describes, and may lack as an object: "*the bike* that I bought"."""
    mood: Mood = "stated"

    @property
    def main(self) -> Token:
        return next((token for token in reversed(self.group) if token.is_verb), self.group[0])

    @property
    def verb(self) -> str:
        verb = base_form(self.main.word)
        return "have" if self.main.word == "got" and self.group[0].word in ("have", "has") else verb

    @property
    def source(self) -> Clause:
        """The clause that holds this one's subject."""
        return self.shares.source if self.shares else self

    @property
    def group_words(self) -> list[str]:
        return [token.word for token in self.group]

    @property
    def opener(self) -> str:
        return next((token.word for token in reversed(self.lead) if token.word in SUBORDINATORS), "")

    @property
    def follows_pause(self) -> bool:
        return any(token.word in _PAUSES for token in self.lead)

    @property
    def tense(self) -> Tense:
        verbs = [token for token in self.group if token.is_verb] or self.group
        first = verbs[0]
        if self.looks_back:
            return "past"
        if first.word == "been" or (first.word in ("have", "has") and verbs[1:] and verbs[1].word != "got"):
            return "perfect"
        if first.word == "based":
            return "present"
        if first.tag in ("VBD", "VBN") or (first.word in UNCHANGING and first.word not in ("read", "put")):
            return "past"
        return "present"

    @property
    def progressive(self) -> bool:
        return self.main.tag == "VBG" and not (self.looks_back and not self.phases)

    @property
    def looks_back(self) -> bool:
        """Whether it is like "since moving house" or "having left", whose subject is the main clause's."""
        first = self.group[0]
        helped = first.word == "having" and self.main is not first
        return not self.subject and first.tag == "VBG" and (helped or self.opener in ("since", "after"))

    @property
    def passive(self) -> bool:
        helpers = [token.word for token in self.group if token.is_verb][-2:-1]
        helped = bool(helpers) and (helpers[0] in BE or base_form(helpers[0]) == "get")
        return helped and self.main.tag in ("VBN", "VBD")

    @property
    def modal(self) -> str:
        return next((word for word in self.group_words if word in MODALS), "")

    @property
    def no_longer(self) -> bool:
        words = " ".join(token.word for token in (*self.group, *self.rest))
        since = self.tense == "present" and any(t.date and t.date.relation == "since" for t in self.tokens)
        return "no longer" in words or (
            self.negated and (since or "anymore" in words or "after-all" in words)
        )

    @property
    def negated(self) -> bool:
        words = [*self.group_words, *(token.word for token in self.rest[:1])]
        denied = any(word in NEGATIONS or word in ("no", "neither", "zero") for word in words)
        return (denied and "only" not in words) or self.subject.first in ("no", "neither", "none", "nobody")

    @property
    def tokens(self) -> list[Token]:
        return [*self.lead, *self.subject.tokens, *self.group, *self.rest]

    @property
    def words(self) -> set[str]:
        return {token.word for token in self.tokens}


def split_clauses(tokens: Sequence[Token]) -> list[Clause]:
    clauses: list[Clause] = []
    waiting = Phrase()  # A subject that a relative clause has parted from its verb.
    floor = index = 0
    while index < len(tokens):
        if not _opens_group(tokens, index, clauses):
            index += 1
            continue
        start = group_start(tokens, index, floor)
        end, phases = group_end(tokens, index)
        clause = Clause(list(tokens[start:end]), phases=phases)
        boundary, waiting = _find_subject(clause, tokens[floor:start], clauses, waiting)
        if clauses:
            clauses[-1].rest = list(tokens[floor : floor + boundary])
        clause.gap = _gap(clause, clauses[-1].rest if clauses else clause.lead)
        clauses.append(clause)
        floor = index = end
    if clauses:
        clauses[-1].rest = list(tokens[floor:])
    for number, clause in enumerate(clauses):
        if clause.looks_back:
            neighbours = reversed(clauses[:number]) if number else clauses[1:]
            clause.shares = next(
                (other for other in neighbours if other.subject and not other.relative), None
            )
    return clauses


def _gap(clause: Clause, before: Sequence[Token]) -> Phrase:
    if clause.subject.first not in SUBJECT_PRONOUNS or not before:
        return Phrase()
    end = len(before) - (before[-1].word in _RELATIVES)
    attached = clause.opener in _RELATIVES or not clause.lead or before is clause.lead
    if not attached or not end or not before[end - 1].is_noun or before[end - 1].date:
        return Phrase()
    if (
        before is clause.lead
        and before[0].is_noun
        and not before[0].date
        and all(t.tag != "." for t in before)
    ):
        return Phrase.of(before[:end])  # "The exam I will not do", with the object in front.
    start = noun_phrase_start(before, end)
    if start > 1 and before[start - 1].word in ("from", "by", "of") and before[start - 2].is_noun:
        start = noun_phrase_start(before, start - 1)
    return Phrase.of(before[start:end]) if before[start].tag in ("DT", "PRP$") else Phrase()


def _opens_group(tokens: Sequence[Token], index: int, clauses: list[Clause]) -> bool:
    token = tokens[index]
    if not token.is_verb:
        return False
    previous = next(
        (t for t in reversed(tokens[max(0, index - 3) : index]) if t.tag not in ("RB", "UH")), None
    )
    if token.is_finite:
        return (
            previous is None or previous.tag not in ("TO", "DT", "PRP$") or previous.word in ("that", "this")
        )
    if token.tag == "VBG" and (token.word == "having" or (previous and previous.word in ("since", "after"))):
        return previous is None or previous.word in ("since", "after", ",")
    if previous is None or (
        not clauses and (previous.date or previous.word in _PAUSES or previous.tag == "CC")
    ):
        return True
    if previous.tag == "CC" and clauses:
        return token.tag == clauses[-1].main.tag or token.tag == "VBN"
    return token.tag == "VBN" and previous.word in _PAUSES and not clauses[-1].subject


def _find_subject(
    clause: Clause, before: Sequence[Token], clauses: list[Clause], waiting: Phrase
) -> tuple[int, Phrase]:
    """Fills in the subject and lead from the tokens `before` the verb.

    Returns how many of those tokens belong to the previous clause, and any subject still without a verb.
    """
    end = len(before)
    last = before[-1] if before else None
    if last and last.word in _RELATIVES and (antecedent := _antecedent(before, end - 1, not clauses)):
        clause.subject, clause.relative = antecedent, True
        boundary = end - 2 if before[end - 2].word in _PAUSES else end - 1
        clause.lead = list(before[boundary:] if clauses else before[: before.index(antecedent.tokens[0])])
        return boundary, Phrase() if clauses else antecedent
    if waiting and last and last.tag not in ("PRP", "CC") and not any(t.tag == "CC" for t in before[-5:]):
        clause.subject = waiting
        return end, Phrase()
    start, stop = _subject_span(before, first=not clauses)
    clause.subject = Phrase.of(before[start:stop])
    boundary = _lead_start(before, start) if clauses else 0
    clause.lead = list(before[boundary:start])
    if (
        not clause.subject
        and clauses
        and any(t.tag in ("CC", ".") or t.word in ("then", "so") for t in (*clause.lead, *clause.group))
        and clause.opener in ("", "and", "but", "then", "so", "plus")
    ):
        clause.shares = next((other for other in reversed(clauses) if not other.relative), clauses[-1])
    if not clauses and clause.subject.first in SUBJECT_PRONOUNS and start > 1:
        gap_end = start - (before[start - 1].word in ("that", "which"))
        opens_sentence = noun_phrase_start(before, gap_end) == 0 and before[0].tag in ("DT", "PRP$")
        if opens_sentence and before[gap_end - 1].is_noun and not before[gap_end - 1].date:
            return boundary, Phrase.of(before[:gap_end])
    return boundary, Phrase()


def _antecedent(before: Sequence[Token], end: int, first: bool) -> Phrase:
    if end and before[end - 1].word in (",", "("):
        end -= 1
    if not end or not before[end - 1].is_noun or before[end - 1].date:
        return Phrase()
    start = noun_phrase_start(before, end)
    if first and start > 1 and before[start - 1].word == "," and before[start - 2].is_noun:
        start = noun_phrase_start(before, start - 1)
    return Phrase.of(before[start:end])


def _subject_span(before: Sequence[Token], first: bool) -> tuple[int, int]:
    end = len(before)
    if end and before[end - 1].word in (",", ")", "-"):
        opening = "(" if before[end - 1].word == ")" else before[end - 1].word
        aside = next((i for i in range(end - 2, 0, -1) if before[i].word == opening), 0)
        if not aside or not before[aside - 1].is_noun or before[aside - 1].date:
            return end, end
        start = _widened(before, noun_phrase_start(before, aside), first)
        if not first and (start == 0 or before[start - 1].word not in SUBORDINATORS | _PAUSES):
            return end, end
        return start, end - 1
    while end > 1 and before[end - 1].date and (before[end - 2].date or before[end - 2].is_noun):
        end -= 1
    if not end:
        return 0, 0
    last = before[end - 1]
    if last.tag in ("PRP", "EX") or last.word in ("this", "that", "there", "here"):
        joined = last.word == "i" and end > 2 and before[end - 2].word == "and" and before[end - 3].is_noun
        start = noun_phrase_start(before, end - 2) if joined else end - 1
        opens = start < end - 2 and (before[start - 1].word in SUBORDINATORS | _PAUSES if start else first)
        return (start if joined and opens and not before[end - 3].date else end - 1), end
    if end > 2 and [token.word for token in before[end - 3 : end - 1]] == ["me", "and"]:
        return end - 3, end
    if last.date or not (last.is_noun or last.tag in ("CD", "JJ", "VBG")):
        return len(before), len(before)
    return _widened(before, noun_phrase_start(before, end), first), end


def _widened(before: Sequence[Token], start: int, first: bool) -> int:
    """Takes in "the budget for" before "the roof", and "Ann and" before "Bob"."""
    while start > 1:
        link = before[start - 1]
        joins = link.tag in ("IN", "TO") and link.word not in SUBORDINATORS | {"like"}
        if not (joins or (link.word == "and" and first)) or before[start - 2].date:
            break
        earlier = noun_phrase_start(before, start - 1)
        if earlier == start - 1:
            break
        start = earlier
    return start


def _lead_start(before: Sequence[Token], start: int) -> int:
    """Where the words that introduce a clause begin: ", and last week" before "I moved"."""
    boundary = start
    for index in range(start - 1, -1, -1):
        token = before[index]
        if token.word in SUBORDINATORS or token.word in _PAUSES or token.tag in ("CC", "W"):
            boundary = index
            if token.word in ("and", "but", ";", "-"):
                return index - (index > 0 and before[index - 1].word == ",")
        elif (
            token.word in ("now", "even", "maybe", "in", "case")
            and boundary == index + 1
            and start - index < 3
        ):
            boundary = index
        elif token.date and boundary < start:
            if not any(t.word in ("and", "but") for t in before[max(0, index - 4) : index]):
                break
        elif not (token.date or token.tag in ("RB", "UH", "IN")) or (boundary < start and token.tag == "RB"):
            break
    return boundary
