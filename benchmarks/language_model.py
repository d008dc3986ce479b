"""What a language model adds, beside the embedded models' figures from the same run.

python -m benchmarks.language_model examples/story story --model NAME
python -m benchmarks.language_model DATA engramabench --model NAME [--enrich N]
python -m benchmarks.language_model DATA share [--histories N]

Replies are kept on disk. `--minutes` caps the time for new ones; what it cuts off is reported.
"""

from __future__ import annotations

import argparse
import datetime as dt
import itertools
import json
import math
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks import memo
from benchmarks.answers import headline
from benchmarks.datasets import Case, Question, engramabench, longmemeval
from benchmarks.replies import Replies
from benchmarks.scoring import score
from benchmarks.story import mark_changes, mark_names, mark_questions
from benchmarks.vaults import work_dir, write_sessions
from memcli import Answer, Conversation, Memory, Turn
from memcli.cache import cache_dir
from memcli.extract import worth_reading
from memcli.models import Models
from memcli.sentences import sentence_spans


@contextmanager
def new_vault(owner: str | None) -> Iterator[Memory]:
    os.environ["MEM_MODEL"] = "none"
    with tempfile.TemporaryDirectory() as folder, Memory.create(Path(folder), owner, notify=print) as memory:
        yield memory


def story(folder: Path, model: str) -> None:
    truth = json.loads((folder / "truth.json").read_bytes())

    def report(label: str) -> None:
        changes = memory.changes(dt.date.fromisoformat(truth["since"]))
        marks = [*mark_changes(changes, truth), *mark_names(memory, truth), *mark_questions(memory, truth)]
        totals, good = Counter(mark[0] for mark in marks), Counter(mark[0] for mark in marks if mark[1])
        print(f"{label}: " + ", ".join(f"{name} {good[name]}/{total}" for name, total in totals.items()))

    with new_vault(truth.get("owner")) as memory:
        memory.add(folder / "sessions")
        report("embedded")
        os.environ["MEM_MODEL"] = model
        print(memory.enrich())
        report(model)
        print("The model's facts, to be judged against their sentences:")
        for fact in memory.facts(history=True):
            for said in (*fact.supports, *fact.closed_by):
                if model in said.proposer:
                    print(f"  {fact.text} ({fact.kind}, {fact.status})  <-  {said.quote}")


def engrama(data: Path, model: str, conversations: int, replies: Replies) -> None:
    rows: dict[str, list[dict[str, object]]] = {"embedded": [], model: []}
    for case in engramabench(data):
        with new_vault(case.owner) as memory, tempfile.TemporaryDirectory() as folder:
            memory.add(write_sessions(Path(folder, "sessions.jsonl"), case.sessions))
            embedded = [_row(case, q, memory.ask(q.text, q.today)) for q in case.questions]
            rows["embedded"] += embedded
            os.environ["MEM_MODEL"] = model
            if conversations:
                print(memory.enrich(conversations))
            for question, before in zip(case.questions, embedded, strict=True):
                calls = replies.calls
                answer = memory.ask(question.text, question.today)
                rows[model].append(after := _row(case, question, answer))
                if replies.calls > calls:
                    print(f"{question.id} {before['score']:.2f} -> {after['score']:.2f} {answer.engine}")
    for label, scored in rows.items():
        print(f"{label}: composite {headline('engramabench', scored):.4f} over {len(scored)} questions")


def _row(case: Case, question: Question, answer: Answer) -> dict[str, object]:
    said = None if answer.abstained else answer.value or answer.text
    return {"kind": question.kind, "score": score(case.dataset, question, said)}


def share(data: Path, histories: int) -> None:
    models, shares = Models.load(cache_dir()), []
    for case in itertools.islice(longmemeval(data), histories):
        sent = total = 0
        for session in case.sessions:
            turns = [
                Turn(m["role"], m["content"], m["role"], id=f"t{n}") for n, m in enumerate(session.messages)
            ]
            sent += len(worth_reading(Conversation("", "", session.date.date(), turns), models))
            total += sum(len(sentence_spans(turn.text)) for turn in turns if turn.role == "user")
        shares.append(sent / total)
        print(f"{case.id}: {sent} of {total} user sentences ({sent / total:.1%})", flush=True)
    print(f"mean {sum(shares) / len(shares):.1%}, most {max(shares):.1%}, over {len(shares)} histories")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=["story", "engramabench", "share"])
    parser.add_argument("--model", default="smollm2-1.7b", help="a model that Ollama has, at OLLAMA_HOST")
    parser.add_argument("--minutes", type=float, default=math.inf)
    parser.add_argument("--enrich", type=int, default=0, metavar="N", help="conversations of each persona")
    parser.add_argument("--histories", type=int, default=10, metavar="N")
    arguments = parser.parse_args()
    memo.install()
    if arguments.part == "share":
        share(arguments.data, arguments.histories)
        return
    replies = Replies(work_dir() / "replies", 60 * arguments.minutes)
    replies.install()
    if arguments.part == "story":
        story(arguments.data, arguments.model)
    else:
        engrama(arguments.data, arguments.model, arguments.enrich, replies)
    print(f"{replies.calls} replies ({replies.seconds_spent:.0f} s for new ones); {replies.refused} cut off")


if __name__ == "__main__":
    main()
