"""Where in a conversation a record leads."""

from __future__ import annotations

from dataclasses import dataclass

from memcli.records import Change, Entry, Hit


@dataclass(frozen=True, slots=True)
class Place:
    """A conversation and, within it, a turn and the words to highlight."""

    conversation: str
    turn: str = ""
    start: int = 0
    quote: str = ""
    fact: str = ""


def place_of(item: object) -> Place | None:
    """`None` for what has no source, such as a fact that the user stated in a form."""
    # Imported late: the first screen is drawn before the graph's package is loaded.
    from memcli.graph.views import Appearance, Fact

    match item:
        case Hit() if item.path:
            return Place(item.conversation or item.path, item.turn, item.start, item.text)
        case Entry():
            return Place(item.id)
        case Appearance():
            return Place(item.conversation, item.turns[0] if item.turns else "")
        case Change(sources=[hit, *_]) if hit.conversation:
            return Place(hit.conversation, hit.turn, hit.start, hit.text, item.fact)
        case Fact():
            said = next((each for each in (*item.supports, *item.closed_by) if each.conversation), None)
            return Place(said.conversation, said.turn, said.start, said.quote, item.id) if said else None
    return None
