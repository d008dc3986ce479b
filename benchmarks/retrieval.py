"""Scores `Memory.search` on a public data set.

python -m benchmarks.retrieval DATA locomo [--without reranker] [--resume]
"""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import memo
from benchmarks.datasets import DATASETS, Case, Question
from benchmarks.vaults import open_vault, session_of, turns_of, work_dir
from memcli import Hit
from memcli.recall.query import Stages

HITS = 50
METRICS = ("recall@10", "first", "all@5", "any@5")


def score(case: Case, question: Question, hits: list[Hit]) -> dict[str, float]:
    sessions = set(list(dict.fromkeys(map(session_of, hits)))[:5])
    scores = {
        "all@5": float(question.sessions <= sessions),
        "any@5": float(bool(question.sessions & sessions)),
    }
    if question.turns:
        found = [turns_of(hit, case) & question.turns for hit in hits[:10]]
        scores["recall@10"] = len(set().union(*found)) / len(question.turns)
        scores["first"] = float(any(found[:1]))
    return scores


def summarise(rows: list[dict[str, Any]]) -> None:
    print(f"{'':28}{'n':>5}", *(f"{metric:>10}" for metric in METRICS))
    for kind in [*sorted({row["kind"] for row in rows}), "all"]:
        chosen = [row for row in rows if kind in (row["kind"], "all")]
        means = (fmean([row[metric] for row in chosen if metric in row] or [0]) for metric in METRICS)
        print(f"{kind:28}{len(chosen):5}", *(f"{100 * mean:10.1f}" for mean in means))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("dataset", choices=DATASETS)
    stage_names = [field.name for field in dataclasses.fields(Stages)]
    parser.add_argument(
        "--without", action="append", default=[], choices=stage_names, help="a stage to turn off"
    )
    parser.add_argument("--resume", action="store_true", help="keep the questions that the log already has")
    parser.add_argument("--limit", type=int, help="only the first vaults")
    arguments = parser.parse_args()
    memo.install()
    stages = Stages(**dict.fromkeys(arguments.without, False))
    work_dir().mkdir(parents=True, exist_ok=True)
    log = work_dir() / f"{'-no-'.join(['retrieval-' + arguments.dataset, *arguments.without])}.jsonl"
    rows = list(map(json.loads, log.read_text().splitlines())) if arguments.resume and log.exists() else []
    done = {row["id"] for row in rows}
    with log.open("a" if arguments.resume else "w", buffering=1) as file:
        for case in itertools.islice(DATASETS[arguments.dataset](arguments.data), arguments.limit):
            questions = [q for q in case.questions if q.answerable and q.sessions and q.id not in done]
            if not questions:
                continue
            with open_vault(case) as memory:
                for question in questions:
                    hits = memory.search(question.text, HITS, today=question.today, stages=stages)
                    row = {"id": question.id, "kind": question.kind, "question": question.text}
                    rows.append(row | score(case, question, hits) | {"hits": [hit.text for hit in hits[:3]]})
                    file.write(json.dumps(rows[-1]) + "\n")
    summarise(rows)
    print(f"Each question is logged in {log}")


if __name__ == "__main__":
    main()
