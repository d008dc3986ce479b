"""Runs the app in this terminal, and leaves it cleanly."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from memcli.tui.app import MemApp
from memcli.tui.preferences import Preferences

# By default a busy worker thread keeps the interpreter for 5 ms each time that the screen asks for it.
_SWITCH_SECONDS = 0.0005
_GRACE_SECONDS = 1.0


def launch(vault: Path | None, preferences: Path) -> int:
    """Returns the exit status."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = MemApp(vault, Preferences(preferences))
    app.run()
    status = app.return_code or 0
    if app.session.writer.busy:
        print("Finishing the last write…", file=sys.stderr)
    if not app.session.close(_GRACE_SECONDS):
        # A question is still waiting on the language model. Python would wait for its thread at exit.
        sys.stderr.flush()
        os._exit(status)
    return status
