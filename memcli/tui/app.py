"""The app: its sections, the keys that work everywhere, and keeping up with the vault."""

from __future__ import annotations

import asyncio
import gc
import importlib
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.reactive import var
from textual.screen import Screen
from textual.timer import Timer
from textual.worker import Worker, get_current_worker

from memcli.errors import MemError
from memcli.records import Notify
from memcli.tui import themes
from memcli.tui.jobs import explain, job
from memcli.tui.palette import VaultProvider, commands
from memcli.tui.places import place_of
from memcli.tui.preferences import Preferences
from memcli.tui.screens.base import VaultScreen
from memcli.tui.session import Session
from memcli.tui.text import visible
from memcli.tui.widgets.navigation import SECTIONS

if TYPE_CHECKING:
    from memcli import Memory

T = TypeVar("T")

_SLOW_OPEN_SECONDS = 4.0
_SLOW_OPEN = "Bringing the index up to date. In a large vault this can take minutes…"
_POLL_SECONDS = 1.0
_POLL_SHARE = 0.04
"""The most of its time that an idle app spends on looking for changes in a large vault."""


def _section(name: str) -> Screen[Any]:
    module = importlib.import_module(f"memcli.tui.screens.{name}")
    screen: Screen[Any] = getattr(module, f"{name.capitalize()}Screen")()
    return screen


@dataclass(slots=True)
class _Activity:
    text: str
    worker: Worker[Any] | None


