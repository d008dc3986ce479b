"""Putting conversations and notes into the vault."""

from __future__ import annotations

import datetime as dt
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from memcli.api.base import Base
from memcli.records import Progress

if TYPE_CHECKING:
    from memcli.operations.add import AddReport

Source = str | os.PathLike[str]


class Adding(Base):
    def add(
        self,
        source: Source | Iterable[Source] = (),
        *,
        text: str | None = None,
        data: bytes | None = None,
        date: dt.date | None = None,
        title: str | None = None,
        space: str | None = None,
        day_order: Literal["dmy", "mdy"] | None = None,
        keep_secrets: bool = False,
        dry_run: bool = False,
        use_model: bool = True,
        progress: Progress | None = None,
    ) -> AddReport:
        """Adds files, folders or zips; a note or transcript given as `text`; or a file's bytes as `data`.

        What cannot be read is listed in the report's `problems`, and the rest is still added. Only a path
        that does not exist raises, before anything is written. With `use_model`, a language model, if one is
        in use, reads a single session at once; more are left for `enrich`.
        """
        from memcli.importers import ReadOptions
        from memcli.operations.add import add, read_sources

        workspace = self._fresh()
        sources = [source] if isinstance(source, str | os.PathLike) else source
        settings = workspace.vault.settings
        options = ReadOptions(date, title, day_order or settings.day_order, keep_secrets, settings.owner)
        found = read_sources(workspace, [Path(each).expanduser() for each in sources], text, data, options)
        report = add(workspace, found, space=space, dry_run=dry_run, progress=progress)
        if use_model and report.items and not dry_run:
            from memcli.operations.enrich import enrich_added

            ids = list(dict.fromkeys(item.id for item in report.items))
            report.enrichment = enrich_added(workspace, ids, report.run, progress)
        return report

    def reindex(self, *, facts: bool = False, progress: Progress | None = None) -> None:
        """Builds the cache again from the files. With `facts`, reads every conversation for facts instead."""
        if facts:
            self._fresh().extract_again(progress)
        else:
            self._workspace.index.rebuild(progress)
