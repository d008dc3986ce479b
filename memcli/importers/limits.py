"""How much is read before a file is refused. All are far above real exports."""

from __future__ import annotations

from memcli.errors import SourceError

MB = 1024 * 1024
GB = 1024 * MB

FILE_BYTES = 16 * GB
TEXT_BYTES = 128 * MB
RECORD_CHARACTERS = 256 * MB
"""One element of a JSON array, or one line of JSON Lines; only this much is in memory at a time."""
BROKEN_LINES_IN_A_ROW = 200
FRONT_MATTER_CHARACTERS = 64 * 1024
ARCHIVE_DEPTH = 3
ARCHIVE_MEMBERS = 200_000
EXPANSION_RATIO = 200
FREE_EXPANSION_BYTES = 128 * MB
"""An archive may always expand to this much, whatever its ratio."""


class ExpansionError(SourceError):
    """An archive unpacks to far more than any real export does."""


def describe_size(size: int) -> str:
    return f"{size / GB:.3g} GB" if size >= GB else f"{size / MB:.0f} MB"


class Allowance:
    """The bytes that one archive, with all the archives inside it, may still expand to."""

    def __init__(self, packed: int) -> None:
        self._total = min(FILE_BYTES, max(FREE_EXPANSION_BYTES, packed * EXPANSION_RATIO))
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._total:
            raise ExpansionError(
                f"expands to more than {describe_size(self._total)}, the limit for an archive of its size. "
                "If it is a real export, unpack it and add the folder."
            )


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise SourceError(
            f"too large: {describe_size(size)}, and the limit is {describe_size(FILE_BYTES)}. Split it first."
        )
