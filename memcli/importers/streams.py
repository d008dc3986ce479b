"""One file's bytes to results: unpacks archives, tells JSON from text, and turns failures into problems."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import IO

from memcli.errors import SourceError
from memcli.importers import archives, limits, names
from memcli.importers.decoding import BinaryFile, decoder_for, without_surrogates
from memcli.importers.finishing import finish
from memcli.importers.json_stream import looks_like_json
from memcli.importers.results import Found, ReadOptions
from memcli.importers.source import Draft, NotASource, Source

Opener = Callable[[], IO[bytes]]

_CHUNK = 256 * 1024
_NAMES_SHOWN = 8


class Reading:
    """The reading of one thing that the user named. It keeps the tally of files passed over."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._passed_over: dict[str, list[str]] = defaultdict(list)

    def alone(self, opener: Opener, source: Source) -> Iterator[Found]:
        yield from self.file(opener, source)
        yield from self.summary(source.label)

    def file(
        self, opener: Opener, source: Source, allowance: limits.Allowance | None = None, depth: int = 0
    ) -> Iterator[Found]:
        source.label = without_surrogates(source.label)
        try:
            with opener() as stream:
                yield from self._stream(stream, source, allowance, depth)
        except (SourceError, OSError, *archives.DAMAGE) as error:
            if depth and isinstance(error, limits.ExpansionError):
                raise
            if cause := _routine_cause(error, source):
                self.pass_over(source.name, cause)
            else:
                yield Found(source.label, problem=_describe(error))

    def pass_over(self, name: str, cause: str) -> None:
        self._passed_over[cause].append(without_surrogates(PurePosixPath(name).name))

    def summary(self, label: str) -> Iterator[Found]:
        notices = []
        for cause, files in self._passed_over.items():
            more = f" and {len(files) - _NAMES_SHOWN:,} more" if len(files) > _NAMES_SHOWN else ""
            count = "1 file" if len(files) == 1 else f"{len(files):,} files"
            notices.append(f"skipped {count} ({cause}): {', '.join(files[:_NAMES_SHOWN])}{more}")
        if notices:
            yield Found(label, notices=notices, skipped=sum(map(len, self._passed_over.values())))

    def _stream(
        self, stream: IO[bytes], source: Source, allowance: limits.Allowance | None, depth: int
    ) -> Iterator[Found]:
        head = stream.read(_CHUNK)
        packing = archives.packing_of(head)
        if packing is None:
            yield from self._content(head, stream, source)
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise SourceError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep. Unpack it first.")
        with archives.rewound(head, stream, copy=depth > 0) as (packed, size):
            allowance = allowance or limits.Allowance(size)
            if packing == "zip":
                yield from self._zip(packed, source, allowance, depth + 1)
            else:
                inner = replace(source, name=re.sub(r"\.(?:zst|gz)$", "", source.name))
                yield from self._stream(
                    archives.unpacked(packed, packing, allowance), inner, allowance, depth + 1
                )

    def _zip(
        self, packed: IO[bytes], source: Source, allowance: limits.Allowance, depth: int
    ) -> Iterator[Found]:
        empty = True
        for member in archives.members(packed, allowance, self.pass_over):
            # iOS names every WhatsApp chat _chat.txt; only the zip's own name says whose it is.
            name = f"{source.stem}.txt" if member.name == "_chat.txt" else member.name
            label = f"{source.label}/{member.name}"
            inner = Source(label, name, member.modified or source.modified, source.day_order, in_batch=True)
            for found in self.file(member.open, inner, allowance, depth):
                empty = False
                yield found
        if empty:
            raise NotASource("no chats or notes in the archive", "Check that it is the export itself.")

    def _content(self, head: bytes, stream: IO[bytes], source: Source) -> Iterator[Found]:
        decoder = decoder_for(head)
        opening = decoder.decode(head, final=len(head) < _CHUNK).lstrip("\ufeff")
        if not opening.strip() and len(head) < _CHUNK:
            raise NotASource("the file is empty", "There is nothing to add.")
        chunks = chain([opening], map(decoder.decode, iter(partial(stream.read, _CHUNK), b"")))
        for item in _parse(opening, chunks, source):
            yield finish(item, source, self._options) if isinstance(item, Draft) else item


def _parse(opening: str, chunks: Iterator[str], source: Source) -> Iterator[Draft | Found]:
    if looks_like_json(opening, source.suffix):
        from memcli.importers.json_formats import read_json

        return read_json(chunks, source)
    from memcli.importers.texts import read_text

    return iter(read_text(_whole(chunks), source))


def _whole(chunks: Iterator[str]) -> str:
    pieces, size = [], 0
    for chunk in chunks:
        pieces.append(chunk)
        size += len(chunk)
        if size > limits.TEXT_BYTES:
            limit = limits.describe_size(limits.TEXT_BYTES)
            raise SourceError(f"too large: the limit for a text file is {limit}. Split it first.")
    return "".join(pieces)


def _routine_cause(error: BaseException, source: Source) -> str:
    """Why a file met in a folder or archive can be passed over without counting as a failure."""
    if not source.in_batch:
        return ""
    if isinstance(error, NotASource):
        return error.cause
    if isinstance(error, BinaryFile) and source.suffix not in names.SOURCE_SUFFIXES - {""}:
        return "media or other binary file"
    return names.SIDE_FILE if isinstance(error, SourceError) and names.is_side_file(source.name) else ""


def _describe(error: BaseException) -> str:
    if isinstance(error, SourceError):
        return str(error)
    if isinstance(error, FileNotFoundError):
        return "no such file or folder. Check the path."
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read ({error.strerror}). Check the file and its permissions."
    return f"the archive is damaged or incomplete ({error}). Download it again."
