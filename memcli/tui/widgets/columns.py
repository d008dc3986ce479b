"""The layout of one row of a list."""

from __future__ import annotations

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

_NOTHING = Content()
_LEAST_BODY = 12


class Columns(Visual):
    """A gutter, a body that hangs beside it and a tag at the right. A note goes under the body.

    Only the body wraps, and only if `wrap`: rows that do not are measured at no cost, which long lists need.
    """

    def __init__(
        self,
        body: Content,
        *,
        gutter: Content = _NOTHING,
        tag: Content = _NOTHING,
        note: Content = _NOTHING,
        wrap: bool = True,
    ) -> None:
        self.body, self.gutter, self.tag, self.note = body, gutter, tag, note
        self._wrap = wrap

    @property
    def plain(self) -> str:
        return " ".join(filter(None, (part.plain for part in (self.gutter, self.body, self.tag, self.note))))

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        body = self.body.get_height(rules, self._widths(width)[0]) if self._wrap else 1
        return body + bool(self.note)

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        def draw(content: Content, cells: int, *, wrap: bool = False) -> list[Strip]:
            if not content:
                return [Strip.blank(cells, style.rich_style)]
            fitted = content if wrap else content.truncate(cells, ellipsis=True)
            strips = fitted.render_strips(cells, None if wrap else 1, style, options)
            return [strip.adjust_cell_length(cells, style.rich_style) for strip in strips]

        body_width, tag_width = self._widths(width)
        lines = draw(self.body, body_width, wrap=self._wrap)
        if tag_width:
            lines[0] = Strip.join([lines[0], *draw(self.tag.pad_left(2), tag_width)])
        if self.note:
            lines += draw(self.note, body_width + tag_width)
        indent = self.gutter.cell_length
        gutters = [*draw(self.gutter, indent), *draw(_NOTHING, indent) * (len(lines) - 1)]
        return [Strip.join(pair) for pair in zip(gutters, lines, strict=True)]

    def _widths(self, width: int) -> tuple[int, int]:
        """Of the body and of the tag, which gives way when there is little room."""
        room = max(width - self.gutter.cell_length, 1)
        tag = min(self.tag.cell_length + 2, room // 2) if self.tag and room >= 2 * _LEAST_BODY else 0
        return room - tag, tag
