"""How many: a number that was stated, or else a count of the distinct things that were told of."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from memcli.answer import lookup, slots, sums
from memcli.answer.candidates import Candidate
from memcli.answer.gathering import Occurrence, occurrences
from memcli.answer.inquiry import PEOPLE, Inquiry
from memcli.answer.quantities import Quantity, figure, find_quantities
from memcli.answer.spans import read
from memcli.answer.statements import Statement
from memcli.answer.wording import bullets, dated, refusal
from memcli.extract.english import FIRST_PERSON, singular, word_set
from memcli.records import Answer
from memcli.terms import terms

_READ = 6
# The reader's margins: for a number that names what it counts, and for one that does not.
_NAMED_MARGIN, _BARE_MARGIN = -4.0, 2.0
_SAME_SORT = 0.55
_LEAST_COVERAGE = 0.4
_ANY_SORT = word_set("things items pieces types kinds sorts events occasions activities places people")
_LISTED = re.compile(r",? and |, ")
_LONGEST_ITEM = 6


def count(inquiry: Inquiry) -> Answer:
    plan = inquiry.plan
    adds_up = "adds up" in plan.traits
    if plan.parts and adds_up:
        return sums.total(inquiry)
    if not adds_up and (answer := lookup.from_history(inquiry, slots.by_question(inquiry))):
        return _with_bare_number(answer)
    passages = inquiry.search(plan, _READ, roles=PEOPLE)
    stated = [each for each in read(inquiry, plan, passages) if _states_the_count(inquiry, each)]
    if stated and not _is_one_occasion(inquiry, stated[0].statement):
        if not _is_borne_out(inquiry, [stated[0].statement]):
            return refusal(inquiry)
        if adds_up and len({each.quantities[0].value for each in stated}) > 1:
            return sums.total(inquiry)
        answer = lookup.from_spans(inquiry, stated)
        if answer.abstained or find_quantities(answer.value or ""):
            return _with_bare_number(answer)
    found = occurrences(inquiry)
    return (
        _counted(inquiry, found)
        if found and _is_borne_out(inquiry, [each.statement for each in found])
        else refusal(inquiry)
    )


def _is_borne_out(inquiry: Inquiry, statements: Sequence[Statement]) -> bool:
    """Items seldom name their sort ("earrings" are jewellery), so it is enough that the question's nouns
    come up in their conversations."""
    plan = inquiry.plan
    said = frozenset[str]().union(*(inquiry.terms_around(each.passage) for each in statements))
    heard = said.union(*(inquiry.terms_around(each.passage, replies=True) for each in statements))
    for part, present in {"name": said, "owned": heard, "noun": heard, "sought": heard}.items():
        words = [word for word in plan.words if word.part == part and word.text not in _ANY_SORT]
        if words and inquiry.coverage(words, present) < _LEAST_COVERAGE:
            inquiry.steps.append(
                f"nothing that was counted comes with: {', '.join(word.text for word in words)}"
            )
            return False
    return True


def _states_the_count(inquiry: Inquiry, candidate: Candidate) -> bool:
    number = next((each for each in candidate.quantities if each.is_count), None)
    if not number or not candidate.features["by subject"]:
        return False
    if number.nouns:
        return candidate.margin > _NAMED_MARGIN + 6 * candidate.features["unreal"] and _counts_them(
            inquiry, number
        )
    on_topic = not candidate.statement.terms.isdisjoint(terms(inquiry.plan.sought))
    return candidate.margin > _BARE_MARGIN and (on_topic or candidate.features["sentence coverage"] > 0.5)


def _counts_them(inquiry: Inquiry, number: Quantity) -> bool:
    """Whether the words after it name the sort of thing that is being counted."""
    sought = inquiry.plan.sought
    if not number.is_count or not number.nouns or not sought:
        return False
    if number.counts(frozenset(terms(sought)[-1:])):
        return True
    if number.counts(frozenset(terms(sought))):  # Eleven tickets are not eleven ticket offices.
        return len(number.nouns) > 1 or sought.split()[-1] in _ANY_SORT or " of " in sought
    if not (embedder := inquiry.models.embedder):
        return False
    wanted, named = embedder.embed([sought, " ".join(number.nouns)])
    return float(wanted @ named) > _SAME_SORT


def _is_one_occasion(inquiry: Inquiry, statement: Statement) -> bool:
    """ "I rode it three times on Sunday" is one of several; "I have ridden it three times" is the tally."""
    is_tally = any(clause.tense == "perfect" for clause in statement.clauses)
    return inquiry.plan.sought == "times" and bool(statement.event_dates) and not is_tally


def _with_bare_number(answer: Answer) -> Answer:
    numbers = find_quantities(answer.value or "")
    return replace(answer, value=figure(numbers[0].value)) if len(numbers) == 1 else answer


def _counted(inquiry: Inquiry, found: Sequence[Occurrence]) -> Answer:
    total = figure(sum(_size(inquiry, each) for each in found))
    sources = [each.statement.hit for each in sorted(found, key=lambda each: each.statement.day)]
    inquiry.computed.append(f"Counted {total}: {'; '.join(each.label for each in found)}.")
    return Answer(
        f"{total} that I know of:\n{bullets(dated(inquiry, hit) for hit in sources)}", total, sources=sources
    )


def _size(inquiry: Inquiry, occurrence: Occurrence) -> float:
    """One statement may tell of several: "two tickets", "a fern and a cactus"."""
    statement = occurrence.statement
    if number := next((each for each in statement.quantities if _counts_them(inquiry, each)), None):
        return number.value
    one = singular(inquiry.plan.sought.rpartition(" ")[2])
    if occurrence.is_own and any(token.word == one for token in statement.tokens):
        return 1
    label = occurrence.label.replace("’", "'")
    items = [item.lower().split() for item in _LISTED.split(label)]
    are_things = all(
        len(item) <= _LONGEST_ITEM and FIRST_PERSON.isdisjoint(set(item) - {"my", "our"}) for item in items
    )
    is_listing = inquiry.models.reader and " and " in label and "'s" not in label and are_things
    return len(items) if is_listing else 1
