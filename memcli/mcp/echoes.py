"""Tells when an assistant hands back what it recalled. Dated today, it would outrank whatever replaced it."""

import re

from memcli.mcp.results import Stored
from memcli.memory import Memory
from memcli.recalled import recalled_spans
from memcli.sentences import sentences

_BRIEFING_LINE = re.compile(r"\((?:said|since) \d{4}[-\d]*\)|^- .* \[\d+\]$", re.MULTILINE)
_FEWEST_WORDS = 3
"""A shorter sentence, such as "Thank you.", is said again without being recalled."""
_MOST_SENTENCES = 50


def refusal(memory: Memory, text: str) -> Stored | None:
    """Why `text` is not to be stored, if it is not."""
    if recalled_spans(text) or _BRIEFING_LINE.search(text):
        return Stored(
            False, "Not stored: this was recalled from the memory. Send only what is new.", None, []
        )
    parts = [part for part in sentences(text) if len(part.split()) >= _FEWEST_WORDS]
    for part in dict.fromkeys([text, *parts[:_MOST_SENTENCES]]):
        words = _plain(part)
        for hit in memory.search(part, 20, speaker="user", keywords_only=True):
            if f" {words} " in f" {_plain(hit.text)} ":
                message = (
                    f"Not stored: the user already said “{part}” on {hit.date}. Send the rest without it. "
                    "If it has become true again, say so, and since when."
                )
                return Stored(False, message, hit.path, [])
    return None


def _plain(text: str) -> str:
    return " ".join("".join(c if c.isalnum() else " " for c in text.casefold()).split())
