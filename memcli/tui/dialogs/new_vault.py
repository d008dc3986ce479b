"""Offers to make the vault, when there is none."""

from __future__ import annotations

from pathlib import Path

from textual.content import Content

from memcli.tui.dialogs.form import Blank, Form
from memcli.tui.text import MUTED, line


class NewVaultForm(Form):
    def __init__(self, path: Path) -> None:
        about = Content.assemble(
            "There is no vault yet in ",
            line(str(path), "bold"),
            ".\n\n",
            ("A vault is a private git repository of Markdown files. Notes that the folder ", MUTED),
            ("already holds are indexed where they lie, and never changed.", MUTED),
        )
        name = Blank("owner", "Your name", hint="optional; so that it is recognised in chats")
        super().__init__("Welcome to mem", [name], about=about, button="Make the vault")

    async def save(self) -> bool:
        await self.app.session.create(self.values["owner"] or None)
        return True
