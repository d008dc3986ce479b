"""Draws docs/tui.svg: the terminal app answering a question about examples/story.

python tools/screenshot.py
"""

from __future__ import annotations

import asyncio
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from textual.pilot import Pilot

from memcli import Memory
from memcli.cache import vault_cache_dir
from memcli.tui.app import MemApp
from memcli.tui.screens.ask import AskScreen

ROOT = Path(__file__).resolve().parent.parent
QUESTION = "Where do I live?"
SIZE = (118, 28)
_WEB_FONT = re.compile(r"@font-face\s*\{[^}]*\}\s*")
_LOCAL_FONTS = 'font-family: "Fira Code", Menlo, Consolas, "DejaVu Sans Mono", monospace'


async def wait(pilot: Pilot[None], condition: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not (condition() and all(worker.is_finished for worker in pilot.app.workers)):
            await pilot.pause(0.05)
    await pilot.pause(0.5)


async def draw(vault: Path) -> str:
    app = MemApp(vault)
    async with app.run_test(size=SIZE) as pilot:
        await wait(pilot, lambda: app.generation)
        screen = app.screen
        assert isinstance(screen, AskScreen)
        await pilot.press(*QUESTION, "enter", "end", "down")
        await wait(pilot, lambda: screen.answer and screen.preview.conversation)
        svg = app.export_screenshot(title="mem tui", simplify=True)
    app.session.close()
    return _WEB_FONT.sub("", svg).replace("font-family: Fira Code, monospace", _LOCAL_FONTS)


def main() -> None:
    os.environ["MEM_MODEL"] = "none"
    with tempfile.TemporaryDirectory() as folder:
        vault = Path(folder, "story")
        try:
            with Memory.create(vault) as memory:
                memory.add(ROOT / "examples" / "story" / "sessions")
            (ROOT / "docs" / "tui.svg").write_text(asyncio.run(draw(vault)), "utf-8")
        finally:
            shutil.rmtree(vault_cache_dir(vault), ignore_errors=True)


if __name__ == "__main__":
    main()
