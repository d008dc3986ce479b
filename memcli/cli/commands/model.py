from __future__ import annotations

import tempfile
from typing import TYPE_CHECKING

import click

from memcli.cli.options import json_option, open_memory, vault_path
from memcli.cli.output import echo, notice, print_json, print_table, progress

if TYPE_CHECKING:
    from memcli.memory import Memory
    from memcli.operations.model import LanguageModelStatus


@click.group("model", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """Show which Ollama model is in use. It is optional: it finds more facts and words the answers.

    \b
    Examples:
      mem model
      mem model pull
      mem model use qwen3:4b-instruct
      mem model check
    """
    if context.invoked_subcommand is None:
        _print_status(_any_memory().model_status(), as_json)


@command.command("use")
@click.argument("name")
@json_option
def use(name: str, as_json: bool) -> None:
    """Choose the model for this vault.

    NAME is an Ollama model, `none` for the embedded models alone, or `auto` for the recommended model
    whenever it is installed. MEM_MODEL overrides the choice.

    \b
    Example:
      mem model use qwen3:4b-instruct
    """
    _print_status(open_memory().use_model(name), as_json)


@command.command("pull")
@click.argument("name", required=False)
def pull(name: str | None) -> None:
    """Have Ollama download a model.

    Without NAME, it is the chosen model, or else the recommended one.

    \b
    Example:
      mem model pull
    """
    memory = _any_memory()
    with progress() as show:
        name = memory.pull_model(name, progress=show)
    in_use = memory.model_status().name == name
    echo(
        f"Pulled {name}. "
        + ("`mem model check` tries it." if in_use else f"`mem model use {name}` chooses it.")
    )


@command.command("check")
@click.argument("name", required=False)
@json_option
def check(name: str | None, as_json: bool) -> None:
    """Measure a model's accuracy and speed.

    It reads eight built-in sentences and answers two questions. Without NAME, it is the model in use.

    \b
    Example:
      mem model check
    """
    with progress() as show:
        result = _any_memory().check_model(name, progress=show)
    if as_json:
        print_json(result)
        return
    print_table(
        [
            ("Model", result.model),
            ("Facts", f"{result.found} of {result.facts} found"),
            ("Mistakes", f"{result.rejected} stopped by the checks, {result.false} let through"),
            *([("Unusable", f"{result.unusable} of its replies")] if result.unusable else []),
            ("Answers", f"{result.answered} of {result.questions} right"),
            (
                "Speed",
                f"{result.seconds_a_statement:.1f} s a statement, {result.seconds_an_answer:.1f} s an answer",
            ),
            *(("" if number else "Missed", miss) for number, miss in enumerate(result.misses)),
        ]
    )
    echo(result.verdict)


def _any_memory() -> Memory:
    """The vault, for its settings; before there is one, an empty vault that stands for the defaults."""
    from memcli.memory import Memory

    if Memory.exists(vault_path()):
        return open_memory()
    context = click.get_current_context()
    return context.with_resource(Memory.create(context.with_resource(tempfile.TemporaryDirectory())))


def _print_status(status: LanguageModelStatus, as_json: bool) -> None:
    if as_json:
        print_json(status)
        return
    rows = [("Model", status.summary)]
    if status.host:
        rows.append(("Ollama", f"{status.version} at {status.host}"))
        rows.append(("Installed", ", ".join(status.installed) or "nothing"))
    print_table(rows)
    for message in filter(None, (status.problem, *status.advice)):
        notice(message)
