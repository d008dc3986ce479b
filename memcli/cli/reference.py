"""Writes docs/commands.md from each command's own help: `make docs`."""

from __future__ import annotations

from collections.abc import Iterator

import click

from memcli.cli.main import COMMANDS, cli

_INTRODUCTION = """\
# Commands

This page is generated from `mem COMMAND --help` by `make docs`.

The form is `mem [--vault PATH] COMMAND`. Data goes to stdout; notices and progress go to stderr. The exit
status is 0 on success (a refusal to guess included), 1 for an error that the message explains, and 2 for
wrong usage. A `DATE` is `YYYY-MM-DD` or a phrase such as `January`, `"last week"` or `30d`.

| Variable | Meaning |
|---|---|
| `MEM_VAULT` | The vault. Order: `--vault`, this, a vault around the working directory, `~/mem`. |
| `MEM_CACHE_DIR` | The cache (default: the platform's), with `models/` and `vaults/` inside it. |
| `MEM_MODEL` | The Ollama model, or `none` for the embedded models alone. Overrides `mem.yaml`. |
| `MEM_MODELS_DIR` | A folder to take the embedded models from, in place of a download. |
| `OLLAMA_HOST` | As in Ollama. |
| `NO_COLOR` | Turns colour off. |
"""


def reference() -> str:
    root = click.Context(
        cli, info_name="mem", terminal_width=100, max_content_width=100, **cli.context_settings
    )
    parts = [_INTRODUCTION]
    for heading, names in COMMANDS.items():
        parts.append(f"## {heading}\n")
        for name in names:
            parts += _pages(cli, name, root)
    return "\n".join(parts)


def _pages(group: click.Group, name: str, parent: click.Context) -> Iterator[str]:
    command = group.get_command(parent, name)
    assert command is not None
    context = click.Context(command, parent, name)
    yield f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from _pages(command, inner, context)


if __name__ == "__main__":
    click.echo(reference(), nl=False)
