"""The words of a claim that carry its topic, and whether two values are the same."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from memcli.graph.names import initials
from memcli.terms import FUNCTION_WORDS, terms

Words = frozenset[str]

NAME_TYPES = frozenset({"person", "place", "organisation", "project", "thing", "name"})
NUMBER_TYPES = frozenset({"money", "count", "quantity", "duration", "frequency", "percent", "age", "number"})

_PADDING = (
    "now new current currently still just also really very quite about around approximately roughly nearly "
    "almost only already recently lately so far up out off over again too own other another each every per "
    "all both more most few lot bit thing way actually finally since ago last next today yesterday"
)
# Verbs that say little about what is being measured or had.
_LIGHT_VERBS = "get go take make use keep put give try need want spend manage start like think know"
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand "
    "million dozen half once twice thrice"
)
_UNITS = {
    "mcg": "microgram", "μg": "microgram", "mg": "milligram", "kg": "kilogram", "kilo": "kilogram",
    "lb": "pound", "lbs": "pound", "km": "kilometr", "kilomet": "kilometr", "hr": "hour", "hrs": "hour",
    "min": "minut", "oz": "ounc", "daili": "day", "yr": "year",
}  # fmt: skip
# Other words for one attribute, and words that name only the type of its value.
_SYNONYMS = (
    "pay salary wage earn earnings income paycheck paycheque",
    "doctor gp pcp physician",
    "phone mobile cell cellphone carrier",
    "broadband internet isp wifi",
    "therapist counsellor counselor",
    "laptop computer",
    "price cost fee",
    "deadline due",
    "goal target",
    "weight weigh",
    "team squad",
    "class lesson",
    "favourite favorite",
    "colour color",
    "flat apartment",
    "engineer developer programmer dev",
    "lawyer attorney solicitor",
)
_TYPE_WORDS = "date day time number amount total count dose dosage provider supplier"
_REPEATS = {"once": "1 time", "twice": "2 times", "thrice": "3 times", "every other": "every 2"}


@lru_cache(maxsize=50_000)
def content_words(text: str) -> Words:
    """Stems, without function words and padding."""
    spaced = re.sub(r"(?<=\d)(?=(?:mc?g|kg|km|lbs?|oz|hrs?|mins?)\b)", " ", text)
    return frozenset(_UNITS.get(term, term) for term in terms(spaced)) - _ignored()


@lru_cache(maxsize=50_000)
def topic_words(text: str) -> Words:
    """Content words that say what is being talked about: no numbers and no light verbs."""
    return frozenset(word for word in content_words(text) - _weak() if not re.fullmatch(r"[\d.]+k?", word))


@lru_cache(maxsize=50_000)
def theme_words(text: str) -> Words:
    """Topic words with synonyms folded together, for comparing what two claims measure."""
    synonyms = _synonyms()
    return frozenset(synonyms.get(word, word) for word in topic_words(text))


def without_type_words(words: Words) -> Words:
    return words - topic_words(_TYPE_WORDS)


def period_of(value: str) -> Words:
    """The "hour" of "$40 an hour"."""
    return topic_words(value) & _periods()


@lru_cache(maxsize=20_000)
def numbers_in(text: str) -> tuple[float, ...]:
    from memcli.dates.numbers import find_numbers

    text = re.sub(r"\b(once|twice|thrice|every other)\b", lambda word: _REPEATS[word.group()], text.lower())
    return tuple(float(number.value) for number in find_numbers(re.sub(r"(?<=\d)[:–-](?=\d)", " to ", text)))


def same_value(one: str, other: str, measured: bool = False) -> bool:
    """Whether one value repeats the other, perhaps in fewer words: "a Honda" and "Honda Jazz"."""
    if one.casefold() == other.casefold() or _spells(one, other) or _spells(other, one):
        return True
    numbers, other_numbers = numbers_in(one), numbers_in(other)
    if (measured or (numbers and other_numbers)) and _amounts(numbers) != _amounts(other_numbers):
        return False
    words, other_words = theme_words(one), theme_words(other)
    if measured and numbers:
        periods, other_periods = period_of(one), period_of(other)
        return periods <= other_periods or other_periods <= periods
    if not words or not other_words:
        return bool(numbers) and numbers == other_numbers
    return words <= other_words or other_words <= words


def overlap(words: Words, others: Words) -> float:
    """The share of `words` that are among `others`."""
    return len(words & others) / len(words) if words else 0.0


def is_description(value: str) -> bool:
    """ "a small flat", as against the name of a place, a firm or a model."""
    return value.islower() and re.match(r"(an?|the|my|our|his|her|their|that|this) ", value) is not None


def guess_value_type(value: str) -> str:
    """For a value that the user typed, which no extractor has seen."""
    if numbers_in(value) and not value[:1].isupper():
        return "number"
    return "text" if value.islower() else "name"


def _spells(letters: str, name: str) -> bool:
    return len(letters) > 1 and letters.isupper() and initials(name.casefold()) == letters.casefold()


def _amounts(numbers: tuple[float, ...]) -> tuple[float, ...]:
    return numbers or (1.0,)  # "every week" is "once a week"


@cache
def _ignored() -> Words:
    return frozenset(terms(" ".join((*FUNCTION_WORDS, _PADDING))))


@cache
def _weak() -> Words:
    return frozenset(terms(f"{_LIGHT_VERBS} {_NUMBER_WORDS}"))


@cache
def _synonyms() -> dict[str, str]:
    return {word: group[0] for group in map(terms, _SYNONYMS) for word in group}


@cache
def _periods() -> Words:
    return frozenset(terms("second minute hour day week fortnight month year"))
