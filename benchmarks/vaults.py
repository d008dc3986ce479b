"""Builds a vault for each case through the public API, and keeps it for later runs.

python -m benchmarks.vaults DATA longmemeval-s [--facts]
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import shutil
from pathlib import Path

from filelock import FileLock

from benchmarks import memo
from benchmarks.datasets import DATASETS, Case, Session
from memcli import Hit, Memory
from memcli.cache import cache_dir


def work_dir() -> Path:
    return Path(os.environ.get("MEM_BENCHMARK_DIR") or cache_dir() / "benchmarks")


def write_sessions(path: Path, sessions: list[Session]) -> Path:
    lines = (json.dumps(session.record(number)) + "\n" for number, session in enumerate(sessions))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def open_vault(case: Case, *, facts: bool = False) -> Memory:
    """The case's vault, built if no earlier run finished it. `facts` extracts again in a kept one."""
    folder = work_dir() / case.dataset / case.id
    folder.mkdir(parents=True, exist_ok=True)
    vault, finished = folder / "vault", folder / "finished"
    with FileLock(folder / "lock"):
        if finished.exists():
            memory = Memory.open(vault)
            if facts:
                memory.reindex(facts=True)
            return memory
        shutil.rmtree(vault, ignore_errors=True)
        memory = Memory.create(vault, owner=case.owner)
        source = write_sessions(folder / "sessions.jsonl", case.sessions)
        memory.add(source)
        source.unlink()
        finished.touch()
        return memory


def session_of(hit: Hit) -> int:
    return int(hit.title.removeprefix("#"))


def turns_of(hit: Hit, case: Case) -> set[tuple[int, int]]:
    """The messages of which the hit is an excerpt, as (session number, message number)."""
    session = session_of(hit)
    return {
        (session, position)
        for position, message in enumerate(case.sessions[session].messages)
        if hit.text in message["content"] and hit.speaker == message.get("name", message["role"])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("dataset", choices=DATASETS)
    parser.add_argument("--facts", action="store_true", help="extract the facts of kept vaults again")
    parser.add_argument("--limit", type=int, help="only the first vaults")
    arguments = parser.parse_args()
    memo.install()
    for case in itertools.islice(DATASETS[arguments.dataset](arguments.data), arguments.limit):
        open_vault(case, facts=arguments.facts).close()
        print(case.id, flush=True)


if __name__ == "__main__":
    main()
