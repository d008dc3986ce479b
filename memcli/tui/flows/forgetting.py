"""Forgetting, after a preview of all that will go."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.content import Content

from memcli.tui.dialogs.choice import Confirm
from memcli.tui.text import MUTED, plain

if TYPE_CHECKING:
    from memcli.tui.app import MemApp


async def forget(app: MemApp, target: str) -> None:
    with app.busy("Finding what would go…", stoppable=True):
        preview = await app.session.browser(lambda memory: memory.forget(target, dry_run=True))
    lines = [plain(each, "" if each.startswith(" ") else "bold") for each in preview.lines()]
    undo = Content.styled("\nCtrl+Z brings it back. `mem forget --purge` removes it from git too.", MUTED)
    body = Content("\n").join([plain(f"{preview.name}\n", "bold $text-error"), *lines, undo])
    if await app.push_screen_wait(Confirm(f"Forget this {preview.kind}?", body, "Forget")):
        report = await app.write(lambda memory: memory.forget(target))
        app.wrote("\n".join(["Forgotten.", *report.notices]))
