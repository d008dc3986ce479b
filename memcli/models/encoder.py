"""Runs a converted model on onnxruntime.

Each sequence runs alone, with the cores working on different sequences. Quantisation makes a batched
result depend on its neighbours; run alone, a text gives the same numbers whatever else is being read.
"""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from memcli.errors import ModelError

Floats = NDArray[np.float32]

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 8
# No token is this long, so more characters than this cannot matter to a sequence.
_CHARACTERS_PER_TOKEN = 12


class Tokens(NamedTuple):
    ids: list[int]
    segments: list[int]


@cache
def _workers() -> ThreadPoolExecutor:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor(min(cores or 1, _MOST_THREADS), thread_name_prefix="encoder")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.cache_clear)  # Threads do not survive a fork.


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    return list(map(work, items) if len(items) < 2 else _workers().map(work, items))


class Encoder:
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "about.json").read_bytes())
        self.name: str = about["name"]
        self.width: int = about["width"]
        self.longest: int = about["longest"]
        self._folder = folder
        self._tokenizer_lock = threading.Lock()
        self._session_lock = threading.Lock()
        self._tokenizer: Any = None
        self._session: Any = None
        self._words: NDArray[np.float16] = np.empty(0, np.float16)

    def warm(self) -> None:
        """A failure here is left for the first real use, which meets it again and reports it."""
        _workers().submit(self._load_session)
        _workers().submit(self._load_tokenizer)

    def tokenize(self, first: str, second: str | None = None, *, longest: int) -> Tokens:
        from tokenizers import Truncation

        longest = min(longest, self.longest)
        texts = [_clean(text[: longest * _CHARACTERS_PER_TOKEN]) for text in (first, second or "")]
        encoding = self._load_tokenizer().encode(
            texts[0] if second is None else tuple(texts),
            encode_special_tokens=True,
            padding=None,
            truncation=Truncation(max_length=longest),
        )
        return Tokens(list(encoding.ids), list(encoding.type_ids))

    def piece_ids(self, piece: str) -> list[int]:
        """The ids of a part of a text, without the tokens that open and close a sequence."""
        encoding = self._load_tokenizer().encode(
            _clean(piece), add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return list(encoding.ids)

    def run(self, sequences: Sequence[Tokens]) -> list[Floats]:
        return in_parallel(lambda tokens: self.outputs(tokens)[0], sequences)

    def outputs(self, tokens: Tokens) -> list[Floats]:
        """The model's result and, from an embedder, the state of each token halfway through its layers."""
        session = self._load_session()
        inputs = {
            "words": self._words[tokens.ids].astype(np.float32)[None],
            "positions": np.arange(len(tokens.ids), dtype=np.int64)[None],
            "segments": np.array([tokens.segments], np.int64),
        }
        return [output[0] for output in session.run(None, inputs)]

    def _load_tokenizer(self) -> Any:
        with self._tokenizer_lock:
            if self._tokenizer is None:
                from tokenizers import Tokenizer

                try:
                    self._tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json")).compile()
                except (OSError, ValueError) as error:
                    raise self._damaged(error) from error
            return self._tokenizer

    def _load_session(self) -> Any:
        with self._session_lock:
            if self._session is None:
                try:
                    self._words = np.asarray(np.load(self._folder / "words.npy", mmap_mode="r"))
                    self._session = open_session(self._folder / "model.onnx")
                except Exception as error:  # onnxruntime's errors share no base class of their own.
                    raise self._damaged(error) from error
            return self._session

    def _damaged(self, error: Exception) -> ModelError:
        return ModelError(
            f"The model in {self._folder} cannot be loaded ({error}). Delete that folder to get it again."
        )


def _clean(text: str) -> str:
    """Lone surrogates cannot cross into the tokenizer."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def open_session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import; the call below comes too late alone.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # Lengths vary, so a plan for one length is never used again.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # Built fused.
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
