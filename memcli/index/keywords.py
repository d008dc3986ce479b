"""Whoosh, as a store of postings. It is fed ready-made terms, and ranking is done elsewhere in NumPy.

Its own top-N search can return the wrong documents, and its statistics count deleted ones, so results
would differ after a rebuild.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Field = Literal["words", "keys"]
Postings = tuple[NDArray[np.int64], NDArray[np.float32]]
"""The numbers of the passages that hold a term, and how often each does."""


def write_keywords(folder: Path, documents: Iterable[tuple[list[str], list[str]]]) -> None:
    """Each document is its words and its keys; documents are numbered in the order given."""
    from whoosh import analysis, fields, formats, index
    from whoosh.codec.whoosh3 import W3Codec

    def field() -> fields.FieldType:
        return fields.FieldType(formats.Frequency(), analysis.SpaceSeparatedTokenizer())

    folder.mkdir()
    created = index.create_in(str(folder), fields.Schema(words=field(), keys=field()))
    codec = W3Codec(blocklimit=4096, compression=1)
    codec.length_stats = False  # Lengths are kept elsewhere, and Whoosh would look for them once a posting.
    with created.writer(limitmb=128, codec=codec) as writer:
        for words, keys in documents:
            writer.add_document(words=words, keys=keys)


class KeywordReader:
    def __init__(self, folder: Path) -> None:
        from whoosh import index

        self._reader = index.open_dir(str(folder), readonly=True).reader()

    def postings(self, field: Field, term: str) -> Postings:
        from whoosh.reading import TermNotFound

        numbers: list[int] = []
        counts: list[float] = []
        try:
            matcher = self._reader.postings(field, term)
        except TermNotFound:
            matcher = None
        # A block at a time: stepping through single postings is ten times slower. Whoosh is pinned for this.
        while matcher is not None and matcher.is_active():
            matcher._read_ids()
            matcher._read_weights()
            numbers += matcher._ids
            counts += matcher._weights
            matcher._next_block()
        return np.array(numbers, np.int64), np.array(counts, np.float32)

    def terms_from(self, prefix: str, most: int) -> list[str]:
        found = itertools.islice(self._reader.expand_prefix("words", prefix), most)
        return [term.decode() if isinstance(term, bytes) else term for term in found]

    def close(self) -> None:
        self._reader.close()
