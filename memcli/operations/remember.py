"""Stating a fact in a sentence. It is kept as a note, so it has a quote and a source like any other."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, replace

from memcli.errors import MemError
from memcli.graph import Fact
from memcli.importers import ReadOptions, read_text
from memcli.operations.workspace import Workspace, now
from memcli.pages.markdown import one_line
from memcli.records import OWNER, Claim, Conversation, stable_id
from memcli.sentences import sentence_spans
from memcli.vault import FORGET, admit

_MOST_NOTED = 10


@dataclass(frozen=True, slots=True)
class Remembered:
    path: str
    facts: list[Fact]
    masked: int = 0
    """How many credentials were masked."""


def remember(workspace: Workspace, text: str, date: dt.date | None, space: str | None) -> Remembered:
    if not text.strip():
        raise MemError('There is nothing to remember. Try `mem remember "I moved to Oslo last week"`.')
    found = list(read_text(text, ReadOptions(date=date or dt.date.today())))
    note = found[0].conversation if len(found) == 1 else None
    if note is None:
        raise MemError("That does not read as a statement. To add a file or a transcript, use `mem add`.")
    # The time of day lets a statement made this afternoon replace one made this morning.
    time = dt.datetime.now().time() if note.date == dt.date.today() else note.time
    note = replace(note, time=time, space=one_line(space or "") or None)
    with workspace.writing("remember") as tx:
        index = workspace.index
        admission = admit(note, index.conversation, index.decisions(FORGET))
        if admission.status != "new" and not _stands(workspace, admission.conversation):
            # Said again on purpose, after it was forgotten, rejected or replaced.
            again = replace(note, source_id=stable_id("r", dt.datetime.now().isoformat(), length=16))
            admission = admit(again, index.conversation)
        stored = admission.conversation
        if admission.status != "unchanged":
            stored = tx.put_conversation(stored)
            extraction = workspace.read_facts(stored)
            tx.put_extraction(stored, replace(extraction, claims=extraction.claims or _noted(stored)))
    return Remembered(stored.path, workspace.graph.facts_in(stored.id), found[0].masked)


def _stands(workspace: Workspace, note: Conversation) -> bool:
    facts = workspace.graph.facts_in(note.id)
    return bool(facts) and all(fact.status not in ("replaced", "overruled") for fact in facts)


def _noted(note: Conversation) -> tuple[Claim, ...]:
    """The user asked for it to be remembered, so sentences that fit no slot are facts as they stand."""
    turn = note.turns[0]
    return tuple(
        Claim(
            id=stable_id("f", note.id, turn.id, start, end),
            conversation=note.id,
            turn=turn.id,
            start=start,
            end=end,
            quote=turn.text[start:end],
            subject=OWNER,
            attribute="noted",
            value=one_line(turn.text[start:end]).removesuffix("."),
            kind="set",
            when=note.date,
            said=note.said_at(turn),
            learned=now(),
            proposer="user",
        )
        for start, end in sentence_spans(turn.text)[:_MOST_NOTED]
    )
