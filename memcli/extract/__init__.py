"""Turns what people said into verified claims, mentions and an area of life.

Queries import this package for its relations and wording, so the grammar is loaded only when it is used.
"""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

from memcli.extract.proposal import Proposal, Rejection
from memcli.models import Models
from memcli.records import Claim, Conversation, Extraction, Turn

if TYPE_CHECKING:
    from memcli.extract.verifier import Verifier

__all__ = ["Proposal", "Rejection", "extract", "extractor_version", "space_of", "verify", "worth_reading"]

_RULES = 1
_last_verified: tuple[Conversation, dt.datetime, Verifier] | None = None


def extractor_version(models: Models) -> str:
    """Changes when the same conversation might give other claims."""
    return f"rules-{_RULES}+embedder" if models.embedder else f"rules-{_RULES}"


def extract(conversation: Conversation, models: Models, *, learned: dt.datetime) -> Extraction:
    from memcli.extract.pipeline import claims_and_mentions

    claims, mentions, space = claims_and_mentions(conversation, models, learned)
    return Extraction(
        conversation.id, conversation.digest(), claims, mentions, space, extractor_version(models)
    )


def verify(proposal: Proposal, conversation: Conversation, *, learned: dt.datetime) -> Claim | Rejection:
    """Checks a proposal against the words that it cites, resolves its date and maps its relation."""
    from memcli.extract.reading import read
    from memcli.extract.verifier import Verifier

    global _last_verified  # A model makes many proposals about one conversation, which is parsed once.
    last = _last_verified
    if last is None or last[0] is not conversation or last[1] != learned:
        last = _last_verified = conversation, learned, Verifier(conversation, read(conversation), learned)
    return last[2].verify(proposal)


def worth_reading(conversation: Conversation, models: Models) -> list[tuple[Turn, int, int]]:
    """The sentences that may state something, as spans of their turns, for a language model to read."""
    from memcli.extract.pipeline import promising

    return [(sentence.turn, sentence.start, sentence.end) for sentence in promising(conversation, models)]


def space_of(sentence: str, models: Models) -> str | None:
    """The area of life that one sentence is plainly about, if any. A claim's quote costs no new embedding."""
    from memcli.extract.senses import Senses

    return Senses(models).space([sentence], plainly=True)