class MemApp(App[None]):
    TITLE = "mem"
    CSS_PATH = "styles/app.tcss"
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        name: partial(_section, name) for name in SECTIONS
    }
    DEFAULT_MODE = "ask"
    COMMANDS = App.COMMANDS | {VaultProvider}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"{key},{number}", f"section('{name}')", name.capitalize(), show=False)
            for number, (name, key) in enumerate(SECTIONS.items(), 1)
        ),
        Binding("ctrl+n", "note", "Note", show=False),
        Binding("ctrl+o", "add_file", "Add file", show=False),
        Binding("ctrl+z", "undo", "Undo", show=False),
        Binding("ctrl+t", "toggle_theme", "Light or dark", show=False),
        Binding("ctrl+c", "stop", "Stop", show=False),
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("f1,question_mark", "help", "Help", show=False),
    ]

    generation = var(0)
    """0 until the vault is open; then it rises each time that the vault's files change."""
    activity = var("")
    """What is being done in the background, in words."""
    to_review = var(0)

    def __init__(self, vault: Path | None = None, preferences: Preferences | None = None) -> None:
        super().__init__()
        self.session = Session(vault, self.notify)
        self._preferences = preferences or Preferences()
        self._activities: list[_Activity] = []
        self._revision: str | None = None
        self._drawn = False
        self._editing = False
        self._last_failure = ""
        self._next_check: Timer | None = None
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        preferred = self._preferences.theme()
        self.theme = preferred if preferred in self.available_themes else themes.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        """Choosing a theme asks for this, but the first screen's styles are read with its colours already."""
        if self._drawn:
            super().refresh_css(animate)
        else:
            self.stylesheet.apply(self)

    def on_ready(self) -> None:
        self._drawn = True
        if not gc.isenabled():  # The command turns it off for the start.
            gc.freeze()
            gc.enable()
        self.watch(self, "theme", self._preferences.keep_theme, init=False)
        self.call_after_refresh(self._open_vault)

    def on_app_focus(self) -> None:
        if self.generation:
            self.check_vault()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Messages hold users' words, so they are never markup. Any thread may call this."""
        super().notify(visible(message), title=title, severity=severity, timeout=timeout, markup=False)

    @contextmanager
    def busy(self, text: str, *, stoppable: bool = False) -> Iterator[Notify]:
        """Shows `text` while a job works. Yields a way to reword it, which any thread may call."""
        activity = _Activity(text, get_current_worker() if stoppable else None)
        loop = asyncio.get_running_loop()

        def reword(text: str) -> None:
            activity.text = text
            loop.call_soon_threadsafe(self.call_next, self._show_activity)

        self._activities.append(activity)
        self._show_activity()
        try:
            yield reword
        finally:
            self._activities = [other for other in self._activities if other is not activity]
            self._show_activity()

    def _show_activity(self) -> None:
        latest = self._activities[-1] if self._activities else None
        self.activity = latest.text + ("   Ctrl+C stops it" if latest.worker else "") if latest else ""

    @job("open")
    async def _open_vault(self) -> None:
        try:
            path, exists = await self.session.locate()
            if not exists:
                from memcli.tui.dialogs.new_vault import NewVaultForm

                if not await self.push_screen_wait(NewVaultForm(path)):
                    self.exit()
                    return
            with self.busy("Opening the vault…") as reword:
                self.set_timer(_SLOW_OPEN_SECONDS, partial(reword, _SLOW_OPEN))
                self._revision = await self.session.browser(lambda memory: memory.revision())
        except Exception as error:
            from rich.text import Text

            self.exit(return_code=1, message=Text(f"Error: {visible(explain(error))}"))
            return
        self._vault_changed()
        self._check_later(_POLL_SECONDS)
        await self.session.searcher(lambda memory: memory.search("memory", keywords_only=True))
        await self.session.answerer(lambda memory: memory.warm())

    @job("check")
    async def check_vault(self) -> None:
        """Looks for changes, from this app or any other, and arranges the next look."""

        def look(memory: Memory) -> tuple[str, float]:
            began = time.thread_time()
            return memory.revision(), time.thread_time() - began

        try:
            revision, cost = await self.session.browser(look)
        except Exception as error:
            self._check_later(_POLL_SECONDS)
            repeated, self._last_failure = self._last_failure == str(error), str(error)
            if repeated:
                return
            raise
        self._last_failure = ""
        if revision == self._revision:
            self._check_later(max(_POLL_SECONDS, cost / _POLL_SHARE))
        else:
            self._revision = revision
            self._vault_changed()
            self._check_later(_POLL_SECONDS)

    def _check_later(self, seconds: float) -> None:
        if self._next_check:
            self._next_check.stop()
        self._next_check = self.set_timer(seconds, self.check_vault)

    def _vault_changed(self) -> None:
        self.generation += 1
        if screens := [screen for screen in self.screen_stack if isinstance(screen, VaultScreen)]:
            screens[-1].catch_up()
        self._count_review()

    @job("review")
    async def _count_review(self) -> None:
        self.to_review = len(await self.session.browser(lambda memory: memory.review()))

    @job("edit", exclusive=False)
    async def edit(self, flow: Callable[[], Awaitable[None]]) -> None:
        """Runs one flow of dialogs at a time. The app owns it, so closing a screen loses no write."""
        if not self._editing:
            self._editing = True
            try:
                await flow()
            finally:
                self._editing = False

    async def write(self, call: Callable[[Memory], T]) -> T:
        """A short write. It is refused during an import, which would keep it waiting for minutes."""
        if any(each.worker and each.worker.group == "add" for each in self._activities):
            raise MemError("An import is running. Try again when it has finished, or stop it with Ctrl+C.")
        with self.busy("Saving…"):
            return await self.session.writer(call)

    def wrote(self, message: str) -> None:
        """Tells of a write, and shows its effect at once."""
        self.notify(message)
        self.check_vault()

    def open_source(self, item: object) -> None:
        """Opens the conversation that a hit, a fact, a change or an entry comes from."""
        from memcli.tui.screens.conversation import ConversationScreen

        if place := place_of(item):
            self.push_screen(ConversationScreen(place))
        else:
            self.notify("You stated this yourself, so it comes from no conversation.")

    async def open_entity(self, name: str) -> None:
        from memcli.tui.screens.entities import EntitiesScreen

        await self.action_section("entities")
        if isinstance(self.screen, EntitiesScreen):
            self.screen.follow(name)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "command_palette":
            return not self.screen.is_modal  # Its commands would leave a form's text behind.
        return True

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return commands(self, screen)

    async def action_section(self, name: str) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.switch_mode(name)

    def action_help(self) -> None:
        from memcli.tui.screens.help import HelpScreen

        self.push_screen(HelpScreen())

    def action_note(self) -> None:
        from memcli.tui.dialogs.note import NoteForm

        self.push_screen(NoteForm())

    @job("add", exclusive=False)
    async def action_add_file(self) -> None:
        from memcli.tui.flows.adding import add_file

        await add_file(self)

    def action_undo(self) -> None:
        from memcli.tui.flows.undoing import undo

        self.edit(partial(undo, self))

    def action_toggle_theme(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def action_stop(self) -> None:
        if workers := [activity.worker for activity in self._activities if activity.worker]:
            workers[-1].cancel()
        else:
            self.action_help_quit()

    def action_help_quit(self) -> None:
        self.notify("Ctrl+Q quits.")

    async def action_quit(self) -> None:
        from memcli.tui.dialogs.choice import Discard
        from memcli.tui.dialogs.form import Form

        if not any(isinstance(screen, Form) and screen.unsaved for screen in self.screen_stack):
            self.exit()
        elif not isinstance(self.screen, Discard):
            self.push_screen(Discard("Discard and quit"), lambda discard: self.exit() if discard else None)
