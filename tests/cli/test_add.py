import datetime as dt
import json
import os
import subprocess

import pytest

from memcli import MemError, Memory

SESSION = """\
---
title: Bikes
date: 2026-02-03
---

**User:** My bike is a Dawes.

**Assistant:** A fine tourer.
"""


def commits(vault):
    log = subprocess.run(["git", "-C", vault, "log", "--format=%B%x00"], capture_output=True, text=True)
    return log.stdout.split("\0")[:-1]


@pytest.fixture
def session(tmp_path):
    path = tmp_path / "session.md"
    path.write_text(SESSION)
    return path


def test_the_first_add_makes_the_vault_and_says_so(run, session, vault_path):
    result = run("add", session)
    assert f"Made a new vault in {vault_path}" in result.stderr
    assert "Added 1 conversation, 2 turns" in result.stdout
    assert len(commits(vault_path)) == 2
    assert not any(word in "".join(commits(vault_path)).lower() for word in ("dawes", "bikes"))


def test_again_changes_nothing_and_growth_updates_in_place(run, session, vault_path):
    [first] = json.loads(run("add", session, "--json").stdout)["items"]
    history = commits(vault_path)
    assert "1 unchanged" in run("add", session).stdout
    assert commits(vault_path) == history
    session.write_text(SESSION + "\n**User:** It needs a new chain.\n")
    assert "1 updated" in run("add", session).stdout
    [entry] = json.loads(run("list", "--json").stdout)
    assert (entry["path"], entry["turns"]) == (first["path"], 3)


def test_a_reused_file_name_is_another_conversation(memory, session):
    memory.add(session)
    session.write_text("**User:** How do I prune roses?\n\n**Assistant:** In spring.\n")
    memory.add(session)
    assert len(memory.conversations()) == 2


def test_bad_files_are_named_and_the_rest_go_on(run, session, tmp_path):
    bad = {"empty.md": b"", "blob.txt": b"\x00\x01\x02\xff" * 99, "odd.json": b'{"a": 1}'}
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    result = run("add", *(tmp_path / name for name in [*bad, "absent.md"]), session, status=1)
    assert all(name in result.stderr for name in [*bad, "absent.md"])
    assert "Added 1 conversation" in result.stdout


def test_a_missing_path_raises_and_makes_no_vault(run, vault_path, tmp_path):
    assert "does not exist" in run("add", tmp_path / "absent.md", status=1).stderr
    assert not vault_path.exists()
    with Memory.create(vault_path) as memory, pytest.raises(MemError, match="does not exist"):
        memory.add(tmp_path / "absent.md")


def test_a_dry_run_writes_nothing(run, session, vault_path):
    assert "Would add 1 conversation" in run("add", session, "--dry-run").stdout
    assert not vault_path.exists()


def test_text_and_standard_input(run):
    run("add", "--text", "The boiler was serviced.", "--date", "2025-05-06", "--title", "Boiler: [x] #1")
    run("add", "-", input=SESSION)
    listed = [(entry["date"], entry["title"]) for entry in json.loads(run("list", "--json").stdout)]
    assert listed == [("2025-05-06", "Boiler: [x] #1"), ("2026-02-03", "Bikes")]


def test_the_file_time_is_the_last_resort_and_is_announced(run, tmp_path):
    note = tmp_path / "note.md"
    note.write_text("The gutter leaks.\n")
    os.utime(note, (0, dt.datetime(2024, 7, 9, 12).timestamp()))
    assert "2024-07-09" in run("add", note).stderr
    assert run("list").stdout.startswith("2024-07-09")


def test_a_space_can_be_given_and_changed(memory, session):
    memory.add(session, space="Touring")
    assert [hit.title for hit in memory.search("Dawes", 1, space="touring")] == ["Bikes"]
    memory.add(session, space="Garage")
    assert (len(memory.entries(space="Touring")), len(memory.entries(space="Garage"))) == (0, 1)


def test_an_interrupted_import_keeps_what_was_read(memory):
    lines = (json.dumps({"messages": [{"role": "user", "content": f"Crate {n} is full."}]}) for n in range(6))
    data = "\n".join(lines).encode()

    def interrupt(doing, done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        memory.add(data=data, progress=interrupt)
    report = memory.add(data=data)
    assert (report.unchanged, report.added) == (4, 2)


def test_init_adopts_notes_where_they_lie(run, tmp_path):
    note = tmp_path / "notes" / "2026-01-04.md"
    note.parent.mkdir()
    note.write_bytes(b"\xef\xbb\xbf# Sunday\r\n\r\nI live in Ghent.\r\n")
    before = note.read_bytes()
    assert "indexed 1 note" in run("init", note.parent, "--owner", "Ada").stdout
    [hit] = json.loads(run("--vault", note.parent, "search", "Ghent", "--json").stdout)
    assert (hit["path"], hit["date"]) == ("2026-01-04.md", "2026-01-04")
    assert "Ghent" in run("--vault", note.parent, "profile").stdout
    assert note.read_bytes() == before
