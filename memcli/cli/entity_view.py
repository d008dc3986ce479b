"""Entities and their facts on the terminal."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from memcli.cli.output import plural, print_json, safe, style

if TYPE_CHECKING:
    from memcli.graph import Entity, EntityView, Fact, Link
    from memcli.memory import Memory

_MOST = 25
_MOST_MENTIONS = 10
_WIDEST_TEXT = 64


def show_entity(
    memory: Memory, name: str, as_of: dt.date | None, known_at: dt.date | None, as_json: bool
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
    for title, facts in sections.items():
        print_facts(memory, title, facts, today=as_of)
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


def last_day_wanted(since: dt.date | None, until: dt.date | None, as_of: dt.date | None) -> dt.date | None:
    """For a list of what happened, `--as-of` is one more way to say `--until`."""
    last = min(filter(None, (until, as_of)), default=None)
    if since and last and since > last:
        raise click.UsageError(f"The period begins on {since}, after it ends on {last}.")
    return last


def print_title(title: str) -> None:
    click.echo("\n" + style(title, bold=True))


def print_facts(
    memory: Memory,
    title: str | None,
    facts: Sequence[Fact],
    *,
    notes: bool = True,
    today: dt.date | None = None,
) -> None:
    """A line each: date, text, id and source."""
    from memcli.graph.report import short_date

    if title and facts:
        print_title(title)
    texts = [safe(fact.text + (_note(fact, today or dt.date.today()) if notes else "")) for fact in facts]
    width = min(max(map(len, texts), default=0), _WIDEST_TEXT)
    for fact, text in zip(facts, texts, strict=True):
        day = short_date(fact.date, fact.precision) if fact.start_known or not notes else ""
        source = next(iter(memory.fact_sources(fact, 1)), None)
        where = f"{source.path}:{source.line}" if source and source.path else "stated by you"
        click.echo(f"  {day:>11}  {text:<{width}}  " + style(f"{fact.id}  {where}", dim=True))


def link_label(link: Link, seen_from: str) -> str:
    """The link as it reads from one of its ends, by key."""
    if link.fact is None:
        return link.label
    label = link.label if link.current else f"{link.label}, formerly"
    return f"{label} →" if link.source_key == seen_from else f"← {label}"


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
        click.echo(safe(f"  {label} {', '.join(names)}"))


def _print_mentions(view: EntityView) -> None:
    from memcli.graph.report import short_date

    if view.mentions:
        print_title("Mentions")
    for seen in view.mentions[:_MOST_MENTIONS]:
        title = safe(" ".join(seen.title.split()))[:_WIDEST_TEXT]
        click.echo(f"  {short_date(seen.date, 'day'):>11}  {title}  " + style(seen.path, dim=True))
    if len(view.mentions) > _MOST_MENTIONS:
        click.echo(f"  and earlier ones, of {view.entity.conversations:,} in all (mem search finds them)")
