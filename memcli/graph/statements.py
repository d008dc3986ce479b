"""A claim with its names resolved and the user's amendments applied."""

from __future__ import annotations

import datetime as dt
import re
from dataclasses import dataclass
from functools import cached_property

from memcli.extract.relations import RELATIONS
from memcli.graph.views import Support, last_day
from memcli.graph.words import NUMBER_TYPES, Words, same_value, theme_words, without_type_words
from memcli.records import OWNER, Claim

BY_USER = "user"
"""The proposer of what the user stated directly."""
_SWITCH = re.compile(r"(?i)\b(switch|swap|chang|migrat|upgrad|downgrad|transferr|replac|trad)\w*|\binstead\b")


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
    def lasting(self) -> bool:
        return self.claim.kind in ("state", "set")

    @property
    def positive(self) -> bool:
        return self.claim.effect not in ("ends", "denies")

    @cached_property
    def switches(self) -> bool:
        """It says that its value takes the place of something, without saying what."""
        claim = self.claim
        return claim.effect == "begins" and not claim.previous and _SWITCH.search(claim.quote) is not None

    @property
    def measured(self) -> bool:
        return self.claim.value_type in NUMBER_TYPES

    @property
    def in_table(self) -> bool:
        """It is a state of a common relation, so its slot is known without pairing."""
        relation = RELATIONS.get(self.claim.attribute)
        return relation is not None and relation.kind == self.claim.kind == "state"

    @property
    def home(self) -> str:
        """Its slot, unless it is bonded to another statement."""
        return f"{self.scope or self.entity}|{self.claim.attribute}" if self.in_table else self.id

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
