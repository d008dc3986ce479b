"""The public data sets, read from their official files into one shape.

Only dates, speakers and words go into a `Session`. Ids and evidence marks stay here, as labels.
"""

from __future__ import annotations

import datetime as dt
import json
import lzma
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "unanswerable"}


@dataclass(frozen=True)
class Session:
    date: dt.datetime
    messages: list[dict[str, str]]

    def record(self, number: int) -> dict[str, Any]:
        """As a line of mem's JSON Lines. The title is how a hit is traced back to its session."""
        return {"title": f"#{number}", "date": self.date.isoformat(), "messages": self.messages}


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    kind: str
    answer: Any
    answerable: bool
    today: dt.date
    sessions: frozenset[int]
    """The numbers of the sessions that hold the evidence."""
    turns: frozenset[tuple[int, int]]
    """The evidence as (session number, message number)."""
    labels: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """One vault and the questions put to it."""

    dataset: str
    id: str
    owner: str | None
    sessions: list[Session]
    questions: list[Question]


def locomo(data: Path) -> Iterator[Case]:
    for sample in _read(data / "locomo" / "locomo.json"):
        talk = sample["conversation"]
        sessions, places = [], {}
        names = sorted((key for key in talk if re.fullmatch(r"session_\d+", key)), key=lambda k: int(k[8:]))
        for number, name in enumerate(names):
            places |= {turn["dia_id"]: (number, position) for position, turn in enumerate(talk[name])}
            date = dt.datetime.strptime(talk[f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            sessions.append(Session(date, [_locomo_message(turn) for turn in talk[name]]))
        questions = []
        for number, qa in enumerate(sample["qa"]):
            cited = re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))
            turns = frozenset(places[id_] for id_ in cited if id_ in places)
            questions.append(
                Question(
                    id=f"{sample['sample_id']}-{number}",
                    text=qa["question"],
                    kind=LOCOMO_CATEGORIES[qa["category"]],
                    answer=qa.get("answer"),
                    answerable=qa["category"] != 5,
                    today=sessions[-1].date.date(),
                    sessions=frozenset(session for session, _ in turns),
                    turns=turns,
                )
            )
        yield Case("locomo", sample["sample_id"], None, sessions, questions)


def _locomo_message(turn: dict[str, Any]) -> dict[str, str]:
    caption = f" [shares {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {"role": "user", "name": turn["speaker"], "content": turn["text"] + caption}


def longmemeval(data: Path, part: str = "s") -> Iterator[Case]:
    import ijson

    with lzma.open(data / "longmemeval" / f"longmemeval_{part}.json.xz") as file:
        for item in ijson.items(file, "item", use_float=True):
            history = item["haystack_sessions"]
            sessions = [
                Session(_longmemeval_time(date), _messages(messages))
                for date, messages in zip(item["haystack_dates"], history, strict=True)
            ]
            ids = item["haystack_session_ids"]
            question = Question(
                id=item["question_id"],
                text=item["question"],
                kind=item["question_type"],
                answer=item["answer"],
                answerable=not item["question_id"].endswith("_abs"),
                today=_longmemeval_time(item["question_date"]).date(),
                sessions=frozenset(ids.index(id_) for id_ in item["answer_session_ids"]),
                turns=frozenset(
                    (number, position)
                    for number, messages in enumerate(history)
                    for position, message in enumerate(messages)
                    if message.get("has_answer")
                ),
            )
            yield Case(f"longmemeval-{part}", question.id, None, sessions, [question])


def _longmemeval_time(text: str) -> dt.datetime:
    return dt.datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M")


def engramabench(data: Path) -> Iterator[Case]:
    folder = data / "engramabench"
    conversations, queries = _read(folder / "conversations.json"), _read(folder / "queries.json")
    registry = _read(folder / "entity_registry.json")["entities"]
    for persona in dict.fromkeys(conversation["persona_id"] for conversation in conversations):
        own = [conversation for conversation in conversations if conversation["persona_id"] == persona]
        entities = [entity for entity in registry if entity["persona_id"] == persona]
        sessions = [Session(dt.datetime.fromisoformat(c["timestamp"]), _messages(c["messages"])) for c in own]
        numbers = {conversation["conversation_id"]: number for number, conversation in enumerate(own)}
        places = {
            message["message_id"]: (number, position)
            for number, conversation in enumerate(own)
            for position, message in enumerate(conversation["messages"])
        }
        questions = [
            Question(
                id=query["query_id"],
                text=query["question"],
                kind=query["task_family"],
                answer=query["expected_answer"],
                answerable=query["answer_type"] != "abstain",
                today=max(session.date for session in sessions).date(),
                sessions=frozenset(
                    numbers[id_] for id_ in query["evidence_conversation_ids"] if id_ in numbers
                ),
                turns=frozenset(places[id_] for id_ in query["evidence_message_ids"] if id_ in places),
                labels={"answer_type": query["answer_type"], "entities": entities},
            )
            for query in queries
            if query["persona_id"] == persona
        ]
        owner = next(
            (e["canonical_name"] for e in entities if e["entity_id"].startswith(persona)), persona.title()
        )
        yield Case("engramabench", persona, owner, sessions, questions)


def _messages(messages: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [{"role": message["role"], "content": message["content"]} for message in messages]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


DATASETS: dict[str, Callable[[Path], Iterator[Case]]] = {
    "locomo": locomo,
    "longmemeval-s": longmemeval,
    "longmemeval-oracle": lambda data: longmemeval(data, "oracle"),
    "engramabench": engramabench,
}
