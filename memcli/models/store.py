"""Gets a model once, from Hugging Face or a folder, and keeps it converted in the cache."""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Literal

from memcli.errors import ModelError
from memcli.records import Notify, stable_id

Task = Literal["embedder", "reranker", "reader"]

DEFAULTS: dict[Task, str] = {
    "embedder": "sentence-transformers/all-MiniLM-L6-v2",
    "reranker": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "reader": "deepset/tinyroberta-squad2",
}
_REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_POOLING_FILE = "1_Pooling/config.json"
_LAYOUT = 2
_SIZES_FILE = "sizes.json"
_RETRY_AFTER_SECONDS = 600
_FOLDER_HINT = "or set MEM_MODELS_DIR to a folder that holds the model (see docs/local-models.md)"


class ModelStore:
    def __init__(self, folder: Path, notify: Notify) -> None:
        self.folder = folder
        self._notify = notify
        self._unreachable = False

    def is_ready(self, name: str, task: Task) -> bool:
        folder = self._place(name, task)
        try:
            sizes = json.loads((folder / _SIZES_FILE).read_bytes())
            return all((folder / file).stat().st_size == size for file, size in sizes.items())
        except (OSError, ValueError):
            return False

    def ensure(self, name: str, task: Task) -> Path:
        """The folder of the converted model, which is fetched and converted if it is missing or damaged."""
        place = self._place(name, task)
        if self.is_ready(name, task):
            return place
        from filelock import FileLock

        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "fetch.lock"):
                if not self.is_ready(name, task):
                    self._install(name, task, place)
        except OSError as error:
            raise ModelError(
                f"Cannot write to {self.folder}: {error.strerror}. Free some space or set MEM_CACHE_DIR."
            ) from error
        return place

    def _place(self, name: str, task: Task) -> Path:
        readable = re.sub(r"[^\w.-]+", "-", name.rstrip("/\\").rsplit("/", 1)[-1])[:60]
        return self.folder / f"{readable}-{stable_id('m', name, _REVISIONS.get(name), task, _LAYOUT)}"

    def _install(self, name: str, task: Task, place: Path) -> None:
        for abandoned in self.folder.glob("partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix="partial-") as scratch:
            source = _local_copy(name) or self._download(name, task, Path(scratch, "download"))
            from memcli.models.convert import convert

            converted = Path(scratch, "converted")
            converted.mkdir()
            convert(source, converted, name, task)
            sizes = {file.name: file.stat().st_size for file in converted.iterdir()}
            (converted / _SIZES_FILE).write_text(json.dumps(sizes), encoding="utf-8")
            shutil.rmtree(place, ignore_errors=True)
            converted.rename(place)

    def _download(self, name: str, task: Task, target: Path) -> Path:
        if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(@[\w.-]+)?", name):
            raise ModelError(f"{name} is no folder and no Hugging Face name. Correct `{task}` in mem.yaml.")
        # Without this note, every command on a machine that is offline would wait for the hub again.
        failure = self.folder / f"failed-{stable_id('f', name, _hub_settings())}"
        failed_lately = failure.exists() and time.time() - failure.stat().st_mtime < _RETRY_AFTER_SECONDS
        advice = f"Run `mem doctor --fix` when you are online, {_FOLDER_HINT}."
        if failed_lately or self._unreachable:
            raise ModelError(f"{name} could not be downloaded. {advice}")
        self._notify(f"Downloading the {task}, {name}. This happens once.")
        try:
            _download_files(name, task, target)
        except Exception as error:  # The hub's client raises its own errors, its HTTP library's and OSError.
            failure.touch()
            self._unreachable = getattr(error, "response", None) is None
            cause = str(error).strip().split("\n")[0][:120]
            raise ModelError(f"{name} could not be downloaded ({cause}). {advice}") from error
        return target

    def forget_failures(self) -> None:
        self._unreachable = False
        for failure in self.folder.glob("failed-*"):
            failure.unlink(missing_ok=True)


def _hub_settings() -> tuple[str | None, ...]:
    return tuple(os.environ.get(name) for name in ("HF_ENDPOINT", "HF_HUB_OFFLINE", "HTTPS_PROXY"))


def _local_copy(name: str) -> Path | None:
    """The folder that `name` is, or the model's folder under MEM_MODELS_DIR."""
    candidates = [Path(name).expanduser()] if name.startswith(("~", ".")) or os.path.isabs(name) else []
    if root := os.environ.get("MEM_MODELS_DIR"):
        candidates += [Path(root).expanduser() / part for part in (name, name.rsplit("/", 1)[-1])]
    for folder in candidates:
        if folder.is_dir():
            if missing := [file for file in _FILES if not (folder / file).is_file()]:
                raise ModelError(f"{folder} lacks {' and '.join(missing)}. Copy the whole model there.")
            return folder
    return None


def _download_files(name: str, task: Task, target: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    repository, _, revision = name.partition("@")
    pinned = revision or _REVISIONS.get(repository)
    for file in _FILES:
        hf_hub_download(repository, file, revision=pinned, local_dir=target)
    if task == "embedder":
        try:
            hf_hub_download(repository, _POOLING_FILE, revision=pinned, local_dir=target)
        except EntryNotFoundError:
            return  # Mean pooling is the usual kind, and the default.
