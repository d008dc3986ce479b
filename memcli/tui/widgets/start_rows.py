"""What the Ask screen lists while the question box is empty."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content

from memcli.records import Change, Entry
from memcli.tui.questions import read_questions
from memcli.tui.text import LINK, MATCH, MUTED, line
from memcli.tui.widgets.columns import Columns
from memcli.tui.widgets.record_rows import change_row, entry_row
from memcli.tui.widgets.rows import Row, group, remark

if TYPE_CHECKING:
    from memcli import Memory

_LISTED = 5
_EXAMPLES = ("What changed this year?", "Where do I live?")


@dataclass(frozen=True, slots=True)
class Question:
    text: str


@dataclass(frozen=True, slots=True)
class Command:
    action: str


@dataclass(frozen=True, slots=True)
class Overview:
    """Each list has the latest first."""

    questions: list[str]
    changes: list[Change]
    entries: list[Entry]

    @classmethod
    def read(cls, memory: Memory) -> Overview:
        return cls(read_questions(memory.questions_file), memory.changes(None)[::-1], memory.entries()[::-1])


def start_rows(overview: Overview) -> list[Row]:
    if not overview.entries:
        return _welcome()
    questions = [_question_row(text) for text in overview.questions[:3] or _EXAMPLES]
    return [
        *group("Earlier questions" if overview.questions else "Try asking", questions),
        *group("Latest changes", [change_row(change) for change in overview.changes[:_LISTED]]),
        *group("Latest conversations", [entry_row(entry) for entry in overview.entries[:_LISTED]]),
    ]


def _question_row(text: str) -> Row:
    return Row(Columns(line(text), gutter=Content.styled("› ", MATCH), wrap=False), Question(text), text)


def _welcome() -> list[Row]:
    def command(key: str, title: str, about: str, action: str) -> Row:
        body = Content.assemble((title, "bold"), "\n", (about, MUTED))
        return Row(Columns(body, gutter=Content.styled(f"{key}  ", LINK)), Command(action), action)

    formats = "Exports of ChatGPT, Claude, Gemini or WhatsApp, coding sessions, Markdown notes."
    return [
        *group(
            "Your vault is empty", [remark("Add something, then ask about it. Nothing leaves this machine.")]
        ),
        *group(
            "To begin",
            [
                command("Ctrl+O", "Add a file, a folder or a zip", formats, "add_file"),
                command("Ctrl+N", "Write a note", "For example: I moved to Oslo last week.", "note"),
                command("F1    ", "See every key", "The mouse works too.", "help"),
            ],
        ),
        remark("What you add with `mem add` in another terminal appears here by itself."),
    ]
