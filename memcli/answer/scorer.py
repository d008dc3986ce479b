"""Small linear scorers over general features. `benchmarks/calibrate.py` fits their weights."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Judgement:
    """The options that one scorer was shown, best first, each with the value that it stands for."""

    scorer: str
    options: list[tuple[str, Features]]


def score(scorer: str, features: Features) -> float:
    weights = _weights()[scorer]
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(
        files(__package__).joinpath("data/weights.json").read_bytes()
    )
    return weights
