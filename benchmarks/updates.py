"""LongMemEval knowledge updates, evidence sessions only: does one change cite both the old and the new turn?

python -m benchmarks.updates DATA [--failures]
"""

from __future__ import annotations

import argparse
import datetime as dt
import tempfile
from pathlib import Path

from benchmarks import memo
from benchmarks.datasets import Case, longmemeval
from benchmarks.vaults import turns_of, write_sessions
from memcli import Change, Memory


def cites_both(change: Change, case: Case) -> bool:
    evidence = case.questions[0].turns
    cited = {turn for hit in change.sources for turn in turns_of(hit, case)} & evidence
    return len({session for session, _ in cited}) > 1


def report_failure(memory: Memory, case: Case, changes: list[Change]) -> None:
    question = case.questions[0]
    print(f"{question.id}: {question.text} [{question.answer}]")
    for fact in memory.facts(history=True):
        if any(turns_of(hit, case) & question.turns for hit in memory.fact_sources(fact)):
            print(f"    {fact.kind} {fact.subject} | {fact.attribute} | {fact.value} ({fact.value_type})")
    for change in changes:
        print(f"    changed: {change.text}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--failures", action="store_true", help="list the facts of each missed question's evidence"
    )
    arguments = parser.parse_args()
    memo.install()
    found, listed = [], []
    for case in longmemeval(arguments.data, "oracle"):
        question = case.questions[0]
        if question.kind != "knowledge-update" or not question.answerable:
            continue
        with tempfile.TemporaryDirectory() as work, Memory.create(Path(work) / "vault") as memory:
            memory.add(write_sessions(Path(work) / "sessions.jsonl", case.sessions))
            changes = memory.changes(
                min(session.date for session in case.sessions).date() + dt.timedelta(days=1)
            )
            found.append(any(cites_both(change, case) for change in changes))
            listed.append(len(changes))
            if arguments.failures and not found[-1]:
                report_failure(memory, case, changes)
    print(f"one change cites both turns: {sum(found)} of {len(found)} ({sum(found) / len(found):.0%})")
    print(f"changes listed, on average: {sum(listed) / len(listed):.2f}")


if __name__ == "__main__":
    main()
