"""A conversation as the extractor sees it: people's own sentences, tagged and cut into clauses."""

from __future__ import annotations

import datetime as dt
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from memcli.extract.clauses import Clause, split_clauses
from memcli.extract.english import is_common_word, word_set
from memcli.extract.mood import assign_moods
from memcli.extract.passages import Passages
from memcli.extract.retag import retag
from memcli.extract.tagger import tagged
from memcli.extract.tokens import Token
from memcli.recalled import is_recalled, recalled_spans
from memcli.records import OWNER, USER, Conversation, Turn
from memcli.sentences import Span, sentence_spans

_ENGLISH = word_set("the and my with from now our it is not at of")


@dataclass(eq=False)
class Sentence:
    turn: Turn
    position: int
    """The turn's number in its conversation."""
    start: int
    end: int
    said: dt.datetime
    own_text: str = ""
    """Its text, with any borrowed words blanked out."""
    in_note: bool = False
    tokens: list[Token] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return self.turn.text[self.start : self.end]

    @cached_property
    def words(self) -> set[str]:
        return {token.word for token in self.tokens}

    @property
    def is_intimate(self) -> bool:
        """In notes and in chats between people, nobody sets puzzles or pastes articles without saying so."""
        return self.in_note or self.turn.role == "person"

    @property
    def speaker(self) -> str:
        """Who "I" is, as the subject of a claim."""
        return OWNER if self.turn.speaker == USER else self.turn.speaker


def read(conversation: Conversation) -> list[Sentence]:
    """The sentences that people said in their own voice."""
    passages = Passages(conversation.kind == "note")
    sentences = [
        each
        for position, turn in enumerate(conversation.turns)
        if turn.role != "assistant"
        for each in _own_sentences(turn, position, conversation.said_at(turn), passages.borrowed(turn.text))
    ]
    for sentence, tokens in zip(sentences, tagged([each.own_text for each in sentences]), strict=True):
        sentence.tokens, sentence.in_note = tokens, conversation.kind == "note"
    sentences = [sentence for sentence in sentences if _is_english(sentence.tokens)]
    capitalised = {
        token.word
        for s in sentences
        for token in s.tokens[1:]
        if token.tag == "NNP" and token.text[0].isupper()
    }
    careless = _careless_turns(sentences)
    for sentence in sentences:
        text = sentence.own_text
        retag(sentence.tokens, text, sentence.said.date(), capitalised, sentence.position in careless)
        sentence.clauses = split_clauses(sentence.tokens)
        assign_moods(sentence.clauses, sentence.tokens, text)
    return sentences


def _own_sentences(
    turn: Turn, position: int, said: dt.datetime, borrowed: Sequence[Span]
) -> Iterator[Sentence]:
    ends = [end for _, end in borrowed]
    recalled = recalled_spans(turn.text)
    for start, end in sentence_spans(turn.text):
        if is_recalled(recalled, start, end):
            continue
        text = turn.text[start:end]
        for index in range(bisect_right(ends, start), len(borrowed)):
            first, last = max(borrowed[index][0], start) - start, min(ends[index], end) - start
            if first >= end - start:
                break
            text = text[:first] + ";".ljust(last - first) + text[last:]
        if any(character.isalnum() for character in text) and not text.startswith("#"):
            yield Sentence(turn, position, start, end, said, text)


def _is_english(tokens: Sequence[Token]) -> bool:
    words = [token.word for token in tokens if token.text.isalpha() and not token.text[0].isupper()]
    known = sum(len(word) > 2 and is_common_word(word) for word in words)
    unknown = sum(not is_common_word(word) and word != "i" for word in words)
    return unknown < 2 + (known > 0) or known >= unknown or bool(_ENGLISH & set(words))


def _careless_turns(sentences: Sequence[Sentence]) -> set[int]:
    """The turns whose writer does not bother with capitals, so that a name may lack one."""
    return {s.position for s in sentences if s.text[0].islower() or any(t.text == "i" for t in s.tokens)}
