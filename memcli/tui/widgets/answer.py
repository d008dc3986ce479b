"""The answer to a question, as it is written and once it stands."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memcli.records import Answer
from memcli.tui.text import MATCH, MUTED, WARNING, line, plain, plural

EMBEDDED = "embedded"
_CITATION = r"\[\d+(?:, ?\d+)*\]"


class AnswerPanel(VerticalScroll):
    def __init__(self) -> None:
        super().__init__()
        self._text = Static(markup=False)
        self._written = ""

    @property
    def text(self) -> str:
        return str(self._text.content)

    def compose(self) -> ComposeResult:
        yield self._text

    def begin(self) -> None:
        self._written = ""
        self._show(Content.styled("Looking…", MUTED), "")
        self.scroll_home(animate=False)

    def write(self, piece: str) -> None:
        self._written += piece
        self._show(_cited(self._written) + Content.styled("▍", MATCH), "writing")
        self.scroll_end(animate=False)

    def finish(self, answer: Answer) -> None:
        text = _cited(answer.text.strip())
        if lists_changes(answer):
            text = _cited(
                f"{answer.text.splitlines()[0].rstrip(':.')}: {plural(len(answer.changes), 'change')}."
            )
        if answer.value and (start := text.plain.find(answer.value)) >= 0:
            text = text.stylize("bold", start, start + len(answer.value))
        self._show(text, answer.engine, "-unsure" if answer.abstained else "-answered")

    def fail(self, message: str) -> None:
        written = _cited(self._written) + "\n" if self._written else Content()
        self._show(written + plain(message, WARNING), "", "-unsure")

    def mark_outdated(self) -> None:
        self.border_subtitle = line("the vault has changed; Enter asks again", WARNING)

    def _show(self, text: Content, engine: str, classes: str = "") -> None:
        self._text.update(text)
        self.border_title, self.border_subtitle = "Answer", line(engine)
        self.set_classes(classes)
        self.display = True


def lists_changes(answer: Answer) -> bool:
    """Such an answer is a heading over a table. The app shows the changes as rows that can be opened."""
    return bool(answer.changes) and answer.engine == EMBEDDED and "\n" in answer.text.strip()


def _cited(text: str) -> Content:
    return plain(text).highlight_regex(_CITATION, style=MATCH)
