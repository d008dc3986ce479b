"""How a figure changed: its first value and its last."""

from __future__ import annotations

import re
from collections.abc import Sequence
from statistics import median

from memcli.answer import prose
from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.periods import nearness
from memcli.answer.quantities import PERCENT, TIME, Quantity
from memcli.answer.statements import Statement
from memcli.answer.wording import bullets, dated, sentence
from memcli.dates import format_date
from memcli.recall.rephrase import for_measure
from memcli.recall.words import Word
from memcli.records import Answer

Figure = tuple[Statement, Quantity]

_PASSAGES = 20
_NEAR = 32
_MOST_RATIO = 4
_LEAST_COVERAGE = 0.55
_UP = re.compile(r"\b(?:increased?|more|up|higher|raised?)\b", re.IGNORECASE)
_DOWN = re.compile(r"\b(?:decreased?|less|fewer|down|lower(?:ed)?)\b", re.IGNORECASE)


def trend(inquiry: Inquiry) -> Answer:
    """Where the question is about no figure, the key statements tell how things went."""
    series = _series(inquiry)
    if not series:
        return prose.story(inquiry)
    first, last = series[0], series[-1]
    rose = last[1].value > first[1].value
    value = f"from {_spelt(first, dated=first[0] is not last[0])} to {_spelt(last, dated=True)}"
    text = sentence(f"{'up' if rose else 'down'} {value}")
    inquiry.computed.append(text)
    if verdict := _verdict(inquiry.plan.core, rose):
        text, value = f"{sentence(verdict)} {text}", verdict
    sources = list(dict.fromkeys(statement.hit for statement, _ in (first, last)))
    return Answer(f"{text}\n{bullets(dated(inquiry, hit) for hit in sources)}", value, sources=sources)


def _series(inquiry: Inquiry) -> list[Figure]:
    """The values, oldest first, of whichever of the question's words has most figures beside it."""
    plan = inquiry.plan
    about = for_measure(plan)
    passages = inquiry.search(about, _PASSAGES, roles=PEOPLE, depth=0)
    statements = [
        statement
        for passage in sorted(passages, key=lambda each: (inquiry.time_of(each.hit), each.evidence.position))
        for statement in passage.statements
        if inquiry.is_by_subject(passage.hit) and statement.is_evidence
        if not plan.period or nearness(statement, plan.period) > 0.1
    ]
    options = [
        (word, _comparable([(s, q) for s in statements for q in _figures_of(s, word)]))
        for word in about.words
    ]
    changing = [
        (word, series) for word, series in options if series and series[0][1].value != series[-1][1].value
    ]
    if not changing:
        return []
    word, series = max(changing, key=lambda pair: len(pair[1]) * inquiry.weight(pair[0]))
    inquiry.steps += [f"figure for {word.text}: {s.said} {q.text}  “{s.text}”" for s, q in series]
    is_the_subject = (
        inquiry.coverage(about.words, {term for s, _ in series for term in s.passage.terms})
        >= _LEAST_COVERAGE
    )
    return series if is_the_subject else []


def _figures_of(statement: Statement, word: Word) -> list[Quantity]:
    """Those that stand beside the word, a former value ("up from 45") before the present one."""
    places = statement.places_of([word])
    stated = [
        each for each in statement.quantities if not statement.is_unreal_at(each.start) and each.text != "one"
    ]
    near = [q for q in stated if any(-_NEAR < q.start - place < _NEAR + len(word.text) for place in places)]
    nearest = min(near, key=lambda q: min(abs(q.start - place) for place in places), default=None)
    earlier = statement.passage.statement_at(statement.offset - 1)
    if not nearest and stated and not earlier.quantities and earlier.places_of([word]):
        nearest = stated[0] if any(_is_former(statement, each) for each in stated) else None
    if not nearest:
        return []
    paired = [
        q for q in stated if q is nearest or re.search(r"\b(?:from|to) \W?$", statement.text[: q.start])
    ]
    return sorted(paired, key=lambda q: not _is_former(statement, q))


def _is_former(statement: Statement, quantity: Quantity) -> bool:
    return statement.text[: quantity.start].endswith("from ")


def _comparable(figures: Sequence[Figure]) -> list[Figure]:
    """The largest group that is of one sort and about one size."""
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(figure[1].unit if figure[1].unit in (TIME, PERCENT) else "", []).append(figure)
    group = max(groups.values(), key=len, default=[])
    usual = median(quantity.value for _, quantity in group) if group else 0
    return [each for each in group if usual / _MOST_RATIO <= each[1].value <= usual * _MOST_RATIO]


def _spelt(figure: Figure, *, dated: bool) -> str:
    statement, quantity = figure
    when = (
        f" in {format_date(statement.said, 'month')}" if dated and not _is_former(statement, quantity) else ""
    )
    return statement.with_unit(quantity) + when


def _verdict(question: str, rose: bool) -> str | None:
    """The question's own word for the way that it went, or yes or no to the way that it suggests."""
    up, down = _UP.search(question), _DOWN.search(question)
    if up and down:
        return (up if rose else down).group()
    if (up or down) and not re.match(r"(?i)how|what", question):
        return "Yes" if rose == bool(up) else "No"
    return None
