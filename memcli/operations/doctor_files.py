"""Reads every file of the vault afresh, and checks the records against one another."""

from __future__ import annotations

import re

from memcli.filenames import turn_heading
from memcli.index.update import supported
from memcli.operations.rerender import render_again
from memcli.operations.workspace import Workspace
from memcli.pages import render_pages, split_page
from memcli.records import Conversation, Extraction
from memcli.vault import FORGET, Conversations, Forgettings, Page, Transaction, Unreadable, facts_path
from memcli.vault.history.revert import last_readable

_LINK = re.compile(r"(?<!\\)\[\[([^\[\]|#]+)(?:#([^\[\]|]+))?[^\[\]]*\]\]")


class Inspection:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._forgettings = Forgettings(workspace.index.decisions(FORGET))
        self.unreadable: dict[str, str] = {}
        self.duplicates: list[tuple[str, str]] = []
        self.unmasked: list[Conversation] = []
        self.orphans: list[str] = []
        self.misquoted: dict[str, Conversation] = {}
        self.broken_links: list[tuple[str, str]] = []
        self.quotes = self.links = 0
        self._headings: dict[str, set[str]] = {}
        self._blocks: dict[str, str] = {}
        vault, index, graph = workspace.vault, workspace.index, workspace.graph
        paths = sorted(vault.scan())
        for path in paths:
            self._read(path)
        self.edited = [entry.path for entry in map(index.entry, index.unextracted()) if entry]
        self.outdated = [path for path, _ in render_pages(graph, index, graph.all_pages(), vault.read_text)]
        self._check_links(paths)

    def repair(self, transaction: Transaction) -> list[str]:
        workspace, fixed = self._workspace, []
        for path in self.unreadable:
            if data := last_readable(workspace.vault, path):
                transaction.write_bytes(path, data)
                fixed.append(f"Restored {path} from git, which keeps the damaged version too.")
            elif path.startswith("facts/"):
                transaction.delete(path)
                fixed.append(f"Replaced {path} by reading its conversation again.")
        for path, conversation in self.misquoted.items():
            transaction.put_extraction(conversation, workspace.read_facts(conversation))
            fixed.append(f"Replaced {path} by reading its conversation again.")
        for conversation in self.unmasked:
            if masked := self._forgettings.apply(conversation):
                transaction.put_conversation(masked)
            else:
                transaction.delete(conversation.path)
                transaction.delete(facts_path(conversation.id))
            fixed.append(f"Removed forgotten words from {conversation.path}.")
        # A conversation that cannot be read is not gone.
        for path in () if self.unreadable else self.orphans:
            transaction.delete(path)
            fixed.append(f"Deleted {path}, whose conversation is gone.")
        render_again(workspace, transaction, {*self.outdated, *(path for path, _ in self.broken_links)})
        return fixed + ([f"Rendered {len(self.outdated):,} page(s) again."] if self.outdated else [])

    def _read(self, path: str) -> None:
        match record := self._workspace.vault.read(path):
            case Unreadable(problem):
                self.unreadable[path] = problem
            case Conversations([conversation], problem) if not conversation.own:
                if problem:
                    self.unreadable[path] = problem
                self._check_conversation(conversation)
            case Extraction():
                self._check_quotes(path, record)
            case Page(text):
                self._blocks[path] = split_page(text).block

    def _check_conversation(self, conversation: Conversation) -> None:
        path = conversation.path
        self._headings[path] = {turn_heading(n, turn.speaker) for n, turn in enumerate(conversation.turns)}
        if self._forgettings.apply(conversation) != conversation:
            self.unmasked.append(conversation)
        elif (counted := self._workspace.index.path_of(conversation.id, "conversation")) and counted != path:
            self.duplicates.append((path, counted))

    def _check_quotes(self, path: str, extraction: Extraction) -> None:
        conversation = self._workspace.index.conversation(extraction.conversation)
        if conversation is None:
            self.orphans.append(path)
        elif conversation.digest() == extraction.digest:
            self.quotes += len(extraction.claims)
            if supported(extraction, conversation).claims != extraction.claims:
                self.misquoted[path] = conversation

    def _check_links(self, paths: list[str]) -> None:
        """Only those that `mem` wrote: a link to a note not yet written is the user's business."""
        targets = {name[:-3].casefold(): path for path in paths for name in (path.rpartition("/")[2], path)}
        waiting = {key.path for key in self._workspace.graph.stale_pages()} & set(self.outdated)
        for path, block in self._blocks.items():
            for name, heading in () if path in waiting else _LINK.findall(block):
                self.links += 1
                target = targets.get(name.casefold())
                if target is None or (heading and heading not in self._headings.get(target, {heading})):
                    self.broken_links.append((path, f"{name}#{heading}" if heading else name))
