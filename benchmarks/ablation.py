"""What each stage of answering is worth, with 95% intervals from a paired bootstrap over questions.

python -m benchmarks.ablation DATA locomo [--every 4]
python -m benchmarks.ablation --planner
"""

from __future__ import annotations

import argparse
import datetime as dt
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, quantiles

from benchmarks import memo
from benchmarks.answers import VARIANTS, Row, headline, run
from benchmarks.datasets import DATASETS
from benchmarks.scoring import UNSCORED
from memcli.recall.plan import make_plan

Pair = tuple[Row, Row]

_RESAMPLES = 1000
_FEWEST_OF_A_KIND = 10


def difference(pairs: Sequence[Pair], measure: Callable[[Sequence[Row]], float]) -> str:
    """The change from the whole to the ablated. Each kind of question keeps its share of every resample."""
    strata = defaultdict(list)
    for pair in pairs:
        strata[pair[0]["kind"], pair[0]["answerable"]].append(pair)

    def change(sample: Sequence[Pair]) -> float:
        return measure([ablated for _, ablated in sample]) - measure([whole for whole, _ in sample])

    chance = random.Random(0)
    samples = (
        [p for each in strata.values() for p in chance.choices(each, k=len(each))] for _ in range(_RESAMPLES)
    )
    cuts = quantiles(map(change, samples), n=40)
    return f"{change(pairs):+.3f} [{cuts[0]:+.3f}, {cuts[-1]:+.3f}]"


def ablate(data: Path, dataset: str, every: int, resume: bool) -> None:
    whole = {row["id"]: row for row in run(data, dataset, every=every, resume=resume)}
    print(f"{dataset}: {headline(dataset, list(whole.values())):.3f}")
    for stage in list(VARIANTS)[1:]:
        pairs = [(whole[row["id"]], row) for row in run(data, dataset, stage, every, resume)]
        print(f"  without {stage:18}{difference(pairs, partial(headline, dataset))}", flush=True)
        by_kind = defaultdict(list)
        for pair in pairs:
            if pair[0]["kind"] not in UNSCORED:
                by_kind[pair[0]["planned"]].append(pair)
        for kind, own in sorted(by_kind.items()):
            if len(own) >= _FEWEST_OF_A_KIND:
                print(f"    {kind:24}{difference(own, _mean_score)}  ({len(own)})")


def _mean_score(rows: Sequence[Row]) -> float:
    return fmean(row["score"] for row in rows)


def planner_accuracy() -> None:
    lines = (Path(__file__).parent / "paraphrases.txt").read_text(encoding="utf-8").splitlines()
    labelled = [line.split(" | ") for line in lines if not line.startswith("#")]
    right = sum(make_plan(question, dt.date.today()).kind == kind for kind, question in labelled)
    print(f"planner: {right} of {len(labelled)} paraphrases given the right kind")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("dataset", choices=[*DATASETS, "story"], nargs="?")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    parser.add_argument("--resume", action="store_true", help="keep the answers that are already logged")
    parser.add_argument("--planner", action="store_true", help="score the planner on paraphrases instead")
    arguments = parser.parse_args()
    if arguments.planner:
        planner_accuracy()
    elif not arguments.dataset:
        parser.error("give the data folder and a data set")
    else:
        memo.install()
        ablate(arguments.data, arguments.dataset, arguments.every, arguments.resume)


if __name__ == "__main__":
    main()
