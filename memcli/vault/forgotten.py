"""The record of what was forgotten: ids, offsets and fingerprints, never words."""

from __future__ import annotations

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from memcli.records import FORGOTTEN, Claim, Conversation, Decision, Extraction, stable_id
from memcli.sentences import Span, sentence_spans
from memcli.vault.identity import GLOBALLY_UNIQUE_LENGTH, former_length, shared_opening, without_opening

FORGET = "forget"
TITLE = "title"
"""Stands in for a turn's id when the span lies in the conversation's title."""

_TURNS_COMPARED = 8
_TURNS_TELLING = 5
_VISIBLE_RUN = re.compile(rf"[^{FORGOTTEN}\s](?:[^{FORGOTTEN}]*[^{FORGOTTEN}\s])?")
_POSSIBLE_START = re.compile(r"(?<![A-Za-z0-9])\S|[^A-Za-z0-9\s]")
_WHOLE_KEY = re.compile(r"whole (\S+)")
_SPAN_KEY = re.compile(r"span (\S+) (\S+) (\d+) (\d+) of (\d+)")
_SHORTEST_MOVED_SENTENCE = 12
_SHORTEST_COPIED_TURN = 40
_SHORTEST_COPIED_OPENING = 200


@dataclass(frozen=True, slots=True)
class Passage:
    """Words to forget: `start:end` of a turn, or of the title if `turn` is `TITLE`."""

    conversation: Conversation
    turn: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Mark:
    turn: str
    start: int
    end: int
    turn_length: int
    fingerprint: str


def forgetting(
    made: dt.datetime,
    *,
    conversations: Iterable[Conversation] = (),
    passages: Iterable[Passage] = (),
    targets: Iterable[str] = (),
    details: Mapping[str, str] | None = None,
) -> Decision:
    """A decision to forget. Its targets are the conversations that it touches, then any other `targets`."""
    entries: dict[str, str] = {}
    touched = []
    for conversation in conversations:
        touched.append(conversation.id)
        turns = [turn.id for turn in conversation.turns]
        entries[f"whole {conversation.id}"] = " ".join([_whole_fingerprint(conversation), *turns])
    for passage in passages:
        touched.append(passage.conversation.id)
        text = _texts(passage.conversation)[passage.turn]
        for run in _VISIBLE_RUN.finditer(text, passage.start, passage.end):
            key = f"span {passage.conversation.id} {passage.turn} {run.start()} {run.end()} of {len(text)}"
            entries[key] = _fingerprint(run[0])
    named = tuple(dict.fromkeys([*touched, *targets]))
    entries = dict(sorted(entries.items())) | dict(details or {})
    return Decision(stable_id("d", FORGET, *sorted(named), *entries.items()), FORGET, made, named, entries)


def apply_forgettings(
    conversation: Conversation, decisions: Forgettings | Iterable[Decision]
) -> Conversation | None:
    """The conversation with forgotten words masked, or `None` if all of it is forgotten."""
    return Forgettings.of(decisions).apply(conversation)


