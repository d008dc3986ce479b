"""The three embedded models. Each is loaded on first use, and is `None` if it cannot be had."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from memcli.errors import ModelError
from memcli.models.store import DEFAULTS, ModelStore, Task
from memcli.records import Notify

if TYPE_CHECKING:
    from memcli.models.embedder import Embedder
    from memcli.models.encoder import Encoder
    from memcli.models.reader import Reader
    from memcli.models.reranker import Reranker
    from memcli.models.spotter import Spotter

__all__ = ["Models", "Task"]

_WITHOUT: dict[Task, str] = {
    "embedder": "search uses keywords alone and fewer facts are found",
    "reranker": "results are ranked less well",
    "reader": "answers quote whole sentences",
}


class Models:
    def __init__(self, store: ModelStore, names: Mapping[Task, str | None], notify: Notify) -> None:
        self._store = store
        self._names = {task: names.get(task) or default for task, default in DEFAULTS.items()}
        self._notify = notify
        self._lock = threading.RLock()
        self._encoders: dict[Task, Encoder | None] = {}
        self._embedder: Embedder | None = None
        self._reranker: Reranker | None = None
        self._reader: Reader | None = None
        self._spotter: Spotter | None = None

    @classmethod
    def load(
        cls, cache_dir: Path, names: Mapping[Task, str | None] | None = None, notify: Notify | None = None
    ) -> Models:
        """`names` holds a Hugging Face name, a folder or `none` for each model that is not the default."""
        notify = notify or (lambda message: None)
        return cls(ModelStore(cache_dir / "models", notify), names or {}, notify)

    @property
    def folder(self) -> Path:
        """For anything else that is derived from the models and holds none of the user's words."""
        return self._store.folder

    @property
    def embedder(self) -> Embedder | None:
        from memcli.models.embedder import Embedder

        if self._embedder is None and (encoder := self._encoder("embedder")):
            self._embedder = Embedder(encoder)
        return self._embedder

    @property
    def spotter(self) -> Spotter | None:
        """It continues the default embedder's lower layers, so there is none with another embedder."""
        from memcli.models.spotter import Spotter

        if self._spotter is None and self._names["embedder"] == DEFAULTS["embedder"] and self.embedder:
            self._spotter = Spotter(self.embedder)
        return self._spotter

    @property
    def reranker(self) -> Reranker | None:
        from memcli.models.reranker import Reranker

        if self._reranker is None and (encoder := self._encoder("reranker")):
            self._reranker = Reranker(encoder)
        return self._reranker

    @property
    def reader(self) -> Reader | None:
        from memcli.models.reader import Reader

        if self._reader is None and (encoder := self._encoder("reader")):
            self._reader = Reader(encoder)
        return self._reader

    def name(self, task: Task) -> str:
        return self._names[task]

    def is_ready(self, task: Task) -> bool:
        """Whether the model is in the cache, whole. This never downloads."""
        return self._store.is_ready(self._names[task], task)

    def fetch(self) -> None:
        """Gets whatever is missing, so that no later command needs the network."""
        for task in DEFAULTS:
            self._encoder(task)

    def retry(self) -> None:
        """Like `fetch`, but tries again even what failed a moment ago."""
        with self._lock:
            self._store.forget_failures()
            self._encoders = {task: encoder for task, encoder in self._encoders.items() if encoder}
        self.fetch()

    def warm(self, *tasks: Task) -> None:
        """Starts loading models in the background, while the caller reads the index."""
        for task in tasks:
            if self.is_ready(task) and (encoder := self._encoder(task)):
                encoder.warm()

    def _encoder(self, task: Task) -> Encoder | None:
        from memcli.models.encoder import Encoder

        with self._lock:
            if task not in self._encoders:
                self._encoders[task] = None
                name = self._names[task]
                try:
                    if name.lower() != "none":
                        self._encoders[task] = Encoder(self._store.ensure(name, task))
                except ModelError as error:
                    self._notify(f"The {task} is missing, so {_WITHOUT[task]}. {error}")
            return self._encoders[task]
