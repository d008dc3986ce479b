import threading

import pytest

from memcli.errors import VaultError
from memcli.operations import watch
from memcli.operations.add import AddReport

SESSION = "---\ndate: 2026-03-01\n---\n**User:** Is it ripe?\n\n**Assistant:** Not yet.\n"


def test_a_file_is_due_once_it_has_settled_and_again_when_it_changes(tmp_path):
    watcher = watch.Watcher([tmp_path], tmp_path / "vault", settle=2)
    file = tmp_path / "a.md"
    file.write_text("One")
    (tmp_path / "b.json.crdownload").write_text("[")
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault" / "own.md").write_text("Mine")
    assert watcher.settled(0) == set()
    file.write_text("One, two")
    assert watcher.settled(2) == set()
    assert watcher.settled(4) == {file}
    watcher.mark_tried({file})
    assert watcher.settled(60) == set()
    file.write_text("One, two, three")
    assert (watcher.settled(61), watcher.settled(63)) == (set(), {file})


def test_watching_adds_updates_and_does_not_retry(memory, tmp_path):
    (tmp_path / "session.md").write_text(SESSION)
    (tmp_path / "bad.json").write_text('{"a": 1}')
    stop = threading.Event()
    reports = memory.watch(tmp_path, interval=0.01, settle=0, stop=stop)
    first = next(reports)
    assert (first.added, len(first.problems)) == (1, 1)

    (tmp_path / "session.md").write_text(SESSION + "\n**User:** And now?\n")
    second = next(reports)
    assert (second.updated, second.problems) == (1, [])

    (tmp_path / "bad.json").write_text('[{"role": "user", "content": "Mended"}]')
    assert next(reports).added == 1
    stop.set()
    assert list(reports) == []
    assert sorted(len(chat.turns) for chat in memory.conversations()) == [1, 3]


def test_files_stay_due_while_the_vault_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_RETRY_SECONDS", 0)
    (tmp_path / "a.md").write_text("One")
    failures = [VaultError("Busy."), VaultError("Busy.")]

    def add(files):
        if failures:
            raise failures.pop()
        return AddReport(added=len(files))

    reports = watch.watch(watch.Watcher([tmp_path], tmp_path / "vault", 0), add, 0, threading.Event())
    assert "Busy." in next(reports).problems[0]
    assert next(reports).added == 1


@pytest.mark.parametrize(("folder", "cause"), [("missing", "not a folder"), (".", "in the vault")])
def test_the_command_refuses_what_it_cannot_watch(memory, run, folder, cause):
    assert cause in run("watch", memory.path / folder, status=1).stderr
