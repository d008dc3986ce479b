"""What the assistant said. Its replies are mostly lists, whose items are found by place or by heading."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.answer import lookup
from memcli.answer.inquiry import Inquiry, is_among
from memcli.answer.wording import bullets, one_line, quoted, refusal, sentence
from memcli.dates import format_date
from memcli.dates.numbers import find_numbers
from memcli.records import Answer, Hit, Turn
from memcli.sentences import sentence_spans
from memcli.terms import FUNCTION_WORDS, terms

_PASSAGES = 4
_REPLIES = 3
_LONGEST_EXCERPT = 900
_QUOTED_CHARACTERS = 300
_MOST_ITEMS = 12
# Shares of the question's words: in a reply with the turn that prompted it, and in one item of a list.
_ON_TOPIC, _DESCRIBED = 0.5, 0.35
_ITEM = re.compile(r"^[ \t]*(?:(?P<number>\d{1,3})[.)]|[-*•])[ \t]+(?P<text>\S.*)", re.MULTILINE)
_HEADING = re.compile(r"[*_\"]*(.{2,70}?)[*_\"]*(?::| [-–—] | \(|\.?$)")
_NAMES_ONE = re.compile(
    r"\bname of\b|\b(?:the|that) (?:\w+ ){1,3}(?:that|who|with)\b|^which\b", re.IGNORECASE
)
_WANTS_A_DETAIL = re.compile(r"\b(?:handle|address|price|number|website|link)\b", re.IGNORECASE)
_LAST = re.compile(r"\b(?:last|final) (?!time|week|month|year|chat|conversation|night)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Item:
    hit: Hit
    number: int | None

    @property
    def heading(self) -> str:
        match = _HEADING.match(self.hit.text)
        return match[1].strip("*_ ") if match else one_line(self.hit.text)


@dataclass(frozen=True, slots=True)
class Reply:
    opening: Hit
    items: list[Item]
    names_the_point: bool
    """Whether it, or the turn that prompted it, has the word in which the question ends."""


def recalled(inquiry: Inquiry) -> Answer:
    replies = _replies(inquiry)
    if item := _by_place(inquiry, replies) or _by_description(inquiry, replies):
        return Answer(
            f"{sentence(item.heading)}\n{quoted(inquiry, item.hit)}", item.heading, sources=[item.hit]
        )
    if "open" not in inquiry.plan.traits and not (read := lookup.fact(inquiry)).abstained:
        return read
    return (
        _retold(inquiry, max(replies, key=lambda each: each.names_the_point)) if replies else refusal(inquiry)
    )


def _replies(inquiry: Inquiry) -> list[Reply]:
    """The best matches that are replies, or the replies to them: an answer seldom repeats its question."""
    found: dict[tuple[str, str], Reply] = {}
    for passage in inquiry.search(inquiry.plan, _PASSAGES):
        conversation = inquiry.conversation(passage.hit.conversation)
        position = passage.evidence.position + (not passage.is_reply)
        if not conversation or position >= len(conversation.turns):
            continue
        turn = conversation.turns[position]
        said = terms(" ".join(each.text for each in conversation.turns[max(position - 1, 0) : position + 1]))
        names_the_point = all(is_among(word, said) for word in inquiry.plan.words[-1:])
        topic = inquiry.terms_around(passage).union(said) if names_the_point else frozenset(said)
        is_on_topic = inquiry.coverage(inquiry.plan.words, topic) >= _ON_TOPIC
        if (
            turn.role == "assistant"
            and is_on_topic
            and (reply := _reply(inquiry, conversation.id, turn, names_the_point))
        ):
            found.setdefault((conversation.id, turn.id), reply)
    return list(found.values())[:_REPLIES]


def _reply(inquiry: Inquiry, conversation: str, turn: Turn, names_the_point: bool) -> Reply | None:
    def excerpt(start: int, end: int) -> Hit | None:
        return inquiry.index.locate(conversation, turn.id, start, min(end, start + _LONGEST_EXCERPT))

    ends = [end for _, end in sentence_spans(turn.text[:_LONGEST_EXCERPT])]
    opening = ends and excerpt(0, max((end for end in ends if end <= _QUOTED_CHARACTERS), default=ends[0]))
    items = [
        Item(hit, int(match["number"]) if match["number"] else None)
        for match in _ITEM.finditer(turn.text)
        if (hit := excerpt(*match.span("text")))
    ]
    return Reply(opening, items, names_the_point) if opening else None


def _by_place(inquiry: Inquiry, replies: Sequence[Reply]) -> Item | None:
    core = inquiry.plan.core
    place = next((int(number.value) for number in find_numbers(core) if number.ordinal), None)
    for reply in replies if place or _LAST.search(core) else ():
        ordered = [item for item in reply.items if item.number] or reply.items
        if len(ordered) >= (place or 2):
            return ordered[place - 1 if place else -1]
    return None


def _by_description(inquiry: Inquiry, replies: Sequence[Reply]) -> Item | None:
    """The item that the question describes but does not name."""
    plan = inquiry.plan
    if not _NAMES_ONE.search(plan.core) or _WANTS_A_DETAIL.search(plan.core):
        return None
    headed = [
        item for reply in replies for item in reply.items if len(item.heading) < len(item.hit.text) - 10
    ]
    covered = {item: inquiry.coverage(plan.words, terms(item.hit.text)) for item in headed}
    best = max(covered, key=lambda item: covered[item], default=None)
    is_new = best and not FUNCTION_WORDS.union(terms(plan.question)).issuperset(terms(best.heading))
    return best if best and is_new and covered[best] >= _DESCRIBED else None


def _retold(inquiry: Inquiry, reply: Reply) -> Answer:
    """An open question ("what did you say about…") wants the advice, not a few words of it."""
    items = ([item for item in reply.items if item.number] or reply.items)[:_MOST_ITEMS]
    if len(items) < 2:
        return Answer(quoted(inquiry, reply.opening), sources=[reply.opening])
    lines = bullets(one_line(item.hit.text) for item in items)
    text = f"On {format_date(reply.opening.date)} the assistant listed:\n{lines}"
    return Answer(text, ", ".join(item.heading for item in items), sources=[item.hit for item in items])
