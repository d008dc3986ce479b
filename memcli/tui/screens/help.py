"""Every key, by where it works."""

from __future__ import annotations

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from memcli.tui.text import HEADING, MATCH
from memcli.tui.widgets.key_bar import KeyBar

KEYS: dict[str, dict[str, str]] = {
    "Everywhere": {
        "F2 … F6": "Go to a section; so do 1 … 5 outside a text box",
        "Ctrl+P": "Command palette; finds entities and conversations too",
        "Ctrl+N": "Write a note",
        "Ctrl+O": "Add a file, a folder or a zip",
        "Ctrl+Z": "Undo the last operation",
        "Ctrl+C": "Stop an answer or an import",
        "Ctrl+T": "Light or dark",
        "Tab": "Next pane; ↑ ↓ or j k move within one",
        "Ctrl+Q": "Quit",
    },
    "On a fact": {
        "Enter": "Open the conversation where it was said",
        "e": "Correct it",
        "x": "End it: it was true, and no longer is",
        "r": "Reject it: it was never true",
        "d": "Forget it, and the sentence that says it",
        "a": "Add another fact",
    },
    "Ask": {
        "Enter": "Answer the question",
        "↑": "Recall earlier questions",
        "↓": "Go to the matches or sources; Enter opens one",
        "Esc": "Stop answering, return to the box, or clear it",
    },
    "Changes": {
        "t": "Changes, the timeline, or what was true then",
        "- +": "A shorter or longer period; / to type one",
        "[ ]": "As of a month earlier or later; @ to type a day",
        "Esc": "All time, as of today",
    },
    "Entities": {
        "/": "Filter the list",
        "→ ←": "Into the page, or to what a fact names; back to the list",
        "g": "Page or link graph, where → walks a link and ← walks back",
        "[ ]": "Back and forward",
        "p P": "Edit the page here, or in $EDITOR",
        "m R d": "Merge, rename or forget the entity",
    },
    "Conversations": {
        "/": "Filter the list",
        "s": "Group by date or by space",
        "n N": "Next or previous fact in the margin",
        "p P": "Edit the file here, or in $EDITOR",
        "d": "Forget the conversation, unless a fact is selected",
    },
    "Review": {
        "Enter": "Choose this answer",
        "o": "Open its source, or the entity",
    },
    "Forms": {
        "Ctrl+S": "Save; so does Enter in a one-line field",
        "Esc": "Cancel; it asks first if you have typed anything",
    },
}
_KEY_WIDTH = 9


class HelpScreen(ModalScreen[None]):
    CSS_PATH = "../styles/dialogs.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,question_mark,q", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        here = self.app.current_mode.capitalize()
        with VerticalScroll(classes="dialog") as keys:
            keys.border_title = "Keys"
            for title in sorted(KEYS, key=lambda title: title != here):
                lines = [
                    Content.assemble((key.ljust(_KEY_WIDTH), MATCH), does)
                    for key, does in KEYS[title].items()
                ]
                yield Static(Content("\n").join([Content.styled(title, HEADING), *lines]))
        yield KeyBar()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
