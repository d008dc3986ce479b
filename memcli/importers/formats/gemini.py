"""Gemini in Google Takeout: a flat activity log, from which the chats have to be pieced together."""

from __future__ import annotations

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass

from memcli.importers.fields import Fields, paragraphs
from memcli.importers.source import Draft, Source, turn_by

_GAP = dt.timedelta(minutes=30)
_CHAT_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/([\w-]+)")
_ENGLISH_LABEL = re.compile(r"Prompted\s")
_OTHER_ACTIVITY = re.compile(r"(?:Used|Created|Gave|Selected|Added|Cleared|Provided|Shared|Deleted)\s")
_MARKED_LABEL = re.compile(r"[^:：\xa0\n]{2,40}(?:[:：]\s?|\xa0)")
_FIRST_WORD = re.compile(r"\S+\s")


@dataclass(frozen=True, slots=True)
class _Exchange:
    time: dt.datetime
    title: str
    reply: str
    chat: str


class Activity:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._exchanges: list[_Exchange] = []

    def accept(self, record: Fields) -> bool:
        if not all(key in record for key in ("header", "title", "time")):
            return False
        products = " ".join([record.text("header"), *map(str, record.items("products"))]).lower()
        time = self._source.moment(record.get("time"))
        if time and ("gemini" in products or "bard" in products):
            from memcli.importers.html_text import html_to_text

            reply = paragraphs(html_to_text(item.text("html")) for item in record.children("safeHtmlItem"))
            self._exchanges.append(_Exchange(time, record.text("title").lstrip(), reply, _chat_id(record)))
        return True

    def drafts(self) -> list[Draft]:
        label = _prompt_label(self._exchanges)
        chats: dict[str, Draft] = {}
        unlinked, last = "", dt.datetime.min
        oldest_first = self._exchanges[::-1]
        for exchange in sorted(oldest_first, key=lambda exchange: exchange.time):
            prompt = _prompt(exchange, label)
            if prompt is None:
                continue
            if not exchange.chat:
                if exchange.time - last > _GAP:
                    unlinked = exchange.time.isoformat()
                last = exchange.time
            draft = chats.setdefault(exchange.chat or unlinked, Draft("gemini", [], source_id=exchange.chat))
            if prompt:
                draft.turns.append(turn_by("user", prompt, exchange.time))
            if exchange.reply:
                draft.turns.append(turn_by("assistant", exchange.reply, exchange.time))
        return list(chats.values())


def _chat_id(record: Fields) -> str:
    links = [detail.text("url") for detail in record.children("details")]
    match = _CHAT_LINK.search(" ".join([*links, record.text("titleUrl")]))
    return match[1] if match else ""


def _prompt_label(exchanges: list[_Exchange]) -> str:
    """The export's word for "Prompted": what the titles of answered records begin with."""
    if any(_ENGLISH_LABEL.match(exchange.title) for exchange in exchanges):
        return "Prompted"
    titles = [exchange.title for exchange in exchanges if exchange.reply]
    titles = titles or [exchange.title for exchange in exchanges if not _OTHER_ACTIVITY.match(exchange.title)]
    for pattern in (_MARKED_LABEL, _FIRST_WORD):
        labels = Counter(match.group() for title in titles if (match := pattern.match(title)))
        for label, count in labels.most_common(1):
            if count > len(titles) / 2 and (count > 1 or pattern is _MARKED_LABEL):
                return label.rstrip()
    return ""


def _prompt(exchange: _Exchange, label: str) -> str | None:
    """`None` for activity that is not a prompt, such as feedback or a Canvas."""
    if label and exchange.title.startswith(label):
        return exchange.title.removeprefix(label).strip()
    if _OTHER_ACTIVITY.match(exchange.title) or not exchange.reply:
        return None
    return exchange.title.strip()
