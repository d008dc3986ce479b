"""Runs of tokens: noun phrases, and the parts that follow a verb."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from memcli.extract.english import ARTICLES, FILLERS, OWN, PARTICLES, POINTERS, is_common_word, word_set
from memcli.extract.tokens import Token

_NOMINAL = word_set("NN NNS NNP JJ CD POS")
_DETERMINERS = word_set("DT PRP$")
_BREAKS = word_set(", ; : - ( ) ! ? . ...")


@dataclass(frozen=True, slots=True)
class Phrase:
    tokens: tuple[Token, ...] = ()
    preposition: str = ""
    """What introduces it, which is not among its tokens."""

    @classmethod
    def of(cls, tokens: Iterable[Token], preposition: str = "") -> Phrase:
        return cls(tuple(tokens), preposition)

    def __bool__(self) -> bool:
        return bool(self.tokens)

    @property
    def text(self) -> str:
        return spell(self.tokens)

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    @property
    def first(self) -> str:
        return self.tokens[0].word if self.tokens else ""

    @property
    def core(self) -> Phrase:
        """Without what follows the noun: "the budget" of "the budget for the roof"."""
        for index, token in enumerate(self.tokens):
            if index and (token.tag in ("IN", "TO", "CC", "W", "RB") or token.word in _BREAKS):
                return Phrase(self.tokens[:index], self.preposition)
        return self

    @property
    def head(self) -> str:
        return next((token.word for token in reversed(self.core.tokens) if token.is_noun), "")

    @property
    def bare(self) -> Phrase:
        """Without its article or possessive pronoun."""
        determined = len(self.tokens) > 1 and (self.first in ARTICLES or self.tokens[0].tag == "PRP$")
        return Phrase(self.tokens[1:], self.preposition) if determined else self

    @property
    def name(self) -> Phrase:
        """The name in which its core ends, if any: "Isla" of "my niece Isla"."""
        tokens = self.core.tokens
        start = len(tokens)
        while start and tokens[start - 1].tag == "NNP":
            start -= 1
        return Phrase(tokens[start:], self.preposition)

    @property
    def kind(self) -> Phrase:
        """ "a band" of "a band called Low Tide"."""
        return Phrase(self.tokens[: self.words.index("called")]) if "called" in self.words else self

    @property
    def model(self) -> Phrase:
        """The make and model in "a used subaru outback" or "my 2019 Ford Focus estate"."""
        tokens = self.core.tokens
        rare = (
            i for i, t in enumerate(tokens) if t.tag == "NNP" or (t.is_noun and not is_common_word(t.word))
        )
        return self.name or Phrase(tokens[next(rare, len(tokens)) :])

    @property
    def is_name(self) -> bool:
        return bool(self.tokens) and all(token.tag == "NNP" for token in self.bare.core.tokens)

    @property
    def has_name(self) -> bool:
        return any(token.tag == "NNP" for token in self.tokens)

    @property
    def is_date(self) -> bool:
        return bool(self.tokens) and all(token.date or token.word in ARTICLES for token in self.tokens)

    @property
    def is_own(self) -> bool:
        return self.first in OWN

    @property
    def is_possessed(self) -> bool:
        return any(token.tag == "POS" for token in self.tokens)

    @property
    def is_noun_phrase(self) -> bool:
        """Not so for a pronoun, or for the "be nearer" of "moved to be nearer"."""
        return not self.is_vague and self.tokens[0].tag not in (
            ("VB", "VBG") if self.preposition else ("VB",)
        )

    @property
    def is_vague(self) -> bool:
        """Whether it means nothing outside its conversation: "it", "those", "your idea"."""
        if (
            self.first in ("your", "these", "those", "that", "such", "any", "it")
            or "following" in self.words[:2]
        ):
            return True
        if "best" in self.words and self.head == "time":
            return False
        if (
            self.head in ("time", "way", "thing", "things")
            and len(self.core.tokens) == len(self.tokens)
            and self.tokens[0].tag == "DT"
        ):
            return True
        return not any(
            (token.is_noun or token.tag == "CD" or (token.tag == "VBG" and token is self.tokens[0]))
            and token.word not in POINTERS
            and not token.word.endswith(("thing", "things", "stuff", "someone", "everyone"))
            and token.word not in ("lot", "bit", "few", "couple", "time", "way", "while")
            for token in self.tokens
        )

    def without(self, words: frozenset[str]) -> Phrase:
        return Phrase.of((token for token in self.tokens if token.word not in words), self.preposition)

    def items(self) -> list[Phrase]:
        """The members of a list: "tea, toast and jam"."""
        found: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.word in (",", "and", "or"):
                found.append([])
            else:
                found[-1].append(token)
        return [Phrase.of(tokens) for tokens in found if tokens]


def spell(tokens: Sequence[Token]) -> str:
    """The tokens as they were written."""
    return "".join(
        (" " if index and token.start > tokens[index - 1].end else "") + token.text
        for index, token in enumerate(tokens)
    )


def name_runs(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Where each name begins and ends."""
    start = 0
    for is_name, run in groupby(tokens, key=lambda token: token.tag == "NNP"):
        end = start + len(list(run))
        if is_name:
            yield start, end
        start = end


