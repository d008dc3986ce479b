"""What a verb, a noun or a sentence is about, by its nearness to the examples in data/examples.toml."""

from __future__ import annotations

import contextlib
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

from memcli.extract.english import FEMALE, MALE, PET_NAMES, singular
from memcli.extract.phrases import Phrase
from memcli.models import Models
from memcli.records import EntityType, stable_id

if TYPE_CHECKING:
    from memcli.models.encoder import Floats

Section = Literal["verbs", "nouns", "sentences", "spaces", "hints"]

PEOPLE = frozenset({"relative", "carer", "job", "character"})
"""The senses of nouns that stand for a person."""
CREATURES = PEOPLE | {"pet"}
ENTITY_OF_SENSE: dict[str, EntityType] = {
    **dict.fromkeys(("place", "dwelling"), "place"),
    **dict.fromkeys(("company", "school", "bank", "club", "gym"), "organisation"),
    **dict.fromkeys(("vehicle", "phone", "computer", "software", "medicine", "pet"), "thing"),
    "project": "project",
}
_NAMED = frozenset({"given-name", "place", "company", "school", "bank", "software"})

# Below these similarities to its nearest examples, a word has no sense that the extractor knows.
_VERB_FLOOR = 0.66
_NOUN_FLOOR = 0.42
_NAME_FLOOR = 0.47
_HINTED_FLOOR = 0.33
_HINTED_LEAD = 0.03
_HINT_FLOOR = 0.68
_SPACE_FLOOR = 0.12
_PLAIN_LEAD = 0.05
_NEIGHBOURS = 2


@dataclass(frozen=True)
class _Examples:
    texts: list[str]
    labels: list[str]

    @cached_property
    def label_of(self) -> dict[str, str]:
        return {text.lower(): label for text, label in zip(self.texts[::-1], self.labels[::-1], strict=True)}

    @cached_property
    def ranges(self) -> dict[str, slice]:
        return {
            label: slice(self.labels.index(label), self.labels.index(label) + self.labels.count(label))
            for label in dict.fromkeys(self.labels)
        }


@cache
def _examples() -> dict[str, _Examples]:
    sections = tomllib.loads(
        files("memcli.extract").joinpath("data/examples.toml").read_text(encoding="utf-8")
    )
    found = {}
    for name, section in sections.items():
        pairs = [
            (" ".join(text.split()), label)
            for label, listed in section.items()
            for text in (listed.split(",") if isinstance(listed, str) else listed)
        ]
        found[name] = _Examples([text for text, _ in pairs], [label for _, label in pairs])
    return found


def listed_verb(verb: str) -> str | None:
    return _examples()["verbs"].label_of.get(verb)


def listed_noun(noun: str) -> str | None:
    if noun in FEMALE or noun in MALE or noun in PET_NAMES:
        return "relative"
    labels = _examples()["nouns"].label_of
    return labels.get(noun) or labels.get(singular(noun))


class Senses:
    """Without an embedder, only the words that the examples list have a sense."""

    def __init__(self, models: Models | None) -> None:
        self._models = models
        self._embedder = models.embedder if models else None

    def verb(self, verb: str) -> str:
        """The sense of a base form, with its particle if it has one."""
        return listed_verb(verb) or self._nearest("verbs", verb, _VERB_FLOOR, neighbours=1) or "other"

    def noun(self, phrase: Phrase) -> str:
        core = phrase.core.bare
        if not core:
            return ""
        listed = listed_noun(" ".join(core.words[-2:])) or listed_noun(core.head or core.words[-1])
        if listed and not (core.is_name and listed in ("thing", "talk")):
            return listed
        sense = self._nearest("nouns", core.text, _NOUN_FLOOR) or ""
        if len(core.tokens) == 1 and phrase.core.is_name and phrase.first not in ("a", "an", "my", "our"):
            # An unfamiliar name is near whatever it happens to be spelt like: Catriona is no cat.
            return sense if sense in _NAMED and self._nearest("nouns", core.text, _NAME_FLOOR) else ""
        return sense

    def could_be(self, phrase: Phrase, sense: str) -> bool:
        """A lower bar, for when the sentence already suggests the sense: "I take citalopram"."""
        core = phrase.core.bare
        if not core or not self._embedder or listed_noun(core.head):
            return self.noun(phrase) == sense
        scores = self._scores("nouns", self._embedder.embed([core.text])[0], _NEIGHBOURS)
        return scores[sense] >= max(_HINTED_FLOOR, max(scores.values()) - _HINTED_LEAD)

    def is_personal(self, sentence: str, benefit: float = 0.0) -> bool:
        """Whether a sentence tells of someone's life, rather than making talk or describing the world."""
        if not self._embedder:
            return True
        scores = self._scores("sentences", self._embedder.embed([sentence])[0], _NEIGHBOURS)
        return scores.pop("personal") + benefit >= max(scores.values())

    def hint(self, words: str) -> str | None:
        """What some words imply about the name that X stands for in them."""
        return self._nearest("hints", words, _HINT_FLOOR, neighbours=1)

    def space(self, sentences: Sequence[str], *, plainly: bool = False) -> str | None:
        if not self._embedder or not sentences:
            return None
        mean = self._embedder.embed(sentences).mean(axis=0)
        scores = self._scores("spaces", mean / max(float(mean @ mean) ** 0.5, 1e-9), _NEIGHBOURS)
        best = max(scores, key=scores.__getitem__)
        lead = scores[best] - sorted(scores.values())[-2]
        if plainly and (scores[best] < 2 * _SPACE_FLOOR or lead < _PLAIN_LEAD):
            return None
        return best if scores[best] >= _SPACE_FLOOR else None

    def prepare(self, sentences: Sequence[str]) -> None:
        """Embeds in one call, which uses every core, what will be asked about one at a time."""
        if self._embedder:
            self._embedder.embed(sentences)

    def _nearest(
        self, section: Section, text: str, floor: float, neighbours: int = _NEIGHBOURS
    ) -> str | None:
        if not self._embedder:
            return None
        scores = self._scores(section, self._embedder.embed([text])[0], neighbours)
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] >= floor else None

    def _scores(self, section: Section, vector: Floats, neighbours: int) -> dict[str, float]:
        assert self._models
        similarities = (_example_vectors(self._models, section) @ vector).tolist()
        return {
            label: sum(sorted(similarities[rows])[-neighbours:]) / neighbours
            for label, rows in _examples()[section].ranges.items()
        }


_vectors: dict[tuple[str, Section], Floats] = {}


def _example_vectors(models: Models, section: Section) -> Floats:
    """Embedded once for each embedder, and kept beside the models."""
    import numpy as np

    embedder = models.embedder
    assert embedder
    key = (embedder.name, section)
    if key not in _vectors:
        texts = _examples()[section].texts
        path = models.folder / f"examples-{stable_id('e', embedder.name, *texts)}.npy"
        try:
            _vectors[key] = np.load(path).reshape(len(texts), embedder.dimension)
        except (OSError, ValueError, EOFError):
            _vectors[key] = embedder.embed(texts)
            with contextlib.suppress(OSError):  # A cache that cannot be written only costs time.
                partial = path.with_suffix(f".{os.getpid()}.npy")
                np.save(partial, _vectors[key])
                partial.replace(path)
    return _vectors[key]
