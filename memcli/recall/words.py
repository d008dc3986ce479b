"""The words of a question that evidence must account for, each with the part that it plays."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from memcli.extract.tagger import tagged
from memcli.extract.tokens import Token
from memcli.recall.stand_ins import stand_ins
from memcli.terms import FUNCTION_WORDS, terms

Part = Literal[
    "name",  # "Toronto": no other word can stand for it
    "owned",  # "my dog": the question takes it for granted
    "sought",  # "which city": the answer is one, and need not say so
    "noun",
    "verb",
    "other",
]

# Words that frame a question and say nothing of its subject.
_FRAMING = frozenset(
    "name names named called type types kind kinds sort mention mentions mentioned say says said tell told "
    "remind remember recall currently current now nowadays recently recent lately ago still ever already "
    "previous previously former formerly initial initially originally usually specific specifically exactly "
    "total altogether combined number amount different various both each either all also again just really "
    "thing things something anything one ones time times day days week weeks month months year years date "
    "first last latest earlier later earliest before after between since during until while long often "
    "passed happen happened happens get got go went take took make made up out off over more most less "
    "other own user narrator please likely far compared versus across through including list order "
    "chronological chronologically sequence".split()
)
_ASKING = ("what", "which", "whose", "many", "much")
_LISTING = re.compile(
    r"(?:(?:what|who) (?:are|were)(?: the names of)?(?: all)? (?:my|our|\w+ 's)"
    r"|(?:list|name|count|what \w+ the (?:order|sequence) of)(?: all)? (?:my|our|the)) "
)
_SORTS = ("kind", "kinds", "type", "types", "sort", "name", "names", "number", "pieces")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    terms: tuple[str, ...]
    part: Part

    @property
    def stand_ins(self) -> frozenset[str]:
        return stand_ins(self.terms[0]) if self.part != "name" and not self.terms[1:] else frozenset()


def words_of(text: str, ignored: Collection[str] = ()) -> tuple[Word, ...]:
    """`ignored` holds lower-case names of speakers, who seldom say their own."""
    tokens = tag_question(text)
    sought = {token.start for token in sought_phrase(tokens)}
    found: dict[tuple[str, ...], Word] = {}
    owned = False
    for number, token in enumerate(tokens):
        owned = token.tag in ("PRP$", "POS") or (owned and _is_nominal(token))
        if _is_empty(token, number) or token.word in ignored:
            continue
        part: Part = "noun" if token.is_noun else "verb" if token.is_verb else "other"
        is_capitalised = number and token.text != token.text.lower() and not text.isupper()
        if is_capitalised or re.match(r"\d+-?[^\W\d]", token.text):
            part = "name"
        elif token.start in sought:
            part = "sought"
        elif owned and token.is_noun:
            part = "owned"
        if stems := tuple(term for term in terms(token.text) if term not in FUNCTION_WORDS or part == "name"):
            found.setdefault(stems, Word(token.text, stems, part))
    return tuple(found.values())


def tag_question(text: str) -> list[Token]:
    """The tagger knows statements, so it takes the verb of "where does my son work" for a noun."""
    tokens = tagged([text])[0]
    helper = next((n for n, token in enumerate(tokens) if token.word in ("do", "does", "did")), len(tokens))
    rest = tokens[helper + 1 :]
    for token in rest:
        if token.word in ("change", "evolve", "shift") and tokens[0].word == "how":
            token.tag = "VB"
    if not any(token.is_verb for token in rest):
        subject_and_verb = list(takewhile(lambda token: token.tag not in ("IN", "TO", "."), rest))
        if len(subject_and_verb) > 1 and subject_and_verb[-1].tag == "NN":
            subject_and_verb[-1].tag = "VB"
    return tokens


def sought_phrase(tokens: Sequence[Token]) -> list[Token]:
    """The noun phrase after "which" or "how many": "video games" in "what kind of video games"."""
    words = [token.word for token in tokens]
    start = next((n + 1 for n, word in enumerate(words[:5]) if word in _ASKING), len(words))
    for number in range(min(start, len(words)), min(start + 5, len(words) - 1)):
        if words[number] in _SORTS and words[number + 1] == "of":
            start = number + 2 + (words[number + 2 : number + 3] == ["the"])
            break
    if opening := _LISTING.match(" ".join(words)):
        start = len(opening.group().split())
    phrase: list[Token] = []
    for token in tokens[start:]:
        # The tagger knows statements, and may take the noun that opens a question for a verb.
        opens = not phrase and token.tag in ("VB", "VBZ", "VBP") and token.word not in (*FUNCTION_WORDS, "'s")
        if not (opens or _is_nominal(token) or (phrase and token.word in ("or", "and", "/"))):
            break
        phrase.append(token)
    return phrase


def _is_nominal(token: Token) -> bool:
    return token.word not in FUNCTION_WORDS and (token.is_noun or token.tag in ("JJ", "CD", "VBG"))


def _is_empty(token: Token, number: int) -> bool:
    if not any(map(str.isalnum, token.text)) or token.word.startswith("'"):
        return True
    capitalised = number > 0 and token.text[0].isupper() and token.word != "i"
    return (token.word in FUNCTION_WORDS or token.word in _FRAMING) and not (
        capitalised and token.tag == "NNP"
    )
