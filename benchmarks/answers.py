"""Puts a data set's questions to `Memory.ask`, scores the answers and logs each.

python -m benchmarks.answers DATA locomo [--without graph] [--every 5] [--resume]
python -m benchmarks.answers examples/story story
"""

from __future__ import annotations

import argparse
import datetime as dt
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import memo
from benchmarks.datasets import DATASETS, Case, Question
from benchmarks.scoring import UNSCORED, composite, score
from benchmarks.vaults import open_vault, turns_of, work_dir
from memcli import Memory
from memcli.answer import AskStages, Draft
from memcli.recall.query import Stages

Row = dict[str, Any]

VARIANTS = {
    "nothing": AskStages(),
    "planner": AskStages(planner=False),
    "graph": AskStages(graph=False, retrieval=Stages(facts=False)),
    "typed": AskStages(typed=False),
    "reranker": AskStages(retrieval=Stages(reranker=False)),
}
_RIGHT = 0.5


def vaults(data: Path, dataset: str, done: frozenset[str] = frozenset()) -> Iterator[tuple[Case, Memory]]:
    """Each case that has a question left, with its vault open."""
    if dataset == "story":
        with tempfile.TemporaryDirectory() as folder, Memory.create(Path(folder) / "vault") as memory:
            memory.add(data / "sessions")
            yield story(data), memory
        return
    for case in DATASETS[dataset](data):
        if not done.issuperset(question.id for question in case.questions):
            with open_vault(case) as memory:
                yield case, memory


def story(folder: Path) -> Case:
    truth = json.loads((folder / "truth.json").read_bytes())
    today = dt.date.fromisoformat(truth["today"])
    questions = [
        Question(
            f"{folder.name}-{number}",
            q["question"],
            q["kind"],
            q["accept"],
            bool(q["accept"]),
            today,
            frozenset(),
            frozenset(),
            q,
        )
        for number, q in enumerate(truth["questions"])
    ]
    return Case("story", folder.name, None, [], questions)


def run(
    data: Path, dataset: str, without: str = "nothing", every: int = 1, resume: bool = False
) -> list[Row]:
    log = work_dir() / f"answers-{dataset}{'' if without == 'nothing' else f'-no-{without}'}.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        [json.loads(line) for line in log.read_text("utf-8").splitlines()] if resume and log.exists() else []
    )
    done = frozenset(row["id"] for row in rows)
    with log.open("a" if resume else "w", encoding="utf-8") as file:
        for case, memory in vaults(data, dataset, done):
            for question in case.questions[::every]:
                if question.id not in done:
                    draft = memory.draft(question.text, question.today, stages=VARIANTS[without])
                    rows.append(judged(case, question, draft))
                    print(json.dumps(rows[-1], ensure_ascii=False), file=file, flush=True)
    return rows


def judged(case: Case, question: Question, draft: Draft) -> Row:
    answer = draft.answer
    said = None if answer.abstained else answer.value or answer.text
    points = score(case.dataset, question, said)
    return {
        "id": question.id,
        "kind": question.kind,
        "planned": draft.plan.kind,
        "question": question.text,
        "gold": question.answer,
        "answerable": question.answerable,
        "said": said,
        "score": points,
        "failure": None if points >= _RIGHT else _failure(case, question, draft),
        "explanation": answer.explanation,
    }


def _failure(case: Case, question: Question, draft: Draft) -> str:
    if not question.answerable:
        return "answered the unanswerable"
    retrieved = {turn for hit in draft.evidence for turn in turns_of(hit, case)} if question.turns else set()
    if not question.turns <= retrieved:
        return "retrieval miss"
    return "wrong refusal" if draft.answer.abstained else "answer fault"


def headline(dataset: str, rows: Sequence[Row]) -> float:
    if dataset == "engramabench":
        return composite(means_by(rows, "kind"))
    return fmean(row["score"] for row in rows if row["answerable"] and row["kind"] not in UNSCORED)


def means_by(rows: Sequence[Row], field: str) -> dict[str, float]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[field]].append(row["score"])
    return {name: fmean(scores) for name, scores in sorted(groups.items())}


def report(dataset: str, rows: Sequence[Row]) -> None:
    answerable = [row for row in rows if row["answerable"] and row["kind"] not in UNSCORED]
    unanswerable = [row for row in rows if not row["answerable"]]
    print(f"{dataset}: {headline(dataset, rows):.3f} ({len(answerable)} answerable questions)")
    for name, mean in means_by(answerable, "kind").items():
        print(f"  {name:28}{mean:.3f}  ({sum(row['kind'] == name for row in answerable)})")
    for label, group in (("right refusals", unanswerable), ("wrong refusals", answerable)):
        print(f"  {label:28}{sum(row['said'] is None for row in group)} of {len(group)}")
    failures = Counter(row["failure"] for row in (*answerable, *unanswerable) if row["failure"])
    print("  failures: " + (", ".join(f"{count} {name}" for name, count in failures.most_common()) or "none"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("dataset", choices=[*DATASETS, "story"])
    parser.add_argument("--without", choices=VARIANTS, default="nothing", help="turn a stage off")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question of a vault")
    parser.add_argument("--resume", action="store_true", help="keep the answers that are already logged")
    arguments = parser.parse_args()
    memo.install()
    report(
        arguments.dataset,
        run(arguments.data, arguments.dataset, arguments.without, arguments.every, arguments.resume),
    )


if __name__ == "__main__":
    main()
