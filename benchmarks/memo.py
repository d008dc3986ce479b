"""Keeps the embedded models' outputs on disk, so that rescoring costs only what has changed.

An output depends on its tokens alone, so scores are the same with and without this. Timing
benchmarks must not install it.
"""

from __future__ import annotations

import hashlib
import sqlite3
import threading
from collections.abc import Sequence

import numpy as np

from memcli.cache import cache_dir
from memcli.models.encoder import Encoder, Floats, Tokens

_compute = Encoder.run


def install() -> None:
    cache_dir().mkdir(parents=True, exist_ok=True)
    db = sqlite3.connect(cache_dir() / "benchmark-memo.sqlite", timeout=120, check_same_thread=False)
    db.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
        "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, columns INTEGER, data BLOB)"
    )
    lock = threading.Lock()

    def run(encoder: Encoder, sequences: Sequence[Tokens]) -> list[Floats]:
        keys = [hashlib.md5(repr((encoder.name, *tokens)).encode()).digest() for tokens in sequences]
        with lock:
            rows = [db.execute("SELECT columns, data FROM outputs WHERE key=?", [k]).fetchone() for k in keys]
        missing = [number for number, row in enumerate(rows) if row is None]
        for number, output in zip(missing, _compute(encoder, [sequences[n] for n in missing]), strict=True):
            rows[number] = (output.shape[1] if output.ndim == 2 else 0, output.tobytes())
        if missing:
            with lock, db:
                db.executemany(
                    "INSERT OR IGNORE INTO outputs VALUES (?,?,?)", [(keys[n], *rows[n]) for n in missing]
                )
        return [np.frombuffer(data, np.float32).reshape((-1, width) if width else -1) for width, data in rows]

    Encoder.run = run
