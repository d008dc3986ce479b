"""What the assistant said. Its replies are mostly lists, whose items are found by place or by heading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memcli.answer import lookup
from memcli.answer.inquiry import Inquiry
from memcli.answer.wording import bullets, one_line, quoted, sentence
from memcli.dates import format_date
from memcli.dates.numbers import find_numbers
from memcli.records import Answer, Hit
from memcli.terms import FUNCTION_WORDS, terms

_REPLIES = 2
_LONGEST_ITEM = 900
_MOST_ITEMS = 12
_LEAST_COVERAGE = 0.35
_ITEM = re.compile(r"^[ \t]*(?:(?P<number>\d{1,3})[.)]|[-*•])[ \t]+(?P<text>\S.*)", re.MULTILINE)
_HEADING = re.compile(r"[*_\"]*(.{2,70}?)[*_\"]*(?::| [-–—] | \(|\.?$)")
_NAMES_ONE = re.compile(
    r"\bname of\b|\b(?:the|that|which) (?:\w+ ){1,3}(?:that|who|with)\b|^which\b", re.IGNORECASE
)
_LAST = re.compile(r"\b(?:last|final) (?!time|week|month|year|chat|conversation|night)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Item:
    hit: Hit
    number: int | None

    @property
    def heading(self) -> str:
        match = _HEADING.match(self.hit.text)
        return match[1].strip("*_ ") if match else one_line(self.hit.text)


def recalled(inquiry: Inquiry) -> Answer:
    read = lookup.fact(inquiry)
    lists = list(_lists(inquiry))
    if item := _by_place(inquiry, lists) or _by_description(inquiry, lists):
        return Answer(
            f"{sentence(item.heading)}\n{quoted(inquiry, item.hit)}", item.heading, sources=[item.hit]
        )
    return _whole_reply(inquiry, read, lists) if read.sources and inquiry.plan.is_open else read


def _lists(inquiry: Inquiry) -> Iterator[list[Item]]:
    """The items of the best replies, a reply at a time."""
    replies = {
        (each.hit.conversation, each.hit.turn): each for each in inquiry.retrieved[:4] if each.is_reply
    }
    for (conversation_id, turn_id), passage in list(replies.items())[:_REPLIES]:
        conversation = inquiry.conversation(conversation_id)
        if not conversation or inquiry.coverage(inquiry.plan.words, inquiry.terms_around(passage)) < 0.6:
            continue
        items = []
        for match in _ITEM.finditer(conversation.turns[passage.evidence.position].text):
            start = match.start("text")
            if hit := inquiry.index.locate(
                conversation_id, turn_id, start, min(match.end(), start + _LONGEST_ITEM)
            ):
                items.append(Item(hit, int(match["number"]) if match["number"] else None))
        yield items


def _by_place(inquiry: Inquiry, lists: Sequence[list[Item]]) -> Item | None:
    core = inquiry.plan.core
    place = next((int(number.value) for number in find_numbers(core) if number.ordinal), None)
    for items in lists if place or _LAST.search(core) else ():
        ordered = [item for item in items if item.number] or items
        if len(ordered) >= (place or 2):
            return ordered[place - 1 if place else -1]
    return None


def _by_description(inquiry: Inquiry, lists: Sequence[list[Item]]) -> Item | None:
    """The item that the question describes but does not name."""
    plan = inquiry.plan
    if not _NAMES_ONE.search(plan.core) or re.search(
        r"(?i)\b(?:handle|address|price|number|website|link)\b", plan.core
    ):
        return None
    asked = FUNCTION_WORDS.union(terms(plan.question))
    headed = [item for items in lists for item in items if len(item.heading) < len(item.hit.text) - 10]
    covered = {item: inquiry.coverage(plan.words, terms(item.hit.text)) for item in headed}
    best = max(covered, key=lambda item: covered[item], default=None)
    if not best or covered[best] < _LEAST_COVERAGE or asked.issuperset(terms(best.heading)):
        return None
    return best


def _whole_reply(inquiry: Inquiry, read: Answer, lists: Sequence[list[Item]]) -> Answer:
    """An open question ("what did you recommend for…") wants the advice, not a few words of it."""
    source = read.sources[0]
    items = next((each for each in lists if each and each[0].hit.turn == source.turn), [])[:_MOST_ITEMS]
    if len(items) < 2:
        return read
    text = f"On {format_date(source.date)} the assistant listed:\n{bullets(one_line(item.hit.text) for item in items)}"
    return Answer(text, ", ".join(item.heading for item in items), sources=[item.hit for item in items])
