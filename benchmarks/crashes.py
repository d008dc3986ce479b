"""Kills `add`, `forget` and `merge` part-way, and checks that the next command recovers by itself.

    python -m benchmarks.crashes --random 200      # at random moments, with the embedded models
    python -m benchmarks.crashes --every-step      # before each write, rename, deletion and git call

After each kill, a reader must see the vault either as it was or as an unbroken run leaves it. Running the
command again must then give the unbroken run's files, answers and commits. Needs `fork`.
"""

from __future__ import annotations

import argparse
import builtins
import importlib
import itertools
import json
import logging
import os
import pkgutil
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import memcli
from memcli import Memory
from memcli.cache import cache_dir, vault_cache_dir

STORED = {
    "Home": "I live in Perth. Morag Innes lives in Dundee.",
    "Work": "Moira Bain works at Pagewright.",
}
ARRIVING = {"Moving": "I moved to Oslo on 3 March 2026."}
KEYWORDS_ONLY = "embedder: none\nreranker: none\nreader: none\n"
# Clock times, and the ids and hashes that derive from them.
UNSTABLE = re.compile(r'learned[= ]\S+|made: .*|\bd[0-9a-f]{10}\b|"(?:facts|other)": "[^"]*"')


class Trial:
    """One operation, run again and again on copies of one small vault."""

    def __init__(self, folder: Path, operation: str, *, models: bool) -> None:
        self.folder, self.vault, self.operation = folder, folder / "vault", operation
        self._copies = {
            self.vault: folder / "saved-vault",
            vault_cache_dir(self.vault): folder / "saved-cache",
        }
        self._child(lambda: self._build(models))
        for live, saved in self._copies.items():
            shutil.copytree(live, saved)
        self.before = self._observed()
        began = time.monotonic()
        self._child(self._operate)
        self.seconds = time.monotonic() - began
        self.after = self._observed()
        assert self.before["files"] != self.after["files"], f"{operation} changed nothing"

    def kill_at_step(self, step: int) -> str:
        self._reset()
        return self._judge(self._child(lambda: (_die_at(step, self.vault), self._operate()), may_die=True))

    def kill_after(self, seconds: float, *, git_too: bool) -> str:
        self._reset()
        process = _fork(self._operate)
        time.sleep(seconds)
        (os.killpg if git_too else os.kill)(process, signal.SIGKILL)
        return self._judge(_finished(process, may_die=True))

    def _judge(self, acknowledged: bool) -> str:
        seen = self._observed(check=True)
        if seen == self.after:
            return "not killed" if acknowledged else "finished"
        assert not acknowledged, f"an acknowledged {self.operation} was lost: {_difference(seen, self.after)}"
        assert seen == self.before, f"half of a {self.operation} is left: {_difference(seen, self.before)}"
        seen = self._observed(first=self._operate)
        assert seen == self.after, f"a second {self.operation} differs: {_difference(seen, self.after)}"
        return "rolled back"

    def _build(self, models: bool) -> None:
        Memory.create(self.vault, owner="Ada Okafor").close()
        with (self.vault / "mem.yaml").open("a") as settings:
            settings.write("" if models else KEYWORDS_ONLY)
        with Memory.open(self.vault) as memory:
            memory.add(_write_chats(self.folder / "stored.jsonl", STORED, "2026-01-10"))
        _write_chats(self.folder / "arriving.jsonl", ARRIVING, "2026-03-18")

    def _operate(self) -> None:
        with Memory.open(self.vault) as memory:
            if self.operation == "add":
                memory.add(self.folder / "arriving.jsonl")
            elif self.operation == "merge":
                memory.merge("Moira Bain", "Morag Innes")
            else:
                memory.forget("Morag Innes")

    def _observed(self, *, first: Callable[[], None] | None = None, check: bool = False) -> dict[str, Any]:
        def observe() -> None:
            if first:
                first()
            with Memory.open(self.vault) as memory:
                state = _state(memory)
                if check:
                    damage = [each.text for each in memory.doctor().findings if each.level == "damaged"]
                    assert not damage, damage
            (self.folder / "state.json").write_text(json.dumps(state))

        self._child(observe)
        state: dict[str, Any] = json.loads((self.folder / "state.json").read_text())
        return state

    def _reset(self) -> None:
        for live, saved in self._copies.items():
            shutil.rmtree(live)
            shutil.copytree(saved, live)

    @staticmethod
    def _child(work: Callable[[], object], *, may_die: bool = False) -> bool:
        return _finished(_fork(work), may_die=may_die)


