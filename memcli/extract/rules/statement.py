"""One clause, with all that the rules ask about it and the means to propose a fact from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile, zip_longest

from memcli.extract import relations
from memcli.extract.clauses import Clause
from memcli.extract.english import ARTICLES, NOW, PARTICLES, word_set
from memcli.extract.measures import Measure, find_measures, value_type_of
from memcli.extract.people import PASSING, People, Referent
from memcli.extract.phrases import Phrase, parts_after_verb
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.relations import Relation, match_relation
from memcli.extract.senses import Senses, listed_noun, listed_verb
from memcli.extract.tokens import Token
from memcli.records import ClaimKind, Effect

Proposals = Iterator[Proposal]

RELATION_OF_SENSE: dict[str, Relation | str] = {
    "vehicle": relations.DRIVES,
    "bank": relations.BANKS_WITH,
    "medicine": relations.TAKES,
    "diet": relations.DIET,
    "job": relations.WORKS_AS,
    "school": relations.STUDIES_AT,
    "club": relations.MEMBER_OF,
    "hobby": relations.PRACTISES,
    "gym": "gym",
    "phone": "phone",
    "computer": "laptop",
}
_ENTITY_OF_SENSE = {
    **dict.fromkeys(("place", "dwelling"), "place"),
    **dict.fromkeys(("company", "school", "bank", "club", "gym"), "organisation"),
    **dict.fromkeys(("vehicle", "phone", "computer", "software", "medicine"), "thing"),
}
RECORDS = word_set("best record pb pr score goal target pace")
DOSE = re.compile(r"(?:mg|mcg|µg|iu|units|(?:micro|milli)grams?)$", re.IGNORECASE)
_DOSAGE = word_set("dose dosage of daily prescription medication meds")
_SCHOOLING = word_set("school schools kid kids children twins grade kindergarten daycare nursery")
_LONGEST_VALUE = 14
_UNSLOTTED = word_set("only main biggest next last first real whole other same best worst")


@dataclass(frozen=True, slots=True)
class Slot:
    """Whose attribute, and which."""

    owner: str
    attribute: str

    def in_singular(self) -> Slot:
        """ "Switched banks" speaks of the bank."""
        one = self.attribute.removesuffix("s")
        return Slot(self.owner, one) if listed_noun(one) or match_relation(one) else self


@dataclass(frozen=True)
class Statement:
    sentence: Sentence
    clause: Clause
    subject: Referent | None
    people: People
    senses: Senses

    @classmethod
    def of_fragment(
        cls, sentence: Sentence, tokens: Sequence[Token], people: People, senses: Senses
    ) -> Statement:
        """Words without a verb, read as if they followed "I am"."""
        verb = Token("", "am", tokens[0].start, tokens[0].start, "VBP")
        return cls(sentence, Clause([verb], rest=list(tokens)), people.speaker, people, senses)

    @property
    def verb(self) -> str:
        return self.clause.verb

    @cached_property
    def particle(self) -> str:
        """The "up" of "gave up" and of "gave it up"."""
        rest = self.clause.rest
        if [token.word for token in rest[:2]] == ["up", "to"] and self.verb in ("see", "have", "read", "use"):
            return ""
        for index, token in enumerate(rest[:5]):
            if (token.tag == "RP" and token.word != "that") or listed_verb(f"{self.verb} {token.word}"):
                followed = index + 1 < len(rest) and rest[index + 1].tag not in ("IN", "TO", ".", "CC", "RB")
                if index == 0 or (token.word in PARTICLES and not (followed and not rest[index + 1].date)):
                    return token.word
            if token.tag in ("IN", "TO", ".", "VBG"):
                break
        return ""

    @cached_property
    def sense(self) -> str:
        if self.particle and (phrasal := listed_verb(f"{self.verb} {self.particle}")):
            return phrasal
        sense = self.senses.verb(self.verb)
        return sense if not self.particle or sense in ("talk", "move", "change", "join") else "other"

    @cached_property
    def _split(self) -> tuple[list[Phrase], Phrase]:
        rest = list(self.clause.rest)
        takes_object = self.particle == "in" and self.sense in ("change", "stop")
        if takes_object or self.particle not in ("", "with", "into", "to", "in", "on", "for"):
            rest.remove(next(token for token in rest if token.word == self.particle))
        return parts_after_verb(rest)

    @property
    def parts(self) -> list[Phrase]:
        return self._split[0]

    @property
    def aside(self) -> Phrase:
        """What follows the first pause: "a care home" in "went into Elm Lodge, a care home"."""
        return self._split[1]

    @cached_property
    def object(self) -> Phrase:
        first = next((part for part in self.parts if not part.is_date), Phrase())
        return Phrase() if first.preposition not in ("", "of") else first

    @cached_property
    def implied_object(self) -> Phrase:
        """The noun that "it" stands for, or the one before "which I bought"."""
        if self.object.words in (["it"], ["them"]):
            return self.people.belonging_before(self.object.tokens[0])
        return Phrase() if self.object or self.clause.passive else self.clause.gap

    def after(self, *prepositions: str, dates: bool = False) -> Phrase:
        """The first phrase that one of these prepositions introduces."""
        for part in self.parts:
            introduced = (
                part.preposition in prepositions or part.preposition.rpartition(" ")[2] in prepositions
            )
            if introduced and (dates or not part.is_date):
                return part
        return Phrase()

    @cached_property
    def measures(self) -> list[Measure]:
        tokens = self.clause.rest
        pause = self.aside.tokens[0].start if self.aside else len(self.sentence.text)
        return [measure for measure in find_measures(tokens) if measure.phrase.tokens[0].start < pause]

    @cached_property
    def is_about_now(self) -> bool:
        """Whether it sets the present against the past, as "now" and "these days" do."""
        since = any(token.date and token.date.relation == "since" for token in self.clause.tokens)
        return since or bool(NOW & self.clause.words)

    @cached_property
    def topic(self) -> str | None:
        return self.senses.space([self.sentence.text])

    @property
    def is_dated(self) -> bool:
        return any(token.date for token in self.clause.tokens)

    @property
    def is_of_child(self) -> bool:
        """Whether somewhere that the subject goes every day is more likely a school than an employer."""
        return bool(self.sentence.words & _SCHOOLING) and not self.sentence.words & {
            "job",
            "work",
            "works",
            "teaches",
        }

    @property
    def is_ahead(self) -> bool:
        """Whether it names a day that is still to come."""
        tokens = (*self.clause.lead, *(token for part in self.parts for token in part.tokens))
        starts = (
            token.date.anchor.start for token in tokens if token.date and token.date.relation != "until"
        )
        return any(start and start > self.sentence.said.date() for start in starts)

    @property
    def is_current(self) -> bool:
        """Whether it speaks of how things stand, and not of something over and done."""
        clause = self.clause
        if {"begins", "ends", "used to"} & set(clause.phases):
            return True
        return clause.tense == "present" or (
            clause.tense == "perfect" and (clause.progressive or clause.verb == "be")
        )

    def is_personal(self, benefit: float = 0.0) -> bool:
        return self.senses.is_personal(self.sentence.text, benefit)

    def noun_sense(self, phrase: Phrase) -> str:
        return self.senses.noun(phrase)

    def is_place(self, phrase: Phrase) -> bool:
        sense = self.noun_sense(phrase)
        if sense in ("place", "dwelling"):
            return True
        tagged_so = phrase.is_name and phrase.core.tokens[-1].entity == "place"
        return tagged_so and sense not in ("company", "software", "bank")

    def is_concrete(self, phrase: Phrase) -> bool:
        return bool(phrase) and not phrase.core.is_vague and self.noun_sense(phrase) != "talk"

    def words_after_verb(self, first: Phrase | None = None, *, short: bool = False) -> Phrase:
        """The object and what qualifies it, without dates. With `first`, from that part onward."""
        parts = self.parts[self.parts.index(first) :] if first else self.parts
        kept: list[Phrase] = []
        for part in parts:
            if part.is_date:
                if kept:
                    break
                continue
            purpose = part.tokens[0].tag in ("VB", "VBG") and part.preposition
            too_long = sum(len(p.tokens) + 1 for p in (*kept, part)) > _LONGEST_VALUE
            if kept and (purpose or too_long or part.is_vague or (short and not part.has_name)):
                break
            kept.append(part)
        if not kept:
            return Phrase()
        start, end = kept[0].tokens[0].start, kept[-1].tokens[-1].end
        tokens = [token for token in self.clause.rest if start <= token.start < end]
        if (
            len(tokens) > 3
            and tokens[-1].tag == "VBN"
            and kept[-1] is not self.parts[-1]
            and kept[-1].preposition
        ):
            tokens.pop()
        return Phrase.of(tokens[: _LONGEST_VALUE + 4], kept[0].preposition)

    def slot(self, phrase: Phrase) -> Slot | None:
        """Reads "my rent", "Ann's rent", "the Apollo budget" and "the budget for Apollo"."""
        owner, rest = self.people.owner(phrase)
        noun = rest.core
        if not owner or not noun or noun.is_vague or noun.first in ARTICLES:
            return None
        if sum(token.is_noun for token in noun.tokens) < 2 and self.noun_sense(noun) == "talk":
            return None
        subject, words = owner.name, list(noun.tokens)
        qualifier = Phrase(rest.tokens[len(noun.tokens) + 1 :]).core
        named = [token for token in words if token.tag == "NNP"]
        if qualifier.has_name and not phrase.is_own and qualifier.bare.tokens[0].tag == "NNP":
            subject = qualifier.bare.text
        elif qualifier and not qualifier.is_vague and not qualifier.is_date:
            words += [
                token for token in rest.tokens[len(noun.tokens) :][:6] if token.tag not in ("DT", "PRP$")
            ]
        elif named and phrase.first == "the" and words[: len(named)] == named and len(words) > len(named):
            subject, words = Phrase.of(named).text, words[len(named) :]
        attribute = attribute_words(words)
        return Slot(subject, attribute) if attribute and attribute not in _UNSLOTTED else None

    def propose(
        self,
        attribute: Relation | str,
        value: Phrase | str,
        *,
        kind: ClaimKind | None = None,
        effect: Effect | None = None,
        previous: Phrase | None = None,
        value_type: str | None = None,
        subject: str | None = None,
    ) -> Proposal:
        relation = attribute if isinstance(attribute, Relation) else None
        if isinstance(value, Phrase):
            value_type = value_type or self._type_of(value, relation)
            value = _value_text(value)
        kind = kind or (relation.kind if relation else "state")
        effect = effect or self.effect
        if (
            effect == "begins"
            and kind == "set"
            and self.clause.opener in ("since", "when", "after")
            and not self.is_dated
        ):
            effect = "holds"  # "Since I took up chess" does not tell of anything new.
        tokens = self.clause.tokens
        own = [token for token in tokens if token.start >= self.clause.group[0].start]
        return Proposal(
            turn=self.sentence.turn.id,
            quote=self.sentence.text[own[0].start : own[-1].end],
            start=self.sentence.start + own[0].start,
            subject=subject or (self.subject or self.people.speaker).name,
            attribute=relation.name if relation else str(attribute),
            value=value,
            kind=kind,
            effect=effect,
            previous=_value_text(previous) if previous else None,
            value_type=value_type or "text",
        )

    def fill(
        self, slot: Slot, value: Phrase, *, effect: Effect | None = None, previous: Phrase | None = None
    ) -> Proposal:
        """A value for a slot, which is a common relation if its name says so and the value is no measure."""
        if slot.attribute != "address" and (measure := leading_measure(value)):
            return self.fill_measure(slot, measure, effect=effect, previous=previous)
        if value.is_date:
            weekday = value.words[-1].endswith("day") and len(value.tokens) == 1 and value.first != "today"
            attribute = qualified(slot.attribute, "weekday" if weekday else "date")
            value_type = "weekday" if weekday else "date"
            return self.propose(
                attribute, value, effect=effect, previous=previous, value_type=value_type, subject=slot.owner
            )
        relation = match_relation(slot.attribute)
        attribute_or_relation = relation if relation and relation.kind == "state" else slot.attribute
        return self.propose(
            attribute_or_relation, value, effect=effect, previous=previous, subject=slot.owner
        )

    def fill_measure(
        self, slot: Slot, measure: Measure, *, effect: Effect | None = None, previous: Phrase | None = None
    ) -> Proposal:
        value_type, words = value_type_of(measure), slot.attribute.split()
        if ":" in measure.text and RECORDS & set(slot.attribute.lower().split()):
            value_type = "duration"
        attribute = (
            "pay" if slot.attribute in ("salary", "wage", "wages") else qualified(slot.attribute, value_type)
        )
        if DOSE.search(measure.text) and (medicine := [word for word in words if word not in _DOSAGE]):
            attribute = f"takes {' '.join(medicine)}"
        old = leading_measure(previous) if previous else None
        return self.propose(
            attribute,
            measure.text,
            effect=effect,
            previous=old.phrase if old else previous,
            value_type=value_type,
            subject=slot.owner,
        )

    @property
    def effect(self) -> Effect:
        clause = self.clause
        if clause.no_longer:
            return "ends"
        if clause.negated:
            return "denies"
        if {"ends", "used to", "drop"} & set(clause.phases):
            return "ends"
        return "begins" if "begins" in clause.phases else "holds"

    def _type_of(self, value: Phrase, relation: Relation | None) -> str:
        if not value.bare or not value.is_name:
            return "text"
        if relation and relation.entity:
            return relation.entity
        if len(value.bare.core.tokens) > 1 and self.people.is_person(value.bare.core):
            return "person"
        return _ENTITY_OF_SENSE.get(self.noun_sense(value), "name")


def _value_text(value: Phrase) -> str:
    named = value.first in ARTICLES and len(value.tokens) > 1 and value.tokens[1].tag == "NNP"
    tokens = (value.bare if named and value.tokens[1].text[0].isalpha() else value).tokens
    unclosed = sum(token.word == '"' for token in tokens) % 2
    return Phrase(tokens).text + '"' * unclosed


def attribute_words(tokens: Sequence[Token]) -> str:
    """A noun phrase as the name of a slot: lower case but for names, and without "new" or "current"."""
    kept = [
        token.text if token.tag == "NNP" else token.word
        for token, following in zip_longest(tokens, tokens[1:])
        if token.tag != "."
        if token.word not in PASSING or (following and following.word == "account")
    ]
    return " ".join(kept).replace(" 's", "'s")


def leading_measure(value: Phrase) -> Measure | None:
    """The measure that `value` is, give or take an "about" or "only"."""
    opening = list(takewhile(lambda token: token.tag != "NNP", value.tokens[:3]))
    return next((m for m in find_measures(value.tokens) if m.phrase.tokens[0] in opening), None)


def qualified(attribute: str, value_type: str) -> str:
    """Keeps a meeting's day apart from its time."""
    suffix = {"weekday": "day", "time": "time"}.get(value_type, "")
    return attribute if attribute.endswith((suffix, f"{suffix}s", "night")) else f"{attribute} {suffix}"
