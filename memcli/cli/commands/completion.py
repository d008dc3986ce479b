from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete


class _Bash(BashComplete):
    """Click's own script leaves the space in "Alasdair Finch" and the apostrophe in "O'Neil" unquoted."""

    source_template = """\
%(complete_func)s() {
    local IFS=$'\\n' response type value
    response=$(env COMP_WORDS="${COMP_WORDS[*]}" COMP_CWORD=$COMP_CWORD %(complete_var)s=bash_complete "$1")
    COMPREPLY=()
    while IFS=, read -r type value; do
        case $type in
            dir) compopt -o dirnames ;;
            file) compopt -o default ;;
            plain)
                COMPREPLY+=("$value")
                [[ $value == *[^[:alnum:]_-]* ]] && compopt -o filenames ;;
        esac
    done <<< "$response"
    return 0
}

complete -o nosort -F %(complete_func)s %(prog_name)s"""


_SHELLS = {"bash": _Bash, "zsh": ZshComplete, "fish": FishComplete}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options, entities and spaces.

    \b
    Examples:
      eval "$(mem completion bash)"
      eval "$(mem completion zsh)"     # after compinit
      mem completion fish > ~/.config/fish/completions/mem.fish
    """
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "mem", "_MEM_COMPLETE").source())
