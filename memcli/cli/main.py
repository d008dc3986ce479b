"""The entry point. Commands are imported only when they run, so `mem --help` is instant."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import click

from memcli.errors import MemError

COMMANDS: dict[str, dict[str, str]] = {
    "Add memories": {
        "init": "Make a vault, or adopt a folder of notes",
        "add": "Add chats, notes and exports",
        "remember": "State a fact",
        "watch": "Add files as they appear in folders",
    },
    "Ask": {
        "ask": "Answer a question, with sources",
        "search": "Find what was said",
        "changes": "List what changed in a period",
        "context": "Print a cited briefing for another model",
    },
    "Browse": {
        "tui": "Ask, browse and edit in the terminal app",
        "list": "List conversations and notes",
        "show": "Show a conversation or an entity",
        "profile": "Show what is known about you",
        "entities": "List people, places, organisations and things",
        "timeline": "List events by date",
        "spaces": "List areas of life",
        "graph": "Show how entities are linked",
    },
    "Correct": {
        "edit": "Edit a page in your editor",
        "fact": "Correct, end or reject a fact",
        "merge": "Make two entities one",
        "split": "Take a name out of an entity",
        "rename": "Rename an entity",
        "review": "Settle contradictions and suggested merges",
        "tidy": "Consolidate facts and pages",
        "forget": "Remove a conversation, an entity or a fact",
        "undo": "Revert the last operation",
    },
    "Models and assistants": {
        "model": "Show, choose, pull or check the language model",
        "enrich": "Let the language model find more facts",
        "mcp": "Serve the vault to an assistant",
    },
    "Look after the vault": {
        "status": "Show what the vault holds",
        "log": "Show what was learned and changed, and when",
        "sync": "Pull, merge and push through your git remote",
        "export": "Write everything as JSON Lines",
        "doctor": "Check the vault, git, caches and models",
        "reindex": "Build the index again",
        "completion": "Print the script for shell completion",
    },
}
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_NAMES = [name for group in COMMANDS.values() for name in group]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _NAMES:
            if ctx.resilient_parsing:
                return None
            if cmd_name == "help":
                ctx.fail("Help is an option: `mem --help`, or `mem ask --help` for one command.")
            import difflib

            close = difflib.get_close_matches(cmd_name, _NAMES, 1)
            ctx.fail(f"No such command {cmd_name!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
        command: click.Command = importlib.import_module(f"memcli.cli.commands.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _NAMES))
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in group.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except click.NoSuchOption as error:
            if error.option_name != "--vault":
                raise
            message = f"--vault goes before the command: mem --vault PATH {ctx.invoked_subcommand} …"
            raise click.UsageError(message, error.ctx) from error
        except (MemError, OSError) as error:
            from memcli.cli.output import explain

            raise click.ClickException(explain(error)) from error


class NamedPath(click.Path):
    """An empty path is an unset shell variable, not the working directory."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("The path is empty. Name one, or write . for this folder.", param, ctx)
        return super().convert(value, param, ctx)


@click.group("mem", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--vault",
    type=NamedPath(path_type=Path),
    help="The vault. Default: $MEM_VAULT, a vault around this folder, then ~/mem.",
)
@click.version_option(package_name="memcli", prog_name="mem")
@click.pass_context
def cli(ctx: click.Context, vault: Path | None) -> None:
    """Remember your AI chats and notes, and answer questions about your own past.

    \b
    Examples:
      mem add session.md
      mem ask "what changed since January"
    """
    if os.environ.get("NO_COLOR"):
        ctx.color = False


def _replace_closed_streams() -> None:
    """As after `mem export >&-`. The next file to be opened would otherwise become the standard output."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def main() -> None:
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # The arrays here are small: a pool of BLAS threads takes longer to start than it ever saves.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Start-up makes many objects and frees few, so collecting often, or at exit, is time wasted.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        cli(prog_name="mem")
    finally:
        gc.freeze()
