"""Corrects the tagger where a closed class of words settles the matter, and marks names and dates."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from memcli.dates import find_dates
from memcli.extract import english
from memcli.extract.english import (
    AUXILIARIES,
    MONTHS,
    NUMBER_WORDS,
    PET_NAMES,
    SUBJECT_PRONOUNS,
    TITLES,
    WEEKDAYS,
)
from memcli.extract.phrases import spell
from memcli.extract.senses import PEOPLE, listed_noun, listed_verb
from memcli.extract.tokens import Token

_NEVER_NAMES = english.word_set("i ok okay lol btw fyi tbh omg asap am pm tv god oh ugh hey hi imo idk ps")
_JOINERS = english.word_set("& of de del van von la da upon")
_ADVERBS = {
    **dict.fromkeys(("these days", "at the moment", "right now", "at present", "for now", "for good"), "now"),
    **dict.fromkeys(("so far", "in total", "to date", "thus far"), "altogether"),
    **dict.fromkeys(("any more", "any longer"), "anymore"),
    **dict.fromkeys(("by the way", "as well", "of course", "in fact", "at all", "at last"), "also"),
    "after all": "after-all",
    **dict.fromkeys(("a lot", "a bit", "for a while", "a while ago", "a while back", "from now on"), "also"),
    **dict.fromkeys(("kind of", "sort of"), "really"),
}
_PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")
_AMOUNT = re.compile(r"[$£€¥₹]?[\d.,]*\d[km]?")
_OPEN_CLASS = ("NN", "JJ", "VB")


def retag(tokens: list[Token], text: str, today: dt.date, capitalised: set[str], careless: bool) -> None:
    """`capitalised` holds the words that the conversation writes with a capital in mid-sentence."""
    _mark_dates(tokens, text, today)
    _fuse_idioms(tokens)
    for index in range(len(tokens)):
        _settle_noun(tokens, index)
    for index, token in enumerate(tokens):
        _settle_contraction(tokens, index)
        _settle_verb(tokens, index)
        if token.tag != "POS":
            _settle_name(tokens, index, capitalised, careless)
    _join_names(tokens)


def _mark_dates(tokens: Sequence[Token], text: str, today: dt.date) -> None:
    for phrase in find_dates(text, today):
        inside = [i for i, token in enumerate(tokens) if phrase.start <= token.start < phrase.end]
        if not inside:
            continue
        before = tokens[inside[0] - 1].tag if inside[0] else ""
        after = tokens[inside[-1] + 1] if inside[-1] + 1 < len(tokens) else None
        describes_noun = after is not None and (
            after.tag == "POS" or (before in ("DT", "PRP$") and after.is_noun)
        )
        if not describes_noun:
            for index in inside:
                tokens[index].date = phrase


def _fuse_idioms(tokens: list[Token]) -> None:
    """Makes one adverb of "these days", so that it is taken for no noun phrase."""
    index = 0
    while index < len(tokens):
        for length in (3, 2):
            run, following = tokens[index : index + length], tokens[index + length : index + length + 1]
            adverb = _ADVERBS.get(" ".join(token.word for token in run))
            if not adverb or (run[-1].word == "of" and index and tokens[index - 1].tag in ("DT", "W", "JJ")):
                continue
            if run[-1].word == "now" or not any(
                t.word in ("of", "as") or (t.is_noun and run[-1].word in ("good", "more", "last", "all", "of"))
                for t in following
            ):
                tokens[index : index + length] = [Token(spell(run), adverb, run[0].start, run[-1].end, "RB")]
                break
        index += 1


def _next_word(tokens: Sequence[Token], index: int) -> Token | None:
    return next((token for token in tokens[index + 1 : index + 5] if token.tag != "RB"), None)


def _settle_contraction(tokens: Sequence[Token], index: int) -> None:
    token = tokens[index]
    if token.word not in ("'s", "'d"):
        return
    following = _next_word(tokens, index)
    participle = following is not None and following.tag in ("VBN", "VBD")
    if token.word == "'d":
        token.word, token.tag = ("had", "VBD") if participle else ("would", "MD")
    elif index and tokens[index - 1].word == "let":
        token.word, token.tag = "us", "PRP"
    elif token.tag != "POS" or _begins_predicate(tokens, index):
        passive = following is not None and following.word in (
            "based",
            "called",
            "named",
            "married",
            "engaged",
        )
        token.word, token.tag = "has" if participle and not passive else "is", "VBZ"


def _begins_predicate(tokens: Sequence[Token], index: int) -> bool:
    following = _next_word(tokens, index)
    if following is None:
        return False
    if following.tag in ("VBG", "VBN", "VBD"):
        after = _next_word(tokens, tokens.index(following))
        alone = not any(t.is_finite and t is not following for t in tokens) and (
            after is None or not after.is_noun
        )
        return (
            following.word in ("been", "got", "gone")
            or alone
            or (
                after is not None
                and (after.tag in ("DT", "PRP$", "RP", "NNP") or after.word in ("to", "into", "from", "in"))
            )
        )
    if following.is_noun and "now" in (tokens[-1].word, tokens[-2].word):
        return not any(t.is_finite for t in tokens)
    return following.tag in ("DT", "PRP$") or (
        following.tag in ("IN", "CD") and not any(t.is_finite for t in tokens)
    )


def _settle_verb(tokens: Sequence[Token], index: int) -> None:
    token = tokens[index]
    before = [t for t in tokens[max(0, index - 4) : index] if t.tag != "RB"]
    if token.word in ("i", "we"):
        token.tag = "PRP"
    elif token.date and token.tag[:2] in ("VB", "MD"):
        token.tag = "NN"
    elif token.is_finite or not token.text.isalpha():
        return
    elif before and before[-1].word in SUBJECT_PRONOUNS:
        inverted = (
            len(before) > 1
            and before[-2].word in AUXILIARIES
            and (len(before) < 3 or before[-3].tag != "PRP")
        )
        candidate = token.tag[:2] in _OPEN_CLASS or (token.word == "like" and token.tag == "IN")
        if candidate and not inverted and token.tag != "VBG" and english.is_verb(token.word):
            token.tag = _finite_tag(token.word)
    elif not before and _opens_with_verb(tokens, index):
        token.tag = "VBD"
    elif before and before[-1].is_noun and _lacks_verb(tokens, index):
        inflected = token.tag in ("VBN", "NNS") or (token.tag == "VB" and before[-1].tag == "NNS")
        followed = index + 1 < len(tokens) and (
            tokens[index + 1].tag != "." or (token.tag == "VBN" and token.word != "done")
        )
        if inflected and followed and token.text.islower() and listed_verb(english.base_form(token.word)):
            token.tag = _finite_tag(token.word)


def _lacks_verb(tokens: Sequence[Token], index: int) -> bool:
    """Whether the words around this one have no finite verb, up to the next pause."""
    ahead = takewhile(lambda token: token.tag not in (".", "CC"), tokens[index : index + 7])
    return not any(token.is_finite for token in (*tokens[:index], *ahead))


def _settle_noun(tokens: Sequence[Token], index: int) -> None:
    token = tokens[index]
    following = tokens[index + 1].tag if index + 1 < len(tokens) else "."
    if (token.word in NUMBER_WORDS and token.word != "one" and token.tag != "NNP") or _AMOUNT.fullmatch(
        token.word
    ):
        token.tag = "CD"
    elif token.word == "due" and following == "NN":
        token.tag = "JJ"
    elif token.text[0].isdigit() and token.is_verb:
        token.tag = "CD"
    elif (
        index
        and tokens[index - 1].tag == "MD"
        and index > 1
        and tokens[index - 2].word in ("i", "we")
        and token.is_noun
        and not token.date
    ):
        token.tag = "VB"
    elif (
        index
        and token.tag in ("VB", "VBP")
        and token.word not in AUXILIARIES
        and not english.is_verb(token.word)
    ):
        token.tag = token.tag if tokens[index - 1].word in SUBJECT_PRONOUNS | AUXILIARIES else "NN"
    elif (
        index
        and token.tag == "JJ"
        and tokens[index - 1].word in ("my", "our")
        and following in ("IN", "TO", "VBZ", "VBD")
    ):
        token.tag = "NN"
    elif index and token.tag[:2] in ("JJ", "VB") and listed_noun(token.word) not in (None, "diet", "talk"):
        closes_phrase = tokens[index - 1].tag in ("DT", "PRP$", "JJ") and (
            following[:2] not in ("NN", "JJ")
            or (following == "NNP" and listed_noun(token.word) == "relative")
        )
        if closes_phrase and tokens[index - 1].word not in ("that", "this"):
            token.tag = "NN"


def _opens_with_verb(tokens: Sequence[Token], index: int) -> bool:
    """A diary's "Quit the gym" or "Moved house", with the "I" left out."""
    word = tokens[index].word
    past = english.looks_past(word) or word == "quit"
    followed = index + 1 < len(tokens) and not tokens[index + 1].is_finite
    return past and followed and listed_verb(english.base_form(word)) not in (None, "talk")


