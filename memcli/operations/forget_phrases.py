"""Finding a name or a phrase in text, without taking "mark the date" for Mark."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from memcli.extract.english import is_common_word
from memcli.graph import Entity, Graph
from memcli.graph.names import is_proper
from memcli.sentences import Span

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_WORD_CHARACTER = rf"[^\W_{_UNSPACED}]"
_DETERMINER = re.compile(r"(?i)^(?:a|an|the|my|our|your) ")
_GAP = r"[\s_*-]+"


class Phrases:
    """Matches `anycase` however it is written and `exact` only as given, except inside a `spared` name."""

    def __init__(
        self, anycase: Iterable[str] = (), exact: Iterable[str] = (), spared: Iterable[str] = ()
    ) -> None:
        anycase, exact = list(anycase), list(exact)
        self.words = [*anycase, *exact]
        self._clues = {_longest_piece(form) for phrase in self.words for form in _forms(phrase)}
        either = [f"(?i:{_alternatives(anycase)})", _alternatives([*exact, *map(str.upper, exact)])]
        self._pattern = re.compile("|".join(either))
        self._spared = re.compile(_alternatives(list(spared)), re.IGNORECASE)

    def __call__(self, text: str) -> bool:
        return any(self.spans(text))

    def spans(self, text: str) -> Iterator[Span]:
        lowered = text.lower()
        if not any(clue in lowered for clue in self._clues):  # Far quicker than the pattern.
            return
        spared = [found.span() for found in self._spared.finditer(text)]
        for found in self._pattern.finditer(text):
            if not any(start <= found.start() and found.end() <= end for start, end in spared):
                yield found.span()


def bare(phrase: str) -> str:
    """ "father" for "my father", since the assistant says "your father"."""
    return _DETERMINER.sub("", phrase)


def entity_phrases(graph: Graph, entity: Entity, owner: str | None) -> tuple[Phrases, Phrases]:
    """The names that mean the entity anywhere, and those that do only in conversations where it comes up."""
    names = [entity.name, *entity.aliases]
    people = [name for name in names if entity.type == "person" and is_proper(name)]
    parts = {
        part: graph.entity(part) for name in people for part in name.split() if part[2:] and part.istitle()
    }
    own_parts = [part for part, holder in parts.items() if holder and holder.key == entity.key]
    free_parts = [part for part, holder in parts.items() if holder is None]
    certain = [name for name in (*names, *own_parts) if is_proper(name) and not _is_ordinary_word(name)]
    possible = [*names, *own_parts, *free_parts]
    namesakes = _namesakes(graph, entity, owner, Phrases(possible))
    return _phrases([entity.name, *certain], namesakes), _phrases(possible, namesakes)


def _namesakes(graph: Graph, entity: Entity, owner: str | None, shares_a_name: Phrases) -> list[str]:
    """Other people's full names, such as Mark Twain when Mark Ellery is forgotten."""
    others = (other for other in graph.entities(type="person") if other.key != entity.key)
    names = [owner or "", *(name for other in others for name in (other.name, *other.aliases))]
    in_full = Phrases(name for name in (entity.name, *entity.aliases) if " " in name)
    return [
        name
        for name in names
        if " " in name and is_proper(name) and shares_a_name(name) and not in_full(name)
    ]


def _phrases(names: list[str], spared: list[str]) -> Phrases:
    """A name that is also an ordinary word counts only with its capital."""
    names = list(dict.fromkeys(names))
    exact = [name for name in names if _is_ordinary_word(name)]
    return Phrases([bare(name) for name in names if name not in exact], exact, spared)


def _is_ordinary_word(name: str) -> bool:
    return " " not in name and is_proper(name) and is_common_word(name.lower())


def _forms(phrase: str) -> set[str]:
    """Composed, decomposed and without accents, since all three get typed."""
    decomposed = unicodedata.normalize("NFD", phrase)
    unaccented = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))
    return {unicodedata.normalize("NFC", phrase), decomposed, unaccented}


def _longest_piece(phrase: str) -> str:
    return max(re.split(r"[\s_*'’-]+", phrase.lower()), key=len)


def _alternatives(phrases: Sequence[str]) -> str:
    forms = {form for phrase in phrases for form in _forms(phrase) if form.strip(" _*-")}
    return "|".join(map(_pattern, sorted(forms, key=lambda form: (-len(form), form)))) or "(?!)"


def _pattern(phrase: str) -> str:
    words = [re.sub("['’]", "['’]", re.escape(word)) for word in re.split(_GAP, phrase) if word]
    before = rf"(?<!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, phrase) else ""
    # "Catrionas birthday" names her too.
    plural = "s?" if len(phrase) > 4 and phrase[-1].isalpha() else ""
    after = rf"{plural}(?!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, phrase[-1]) else ""
    return before + _GAP.join(words) + after
