"""Takes back the last operation."""

from __future__ import annotations

from collections.abc import Iterator

from memcli.errors import VaultError
from memcli.records import Decision, Extraction
from memcli.vault.commits import HAND_EDITS
from memcli.vault.history.objects import read_objects
from memcli.vault.history.operations import UNDOES_TRAILER, Operation, operations
from memcli.vault.history.text_merge import ConflictError, is_page, merge_lines, merge_page, users_part
from memcli.vault.journal import read_bytes
from memcli.vault.names import is_memory
from memcli.vault.parse import parse
from memcli.vault.records import Conversations
from memcli.vault.transaction import Transaction
from memcli.vault.vault import Vault

_BOOKKEEPING = frozenset({HAND_EDITS, "record", "sync", "undo", "init", "doctor", "reindex"})
_BATCH = 250


def last_operation(vault: Vault) -> Operation:
    """The newest that has not been undone. Hand edits and bookkeeping do not count."""
    if vault.commits.waiting():
        raise VaultError("The last operation is not committed yet, so it cannot be undone. Run `mem doctor`.")
    for limit in (20, None):
        history = operations(vault.git, limit)
        undone = {operation.undoes for operation in history}
        for operation in history:
            if operation.name == "purge":
                raise VaultError("A purge cannot be undone, and neither can what came before it.")
            if (
                operation.name not in _BOOKKEEPING
                and operation.id not in undone
                and _matters(vault, operation)
            ):
                if any(later.name == HAND_EDITS for later in history[: history.index(operation)]):
                    vault.notify("Edits made outside mem since then are not part of it, and stay.")
                return operation
    raise VaultError("There is nothing to undo.")


def revert(vault: Vault, transaction: Transaction, operation: Operation, *, force: bool = False) -> set[str]:
    """Restores the records and the user's text on pages. Returns the pages that need rendering."""
    transaction.trailers[UNDOES_TRAILER] = operation.id
    pages = set()
    for path, old, new in _versions(vault, operation):
        current = read_bytes(vault.root / path)
        page = is_page(old) or is_page(new)
        if page:
            pages.add(path)
            if users_part(old) == users_part(new):
                continue
        try:
            restored = (
                merge_page(vault.git, new, current, old) if page else _restore(vault, path, new, current, old)
            )
        except ConflictError:
            if not force:
                raise VaultError(
                    f"{path} has been edited since the last operation ({operation.name}), so nothing was "
                    "undone. `mem undo --force` goes ahead, and git keeps the edit."
                ) from None
            restored = users_part(old)
        if not transaction.write_bytes(path, restored, expect=current):
            raise VaultError(f"{path} was saved by another program just now. Run the command again.")
    return pages


def last_readable(vault: Vault, path: str) -> bytes | None:
    """The newest committed version of a damaged record that can still be read."""
    commits = (
        vault.git.optional("log", "--format=%H", "--", f":(literal){path}") if vault.git.usable else None
    )
    for _, data in read_objects(vault.git, (f"{commit}:{path}" for commit in (commits or "").split())):
        record = parse(path, data)
        if isinstance(record, Extraction | Decision) or (
            isinstance(record, Conversations) and not record.problem
        ):
            return data
    return None


def _matters(vault: Vault, operation: Operation) -> bool:
    """False for an operation that only rendered pages again."""
    if any(path.startswith(("conversations/", "facts/", "decisions/")) for path in operation.changes):
        return True
    return any(users_part(old) != users_part(new) for _, old, new in _versions(vault, operation))


def _versions(vault: Vault, operation: Operation) -> Iterator[tuple[str, bytes | None, bytes | None]]:
    changes = [(path, change) for path, change in operation.changes.items() if is_memory(path)]
    for first in range(0, len(changes), _BATCH):
        batch = changes[first : first + _BATCH]
        ids = [identity for _, change in batch for identity in (change.old, change.new) if identity]
        blobs = dict(read_objects(vault.git, ids))
        for path, change in batch:
            yield path, blobs.get(change.old or ""), blobs.get(change.new or "")


def _restore(
    vault: Vault, path: str, new: bytes | None, current: bytes | None, old: bytes | None
) -> bytes | None:
    if current == new or path.startswith("facts/"):
        return old
    if old is None and current is not None:
        raise ConflictError
    return None if current is None else merge_lines(vault.git, new, current, old)
