"""A conversation laid out as lines, with the facts drawn from each turn in a margin beside it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from memcli.records import Conversation, Turn
from memcli.tui.places import Place
from memcli.tui.text import day, one_line, who
from memcli.tui.widgets.markdown import QuoteFinder, Span, Typesetter
from memcli.tui.widgets.record_rows import fact_standing

if TYPE_CHECKING:
    from memcli.graph.views import Fact, Support

RULE = " │"
_MARGIN_WIDTHS = (20, 42)


@dataclass(frozen=True, slots=True)
class Note:
    """A fact in the margin. Its lines are counted from the top of its turn."""

    fact: Fact
    top: int
    lines: list[Strip]
    quote: list[Span]


@dataclass(slots=True)
class Block:
    """One turn. `mark` is the quote that the conversation was opened at, if this turn holds it."""

    turn: Turn
    lines: list[Strip]
    notes: list[Note] = field(default_factory=list)
    mark: list[Span] = field(default_factory=list)

    @property
    def height(self) -> int:
        return max([len(self.lines), *(note.top + len(note.lines) for note in self.notes[-1:])]) + 1


class Transcript:
    """Lays out turns for one width and theme. It touches no widget, so it may run on any thread."""

    def __init__(
        self,
        conversation: Conversation,
        facts: list[Fact],
        place: Place,
        width: int,
        styles: Mapping[str, Style],
        *,
        dark: bool,
    ) -> None:
        self._conversation, self._place, self._styles = conversation, place, styles
        self._typesetter = Typesetter(styles, dark=dark)
        self._said: dict[str, dict[str, tuple[Support, Fact]]] = {}
        for fact in facts:
            for support in (*fact.supports, *fact.closed_by):
                if support.conversation == conversation.id:
                    self._said.setdefault(support.turn, {}).setdefault(fact.id, (support, fact))
        least, most = _MARGIN_WIDTHS
        self.margin_width = min(max(width // 3, least), most, width // 2) if self._said else 0
        self.text_width = max(width - (self.margin_width + len(RULE) if self._said else 0), 1)

    def blocks(self, turns: Iterable[Turn]) -> list[Block]:
        return [self._block(turn) for turn in turns]

    def _block(self, turn: Turn) -> Block:
        body = self._typesetter.markdown(turn.text, self.text_width)
        finder = QuoteFinder(turn.text, body)

        def find(quote: str, start: int) -> list[Span]:
            return [span._replace(line=span.line + 1) for span in finder.find(quote, start)]

        block = Block(turn, [self._heading(turn), *body])
        if turn.id == self._place.turn:
            block.mark = find(self._place.quote, self._place.start)
        free = 0
        for support, fact in sorted(self._said.get(turn.id, {}).values(), key=lambda pair: pair[0].start):
            quote = find(support.quote, support.start)
            note = Note(fact, max(free, quote[0].line if quote else 1), self._note(fact), quote)
            block.notes.append(note)
            free = note.top + len(note.lines)
        return block

    def _heading(self, turn: Turn) -> Strip:
        text = Text(no_wrap=True, overflow="ellipsis")
        text.append(one_line(who(turn.speaker)), self._styles[turn.role] + Style(bold=True))
        if turn.time:
            other_day = f"{day(turn.time.date())} " if turn.time.date() != self._conversation.date else ""
            text.append(f"  {other_day}{turn.time:%H:%M}", self._styles["muted"])
        return self._typesetter.lines(text, self.text_width)[0]

    def _note(self, fact: Fact) -> list[Strip]:
        standing = fact.status in ("current", "happened", "planned")
        text = Text(one_line(fact.text), "" if standing else self._styles["muted"])
        if remark := fact_standing(fact):
            text.append(f" {remark}", self._styles["muted"] + Style(italic=True))
        bullet = Text(" ◆ " if standing else " ◇ ", self._styles["accent"])
        first, indent = self._typesetter.lines(bullet, 3)[0], Strip.blank(3)
        lines = self._typesetter.lines(text, self.margin_width - 3)
        return [Strip.join([indent if y else first, strip]) for y, strip in enumerate(lines)]
