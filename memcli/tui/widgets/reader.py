"""Shows one conversation. Only the lines in view are drawn, so its length costs nothing in scrolling."""

from __future__ import annotations

import asyncio
import bisect
import itertools
from typing import TYPE_CHECKING, ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from memcli.errors import NotFoundError
from memcli.records import Conversation
from memcli.tui.jobs import job
from memcli.tui.places import Place
from memcli.tui.text import day, dotted, line, plural

if TYPE_CHECKING:
    from memcli import Memory
    from memcli.graph.views import Fact
    from memcli.tui.app import MemApp
    from memcli.tui.widgets.transcript import Block, Note, Transcript

_TURNS_AT_ONCE = 30
_TEXT_STYLES = ("accent", "muted", "code", "user", "assistant", "person")


class Reader(ScrollView, can_focus=True):
    app: MemApp
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"reader--{name}" for name in (*_TEXT_STYLES, "rule", "mark", "selected")
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "step(1)", "Fact"),
        Binding("N", "step(-1)", "Previous fact", show=False),
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.place: Place | None = None
        self.conversation: Conversation | None = None
        self._facts: list[Fact] = []
        self._transcript: Transcript | None = None
        self._blocks: list[Block] = []
        self._tops = [0]
        self._selected: tuple[str, str] | None = None
        """The ids of a turn and of a fact beside it."""
        self._arrived = False
        self._laid_out_for = 0

    @property
    def fact(self) -> str:
        return self._selected[1] if self._selected else ""

    def open(self, place: Place | None) -> None:
        if place != self.place:
            self.place, self._arrived = place, False
            self.reload()

    @job("read")
    async def reload(self) -> None:
        place, self.conversation = self.place, None

        def read(memory: Memory) -> tuple[Conversation, list[Fact]]:
            assert place
            conversation = memory.conversation(place.conversation)
            return conversation, memory.facts_in(conversation.id)

        self.workers.cancel_group(self, "layout")
        if place is None:
            self._clear("")
            return
        try:
            conversation, self._facts = await self.app.session.browser(read)
        except NotFoundError:
            self._clear("No longer in the vault")
            return
        self.conversation = conversation
        self.border_title = line(conversation.title)
        turns, facts = plural(len(conversation.turns), "turn"), plural(len(self._facts), "fact")
        self.border_subtitle = line(dotted(day(conversation.date), turns, facts))
        self._lay_out()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._lay_out))

    def on_resize(self) -> None:
        if self._width != self._laid_out_for:
            self._lay_out()

    @property
    def _width(self) -> int:
        return self.scrollable_content_region.width - 1

    def _clear(self, title: str) -> None:
        self.border_title, self.border_subtitle, self._selected = title, "", None
        self._show([])

    @job("layout")
    async def _lay_out(self) -> None:
        """First the turns around the one in view, then the rest."""
        conversation, place, width = self.conversation, self.place, self._width
        if conversation is None or place is None or width < 1:
            return
        self._laid_out_for = width
        styles = {name: self._ink(name) for name in _TEXT_STYLES}
        dark = self.app.current_theme.dark

        def prepare() -> Transcript:
            from memcli.tui.widgets.transcript import Transcript

            return Transcript(conversation, self._facts, place, width, styles, dark=dark)

        transcript = await asyncio.to_thread(prepare)
        turns, wanted = conversation.turns, self._in_view()[0] if self._arrived else place.turn
        middle = next((number for number, turn in enumerate(turns) if turn.id == wanted), 0)
        first, last = max(middle - _TURNS_AT_ONCE // 2, 0), middle + _TURNS_AT_ONCE
        near = await asyncio.to_thread(transcript.blocks, turns[first:last])
        self._transcript = transcript
        self._show(near)
        others, rest = turns[:first] + turns[last:], []
        for start in range(0, len(others), _TURNS_AT_ONCE):
            rest += await asyncio.to_thread(transcript.blocks, others[start : start + _TURNS_AT_ONCE])
        if rest:
            self._show([*rest[:first], *near, *rest[first:]])
        if self._selected not in [key for key, _, _ in self._notes()]:
            self._selected = None
        self.refresh_bindings()

    def _show(self, blocks: list[Block]) -> None:
        turn, offset = self._in_view()
        self._blocks = blocks
        self._tops = [0, *itertools.accumulate(block.height for block in blocks)]
        self.virtual_size = Size(self._width, max(self._tops[-1] - 1, 0))
        if blocks and self.place and not self._arrived:
            self._arrived, turn = True, self.place.turn
            offset = self._arrive(self.place)
        top = next((top for top, b in zip(self._tops, blocks, strict=False) if b.turn.id == turn), None)
        self.scroll_to(y=0 if top is None else top + offset, animate=False, immediate=True, force=True)
        self.refresh()

    def _arrive(self, place: Place) -> int:
        """Selects the fact that the quote states. Returns how far from its turn's top the view begins."""
        self._selected = None
        block = next((block for block in self._blocks if block.turn.id == place.turn), None)
        if block is None:
            return 0
        named = [note for note in block.notes if note.fact.id == place.fact]
        quoted = [note for note in block.notes if note.quote and note.quote[:1] == block.mark[:1]]
        if notes := named or quoted:
            self._selected = block.turn.id, notes[0].fact.id
        return (block.mark[0].line if block.mark else 0) - self.size.height // 4

    def _in_view(self) -> tuple[str, int]:
        """The turn at the top of the view, and how many of its lines are above it."""
        number = bisect.bisect_right(self._tops, self.scroll_offset.y) - 1
        if number >= len(self._blocks):
            return "", 0
        return self._blocks[number].turn.id, self.scroll_offset.y - self._tops[number]

    def _notes(self) -> list[tuple[tuple[str, str], int, Note]]:
        """Each fact in the margin: its key, its first line and itself."""
        return [
            ((block.turn.id, note.fact.id), top + note.top, note)
            for top, block in zip(self._tops, self._blocks, strict=False)
            for note in block.notes
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._facts) if action == "step" else True

    def action_step(self, step: int) -> None:
        if not (notes := self._notes()):
            return
        keys = [key for key, _, _ in notes]
        if self._selected in keys:
            index = keys.index(self._selected) + step
        else:
            index = sum(top < self.scroll_offset.y for _, top, _ in notes) - (step < 0)
        key, top, note = notes[index % len(notes)]
        self._select(key)
        self.scroll_to_region(Region(0, max(top - 2, 0), 1, len(note.lines) + 4), animate=False)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._transcript and offset.x >= self._transcript.text_width:
            y = offset.y + self.scroll_offset.y
            for key, top, note in self._notes():
                if top <= y < top + len(note.lines):
                    self._select(key)

    def _select(self, key: tuple[str, str]) -> None:
        self._selected = key
        for block in self._blocks:
            block.mark = []
        self.refresh()
        self.refresh_bindings()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        number = bisect.bisect_right(self._tops, y) - 1
        strip = Strip([])
        if number < len(self._blocks) and self._transcript:
            strip = self._draw(self._transcript, self._blocks[number], y - self._tops[number])
        return strip.apply_style(self.rich_style).adjust_cell_length(self.size.width, self.rich_style)

    def _draw(self, transcript: Transcript, block: Block, y: int) -> Strip:
        from memcli.tui.widgets.transcript import RULE

        text = block.lines[y] if y < len(block.lines) else Strip([])
        text = text.adjust_cell_length(transcript.text_width)
        selected = next((n for n in block.notes if (block.turn.id, n.fact.id) == self._selected), None)
        for span in block.mark or (selected.quote if selected else ()):
            if span.line == y:
                marked = self._tinted(text.crop(span.start, span.end), "mark")
                text = Strip.join([text.crop(0, span.start), marked, text.crop(span.end)])
        if not transcript.margin_width:
            return text
        parts = [text, Strip([Segment(RULE, self._ink("rule"))])]
        for note in block.notes:
            if 0 <= y - note.top < len(note.lines):
                beside = note.lines[y - note.top].adjust_cell_length(transcript.margin_width)
                parts.append(self._tinted(beside, "selected") if note is selected else beside)
        return Strip.join(parts)

    def _style(self, name: str) -> Style:
        return self.get_component_rich_style(f"reader--{name}")

    def _ink(self, name: str) -> Style:
        return Style(color=self._style(name).color)

    def _tinted(self, strip: Strip, name: str) -> Strip:
        tint = Style(bgcolor=self._style(name).bgcolor)
        return Strip(Segment.apply_style(strip, post_style=tint), strip.cell_length)
