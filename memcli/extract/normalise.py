"""Puts a proposal in the form that claims take, whatever words its proposer chose."""

from __future__ import annotations

import re
from dataclasses import replace

from memcli.dates import format_date
from memcli.extract import relations
from memcli.extract.english import PET_NAMES, word_set
from memcli.extract.measures import find_measures, value_type_of
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.senses import listed_noun
from memcli.extract.tagger import tagged
from memcli.records import OWNER

_SPEAKER = word_set("i me we us user myself speaker owner") | {"the user", "the speaker"}
_NEGATED = re.compile(r"(?:(?:does|do|did|is|has|have) ?n[o']?t|never|not|no) (.+)")
_ENDED = re.compile(r"(?:no longer|stopped|former|formerly|used to) (.+)")


def normalised(proposal: Proposal, speaker: str) -> Proposal:
    """A proposal that gives its value's type is in that form already, but for spacing."""
    fact = replace(
        proposal, value=_one_line(proposal.value), previous=_one_line(proposal.previous or "") or None
    )
    if proposal.value_type is not None:
        return fact
    fact = replace(fact, subject=_subject(_one_line(fact.subject), speaker))
    attribute = _one_line(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", fact.attribute)).lower()
    if ended := _ENDED.fullmatch(attribute):
        attribute, fact = ended[1], replace(fact, effect="ends")
    elif negated := _NEGATED.fullmatch(attribute):
        attribute, fact = negated[1], replace(fact, effect="denies")
    relation = relations.match_relation(attribute)
    if relation is relations.LIVES_IN and attribute.startswith(("mov", "reloc")) and fact.effect == "holds":
        fact = replace(fact, effect="begins", kind="state")
    if (
        relation
        and (fact.kind != "plan" or relation is relations.PLANS)
        and (fact.kind != "event" or relation.kind == "state")
    ):
        fact, attribute = replace(fact, kind=relation.kind), relation.name
    if fact.kind == "plan" and relation is not relations.PLANS:
        return replace(
            fact, attribute=relations.PLANS.name, value=f"{attribute} {fact.value}", value_type="text"
        )
    value_type = _type_of(fact.value, relation)
    if relation and relation.kind == "set" and value_type in ("count", "quantity"):
        fact, attribute = replace(fact, kind="state"), f"{attribute} {fact.value.split()[-1].lower()}"
    return replace(fact, attribute=attribute, value_type=value_type)


def spelt_date(value: str, sentence: Sentence) -> str:
    """ "Next Friday" means nothing a month later, so a value that is a relative date is written out."""
    phrase = next((token.date for token in sentence.tokens if token.date and token.date.text in value), None)
    if phrase and phrase.relative and phrase.anchor.start:
        return format_date(phrase.anchor.start, phrase.anchor.precision)
    return value


def _one_line(text: str) -> str:
    return " ".join(text.split()).strip(" ,;:")


def _subject(subject: str, speaker: str) -> str:
    lower = subject.lower().replace("_", " ")
    if lower in _SPEAKER or lower == speaker.lower():
        return speaker
    role = re.sub(r"^(?:my|our|(?:the )?user'?s) ", "", lower)
    if role != lower or role in PET_NAMES or listed_noun(role) in ("relative", "carer"):
        role = PET_NAMES.get(role, role)
        return f"my {role}" if speaker == OWNER else f"{speaker}'s {role}"
    return subject


def _type_of(value: str, relation: relations.Relation | None) -> str:
    if relation is relations.AGE:
        return "age"
    tokens = tagged([value[:200]])[0] if value else []
    measure = next((m for m in find_measures(tokens) if m.phrase.tokens[0] in tokens[:2]), None)
    if measure:
        return value_type_of(measure)
    if tokens and all(token.text[0].isupper() or token.word in ("&", "of", "the") for token in tokens):
        return relation.entity if relation and relation.entity else "name"
    return "text"