def _finite_tag(word: str) -> str:
    if english.looks_past(word):
        return "VBD"
    return "VBZ" if word.endswith("s") and english.base_form(word) != word else "VBP"


def _settle_name(tokens: Sequence[Token], index: int, capitalised: set[str], careless: bool) -> None:
    token = tokens[index]
    is_name = _is_name(tokens, index, capitalised, careless)
    if is_name:
        token.tag = "NNP"
        if token.text.islower():
            token.text = token.text.capitalize()
    elif token.tag == "NNP":
        token.tag = "NN"


def _is_name(tokens: Sequence[Token], index: int, capitalised: set[str], careless: bool) -> bool:
    token = tokens[index]
    word = token.word
    previous = tokens[index - 1] if index else None
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if token.date or word in _NEVER_NAMES or word in WEEKDAYS or english.singular(word) in WEEKDAYS:
        return False
    if " " in token.text or _PLURAL_ACRONYM.fullmatch(token.text):
        return False
    if len(token.text) == 1:
        return token.text.isupper() and previous is not None and previous.is_noun and token.text != "I"
    if (
        not token.text[0].isalpha()
        or "/" in word
        or "@" in word
        or (word in MONTHS and token.entity != "person")
    ):
        return False
    if word in PET_NAMES:
        return following is not None and following.tag == "NNP" and following.text[0].isupper()
    if token.text.islower():
        return careless and (
            _is_introduced(tokens, index) or _is_lower_case_name(token, previous, capitalised)
        )
    if previous is not None and previous.word not in (":", "-", '"', "(", "...") and previous.tag != "UH":
        shouted = token.text.isupper() and english.is_common_word(word) and token.tag != "NNP"
        return not shouted and (token.tag[:2] in _OPEN_CLASS or token.text.istitle()) and token.tag != "PRP"
    if token.tag[:2] not in _OPEN_CLASS:
        return (
            token.tag == "RB" and not english.is_common_word(word) and not english.is_common_word(word[:-2])
        )
    if word.rstrip(".") in TITLES:
        return following is not None and following.text[0].isupper()
    if word in capitalised:
        return token.is_noun
    if english.is_common_word(word) or listed_noun(word) in (
        "occasion",
        "thing",
        "medicine",
        "carer",
        "hobby",
    ):
        leads_name = following is not None and following.text.istitle() and following.tag == "NNP"
        return token.tag == "NNP" and (leads_name or (token.entity == "person" and not listed_noun(word)))
    return token.is_noun or (following is not None and following.is_finite)


