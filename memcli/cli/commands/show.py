from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

import click

from memcli.cli.options import (
    as_of_option,
    complete_entity,
    json_option,
    known_at_option,
    open_memory,
    today_option,
)
from memcli.cli.output import echo, print_json, style
from memcli.errors import NotFoundError

if TYPE_CHECKING:
    from memcli.records import Conversation


@click.command("show")
@click.argument("words", metavar="NAME", nargs=-1, required=True, shell_complete=complete_entity)
@as_of_option
@known_at_option
@today_option
@json_option
def command(
    words: tuple[str, ...],
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    """Show an entity (its facts, history, links and mentions) or a conversation (by path or title).

    \b
    Examples:
      mem show Catriona
      mem show me --as-of "December 2025"
      mem show conversations/2026/2026-03-18-whom-to-notify.md
    """
    from memcli.cli.entity_view import show_entity

    name = " ".join(words)
    memory = open_memory()
    try:
        show_entity(memory, name, as_of, known_at, today, as_json)
    except NotFoundError as no_entity:
        try:
            conversation = memory.conversation(name)
        except NotFoundError as no_conversation:
            raise (no_conversation if "/" in name or ".md" in name else no_entity) from None
        if as_json:
            print_json(conversation)
        else:
            _print_conversation(conversation)


def _print_conversation(conversation: Conversation) -> None:
    click.echo(style(conversation.title, bold=True))
    click.echo(style(f"{conversation.date}  {conversation.path}", dim=True))
    for turn in conversation.turns:
        echo()
        if conversation.kind == "chat" or turn.time:
            when = f"  {turn.time:%Y-%m-%d %H:%M}" if turn.time else ""
            click.echo(style(turn.speaker, bold=True, fg="cyan") + style(when, dim=True))
        echo(turn.text)
