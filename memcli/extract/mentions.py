"""Collects the names that a conversation uses, with their types and the roles given to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

from memcli.extract import relations
from memcli.extract.english import TITLES, is_common_word, word_set
from memcli.extract.people import People
from memcli.extract.phrases import Phrase, name_runs
from memcli.extract.reading import Sentence
from memcli.extract.senses import ENTITY_OF_SENSE, PEOPLE, Senses, listed_noun
from memcli.records import Claim, EntityType, Mention

_NOT_ENTITIES = word_set(
    "christmas easter thanksgiving halloween ai chatgpt claude gpt ceo cto cfo vp hr it ui ux diy pdf "
    "ta phd pi co-pi qa api smb gp mba pm q1 q2 q3 q4 english french german spanish italian "
    "japanese chinese korean indian mexican thai american british european asian"
)
_LONGEST_NAME = 6
# Evidence of a type, from weakest to strongest.
_DESCRIBED, _STATED = 1, 10


@dataclass
class _Sighting:
    phrase: Phrase
    turns: dict[str, None] = field(default_factory=dict)
    count: int = 0
    located: bool = False
    aliases: dict[str, None] = field(default_factory=dict)
    votes: Counter[EntityType] = field(default_factory=Counter)


class Mentions:
    def __init__(self, people: People, senses: Senses) -> None:
        self._people = people
        self._senses = senses
        self._seen: dict[str, _Sighting] = {}

    def note(self, sentence: Sentence, claims: Sequence[Claim]) -> None:
        tokens = sentence.tokens
        for start, end in name_runs(tokens):
            name = Phrase.of(tokens[start:end])
            if not _is_entity(name):
                continue
            sighting = self._seen.setdefault(name.text, _Sighting(name))
            sighting.count += 1
            sighting.turns[sentence.turn.id] = None
            sighting.located |= tokens[start - 1].word in ("in", "near") and tokens[end - 1].entity == "place"
            if end < len(tokens) and tokens[end].tag == "NN" and listed_noun(tokens[end].word) == "project":
                sighting.votes["project"] += _DESCRIBED
            if end + 2 < len(tokens) and (tokens[end].word, tokens[end + 2].word) == ("(", ")"):
                short = tokens[end + 1].text
                if short.isupper() and short[0] == name.text[0] and end - start > 1:
                    sighting.aliases[short] = None
        for apposition in self._people.appositions:
            kind = "person" if apposition.sense in PEOPLE else ENTITY_OF_SENSE.get(apposition.sense)
            self._vote(apposition.name.text, kind, _STATED if apposition.sense == "pet" else _DESCRIBED)
        for claim in claims:
            self._learn(claim)

    def all(self) -> tuple[Mention, ...]:
        return tuple(
            Mention(name, self._type(seen), tuple(seen.turns), seen.count, tuple(seen.aliases))
            for name, seen in self._seen.items()
        )

    def _learn(self, claim: Claim) -> None:
        if claim.value_type in get_args(EntityType):
            weight = _STATED if claim.attribute in relations.RELATIONS else _DESCRIBED
            for name in (claim.value, claim.previous or ""):
                self._vote(name, cast(EntityType, claim.value_type), weight)
        if claim.attribute in (relations.WORKS_AT.name, relations.WORKS_AS.name, relations.LIVES_IN.name):
            self._vote(claim.subject, "person", _DESCRIBED)
        if claim.attribute == relations.ROLE.name and claim.effect == "holds" and claim.subject in self._seen:
            self._seen[claim.subject].aliases[claim.value] = None

    def _vote(self, name: str, kind: EntityType | None, weight: int) -> None:
        if kind and name in self._seen:
            self._seen[name].votes[kind] += weight

    def _type(self, seen: _Sighting) -> EntityType | None:
        best = seen.votes.most_common(1)
        if best:
            return best[0][0]
        if self._people.is_person(seen.phrase):
            return "person"
        if (
            sensed := ENTITY_OF_SENSE.get(self._senses.noun(seen.phrase))
            if _may_be_known(seen.phrase)
            else None
        ):
            return sensed
        full_name = len(seen.phrase.tokens) == 2 and self._people.could_be_person(seen.phrase)
        return "place" if seen.located else "person" if full_name else None


def _may_be_known(name: Phrase) -> bool:
    """Two unheard-of words are near only to what they are spelt like."""
    return len(name.tokens) != 2 or any(is_common_word(word) or listed_noun(word) for word in name.words)


def _is_entity(name: Phrase) -> bool:
    words = [word.rstrip(".") for word in name.words]
    if len(words) > _LONGEST_NAME or len(name.text) < 2 or set(words) <= _NOT_ENTITIES | TITLES:
        return False
    return len(words) > 1 or not (is_common_word(words[0]) and listed_noun(words[0]) in (*PEOPLE, "talk"))
