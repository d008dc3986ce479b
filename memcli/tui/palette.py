"""What the command palette offers: the app's commands, the screen's, and anything in the vault by name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from textual.app import SystemCommand
from textual.binding import Binding
from textual.command import Hit, Hits, Provider
from textual.screen import Screen

from memcli.errors import MemError
from memcli.tui.text import day, line, one_line
from memcli.tui.widgets.navigation import SECTIONS

if TYPE_CHECKING:
    from memcli.tui.app import MemApp

_MOST_OF_A_KIND = 15
_COMMANDS = (
    ("Write a note", "Ctrl+N", "note"),
    ("Add a file or folder", "Ctrl+O", "add_file"),
    ("Undo the last operation", "Ctrl+Z", "undo"),
    ("Switch between light and dark", "Ctrl+T", "toggle_theme"),
    ("Choose a theme", "From all of Textual's themes", "change_theme"),
    ("Help", "F1", "help"),
    ("Quit", "Ctrl+Q", "quit"),
)


def commands(app: MemApp, screen: Screen[Any]) -> Iterator[SystemCommand]:
    """A key of the screen that has a tooltip is a command too, while it applies."""
    for kind in type(screen).__mro__:
        for binding in vars(kind).get("BINDINGS", ()):
            if isinstance(binding, Binding) and binding.tooltip and screen.check_action(binding.action, ()):
                yield SystemCommand(
                    binding.tooltip, f"Key: {binding.key}", partial(screen.run_action, binding.action)
                )
    for name, key in SECTIONS.items():
        yield SystemCommand(f"Go to {name.capitalize()}", key.upper(), partial(app.action_section, name))
    for title, key, action in _COMMANDS:
        yield SystemCommand(title, key, partial(app.run_action, action))


class VaultProvider(Provider):
    async def search(self, query: str) -> Hits:
        app = cast("MemApp", self.app)
        try:
            entities, entries = await app.session.searcher(lambda m: (m.entities(), m.entries()))
        except (MemError, OSError):
            return
        words = query.casefold().split()

        def fits(*names: str) -> bool:
            return all(word in " ".join(names).casefold() for word in words)

        for entity in [each for each in entities if fits(each.name, *each.aliases)][:_MOST_OF_A_KIND]:
            go = partial(app.open_entity, entity.key)
            yield Hit(0.9, line(entity.name), go, one_line(entity.name), entity.type.capitalize())
        for entry in [each for each in reversed(entries) if fits(each.title)][:_MOST_OF_A_KIND]:
            about = f"{'Note' if entry.kind == 'note' else 'Conversation'} of {day(entry.date)}"
            yield Hit(0.8, line(entry.title), partial(app.open_source, entry), one_line(entry.title), about)
