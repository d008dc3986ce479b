"""Kills, crowds and failing disks, with real processes."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from memcli import Memory
from memcli.cache import vault_cache_dir
from memcli.vault import journal

ROOT = Path(__file__).parents[2]


def start(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process, status=0):
    output, errors = process.communicate(timeout=900)
    assert process.returncode == status and "Traceback" not in errors, errors
    return output + errors


@pytest.mark.parametrize("operation", ["add", "forget", "merge"])
def test_a_kill_at_every_write_step(operation):
    report = finish(start("benchmarks.crashes", "--every-step", "--keywords-only", "--operation", operation))
    kills, rolled_back, finished = (int(word) for word in report.split() if word.isdigit())
    assert kills > 15 and rolled_back and finished


def test_eight_writers_and_three_readers(home):
    writers = [start("memcli", "add", "--text", f"Parcel number {n} arrived today.") for n in range(8)]
    readers = [start("memcli", "search", "Perth") for _ in range(3)]
    assert all("Perth" in finish(reader) for reader in readers)
    for writer in writers:
        finish(writer)
    assert len(home.titles()) == 9 and home.git("log", "--format=%s").count("add: ") == 9
    home.assert_sound()


def test_a_reader_does_not_wait_for_a_writer(home):
    with home.memory._workspace.vault.transaction("add") as tx:
        tx.write("notes/half-done.md", "Words.\n")
        assert "Perth" in finish(start("memcli", "search", "Perth"))
    assert (home.path / "notes/half-done.md").exists()


def test_a_disk_with_no_room_for_a_long_note(home, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    before = home.files()
    (tmp_path / "long.md").write_text(f"User: Count.\nAssistant: {'one two three ' * 80_000}")
    assert "Free some space" in finish(
        start("memcli", "add", tmp_path / "long.md", preexec_fn=limit_files), 1
    )
    assert home.files() == before
    home.assert_sound()


def test_a_read_only_vault_can_be_searched(home):
    def lose_the_power_to_ignore_permissions():
        import ctypes

        if os.geteuid() == 0:
            drop_capability, override_permissions = 24, 1
            ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)

    def mem(*arguments):
        return start("memcli", *arguments, preexec_fn=lose_the_power_to_ignore_permissions)

    subprocess.run(["chmod", "-R", "a-w", home.path], check=True)
    try:
        assert "Perth" in finish(mem("search", "Perth"))
        assert "writable" in finish(mem("add", "--text", "A note."), 1)
    finally:
        subprocess.run(["chmod", "-R", "u+w", home.path], check=True)
    home.assert_sound()


def test_each_cache_file_truncated(vault_path):
    def answers():
        with Memory.open(vault_path) as memory:
            return memory.search("where do I live"), memory.entities()

    def cache_files():
        files = (
            file for file in vault_cache_dir(vault_path).rglob("*") if file.is_file() and file.stat().st_size
        )
        return sorted(files, key=lambda file: (file.suffix, len(file.parts), file.name))

    with Memory.create(vault_path) as memory:
        memory.add(text="I live in Perth. Morag Innes lives in Dundee.")
    expected = answers()
    assert expected[0] and len(cache_files()) >= 4
    for number in range(len(cache_files())):
        for share in (0.5, 0):
            file = cache_files()[number]
            os.truncate(file, int(file.stat().st_size * share))
            assert answers() == expected, file


def test_no_git_at_all(tmp_path, run, monkeypatch, keywords_only):
    monkeypatch.setenv("PATH", str(tmp_path))
    run("add", "--text", "I live in Perth.")
    assert "Perth" in run("search", "Perth").stdout
    assert "Not installed" in run("doctor").stdout
    assert all("needs git" in run(command, status=1).stderr for command in ("log", "undo", "sync"))


def test_a_page_saved_just_before_it_is_written_keeps_the_edit(home, monkeypatch):
    write_file = journal.write_file

    def save_in_editor_meanwhile(file, data, **options):
        if b'"name": "Morag Innes"' in data and b"Pagewright" in data and not home.shows("Just saved."):
            home.write_above_block("Morag Innes", "Just saved.")
        write_file(file, data, **options)

    monkeypatch.setattr(journal, "write_file", save_in_editor_meanwhile)
    home.add("Work", "Morag Innes works at Pagewright.")
    assert "Just saved." in home.page("Morag Innes").read_text()
    home.add("Later", "Nothing much.")
    assert all(words in home.page("Morag Innes").read_text() for words in ("Just saved.", "Pagewright"))
