"""Decides which words are names, where capitals are missing or mean only that a sentence begins."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from memcli.extract.english import (
    AUXILIARIES,
    MONTHS,
    OWN,
    PET_NAMES,
    TITLES,
    WEEKDAYS,
    is_common_word,
    singular,
    word_set,
)
from memcli.extract.senses import CREATURES, PEOPLE, listed_noun
from memcli.extract.tokens import Token, around

_NEVER = WEEKDAYS | word_set(
    "i rs usd eur gbp inr chf ok okay lol btw fyi tbh omg asap am pm tv god oh ugh hey hi hiya imo idk ps "
    "thanks thx yep yup yeah nah nope wow whoa woah woohoo yay haha hmm aww ooh oops phew hello bye cheers "
    "congrats congratulations"
)
_JOINERS = word_set("& of de del van von la da upon")
_RESTARTS = word_set(': - " ( ...')
_ORDINARY = word_set("medicine condition hobby diet occasion thing") | CREATURES
_PLURAL_ACRONYM = re.compile("[A-Z]{2,}s")
_OPEN_CLASS = ("NN", "JJ", "VB")


def settle_name(tokens: Sequence[Token], index: int, capitalised: set[str], careless: bool) -> None:
    token = tokens[index]
    if _is_name(tokens, index, capitalised, careless):
        token.tag = "NNP"
        token.text = token.text.capitalize() if token.text.islower() else token.text
    elif token.tag == "NNP":
        token.tag = "NN"


def _is_name(tokens: Sequence[Token], index: int, capitalised: set[str], careless: bool) -> bool:
    previous, token, following = around(tokens, index)
    if _cannot_be_name(token):
        return False
    if len(token.text) == 1:
        return token.text.isupper() and previous.is_noun
    if token.word in PET_NAMES:
        return following.tag == "NNP" and following.text[0].isupper()
    if token.text.islower():
        return careless and (
            _is_introduced(tokens, index) or _is_lower_case_name(token, previous, capitalised)
        )
    if not previous.text or previous.word in _RESTARTS or previous.tag == "UH":
        return _is_opening_name(token, following, capitalised)
    shouted = token.text.isupper() and is_common_word(token.word) and token.tag != "NNP"
    open_class = token.tag[:2] in _OPEN_CLASS and (token.tag == "NNP" or token.word not in AUXILIARIES)
    in_title = token.text.istitle() and (
        previous.tag == "NNP" or following.text.istitle() or token.tag in ("RB", "MD")
    )
    return not shouted and token.tag != "PRP" and (open_class or in_title)


def _cannot_be_name(token: Token) -> bool:
    if token.date or token.word in _NEVER or singular(token.word) in WEEKDAYS:
        return True
    if token.word in MONTHS:
        return token.entity != "person"
    odd = not token.text[0].isalpha() or any(sign in token.text for sign in " /@")
    return odd or bool(_PLURAL_ACRONYM.fullmatch(token.text))


def _is_opening_name(token: Token, following: Token, capitalised: set[str]) -> bool:
    word = token.word
    if token.tag[:2] not in _OPEN_CLASS:  # A name that ends in "ly" passes for an adverb.
        return token.tag == "RB" and not is_common_word(word) and not is_common_word(word[:-2])
    if word.rstrip(".") in TITLES:
        return following.text[:1].isupper()
    if word in capitalised:
        return token.is_noun
    if is_common_word(word) or listed_noun(word) in _ORDINARY:
        leads_name = following.text.istitle() and following.tag == "NNP"
        return token.tag == "NNP" and (leads_name or (token.entity == "person" and not listed_noun(word)))
    return token.is_noun or following.is_finite


def _is_introduced(tokens: Sequence[Token], index: int) -> bool:
    """Even a common word is a name in "a dog called pepper" and "pepper, my dog"."""
    previous, token, following = around(tokens, index)
    if previous.word in ("called", "named"):
        return listed_noun(around(tokens, index - 1)[0].word) in CREATURES
    role = tokens[index + 2 : index + 6]
    opens = token.is_noun and previous.tag in ("RB", "CC", ".") and following.word in (",", "(")
    if not opens or not role or role[0].word not in OWN:
        return False
    return any(listed_noun(noun.word) in CREATURES and end.word in (",", ")") for noun, end in pairwise(role))


def _is_lower_case_name(token: Token, previous: Token, capitalised: set[str]) -> bool:
    word, sense = token.word, listed_noun(token.word)
    if word.rstrip(".") in ("dr", "mr", "mrs", "prof", "st") or sense == "given-name":
        return True
    if is_common_word(word):
        return token.tag == previous.tag == "NNP" and not sense
    if word in capitalised:
        return True
    if sense in _ORDINARY or len(word) < 3 or previous.word == "am":
        return False
    if token.tag == "NNP" or word.endswith(("ed", "ing", "ish", "ness", "tion")):
        return token.tag == "NNP"
    if listed_noun(previous.word) in CREATURES:
        return not token.is_verb
    undetermined = previous.tag not in ("DT", "PRP$", "JJ", "NN", "CD", "POS")
    return undetermined and (token.is_noun or (token.tag == "JJ" and bool(previous.text)))


def join_names(tokens: Sequence[Token]) -> None:
    """Makes one name of "Marks & Spencer", "University of Leeds", "St Anne's" and "Pixel 8"."""
    for index in range(1, len(tokens)):
        if tokens[index - 1].tag == "NNP" and not tokens[index].date and _continues_name(tokens, index):
            tokens[index].tag = "NNP"


def _continues_name(tokens: Sequence[Token], index: int) -> bool:
    previous, token, following = around(tokens, index)
    if token.word in _JOINERS:
        sense = listed_noun(previous.word)
        institution = sense not in PEOPLE and bool(sense or is_common_word(previous.word))
        return following.tag == "NNP" and (token.word != "of" or institution)
    if token.tag == "POS":
        possesses = following.is_noun or following.tag in ("JJ", "CD", "VBG", "VBN")
        if following.tag == "NNP":  # "Assassin's Creed", but not "Ann's Volvo".
            return is_common_word(previous.word) and index > 1
        return not possesses and around(tokens, index - 1)[0].tag == "NNP"
    return token.text.isdigit() and len(token.text) < 5 and following.tag not in ("NN", "NNS")
