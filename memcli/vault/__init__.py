"""The only code that touches the vault's files or git."""

from memcli.vault.admission import Admission, admit, reconcile, same_conversation
from memcli.vault.forgotten import FORGET, TITLE, Forgettings, Passage, apply_forgettings, forgetting
from memcli.vault.identity import identify
from memcli.vault.location import locate
from memcli.vault.names import SETTINGS, decision_path, facts_path, source_link
from memcli.vault.own_notes import SEEN
from memcli.vault.records import Conversations, Ignored, Page, Record, Unreadable
from memcli.vault.settings import FORMAT, Settings
from memcli.vault.transaction import Transaction
from memcli.vault.vault import Vault

__all__ = [
    "FORGET",
    "FORMAT",
    "SEEN",
    "SETTINGS",
    "TITLE",
    "Admission",
    "Conversations",
    "Forgettings",
    "Ignored",
    "Page",
    "Passage",
    "Record",
    "Settings",
    "Transaction",
    "Unreadable",
    "Vault",
    "admit",
    "apply_forgettings",
    "decision_path",
    "facts_path",
    "forgetting",
    "identify",
    "locate",
    "reconcile",
    "same_conversation",
    "source_link",
]
