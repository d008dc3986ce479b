"""Small vaults without models, since none of this depends on them."""

import itertools
import json
import subprocess

import pytest

from memcli import Memory
from memcli.vault import Vault


class Clone:
    """A vault, its `Memory`, and git as its user would run it."""

    _numbers = itertools.count()

    def __init__(self, path):
        self.path = path
        self.notices = []
        self.memory = Memory.open(path, notify=self.notices.append)

    def git(self, *arguments):
        return git(self.path, *arguments).decode().rstrip()

    def add(self, title, *words, date="2026-01-10", **fields):
        roles = itertools.cycle(["user", "assistant"])
        messages = [{"role": role, "content": text} for role, text in zip(roles, words, strict=False)]
        source = self.path.parent / f"source-{next(self._numbers)}.jsonl"
        source.write_text(json.dumps({"title": title, "date": date, "messages": messages, **fields}) + "\n")
        return self.memory.add(source)

    def path_of(self, title):
        return next(each.path for each in self.memory.conversations() if each.title == title)

    def page(self, name):
        return next((self.path / "entities").rglob(f"{name}.md"))

    def write_above_block(self, name, prose):
        page = self.page(name)
        page.write_text(page.read_text().replace("<!-- mem:begin", f"{prose}\n<!-- mem:begin"))

    def files(self):
        return {file.relative_to(self.path).as_posix(): file.read_text() for file in self.path.rglob("*.md")}

    def titles(self):
        return sorted(each.title for each in self.memory.conversations())

    def shows(self, word):
        return any(word.lower() in (path + text).lower() for path, text in self.files().items())

    def history_has(self, word):
        return history_has(self.path, word)

    def assert_sound(self):
        report = self.memory.doctor()
        assert [each.text for each in report.findings if each.level != "ok"] == []
        assert self.git("status", "--porcelain") == ""


class Remote:
    def __init__(self, path):
        self.path = path
        git(path.parent, "init", "--bare", path.name)

    def reaches(self, word):
        """Whether a fresh clone would get the word."""
        git(self.path, "gc", "--prune=now")
        return history_has(self.path, word)


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=Ada", "-c", "user.email=ada@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


def history_has(folder, word):
    return word.lower().encode() in git(folder, "cat-file", "--batch-all-objects", "--batch").lower()


@pytest.fixture
def open_clone():
    """Opens the vault at a path, or makes one there."""
    opened = []

    def open_clone(path):
        if not Vault.exists(path):
            vault = Vault.create(path, "Ada Okafor")
            with vault.transaction("init") as tx:
                tx.write("mem.yaml", vault.settings_with(embedder="none", reranker="none", reader="none"))
        opened.append(Clone(path))
        return opened[-1]

    yield open_clone
    for clone in opened:
        clone.memory.close()


@pytest.fixture
def home(open_clone, vault_path):
    clone = open_clone(vault_path)
    clone.add("Friends", "I live in Perth. Morag Innes lives in Dundee.", "Noted.")
    return clone


@pytest.fixture
def remote(home, tmp_path):
    remote = Remote(tmp_path / "remote.git")
    home.git("remote", "add", "origin", remote.path)
    home.memory.sync()
    return remote


@pytest.fixture
def laptop(remote, open_clone, tmp_path):
    git(tmp_path, "clone", remote.path, "laptop")
    return open_clone(tmp_path / "laptop")
