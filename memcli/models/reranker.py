"""How well a passage answers a query, judged by reading the two together."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.models.encoder import Encoder

_LONGEST = 288


class Reranker:
    def __init__(self, encoder: Encoder) -> None:
        self.name = encoder.name
        self._encoder = encoder

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage; higher is better."""
        pairs = [self._encoder.tokenize(query, passage, longest=_LONGEST) for passage in passages]
        return [float(output[-1]) for output in self._encoder.run(pairs)]
