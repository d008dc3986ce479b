"""How soon `mem tui` draws its first screen, and how soon it shows each keystroke while it searches.

    python -m benchmarks.tui VAULT

It runs the real command on a pseudo-terminal, beside Textual apps that do nothing. The vault is only read.
"""

from __future__ import annotations

import argparse
import fcntl
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memcli import Memory

PROMPT = "Ask about your past"
EMPTY_APP = f"""
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static({PROMPT!r})
Empty().run()
"""
INPUT_APP = EMPTY_APP.replace("Static(", "Input(placeholder=").replace("Static", "Input")
QUESTIONS = (
    "Which recipe did I cook for the dinner party last month",
    "How much did the new laptop and the monitor cost together",
    "What did my doctor say about running with a sore knee",
)
SECONDS_A_KEY = 0.12
"""A hundred words a minute."""
PATIENCE = 120.0


class Terminal:
    def __init__(self, command: list[str], columns: int, rows: int) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "MEM_MODEL": "none"}
        environment |= {"COLUMNS": str(columns), "LINES": str(rows)}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
        os.close(slave)

    def send(self, text: str) -> None:
        os.write(self._master, text.encode())

    def wait_for(self, text: str) -> float:
        """The time at which `text` is next drawn."""
        seen, deadline = b"", time.perf_counter() + PATIENCE
        while text.encode() not in seen:
            if time.perf_counter() > deadline:
                raise SystemExit(f"{text!r} never appeared.")
            seen += self._read(1.0)
        return time.perf_counter()

    def drain(self, until: float) -> None:
        while (left := until - time.perf_counter()) > 0:
            self._read(left)

    def kill(self) -> float:
        """Returns the CPU seconds that the process has used."""
        os.kill(self.process.pid, signal.SIGKILL)
        _, self.process.returncode, usage = os.wait4(self.process.pid, 0)
        os.close(self._master)
        return usage.ru_utime + usage.ru_stime

    def _read(self, timeout: float) -> bytes:
        return os.read(self._master, 1 << 16) if select.select([self._master], [], [], timeout)[0] else b""


@contextmanager
def running(command: list[str], size: tuple[int, int]) -> Iterator[Terminal]:
    terminal = Terminal(command, *size)
    try:
        yield terminal
    finally:
        if terminal.process.returncode is None:
            terminal.kill()


def first_screen(command: list[str], size: tuple[int, int]) -> tuple[float, float]:
    """Wall and CPU seconds from starting the process."""
    with running(command, size) as terminal:
        return terminal.wait_for(PROMPT[1:]) - terminal.started, terminal.kill()


def keystrokes(command: list[str], size: tuple[int, int], ready: str) -> list[float]:
    """Seconds from each key to its letter on the screen."""
    delays = []
    with running(command, size) as terminal:
        terminal.drain(terminal.wait_for(ready) + 3)
        for question in QUESTIONS:
            for length, letter in enumerate(question, 1):
                sent = time.perf_counter()
                terminal.send(letter)
                if length > 3 and letter != " ":  # Shorter runs of letters are drawn elsewhere too.
                    delays.append(terminal.wait_for(question[:length]) - sent)
                terminal.drain(sent + SECONDS_A_KEY)
            terminal.send("\x15")  # Ctrl+U clears the box.
            terminal.drain(time.perf_counter() + 2)
    return delays


def searches(memory: Memory) -> list[float]:
    """What a keystroke would wait, if it waited."""
    seconds = []
    for question in QUESTIONS:
        for length in range(5, len(question), 5):
            began = time.perf_counter()
            memory.search(question[:length], 20, keywords_only=True)
            seconds.append(time.perf_counter() - began)
    return seconds[1:]


def spread(seconds: list[float]) -> str:
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {median * 1000:.0f} ms, p95 {high * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms"


def measure(options: argparse.Namespace) -> None:
    size = (options.size[0], options.size[1])
    mem = [sys.executable, "-m", "memcli", "--vault", str(options.vault), "tui"]

    with Memory.open(options.vault) as memory:
        print(f"{len(memory.entries()):,} conversations, on a terminal of {size[0]}x{size[1]}")
        search_seconds = searches(memory)

    with running(mem, size) as terminal:  # Compiles all that is imported later.
        terminal.wait_for("Latest conversations")
        terminal.send("memory")
        terminal.drain(terminal.wait_for("Matches") + 5)

    # The two take turns, so that other load falls on both alike. The first pair warms the file cache.
    empty = [sys.executable, "-c", EMPTY_APP]
    pairs = [(first_screen(empty, size), first_screen(mem, size)) for _ in range(options.runs + 1)][1:]
    for index, clock in enumerate(("wall", "CPU")):
        bare, ours = (statistics.median(pair[app][index] for pair in pairs) for app in (0, 1))
        print(
            f"First screen, {clock}: {ours * 1000:.0f} ms; empty app {bare * 1000:.0f} ms; {ours / bare:.2f}x"
        )

    print(f"Keystroke, mem tui: {spread(keystrokes(mem, size, 'Latest conversations'))}")
    print(
        f"Keystroke, a lone Input: {spread(keystrokes([sys.executable, '-c', INPUT_APP], size, PROMPT[1:]))}"
    )
    print(f"The search behind each: {spread(search_seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--runs", type=int, default=9, help="starts of each app")
    parser.add_argument("--size", type=int, nargs=2, default=(120, 36), metavar=("COLUMNS", "ROWS"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as bytecode:
        # Both apps run from compiled bytecode, as installed packages do.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        measure(options)


if __name__ == "__main__":
    main()
