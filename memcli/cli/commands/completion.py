from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and entity names.

    \b
    Examples:
      eval "$(mem completion bash)"
      mem completion fish > ~/.config/fish/completions/mem.fish
    """
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "mem", "_MEM_COMPLETE").source())
