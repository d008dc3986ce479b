"""What a proposer hands to the verifier, and what it gets back when the verifier says no."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from memcli.records import ClaimKind, Effect

RULES = "rules"
SPOTTER = "spotter"
EMBEDDED = (RULES, SPOTTER)
"""The proposers that need no language model."""

Reason = Literal["speaker", "quote", "subject", "value", "polarity", "mood"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A fact that rules or a language model believe a turn to state."""

    turn: str
    """The turn's id."""
    quote: str
    """Words of that turn. The claim quotes the whole sentence around them."""
    subject: str
    """A name, a role, or any word for the speaker ("I", "me", "user")."""
    attribute: str
    """Any relation name; a common one is mapped onto the table."""
    value: str
    kind: ClaimKind = "state"
    effect: Effect = "holds"
    previous: str | None = None
    value_type: str | None = None
    """Worked out from the value when it is not given."""
    proposer: str = RULES
    start: int | None = None
    """Where `quote` begins in the turn, if the proposer knows."""


@dataclass(frozen=True, slots=True)
class Rejection:
    proposal: Proposal
    reason: Reason
    """The check that failed."""
