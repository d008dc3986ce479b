"""Entities and their facts on the terminal."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from memcli.cli.layout import cells, clip, pad, wrap
from memcli.cli.output import (
    fits,
    notice,
    one_line,
    plural,
    print_cited,
    print_json,
    safe,
    style,
    terminal_columns,
    width,
)

if TYPE_CHECKING:
    from memcli.graph import Entity, EntityView, Fact, Link
    from memcli.memory import Memory

_MOST = 25
_MOST_MENTIONS = 10
_WIDEST_TEXT = 64
_DATE_COLUMN = len("  14 Mar 2026  ")


def show_entity(
    memory: Memory,
    name: str,
    as_of: dt.date | None,
    known_at: dt.date | None,
    today: dt.date | None,
    as_json: bool,
) -> None:
    view = memory.entity(name, as_of=as_of, known_at=known_at, limit=None if as_json else _MOST)
    if as_json:
        print_json(view)
        return
    _print_heading(view.entity, as_of, known_at)
    sections = {
        "Then" if as_of else "Now": view.current,
        "Plans": view.plans,
        "Events": view.events,
        "History": view.history,
        "Named in": view.referenced,
    }
    if not (any(sections.values()) or view.links or view.mentions):
        notice("Nothing is known" + (" for that date." if as_of or known_at else " yet."))
    print_facts(memory, sections, today=as_of or today)
    _print_links(view)
    _print_mentions(view)
    if view.more:
        click.echo(f"\nand {plural(view.more, 'more fact')} (--json lists every one)")


def moment(as_of: dt.date | None, known_at: dt.date | None) -> str:
    """What a heading adds when it is not about the present."""
    from memcli.dates import format_date

    parts = [
        f"{words} {format_date(day)}" for words, day in (("as of", as_of), ("as known on", known_at)) if day
    ]
    return "".join(f", {part}" for part in parts)


def print_title(title: str) -> None:
    click.echo("\n" + style(title, bold=True))


def print_facts(
    memory: Memory,
    sections: Mapping[str, Sequence[Fact]],
    *,
    notes: bool = True,
    today: dt.date | None = None,
) -> None:
    """Under each title, a line a fact: date, text, id and, if the terminal has room, source."""
    from memcli.graph.report import short_date

    facts = [fact for each in sections.values() for fact in each]
    day = today or dt.date.today()
    texts = {id(fact): one_line(fact.text + (_note(fact, day) if notes else "")) for fact in facts}
    tails = {id(fact): f"{fact.id}  {_source(memory, fact)}" for fact in facts}
    widest = min(max(map(cells, texts.values()), default=0), _WIDEST_TEXT)
    cited = fits(_DATE_COLUMN + widest + 2 + max(map(cells, tails.values()), default=0))
    if not cited:
        tails = {id(fact): fact.id for fact in facts}
    room = None
    if facts and (columns := terminal_columns()):
        room = max(columns - 2 - max(map(cells, tails.values())), 2 * _DATE_COLUMN)
        widest = min(widest, room - _DATE_COLUMN)
    for title, section in sections.items():
        if section:
            print_title(title)
        for fact in section:
            date = short_date(fact.date, fact.precision) if fact.start_known or not notes else ""
            lead, text = f"{date}  ".rjust(_DATE_COLUMN), texts[id(fact)]
            first, *rest = (wrap(text, room, lead, " " * _DATE_COLUMN) if room else lead + text).split("\n")
            first = f"{pad(first, _DATE_COLUMN + widest)}  {style(tails[id(fact)], dim=True)}"
            click.echo("\n".join([first, *rest]))
    if facts and not cited:
        click.echo(style("\n  `mem fact ID` shows where a fact was said.", dim=True))


def _source(memory: Memory, fact: Fact) -> str:
    source = next(iter(memory.fact_sources(fact, 1)), None)
    return f"{source.path}:{source.line}" if source and source.path else "stated by you"


def link_label(link: Link, seen_from: str) -> str:
    """The link as it reads from one of its ends, by key."""
    if link.fact is None:
        return link.label
    label = link.label if link.current else f"{link.label}, formerly"
    return f"{label} →" if link.source_key == seen_from else f"{label} ←"


def _note(fact: Fact, today: dt.date) -> str:
    from memcli.graph.report import short_date

    notes = []
    if fact.ended and fact.kind == "plan":
        notes.append(f"{fact.status} {short_date(fact.ended, fact.ended_precision)}")
    elif fact.ended and (fact.start_known or fact.stopped or fact.status == "replaced"):
        notes.append(f"until {short_date(fact.ended, fact.ended_precision)}")
    elif fact.status == "planned" and fact.is_overdue(today):
        notes.append("no word since")
    elif fact.previous:
        notes.append(f"was {fact.previous}")
    if fact.disputed:
        notes.append("sources disagree: see mem review")
    return f" ({'; '.join(notes)})" if notes else ""


def _print_heading(entity: Entity, as_of: dt.date | None, known_at: dt.date | None) -> None:
    click.echo(style(entity.name, bold=True) + safe(f"  {entity.type}{moment(as_of, known_at)}"))
    details = {"Also": ", ".join(entity.aliases), "Spaces": ", ".join(entity.spaces), "Page": entity.page}
    for label, text in details.items():
        if text:
            click.echo(style(f"{label}: {text}", dim=True))


def _print_links(view: EntityView) -> None:
    grouped: dict[str, list[str]] = {}
    for link in view.links:
        other = link.target if link.source_key == view.entity.key else link.source
        grouped.setdefault(link_label(link, view.entity.key), []).append(other)
    if grouped:
        print_title("Links")
    for label, names in grouped.items():
        click.echo(wrap(safe(f"{label} {', '.join(names)}"), width(), "  ", "    "))


def _print_mentions(view: EntityView) -> None:
    from memcli.graph.report import short_date

    if view.mentions:
        print_title("Mentions")
    print_cited(
        [
            (f"  {short_date(seen.date, 'day'):>11}  {clip(one_line(seen.title), _WIDEST_TEXT)}", seen.path)
            for seen in view.mentions[:_MOST_MENTIONS]
        ]
    )
    if len(view.mentions) > _MOST_MENTIONS:
        click.echo(f"  and earlier ones, of {view.entity.conversations:,} in all (mem search finds them)")
