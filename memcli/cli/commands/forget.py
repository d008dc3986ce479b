from __future__ import annotations

from typing import TYPE_CHECKING

import click

from memcli.cli.options import complete_entity, json_option, open_memory
from memcli.cli.output import echo, notice, plural, print_json
from memcli.errors import MemError, NotFoundError

if TYPE_CHECKING:
    from memcli.memory import Memory
    from memcli.operations.forget import ForgetReport

_PURGE_WARNING = "This rewrites git's history and cannot be undone."


@click.command("forget")
@click.argument("parts", metavar="TARGET", nargs=-1, shell_complete=complete_entity)
@click.option("--words", is_flag=True, help="TARGET is a phrase: remove every sentence that holds it.")
@click.option(
    "--purge", is_flag=True, help="Remove it from git's history too. Alone: purge all forgotten so far."
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@click.option("--dry-run", is_flag=True, help="Show what would go, and remove nothing.")
@json_option
def command(
    parts: tuple[str, ...], words: bool, purge: bool, yes: bool, dry_run: bool, as_json: bool
) -> None:
    """Remove a conversation (by path), an entity (by name) or a fact (by id), and all that derives from it.

    It shows what will go and asks first. What is forgotten does not come back when you add the same
    export again. Your own notes are never rewritten: mem hides the words and says where they are.

    \b
    Examples:
      mem forget conversations/2026/2026-03-18-whom-to-notify-4f2a.md
      mem forget "Marc Ellory" --purge
      mem forget f8a31c20de --yes
      mem forget --words "levothyroxine"
    """
    target = " ".join(parts)
    if not parts and (dry_run or not purge):
        raise click.UsageError("Name a conversation's path, an entity or a fact's id.")
    memory = open_memory()
    if not parts or (purge and not dry_run and _only_in_history(memory, target, words)):
        _confirm(f"{_PURGE_WARNING} Purge {'it' if parts else 'all that was forgotten'}?", yes)
        notices = memory.purge_forgotten(target or None)
        if as_json:
            print_json({"notices": notices})
        else:
            echo("\n".join(notices))
        return
    if dry_run or not yes:
        report = memory.forget(target, words=words, dry_run=True)
        if dry_run and as_json:
            print_json(report)
            return
        _preview(report, to_stderr=as_json)
        if dry_run:
            return
        _confirm(f"{_PURGE_WARNING} Forget it?" if purge else "Forget it?", yes)
    report = memory.forget(target, words=words, purge=purge)
    if as_json:
        print_json(report)
        return
    for line in (_summary(report), *report.notices):
        echo(line)


def _only_in_history(memory: Memory, target: str, words: bool) -> bool:
    if not memory.was_forgotten(target):
        return False
    try:
        memory.forget(target, words=words, dry_run=True)
    except NotFoundError:
        return True
    return False


def _preview(report: ForgetReport, *, to_stderr: bool) -> None:
    lines = [f"Forgetting the {report.kind} “{' '.join(report.name.split())}” removes:", *report.lines()]
    if report.hidden:
        lines.append("In your own notes, the words are hidden from mem but stay in the files.")
    for line in lines:
        (notice if to_stderr else echo)(line)


def _confirm(question: str, yes: bool) -> None:
    try:
        agreed = yes or click.confirm(question, err=True)
    except click.Abort:
        notice("")
        agreed = False
    if not agreed:
        raise MemError("Nothing was removed. Answer y, or give --yes, to go ahead.")


def _summary(report: ForgetReport) -> str:
    counts = {
        "conversation": len(report.conversations),
        "sentence": len(report.sentences),
        "title": len(report.titles),
        "fact": len(report.facts),
        "page": len(report.pages),
    }
    return f"Forgot {', '.join(plural(count, noun) for noun, count in counts.items() if count) or 'it'}."
