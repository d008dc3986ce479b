"""WhatsApp's exported chats, from Android and iOS, in any locale's dates."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

from memcli.importers.markers import role_of_label
from memcli.importers.results import DayOrder
from memcli.importers.source import Draft, Source
from memcli.importers.speakers import is_field_word
from memcli.importers.stamps import parse_stamp, proven_order
from memcli.records import Turn

_MARK = "\u200e"
_DATE = r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?"
_CLOCK = r"(?:[^\W\d_]{2}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_STAMP = rf"{_DATE},?\s(?:à\s|um\s)?{_CLOCK}|{_CLOCK},\s{_DATE}"
_HEADER = re.compile(rf"[\u200e\u200f\ufeff]?(?:\[(?P<ios>{_STAMP})\]\s?|(?P<android>{_STAMP})\s[-–]\s)")
_SENDER = re.compile(r"([^:：\n]{1,80})[:：](?!//)[ \xa0]?")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_NOTICE_AS_SENDER = re.compile(
    r'["“”„«]| (?:changed|created|added|removed|pinned|turned|joined|left)\b|end-to-end|security code'
)
_OMITTED = r"(?:image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
_PLACEHOLDER = re.compile(
    r"<[^<>\n]{0,40}(?:omitted|omitido|ausgeschlossen|omis|omessi|ocult[ao]|weggelaten)>"
    rf"|{_OMITTED}|.{{1,200}}\.\w{{2,5}}(?: • .{{1,20}})? document omitted"
    r"|(?:This message was deleted|You deleted this message)(?: by admin.{0,80}| as admin)?\.?"
    r"|Missed (?:group )?(?:voice|video) call|null|Waiting for this message.{0,40}"
    r"|Messages (?:and calls are|to this (?:group|chat) are now secured with) end-to-end encrypt.{0,300}",
    re.I,
)
_ATTACHMENT = re.compile(
    r"<(?:attached|adjunto|Anhang|pièce jointe|allegato|anexado|bijlage)\s?: [^<>\n]{1,300}>"
    r"|^[^\n]{1,200}\.\w{2,5} \((?:file attached|archivo adjunto|Datei angehängt|fichier joint)\)"
    r"|^<Media omitted>|<This message was edited>$|\u200e<[^<>\n]{1,300}>"
    rf"|\u200e(?!document){_OMITTED}$"
)
_LINES_TO_DETECT = 5


@dataclass(slots=True)
class _Message:
    stamp: str
    lines: list[str]
    ios: bool


def matches(text: str) -> bool:
    """A log or a diary may also start its lines with a date and a time, but has no senders."""
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    if not any(map(_HEADER.match, lines[:_LINES_TO_DETECT])) or lines[0].strip() == "---":
        return False
    headed = [line[header.end() :] for line in lines if (header := _HEADER.match(line))]
    senders = [name for line in headed if (name := _split_sender(line)[0])]
    if any("end-to-end" in line for line in headed[:2]):
        return True
    if {role_of_label(name) for name in senders} >= {"user", "assistant"}:
        return False
    names = [name for name in senders if not is_field_word(name)]
    return len(names) >= len(headed) / 3 and (len(headed) > 1 or bool(_HEADER.match(lines[0])))


def read(text: str, source: Source) -> list[Draft]:
    messages = _messages(text)
    stamps = list(dict.fromkeys(message.stamp for message in messages))
    source.day_order = proven_order(stamps) or _increasing_order(stamps) or source.day_order
    turns = []
    for message in messages:
        sender, body = _split_sender("\n".join(message.lines))
        if sender and (words := _words(body, message.ios)):
            turns.append(Turn(sender, words, "person", source.moment(message.stamp)))
    title = "WhatsApp chat" if source.stem == "_chat" or not source.modified else source.stem
    return [Draft("whatsapp", turns, title=title)]


def _messages(text: str) -> list[_Message]:
    messages: list[_Message] = []
    for line in text.split("\n"):
        header = _HEADER.match(line)
        # A message pasted from the other system keeps its stamp, and is part of the one that quotes it.
        if header and (not messages or messages[0].ios == bool(header["ios"])):
            messages.append(
                _Message(header["ios"] or header["android"], [line[header.end() :]], bool(header["ios"]))
            )
        elif messages:
            messages[-1].lines.append(line)
    return messages


def _increasing_order(stamps: list[str]) -> DayOrder | None:
    """The order under which time runs backwards less often, if they differ in that."""

    def reversals(order: DayOrder) -> int:
        days = [stamp.date for text in stamps if (stamp := parse_stamp(text, order))]
        return sum(later < earlier for earlier, later in pairwise(days))

    day_first, month_first = reversals("dmy"), reversals("mdy")
    if day_first == month_first:
        return None
    return "dmy" if day_first < month_first else "mdy"


def _split_sender(text: str) -> tuple[str, str]:
    match = _SENDER.match(text)
    if not match or (_NOTICE_AS_SENDER.search(match[1]) and not _has_nickname(match[1])):
        return "", ""
    name = " ".join(_DIRECTION_MARKS.sub("", match[1]).strip().removeprefix("~").split())
    return name, text[match.end() :]


def _has_nickname(name: str) -> bool:
    """Quotation marks that close inside a name are a nickname, not a group's new subject."""
    return bool(re.fullmatch(r'\w+ ["“]\w+["”](?: \w+)?', name))


def _words(body: str, ios: bool) -> str:
    # iOS marks what the app wrote, in whatever language, with a leading U+200E.
    if ios and body.startswith(_MARK) and not body.startswith((f"{_MARK}<", f"{_MARK}POLL")):
        return ""
    words = _DIRECTION_MARKS.sub("", _ATTACHMENT.sub("", body.strip())).strip()
    return "" if _PLACEHOLDER.fullmatch(words) else words
