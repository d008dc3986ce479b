from __future__ import annotations

from pathlib import Path

import click

from memcli.cli.commands.add import print_report
from memcli.cli.main import NamedPath
from memcli.cli.options import open_memory
from memcli.cli.output import notice, progress

_FEWEST_WORTH_PROGRESS = 10


@click.command("watch")
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=NamedPath(path_type=Path))
@click.option("--space", metavar="NAME", help="The area of life that the files belong to.")
@click.option("--keep-secrets", is_flag=True, help="Do not mask API keys, tokens and private keys.")
@click.option(
    "--interval",
    type=click.FloatRange(0.05, 86_400),
    default=1.0,
    show_default=True,
    metavar="SECONDS",
    help="How often to look.",
)
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=2.0,
    show_default=True,
    metavar="SECONDS",
    help="How long a file must stay unchanged before it is read.",
)
def command(
    folders: tuple[Path, ...], space: str | None, keep_secrets: bool, interval: float, settle: float
) -> None:
    """Add what folders hold, then each file that appears or changes, until Ctrl-C.

    A file that cannot be read is reported once, and tried again only when it changes.

    \b
    Example:
      mem watch ~/.claude/projects ~/.codex/sessions
    """
    memory = open_memory()
    try:
        with progress() as show:

            def show_when_busy(doing: str, done: int, total: int | None) -> None:
                if done >= _FEWEST_WORTH_PROGRESS:
                    show(doing, done, total)

            reports = memory.watch(
                folders,
                interval=interval,
                settle=settle,
                space=space,
                keep_secrets=keep_secrets,
                progress=show_when_busy,
            )
            notice(f"Watching {', '.join(map(str, folders))}. Press Ctrl-C to stop.")
            for report in reports:
                if report.added or report.updated:
                    print_report(report)
                else:
                    for problem in report.problems:
                        notice(problem)
    except KeyboardInterrupt:
        notice("Stopped watching.")