class Forgettings:
    """All decisions to forget, arranged for applying to many conversations."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._whole: dict[str, list[str]] = {}
        self._marks: dict[str, list[_Mark]] = defaultdict(list)
        for decision in decisions:
            for key, value in decision.details.items() if decision.kind == FORGET else ():
                if whole := _WHOLE_KEY.fullmatch(key):
                    self._whole[whole[1]] = value.split()
                elif span := _SPAN_KEY.fullmatch(key):
                    self._marks[span[1]].append(
                        _Mark(span[2], int(span[3]), int(span[4]), int(span[5]), value)
                    )
        # An own note's id comes from its path, so after a rename only fingerprints can recognise it.
        self._own_notes = {value[0] for key, value in self._whole.items() if key[0] == "n" and value}
        self._own_sentences = {
            mark.fingerprint
            for key, marks in self._marks.items()
            for mark in marks
            if key[0] == "n" and mark.end - mark.start >= _SHORTEST_MOVED_SENTENCE
        }

    @classmethod
    def of(cls, decisions: Forgettings | Iterable[Decision]) -> Forgettings:
        return decisions if isinstance(decisions, Forgettings) else cls(decisions)

    @property
    def touched(self) -> set[str]:
        """The ids of the conversations that are forgotten in whole or in part."""
        return self._whole.keys() | self._marks.keys()

    def is_gone(self, conversation_id: str) -> bool:
        return conversation_id in self._whole

    def turns_of(self, conversation_id: str) -> list[str]:
        """The turn ids of a conversation that is gone."""
        return self._whole.get(conversation_id, [])[1:]

    def apply_to_copy(self, conversation: Conversation) -> Conversation:
        """Keeps the words out of a fork, or of the same chat saved under another id. It may lose every turn.

        A short turn in common proves nothing, since people repeat themselves.
        """
        texts = _texts(conversation)
        spans: dict[str, list[Span]] = defaultdict(list)
        for marks in self._marks.values():
            shared = [
                mark
                for mark in marks
                if mark.turn in texts
                and _fingerprint(texts[mark.turn][mark.start : mark.end]) == mark.fingerprint
            ]
            if any(mark.turn != TITLE and mark.turn_length >= _SHORTEST_COPIED_TURN for mark in shared):
                for mark in shared:
                    spans[mark.turn].append((mark.start, mark.end))
        copied = max((_copied_turns(conversation, record[1:]) for record in self._whole.values()), default=0)
        turns = [replace(turn, text=mask(turn.text, spans[turn.id])) for turn in conversation.turns]
        masked = replace(conversation, title=mask(conversation.title, spans[TITLE]), turns=turns)
        return without_opening(masked, copied)

    def was(self, conversation: Conversation) -> bool:
        """Whether this is the conversation that was forgotten under its id, not one that opens alike."""
        recorded = self.turns_of(conversation.id)[:_TURNS_COMPARED]
        turns = conversation.turns[:_TURNS_COMPARED]
        shared = len(set(recorded) & {turn.id for turn in turns})
        if conversation.source_id:
            return shared > 0 or len(conversation.source_id) >= GLOBALLY_UNIQUE_LENGTH
        shorter = min(len(recorded), len(turns))
        if shared >= min(shorter, _TURNS_TELLING):
            return True
        return shared == shorter - 1 and former_length(turns[shorter - 1], recorded[shorter - 1]) is not None

    def apply(self, conversation: Conversation) -> Conversation | None:
        if self.is_gone(conversation.id):
            return None
        if conversation.own and self._own_notes and _whole_fingerprint(conversation) in self._own_notes:
            return None
        marks = self._marks.get(conversation.id, [])
        if not marks and not (conversation.own and self._own_sentences):
            return conversation
        texts = _texts(conversation)
        spans: dict[str, list[Span]] = defaultdict(list)
        for mark in marks:
            for turn, span in _locate(mark, texts):
                spans[turn].append(span)
        for turn, text in texts.items() if conversation.own and self._own_sentences else ():
            spans[turn] += [
                (start, end)
                for start, end in sentence_spans(text)
                if _fingerprint(text[start:end]) in self._own_sentences
            ]
        turns = [replace(turn, text=mask(turn.text, spans[turn.id])) for turn in conversation.turns]
        return replace(conversation, title=mask(conversation.title, spans[TITLE]), turns=turns)

    def apply_to_facts(self, extraction: Extraction, masked: Conversation | None) -> Extraction:
        """Drops what was read out of forgotten words, as by a clone that had not yet heard of them."""
        marks = self._marks.get(extraction.conversation)
        if not marks or (masked and masked.digest() == extraction.digest):
            return extraction
        texts = _texts(masked) if masked else {}

        def stands(claim: Claim) -> bool:
            if masked:
                return claim.quote in texts.get(claim.turn, "")
            return not any(
                m.turn == claim.turn and m.start < claim.end and claim.start < m.end for m in marks
            )

        mentions = [m for m in extraction.mentions if not masked or any(m.name in t for t in texts.values())]
        return replace(extraction, claims=tuple(filter(stands, extraction.claims)), mentions=tuple(mentions))


def mask(text: str, spans: Iterable[Span]) -> str:
    """Line breaks stay, so offsets and line numbers both hold."""
    for start, end in spans:
        text = text[:start] + re.sub(r"[^\n]", FORGOTTEN, text[start:end]) + text[end:]
    return text


def _copied_turns(conversation: Conversation, recorded: list[str]) -> int:
    """How many opening turns are those of a forgotten conversation."""
    count = shared_opening(conversation.turns, recorded)
    length = sum(len(turn.text) for turn in conversation.turns[:count])
    if count == len(recorded) == len(conversation.turns):
        return count if length >= _SHORTEST_COPIED_TURN else 0
    return count if count >= 2 and length >= _SHORTEST_COPIED_OPENING else 0


def _locate(mark: _Mark, texts: Mapping[str, str]) -> Iterator[tuple[str, Span]]:
    """Where the words are now: at the recorded place, or wherever an edit has moved them."""
    text = texts.get(mark.turn, "")
    there = text[mark.start : mark.end]
    if _fingerprint(there) == mark.fingerprint or (FORGOTTEN in there and len(text) == mark.turn_length):
        yield mark.turn, (mark.start, mark.end)
        return
    length = mark.end - mark.start
    for turn, text in texts.items():
        for found in _POSSIBLE_START.finditer(text):
            start = found.start()
            if _fingerprint(text[start : start + length]) == mark.fingerprint:
                yield turn, (start, start + length)


def _texts(conversation: Conversation) -> dict[str, str]:
    return {TITLE: conversation.title} | {turn.id: turn.text for turn in conversation.turns}


def _fingerprint(text: str) -> str:
    return stable_id("x", text, length=10)


def _whole_fingerprint(conversation: Conversation) -> str:
    return _fingerprint("\n".join(turn.text for turn in conversation.turns))
