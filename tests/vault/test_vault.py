"""Making a vault, reading it, and transactions, in all sorts of git set-ups."""

import datetime as dt
import errno
import os
import subprocess
from dataclasses import replace

import pytest

from memcli.errors import VaultError
from memcli.records import Conversation, Turn
from memcli.vault import Ignored, Page, Vault, identify, locate

CHAT = identify(Conversation("", "Moving to Oslo", dt.date(2026, 3, 18), [Turn("user", "I moved to Oslo.")]))


def git(folder, *arguments):
    identity = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org", "-c", "core.quotePath=false"]
    command = ["git", "-C", str(folder), *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.rstrip()


def last_files(vault, revision="HEAD"):
    return git(vault.root, "show", "--name-only", "--format=", revision).splitlines()


def add(vault, name="notes/a.md"):
    with vault.transaction("add") as tx:
        tx.write(name, "words\n")


@pytest.fixture
def notices():
    return []


@pytest.fixture
def vault(vault_path, notices):
    return Vault.create(vault_path, "Ada: Okafor", notices.append)


def test_a_new_vault_is_private_committed_and_empty(vault):
    assert vault.root.stat().st_mode & 0o777 == 0o700
    assert git(vault.root, "status", "--porcelain") == ""
    assert (vault.settings.owner, vault.settings.format) == ("Ada: Okafor", 1)
    assert [vault.read(path) for path in vault.scan()] == [Ignored()]
    with pytest.raises(VaultError, match="already a vault"):
        Vault.create(vault.root)


def test_a_newer_format_is_refused(vault):
    (vault.root / "mem.yaml").write_text("format: 2\n")
    with pytest.raises(VaultError, match="Upgrade mem"):
        Vault.open(vault.root)


def test_changing_a_setting_keeps_comments(vault):
    (vault.root / "mem.yaml").write_text(vault.settings_with(model="qwen3:4b", owner=None))
    assert (vault.settings.model, vault.settings.owner) == ("qwen3:4b", None)
    assert "# Settings of this vault" in vault.read_text("mem.yaml")


def test_the_order_in_which_a_vault_is_looked_for(vault, tmp_path, monkeypatch):
    assert (locate(tmp_path), locate()) == (tmp_path.resolve(), vault.root)
    monkeypatch.delenv("MEM_VAULT")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(vault.root / "notes")
    assert locate() == vault.root
    monkeypatch.chdir(tmp_path)
    assert locate() == tmp_path / "mem"


def test_an_existing_repository_keeps_every_byte_and_its_staged_work(tmp_path):
    files = {".gitignore": b"*.log\r\n", "About this vault.md": b"mine", "a.md": b"\xef\xbb\xbfcaf\xe9\r\n"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    git(tmp_path, "init")
    git(tmp_path, "add", "a.md")
    vault = Vault.create(tmp_path)
    assert last_files(vault) == ["mem.yaml"]
    add(vault, "notes/p[1] é.md")
    assert last_files(vault) == ["notes/p[1] é.md"]
    assert git(tmp_path, "diff", "--cached", "--name-only") == "a.md"
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


def test_what_counts_as_an_own_note(vault):
    for path in ("entities/mine.md", "conversations/mine.md", ".obsidian/x.md", ".trash/x.md"):
        (vault.root / path).parent.mkdir(exist_ok=True)
        (vault.root / path).write_text("Some words.\n")
    (vault.root / "entities/Tom.md").write_text("<!-- mem:begin -->\n<!-- mem:end -->\n")
    assert not [path for path in vault.scan() if path.startswith(".")]
    assert isinstance(vault.read("entities/Tom.md"), Page)
    for path in ("entities/mine.md", "conversations/mine.md"):
        (note,) = vault.read(path).conversations
        assert note.own and note.id and note.turns[0].id
        with pytest.raises(VaultError, match="never rewrites"), vault.transaction("add") as tx:
            tx.put_conversation(note)


def test_an_undated_note_keeps_the_day_it_was_first_seen(vault):
    note = vault.root / "idea.md"
    note.write_text("An idea.\n")
    os.utime(note, (dt.datetime(2025, 5, 5, 12).timestamp(),) * 2)
    with vault.transaction("record") as tx:
        tx.record_first_seen(vault.read("idea.md").conversations)
    note.write_text("An idea, improved.\n")
    assert Vault.open(vault.root).read("idea.md").conversations[0].date == dt.date(2025, 5, 5)


def test_an_operation_is_one_commit_without_memories_and_hand_edits_another(vault):
    (vault.root / "diary.md").write_text("Dear diary\n")
    with vault.transaction("add") as tx:
        stored = tx.put_conversation(CHAT)
    assert (last_files(vault), last_files(vault, "HEAD~")) == ([stored.path], ["diary.md"])
    assert not any(word in git(vault.root, "log").lower() for word in ("oslo", "diary"))


def test_a_taken_file_name_is_left_alone_and_a_masked_title_moves_the_file(vault):
    with vault.transaction("add") as tx:
        first = tx.put_conversation(CHAT)
        second = tx.put_conversation(replace(CHAT, id=CHAT.id[:5] + "other"))
        tx.put_conversation(replace(first, title="Moving to ░░░░"))
    assert [path for path in vault.scan() if "oslo" in path] == [second.path]


def test_an_error_rolls_everything_back_but_what_the_user_saved_meanwhile(vault):
    add(vault)
    with pytest.raises(KeyboardInterrupt), vault.transaction("add") as tx:
        tx.delete("notes/a.md")
        tx.write("notes/new.md", "new")
        tx.write("notes/b.md", "ours")
        (vault.root / "notes/b.md").write_text("theirs")
        raise KeyboardInterrupt
    assert [vault.read_text(f"notes/{name}.md") for name in ("a", "new", "b")] == ["words\n", None, "theirs"]


def test_a_write_gives_way_to_an_unexpected_edit(vault):
    add(vault)
    with vault.transaction("add") as tx:
        assert not tx.write("notes/a.md", "new", expect="what was read")
        assert not tx.write("notes/a.md", "new", expect=None)
    assert vault.read_text("notes/a.md") == "words\n"


@pytest.mark.parametrize("path", ["../out.md", "/out.md", ".git/config", "notes/../../out.md"])
def test_nothing_is_written_outside(vault, path):
    with pytest.raises(VaultError, match="inside the vault"):
        add(vault, path)


@pytest.mark.parametrize(("code", "advice"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "writable")])
def test_a_disk_that_fails_midway_loses_nothing(vault, monkeypatch, code, advice):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    add(vault)
    with pytest.raises(VaultError, match=advice), vault.transaction("add") as tx:
        tx.write("notes/a.md", "changed")
        monkeypatch.setattr(os, "fsync", fail)
        tx.write("notes/b.md", "new")
    assert (vault.read_text("notes/a.md"), vault.read_text("notes/b.md")) == ("words\n", None)


def test_a_held_index_lock_is_left_alone_and_the_commit_is_made_later(vault, notices):
    lock = vault.root / ".git/index.lock"
    lock.touch()
    add(vault)
    assert lock.exists() and "not yet committed" in notices[0] and vault.read_text("notes/a.md")
    lock.unlink()
    vault.recover_if_idle()
    assert git(vault.root, "log", "-1", "--format=%s") == "add: 1 note"


def test_the_lock_of_our_own_dead_git_is_removed(vault):
    (vault.state / "git-running").touch()
    (vault.root / ".git/index.lock").touch()
    add(vault)
    assert last_files(vault) == ["notes/a.md"]


def test_no_identity_hooks_signing_and_line_ending_settings_do_not_matter(tmp_path, vault_path, monkeypatch):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    for name in ("pre-commit", "prepare-commit-msg", "post-commit", "reference-transaction"):
        (hooks / name).write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\nexit 1\n")
        (hooks / name).chmod(0o755)
    (tmp_path / "config").write_text(
        f"[core]\nhooksPath={hooks}\nautocrlf=true\nsafecrlf=true\n[commit]\ngpgSign=true\n"
        "[gpg]\nprogram=false\n[user]\nuseConfigOnly=true\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for variable in [name for name in os.environ if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))]:
        monkeypatch.delenv(variable)
    vault = Vault.create(vault_path)
    add(vault)
    assert git(vault.root, "log", "--format=%an %s") == "mem add: 1 note\nmem init: a new vault"
    assert not (tmp_path / "ran").exists()


def test_a_vault_inside_another_repository_has_its_own(tmp_path, monkeypatch):
    git(tmp_path, "init")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(tmp_path / ".git"))
        vault = Vault.create(tmp_path / "inner")
        add(vault)
    assert last_files(vault) == ["notes/a.md"]
    assert git(tmp_path, "rev-list", "--all") == git(tmp_path, "ls-files") == ""


def test_files_that_the_user_has_git_ignore_stay_out_of_it(vault, notices):
    (vault.root / ".gitignore").write_text("notes/\n")
    add(vault)
    assert "notes/a.md" in notices[0] and "notes/a.md" not in git(vault.root, "ls-files")


def test_without_git(vault_path, notices, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        vault = Vault.create(vault_path, notify=notices.append)
        add(vault)
    assert len(notices) == 1 and "git is not installed" in notices[0]
    vault.start_history()
    assert "notes/a.md" in last_files(vault)
