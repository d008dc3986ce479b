"""Zip, zstd and gzip. Members are streamed; their names never become paths on disk."""

from __future__ import annotations

import datetime as dt
import gzip
import io
import lzma
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import PurePosixPath
from typing import IO, Any, Literal

from memcli.errors import SourceError
from memcli.importers import limits, names
from memcli.importers.source import NotASource

Packing = Literal["zip", "zstd", "gzip"]

DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)
"""What reading a damaged archive raises, besides `OSError`."""

_BAD_HEADER = (ValueError, NotImplementedError, OverflowError, struct.error)
_SIGNATURES: dict[bytes, Packing] = {
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x1f\x8b\x08": "gzip",
}
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class Member:
    name: str
    modified: dt.datetime | None
    open: Callable[[], IO[bytes]]


def packing_of(head: bytes) -> Packing | None:
    return next((packing for signature, packing in _SIGNATURES.items() if head.startswith(signature)), None)


@contextmanager
def rewound(head: bytes, stream: IO[bytes], *, copy: bool) -> Iterator[tuple[IO[bytes], int]]:
    """The stream from its start, and its size. Seeking in a packed stream is slow, so that is copied."""
    if stream.seekable() and not copy:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        yield stream, size
        return
    with tempfile.TemporaryFile() as spool:
        spool.write(head)
        shutil.copyfileobj(stream, spool)
        size = spool.tell()
        spool.seek(0)
        yield spool, size


def members(
    packed: IO[bytes], allowance: limits.Allowance, pass_over: Callable[[str, str], None]
) -> Iterator[Member]:
    """The members worth opening. Their declared sizes, which `zipfile` enforces, are checked up front."""
    try:
        archive = zipfile.ZipFile(packed)
    except _BAD_HEADER as error:
        raise zipfile.BadZipFile(error) from error
    with archive:
        _check_listing(archive)
        wanted = []
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            path = PurePosixPath(info.filename.replace("\\", "/"))
            if info.filename.endswith("/") or _is_hidden(path):
                continue
            if cause := names.reason_to_skip(path):
                pass_over(str(path), cause)
            else:
                wanted.append((str(path), info))
        allowance.spend(sum(info.file_size for _, info in wanted))
        for name, info in wanted:
            yield Member(name, _modified(info), partial(_open, archive, info))


def unpacked(packed: IO[bytes], packing: Packing, allowance: limits.Allowance) -> IO[bytes]:
    if packing == "gzip":
        return io.BufferedReader(_Metered(gzip.GzipFile(fileobj=packed).read, allowance, ()))
    import zstandard

    reader = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True, closefd=False)
    return io.BufferedReader(_Metered(reader.read, allowance, (zstandard.ZstdError,)))


class _Metered(io.RawIOBase):
    """A stream that declares no size, charged to the allowance as it is read."""

    def __init__(
        self, read: Callable[[int], bytes], allowance: limits.Allowance, damage: tuple[type[Exception], ...]
    ) -> None:
        self._read = read
        self._allowance = allowance
        self._damage = damage

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
        except self._damage as error:
            raise EOFError(error) from error
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def _check_listing(archive: zipfile.ZipFile) -> None:
    listing = archive.infolist()
    if len(listing) > limits.ARCHIVE_MEMBERS:
        raise SourceError(f"holds more than {limits.ARCHIVE_MEMBERS:,} files. Unpack it and add the folder.")
    if any(info.filename in ("[Content_Types].xml", "mimetype") for info in listing):
        raise NotASource("an office document", "Save it as Markdown or plain text and add that.")
    if any(info.flag_bits & _ENCRYPTED for info in listing):
        raise SourceError("the archive is protected by a password. Unpack it and add the folder.")


def _is_hidden(path: PurePosixPath) -> bool:
    folders = pairwise(("", *path.parts[:-1]))
    return names.is_hidden(path.name) or any(names.is_machinery(name, parent) for parent, name in folders)


def _modified(info: zipfile.ZipInfo) -> dt.datetime | None:
    """Zips written without times carry the format's first day, in 1980."""
    try:
        return dt.datetime(*info.date_time) if info.date_time[0] > 1980 else None
    except ValueError:
        return None


def _open(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(info)
    except _BAD_HEADER as error:
        raise SourceError(f"cannot be unpacked ({error}). Unpack the archive and add the folder.") from error
