"""Drives the app with Pilot. Tests wait for what they expect to see, never for a length of time."""

import asyncio
import inspect
import subprocess
import time
from contextlib import asynccontextmanager

import pytest
from textual import events

from memcli.tui.app import MemApp
from memcli.tui.screens.ask import AskScreen
from memcli.tui.widgets.rows import RowList

PATIENCE = 60


def pytest_pyfunc_call(pyfuncitem):
    if inspect.iscoroutinefunction(test := pyfuncitem.obj):
        asyncio.run(test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters}))
        return True
    return None


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.messages = []

    @property
    def screen(self):
        return self.app.screen

    def text(self):
        """What is drawn."""
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    def rows(self, rows=None):
        """The whole of a list, in or out of view. By default, the one that has the focus."""
        rows = self.app.focused if rows is None else rows
        return [row.columns.plain for row in rows.rows] if isinstance(rows, RowList) else []

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"{self.messages}\n{self.text()}"
            await self.pilot.pause(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text() for text in texts))

    async def is_told(self, text):
        await self.until(lambda: any(text in message for message in self.messages))
        await self.idle()

    async def idle(self):
        """Until no worker is left but the one that waits for an open dialog."""

        def quiet():
            waiting = ("edit", "add", "save", "open") if self.screen.is_modal else ()
            return all(worker.is_finished or worker.group in waiting for worker in self.app.workers)

        for _ in range(2):  # A worker's last act may be a message that starts another.
            await self.pilot.pause(0)
            await self.until(quiet)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.idle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.idle()

    async def open(self, key, title):
        await self.pilot.press(key)
        await self.until(lambda: self.screen.is_modal and title in self.text())
        await self.idle()

    async def fill(self, **values):
        for name, value in values.items():
            self.screen.fields[name].focus()
            await self.press("end", "ctrl+u")
            await self.paste(value)

    async def pick(self, text):
        """Moves the cursor of the focused list to the first row that holds `text`."""
        rows = self.app.focused
        choices = [n for n, row in enumerate(rows.rows) if row.item and text in row.columns.plain]
        assert choices, self.rows()
        rows.highlighted = choices[0]
        await self.idle()

    async def visit(self, name):
        """Goes to an entity in the list."""
        await self.press("f4")
        self.screen.listing.rows.focus()
        await self.idle()
        await self.pick(name)

    async def ask(self, question):
        await self.press("f2")
        assert isinstance(self.screen, AskScreen)
        self.screen.box.clear()
        self.screen.box.focus()
        await self.idle()
        await self.paste(question)
        await self.press("enter")
        await self.until(lambda: self.screen.answer)
        return self.screen.answer


@pytest.fixture
def tui(vault_path):
    """`async with tui() as user` runs the app on this test's vault."""

    @asynccontextmanager
    async def tui(size=(80, 24), preferences=None, ready=True):
        app = MemApp(vault_path, preferences)
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                user = User(pilot)
                app.animation_level = "none"
                show = app.notify

                def record(message, **options):
                    user.messages.append(message)
                    if options.get("severity") or "[" in message:  # Other toasts would only hide the screen.
                        show(message, **options)

                app.notify = record
                if ready:
                    await user.until(lambda: app.generation)
                    await user.idle()
                yield user
                assert not [message for message in user.messages if "Something went wrong" in message]
        finally:
            app.session.close()

    return tui


@pytest.fixture
def commits(vault_path):
    """Counts the vault's commits, having checked that nothing is left uncommitted."""

    def git(*arguments):
        return subprocess.run(["git", "-C", vault_path, *arguments], capture_output=True, text=True).stdout

    def commits():
        assert not git("status", "--porcelain")
        return int(git("rev-list", "--count", "HEAD"))

    return commits


@pytest.fixture
def written(vault_path):
    """All the Markdown in the vault, or in one folder of it."""
    return lambda folder="": "\n".join(f.read_text("utf-8") for f in (vault_path / folder).rglob("*.md"))
