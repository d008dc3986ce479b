"""Where the caches live: outside every vault, and safe to delete."""

from __future__ import annotations

import os
from pathlib import Path

from memcli.records import stable_id


def cache_dir() -> Path:
    if named := os.environ.get("MEM_CACHE_DIR"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("mem", appauthor=False)


def vault_cache_dir(vault_root: Path) -> Path:
    return cache_dir() / "vaults" / stable_id("v", vault_root.resolve(), length=16)
