"""Asking: matches while typing, then an answer with its sources."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from memcli.records import Answer, Hit
from memcli.tui.jobs import explain, job
from memcli.tui.places import place_of
from memcli.tui.questions import keep_question
from memcli.tui.screens.base import ADDING_KEYS, VaultScreen
from memcli.tui.text import dotted, line, plural
from memcli.tui.widgets.answer import EMBEDDED, AnswerPanel, lists_changes
from memcli.tui.widgets.question_box import QuestionBox
from memcli.tui.widgets.reader import Reader
from memcli.tui.widgets.record_rows import change_rows, hit_row
from memcli.tui.widgets.rows import Row, RowList, remark
from memcli.tui.widgets.start_rows import Command, Overview, Question, start_rows

if TYPE_CHECKING:
    from memcli import Memory

_MATCHES = 20
_MOST_CHANGES = 400


class AskScreen(VaultScreen):
    AUTO_FOCUS = "QuestionBox"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "escape", "Clear"),
        Binding("slash", "focus_box", show=False),
        *ADDING_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.box, self.panel, self.results, self.preview = QuestionBox(), AnswerPanel(), RowList(), Reader()
        self.answer: Answer | None = None
        self._asked = ""
        """The question that is being answered, or whose answer is showing."""
        self._answering = False

    def compose_body(self) -> ComposeResult:
        yield self.box
        yield self.panel
        yield Horizontal(self.results, self.preview, classes="panes")

    def reload(self) -> None:
        self.preview.reload()
        if not self._asked:
            self._look_up(keep_place=True)
        elif self.answer and self.answer.engine != EMBEDDED:
            self.panel.mark_outdated()
        elif not self._answering:
            self._answer(self._asked, again=True)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_preview)

    @on(Input.Changed)
    def _typed(self) -> None:
        if self.box.value.strip() != self._asked or not self._asked:
            self.workers.cancel_group(self, "answer")
            self._asked, self.answer, self.panel.display = "", None, False
            if self.app.generation:
                self._look_up()

    @on(Input.Submitted)
    def _submitted(self) -> None:
        if question := self.box.value.strip():
            self._asked, self.answer = question, None
            self.workers.cancel_group(self, "look up")
            self.box.asked(question)
            self._answer(question)

    @job("look up")
    async def _look_up(self, *, keep_place: bool = False) -> None:
        words = self.box.value.lstrip()
        if not words:
            overview = await self.app.session.browser(Overview.read)
            self.box.set_earlier(overview.questions)
            held = dotted(
                plural(len(overview.entries), "conversation"), plural(len(overview.changes), "change")
            )
            self.results.border_subtitle = held if overview.entries else ""
            self._list("", start_rows(overview), keep_place)
            return

        def search(memory: Memory) -> list[Row]:
            hits = memory.search(words, _MATCHES, keywords_only=True, unfinished=True)
            return [hit_row(hit, "·", memory.matches(hit.text, words, unfinished=True)) for hit in hits]

        rows = await self.app.session.searcher(search)
        nothing = remark("Nothing holds these words. Enter asks, and looks by meaning too.")
        self.results.border_subtitle = "Enter asks"
        self._list("Matches", rows or [nothing], keep_place)

    @job("answer")
    async def _answer(self, question: str, *, again: bool = False) -> None:
        """With `again`, the former answer stays in view until the new one is ready."""
        lane, loop, finished = self.app.session.answerer, asyncio.get_running_loop(), False

        def write(piece: str) -> None:
            if not finished:
                self.panel.write(piece)

        def on_text(piece: str) -> None:
            lane.stop_if_cancelled()
            loop.call_soon_threadsafe(self.call_next, write, piece)

        def ask(memory: Memory) -> tuple[Answer, str, list[Row]]:
            if not again:
                keep_question(memory.questions_file, question)
            answer = memory.ask(question, on_text=None if again else on_text)
            return answer, *_evidence(memory, question, answer)

        if not again:
            self.panel.begin()
        try:
            with self.app.busy("Answering…", stoppable=True):
                self._answering, generation = True, self.app.generation
                self.answer, title, rows = await lane(ask)
        except asyncio.CancelledError:
            if self._asked == question and not self.answer and self.is_attached:
                self.panel.fail("Stopped. Enter asks again.")
            raise
        except Exception as error:
            self.panel.fail(explain(error))
            return
        finally:
            finished, self._answering = True, False
        self.panel.finish(self.answer)
        self.results.border_subtitle = ""
        self._list(title, rows, again)
        if generation and generation != self.app.generation:
            self.reload()

    def _list(self, title: str, rows: list[Row], keep_place: bool) -> None:
        self.results.border_title = line(title)
        self.results.show(rows, keep_place=keep_place)
        self._show_preview()

    @on(RowList.Moved)
    def _show_preview(self) -> None:
        place = place_of(self.results.item) if self.is_wide and self.results.item else None
        # On the start page the pane stays open, so that it does not flicker as the cursor moves.
        if place is None and self.is_wide and not self.box.value.strip():
            place = next(filter(None, (place_of(row.item) for row in self.results.rows if row.item)), None)
        self.preview.set_class(place is not None, "-open")
        self.preview.open(place)

    @on(RowList.Chosen)
    async def _chosen(self, event: RowList.Chosen) -> None:
        match event.row.item:
            case Question(text):
                self.box.put(text)
                self.box.focus()
                self._submitted()
            case Command(action):
                await self.app.run_action(action)
            case item:
                self.app.open_source(item)

    @on(QuestionBox.LeftAtBottom)
    def _focus_results(self) -> None:
        self.results.focus()

    @on(RowList.LeftAtTop)
    def action_focus_box(self) -> None:
        self.box.focus()

    def action_escape(self) -> None:
        if self._answering:
            self.workers.cancel_group(self, "answer")
        elif self.box.has_focus:
            self.box.clear()
        else:
            self.box.focus()


def _evidence(memory: Memory, question: str, answer: Answer) -> tuple[str, list[Row]]:
    """What to list under an answer, and its title."""

    def row(hit: Hit, label: str) -> Row:
        value = memory.matches(hit.text, answer.value) if answer.value else []
        return hit_row(hit, label, value or memory.matches(hit.text, question))

    if lists_changes(answer):
        latest = answer.changes[::-1][:_MOST_CHANGES]
        return "Changes" if len(latest) == len(answer.changes) else f"The latest {len(latest)}", change_rows(
            latest
        )
    if answer.sources:
        width = len(f"[{len(answer.sources)}]")
        return "Sources", [row(hit, f"[{n}]".rjust(width)) for n, hit in enumerate(answer.sources, 1)]
    return "Nearest memories" if answer.nearest else "", [row(hit, "·") for hit in answer.nearest]
