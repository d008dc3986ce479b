"""EngramaBench's registry: does each entity that the conversations name get exactly one page?

python -m benchmarks.entities DATA [--failures]

An entry counts as named when a user's turn holds its name or a capitalised alias. Entries that are values
("$29/month") are not entities and are reported apart. A page belongs to an entry when its name or one of its
aliases is the entry's name or one of its aliases.
"""

from __future__ import annotations

import argparse
import re
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks import memo
from benchmarks.datasets import Case, engramabench
from benchmarks.vaults import write_sessions
from memcli import Memory
from memcli.graph import Entity


def plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return " ".join(word for word in re.findall(r"\w+", letters) if word != "the")


def names_of(entry: dict[str, Any]) -> list[str]:
    return [entry["canonical_name"], *entry["aliases"]]


def is_named(entry: dict[str, Any], case: Case) -> bool:
    said = (m["content"] for session in case.sessions for m in session.messages if m["role"] == "user")
    text = f" {plain(' '.join(said))} "
    names = [entry["canonical_name"], *(alias for alias in entry["aliases"] if not alias.islower())]
    return any(f" {plain(name)} " in text for name in names)


def pages_of(entry: dict[str, Any], pages: list[Entity]) -> list[str]:
    wanted = set(map(plain, names_of(entry)))
    return [page.name for page in pages if wanted & set(map(plain, (page.name, *page.aliases)))]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--failures", action="store_true", help="list the entries without exactly one page")
    arguments = parser.parse_args()
    memo.install()
    counts: Counter[str] = Counter()
    for case in engramabench(arguments.data):
        with tempfile.TemporaryDirectory() as work, Memory.create(Path(work) / "vault", case.owner) as memory:
            memory.add(write_sessions(Path(work) / "sessions.jsonl", case.sessions))
            pages = [memory.entity("me", limit=1).entity, *memory.entities()]
        named = [entry for entry in case.questions[0].labels["entities"] if is_named(entry, case)]
        entries = [entry for entry in named if entry["type"] != "metric_value"]
        found = {entry["canonical_name"]: pages_of(entry, pages) for entry in entries}
        shared = Counter(page for own in found.values() for page in own)
        counts.update(
            named=len(entries),
            values=len(named) - len(entries),
            single=sum(len(own) == 1 for own in found.values()),
            merged=sum(count > 1 for count in shared.values()),
            pages=len(pages),
        )
        for name, own in found.items():
            if arguments.failures and (len(own) != 1 or shared[own[0]] > 1):
                print(f"{case.id}: {name}: {own}")
    single, total = counts["single"], counts["named"]
    print(f"exactly one page: {single} of {total} ({single / total:.0%})")
    print(f"pages that merge two entries: {counts['merged']}")
    print(f"pages in all: {counts['pages']}; values left out: {counts['values']}")


if __name__ == "__main__":
    main()
