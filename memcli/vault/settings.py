"""`mem.yaml`: the format version, the owner and the settings."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

from memcli.errors import VaultError
from memcli.vault import header

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Settings:
    """`None` stands for the default."""

    format: int = FORMAT
    owner: str | None = None
    model: str | None = None
    day_order: Literal["dmy", "mdy"] | None = None
    allow_remote_host: bool = False
    embedder: str | None = None
    reranker: str | None = None
    reader: str | None = None


def read_settings(file: Path, text: str) -> Settings:
    try:
        fields = header.load(text.removeprefix("\ufeff"))
    except ValueError as error:
        raise VaultError(f"{file} cannot be read: {error}. Correct it in an editor.") from error

    def value(key: str) -> str | None:
        found = header.text_of(fields, key)
        return None if found in ("null", "~") else found

    version = value("format") or ""
    if not version.isdecimal():
        raise VaultError(
            f"{file} has no format version. If it is a vault's, add the line `format: {FORMAT}`."
        )
    if int(version) > FORMAT:
        raise VaultError(
            f"{file.parent} has format {version}, newer than the format {FORMAT} that this version of mem "
            "reads. Upgrade mem; the vault was not touched."
        )
    day_order = (value("day_order") or "").lower() or None
    if day_order not in (None, "dmy", "mdy"):
        raise VaultError(f"{file}: `day_order` is {day_order!r}. Set it to dmy or mdy.")
    return Settings(
        format=int(version),
        owner=value("owner"),
        model=value("model"),
        day_order=cast(Literal["dmy", "mdy"] | None, day_order),
        allow_remote_host=(value("allow_remote_host") or "").lower() in ("true", "yes", "on"),
        embedder=value("embedder"),
        reranker=value("reranker"),
        reader=value("reader"),
    )
