"""Looks for a later value than the last one known, in words that the question does not share.

Extraction misses some changes, and "they now pay me 600 a day" does not look like "what is my rate?". It
does look like the sentence that it replaces.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.quantities import RATE, Quantity
from memcli.answer.statements import Statement
from memcli.answer.values import Value
from memcli.terms import FUNCTION_WORDS, terms

_PASSAGES = 12
_READ = 3
_SURE_MARGIN = 3.0
_ALIKE, _VERY_ALIKE = 0.35, 0.8
_ON_TOPIC = 0.6
_MOST_RATIO = 3
_NOW = re.compile(r"\b(?:now|currently|these days|up to|down to)\b", re.IGNORECASE)
_REPLACING = re.compile(r"\b(?:from|for|to|with|replac\w+|instead|now)\b", re.IGNORECASE)


def successors(inquiry: Inquiry, last: Value) -> list[Value]:
    """Oldest first. What the user has confirmed by hand is replaced only through the graph."""
    if not last.source.path or (last.fact and last.fact.confirmed):
        return []
    plan = inquiry.plan
    about = replace(
        plan,
        topic=f"{' '.join(word.text for word in plan.words)} {last.text} {last.source.text}",
        period=None,
    )
    later = [
        statement
        for passage in inquiry.search(about, _PASSAGES, roles=PEOPLE, depth=0)
        if passage.hit.speaker == last.source.speaker
        and inquiry.time_of(passage.hit) > inquiry.time_of(last.source)
        for statement in passage.statements
        if statement.is_evidence and statement.day >= last.day
    ]
    quantity = last.quantity
    found = _restated(inquiry, last, quantity, later) if quantity else _replaced(inquiry, last, later)
    return sorted(found, key=lambda value: (value.day, inquiry.time_of(value.source)))[-1:]


def value_of(statement: Statement, text: str) -> Value:
    phrase = next((each for each in statement.event_dates if statement.day <= statement.said), None)
    if not phrase:
        return Value(text, statement.hit, statement.said)
    return Value(text, statement.hit, statement.day, True, phrase.anchor.precision)


def _restated(inquiry: Inquiry, last: Value, old: Quantity, later: Sequence[Statement]) -> Iterator[Value]:
    """Another figure in the same unit, in a sentence about the same thing."""
    embedder = inquiry.models.embedder
    words = [word for word in inquiry.plan.words if word.part != "verb"]
    old_coverage = inquiry.coverage(words, terms(last.source.text))
    for statement in later:
        figures = [each for each in statement.quantities if _could_replace(statement, each, old)]
        if not figures or not embedder:
            continue
        before, after = embedder.embed([last.source.text, statement.text])
        on_topic = inquiry.coverage(words, statement.passage.terms) >= max(old_coverage, _ON_TOPIC)
        same_rate = _rate(last.text) and _rate(last.text) == _rate(statement.with_unit(figures[0]))
        likely = same_rate or (on_topic and statement.places_of(words))
        if float(before @ after) > (_ALIKE if likely else _VERY_ALIKE) or (
            on_topic and old.is_count and _NOW.search(statement.text)
        ):
            yield value_of(statement, statement.with_unit(figures[0]))


def _could_replace(statement: Statement, new: Quantity, old: Quantity) -> bool:
    is_former = statement.text[: new.start].endswith(("from ", "was "))
    comparable = new.unit == old.unit and old.value / _MOST_RATIO <= new.value <= old.value * _MOST_RATIO
    is_real = not statement.is_unreal_at(new.start) and not statement.is_negated_at(new.start)
    return bool(new.unit) and comparable and new.value != old.value and is_real and not is_former


def _rate(text: str) -> str | None:
    match = re.search(RATE, text)
    return match.group().split()[-1] if match else None


def _replaced(inquiry: Inquiry, last: Value, later: Sequence[Statement]) -> Iterator[Value]:
    """A sentence that names the old value and says what took its place."""
    reader = inquiry.models.reader
    old = frozenset(terms(last.text)[:1]) - FUNCTION_WORDS
    naming = [each for each in later if old & each.terms and each.tells_of_the_past][:_READ]
    if not reader or not naming:
        return
    readings = reader.read(f"What replaced {last.text}?", [each.text for each in naming])
    for statement, reading in zip(naming, readings, strict=True):
        if reading.margin > _SURE_MARGIN and old.isdisjoint(terms(reading.spans[0].text)):
            inquiry.steps.append(f"replacement (reader {reading.margin:.1f}): {reading.spans[0].text}")
            if _REPLACING.search(statement.text) and not statement.is_unreal_at(reading.spans[0].start):
                yield value_of(statement, reading.spans[0].text)
