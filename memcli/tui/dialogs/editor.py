"""Editing a page in place."""

from __future__ import annotations

import difflib
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content

from memcli.errors import MemError
from memcli.tui.dialogs.choice import Confirm
from memcli.tui.dialogs.form import Form
from memcli.tui.text import NEW, OLD, plain, plural
from memcli.tui.widgets.text_box import TextBox

if TYPE_CHECKING:
    from memcli.operations.edit import Edited, PageText
    from memcli.tui.app import MemApp

_DIFFERENCES_SHOWN = 60


class Editor(Form):
    """`text` is what to begin with, when that is not what `page` holds."""

    AUTO_FOCUS = "#text"

    def __init__(self, page: PageText, text: str | None = None, problem: str = "") -> None:
        super().__init__(page.path)
        self._page, self._first_problem = page, problem
        self.text = TextBox(page.text, show_line_numbers=True, compact=True, id="text")
        self._saved_text = self.text.text
        if text is not None:
            self.text.load_text(text)
        self.earlier = TextBox(read_only=True, id="earlier")
        self.earlier.border_title = "Your unsaved version, to copy from"

    def compose_above(self) -> ComposeResult:
        yield Horizontal(self.text, self.earlier, id="texts")

    def on_mount(self) -> None:
        self.complain(self._first_problem)

    @property
    def unsaved(self) -> bool:
        return self.text.text != self._saved_text or bool(self.earlier.text)

    async def save(self) -> bool:
        page, text = self._page, self.text.text
        if text == self._saved_text:
            if self.earlier.text:
                self.complain("Nothing has been copied over from your version. Esc discards it.")
            return not self.earlier.text
        try:
            report_edit(self.app, await self.app.write(lambda memory: memory.save_page(page, text)))
        except MemError:
            now = await self.app.session.browser(lambda memory: memory.page(page.path))
            if now.text == page.text:
                raise
            await self._offer_newer(now)
            return False
        return True

    async def _offer_newer(self, now: PageText) -> None:
        body = Content.assemble(
            "The file has changed since you opened it, so it was not overwritten:\n\n",
            _differences(self._page.text, now.text),
        )
        question = Confirm("Changed on disk", body, "Open it beside my version", "Keep editing")
        if await self.app.push_screen_wait(question):
            self.earlier.load_text("\n\n".join(filter(None, (self.text.text, self.earlier.text))))
            self.earlier.display = True
            self.text.load_text(now.text)
            self._page, self._saved_text = now, self.text.text
        else:
            self.complain("Not saved: the file has changed on disk.")


def report_edit(app: MemApp, edited: Edited) -> None:
    corrections = f", with {plural(edited.decisions, 'correction')}" if edited.decisions else ""
    app.wrote(f"Saved {edited.path}{corrections}.")
    if edited.problems:
        app.notify("\n".join(edited.problems), severity="warning", timeout=15)


def _differences(before: str, after: str) -> Content:
    diff = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
    lines = [plain(each, NEW if each[0] == "+" else OLD) for each in diff if each[0] in "+-"]
    return Content("\n").join(lines[:_DIFFERENCES_SHOWN])
