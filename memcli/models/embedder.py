"""Texts to vectors of unit length."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from memcli.models.encoder import Encoder, Floats

_LONGEST = 128
# Enough for one batch of an import, whose sentences the extractor, the graph and the index each ask for.
_REMEMBERED = 30_000


class Embedder:
    def __init__(self, encoder: Encoder) -> None:
        self.name = encoder.name
        self.dimension = encoder.width
        self._encoder = encoder
        self.pieces_in = lru_cache(_REMEMBERED)(lambda word: len(encoder.piece_ids(word)))
        """How many tokens a word becomes."""
        self._recent: OrderedDict[str, Floats] = OrderedDict()
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row a text. A text that was embedded lately costs nothing."""
        with self._lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        outputs = self._encoder.run([self._encoder.tokenize(text, longest=_LONGEST) for text in new])
        known |= {text: self._remember(text, output) for text, output in zip(new, outputs, strict=True)}
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), self.dimension)

    def states(self, text: str) -> Floats:
        """Each token's state halfway through the layers. The same run leaves the text's vector at hand."""
        output, states = self._encoder.outputs(self._encoder.tokenize(text, longest=_LONGEST))
        self._remember(text, output)
        return states

    def _remember(self, text: str, output: Floats) -> Floats:
        vector: Floats = output / max(float(np.linalg.norm(output)), 1e-9)
        with self._lock:
            self._recent[text] = vector
            if len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        return vector
