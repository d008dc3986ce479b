"""Where the vault is, and where the template for a new one is."""

from __future__ import annotations

import os
from pathlib import Path

from memcli.errors import VaultError
from memcli.vault.names import SETTINGS


def locate(explicit: Path | None = None) -> Path:
    """The path given, else `MEM_VAULT`, else a vault around the working directory, else `~/mem`."""
    if named := explicit or os.environ.get("MEM_VAULT"):
        return absolute(named)
    try:
        here = Path.cwd()
    except OSError:
        return Path.home() / "mem"
    around = (
        folder for folder in (here, *here.parents) if is_vault(folder) and folder.name != "vault_template"
    )
    return next(around, Path.home() / "mem")


def absolute(path: Path | str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def is_vault(folder: Path) -> bool:
    return os.path.isfile(folder / SETTINGS)


def template_files() -> dict[str, bytes]:
    """A wheel holds the template inside the package, a checkout beside it."""
    package = Path(__file__).resolve().parent.parent
    for folder in (package / "vault_template", package.parent / "vault_template"):
        if is_vault(folder):
            files = sorted(file for file in folder.rglob("*") if file.is_file())
            return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
    raise VaultError(f"The vault template is missing from {package}. Install mem again.")
