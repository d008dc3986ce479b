from __future__ import annotations

import importlib.util

import click

from memcli.cli.options import open_memory


@click.command("mcp")
@click.option("--read-only", is_flag=True, help="Leave out the `remember` tool.")
def command(read_only: bool) -> None:
    """Serve the vault to an assistant over the Model Context Protocol, on stdin and stdout.

    The tools are search, ask, changes, context, entity and remember. None can edit, forget or purge.

    \b
    Example:
      claude mcp add mem -- mem mcp --read-only
    """
    if importlib.util.find_spec("mcp") is None:
        raise click.ClickException(
            'The MCP server is an extra. In a clone of mem, run: pipx install --force ".[mcp]"'
        )
    from memcli.mcp import build_server

    build_server(open_memory(), read_only=read_only).run("stdio")
