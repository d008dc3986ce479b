"""Whether the evidence supports a sentence that a language model wrote, and which of it does."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from memcli.dates import format_date
from memcli.dates.numbers import find_numbers
from memcli.errors import ModelError
from memcli.extract.tagger import tagged
from memcli.records import Hit
from memcli.sentences import sentences
from memcli.terms import FUNCTION_WORDS, terms

_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b", re.IGNORECASE)
_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_DIGITS = re.compile(r"\d+(?:[.,:/]\d+)*")
_WORD = re.compile(r"\b[^\W\d][\w'’]*")
# The share of a sentence's content words that must come from its sources or from the question.
_LEAST_SUPPORT = 0.7


class UnsupportedError(ModelError):
    """The reply says something that the evidence does not."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"The language model's reply was set aside: it had {fault}.")


@dataclass(frozen=True)
class Source:
    """One numbered line of the prompt."""

    hit: Hit

    @cached_property
    def details(self) -> frozenset[str]:
        """All that a sentence can take from it, the speaker and the day included."""
        day = self.hit.date
        label = f"{self.hit.speaker} {day.isoformat()} {format_date(day)}"
        return details_of(label) | details_of(self.hit.text) | self.content

    @cached_property
    def content(self) -> frozenset[str]:
        return content_of(self.hit.text)


def details_of(text: str) -> frozenset[str]:
    return frozenset({*terms(text), *_numbers(text)})


def content_of(text: str) -> frozenset[str]:
    words = (word for word in _WORD.findall(text) if re.split("['’]", word.lower())[0] not in FUNCTION_WORDS)
    return frozenset(terms(" ".join(words)))


def support(
    sentence: str, cited: Collection[int], sources: Sequence[Source], given: str, question: str
) -> list[Source]:
    """The sources that bear the sentence out, or `UnsupportedError`.

    `cited` holds the model's own citations, from 1. `given` is what code computed. The question lends words,
    but no names or numbers, since its premise may be false.
    """
    if not all(1 <= number <= len(sources) for number in cited):
        raise UnsupportedError("a citation that the evidence lacks")
    content, known = content_of(sentence), details_of(given)
    required = (_names(sentence) | _numbers(sentence)) - known
    chosen = [sources[number - 1] for number in sorted(cited) if sources[number - 1].content & content]
    chosen = _completed(chosen, sources, required, content)
    backed = known.union(*(source.details for source in chosen))
    if not required <= backed:
        raise UnsupportedError("a name or a number that the evidence lacks")
    if len(content & (backed | content_of(question))) < _LEAST_SUPPORT * len(content):
        raise UnsupportedError("words that the evidence does not bear out")
    said = [each for text in (given, *(source.hit.text for source in chosen)) for each in sentences(text)]
    closest = max(said, key=lambda each: len(content_of(each) & content), default="")
    if bool(_NEGATION.search(closest)) != bool(_NEGATION.search(sentence)):
        raise UnsupportedError("a denial where the evidence has none, or the reverse")
    return chosen


def _completed(
    chosen: list[Source], sources: Sequence[Source], required: frozenset[str], content: frozenset[str]
) -> list[Source]:
    """Small models cite little and badly, so add the sources that the sentence plainly draws on."""
    while True:
        held = frozenset[str]().union(*(source.details for source in chosen))
        gains = [(len((required - held) & s.details), len((content - held) & s.content)) for s in sources]
        details, words = best = max(gains, default=(0, 0))
        if not details and words < (2 if chosen else 1):
            return chosen
        chosen = [*chosen, sources[gains.index(best)]]


def _names(sentence: str) -> frozenset[str]:
    """Its capitalised words. The first counts if it is a noun, as any name would be."""
    words = [token for token in tagged([sentence])[0] if token.text[:1].isalnum()]
    names = (
        token.text
        for number, token in enumerate(words)
        if token.text != token.text.lower() and token.text != "I" and (number or token.is_noun)
    )
    return frozenset(terms(" ".join(names)))


def _numbers(text: str) -> frozenset[str]:
    """By value, so that "two" matches "2"; whatever else has digits, as it is written."""
    found = set(_ISO_DATE.findall(text))
    rest = _ISO_DATE.sub(" ", text)
    for number in reversed(find_numbers(rest)):
        if not number.ordinal or number.text[0].isdigit():
            found.add(f"#{number.value:.15g}")
        rest = f"{rest[: number.start]} {rest[number.end :]}"
    return frozenset(found.union(f"#{digits}" for digits in _DIGITS.findall(rest)))