def noun_phrase_start(tokens: Sequence[Token], end: int, floor: int = 0) -> int:
    """Where the simple noun phrase that ends before `end` begins; `end` if there is none."""
    start = end
    while start > floor:
        token = tokens[start - 1]
        if start < end and bool(token.date) != bool(tokens[start].date):
            break
        if token.tag in _DETERMINERS:
            return start - 1
        before = tokens[start - 2].tag if start - 1 > floor else "DT"
        modifies = token.tag in ("VBG", "VBN", "RP") and before in ("DT", "PRP$", "JJ", "POS")
        if token.tag not in _NOMINAL and not modifies:
            break
        start -= 1
    return start


def noun_phrase_end(tokens: Sequence[Token], start: int) -> int:
    """Where the simple noun phrase that begins at `start` ends; `start` if there is none."""
    end = start
    for index in range(start, len(tokens)):
        token = tokens[index]
        if index > start and (token.date or token.tag in _DETERMINERS):
            break
        if token.is_noun or token.tag == "CD":
            end = index + 1
        elif token.tag in ("VBG", "VBN"):
            if end > start and tokens[index - 1].tag != "POS":
                break
        elif token.tag not in _NOMINAL | _DETERMINERS:
            break
    return end


def parts_after_verb(tokens: Sequence[Token]) -> tuple[list[Phrase], Phrase]:
    """The object and prepositional phrases up to the first pause, and what comes after the pause."""
    stop = _first_pause(tokens)
    parts: list[Phrase] = []
    current: list[Token] = []
    preposition = ""
    for index, token in enumerate(tokens[:stop]):
        if _opens_part(tokens, index):
            if current:
                parts.append(Phrase.of(current, preposition))
            preposition = f"{preposition} {token.word}".strip() if not current else token.word
            current = []
        elif not _is_filler(tokens, index):
            after_name = bool(current) and current[-1].tag == "NNP" and token.tag == "CD"
            if after_name or (
                current and bool(token.date) != bool(current[-1].date) and current[-1].word not in ARTICLES
            ):
                parts.append(Phrase.of(current, preposition))
                current, preposition = [], ""
            current.append(token)
    if current:
        parts.append(Phrase.of(current, preposition))
    return [part for part in map(_trimmed, parts) if part], Phrase.of(tokens[stop + 1 :])


def _opens_part(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if token.word == "of":
        return index == 0 or tokens[index - 1].word in ("instead", "out", "rid", "as")
    if token.word in ("about", "around", "over", "like") and following and following.tag == "CD":
        return False
    if token.word in ("per", "than") or (token.date and token.word == "ago"):
        return False
    if token.word == "instead":
        return following is not None and following.word == "of"
    return (
        token.tag in ("IN", "TO", "RP")
        or token.word == "->"
        or (token.word in PARTICLES and token.tag == "RB")
    )


def _is_filler(tokens: Sequence[Token], index: int) -> bool:
    token = tokens[index]
    if token.word == "like":
        return token.tag in ("UH", "IN")
    return token.word in FILLERS and not token.date and token.tag not in ("JJ", "NNP")


def _first_pause(tokens: Sequence[Token]) -> int:
    for index, token in enumerate(tokens):
        if token.word == "," and (
            _continues_list(tokens, index)
            or token.date
            or (tokens[index - 1].tag == "JJ" and index > 1 and tokens[index - 2].tag == "DT")
        ):
            continue
        if token.word == "," and _encloses_name(tokens, index):
            continue
        if (
            token.word in _BREAKS
            or token.word in ("but", "so", "because", "if", "unless")
            or not token.text.isprintable()
        ):
            return index
        if token.tag == "W" or (token.word == "not" and index):
            return index
        if (
            token.word == "and"
            and index + 1 < len(tokens)
            and tokens[index + 1].tag[:2] in ("VB", "RB", "IN")
        ):
            return index
    return len(tokens)


def _encloses_name(tokens: Sequence[Token], comma: int) -> bool:
    """Whether this is either comma of "my cat, Miso, for a year"."""
    shape = "".join(
        "N"
        if t.tag == "NNP"
        else "n"
        if t.tag == "NN"
        else "i"
        if t.tag == "IN"
        else ","
        if t.word == ","
        else "x"
        for t in tokens[max(0, comma - 5) : comma + 6]
    )
    place = min(comma, 5)
    return any(match.start() <= place < match.end() for match in re.finditer("n,N+,i", shape))


def _continues_list(tokens: Sequence[Token], comma: int) -> bool:
    """Whether only short noun phrases lie between this comma and an "and"."""
    if comma + 1 < len(tokens) and tokens[comma + 1].word == "and":
        return any(token.word == "," for token in tokens[max(0, comma - 4) : comma])
    for token in tokens[comma + 1 : comma + 10]:
        if token.word == "and":
            return tokens[comma + 1].tag != "DT" and tokens[comma + 1].tag != "PRP$"
        if token.tag not in _NOMINAL and token.word != ",":
            break
    return False


def _trimmed(part: Phrase) -> Phrase:
    tokens = list(part.tokens)
    while tokens and (tokens[-1].tag in ("CC", "UH", "PRP$") or tokens[-1].word in ("the", "a", ",", "of")):
        tokens.pop()
    while tokens and tokens[-1].tag == "." and tokens[-1].word not in "\"'%":
        tokens.pop()
    return Phrase.of(tokens, part.preposition)
