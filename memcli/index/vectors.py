"""FAISS, holding one half-precision vector a sentence and searched exactly."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_BELOW_ANY_COSINE = -2.0


def write_vectors(path: Path, vectors: Floats) -> None:
    import faiss

    index = faiss.IndexScalarQuantizer(
        vectors.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
    )
    index.add(vectors)
    path.write_bytes(faiss.serialize_index(index).tobytes())


class VectorReader:
    def __init__(self, path: Path) -> None:
        import faiss

        # On Windows FAISS cannot open a path that is not ASCII, and a mapped file cannot be deleted.
        if os.name == "nt" or not str(path).isascii():
            self._index = faiss.deserialize_index(np.fromfile(path, np.uint8))
        else:
            self._index = faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)

    def similarities(self, vector: Floats) -> Floats:
        """The cosine with every vector, since ranking needs their spread as well as the best of them."""
        _, cosines, numbers = self._index.range_search(vector[None], _BELOW_ANY_COSINE)
        ordered = np.zeros(self._index.ntotal, np.float32)
        ordered[numbers] = cosines
        return ordered

    def read(self, first: int, count: int) -> Floats:
        vectors: Floats = self._index.reconstruct_n(first, count)
        return vectors
