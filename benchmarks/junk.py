"""Prints random facts from a LongMemEval-S history, to be read and labelled, and what extraction costs.

python -m benchmarks.junk DATA [--history N] [--facts 100] [--seed 0]

A fact is junk unless it is true to its quote and worth keeping. A history that has too few facts is
followed by the next. The cost is CPU time, set against that of embedding each sentence that people
said; the index needs those embeddings too, and shares them.
"""

from __future__ import annotations

import argparse
import datetime as dt
import random
import time
from itertools import islice
from pathlib import Path

from benchmarks.datasets import Session, longmemeval
from memcli.cache import cache_dir
from memcli.extract import extract
from memcli.models import Models
from memcli.records import Claim, Conversation, Turn
from memcli.sentences import sentences


def conversation_of(session: Session, number: int) -> Conversation:
    turns = [
        Turn(
            message["role"],
            message["content"],
            "assistant" if message["role"] == "assistant" else "user",
            id=f"t{index}",
        )
        for index, message in enumerate(session.messages)
    ]
    return Conversation("", "", session.date.date(), turns, id=f"c{number}")


def claims_of(conversations: list[Conversation], models: Models) -> list[Claim]:
    learned = dt.datetime.now()
    return [claim for one in conversations for claim in extract(one, models, learned=learned).claims]


def warmed_models(other: list[Conversation]) -> Models:
    """Loaded on another history, so that neither timing pays for loading or finds its sentences embedded."""
    models = Models.load(cache_dir())
    claims_of(other[:3], models)
    return models


def report_cost(conversations: list[Conversation], other: list[Conversation]) -> None:
    said = [
        s for one in conversations for turn in one.turns if turn.role == "user" for s in sentences(turn.text)
    ]
    embedder = warmed_models(other).embedder
    if embedder is None:
        raise SystemExit("The embedder is missing. Run `mem doctor --fix`.")
    started = time.process_time()
    embedder.embed(said)
    embedding = time.process_time() - started
    models = warmed_models(other)
    started = time.process_time()
    claims_of(conversations, models)
    extraction = time.process_time() - started
    print(f"{len(said)} sentences: {embedding:.1f} s to embed, {extraction:.1f} s to extract")
    print(
        f"extraction, with the embeddings that it needs, costs {extraction / embedding:.2f} times embedding"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--history", type=int, default=0, help="which question's history, counted from 0")
    parser.add_argument("--facts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    histories = (
        [conversation_of(session, number) for number, session in enumerate(case.sessions)]
        for case in islice(longmemeval(arguments.data), arguments.history, None)
    )
    models = Models.load(cache_dir())
    history: list[Conversation] = []
    claims: list[Claim] = []
    while len(claims) < arguments.facts:
        more = next(histories)
        history += more
        claims += claims_of(more, models)
    sample = random.Random(arguments.seed).sample(claims, arguments.facts)
    for number, claim in enumerate(sample, start=1):
        effect = "" if claim.effect == "holds" else f", {claim.effect}"
        print(f"{number:3} {claim.subject} | {claim.attribute} | {claim.value} ({claim.kind}{effect})")
        print(f"      {' '.join(claim.quote.split())}")
    print(f"{len(sample)} of {len(claims)} facts, from {len(history)} conversations")
    report_cost(history, next(histories))


if __name__ == "__main__":
    main()
