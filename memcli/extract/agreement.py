"""Whether a proposed fact agrees with the clause that it cites, in each respect that the verifier checks."""

from __future__ import annotations

import re
from collections.abc import Iterable

from memcli.extract import relations
from memcli.extract.clauses import Clause
from memcli.extract.english import FIRST_PERSON, PET_NAMES, base_form, singular, word_set
from memcli.extract.phrases import Phrase
from memcli.extract.proposal import EMBEDDED, Proposal
from memcli.extract.senses import PEOPLE, listed_noun, listed_verb
from memcli.extract.tokens import Token, tokenize

_EMPTY_WORDS = word_set(
    "a an the my our his her their its of to into in on at for with and 's is be per each every"
)
_NUMBERS = dict(
    zip("one two three four five six seven eight nine ten".split(), map(str, range(1, 11)), strict=True)
)
_OVER = word_set("off over done finished through last")
_POSSESSING = word_set("my our 's his her as being")
_DESCRIPTIONS = (
    *(relations.WORKS_AS, relations.IS, relations.ROLE, relations.AGE, relations.DIET),
    *(relations.CONDITION, relations.HAS, relations.DRIVES, relations.TAKES),
)


def stems(text: str) -> set[str]:
    """The words of a proposal that must be found in its source, without their endings."""
    words = (token.word for token in tokenize(text))
    return {_stem(word) for word in words if word not in _EMPTY_WORDS and any(map(str.isalnum, word))}


def said(tokens: Iterable[Token]) -> set[str]:
    return {_stem(part) for token in tokens for part in (token.word, *re.split("[- ]", token.text.lower()))}


def _stem(word: str) -> str:
    word = PET_NAMES.get(word) or _NUMBERS.get(word) or word.strip("$£€¥₹.").replace(",", "")
    return singular(base_form(word))


def mood_agrees(fact: Proposal, clause: Clause) -> bool:
    if clause.mood == "planned":
        return fact.kind == "plan" or fact.attribute == "goal"
    return clause.mood == "stated" and not (fact.kind == "event" and clause.tense == "present")


def takes_for_granted(clause: Clause) -> bool:
    """ "Should my cat Miso…" takes a cat for granted; "I'd love a cat called Miso" does not."""
    stated = clause.mood == "stated" and not clause.negated
    return stated or (clause.mood != "supposed" and bool(clause.words & _POSSESSING))


def verb_sense(clause: Clause) -> str | None:
    """The listed sense of its verb, with the next word if the two are a phrasal verb."""
    particle = clause.rest[0].word if clause.rest else ""
    return listed_verb(f"{clause.verb} {particle}") or listed_verb(clause.verb)


def polarity_agrees(fact: Proposal, clause: Clause) -> bool:
    sense = verb_sense(clause)
    if fact.effect == "denies":
        return clause.negated
    if fact.effect == "ends":
        marked = clause.negated or clause.no_longer or clause.passive or clause.phases or clause.words & _OVER
        return bool(marked) or (clause.tense != "present" and sense not in ("join", "start", "acquire"))
    if clause.negated or clause.no_longer:
        return fact.attribute == relations.DISLIKES.name
    if fact.kind in ("event", "plan"):
        return True
    if {"ends", "used to"} & set(clause.phases) or (
        fact.attribute == relations.LIKES.name and sense == "dislike"
    ):
        return False
    if sense == "stop" and clause.tense != "present":  # Unless it "dropped to" a value, or "left for" one.
        return bool(
            fact.previous or clause.words & {"to", "for"} or stems(fact.attribute) & said(clause.group)
        )
    return not _is_former_value(fact, clause)


def _is_former_value(fact: Proposal, clause: Clause) -> bool:
    """Whether the value is the "York" of "from York to Leeds" or of "Leeds, not York"."""
    wanted = stems(fact.value)
    if fact.kind != "state" or fact.value_type in ("time", "weekday") or not wanted:
        return False
    words = [token.word for token in clause.rest]
    for index, word in enumerate(words):
        if word in ("not", "instead") or (word == "from" and "to" in words):
            end = next((i for i in range(index + 1, len(words)) if words[i] in ("to", ",")), len(words))
            elsewhere = said([*clause.subject.tokens, *clause.rest[:index], *clause.rest[end:]])
            if wanted <= said(clause.rest[index + 1 : end]) and not wanted <= elsewhere:
                return True
    return False


def subject_agrees(fact: Proposal, clause: Clause, speaker: str) -> bool:
    """Keeps "my sister lives in Leeds" from the speaker, and "I told Jen that I live in Leeds" from Jen."""
    doer = clause.source.subject
    names_slot = stems(fact.attribute) & said(token for token in clause.tokens if token.is_noun)
    if names_slot or doer.first == "it" or (fact.value and stems(fact.value) <= said(doer.tokens)):
        return True
    by_speaker = not doer or doer.words[-1] in FIRST_PERSON or doer.first == "me"
    if fact.subject != speaker:
        named = said([*doer.tokens, *(clause.rest if listed_verb(clause.verb) == "move" else ())])
        return not by_speaker or stems(fact.subject) <= named
    concerns_speaker = any(token.word in FIRST_PERSON for token in clause.rest)
    could_be_anyones = fact.value_type in ("text", "place", "organisation", "thing", "name", "age")
    return by_speaker or concerns_speaker or not (_is_somebody_else(doer) and could_be_anyones)


def _is_somebody_else(doer: Phrase) -> bool:
    named = bool(doer.name) and not doer.is_own and doer.name.tokens[0].entity == "person"
    related = listed_noun(doer.head) in PEOPLE or any(listed_noun(word) == "relative" for word in doer.words)
    return named or related or doer.first in ("he", "she", "they", "you")


def relation_agrees(fact: Proposal, clause: Clause) -> bool:
    """A model must not turn "I visited Oslo" into a home. The rules chose their relation from these words."""
    if fact.proposer in EMBEDDED or fact.kind == "plan":
        return True
    words = said(clause.tokens)
    relation = relations.RELATIONS.get(fact.attribute)
    if relation is None:
        measured = fact.kind == "state" and fact.value_type not in ("text", "name")
        return measured or bool(stems(fact.attribute) & words)
    if (stems(f"{relation.name} {relation.synonyms}") - {"be", "have"}) & words:
        return True
    if clause.verb in ("be", "have") and clause.tense != "past":
        return relation in _DESCRIPTIONS or (
            relation is relations.WORKS_AT and bool(clause.words & {"at", "with", "for"})
        )
    changed = listed_verb(clause.verb) in ("join", "start", "become", "acquire", "change", "stop")
    return changed and relation.kind == "state" and relation is not relations.LIVES_IN
