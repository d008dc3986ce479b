"""Adding, correcting, ending and rejecting a fact."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.content import Content

from memcli.errors import MemError
from memcli.records import OWNER
from memcli.tui.dialogs.choice import Confirm
from memcli.tui.dialogs.form import Blank, Values, WriteForm, read_date
from memcli.tui.text import MUTED, day, line

if TYPE_CHECKING:
    from memcli import Memory
    from memcli.graph.views import Fact
    from memcli.tui.app import MemApp

_LONGEST_QUOTE = 210
_SAMPLED_FACTS = 300


async def add_fact(app: MemApp, subject: str) -> None:
    def add(memory: Memory, values: Values, edited: Values) -> str:
        when, precision = read_date(memory, values["when"])
        fact = memory.add_fact(
            values["subject"], values["attribute"], values["value"], when=when, precision=precision
        )
        return f"Added: {fact.text}"

    names, attributes, _ = await app.session.browser(_vocabulary)
    blanks = [
        Blank("subject", "About", subject, "me, or a name", names),
        Blank("attribute", "Relation", hint="lives in, works at, likes, budget…", suggestions=attributes),
        Blank("value", "Value", hint="Oslo", suggestions=names),
        Blank("when", "Since", hint="today; or 2026-03-14, March 2026, last week"),
    ]
    await app.push_screen_wait(WriteForm("Add a fact", blanks, add, button="Add", focus="attribute"))


async def correct_fact(app: MemApp, fact_id: str) -> None:
    def correct(memory: Memory, values: Values, edited: Values) -> str:
        if not edited:
            raise MemError("Nothing has been changed.")
        when, precision = read_date(memory, edited.get("when", ""))
        corrected = memory.correct_fact(
            fact.id,
            value=edited.get("value"),
            when=when,
            precision=precision,
            subject=edited.get("subject"),
            attribute=edited.get("attribute"),
            space=edited.get("space"),
        )
        return f"Corrected: {corrected.text}"

    fact, (names, attributes, spaces) = await app.session.browser(lambda m: (m.fact(fact_id), _vocabulary(m)))
    blanks = [
        Blank("subject", "About", OWNER if fact.entity == OWNER else fact.subject, "me, or a name", names),
        Blank("attribute", "Relation", fact.attribute, suggestions=attributes),
        Blank("value", "Value", fact.value, suggestions=names),
        Blank("when", "Since" if fact.kind in ("state", "set") else "On", day(fact.date, fact.precision)),
        Blank("space", "Space", fact.space or "", suggestions=spaces),
    ]
    await app.push_screen_wait(
        WriteForm("Correct this fact", blanks, correct, about=_about(fact), focus="value")
    )


async def end_fact(app: MemApp, fact_id: str) -> None:
    def end(memory: Memory, values: Values, edited: Values) -> str:
        return f"Ended: {memory.end_fact(fact.id, read_date(memory, values['when'])[0]).text}"

    fact = await app.session.browser(lambda memory: memory.fact(fact_id))
    if fact.kind == "event":
        raise MemError("An event cannot end. If it never happened, press r to reject it.")
    title = "Drop this plan" if fact.kind == "plan" else "End this fact"
    blanks = [Blank("when", "Ended on", hint="today; or 2026-03-14, March 2026, last week")]
    await app.push_screen_wait(WriteForm(title, blanks, end, about=_about(fact), button=title.split()[0]))


async def reject_fact(app: MemApp, fact_id: str) -> None:
    fact = await app.session.browser(lambda memory: memory.fact(fact_id))
    body = (
        _about(fact) + "\n\nIt was never true. Its sentence stays in the conversation, and can be searched."
    )
    if await app.push_screen_wait(Confirm("Reject this fact?", body, "Reject")):
        await app.write(lambda memory: memory.reject_fact(fact.id))
        app.wrote(f"Rejected: {fact.text}")


def _about(fact: Fact) -> Content:
    quote = line(fact.quote).truncate(_LONGEST_QUOTE, ellipsis=True)
    source = Content.assemble(f"\n{day(fact.supports[0].said)}: “", quote, "”").stylize(MUTED)
    return line(fact.text, "bold").truncate(_LONGEST_QUOTE, ellipsis=True) + (
        source if fact.supports[0].conversation else ""
    )


def _vocabulary(memory: Memory) -> tuple[list[str], list[str], list[str]]:
    """The names, relations and spaces in use, to suggest."""
    attributes = dict.fromkeys(fact.attribute for fact in memory.facts(limit=_SAMPLED_FACTS))
    return [e.name for e in memory.entities()], list(attributes), [space.name for space in memory.spaces()]
