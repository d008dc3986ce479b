"""Scores changes, traps and questions on story folders (sessions/ and truth.json).

python -m benchmarks.story examples/story benchmarks/stories/* [--failures] [--no-questions]
"""

from __future__ import annotations

import argparse
import datetime as dt
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import memo
from memcli import Answer, Change, Memory
from memcli.errors import NotFoundError

Mark = tuple[str, bool, str]
"""What is counted, whether this one counts, and what to say if that is a failure."""


def cites(change: Change, quote: str) -> bool:
    """Whether the change's first source is the sentence that holds `quote`."""
    said, quote = (" ".join(text.casefold().split()) for text in (change.sources[0].text, quote))
    return quote in said or said.rstrip(".!") in quote


def holds(value: str | None, accepted: list[str]) -> bool:
    if not accepted:
        return not value
    return any(word.casefold() in (value or "").casefold() for word in accepted)


def mark_changes(changes: list[Change], truth: dict[str, Any]) -> Iterator[Mark]:
    for wanted in truth["changes"]:
        citing = [change for change in changes if cites(change, wanted["quote"])]
        paired = [c for c in citing if holds(c.before, wanted["old"]) and holds(c.after, wanted["new"])]
        found = f"{wanted['quote']!r} {wanted['old']} -> {wanted['new']}"
        yield "listed", bool(citing), found
        yield "paired", bool(paired), f"{found}: {[(c.before, c.after) for c in citing]}" if citing else ""
        dated = any(change.date.isoformat().startswith(wanted["date"]) for change in citing)
        yield "dated", dated, f"{wanted['date']}: {citing[0].date} {citing[0].text}" if citing else ""
    for trap in truth["not_changes"]:
        fallen = [change.text for change in changes if cites(change, trap["quote"])]
        yield "traps avoided", not fallen, f"{trap['why']}: {trap['quote']!r} {fallen}"
    for change in changes:
        expected = any(cites(change, wanted["quote"]) for wanted in truth["changes"])
        yield "changes expected", expected, f"{change.text} <- {change.sources[0].text!r}"


def is_right(answer: Answer, question: dict[str, Any]) -> bool:
    if not question["accept"]:
        return answer.abstained
    value = (answer.value or "").casefold()
    rejected = any(
        re.search(rf"(?<!\w){re.escape(word.casefold())}(?!\w)", value) for word in question["reject"]
    )
    return holds(value, question["accept"]) and not rejected


def mark_questions(memory: Memory, truth: dict[str, Any]) -> Iterator[Mark]:
    for question in truth["questions"]:
        answer = memory.ask(question["question"], today=dt.date.fromisoformat(truth["today"]))
        said = f"{question['question']} {question['accept']}: {answer.value!r}"
        yield "right" if question["accept"] else "refused", is_right(answer, question), said


def mark_names(memory: Memory, truth: dict[str, Any]) -> Iterator[Mark]:
    def key(name: str) -> str | None:
        try:
            return memory.entity(name, limit=1).entity.key
        except NotFoundError:
            return None

    for names in truth.get("same", []):
        keys = {key(name) for name in names}
        yield "same", len(keys) == 1 and None not in keys, f"{names}: {keys}"
    for names in truth.get("different", []):
        known = list(filter(None, map(key, names)))
        yield "different", len(set(known)) == len(known), str(names)


def score(folder: Path, *, questions: bool) -> list[Mark]:
    truth = json.loads((folder / "truth.json").read_bytes())
    with tempfile.TemporaryDirectory() as work, Memory.create(Path(work), owner=truth.get("owner")) as memory:
        memory.add(folder / "sessions")
        changes = memory.changes(dt.date.fromisoformat(truth["since"]))
        marks = [*mark_changes(changes, truth), *mark_names(memory, truth)]
        return marks + list(mark_questions(memory, truth) if questions else ())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stories", type=Path, nargs="+")
    parser.add_argument("--failures", action="store_true", help="list what went wrong, quoting the story")
    parser.add_argument("--no-questions", action="store_true")
    arguments = parser.parse_args()
    memo.install()
    for folder in filter(Path.is_dir, arguments.stories):
        marks = score(folder, questions=not arguments.no_questions)
        totals, good = Counter(m[0] for m in marks), Counter(m[0] for m in marks if m[1])
        print(f"{folder}: " + ", ".join(f"{name} {good[name]}/{total}" for name, total in totals.items()))
        for name, counted, detail in marks:
            if arguments.failures and detail and not counted:
                print(f"  not {name}: {detail}")


if __name__ == "__main__":
    main()
