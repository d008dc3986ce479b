"""What only the user can settle: contradictions, and names that may be one entity."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations

from memcli.graph import decisions, names
from memcli.graph.directory import Directory
from memcli.graph.finder import Finder
from memcli.graph.ledger import Where
from memcli.graph.rulings import Rulings
from memcli.graph.store import Store
from memcli.graph.views import Entity, ReviewItem
from memcli.records import OWNER, stable_id

_ALIKE = 0.84
_SHORTEST = 4
_LARGEST_BLOCK = 40
"""A sound or word that more names than this share says nothing about any two of them."""
_SOUNDS = str.maketrans("bfpvcgjkqsxzdtmn", "bbbbkkkkkkkkddmm", "aeiouyhw'-")


def review_items(store: Store, directory: Directory, finder: Finder) -> Iterator[ReviewItem]:
    rulings = Rulings(store)
    dismissed = {target for decision in rulings.of_kind(decisions.DISMISS) for target in decision.targets}
    yield from (item for item in _contradictions(finder) if item.id not in dismissed)
    apart = {frozenset(directory.entities_of((a, b)).values()) for a, b, _ in rulings.on_names().splits}
    for item in _merges(directory):
        if item.id not in dismissed and frozenset(entity.key for entity in item.entities) not in apart:
            yield item


def _contradictions(finder: Finder) -> Iterator[ReviewItem]:
    facts = finder.worded(finder.ledger.select(Where().also("disputed = 1"), "date DESC"))
    by_id = {fact.id: fact for fact in facts}
    for fact in facts:
        for rival in (by_id[id_] for id_ in fact.rivals if id_ > fact.id and id_ in by_id):
            first, second = sorted(
                (fact, rival), key=lambda each: (each.supports[-1].said, each.status == "current")
            )
            who = "you" if first.entity == OWNER else first.subject
            choice = f"{first.attribute} {first.value}, or {second.value}"
            text = f"Sources disagree about {who} on {second.date}: {choice}?"
            yield ReviewItem(stable_id("r", fact.id, rival.id), "contradiction", text, (first, second))


def _merges(directory: Directory) -> Iterator[ReviewItem]:
    blocks: defaultdict[str, list[Entity]] = defaultdict(list)
    for entity in directory.listed(None, None, None, None):
        for block in _blocks(entity.key):
            blocks[block].append(entity)
    pairs = {
        pair for block in blocks.values() if len(block) <= _LARGEST_BLOCK for pair in combinations(block, 2)
    }
    for pair in sorted(pairs, key=lambda pair: (-min(e.mentions for e in pair), pair[0].key, pair[1].key)):
        lesser, greater = sorted(
            pair, key=lambda entity: (entity.key.count(" "), entity.mentions, entity.key)
        )
        if reason := _likeness(lesser, greater):
            text = f"Is {lesser.name} the same as {greater.name}? {reason}"
            yield ReviewItem(
                stable_id("r", *sorted((lesser.key, greater.key))), "merge", text, (), (lesser, greater)
            )


def _blocks(key: str) -> set[str]:
    words = names.untitled(key).split()
    return {_sound(word) for word in words} | {_sound("".join(words)), _sound(names.initials(key)), key[:3]}


def _likeness(lesser: Entity, greater: Entity) -> str | None:
    types = [None if entity.type == "thing" else entity.type for entity in (lesser, greater)]
    if (all(types) and types[0] != types[1]) or re.findall(r"\d+", lesser.key) != re.findall(
        r"\d+", greater.key
    ):
        return None
    short, long = names.untitled(lesser.key), names.untitled(greater.key)
    if short == names.initials(greater.key) and lesser.name.isupper():
        return "One is the other's initials."
    ends = (long.split()[0], long.split()[-1]) if greater.type == "person" else ()
    if short in ends or (greater.type in ("organisation", "project") and long.startswith(f"{short} ")):
        return "One name is part of the other."
    if (
        greater.type == "person"
        and " " not in short
        and any(_is_nickname(*pair) for pair in ((short, long), (long, short)))
    ):
        return "One may be short for the other."
    if min(len(short), len(long)) < _SHORTEST:
        return None
    likeness = SequenceMatcher(None, short, long).ratio()
    if short != long and likeness >= _ALIKE:
        return "The names are spelt alike."
    if short != long and _sound(short) == _sound(long) and likeness >= 0.7:
        return "The names sound alike."
    return None


def _is_nickname(short: str, long: str) -> bool:
    return len(short) > 2 and long.startswith(short) and long != short and "'" not in long


def _sound(word: str) -> str:
    """In the manner of Soundex: consonants by class, without repeats."""
    return re.sub(r"(.)\1+", r"\1", word.replace("ph", "f").translate(_SOUNDS))
