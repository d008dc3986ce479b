"""A conversation that is added again: grown, cut short, re-branched, or another one altogether."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Literal

from memcli.records import FORGOTTEN, Conversation, Decision, Turn
from memcli.vault.conversation_file import HAND_WRITTEN
from memcli.vault.forgotten import Forgettings
from memcli.vault.identity import (
    GLOBALLY_UNIQUE_LENGTH,
    candidate_ids,
    former_length,
    has_source_date,
    id_from_source,
    identify,
    without_opening,
)

_LOOK_AHEAD = 9
_TELLING_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Admission:
    status: Literal["new", "updated", "unchanged", "forgotten"]
    conversation: Conversation
    """What to store if new or updated; the stored one if unchanged."""


def admit(
    incoming: Conversation,
    find: Callable[[str], Conversation | None],
    forgettings: Forgettings | Iterable[Decision] = (),
    *,
    forked_from: str = "",
    last_added: Callable[[Conversation], str | None] = lambda stored: None,
) -> Admission:
    """Settles which conversation an import is, given a way to `find` a stored one by id.

    `forked_from` is the source's id for a session whose turns this one replays. `last_added` gives the id of
    the turn with which a stored conversation ended when it was last written.
    """
    forgotten = Forgettings.of(forgettings)
    incoming = identify(incoming)
    candidates = candidate_ids(incoming)
    free = None
    while free is None:
        # Looking past the first free id finds a chat whose namesake has since been deleted.
        for candidate in islice(candidates, _LOOK_AHEAD):
            named = replace(incoming, id=candidate)
            if forgotten.is_gone(candidate):
                if forgotten.was(named):
                    return Admission("forgotten", named)
            elif (stored := find(candidate)) is None:
                free = free or named
            elif same_conversation(stored, named):
                merged = reconcile(stored, named)
                if merged and (last := last_added(stored)):
                    merged = reconcile(stored, _without_deleted_ending(named, stored, last))
                merged = forgotten.apply(merged) if merged else None
                changed = merged is not None and _content(merged) != _content(stored)
                return Admission("updated", merged) if merged and changed else Admission("unchanged", stored)
    new = forgotten.apply(free) or free
    if new.format != "typed":  # Typing forgotten words again is meant.
        new = forgotten.apply_to_copy(new)
    if forked_from:
        parent = find(parent_id := id_from_source(forked_from))
        replayed = {turn.id for turn in parent.turns} if parent else set(forgotten.turns_of(parent_id))
        new = without_opening(new, len(list(takewhile(lambda turn: turn.id in replayed, new.turns))))
        if parent and not new.turns:
            return Admission("unchanged", parent)
    return Admission("new" if new.turns else "forgotten", new)


def same_conversation(stored: Conversation, incoming: Conversation) -> bool:
    """In doubt the answer is no: a duplicate costs less than an overwritten chat."""
    known = {turn.id for turn in stored.turns}
    shared = [turn for turn in incoming.turns if turn.id in known]
    if incoming.source_id:
        named_alike = (stored.date, stored.title) == (incoming.date, incoming.title) and has_source_date(
            stored
        )
        return bool(shared) or named_alike or len(incoming.source_id) >= GLOBALLY_UNIQUE_LENGTH
    if _began_apart(stored, incoming):
        return False
    ours = [turn for turn in stored.turns if not turn.id.startswith(HAND_WRITTEN)]
    shorter = min(len(ours), len(incoming.turns))
    if not shorter:
        return False
    if len(shared) >= shorter:
        return True
    old, new = ours[shorter - 1], incoming.turns[shorter - 1]
    if len(shared) == shorter - 1 and (_grown(old, new) or _starts_with(old.text, new.text)):
        return True
    if len(ours) == len(incoming.turns) == 1:
        return stored.title == incoming.title and _is_revision(old.text, new.text)
    people = sum(turn.role != "assistant" for turn in shared)
    return (
        people >= 2 and 2 * len(shared) > shorter and sum(len(t.text) for t in shared) >= _TELLING_CHARACTERS
    )


def reconcile(stored: Conversation, incoming: Conversation) -> Conversation | None:
    """`stored` with what is new in `incoming`, or `None` if nothing is. Edited and masked words stay."""
    merged = replace(stored, turns=_merge_turns(stored.turns, incoming.turns))
    if incoming.date_source == "given" and incoming.date != stored.date:
        merged = replace(merged, date=incoming.date, time=incoming.time, date_source="given")
    return None if _content(merged) == _content(stored) else merged


def _without_deleted_ending(incoming: Conversation, stored: Conversation, last: str) -> Conversation:
    """Turns deleted from the very end would otherwise pass for ones that are yet to be added."""
    known = {turn.id for turn in stored.turns}
    ids = [turn.id for turn in incoming.turns]
    if last in known or last not in ids:
        return incoming
    end = ids.index(last) + 1
    start = max((position + 1 for position in range(end) if ids[position] in known), default=0)
    return replace(incoming, turns=incoming.turns[:start] + incoming.turns[end:])


def _content(conversation: Conversation) -> tuple[str, dt.date, str]:
    return conversation.title, conversation.date, conversation.digest()


def _began_apart(stored: Conversation, incoming: Conversation) -> bool:
    """The same words typed on another day are a second event."""
    return stored.format == incoming.format == "typed" and stored.date != incoming.date


def _merge_turns(stored: list[Turn], incoming: list[Turn]) -> list[Turn]:
    positions = {turn.id: position for position, turn in enumerate(stored)}
    outdated = _is_older(incoming, stored)
    merged: list[Turn] = []
    arrived: list[Turn] = []
    done = 0
    for turn in incoming:
        position = positions.get(turn.id)
        if position is None:
            arrived.append(turn)
        elif position >= done:
            gap = stored[done:position]
            # Turns that only the export has, before one that both have, were deleted by hand.
            merged += _choose(gap, arrived, outdated) if _imported(gap) else gap
            merged.append(stored[position])
            done, arrived = position + 1, []
    return merged + _choose(stored[done:], arrived, outdated)


def _choose(stored: list[Turn], incoming: list[Turn], outdated: bool) -> list[Turn]:
    """Between two versions of one stretch of a conversation."""
    imported = _imported(stored)
    if not imported:
        return stored + incoming
    if not incoming or outdated or (len(incoming) == 1 and _starts_with(imported[0].text, incoming[0].text)):
        return stored
    by_hand = [turn for turn in stored if turn.id.startswith(HAND_WRITTEN)]
    return [_grown(imported[0], incoming[0]) or incoming[0], *incoming[1:], *by_hand]


def _imported(turns: list[Turn]) -> list[Turn]:
    return [turn for turn in turns if not turn.id.startswith(HAND_WRITTEN)]


def _is_older(incoming: list[Turn], stored: list[Turn]) -> bool:
    theirs, ours = ([turn.time for turn in turns if turn.time] for turns in (incoming, stored))
    return bool(theirs and ours) and max(theirs) < max(ours)


def _grown(stored: Turn, incoming: Turn) -> Turn | None:
    """The stored words followed by the new ones, if `incoming` continues the turn as it was first added."""
    if _starts_with(incoming.text, stored.text):
        return replace(incoming, text=stored.text + incoming.text[len(stored.text) :])
    length = former_length(incoming, stored.id)
    return None if length is None else replace(incoming, text=stored.text + incoming.text[length:])


def _starts_with(text: str, beginning: str) -> bool:
    """A forgotten character matches any other, so long as something is left to compare."""
    if text.startswith(beginning):
        return True
    if len(text) < len(beginning) or (FORGOTTEN not in text and FORGOTTEN not in beginning):
        return False
    visible = [pair for pair in zip(text, beginning, strict=False) if FORGOTTEN not in pair]
    return any(a.isalnum() for a, _ in visible) and all(a == b for a, b in visible)


def _is_revision(old: str, new: str) -> bool:
    """Whether most lines of a note are still there."""
    lines = [line for line in old.split("\n") if line.strip() and FORGOTTEN not in line]
    present = set(new.split("\n"))
    kept = [line for line in lines if line in present]
    return len(kept) >= 2 and sum(map(len, kept)) >= 0.6 * sum(map(len, lines))
