import datetime as dt

import pytest

from memcli.extract import extract
from memcli.records import Conversation, Turn

SAID = dt.date(2026, 3, 18)  # A Wednesday.
LEARNED = dt.datetime(2026, 7, 1)


def conversation_of(*turns, kind="chat"):
    """A turn is the user's text, or a (speaker, text) pair."""
    made = []
    for number, turn in enumerate(turns):
        speaker, text = ("user", turn) if isinstance(turn, str) else turn
        made.append(
            Turn(speaker, text, speaker if speaker in ("user", "assistant") else "person", id=f"t{number}")
        )
    return Conversation("chat.md", "Chat", SAID, made, id="c1", kind=kind)


@pytest.fixture
def chat():
    return conversation_of


@pytest.fixture
def read(models):
    def read(*turns, kind="chat", using=models):
        return extract(conversation_of(*turns, kind=kind), using, learned=LEARNED)

    return read


@pytest.fixture
def facts(read):
    """The claims as "subject | attribute | value", with any effect and former value after them."""

    def facts(*turns, **options):
        return [
            f"{claim.subject} | {claim.attribute} | {claim.value}"
            + ("" if claim.effect == "holds" else f" ({claim.effect})")
            + (f" was {claim.previous}" if claim.previous else "")
            for claim in read(*turns, **options).claims
        ]

    return facts
