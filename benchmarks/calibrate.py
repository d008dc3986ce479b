"""Fits the weights of the answer scorers, and prints their cross-validated figures.

    python -m benchmarks.calibrate DATA [--write]

The support scorers judge the span or event that the other two choose, so run it twice after a change to
those. `false_premises.json` adds model-written unanswerable questions, which the public sets are short of.
"""

from __future__ import annotations

import argparse
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import memo
from benchmarks.answers import vaults
from benchmarks.datasets import Case, Question
from benchmarks.scoring import UNSCORED, score
from memcli.answer import Draft, scorer
from memcli.answer.scorer import Features

_HERE = Path(__file__).parent
_WEIGHTS = Path(scorer.__file__).parent / "data" / "weights.json"
# The kinds of question whose answer is the scorer's own choice, which can therefore be scored.
_KINDS = {"span": ("fact", "reply", "list", "lasted"), "event": ("when",), "statement": ("story", "trend")}
_FOLDS = 5
_PENALTY = 0.002
_USEFUL = 0.2
_SHARPNESS = 8
# With so few examples, a weight can come out with a sign that makes no sense. Such a feature is left out.
_ONLY_AGAINST = re.compile(
    r"unknown|missing|apart|unheard|unreal|denied|negated|other speaker|another|misfits|empty|echo|behind"
    r"|wrong side|distance|unasked"
)
_ONLY_FOR = re.compile(r"coverage|relevance|^(?:best )?margin|by subject|^fits|in period|as asked")
# A wrong refusal loses a good answer for certain, so it counts for more than a missed one.
_ANSWERABLE_WEIGHT = 4.0


@dataclass(frozen=True)
class Example:
    scorer: str
    dataset: str
    vault: str
    options: list[Features]
    rewards: list[float]
    """Each option's score as an answer; for a support scorer, 1 if it should answer and 0 if not."""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.vault.encode()) % _FOLDS


def collect(data: Path, datasets: Sequence[str]) -> Iterator[Example]:
    for dataset in datasets:
        for case, memory in vaults(
            _HERE.parent / "examples" / "story" if dataset == "story" else data, dataset
        ):
            for question in (*case.questions, *false_premises(case)):
                if question.kind not in UNSCORED:
                    yield from _examples(case, question, memory.draft(question.text, question.today))


def false_premises(case: Case) -> Iterator[Question]:
    """An entry is a question, or a pair of phrases that turns the case's own question into one."""
    entries = json.loads((_HERE / "false_premises.json").read_bytes()).get(case.dataset.partition("-")[0], {})
    model = case.questions[0]
    for number, entry in enumerate(entries.get(case.id, ())):
        text = entry if isinstance(entry, str) else model.text.replace(*entry)
        yield replace(
            model,
            id=f"{case.id}-false-{number}",
            text=text,
            kind="false premise",
            answer=None,
            answerable=False,
        )


def _examples(case: Case, question: Question, draft: Draft) -> Iterator[Example]:
    useful, doubts = True, []
    for judgement in draft.judgements:
        options = [features for _, features in judgement.options]
        if judgement.scorer.endswith("support"):
            doubts.append(
                Example(judgement.scorer, case.dataset, case.id, options, [float(question.answerable)])
            )
        elif question.answerable and options and draft.plan.kind in _KINDS[judgement.scorer]:
            rewards = [score(case.dataset, question, value) for value, _ in judgement.options]
            useful = rewards[0] >= _USEFUL
            if max(rewards) >= _USEFUL:
                yield Example(judgement.scorer, case.dataset, case.id, options, rewards)
    if not question.answerable:  # Of two events, only the less well supported need be missing.
        yield from sorted(doubts, key=lambda each: each.options[0]["passage coverage"])[:1]
    elif useful:
        yield from doubts


def fit(examples: Sequence[Example]) -> dict[str, float]:
    names = sorted({name for example in examples for option in example.options for name in option})
    while True:
        weights = _fit(examples, names)
        names = [
            n
            for n, weight in weights.items()
            if not (_ONLY_AGAINST if weight > 0 else _ONLY_FOR).search(n) or not weight
        ]
        if len(names) == len(weights):
            return weights


def _fit(examples: Sequence[Example], names: Sequence[str]) -> dict[str, float]:
    """A softmax over each example's options, by Newton's method. Refusing is an option with no features."""
    tables = [_table(example, names) for example in examples]
    shares = _shares(examples)
    weights = np.zeros(len(names))
    for _ in range(8):
        gradient, curvature = _PENALTY * weights, _PENALTY * np.eye(len(names))
        for (table, target), share in zip(tables, shares, strict=True):
            odds = table @ weights
            chance = np.exp(odds - np.logaddexp.reduce(odds))
            centred = table - chance @ table
            gradient = gradient + share * (chance - target) @ table
            curvature = curvature + share * (centred.T * chance) @ centred
        weights -= np.linalg.solve(curvature, gradient)
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def _table(example: Example, names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    options, rewards = example.options, example.rewards
    if example.scorer.endswith("support"):
        options, rewards = [*options, {}], [*rewards, 1 - rewards[0]]
    target = np.array(rewards) ** _SHARPNESS
    return np.array([[option.get(name, 0.0) for name in names] for option in options]), target / target.sum()


def _shares(examples: Sequence[Example]) -> np.ndarray:
    """A large data set counts for more than a small one, but only by the root of its size."""
    groups = [(each.dataset, max(each.rewards) > 0) for each in examples]
    sizes = Counter(groups)
    shares = np.array([(_ANSWERABLE_WEIGHT if group[1] else 1) / sizes[group] ** 0.5 for group in groups])
    return shares / shares.sum()


def cross_validate(examples: Sequence[Example]) -> dict[str, list[float]]:
    """The outcome of each example under weights fitted without its vault, by data set."""
    outcomes: dict[str, list[float]] = {}
    for fold in {example.fold for example in examples}:
        weights = fit([example for example in examples if example.fold != fold])
        for example in (each for each in examples if each.fold == fold):
            odds = [
                sum(weights.get(name, 0) * value for name, value in each.items()) for each in example.options
            ]
            if example.scorer.endswith("support"):
                group = (
                    f"{example.dataset}, {'answerable' if example.rewards[0] else 'unanswerable'}: refused"
                )
                outcomes.setdefault(group, []).append(float(odds[0] < 0))
            else:
                outcomes.setdefault(f"{example.dataset}: score", []).append(
                    example.rewards[int(np.argmax(odds))]
                )
    return outcomes


def calibrate(examples: Sequence[Example], write: bool) -> None:
    fitted = {}
    for name in sorted({example.scorer for example in examples}):
        own = [example for example in examples if example.scorer == name]
        fitted[name] = fit(own)
        print(name)
        for group, outcomes in sorted(cross_validate(own).items()):
            print(f"  {group:48}{np.mean(outcomes):.3f}  ({len(outcomes)})")
    if write:
        _WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--datasets", nargs="+", default=["story", "engramabench", "longmemeval-s", "locomo"])
    parser.add_argument("--write", action="store_true", help="replace the weights that mem uses")
    arguments = parser.parse_args()
    memo.install()
    calibrate(list(collect(arguments.data, arguments.datasets)), arguments.write)


if __name__ == "__main__":
    main()
