"""One clause, with all that the rules ask about it and the means to propose a fact from it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile, zip_longest

from memcli.extract import relations
from memcli.extract.clauses import Clause
from memcli.extract.english import ARTICLES, NOW, PARTICLES, WEEKDAYS, past_form, word_set
from memcli.extract.measures import Measure, find_measures, value_type_of
from memcli.extract.people import PASSING, People, Referent
from memcli.extract.phrases import Phrase, parts_after_verb
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.extract.relations import Relation, match_relation
from memcli.extract.senses import ENTITY_OF_SENSE, Senses, listed_noun, listed_verb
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
DEVICES = word_set("vehicle phone computer")
"""The senses of things that people mostly have one of, so that a new one replaces the old."""
RECORDS = word_set("best record pb pr score goal target pace")
DOSE = re.compile(r"(?:mg|mcg|µg|iu|units|(?:micro|milli)grams?)$", re.IGNORECASE)

_DOSAGE = word_set("dose dosage of daily prescription medication meds")
_PROVIDED = tuple(
    "broadband internet wifi account savings mortgage insurance insurer energy electricity provider supplier "
    "contractor vendor carrier agency client auditor daycare".split()
)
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
        cls, sentence: Sentence, words: Sequence[Token], people: People, senses: Senses
    ) -> Statement:
        """Words without a verb, read as if they followed "I am"."""
        verb = Token("", "am", words[0].start, words[0].start, "VBP")
        return cls(sentence, Clause([verb], rest=list(words)), people.speaker, people, senses)

    @property
    def speaker(self) -> str:
        return self.sentence.speaker

    @property
    def verb(self) -> str:
        return self.clause.verb

    @property
    def past_verb(self) -> str:
        said = self.clause.main.word
        return said if said.endswith("ed") else past_form(self.verb)

    @property
    def participle(self) -> str:
        said = self.clause.main.word
        return said if said.endswith("ed") else past_form(self.verb, participle=True)

    @cached_property
    def particle(self) -> str:
        """The "up" of "gave up" and of "gave it up"."""
        rest = self.clause.rest
        if [token.word for token in rest[:2]] == ["up", "to"] and self.verb in ("see", "have", "read", "use"):
            return ""
        for token, following in zip_longest(rest[:5], rest[1:6]):
            belongs = token.tag == "RP" or listed_verb(f"{self.verb} {token.word}")
            closes = following is None or following.date or following.tag in ("IN", "TO", ".", "CC", "RB")
            if belongs and (token is rest[0] or (token.word in PARTICLES and closes)):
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
        return first if first.preposition in ("", "of") else Phrase()

    @cached_property
    def implied_object(self) -> Phrase:
        """The noun that "it" stands for, or the one before "which I bought"."""
        if self.object.words in (["it"], ["them"]):
            return self.people.belonging_before(self.object.tokens[0])
        return Phrase() if self.object or self.clause.passive else self.clause.gap

    def after(self, *prepositions: str, dates: bool = False) -> Phrase:
        """The first phrase that one of these prepositions introduces."""
        for part in self.parts:
            introductions = {part.preposition, part.preposition.rpartition(" ")[2]}
            if introductions & set(prepositions) and (dates or not part.is_date):
                return part
        return Phrase()

    def words_after_verb(self, first: Phrase | None = None, *, short: bool = False) -> Phrase:
        """The object and what qualifies it, without dates. With `first`, from that part onward."""
        kept: list[Phrase] = []
        for part in self.parts[self.parts.index(first) if first else 0 :]:
            purpose = part.tokens[0].tag in ("VB", "VBG") and part.preposition
            too_long = sum(len(other.tokens) + 1 for other in (*kept, part)) > _LONGEST_VALUE
            if kept and (
                part.is_date or purpose or too_long or part.is_vague or (short and not part.has_name)
            ):
                break
            kept += [] if part.is_date else [part]
        if not kept:
            return Phrase()
        rest = self.clause.rest
        tokens = rest[rest.index(kept[0].tokens[0]) : rest.index(kept[-1].tokens[-1]) + 1]
        if tokens[-1].tag == "VBN" and len(kept) > 1 and kept[-1] is not self.parts[-1]:
            tokens.pop()  # It opened a phrase that was cut: "with a concert surrounded [by…]".
        return Phrase.of(tokens[: _LONGEST_VALUE + 4], kept[0].preposition)

    @cached_property
    def measures(self) -> list[Measure]:
        pause = self.aside.tokens[0].start if self.aside else len(self.sentence.text)
        return [found for found in find_measures(self.clause.rest) if found.phrase.tokens[0].start < pause]

    @cached_property
    def topic(self) -> str | None:
        return self.senses.space([self.sentence.text])

    @property
    def is_of_someone(self) -> bool:
        """Whether the subject is a person, or a name that may be one."""
        return self.subject is not None and self.subject.kind != "thing"

    @property
    def is_about_now(self) -> bool:
        """Whether it sets the present against the past, as "now" and "since May" do."""
        since = any(token.date and token.date.relation == "since" for token in self.clause.tokens)
        return since or bool(NOW & self.clause.words)

    @property
    def is_dated(self) -> bool:
        return any(token.date for token in self.clause.tokens)

    @property
    def is_ahead(self) -> bool:
        """Whether it names one day that is still to come."""
        tokens = (*self.clause.lead, *(token for part in self.parts for token in part.tokens))
        starts = (
            token.date.anchor.start for token in tokens if token.date and token.date.relation != "until"
        )
        ahead = any(start and start > self.sentence.said.date() for start in starts)
        return ahead and not any(measure.type == "weekday" for measure in self.measures)

    @property
    def is_current(self) -> bool:
        """Whether it speaks of how things stand, and not of something over and done."""
        clause = self.clause
        continuing = clause.tense == "perfect" and (clause.progressive or clause.verb == "be")
        return (
            clause.tense == "present"
            or continuing
            or bool({"begins", "ends", "used to"} & set(clause.phases))
        )

    @property
    def is_habitual(self) -> bool:
        """Current, and not merely going on as it is said."""
        clause = self.clause
        going_on = clause.progressive and clause.tense == "present" and not clause.phases
        return self.is_current and (not going_on or self.is_about_now or clause.no_longer)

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

    def is_personal(self, benefit: float = 0.0) -> bool:
        return self.senses.is_personal(self.sentence.text, benefit)

    def noun_sense(self, phrase: Phrase) -> str:
        return self.senses.noun(phrase)

    def is_place(self, phrase: Phrase) -> bool:
        sense = self.noun_sense(phrase)
        tagged_so = phrase.is_name and phrase.core.tokens[-1].entity == "place"
        return sense in ("place", "dwelling") or (tagged_so and sense not in ("company", "software", "bank"))

    def is_concrete(self, phrase: Phrase) -> bool:
        """Whether it means something outside its conversation, unlike "those" or "a good idea"."""
        return not phrase.core.is_vague and self.noun_sense(phrase) != "talk"

    def slot(self, phrase: Phrase) -> Slot | None:
        """Reads "my rent", "Ann's rent", "the Apollo budget" and "the budget for Apollo"."""
        owner, rest = self.people.owner(phrase)
        noun = rest.core
        compound = sum(token.is_noun for token in noun.tokens) > 1
        if (
            not owner
            or noun.is_vague
            or noun.first in ARTICLES | {"each", "every"}
            or (listed_noun(noun.head) == "talk" and not compound)
        ):
            return None
        subject, words = owner.name, list(noun.tokens)
        qualifier = Phrase(rest.tokens[len(words) + 1 :]).core
        name = list(takewhile(lambda token: token.tag == "NNP", words))
        if qualifier and qualifier.bare.tokens[0].tag == "NNP" and not phrase.is_own:
            subject = qualifier.bare.text
        elif not qualifier.is_vague and not qualifier.is_date:
            words += [token for token in rest.tokens[len(words) :][:6] if token.tag not in ("DT", "PRP$")]
        elif phrase.first == "the" and 0 < len(name) < len(words):
            subject, words = Phrase.of(name).text, words[len(name) :]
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
        kind = kind or (relation.kind if relation else "state")
        effect = effect or self.effect
        old_news = self.clause.opener in ("since", "when", "after") and not self.is_dated
        start, end = self.clause.group[0].start, (self.clause.rest or self.clause.group)[-1].end
        return Proposal(
            turn=self.sentence.turn.id,
            quote=self.sentence.text[start:end],
            start=self.sentence.start + start,
            subject=subject or (self.subject.name if self.subject else self.speaker),
            attribute=relation.name if relation else str(attribute),
            value=value if isinstance(value, str) else _value_text(value),
            kind=kind,
            effect="holds" if effect == "begins" and kind == "set" and old_news else effect,
            previous=_value_text(previous) if previous else None,
            value_type=value_type or ("text" if isinstance(value, str) else self._type_of(value, relation)),
        )

    def fill(
        self, slot: Slot, value: Phrase, *, effect: Effect | None = None, previous: Phrase | None = None
    ) -> Proposal:
        """A value for a slot, which is a common relation if its name says so and the value is no measure."""
        if slot.attribute != "address" and (measure := leading_measure(value)):
            return self.fill_measure(slot, measure, effect=effect, previous=previous)
        relation = match_relation(slot.attribute)
        attribute: Relation | str = relation if relation and relation.kind == "state" else slot.attribute
        provides = (
            value.is_name and slot.attribute.endswith(_PROVIDED) and not self.people.is_person(value.bare)
        )
        value_type = "organisation" if provides else None
        if value.is_date:
            value_type = "weekday" if len(value.tokens) == 1 and value.first in WEEKDAYS else "date"
            attribute = qualified(slot.attribute, value_type)
        return self.propose(
            attribute, value, effect=effect, previous=previous, value_type=value_type, subject=slot.owner
        )

    def fill_measure(
        self, slot: Slot, measure: Measure, *, effect: Effect | None = None, previous: Phrase | None = None
    ) -> Proposal:
        words = slot.attribute.split()
        is_race_time = ":" in measure.text and RECORDS & set(map(str.lower, words))
        value_type = "duration" if is_race_time else value_type_of(measure)
        attribute = qualified(slot.attribute, value_type)
        if DOSE.search(measure.text) and (medicine := [word for word in words if word not in _DOSAGE]):
            attribute = f"takes {' '.join(medicine)}"
        old = leading_measure(previous) if previous else None
        previous = old.phrase if old else previous
        return self.propose(
            attribute,
            measure.text,
            effect=effect,
            previous=previous,
            value_type=value_type,
            subject=slot.owner,
        )

    def _type_of(self, value: Phrase, relation: Relation | None) -> str:
        if not value.is_name:
            return "text"
        if relation and relation.entity:
            return relation.entity
        if len(value.bare.core.tokens) > 1 and self.people.is_person(value.bare.core):
            return "person"
        return ENTITY_OF_SENSE.get(self.noun_sense(value), "name")


def _value_text(value: Phrase) -> str:
    opens_name = value.bare.tokens[:1] and value.bare.tokens[0].tag == "NNP" and value.bare.text[0].isalpha()
    text = (value.bare if value.first in ARTICLES and opens_name else value).text
    return text + '"' * (value.words.count('"') % 2)


def attribute_words(tokens: Sequence[Token]) -> str:
    """A noun phrase as the name of a slot: lower case but for names, and without "new" or "current"."""
    kept = [
        token.text if token.tag == "NNP" else token.word
        for token, following in zip_longest(tokens, tokens[1:])
        if token.tag != "." and (token.word not in PASSING or (following and following.word == "account"))
    ]
    return " ".join(kept).replace(" 's", "'s")


def leading_measure(value: Phrase) -> Measure | None:
    """The measure that `value` is, give or take an "about" or "only"."""
    opening = list(takewhile(lambda token: token.tag != "NNP", value.tokens[:3]))
    return next((found for found in find_measures(value.tokens) if found.phrase.tokens[0] in opening), None)


def qualified(attribute: str, value_type: str) -> str:
    """Keeps a meeting's day apart from its time."""
    suffix = {"weekday": "day", "time": "time"}.get(value_type, "")
    return attribute if attribute.endswith((suffix, f"{suffix}s", "night")) else f"{attribute} {suffix}"
