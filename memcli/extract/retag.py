"""Corrects the tagger where a closed class of words settles the matter, and marks names and dates."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from itertools import takewhile

from memcli.dates import find_dates
from memcli.extract.english import (
    AUXILIARIES,
    NUMBER_WORDS,
    OWN,
    SUBJECT_PRONOUNS,
    UNCHANGING,
    base_form,
    is_verb,
    looks_past,
    word_set,
)
from memcli.extract.names import join_names, settle_name
from memcli.extract.phrases import spell
from memcli.extract.senses import listed_noun, listed_verb
from memcli.extract.tokens import NOTHING, Token, around

_ADVERBS = {
    **dict.fromkeys(("these days", "at the moment", "right now", "at present", "for now", "for good"), "now"),
    **dict.fromkeys(("so far", "in total", "to date", "thus far"), "altogether"),
    **dict.fromkeys(("any more", "any longer"), "anymore"),
    **dict.fromkeys(("by the way", "as well", "of course", "in fact", "at all", "at last"), "also"),
    **dict.fromkeys(("a lot", "a bit", "for a while", "a while ago", "a while back", "from now on"), "also"),
    **dict.fromkeys(("kind of", "sort of"), "really"),
    "after all": "after-all",
}
_ASIDES = word_set("anymore lol lmao haha ugh smh tbh btw fyi imo ngl")
_MAY_TAKE_NOUN = word_set("good more last all of")
_PASSIVES = word_set("based called named married engaged")
_AMOUNT = re.compile(r"[$£€¥₹]?[\d.,]*\d[km]?")


def retag(tokens: list[Token], text: str, today: dt.date, capitalised: set[str], careless: bool) -> None:
    """`capitalised` holds the words that the conversation writes with a capital in mid-sentence."""
    _mark_dates(tokens, text, today)
    _fuse_idioms(tokens)
    for index, token in enumerate(tokens):
        token.tag = _plain_tag(tokens, index)
    for index, token in enumerate(tokens):
        if token.word in ("'s", "'d"):
            _spell_out(tokens, index)
        token.tag = _verb_tag(tokens, index)
        if token.tag != "POS":
            settle_name(tokens, index, capitalised, careless)
    join_names(tokens)


def _mark_dates(tokens: Sequence[Token], text: str, today: dt.date) -> None:
    for phrase in find_dates(text, today):
        inside = [index for index, token in enumerate(tokens) if phrase.start <= token.start < phrase.end]
        if not inside:
            continue
        before, after = around(tokens, inside[0])[0], around(tokens, inside[-1])[2]
        describes_noun = after.tag == "POS" or (before.tag in ("DT", "PRP$") and after.is_noun)
        for index in () if describes_noun else inside:
            tokens[index].date = phrase


def _fuse_idioms(tokens: list[Token]) -> None:
    """Makes one adverb of "these days", so that it is taken for no noun phrase."""
    index = 0
    while index < len(tokens):
        for end in (index + 3, index + 2):
            run = tokens[index:end]
            adverb = _ADVERBS.get(" ".join(token.word for token in run))
            if adverb and not _is_literal(
                around(tokens, index)[0], run[-1], around(tokens, index + len(run) - 1)[2]
            ):
                tokens[index:end] = [Token(spell(run), adverb, run[0].start, run[-1].end, "RB")]
                break
        index += 1


def _is_literal(before: Token, last: Token, after: Token) -> bool:
    """ "A lot of", "for good reason" and "this kind of" are no idioms."""
    if last.word == "of" and before.tag in ("DT", "W", "JJ"):
        return True
    return last.word != "now" and (
        after.word in ("of", "as") or (after.is_noun and last.word in _MAY_TAKE_NOUN)
    )


def _plain_tag(tokens: Sequence[Token], index: int) -> str:
    previous, token, following = around(tokens, index)
    spelt_number = token.word in NUMBER_WORDS and token.word != "one" and token.tag != "NNP"
    if spelt_number or _AMOUNT.fullmatch(token.word) or (token.text[0].isdigit() and token.is_verb):
        return "CD"
    if token.word == "that" and (
        token.tag == "RP"
        or (
            token.tag == "IN"
            and following.is_noun
            and not any(t.is_finite for t in tokens[index : index + 6])
        )
    ):
        return "DT"
    if (
        not index
        and token.tag == "VBZ"
        and following.text.lstrip("$£€")[:1].isdigit()
        and listed_noun(token.word)
    ):
        return "NNS"  # "rents £950 now", for "rent's".
    if token.word in _ASIDES:
        return "RB"
    if token.word == "due" and following.tag == "NN":
        return "JJ"
    if previous.tag == "MD" and token.is_noun and not token.date:
        return "VB" if around(tokens, index - 1)[0].word in ("i", "we") else token.tag
    return "NN" if index and _is_noun(previous, token, following) else token.tag


def _is_noun(previous: Token, token: Token, following: Token) -> bool:
    if token.tag in ("VB", "VBP") and token.word not in AUXILIARIES and not is_verb(token.word):
        return previous.word not in SUBJECT_PRONOUNS | AUXILIARIES
    if token.tag == "JJ" and previous.word in OWN and following.tag in ("IN", "TO", "VBZ", "VBD"):
        return True
    if (
        token.tag == "JJ"
        and previous.word == "the"
        and following.tag == "."
        and following.word not in (",", "-", '"')
    ):
        return token.word not in ("same", "other", "latter", "former") and not token.word.endswith("st")
    if token.tag == "JJ" and previous.word in ("a", "an") and token.word not in ("few", "little"):
        ends = following.date or following.tag in ("IN", "TO") or following.word in (".", "!", "?", "")
        if ends:
            return True
    if (previous.word, token.word) == ("personal", "best"):
        return True
    sense = listed_noun(token.word)
    if token.tag[:2] not in ("JJ", "VB") or sense in (None, "diet", "talk"):
        return False
    closes_phrase = following.tag[:2] not in ("NN", "JJ") or (following.tag == "NNP" and sense == "relative")
    return closes_phrase and previous.tag in ("DT", "PRP$", "JJ") and previous.word not in ("that", "this")


def _next_word(tokens: Sequence[Token], index: int) -> Token:
    return next((token for token in tokens[index + 1 : index + 5] if token.tag != "RB"), NOTHING)


def _spell_out(tokens: Sequence[Token], index: int) -> None:
    """Tells "she's left" from "she's here" and "Ann's car", and "I'd left" from "I'd leave"."""
    token, following = tokens[index], _next_word(tokens, index)
    participle = following.tag in ("VBN", "VBD")
    if token.word == "'d":
        token.word, token.tag = ("had", "VBD") if participle else ("would", "MD")
    elif around(tokens, index)[0].word == "let":
        token.word, token.tag = "us", "PRP"
    elif token.tag != "POS" or _begins_predicate(tokens, following):
        token.word, token.tag = "has" if participle and following.word not in _PASSIVES else "is", "VBZ"


def _begins_predicate(tokens: Sequence[Token], word: Token) -> bool:
    lacks_verb = not any(token.is_finite and token is not word for token in tokens)
    if word.tag in ("VBG", "VBN", "VBD"):
        after = _next_word(tokens, tokens.index(word))
        governs = after.tag in ("DT", "PRP$", "RP", "NNP") or after.word in ("to", "into", "from", "in")
        return governs or word.word in ("been", "got", "gone") or (lacks_verb and not after.is_noun)
    if word.is_noun:
        return lacks_verb and any(token.word == "now" for token in tokens[-2:])
    return word.tag in ("DT", "PRP$") or (word.tag in ("IN", "CD") and lacks_verb)


def _verb_tag(tokens: Sequence[Token], index: int) -> str:
    token = tokens[index]
    if token.word in ("i", "we"):
        return "PRP"
    if token.date:
        return "NN" if token.is_verb else token.tag
    if token.is_finite or not token.text.isalpha() or not _is_main_verb(tokens, index):
        return token.tag
    if looks_past(token.word) or (token.word in ("quit", "hit") and not index):
        return "VBD"
    return "VBZ" if token.word.endswith("s") and base_form(token.word) != token.word else "VBP"


def _is_main_verb(tokens: Sequence[Token], index: int) -> bool:
    token, following = around(tokens, index)[1:]
    *earlier, previous = [NOTHING] * 3 + [t for t in tokens[max(0, index - 4) : index] if t.tag != "RB"]
    if previous.word in SUBJECT_PRONOUNS:
        inverted = earlier[-1].word in AUXILIARIES and earlier[-2].tag != "PRP"
        possible = token.tag[:2] in ("NN", "JJ", "VB") or (token.word, token.tag) == ("like", "IN")
        return possible and not inverted and token.tag != "VBG" and is_verb(token.word)
    sense = listed_verb(base_form(token.word))
    if not sense or not following.text:
        return False
    if previous.word == "and":  # "I live in Leeds and work at Asda".
        goes_on = following.tag in ("IN", "DT", "PRP$") and following.word != "of"
        has_subject = any(t.word in SUBJECT_PRONOUNS for t in tokens[:index])
        return (
            goes_on
            and has_subject
            and token.is_noun
            and (sense in ("work", "study", "use") or token.word == "drive")
        )
    if previous is NOTHING:  # A diary's "Quit the gym" or "Moved house".
        reported = token.word == "quit" or (token.word == "hit" and any(t.tag == "CD" for t in tokens))
        return (looks_past(token.word) or reported) and sense != "talk" and not following.is_finite
    plain_form = token.tag == "VB" and (previous.tag == "NNS" or token.word in UNCHANGING)
    inflected = token.tag in ("VBN", "NNS") or plain_form
    complete = following.tag != "." or (token.tag == "VBN" and token.word != "done")
    return previous.is_noun and inflected and complete and token.text.islower() and _lacks_verb(tokens, index)


def _lacks_verb(tokens: Sequence[Token], index: int) -> bool:
    """Whether the words around this one have no finite verb, up to the next pause."""
    ahead = takewhile(lambda token: token.tag not in (".", "CC"), tokens[index : index + 7])
    return not any(token.is_finite for token in (*tokens[:index], *ahead))
