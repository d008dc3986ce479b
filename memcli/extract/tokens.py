"""Splits a sentence into words, spelling out contractions and the shorthand of hurried writing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memcli.records import EntityType

if TYPE_CHECKING:
    from memcli.dates import DatePhrase


@dataclass(slots=True, eq=False)
class Token:
    text: str
    word: str
    """In lower case and spelt out: "not" for "n't"."""
    start: int
    end: int
    tag: str = ""
    """Its part of speech, as a Penn Treebank tag; "." for all punctuation."""
    entity: EntityType | None = None
    """What the tagger takes a name to be."""
    date: DatePhrase | None = None
    """The date phrase that it is part of."""

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_finite(self) -> bool:
        return self.tag in ("VBD", "VBP", "VBZ", "MD")


NOTHING = Token("", "", 0, 0, ".")
"""What lies beyond either end of a sentence."""


def around(tokens: Sequence[Token], index: int) -> tuple[Token, Token, Token]:
    """A token between its neighbours."""
    previous = tokens[index - 1] if index > 0 else NOTHING
    return previous, tokens[index], tokens[index + 1] if index + 1 < len(tokens) else NOTHING


_TOKEN = re.compile(
    r"""(?:https?://|www\.)\S{1,200}[\w/]
    | [\w.+-]{1,64}@\w[\w.-]{0,80}\w
    | \b(?:w/o|w/|b/c)(?=\s)
    | \b(?:Mrs?|Ms|Mx|Dr|Prof|St|Mt|dr|st|mrs?)\.
    | (?:\b[A-Za-z]\.){2,}
    | [$£€¥₹]?\d+(?:[.,:/–-]\d+)*(?:%|\w*(?:-\w+)*)
    | \w+(?:(?:[-&.]|(?<=\b[OoDd])['’])\w+)*(?:\+\+|\#)?(?:['’](?i:s|m|d|t|ve|re|ll)\b)?
    | --+ | \.\.+ | -?>|\S""",
    re.VERBOSE,
)
_CONTRACTION = re.compile(r"(.+?)(n['’]t|['’](?:s|m|d|ve|re|ll))", re.IGNORECASE)
_UNMARKED = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|ca|wo|would|could|should|ai)(nt)|(can)(not)"
    r"|(i)(m|ve)|(we|they)(ve)|(they|you)(re)|(she|he|that|there|mom|mum|dad)(s)|(gon|wan)(na)|(got)(ta)",
    re.IGNORECASE,
)
_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is", "gon": "going", "wan": "want"}
_ENDINGS = {
    "nt": "not",
    "m": "am",
    "ve": "have",
    "re": "are",
    "ll": "will",
    "d": "'d",
    "s": "'s",
    "na": "to",
    "ta": "to",
}
_SHORTHAND = {
    "w/": "with",
    "w/o": "without",
    "b/c": "because",
    "bc": "because",
    "cuz": "because",
    "cos": "because",
    "coz": "because",
    "tho": "though",
    "outta": "out",
    "abt": "about",
    "u": "you",
    "ur": "your",
    "rn": "now",
    "atm": "currently",
    "pls": "please",
    "plz": "please",
    "@": "at",
    "’": "'",
    "n": "and",
    "bf": "boyfriend",
    "gf": "girlfriend",
    "sis": "sister",
    "appt": "appointment",
    "apt": "apartment",
    "—": "-",
    "–": "-",
    "--": "-",
    "…": "...",
    "“": '"',
    "”": '"',
    "‘": "'",
    "→": "->",
}


def tokenize(sentence: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(sentence):
        text, start = match.group(), match.start()
        parts = _CONTRACTION.fullmatch(text) or (None if text == "IM" else _UNMARKED.fullmatch(text))
        if parts:
            stem, ending = (part for part in parts.groups() if part)
            bare = re.sub("['’]", "", ending.lower())
            tokens.append(Token(stem, _STEMS.get(stem.lower(), stem.lower()), start, start + len(stem)))
            tokens.append(Token(ending, _ENDINGS.get(bare, bare), start + len(stem), match.end()))
        elif text not in "*_`":
            word = text.lower()
            spelt_out = word if text.isupper() else _SHORTHAND.get(word, word)
            tokens.append(Token(text, spelt_out, start, match.end()))
    return tokens
