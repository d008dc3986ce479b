"""Reads the labelled sentences of tools/examples.

python -m tools.labelled FILE…    # lists the lines that break the format, and counts the rest
"""

from __future__ import annotations

import re
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from memcli.models.spotter import SLOTS, STATUSES
from memcli.sentences import Span


@dataclass(frozen=True)
class Label:
    subject: Span | None
    slot: str
    label: Span | None
    value: Span
    status: str


@dataclass(frozen=True)
class Example:
    text: str
    facts: list[Label]

    def with_words(self, span: Span, words: str) -> Example:
        """The sentence with other words in place of `span`."""
        growth = len(words) - (span[1] - span[0])

        def moved(other: Span | None) -> Span | None:
            return other and tuple(offset + growth * (offset >= span[1]) for offset in other)

        facts = [
            Label(moved(each.subject), each.slot, moved(each.label), moved(each.value), each.status)
            for each in self.facts
        ]
        return Example(self.text[: span[0]] + words + self.text[span[1] :], facts)

    def followed_by(self, joint: str, other: Example) -> Example:
        """One sentence out of two."""
        opening = self.text.rstrip(".!") + joint
        later = other.with_words((0, 0), opening)
        return Example(later.text, [*self.facts, *later.facts])


def parse(line: str) -> Example:
    text, *facts = (part.strip() for part in line.split("||"))
    return Example(text, [_label(text, fact) for fact in facts])


def _label(text: str, fact: str) -> Label:
    subject, slot, label, value, status = (field.strip() for field in fact.split("|"))
    if slot not in SLOTS or status not in STATUSES:
        raise ValueError(f"unknown slot or status: {slot}, {status}")
    if slot == "other" and label == "-":
        raise ValueError("`other` needs a label")
    place = _find(text, value, 0)
    return Label(
        None if subject == "me" else _find(text, subject, place[0]),
        slot,
        _find(text, label, place[0]) if label != "-" and slot in ("other", "dose") else None,
        place,
        status,
    )


def _find(text: str, words: str, near: int) -> Span:
    spans = [match.span() for match in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)]
    if not words or not spans:
        raise ValueError(f"not whole words of the sentence: {words!r}")
    return min(spans, key=lambda span: abs(span[0] - near))


def read(path: Path) -> list[Example]:
    examples = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            examples += [parse(line)] if line.strip() else []
        except ValueError as error:
            print(f"{path}:{number}: {error}", file=sys.stderr)
    return examples


def read_all() -> list[Example]:
    return [each for path in sorted(Path(__file__).parent.glob("examples/*.txt")) for each in read(path)]


def is_held_out(example: Example) -> bool:
    """One sentence in 25 is fitted on by nothing."""
    return not zlib.crc32(example.text.encode()) % 25


if __name__ == "__main__":
    found = [example for name in sys.argv[1:] for example in read(Path(name))]
    facts = [fact for example in found for fact in example.facts]
    print(f"{len(found)} sentences, {sum(not example.facts for example in found)} with no fact")
    print(dict(Counter(fact.status for fact in facts)), dict(Counter(fact.slot for fact in facts)))
