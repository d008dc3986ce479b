from __future__ import annotations

import click

from memcli.cli.layout import wrap
from memcli.cli.options import complete_space, json_option, open_memory
from memcli.cli.output import echo, notice, plural, print_json, print_table, style, width

_MOST_NAMES = 4
_MOST_FACTS = 40
_SECTIONS = {"Now": ("state", "set"), "Plans": ("plan",), "Events": ("event",)}


@click.command("spaces")
@click.argument("words", metavar="[NAME]", nargs=-1, shell_complete=complete_space)
@click.option("--all", "everything", is_flag=True, help="With NAME, show every fact.")
@json_option
def command(words: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """List the areas of life that conversations and facts fall into, or the facts of one.

    \b
    Examples:
      mem spaces
      mem spaces health
    """
    if words:
        _show_space(" ".join(words), None if everything or as_json else _MOST_FACTS, as_json)
        return
    spaces = open_memory().spaces()
    if as_json:
        print_json(spaces)
    elif not spaces:
        notice("No spaces yet. Begin with `mem add FILE`.")
    else:
        print_table(
            [
                (
                    space.name,
                    plural(space.conversations, "conversation"),
                    plural(space.facts, "fact"),
                    ", ".join(space.entities[:_MOST_NAMES]),
                )
                for space in spaces
            ]
        )


def _show_space(name: str, limit: int | None, as_json: bool) -> None:
    from memcli.cli.entity_view import print_facts, print_title

    memory = open_memory()
    facts = memory.facts(space=name, limit=limit)
    if as_json:
        print_json(facts)
        return
    space = next(
        space for space in memory.spaces() if space.name.casefold().split() == name.casefold().split()
    )
    click.echo(style(space.name, bold=True) + f"  {plural(space.conversations, 'conversation')}")
    print_facts(
        memory, {title: [fact for fact in facts if fact.kind in kinds] for title, kinds in _SECTIONS.items()}
    )
    if space.entities:
        print_title("People and things")
        echo(wrap(", ".join(space.entities), width(), "  ", "  "))
    if space.facts > len(facts):
        echo(f"\nand {plural(space.facts - len(facts), 'more fact')} (--all lists every one)")
