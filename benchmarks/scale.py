"""Grows one vault out of pooled LongMemEval-S sessions, and times whole commands at each size.

    python -m benchmarks.scale DATA [--sizes 200 2000 8000]

The import time of a size is the sum of the imports that led to it. The same questions are asked, and the same
single sessions added and undone, at each size. The vault is kept.
"""

from __future__ import annotations

import argparse
import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets import Session, longmemeval
from benchmarks.processes import MEM, Cost, measure, typical
from benchmarks.vaults import work_dir, write_sessions
from memcli.cache import cache_dir
from memcli.models import Models

_REPEATS = 7


def distinct_sessions(data: Path) -> Iterator[Session]:
    seen = set()
    for case in longmemeval(data):
        for session in case.sessions:
            if session.messages and (opening := session.messages[0]["content"]) not in seen:
                seen.add(opening)
                yield session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 8000])
    arguments = parser.parse_args()
    Models.load(cache_dir()).fetch()
    folder = work_dir() / "scale"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    vault, source = folder / "vault", folder / "sessions.jsonl"
    mem = [MEM, "--vault", vault]
    questions = [
        case.questions[0].text
        for case in itertools.islice(longmemeval(arguments.data, "oracle"), 0, None, 28)
    ]
    sessions = distinct_sessions(arguments.data)
    singles = list(itertools.islice(sessions, _REPEATS))

    def add_and_undo(single: Session) -> Cost:
        cost = measure([*mem, "add", write_sessions(source, [single])])
        measure([*mem, "undo"])
        return cost

    held, seconds, cpu_seconds = 0, 0.0, 0.0
    print("conversations  import s (CPU)  peak MB   ask s (CPU)  peak MB   add one s (CPU)  longest page kB")
    for size in arguments.sizes:
        batch = list(itertools.islice(sessions, size - held))
        bulk = measure([*mem, "add", write_sessions(source, batch)])
        held, seconds, cpu_seconds = held + len(batch), seconds + bulk.seconds, cpu_seconds + bulk.cpu_seconds
        ask = typical([measure([*mem, "ask", question]) for question in questions])
        one = typical([add_and_undo(single) for single in singles])
        pages = (page for kind in ("entities", "timeline", "spaces") for page in (vault / kind).rglob("*.md"))
        longest = max(page.stat().st_size for page in pages)
        print(
            f"{held:13} {seconds:8.1f} ({cpu_seconds:.0f}) {bulk.megabytes:8.0f} "
            f"{ask.seconds:7.2f} ({ask.cpu_seconds:.2f}) {ask.megabytes:7.0f} "
            f"{one.seconds:10.2f} ({one.cpu_seconds:.2f}) {longest / 1000:14.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
