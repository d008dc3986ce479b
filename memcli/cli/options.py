"""What commands share: opening the vault, and the options that mean the same everywhere."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from memcli.cli.output import notice
from memcli.errors import MemError

if TYPE_CHECKING:
    from memcli.memory import Memory
    from memcli.records import Period


def vault_path() -> Path:
    from memcli.memory import Memory

    return Memory.locate(click.get_current_context().find_root().params.get("vault"))


def open_memory() -> Memory:
    """The vault that this command was pointed at; it is closed when the command ends."""
    from memcli.memory import Memory

    return click.get_current_context().with_resource(Memory.open(vault_path(), notify=notice))


def open_or_make_memory(dry_run: bool = False) -> Memory:
    """Like `open_memory`, but makes the vault if there is none. A dry run gets a throwaway one."""
    import tempfile

    from memcli.memory import Memory

    context, path = click.get_current_context(), vault_path()
    if Memory.exists(path):
        return open_memory()
    if dry_run:
        path = Path(context.with_resource(tempfile.TemporaryDirectory()))
    elif path.is_dir() and any(not child.name.startswith(".") for child in path.iterdir()):
        return open_memory()  # Its error points to `mem init`: a folder is never adopted by accident.
    try:
        memory = context.with_resource(Memory.create(path, notify=notice))
    except MemError:
        if Memory.exists(path):  # Another command made it at the same moment.
            return open_memory()
        raise
    if not dry_run:
        notice(f"Made a new vault in {memory.path}.")
    return memory


def say_if_empty(memory: Memory) -> bool:
    """For a command that found nothing: an empty vault is the likeliest reason, and has a next step."""
    if empty := not memory.entries():
        notice("The vault is empty. Begin with `mem add FILE`.")
    return empty


def last_day_wanted(
    since: dt.date | None, until: dt.date | None, as_of: dt.date | None = None
) -> dt.date | None:
    """For a list of what happened, `--as-of` is one more way to say `--until`."""
    last = min(filter(None, (until, as_of)), default=None)
    if since and last and since > last:
        raise click.UsageError(f"The period begins on {since}, after it ends on {last}.")
    return last


class IsoDay(click.ParamType[dt.date]):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> dt.date:
        try:
            return value if isinstance(value, dt.date) else dt.date.fromisoformat(value)
        except ValueError:
            self.fail(f"{value!r} is not a date of the form YYYY-MM-DD.", param, ctx)


class DayOfPeriod(click.ParamType[dt.date]):
    """A date phrase, such as "January" or "last week", as the first or the last day that it covers."""

    name = "DATE"

    def __init__(self, *, last: bool) -> None:
        self._last = last

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> dt.date:
        from memcli.dates import parse_period

        if isinstance(value, dt.date):
            return value
        today = ctx.params.get("today") if ctx else None
        today = today if isinstance(today, dt.date) else dt.date.today()
        try:
            period: Period = parse_period(value, today)
        except MemError as error:
            self.fail(str(error), param, ctx)
        days = (period.end, period.start) if self._last else (period.start, period.end)
        return days[0] or days[1] or today


FIRST_DAY, LAST_DAY = DayOfPeriod(last=False), DayOfPeriod(last=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
# Eager, because the other dates are read against it.
today_option = click.option(
    "--today", type=IsoDay(), is_eager=True, help="Read relative dates from this day."
)
since_option = click.option(
    "--since", type=FIRST_DAY, help='From this date on: 2026-01-15, "January", "last week".'
)
until_option = click.option("--until", type=LAST_DAY, help="Up to and including this date.")
as_of_option = click.option("--as-of", type=LAST_DAY, help="Show what was true on this date.")
known_at_option = click.option("--known-at", type=LAST_DAY, help="Show what the vault knew on this date.")


def complete_entity(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    """For `shell_complete=` of an argument that names an entity."""
    return _complete(ctx, param, incomplete, lambda memory: [entity.name for entity in memory.entities()])


def complete_space(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    return _complete(ctx, param, incomplete, lambda memory: [space.name for space in memory.spaces()])


def _complete(
    ctx: click.Context, param: click.Parameter, incomplete: str, names_in: Callable[[Memory], list[str]]
) -> list[CompletionItem]:
    from memcli.memory import Memory

    try:
        with Memory.open(ctx.find_root().params.get("vault"), notify=lambda message: None) as memory:
            names = names_in(memory)
    except (MemError, OSError):
        return []
    # Where a name may be typed without quotes, its first words can be on the line already.
    earlier = ctx.params.get(param.name or "") if param.nargs == -1 else None
    typed = "".join(f"{word} " for word in earlier or ())
    wanted = (typed + incomplete).casefold()
    return [CompletionItem(name[len(typed) :]) for name in names if name.casefold().startswith(wanted)]


space_option = click.option(
    "--space", metavar="NAME", help="Only this area of life.", shell_complete=complete_space
)
