"""Finds the extent of a verb with its auxiliaries and governing verbs: "have not yet started working"."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from memcli.extract.english import AUXILIARIES, BE, DO, HAVE, MODALS, NEGATIONS, base_form
from memcli.extract.tokens import Token

Phase = Literal["begins", "ends", "used to", "plan", "drop", "wish", "done"]

_PHASES: dict[Phase, str] = {
    "begins": "start, begin, take up, resume, switch to",
    "ends": "stop, quit, cease, give up",
    "plan": "plan, plan on, intend, aim, decide, arrange, agree, schedule, book, prepare, determine, "
    "due, about, set",
    "drop": "decide against",
    "wish": "want, hope, wish, need, try, mean, like, love, consider, think of, think about, look, "
    "look forward to, dream of, dream about, fail, forget, refuse, pretend, expect, suppose, threaten, "
    "offer, promise, struggle, wait, hate, prefer, avoid, debate, contemplate, talk about, tempt, seem",
    "done": "manage, get, keep, continue, end up, get around to, get round to, tend, happen, able",
}
_PHASE_OF = {verb.strip(): phase for phase, verbs in _PHASES.items() for verb in verbs.split(",")}


def group_start(tokens: Sequence[Token], index: int, floor: int) -> int:
    while index > floor:
        token = tokens[index - 1]
        is_adverb = token.tag == "RB" and not token.date and token.word not in ("so", "there", "here")
        floats = token.word in ("both", "all") and index > 1 and tokens[index - 2].tag == "PRP"
        if not (
            is_adverb
            or floats
            or token.word == "longer"
            or (token.word, tokens[index].word) == ("no", "longer")
        ):
            break
        index -= 1
    return index


def group_end(tokens: Sequence[Token], last: int) -> tuple[int, list[Phase]]:
    phases: list[Phase] = []
    while True:
        following = _skip_adverbs(tokens, last + 1)
        if following >= len(tokens):
            break
        if _helps(tokens[last], tokens[following]):
            last = following
            continue
        governed, phase = _governed_verb(tokens, last, following)
        if phase is None:
            break
        phases.append(phase)
        last = governed
    end = last + 1
    if tokens[last].word in AUXILIARIES:
        while end < len(tokens) and tokens[end].word in NEGATIONS | {"still", "also", "now"}:
            end += 1
        if [token.word for token in tokens[end : end + 2]] == ["no", "longer"]:
            end += 2
    return end, phases


def _skip_adverbs(tokens: Sequence[Token], index: int) -> int:
    while index < len(tokens):
        token = tokens[index]
        pair = " ".join(token.word for token in tokens[index : index + 2])
        if pair == "no longer":
            index += 2
        elif (token.tag == "RB" and token.word not in ("about", "around")) or token.word in ("all", "both"):
            index += 1
        else:
            break
    return index


def _helps(helper: Token, verb: Token) -> bool:
    if helper.word in MODALS or helper.word in DO:
        return verb.tag in ("VB", "VBP")
    if helper.word in HAVE:
        return verb.tag in ("VBN", "VBD")
    if helper.word in BE:
        return verb.tag in ("VBG", "VBN", "VBD")
    return base_form(helper.word) == "get" and verb.tag == "VBN"


def _governed_verb(tokens: Sequence[Token], last: int, following: int) -> tuple[int, Phase | None]:
    """The verb that the one at `last` governs, as "work" in "started to work", and what that says of it."""
    governor = tokens[last].word
    if governor in BE and tokens[following].word in ("about", "due", "able", "set", "determined"):
        governor, following = tokens[following].word, following + 1
    links: list[str] = []
    for index in range(following, min(following + 4, len(tokens))):
        token = tokens[index]
        if token.tag == "VBG" and not (
            links == [] and base_form(governor) in ("like", "love", "hate", "prefer")
        ):
            return index, _PHASE_OF.get(" ".join([base_form(governor), *links]))
        if token.tag in ("VB", "VBP") and links == ["to"]:
            special: dict[str, Phase] = {"used": "used to", "going": "plan", "got": "done"}
            if (
                base_form(governor) in ("go", "come")
                and governor != "going"
                and token.word in ("live", "work")
                and tokens[index + 1 : index + 2]
                and tokens[index + 1].word in ("in", "at", "for", "with")
            ):
                return index, "begins"
            obliged = governor in HAVE or (governor == "got" and tokens[last - 1].word in HAVE)
            phase = "wish" if obliged else special.get(governor) or _PHASE_OF.get(base_form(governor))
            return index, None if phase == "ends" else phase
        if token.tag in ("IN", "TO", "RP") or token.word in ("forward", "around", "round"):
            links.append(token.word)
        elif token.word == "not" and not links:
            continue
        elif token.tag != "RB":
            break
    return last, None
