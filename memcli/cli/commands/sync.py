from __future__ import annotations

from typing import Literal

import click

from memcli.cli.options import json_option, open_memory
from memcli.cli.output import echo, notice, plural, print_json


@click.command("sync")
@click.option(
    "--keep",
    type=click.Choice(["mine", "theirs", "both"]),
    help="Which version to keep of lines that both sides changed.",
)
@click.option("--yes", "-y", is_flag=True, help="After a purge, replace the remote's history without asking.")
@json_option
def command(keep: Literal["mine", "theirs", "both"] | None, yes: bool, as_json: bool) -> None:
    """Pull, merge and push through the vault's git remote.

    \b
    Example:
      git -C ~/mem remote add origin git@example.org:me/memory.git
      mem sync
    """
    from memcli.operations.sync import RemoteHistoryError

    memory = open_memory()
    try:
        report = memory.sync(keep=keep, replace_history=yes)
    except RemoteHistoryError:
        if not _confirmed():
            raise
        report = memory.sync(keep=keep, replace_history=True)
    if as_json:
        print_json(report)
    elif report.received or report.sent:
        echo(
            f"Synced with {report.remote}: {plural(report.received, 'file')} received, {report.sent:,} sent."
        )
    else:
        echo(f"Already in step with {report.remote}.")
    if report.replayed:
        notice("Another clone purged its history. This vault took the new one and kept its own records.")
    if report.replaced:
        notice("The remote's history was replaced. Other clones keep their copy until they run `mem sync`.")


def _confirmed() -> bool:
    try:
        return click.confirm("The remote still has the history from before your purge. Replace it?", err=True)
    except click.Abort:
        notice("")
        return False
