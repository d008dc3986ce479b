"""Text to search terms: any script, accents folded, and no word too short or too common to find."""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

# Scripts that are written without spaces: Thai, Lao, Burmese, Khmer, kana, Han, and Hangul with its suffixes.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
# `\w` leaves out combining marks, which hold the vowels of Hebrew, Arabic and the Indic scripts.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])"
_ENDING = r"(?:['’](?:s|t|m|d|re|ve|ll)\b|\+\+|#(?!\w))?"
_NUMBER = r"\d{1,3}(?:,\d{3})+\b|\d+\.\d+"
_ASCII_TOKEN = re.compile(rf"{_NUMBER}|[a-z0-9]+{_ENDING}", re.IGNORECASE | re.ASCII)
_ANY_TOKEN = rf"(?i)[{_UNSPACED}]+|{_NUMBER}|{_LETTER}+{_ENDING}|[\u2600-\u27bf\U0001f300-\U0001faff]"
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_LONGEST_TERM = 64

FUNCTION_WORDS = frozenset(
    "a an the and or but if of to in on at by for with from as into about than then so i me my "
    "mine myself we us our you your he him his she her it its they them their this that these "
    "those there is am are was were be been being do does did done doing have has had having will "
    "would shall should can could may might must what which who whom whose when where why how not "
    "no any some much many".split()
)

_IRREGULAR = {
    form: forms[0]
    for forms in map(
        str.split,
        "go went gone,buy bought,bring brought,think thought,teach taught,catch caught,"
        "take took taken,give gave given,get got gotten,make made,meet met,run ran,see saw seen,"
        "eat ate eaten,drink drank,drive drove driven,write wrote written,speak spoke spoken,"
        "break broke broken,choose chose chosen,fly flew flown,grow grew grown,know knew known,"
        "draw drew drawn,throw threw thrown,wear wore worn,swim swam,sing sang sung,begin began begun,"
        "win won,lose lost,find found,pay paid,say said,sell sold,tell told,send sent,spend spent,"
        "build built,feel felt,keep kept,sleep slept,leave left,hold held,hear heard,ride rode ridden,"
        "come came,become became,forget forgot forgotten,lead led,child children,person people,"
        "woman women,man men,foot feet,tooth teeth,mouse mice".split(","),
    )
    for form in forms[1:]
}

_local = threading.local()  # A stemmer may not be shared between threads.


def terms(text: str) -> list[str]:
    """Every term of `text`, in order."""
    return [term for match in _tokens(text) for term in _terms_of(match.group())]


def query_terms(text: str) -> list[str]:
    """The distinct terms to search for. Function words count only as names ("Will", "US") or alone."""
    tokens = list(_tokens(text))
    shouted = text.isupper()
    kept = [
        token
        for number, token in enumerate(tokens)
        if _bare(token.group()) not in FUNCTION_WORDS
        or (not shouted and _is_capitalised_name(token.group(), first=number == 0))
    ]
    found = (term for token in kept or tokens for term in _terms_of(token.group(), lone_characters=False))
    return list(dict.fromkeys(found))


def unfinished_word(text: str) -> str | None:
    """The last word of a query that is still being typed, if it is long enough to complete."""
    last = re.search(r"[^\W\d_]{3,}\Z", text[-_LONGEST_TERM:])
    return _fold(last.group()) if last and _bare(last.group()) not in FUNCTION_WORDS else None


def matching_spans(text: str, query: str, *, unfinished: bool = False) -> list[tuple[int, int]]:
    """Where the words of `query` stand in `text`, for highlighting."""
    wanted = set(query_terms(query))
    begun = unfinished_word(query) if unfinished else None
    spans = []
    for token in _pattern_for(text).finditer(text):
        word = token.group()
        if _is_unspaced(word):
            spans += [
                (token.start() + offset, token.start() + offset + size)
                for size in (1, 2)
                for offset in range(len(word) - size + 1)
                if word[offset : offset + size] in wanted
            ]
        elif wanted.intersection(terms(word)) or (begun and _fold(word).startswith(begun)):
            spans.append(token.span())
    return sorted(spans)


def _is_capitalised_name(word: str, *, first: bool) -> bool:
    if word[0] == "I" and len(_bare(word)) == 1:
        return False
    return word[0].isupper() and (not first or (len(word) > 1 and word.isupper()) or word in ("Will", "May"))


def _pattern_for(text: str) -> re.Pattern[str]:
    return _ASCII_TOKEN if text.isascii() else re.compile(_ANY_TOKEN)  # Slow to compile; `re` keeps it.


def _tokens(text: str) -> Iterator[re.Match[str]]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return _pattern_for(text).finditer(text)


def _bare(word: str) -> str:
    return re.split("['’]", word.casefold())[0]


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


@lru_cache(maxsize=100_000)
def _terms_of(word: str, lone_characters: bool = True) -> tuple[str, ...]:
    if _is_unspaced(word):
        pairs = tuple(word[start : start + 2] for start in range(len(word) - 1))
        return pairs + tuple(word) if lone_characters or not pairs else pairs
    word = _fold(word).replace(",", "")
    if word.endswith("n't"):
        return ("not",)
    word = _bare(word)[:_LONGEST_TERM]
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return (_local.stemmer.stemWord(_IRREGULAR.get(word, word)),) if word else ()


def _fold(word: str) -> str:
    """Drops the accents of Latin and Greek letters; in other scripts the marks make different letters."""
    word = word.casefold()
    if word.isascii():
        return word
    kept: list[str] = []
    for character in unicodedata.normalize("NFD", word.translate(_UNDECOMPOSED)):
        if not (unicodedata.combining(character) and kept and kept[-1] < "\u0400"):
            kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept))
