"""Values that have a type of their own: money, counts, frequencies, times of day and their kin."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from memcli.extract.english import NUMBER_WORDS, word_set
from memcli.extract.phrases import Phrase, noun_phrase_end
from memcli.extract.tokens import Token

_WORDS = "|".join(sorted(NUMBER_WORDS, reverse=True))
_DIGITS = r"\d+(?:[.,]\d+)*(?:k| million| billion| thousand)?"
_ONE = rf"(?:{_DIGITS}|(?:{_WORDS})(?:[- ](?:{_WORDS})){{0,5}})(?: and a half)?"
_N = rf"(?:{_ONE}(?:(?:[-–]| or ){_ONE})?)"
_PERIOD = (
    r"(?:day|night|morning|evening|afternoon|week|weekend|fortnight|month|quarter|year|hour|wk|mo|yr|hr)"
)
_PER = rf"(?: (?:a|an|per|each|every|/) {_PERIOD}| (?:daily|weekly|monthly|yearly|annually|pcm))"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)day"
_DAY_PART = r"(?: (?:morning|afternoon|evening|night)s?)?"
_UNITS = (
    r"(?:mg|mcg|µg|ml|g|kg|kgs|kilos?|lbs?|pounds?|stone|oz|ounces?|(?:micro|milli|kilo)?grams?|units?|iu|km"
    r"|miles?|(?:kilo|centi)?met(?:re|er)s?|cm|mm|feet|foot|ft|inch(?:es)?|lit(?:re|er)s?|gallons?|[gtm]b|[gm]bps"
    r"|calories|kcal|bpm|mph|degrees|acres?|hectares?|kwh?|mpg|mmol|square \w+|sq ft)"
)
_TIME_UNITS = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year|yr)s?"
_SCALES = "(?:million|billion|thousand|grand|lakhs?|crores?)"
_CODES = "usd|eur|gbp|inr|chf|cad|aud|nzd|pln|sek|nok|dkk|czk|kr"
_CURRENCIES = "dollars|euros?|quid|bucks|grand|rupees|yen|pesos|francs|naira|reais|rand|lakhs?|crores?|€"
_PATTERNS = {
    "money": rf"(?:(?:(?:(?:us|nz|au|ca|r) )?[$£€¥₹₦] ?|(?:rs|{_CODES}) (?:\. )?)\d\S*(?: {_SCALES})?"
    rf"|{_N}(?: {_SCALES})? (?:{_CURRENCIES}|{_CODES})){_PER}?",
    "percent": rf"(?:\d\S*%|{_N} (?:%|percent|per cent))",
    "age": rf"{_N}[- ](?:years?|months?)[- ]old",
    "frequency": rf"(?:(?:once|twice|{_N} (?:times|days|nights|mornings|evenings|x)|\d+x){_PER}|\d+x/\w+"
    rf"|every (?:other |{_N} ){_PERIOD}s?)",
    "weekday": rf"(?:(?:(?:every|each) (?:other )?{_DAY}|{_DAY}s"
    rf"|{_DAY}(?= (?:morning|afternoon|evening|night)s)){_DAY_PART}"
    rf"(?:(?: ,| and| , and) {_DAY}s?{_DAY_PART})*)",
    "time": rf"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]m|[ap]\.m\.)|(?<=at )\d\d?[:.]\d\d|1?\d:(?:00|15|30|45)"
    rf"|{_N} o ?' ?clock|noon|midnight|half past {_ONE})",
    "quantity": rf"{_N}[ -]?{_UNITS}",
    "duration": rf"(?:(?:{_N}|half an|an(?= hour))[ -]?{_TIME_UNITS}"
    rf"(?: (?:and )?{_N} {_TIME_UNITS})?{_PER}?)",
    "routine": rf"(?:every {_PERIOD}|daily|weekly|monthly|fortnightly|nightly)",
    "count": "twice",
    "number": rf"(?:\d+(?:[:/]\d+)+|\d+(?:st|nd|rd|th)|{_N})",
}
_NOT_LABELS = word_set("total number couple lot")


@dataclass(frozen=True, slots=True)
class Measure:
    type: str
    phrase: Phrase
    of: Phrase
    """What is measured or counted: "insulin" in "ten units of insulin", "bikes" in "four bikes"."""

    @property
    def text(self) -> str:
        return self.phrase.text

    @property
    def is_rate(self) -> bool:
        return bool({"a", "per", "each", "every"} & set(self.phrase.words[1:]))

    def is_in(self, part: Phrase) -> bool:
        return self.phrase.tokens[0] in part.tokens


@cache
def _pattern() -> re.Pattern[str]:
    choices = "|".join(f"(?P<{name}>{pattern})(?= |$)" for name, pattern in _PATTERNS.items())
    return re.compile(rf"(?<![^ ])(?:{choices})")


def find_measures(tokens: Sequence[Token]) -> list[Measure]:
    """The measures among `tokens`, in order, leaving out numbers that belong to a date or a name."""
    words = " ".join(token.word for token in tokens)
    found = []
    for match in _pattern().finditer(words):
        start = words.count(" ", 0, match.start())
        end = start + match.group().count(" ") + 1
        kind = match.lastgroup or ""
        date = tokens[start].date
        taken = (date and not (kind == "duration" and date.relation == "since")) or tokens[start].tag == "NNP"
        if taken and (kind not in ("weekday", "time", "frequency", "routine") or tokens[start].tag == "NNP"):
            continue
        if kind == "routine" and start and tokens[start - 1].tag in ("DT", "PRP$"):
            continue
        if measure := _number(tokens, start, end) if kind == "number" else _measure(kind, tokens, start, end):
            found.append(measure)
    return sorted(found, key=lambda measure: measure.type == "routine")


def _measure(kind: str, tokens: Sequence[Token], start: int, end: int) -> Measure | None:
    if start and tokens[start - 1].word in ("past", "last", "next", "first", "after", "within"):
        return None
    if kind == "quantity" and start and tokens[start - 1].text.isupper() and len(tokens[start - 1].text) > 1:
        return None  # Part of a model's name, as in "EF 50mm".
    following = end + (end < len(tokens) and tokens[end].word == "of")
    measures_noun = kind in ("quantity", "money", "percent", "duration") and following < len(tokens)
    stop = (
        noun_phrase_end(tokens, following)
        if measures_noun and tokens[following].word not in ("a", "each", "every")
        else following
    )
    return Measure(kind, Phrase.of(tokens[start:end]), Phrase.of(tokens[following:stop]))


def _number(tokens: Sequence[Token], start: int, end: int) -> Measure | None:
    previous = tokens[start - 1] if start else None
    following = end + (end + 1 < len(tokens) and tokens[end].word == "of")
    stop = noun_phrase_end(tokens, following)
    stop = next((index for index in range(following, stop) if tokens[index].tag == "CD"), stop)
    counted = Phrase.of(tokens[following:stop])
    labelled = (
        previous is not None
        and previous.tag == "NN"
        and not previous.date
        and previous.word not in _NOT_LABELS
    )
    if re.fullmatch(r"(?:19|20)\d\d", tokens[start].word) and counted.has_name:
        return None
    if following > end and labelled:
        counted = Phrase()
    if tokens[start].word == "one" and (
        following > end or not counted or (previous and previous.tag in ("DT", "JJ"))
    ):
        return None
    if counted and counted.first not in ("a", "each", "every") and not re.search("[:/]", tokens[start].word):
        plural = any(token.tag == "NNS" for token in counted.tokens) or tokens[start].word in ("one", "1")
        return Measure("count" if plural else "number", Phrase.of(tokens[start:stop]), counted)
    if previous and labelled:
        bare = start < 2 or tokens[start - 2].tag not in ("DT", "PRP$")
        return Measure("number", Phrase.of(tokens[start - 1 : end]), Phrase.of([previous])) if bare else None
    if previous and previous.word == "at" and end - start == 1 and _is_hour(tokens[start].word):
        return Measure("time", Phrase.of(tokens[start:end]), Phrase())
    return Measure("number", Phrase.of(tokens[start:end]), Phrase())


def _is_hour(word: str) -> bool:
    return 0 < int(word) <= 12 if word.isascii() and word.isdigit() and len(word) < 3 else word.isalpha()


def value_type_of(measure: Measure) -> str:
    return "frequency" if measure.type == "routine" else measure.type
