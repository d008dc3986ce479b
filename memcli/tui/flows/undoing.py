"""Undo, after saying what it will revert."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.content import Content

from memcli.tui.dialogs.choice import Confirm
from memcli.tui.text import MUTED, day, line

if TYPE_CHECKING:
    from memcli.tui.app import MemApp

_DETAILS_SHOWN = 40


async def undo(app: MemApp) -> None:
    last = await app.session.browser(lambda memory: memory.undo(dry_run=True))
    details = [line(detail) for detail in last.details[:_DETAILS_SHOWN]]
    if len(last.details) > _DETAILS_SHOWN:
        details.append(line(f"… and {len(last.details) - _DETAILS_SHOWN:,} more", MUTED))
    heading = Content.assemble(line(last.text, "bold"), (f"  {day(last.time)}, {last.time:%H:%M}", MUTED))
    body = Content("\n").join([heading, *([Content(), *details] if details else [])])
    if not await app.push_screen_wait(Confirm("Undo the last operation?", body, "Undo")):
        return
    if await app.session.browser(lambda memory: memory.undo(dry_run=True).commit) != last.commit:
        await undo(app)  # Another terminal wrote while the question was open.
        return
    undone = await app.write(lambda memory: memory.undo())
    app.wrote(f"Undone: {undone.text}")
