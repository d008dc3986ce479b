"""Everyday words that may stand for a question's word: a daughter is a child, though a cat is no dog.

Embeddings cannot tell the two cases apart, and a false premise turns on the difference.
"""

from __future__ import annotations

from functools import cache

from memcli.terms import terms

_DOGS = "dog puppy pup labrador retriever terrier spaniel collie poodle beagle pug greyhound husky corgi"
_CATS = "cat kitten kitty tabby"
_CHILDREN = "child kid son daughter baby toddler"
_SYNONYMS = (
    "mother mum mom mama, father dad papa, grandmother grandma granny gran nan, grandfather grandpa grandad, "
    "film movie, flat apartment, manager boss supervisor, doctor gp pcp physician dr, bicycle bike, "
    "phone mobile smartphone iphone, holiday vacation, colleague coworker, photo picture pic photograph, "
    "salary pay wage, university college uni, shop store, tv television, buy purchase, gift present, "
    "favourite favorite fave fav, colour color, neighbour neighbor, programme program, wedding married"
).split(",")
_SORTS = {
    "child": _CHILDREN,
    "kid": _CHILDREN,
    "grandchild": "grandson granddaughter grandkid",
    "sibling": "brother sister",
    "parent": "mother mum mom father dad",
    "partner": "wife husband boyfriend girlfriend fiance fiancee spouse",
    "spouse": "wife husband",
    "dog": _DOGS,
    "cat": _CATS,
    "pet": f"{_DOGS} {_CATS} rabbit hamster parrot turtle tortoise goldfish snake",
    "medication": "medicine meds tablet pill prescription mg",
}


def stand_ins(term: str) -> frozenset[str]:
    return _table().get(term, frozenset())


@cache
def _table() -> dict[str, frozenset[str]]:
    table = {term: frozenset(terms(group)) - {term} for group in _SYNONYMS for term in terms(group)}
    return table | {terms(sort)[0]: frozenset(terms(members)) for sort, members in _SORTS.items()}
