"""Fits evidence into a budget of tokens."""

from __future__ import annotations

from collections.abc import Iterable

from memcli.records import Hit

_BYTES_A_TOKEN = 3.5
_TOKENS_A_LABEL = 12


def estimate_tokens(text: str) -> int:
    """On the high side. Counting bytes allows for scripts that take a token a character."""
    return int(len(text.encode("utf-8", "replace")) / _BYTES_A_TOKEN) + 1


def pack(hits: Iterable[Hit], budget: int) -> list[Hit]:
    """As many of `hits`, best first, as fit, without repeats, in the order in which they were said."""
    packed: list[Hit] = []
    for hit in hits:
        held = [other for other in packed if _holds(hit, other)]
        cost = _cost(hit) - sum(map(_cost, held))
        if cost <= budget and not any(_holds(other, hit) for other in packed):
            packed = [*(other for other in packed if other not in held), hit]
            budget -= cost
    return sorted(packed, key=lambda hit: (hit.date, hit.path, hit.line, hit.start))


def _cost(hit: Hit) -> int:
    return estimate_tokens(hit.text) + _TOKENS_A_LABEL


def _holds(outer: Hit, inner: Hit) -> bool:
    return (outer.path, outer.turn) == (inner.path, inner.turn) and inner.text in outer.text
