"""A claim with its names resolved and the user's amendments applied."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from memcli.extract.english import base_form, is_verb
from memcli.extract.relations import HAS_PET, LIVES_WITH, RELATIONS, USES
from memcli.extract.wording import is_verb_phrase
from memcli.graph import cues
from memcli.graph.codec import decode
from memcli.graph.names import is_pet_role, is_proper
from memcli.graph.views import Support, last_day
from memcli.graph.words import (
    NAME_TYPES,
    NUMBER_TYPES,
    Words,
    content_words,
    same_value,
    theme_words,
    without_type_words,
)
from memcli.records import OWNER, Claim

BY_USER = "user"
"""The proposer of what the user stated directly."""
_COMPANY = (HAS_PET.name, LIVES_WITH.name)
_TALLIES = frozenset({"count", "number", "duration", "age"})


@dataclass(frozen=True)
class Statement:
    claim: Claim
    entity: str = OWNER
    scope: str = ""
    """Statements pair only within a scope: one for each other person, and "" for the owner and all things."""
    value_entity: str = ""
    names: tuple[str, ...] = ()
    """Keys of the names in its value."""
    space: str | None = None
    space_chosen: bool = False
    twin: str = ""
    """Shared by statements that the user declared to be duplicates."""
    confirmed: str = ""
    """When the user stated, corrected or confirmed it, in ISO form."""
    in_note: bool = False
    not_before: dt.date | None = None
    """It takes its turn no earlier than this, whatever date it gives."""

    @property
    def id(self) -> str:
        return self.claim.id

    @cached_property
    def order(self) -> tuple[dt.date, dt.datetime, int, int, str]:
        """Event time, then utterance. "In March" counts from the month's end, since whatever was still true
        on a day in March came before it."""
        claim = self.claim
        day = min(last_day(claim.when, claim.precision), claim.said.date())
        day = max(day, claim.when, self.not_before or day)
        return claim.said.date() if claim.kind == "plan" else day, *self.utterance

    @property
    def utterance(self) -> tuple[dt.datetime, int, int, str]:
        return self.claim.said, self.claim.position, self.claim.start, self.claim.id

    @property
    def anonymous(self) -> bool:
        """It is about "a friend" or "my patient", whose life the vault cannot follow."""
        return self.scope not in ("", self.entity)

    @property
    def about_someone(self) -> bool:
        """Its subject may be alive: not "my phone", which can die without it being news."""
        return (
            self.entity == OWNER
            or bool(self.scope)
            or is_proper(self.claim.subject)
            or is_pet_role(self.entity)
        )

    @property
    def is_death(self) -> bool:
        known = self.about_someone and self.entity != OWNER and not self.anonymous
        return known and self.positive and cues.tells_of_death(self.claim)

    @property
    def rests_on(self) -> set[str]:
        """The entities whose death would end it."""
        if not (self.lasting and self.positive):
            return set()
        holder = {self.entity} if self.claim.kind == "state" else set()
        return (holder | {self.value_entity} if self.claim.attribute in _COMPANY else holder) - {OWNER}

    @property
    def lasting(self) -> bool:
        return self.claim.kind in ("state", "set")

    @property
    def positive(self) -> bool:
        return self.claim.effect not in ("ends", "denies")

    @cached_property
    def begins(self) -> bool:
        """It tells of a transition: "I moved to Oslo", but also "I live in Oslo now" and "…since March"."""
        claim = self.claim
        if claim.effect != "holds" or claim.kind != "state" or claim.value_type in _TALLIES:
            return claim.effect == "begins"
        return not cues.says_still(claim) and (
            cues.says_since(claim) if claim.dated else cues.says_now(claim)
        )

    @cached_property
    def switches(self) -> bool:
        """It says that its value takes the place of something, without saying what."""
        claim = self.claim
        if claim.previous or cues.says_also(claim):
            return False
        if claim.effect == "begins":
            return cues.says_switch(claim)
        habit = claim.kind == "set" and (claim.attribute not in RELATIONS or claim.attribute == USES.name)
        return claim.effect == "holds" and habit and cues.says_now(claim)

    @cached_property
    def nouns(self) -> Words:
        """The topic without its verb, which people vary freely: "written", "finished"."""
        words = self.claim.attribute.split()
        if not is_verb_phrase(self.claim.attribute):
            return self.topic
        verb = (
            words[:2]
            if words[0] in ("has", "is") and len(words) > 1 and _is_participle(words[1])
            else words[:1]
        )
        return self.topic - theme_words(" ".join(verb)) | self.subject_words

    @property
    def measured(self) -> bool:
        return self.claim.value_type in NUMBER_TYPES

    @cached_property
    def in_table(self) -> bool:
        """It is a state of a common relation, so its slot is known without pairing."""
        relation = RELATIONS.get(self.claim.attribute)
        if relation is None or (relation.entity and self.measured):  # "I drive every day" names no car.
            return False
        return relation.kind == self.claim.kind == "state"

    @property
    def home(self) -> str:
        """Its slot, unless it is bonded to another statement."""
        return f"{self.scope or self.entity}|{self.claim.attribute}" if self.in_table else self.id

    @property
    def refrain(self) -> str | None:
        """The same for all plain statements of one value of an open slot or a set."""
        claim = self.claim
        plain = claim.effect == "holds" and not (claim.previous or self.begins or self.switches or self.twin)
        if not plain or not self.lasting or self.in_table or (self.measured and not self.measure):
            return None
        said = (claim.kind, claim.attribute, claim.value, cues.purpose(claim) if self.measured else "")
        return "|".join((self.scope or self.entity, *said)).casefold()

    @cached_property
    def subject_words(self) -> Words:
        return theme_words(self.claim.subject) if self.entity != OWNER and not self.scope else frozenset()

    @cached_property
    def topic(self) -> Words:
        """What it is about, apart from its value."""
        return self.subject_words | without_type_words(theme_words(self.claim.attribute))

    @cached_property
    def value_words(self) -> Words:
        return theme_words(self.claim.value)

    @cached_property
    def context(self) -> Words:
        return self.topic | self.value_words | theme_words(self.claim.quote)

    @cached_property
    def measure(self) -> Words:
        """The topic, with the things counted if the value is a count."""
        counted = self.claim.value_type in ("count", "number")
        return self.topic | without_type_words(self.value_words) if counted else self.topic

    @cached_property
    def gist(self) -> Words:
        """What happened, or what is planned."""
        if self.claim.kind == "plan":
            return self.value_words or content_words(self.claim.value)
        return self.value_words | theme_words(self.claim.attribute)

    @property
    def family(self) -> str:
        """Only values of one family can replace each other."""
        value_type = self.claim.value_type
        if value_type in NUMBER_TYPES:
            return "number"
        return "name" if value_type in NAME_TYPES or value_type == "location" else value_type

    @property
    def sought(self) -> str | None:
        """The value that it says is over."""
        return self.claim.value if self.claim.effect == "ends" else self.claim.previous

    @property
    def support(self) -> Support:
        c = self.claim
        return Support(
            c.id, c.conversation, c.turn, c.start, c.end, c.quote, c.said, c.learned, c.proposer, c.position
        )

    def repeats(self, other: Statement) -> bool:
        """Whether both give the same value."""
        if (self.twin and self.twin == other.twin) or (
            self.value_entity and self.value_entity == other.value_entity
        ):
            return True
        return same_value(self.claim.value, other.claim.value, self.measured and other.measured)

    def has_value(self, value: str) -> bool:
        return same_value(self.claim.value, value)

    def beside(self, other: Statement) -> bool:
        """Whether both were said in one conversation on one day."""
        one, two = self.claim, other.claim
        return one.conversation == two.conversation != "" and one.said.date() == two.said.date()


Similarity = Callable[[Statement, Statement], float | None]
"""The cosine between two statements' sentences, or `None` without an embedder."""


@lru_cache(maxsize=10_000)
def read_statement(text: str) -> Statement:
    return decode(Statement, text)


def _is_participle(word: str) -> bool:
    return is_verb(word) and base_form(word) != word and not word.endswith("s")