def _is_introduced(tokens: Sequence[Token], index: int) -> bool:
    """Even a common word is a name in "a dog called pepper" and "pepper, my dog"."""
    before = [token.word for token in tokens[max(0, index - 2) : index]]
    if len(before) == 2 and before[1] in ("called", "named") and listed_noun(before[0]) in (*PEOPLE, "pet"):
        return True
    after = tokens[index + 1 : index + 6]
    opens = not index or tokens[index - 1].tag in ("RB", "CC", ".")
    if not (
        opens
        and tokens[index].is_noun
        and len(after) > 3
        and after[0].word in ",("
        and after[1].word in ("my", "our")
    ):
        return False
    return any(listed_noun(a.word) in (*PEOPLE, "pet") and b.word in ",)" for a, b in pairwise(after))


def _is_lower_case_name(token: Token, previous: Token | None, capitalised: set[str]) -> bool:
    sense = listed_noun(token.word)
    if token.word.rstrip(".") in ("dr", "mr", "mrs", "prof", "st") or sense == "given-name":
        return True
    if english.is_common_word(token.word):
        return token.tag == "NNP" and previous is not None and previous.tag == "NNP" and not sense
    if token.word in capitalised:
        return True
    if (
        (token.word.endswith(("ed", "ing", "ish", "ness", "tion"))
        and token.tag != "NNP")
        or (previous and previous.word == "am")
    ):
        return False
    if sense in PEOPLE or sense in ("medicine", "condition", "hobby", "pet", "diet") or len(token.word) < 3:
        return False
    introduced = previous is not None and listed_noun(previous.word) in (*PEOPLE, "pet")
    opens = previous is None or previous.tag not in ("DT", "PRP$", "JJ", "NN", "CD", "POS")
    return (
        token.tag == "NNP"
        or ((token.is_noun or (token.tag == "JJ" and previous)) and (introduced or opens))
        or (introduced and not token.is_verb)
    )


def _join_names(tokens: Sequence[Token]) -> None:
    """Makes one name of "Halden & Rowe", "University of Leeds" and "Pixel 8"."""
    for index in range(1, len(tokens)):
        token, previous = tokens[index], tokens[index - 1]
        following = tokens[index + 1] if index + 1 < len(tokens) else None
        if previous.tag != "NNP" or token.date:
            continue
        if token.word in _JOINERS and following is not None and following.tag == "NNP":
            institution = listed_noun(previous.word) or english.is_common_word(previous.word)
            if token.word != "of" or (institution and listed_noun(previous.word) not in PEOPLE):
                token.tag = "NNP"
        elif token.tag == "POS" and (
            following is None or following.tag not in ("NN", "NNS", "NNP", "JJ", "CD", "VBG", "VBN")
        ):
            token.tag = "NNP" if index > 1 and tokens[index - 2].tag == "NNP" else token.tag
        elif (
            token.text.isdigit()
            and len(token.text) < 5
            and not (following and following.tag in ("NN", "NNS"))
        ):
            token.tag = "NNP"
