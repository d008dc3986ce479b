"""How each data set scores an answer."""

from __future__ import annotations

import datetime as dt
import re
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

import Stemmer

from benchmarks.datasets import Question
from memcli.dates import find_dates, format_date
from memcli.dates.numbers import find_numbers

_STEMMER = Stemmer.Stemmer("english")
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen".split()
)
_DIGITS = {word: str(number) for number, word in enumerate([*_NUMBER_WORDS, "sixteen", "seventeen"])} | {
    "eighteen": "18",
    "nineteen": "19",
    "twenty": "20",
}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation + "“”‘’")
UNSCORED = ("single-session-preference",)


def score(dataset: str, question: Question, said: str | None) -> float:
    """`said` is the answer's value, or its text if it has none; `None` is a refusal."""
    if not question.answerable or said is None:
        return float(not question.answerable and said is None)
    if dataset == "story":
        accepted, rejected = (
            any(
                each == said if question.kind == "count" else each in said.lower()
                for each in question.labels[key]
            )
            for key in ("accept", "reject")
        )
        return float(accepted and not rejected)
    if dataset == "engramabench":
        return _engramabench(question, said)
    return token_f1(spelt(said), str(question.answer))


def composite(means: Mapping[str, float]) -> float:
    """EngramaBench's, from the mean score of each task family."""
    recall = fmean(means[family] for family in ("single_space", "cross_space", "temporal_cross_space"))
    return 0.5 * recall + 0.25 * means["adversarial"] + 0.25 * means["emergent_insight"]


def token_f1(said: str, gold: str) -> float:
    return _f1(_tokens(said), _tokens(gold))


def spelt(value: str) -> str:
    """An ISO date as the gold answers spell dates."""
    if match := re.fullmatch(r"(\d{4})-(\d\d)(?:-(\d\d))?", value):
        return format_date(
            dt.date(int(match[1]), int(match[2]), int(match[3] or 1)), "day" if match[3] else "month"
        )
    return value


def _tokens(text: str) -> list[str]:
    words = text.lower().translate(_NO_PUNCTUATION).split()
    return [
        _STEMMER.stemWord(_DIGITS.get(word, word)) for word in words if word not in ("a", "an", "the", "and")
    ]


def _f1(said: Iterable[str], gold: Iterable[str]) -> float:
    ours, theirs = Counter(said), Counter(gold)
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()) if shared else 0.0


def _engramabench(question: Question, said: str) -> float:
    gold, kind = question.answer, question.labels["answer_type"]
    if kind == "number":
        ours, theirs = find_numbers(said), find_numbers(gold)
        return float(bool(ours) and abs(ours[0].value - theirs[0].value) <= 0.05 * theirs[0].value)
    if kind == "date":
        days = [find_dates(text, question.today, tense="past") for text in (said, gold)]
        return float(all(days) and abs((days[0][0].anchor.start - days[1][0].anchor.start).days) <= 7)
    if kind == "entity":
        names = _aliases(gold, question.labels["entities"])
        return float(any(re.search(rf"(?<!not )\b{re.escape(name)}\b", said.lower()) for name in names))
    if kind == "set":
        return _f1(
            *({item.strip() for item in re.split(r",|;| and ", text.lower())} for text in (said, gold))
        )
    return _f1(*(set(re.findall(r"\w+", text.lower())) for text in (said, gold)))


def _aliases(gold: str, entities: Sequence[Mapping]) -> set[str]:
    known = ({name.lower() for name in (entity["canonical_name"], *entity["aliases"])} for entity in entities)
    return next((names for names in known if gold.lower() in names), {gold.lower()})
