"""Adds each sample export to a vault of its own and checks what was stored against `expected.json`.

    python -m benchmarks.imports DATA

DATA is searched for `expected.json` files. Each lists, for the files beside it, the conversations with
their titles, dates, the phrases that each speaker must have, and the phrases that must not be stored.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import memo
from memcli import Memory
from memcli.records import Conversation


def squeezed(text: str) -> str:
    return " ".join(text.split())


def differences(conversation: Conversation, expected: dict[str, Any]) -> Iterator[str]:
    if expected["title"] and conversation.title != expected["title"]:
        yield f"title is {conversation.title!r}, not {expected['title']!r}"
    if expected["date"] and conversation.date.isoformat() != expected["date"]:
        yield f"date is {conversation.date}, not {expected['date']}"
    for phrase in expected["must_contain"]:
        speaker = "user" if phrase["role"] == "note" else phrase["role"]
        said = (squeezed(turn.text) for turn in conversation.turns if turn.speaker == speaker)
        if not any(squeezed(phrase["text"]) in text for text in said):
            yield f"{speaker} does not say {phrase['text']!r}"


def faults(conversations: list[Conversation], expected: dict[str, Any]) -> Iterator[str]:
    if len(conversations) != expected["conversation_count"]:
        yield f"{len(conversations)} conversations, not {expected['conversation_count']}"
    stored = squeezed(" ".join(" ".join([c.title, *(turn.text for turn in c.turns)]) for c in conversations))
    for wanted in expected["conversations"]:
        yield from min((list(differences(c, wanted)) for c in conversations), key=len, default=[])
        yield from (f"{text!r} was stored" for text in wanted["must_not_contain"] if squeezed(text) in stored)


def check(file: Path, expected: dict[str, Any], vault: Path) -> list[str]:
    with Memory.create(vault) as memory:
        found = memory.add(file).problems
        found += faults(list(memory.conversations()), expected)
        again = memory.add(file)
    if again.added or again.updated:
        found.append("adding it again changed the vault")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    listings = sorted(parser.parse_args().data.rglob("expected.json"))
    if not listings:
        parser.error("DATA holds no expected.json")
    os.environ.update(TZ="UTC", MEM_MODEL="none")
    time.tzset()
    memo.install()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for listing in listings:
            for name, expected in json.loads(listing.read_text("utf-8"))["files"].items():
                found = check(listing.parent / name, expected, Path(scratch, str(len(results))))
                results.append(not found)
                print(f"{'FAIL' if found else 'ok':4}  {listing.parent.name}/{name}", *found, sep="\n      ")
    print(f"{sum(results)} of {len(results)} files pass")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
