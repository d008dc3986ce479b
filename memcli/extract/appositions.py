"""Names that stand beside a role: "my sister Jen", "Jen, my sister", "a cat called Miso"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memcli.extract.english import is_common_word, singular
from memcli.extract.phrases import Phrase, name_runs, noun_phrase_end, noun_phrase_start
from memcli.extract.senses import CREATURES, Senses, listed_noun
from memcli.extract.tokens import Token

_AGENT_ENDINGS = tuple("er or ist ian ant ent man ee ess mate friend lead hound ive".split())
_LINKS = (",", "called", "named", "(", "-", ":")


@dataclass(frozen=True, slots=True)
class Apposition:
    name: Phrase
    role: Phrase
    sense: str

    @property
    def tokens(self) -> list[Token]:
        return sorted((*self.name.tokens, *self.role.tokens), key=lambda token: token.start)


def find_appositions(tokens: Sequence[Token], senses: Senses) -> Iterator[Apposition]:
    for start, end in name_runs(tokens):
        name = Phrase.of(tokens[start:end])
        before, after = _role_before(tokens, start, end), _role_after(tokens, end)
        if _ends_in_noun(before):
            sense = _sense_of(before, name, senses)
            if is_creature(before, sense) or (before.is_own and tokens[start - 1].word in _LINKS[:3]):
                yield Apposition(name, before, sense)
                continue
        if _ends_in_noun(after) and (sense := _sense_of(after, name, senses)) != "talk":
            yield Apposition(name, after, sense)


def is_creature(role: Phrase, sense: str) -> bool:
    """Nearness alone would make a pet of a fish tank, so an unlisted noun must also look like a role."""
    head = singular(role.head)
    looks_so = listed_noun(head) or head.endswith(_AGENT_ENDINGS) or not is_common_word(head)
    return sense in CREATURES and bool(head) and bool(looks_so or (role.is_own and sense == "relative"))


def _ends_in_noun(role: Phrase) -> bool:
    return bool(role) and role.tokens[-1].tag in ("NN", "NNS") and not role.tokens[-1].date


def _sense_of(role: Phrase, name: Phrase, senses: Senses) -> str:
    sense = senses.noun(role)
    is_guess = sense not in CREATURES and not listed_noun(role.head)
    if is_guess and role.is_own and role.head.endswith(_AGENT_ENDINGS):
        is_person = name.tokens[0].entity == "person" and len(name.tokens) > 1
        return "job" if is_person or senses.noun(Phrase(name.tokens[:1])) == "given-name" else sense
    return "thing" if sense == "pet" and not is_creature(role, sense) else sense


def _role_before(tokens: Sequence[Token], start: int, end: int) -> Phrase:
    if start > 2 and tokens[start - 1].word == "and" and tokens[start - 2].tag == "NNP":
        return _shared_role(tokens, start - 1)
    following = tokens[end] if end < len(tokens) else None
    link = tokens[start - 1].word if start and tokens[start - 1].word in _LINKS else ""
    if following and following.tag in ("NN", "NNS") and not following.date:
        return Phrase()
    if link == "," and following and (following.is_finite or following.tag == "POS"):
        return Phrase()
    stop = start - bool(link) - (bool(link) and start > 1 and tokens[start - 2].word == ",")
    role = Phrase.of(tokens[noun_phrase_start(tokens, stop) : stop])
    determined = bool(role) and (role.tokens[0].tag in ("PRP$", "DT", "CD") or role.has_name)
    return role if determined or not link else Phrase()


def _shared_role(tokens: Sequence[Token], stop: int) -> Phrase:
    """The role of the second name in "my cats Miso and Udon"."""
    while stop and tokens[stop - 1].tag == "NNP":
        stop -= 1
    stop -= stop > 0 and tokens[stop - 1].word in _LINKS
    plural = stop > 0 and tokens[stop - 1].tag == "NNS"
    return Phrase.of(tokens[noun_phrase_start(tokens, stop) : stop]) if plural else Phrase()


def _role_after(tokens: Sequence[Token], end: int) -> Phrase:
    if end + 2 >= len(tokens) or tokens[end].word not in (",", "(", "-"):
        return Phrase()
    if tokens[end + 1].word not in ("my", "our", "the", "a", "an", "his", "her"):
        return Phrase()
    stop = noun_phrase_end(tokens, end + 1)
    closed = stop == len(tokens) or tokens[stop].tag in (".", "IN", "W")
    return Phrase.of(tokens[end + 1 : stop]) if closed else Phrase()
