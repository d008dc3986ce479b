"""Turns what people said into verified claims, mentions and an area of life."""

from __future__ import annotations

import datetime as dt

from memcli.extract.proposal import Proposal, Rejection
from memcli.models import Models
from memcli.records import Claim, Conversation, Extraction, Turn

__all__ = ["Proposal", "Rejection", "extract", "extractor_version", "verify", "worth_reading"]


def extractor_version(models: Models) -> str:
    return "rules-0"


def extract(conversation: Conversation, models: Models, *, learned: dt.datetime) -> Extraction:
    return Extraction(conversation.id, conversation.digest(), extractor=extractor_version(models))


def verify(proposal: Proposal, conversation: Conversation, *, learned: dt.datetime) -> Claim | Rejection:
    return Rejection(proposal, "quote")


def worth_reading(conversation: Conversation, models: Models) -> list[tuple[Turn, int, int]]:
    return []
