"""Finds the clause that states a model's fact, and restates the fact in that clause's own words.

A small model picks the right words but gives them to the wrong person, tense or relation. The verifier trusts
a proposer with more of that than a model deserves, so here the grammar has to agree first.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memcli.extract.clauses import Clause
from memcli.extract.english import ARTICLES, FIRST_PERSON, base_form, third_person, word_set
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.relations import PLANS, match_relation
from memcli.extract.tokens import Token, tokenize
from memcli.terms import FUNCTION_WORDS

_SPEAKER = word_set("i me we us user speaker")
_NOMINAL = word_set("DT PRP$ JJ CD POS NN NNS NNP")
_LONGEST_GAP = 4


class Row(NamedTuple):
    """One fact as the model wrote it."""

    subject: str
    relation: str
    value: str
    kind: str


def restated(row: Row, sentence: Sentence, proposer: str) -> Proposal | None:
    """`None` if no clause says this of this subject."""
    if match_relation(row.relation) is PLANS:
        verb, _, rest = row.value.removeprefix("to ").partition(" ")
        row = row._replace(relation=verb, value=rest)
    for clause in sentence.clauses:
        if not (place := _place_of(row.value, clause.rest)):
            continue
        gap, value = clause.rest[: place.start], Phrase.of(clause.rest[place])
        text = (value.bare if value.first in ARTICLES and value.is_name else value).text
        proposal = Proposal(
            sentence.turn.id, sentence.text, row.subject, "", text, proposer=proposer, start=sentence.start
        )
        if _fills_slot(row, sentence, clause) and not gap:
            return _in_its_time(replace(proposal, attribute=" ".join(_words(row.relation))), row, clause)
        if not _is_doer(row.subject, sentence, clause) or value.is_vague or value.is_date:
            continue
        if _hints_at(row.relation, clause):
            return _in_its_time(replace(proposal, attribute=row.relation), row, clause)
        if said := _verb_as_said(row, clause, gap):
            attribute = " ".join([said, *(token.word for token in gap)])
            return _in_its_time(replace(proposal, attribute=attribute, kind="set"), row, clause)
    return None


def _in_its_time(proposal: Proposal, row: Row, clause: Clause) -> Proposal | None:
    """The tense tells a fact from an event. An ending, a plan or a denial needs the model and the grammar."""
    is_over = clause.no_longer or bool({"ends", "used to"} & set(clause.phases))
    said = (
        "ended" if is_over else "negated" if clause.negated else "plan" if clause.mood == "planned" else None
    )
    if said != (row.kind if row.kind in ("ended", "negated", "plan") else None):
        return None
    if said == "plan":
        return replace(proposal, kind="plan")
    if said == "ended":
        return replace(proposal, effect="ends")
    if _is_lasting(clause):
        return replace(proposal, effect="denies" if said else "holds")
    return None if said or proposal.kind == "state" else replace(proposal, kind="event")


def _marked_kind(clause: Clause) -> str | None:
    if clause.no_longer or {"ends", "used to"} & set(clause.phases):
        return "ended"
    if clause.negated:
        return "negated"
    return "plan" if clause.mood == "planned" else None


def _is_lasting(clause: Clause) -> bool:
    return clause.tense == "present" or (clause.tense == "perfect" and clause.progressive)


def _place_of(value: str, tokens: Sequence[Token]) -> slice | None:
    """Where the value stands, as a whole noun phrase, without a preposition before it or a date after."""
    wanted = _words(value)
    while wanted and wanted[0] in FUNCTION_WORDS:
        wanted.pop(0)
    words = [token.word for token in tokens]
    start = next((at for at in range(len(words)) if wanted and words[at : at + len(wanted)] == wanted), None)
    if start is None:
        return None
    end = start + len(wanted)
    if not tokens[start].date:
        while tokens[end - 1].date or (end - 1 > start and tokens[end - 1].tag in ("IN", "TO")):
            end -= 1
    while start and tokens[start - 1].tag in _NOMINAL and tokens[start].tag not in ("DT", "PRP$"):
        start -= 1
    while end < len(tokens) and not tokens[end].date and (tokens[end].is_noun or tokens[end].tag == "POS"):
        end += 1
    return slice(start, end)


def _is_doer(subject: str, sentence: Sentence, clause: Clause) -> bool:
    while clause.shares:
        clause = clause.shares
    doer = clause.subject
    if _is_speaker(subject, sentence):
        return doer.words[-1] in FIRST_PERSON if doer else clause is sentence.clauses[0]
    if doer.first in ("he", "she"):
        return True  # The verifier looks for the name in the sentences before.
    named = _content(_words(subject))
    return doer.head in _words(subject) and named <= _content(doer.words)


def _fills_slot(row: Row, sentence: Sentence, clause: Clause) -> bool:
    """As in "my rent is £900" or "the deadline for the Harbour job is 12 June"."""
    slot, whole = _content(_words(row.relation)), _content(clause.subject.words)
    if clause.verb != "be" or base_form(clause.subject.head) not in slot or not slot <= whole:
        return False
    if _is_speaker(row.subject, sentence):
        return clause.subject.is_own and slot == whole
    owner = _content(_words(row.subject))
    return bool(owner) and owner <= whole - slot


def _hints_at(relation: str, clause: Clause) -> bool:
    """Whether a noun names a common relation, as "job" does in "I have a job as a porter"."""
    common = match_relation(relation)
    nouns = (token.word for token in clause.rest if token.tag == "NN")
    return common is not None and common.kind == "state" and common in map(match_relation, nouns)


def _verb_as_said(row: Row, clause: Clause, gap: Sequence[Token]) -> str | None:
    """The clause's verb in the form that attributes take, if it is the relation's and leads to the value."""
    if len(gap) > _LONGEST_GAP or any(token.tag in (".", "CC", "W") or token.word == "not" for token in gap):
        return None
    common = match_relation(row.relation)
    spoken = " ".join([clause.main.word, *(token.word for token in gap)])
    if clause.verb not in map(base_form, _words(row.relation)) and not (
        common and common is match_relation(spoken)
    ):
        return None
    if clause.mood == "planned":
        return clause.verb
    if not _is_lasting(clause) and not clause.phases:
        helper = "was " if clause.passive else "has " if clause.tense == "perfect" else ""
        return None if clause.verb == "be" else helper + clause.main.word
    # "I am surrounded by boxes" and "he is at his desk" will not be so for long.
    if clause.passive or (clause.verb == "be" and gap and gap[0].tag not in _NOMINAL):
        return None
    return f"is {clause.main.word}" if clause.progressive and not clause.phases else third_person(clause.verb)


def _is_speaker(subject: str, sentence: Sentence) -> bool:
    return subject.lower().removeprefix("the ") in (*_SPEAKER, sentence.speaker.lower())


def _words(text: str) -> list[str]:
    return [token.word for token in tokenize(text.replace("_", " ").rstrip("."))]


def _content(words: Sequence[str]) -> set[str]:
    return {base_form(word) for word in words if word not in FUNCTION_WORDS and word[:1].isalnum()}
