"""The set of live segments: opening, adding, and choosing those that are due to be rewritten."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memcli.index.catalogue import CacheDamagedError, Catalogue
from memcli.models import Models

if TYPE_CHECKING:  # These bring NumPy, which listing and browsing never need.
    from memcli.index.corpus import Corpus
    from memcli.index.segment import Content, Segment

_MERGE_FACTOR = 8
# Larger segments are left alone: merging them would make one unlucky `add` slow, for little gain.
_LARGEST_MERGED = 1500


class Segments:
    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self._folder = folder
        self._catalogue = catalogue
        self._open: dict[str, Segment] = {}
        self._corpus: tuple[object, Corpus] | None = None

    def get(self, name: str) -> Segment:
        from memcli.index.segment import Segment

        return self._open.setdefault(name, Segment(self._folder / name))

    def corpus(self) -> Corpus:
        from memcli.index.corpus import Corpus

        rows = self._catalogue.db.execute(
            "SELECT name, key FROM segments LEFT JOIN dead ON segment = name ORDER BY name, key"
        ).fetchall()
        if self._corpus is None or self._corpus[0] != rows:
            dead: dict[str, list[int]] = {name: [] for name, _ in rows}
            for name, key in rows:
                if key is not None:
                    dead[name].append(key)
            for name in self._open.keys() - dead.keys():
                self._open.pop(name).close()
            self._corpus = rows, Corpus([(self.get(name), keys) for name, keys in dead.items()])
        return self._corpus[1]

    def add(self, contents: Sequence[Content], models: Models) -> None:
        from memcli.index.segment import Segment

        segment = Segment.write(self._folder, contents, models)
        name, db = segment.folder.name, self._catalogue.db
        files = [path for path in segment.folder.rglob("*") if path.is_file()]
        sizes = {path.relative_to(self._folder).as_posix(): path.stat().st_size for path in files}
        db.execute("INSERT INTO segments VALUES (?, ?, ?)", (name, len(segment.rows), json.dumps(sizes)))
        db.executemany(
            "UPDATE conversations SET segment = ? WHERE id = ?",
            [(name, content.conversation.id) for content in contents],
        )

    def due_for_merging(self) -> list[str]:
        """Several small segments of like size, so that no passage is rewritten more than a few times."""
        tiers: dict[int, list[str]] = {}
        small = self._catalogue.db.execute(
            "SELECT name, passages FROM segments WHERE passages < ?", (_LARGEST_MERGED,)
        )
        for name, passages in small:
            tiers.setdefault(int(math.log(max(passages / 24, 1), _MERGE_FACTOR)), []).append(name)
        return next((names for names in tiers.values() if len(names) >= _MERGE_FACTOR), [])

    def holding_dead_text(self) -> list[str]:
        return self._catalogue.column("SELECT DISTINCT segment FROM dead")

    def drop_unused(self) -> None:
        self._catalogue.db.execute(
            "DELETE FROM segments WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE segment = name)"
        )
        self._catalogue.db.execute("DELETE FROM dead WHERE segment NOT IN (SELECT name FROM segments)")

    def delete_unlisted(self) -> None:
        """Deletes the folders of dropped segments, and of those that a killed run never published."""
        listed = set(self._catalogue.column("SELECT name FROM segments"))
        for folder in self._folder.glob("*"):
            if folder.name not in listed:
                if opened := self._open.pop(folder.name, None):
                    opened.close()
                shutil.rmtree(folder, ignore_errors=True)

    def check_sizes(self) -> None:
        for sizes in self._catalogue.column("SELECT sizes FROM segments"):
            for name, size in json.loads(sizes).items():
                path = os.path.join(self._folder, name)
                if not os.path.isfile(path) or os.path.getsize(path) != size:
                    raise CacheDamagedError(f"{path} is missing or cut short")

    def close(self) -> None:
        for segment in self._open.values():
            segment.close()
        self._open, self._corpus = {}, None
