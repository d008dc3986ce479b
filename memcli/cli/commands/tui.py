from __future__ import annotations

import gc
import sys

import click


@click.command("tui")
@click.pass_context
def command(context: click.Context) -> None:
    """Ask, browse and edit your memories in a full-screen app. F1 lists its keys; Ctrl+Q quits.

    \b
    Example:
      mem tui
    """
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.ClickException("The app needs a terminal. In a script, use `mem ask` or `mem search`.")
    gc.disable()  # Until the first screen is drawn: importing makes many objects and no garbage.
    from memcli.cache import cache_dir
    from memcli.tui.launch import launch

    # The vault is found and opened by the app, once its first screen is drawn.
    context.exit(launch(context.find_root().params.get("vault"), cache_dir() / "tui.json"))
