"""Adding a file behind the screens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memcli.tui.dialogs.add_file import AddFileForm
from memcli.tui.text import one_line, plural

if TYPE_CHECKING:
    from memcli.operations.add import AddReport
    from memcli.tui.app import MemApp

_PROBLEMS_SHOWN = 4


async def add_file(app: MemApp) -> None:
    form = AddFileForm([space.name for space in await app.session.browser(lambda memory: memory.spaces())])
    if not await app.push_screen_wait(form):
        return
    path, space, lane = form.path, form.values["space"] or None, app.session.writer
    with app.busy(f"Adding {one_line(path.name)}…", stoppable=True) as reword:

        def progress(doing: str, done: int, total: int | None) -> None:
            lane.stop_if_cancelled()
            reword(f"{doing}: {done:,}" + (f" of {total:,}" if total else ""))

        report = await lane(lambda memory: memory.add(path, space=space, progress=progress))
    app.wrote(_counts(report))
    for messages in (report.problems, report.notices):
        if messages:
            more = [f"… and {len(messages) - _PROBLEMS_SHOWN:,} more."] * (len(messages) > _PROBLEMS_SHOWN)
            app.notify("\n".join([*messages[:_PROBLEMS_SHOWN], *more]), severity="warning", timeout=15)


def _counts(report: AddReport) -> str:
    others = (
        (report.updated, f"{report.updated:,} updated"),
        (report.unchanged, f"{report.unchanged:,} unchanged"),
        (report.forgotten, f"{report.forgotten:,} left out as forgotten"),
        (report.facts, plural(report.facts, "fact")),
        (report.masked, f"{plural(report.masked, 'secret')} masked"),
        (len(report.problems), f"{len(report.problems):,} not read"),
    )
    return ", ".join([f"Added {plural(report.added, 'conversation')}", *(w for n, w in others if n)]) + "."
