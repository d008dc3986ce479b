"""Answers to the review queue. Each is a decision, so the question is not asked again."""

from __future__ import annotations

from memcli.errors import MemError, NotFoundError
from memcli.graph import ReviewItem, decisions
from memcli.operations.naming import merge_entities
from memcli.operations.workspace import Workspace
from memcli.vault import Transaction


def answer_review(workspace: Workspace, item_id: str, answer: str) -> str:
    with workspace.writing("review") as tx:
        item = next((item for item in workspace.graph.review_items() if item.id == item_id), None)
        if item is None:
            raise NotFoundError(f"Nothing to review has the id {item_id!r}. `mem review --list` shows all.")
        if answer == "dismiss":
            tx.put_decision(decisions.dismiss(item.id))
            return "Left as it is."
        if item.kind == "merge":
            return _settle_merge(workspace, tx, item, answer)
        return _settle_contradiction(tx, item, answer)


def _settle_merge(workspace: Workspace, tx: Transaction, item: ReviewItem, answer: str) -> str:
    other, kept = item.entities[0], item.entities[-1]
    if answer == "merge":
        merge_entities(workspace, tx, other, kept)
        return f"Merged {other.name} into {kept.name}."
    if answer == "apart":
        tx.put_decision(decisions.keep_apart(other.name, kept.name))
        return f"{other.name} and {kept.name} stay apart."
    raise MemError(f"A suggested merge is answered with merge, apart or dismiss, not {answer!r}.")


def _settle_contradiction(tx: Transaction, item: ReviewItem, answer: str) -> str:
    right = next((fact for fact in item.facts if answer.removeprefix("^") in (fact.id, *fact.claims)), None)
    if right is None:
        ids = ", ".join(fact.id for fact in item.facts)
        raise MemError(f"Answer with the id of the fact that is right ({ids}) or dismiss, not {answer!r}.")
    tx.put_decision(decisions.confirm(right.id))
    return f"Kept: {right.text}"
