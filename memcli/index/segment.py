"""A segment is the keywords, vectors and passage table of some conversations.

It is written once and never changed; it exists only when the catalogue lists it. So one SQLite commit
publishes all three, a killed run leaves nothing half done, and readers never wait.
"""

from __future__ import annotations

import shutil
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memcli.index.catalogue import CacheDamagedError
from memcli.index.keywords import Field, KeywordReader, Postings, write_keywords
from memcli.index.passages import ROLES, ROW, Passage, conversation_key, passages, speaker_key
from memcli.index.vectors import Floats, VectorReader, write_vectors
from memcli.models import Models
from memcli.records import Claim, Conversation, stable_id
from memcli.terms import terms

_KEYWORDS, _VECTORS, _ROWS, _VECTOR_ROWS = "keywords", "vectors.faiss", "passages.npy", "vector-passages.npy"


@dataclass(frozen=True, slots=True)
class Content:
    conversation: Conversation
    claims: Sequence[Claim]
    vectors: Floats | None = None
    """Its sentences' vectors, where an older segment already holds them."""

    def fingerprint(self) -> str:
        """Changes with anything that a segment stores."""
        keys = sorted((claim.turn, claim.start, claim.subject, claim.attribute) for claim in self.claims)
        roles = [turn.role for turn in self.conversation.turns]
        return stable_id("i", self.conversation.digest(), self.conversation.title, roles, keys, length=16)


class Segment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def write(cls, parent: Path, contents: Sequence[Content], models: Models) -> Segment:
        folder = parent / uuid.uuid4().hex
        folder.mkdir(parents=True)
        cut = [list(passages(content.conversation, content.claims)) for content in contents]
        try:
            with ThreadPoolExecutor(1) as background:  # The embedder runs without the interpreter's lock.
                embedding = background.submit(_write_sentence_vectors, folder, contents, cut, models)
                _write_passages(folder, contents, cut)
                embedding.result()
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return cls(folder)

    @cached_property
    def rows(self) -> NDArray[Any]:
        with self._reading():
            rows: NDArray[Any] = np.load(self.folder / _ROWS)
            return rows

    def postings(self, field: Field, term: str) -> Postings:
        with self._reading():
            return self._keywords.postings(field, term)

    def terms_from(self, prefix: str, most: int) -> list[str]:
        with self._reading():
            return self._keywords.terms_from(prefix, most)

    def similarities(self, vector: Floats) -> Floats:
        """Each passage's best cosine with `vector`, or NaN if none of its sentences is embedded."""
        best = np.full(len(self.rows), np.nan, np.float32)
        with self._reading():
            if len(self._vector_rows):
                firsts = np.flatnonzero(np.diff(self._vector_rows, prepend=-1))
                cosines = self._vectors.similarities(vector)
                best[self._vector_rows[firsts]] = np.maximum.reduceat(cosines, firsts)
        return best

    def vectors_of(self, conversation_id: str) -> Floats | None:
        with self._reading():
            owners = self.rows["conversation"][self._vector_rows]
            numbers = np.flatnonzero(owners == conversation_key(conversation_id))
            return self._vectors.read(int(numbers[0]), len(numbers)) if len(numbers) else None

    def close(self) -> None:
        if keywords := self.__dict__.pop("_keywords", None):
            keywords.close()
        self.__dict__.pop("_vectors", None)

    @cached_property
    def _keywords(self) -> KeywordReader:
        return KeywordReader(self.folder / _KEYWORDS)

    @cached_property
    def _vectors(self) -> VectorReader:
        return VectorReader(self.folder / _VECTORS)

    @cached_property
    def _vector_rows(self) -> NDArray[np.int32]:
        numbers: NDArray[np.int32] = np.load(self.folder / _VECTOR_ROWS)
        return numbers

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Whoosh, FAISS and NumPy each fail in several ways on a damaged file.
            raise CacheDamagedError(f"{self.folder}: {error!r}") from error


def _write_passages(folder: Path, contents: Sequence[Content], cut: list[list[Passage]]) -> None:
    rows = []

    def documents() -> Iterator[tuple[list[str], list[str]]]:
        for content, its_passages in zip(contents, cut, strict=True):
            conversation = content.conversation
            key = conversation_key(conversation.id)
            for number, passage in enumerate(its_passages):
                turn = conversation.turns[passage.position]
                words = terms(passage.text)
                day = conversation.said_at(turn).toordinal()
                place = (key, passage.position, passage.start, passage.end)
                rows.append((*place, len(words), day, speaker_key(turn.speaker), ROLES.index(passage.role)))
                title = conversation.title if number == 0 else ""
                yield words, sorted(set(terms(f"{title} {passage.keys}")).difference(words))

    write_keywords(folder / _KEYWORDS, documents())
    np.save(folder / _ROWS, np.array(rows, ROW))


def _write_sentence_vectors(
    folder: Path, contents: Sequence[Content], cut: list[list[Passage]], models: Models
) -> None:
    counts = [len(passage.sentences) for its_passages in cut for passage in its_passages]
    if not any(counts) or not (embedder := models.embedder):
        np.save(folder / _VECTOR_ROWS, np.empty(0, np.int32))
        return
    blocks = [
        embedder.embed([sentence for passage in its_passages for sentence in passage.sentences])
        if content.vectors is None
        else content.vectors
        for content, its_passages in zip(contents, cut, strict=True)
    ]
    write_vectors(folder / _VECTORS, np.concatenate(blocks))
    np.save(folder / _VECTOR_ROWS, np.repeat(np.arange(len(counts), dtype=np.int32), counts))