def _write_chats(file: Path, chats: dict[str, str], date: str) -> Path:
    lines = (
        json.dumps({"title": title, "date": date, "messages": [{"role": "user", "content": text}]})
        for title, text in chats.items()
    )
    file.write_text("\n".join(lines) + "\n")
    return file


def _state(memory: Memory) -> dict[str, Any]:
    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=memory.path, capture_output=True, text=True).stdout

    hits = sorted(
        f"{hit.path}:{hit.line} {hit.text}" for hit in memory.search("Perth Dundee Pagewright Oslo")
    )
    files = {
        UNSTABLE.sub("", file.relative_to(memory.path).as_posix()): UNSTABLE.sub("", file.read_text())
        for file in memory.path.rglob("*.md")
    }
    return {
        "hits": hits,
        "entities": sorted(entity.name for entity in memory.entities()),
        "files": files,
        "commits": git("log", "--format=%s"),
        "uncommitted": git("status", "--porcelain"),
    }


def _difference(seen: dict[str, Any], expected: dict[str, Any]) -> dict[str, Any]:
    return {key: (seen[key], expected[key]) for key in seen if seen[key] != expected[key]}


def _fork(work: Callable[[], object]) -> int:
    sys.stdout.flush()
    if process := os.fork():
        os.setpgid(process, process)
        return process
    try:
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def _finished(process: int, *, may_die: bool) -> bool:
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    assert status == 0 or (may_die and status == -signal.SIGKILL), f"a command failed with status {status}"
    return status == 0


def _die_at(step: int, vault: Path) -> None:
    """Makes this process kill itself just before its `step`-th change to the vault or call to git."""
    steps = itertools.count(1)

    def watch(owner: Any, name: str, counts: Callable[..., bool]) -> None:
        original = getattr(owner, name)

        def watched(*arguments: Any, **keywords: Any) -> Any:
            if counts(*arguments) and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return original(*arguments, **keywords)

        setattr(owner, name, watched)

    def inside(path: object, *rest: object) -> bool:
        return str(path).startswith(str(vault))

    watch(os, "replace", inside)
    watch(os, "unlink", inside)
    watch(builtins, "open", lambda path, mode="r", *rest: inside(path) and mode[0] in "wa")
    watch(subprocess, "run", lambda command: command[0] == "git")


def _import_everything() -> None:
    """Done once, so that each forked process starts at once. Models are loaded only after the fork."""
    for module in pkgutil.walk_packages(memcli.__path__, "memcli."):
        if not module.name.startswith(("memcli.__main__", "memcli.cli", "memcli.tui", "memcli.mcp")):
            importlib.import_module(module.name)
    for name in (
        "faiss",
        "filelock",
        "frontmatter",
        "whoosh.index",
        "whoosh.writing",
        "whoosh.codec.whoosh3",
    ):
        importlib.import_module(name)


def _outcomes(trial: Trial, kills: int | None, chance: random.Random) -> Iterator[str]:
    if kills is None:
        for step in itertools.count(1):
            if (outcome := trial.kill_at_step(step)) == "not killed":
                return
            yield outcome
    while kills:
        outcome = trial.kill_after(chance.uniform(0, trial.seconds), git_too=chance.random() < 0.5)
        kills -= outcome != "not killed"
        yield outcome


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    moments = parser.add_mutually_exclusive_group(required=True)
    moments.add_argument("--random", type=int, metavar="KILLS", help="shared among the operations")
    moments.add_argument("--every-step", action="store_true")
    parser.add_argument("--operation", action="append", choices=["add", "forget", "merge"])
    parser.add_argument("--keywords-only", action="store_true", help="without the embedded models")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    operations = options.operation or ["add", "forget", "merge"]
    os.environ.update(
        MEM_MODEL="none", ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1"
    )
    logging.getLogger("memcli").setLevel(logging.ERROR)
    _import_everything()
    models, chance = cache_dir() / "models", random.Random(options.seed)
    models.mkdir(parents=True, exist_ok=True)
    for number, operation in enumerate(operations):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name).resolve()
            os.environ["MEM_CACHE_DIR"] = str(folder / "cache")
            (folder / "cache").mkdir()
            (folder / "cache" / "models").symlink_to(models)
            trial = Trial(folder, operation, models=not options.keywords_only)
            kills = None if options.every_step else len(range(number, options.random, len(operations)))
            counts = Counter(_outcomes(trial, kills, chance))
        killed = counts["rolled back"] + counts["finished"]
        print(
            f"{operation}: {killed} kills, {counts['rolled back']} rolled back, {counts['finished']} finished"
        )


if __name__ == "__main__":
    main()
