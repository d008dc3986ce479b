"""Runs mem and MemPalace in turn, as whole processes, on the same 50 LongMemEval-S conversations.

    python -m benchmarks.speed DATA --mempalace ENVIRONMENT/bin/mempalace

MemPalace needs an environment of its own: pip install mempalace==3.11.0 "tokenizers<1".
"""

from __future__ import annotations

import argparse
import itertools
import json
import shutil
import tempfile
import uuid
from pathlib import Path

from benchmarks.datasets import Session, longmemeval
from benchmarks.processes import MEM, Cost, measure, typical
from benchmarks.vaults import work_dir
from memcli.cache import cache_dir, vault_cache_dir
from memcli.models import Models

CONVERSATIONS = 50
_RIVAL_MODEL = "Xenova/all-MiniLM-L6-v2"
_RIVAL_FILES = (
    "tokenizer.json",
    "config.json",
    "vocab.txt",
    "special_tokens_map.json",
    "tokenizer_config.json",
)


def write_claude_code(folder: Path, sessions: list[Session]) -> None:
    """The one format that both programs read."""
    folder.mkdir()
    for number, session in enumerate(sessions):
        name, parent, lines = str(uuid.UUID(int=number + 1)), None, []
        for position, message in enumerate(session.messages):
            id_ = str(uuid.uuid5(uuid.UUID(name), str(position)))
            place = {"uuid": id_, "parentUuid": parent, "sessionId": name}
            lines.append(
                {"type": message["role"], **place, "timestamp": session.date.isoformat(), "message": message}
            )
            parent = id_
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def rival_environment() -> dict[str, str]:
    from huggingface_hub import hf_hub_download

    home = work_dir() / "mempalace-home"
    model = home / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
    model.mkdir(parents=True, exist_ok=True)
    for file in (*_RIVAL_FILES, "onnx/model.onnx"):
        if not (model / Path(file).name).exists():
            shutil.copyfile(hf_hub_download(_RIVAL_MODEL, file), model / Path(file).name)
    return {
        "HOME": str(home),
        "ANONYMIZED_TELEMETRY": "False",
        "ORT_DISABLE_TELEMETRY": "1",
        "MEMPALACE_EMBEDDING_MODEL": "minilm",
        "MEMPALACE_EMBEDDING_DEVICE": "cpu",
        "MEMPALACE_HUB_FORWARD": "0",
    }


def report(name: str, pairs: list[tuple[Cost, Cost]]) -> None:
    ours, theirs = (typical(costs) for costs in zip(*pairs, strict=True))
    print(
        f"{name:8} mem {ours.seconds:6.2f} s {ours.megabytes:5.0f} MB   "
        f"MemPalace {theirs.seconds:6.2f} s {theirs.megabytes:5.0f} MB   "
        f"share {ours.seconds / theirs.seconds:.2f} (CPU {ours.cpu_seconds / theirs.cpu_seconds:.2f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--mempalace", type=Path, required=True, help="its executable")
    parser.add_argument("--questions", type=int, default=12)
    arguments = parser.parse_args()
    cases = list(itertools.islice(longmemeval(arguments.data), 0, 16 * arguments.questions, 16))
    sessions = [session for case in cases for session in case.sessions if session.messages][:CONVERSATIONS]
    questions = [case.questions[0].text for case in cases]
    Models.load(cache_dir()).fetch()
    environment = rival_environment()
    with tempfile.TemporaryDirectory() as scratch:
        folder, vault = Path(scratch, "sessions"), Path(scratch, "vault")
        write_claude_code(folder, sessions)
        ours, theirs = [MEM, "--vault", vault], [arguments.mempalace, "--palace", Path(scratch, "palace")]

        def in_turn(our_words: list[str], their_words: list[str]) -> tuple[Cost, Cost]:
            return measure([*ours, *our_words]), measure([*theirs, *their_words], environment)

        report("--help", [in_turn(["--help"], ["--help"]) for _ in range(11)][1:])
        report("add", [in_turn(["add", str(folder)], ["mine", str(folder), "--mode", "convos"])])
        for command in ("search", "ask"):
            report(command, [in_turn([command, question], ["search", question]) for question in questions])
        shutil.rmtree(vault_cache_dir(vault))


if __name__ == "__main__":
    main()
