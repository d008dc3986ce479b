import datetime as dt

import pytest

from memcli.cache import vault_cache_dir
from memcli.errors import VaultError


def sync(first, second):
    for clone in (first, second, first):
        clone.memory.sync()
    assert first.files() == second.files()
    assert first.git("rev-parse", "HEAD") == second.git("rev-parse", "HEAD")
    first.assert_sound()
    second.assert_sound()


def test_two_clones_that_learn_about_one_person_merge_and_agree(home, laptop, run):
    home.add("News", "Morag Innes works at Pagewright.", date="2026-03-18")
    laptop.add("News", "Morag Innes moved to Leith on 3 March 2026.", date="2026-03-18")
    laptop.write_above_block("Morag Innes", "Met her in 2019.")
    sync(home, laptop)
    page = home.page("Morag Innes").read_text()
    assert all(words in page for words in ("Pagewright", "Leith", "Met her in 2019."))
    since = dt.date(2026, 1, 1)
    assert home.memory.changes(since) == laptop.memory.changes(since) != []
    assert "Already in step" in run("sync").stdout


def test_one_session_added_on_both_sides_is_stored_once(home, laptop):
    home.add("Trip", "I visited Rome.", "Nice.")
    laptop.add("Trip", "I visited Rome.", "Nice.", "I work at Pagewright.")
    home.add("Pets", "I have a cat.", "Nice.")
    laptop.add("Pets, renamed", "I have a cat.", "Nice.", "Her name is Tolly.")
    sync(home, laptop)
    assert sorted(len(each.turns) for each in home.memory.conversations()) == [2, 3, 3]


def test_two_chats_that_open_alike_on_two_clones_both_survive(home, laptop):
    home.add("Hi", "hi", "Hello!", "I work at Pagewright.")
    laptop.add("Hi", "hi", "Hello!", "Callum Reid lives in Leith.")
    sync(home, laptop)
    assert home.titles() == ["Friends", "Hi", "Hi"] and home.page("Callum Reid").exists()
    assert home.add("Hi", "hi", "Hello!", "Callum Reid lives in Leith.").unchanged == 1


def test_what_one_clone_forgot_stays_forgotten_on_both(home, laptop):
    for clone in (home, laptop):
        clone.add("Job", "I work at Zorbatek.")
    home.memory.forget(home.path_of("Job"))
    home.memory.forget("Morag Innes")
    laptop.add("Friends", "I live in Perth. Morag Innes lives in Dundee.", "Noted.", "I own a kayak.")
    sync(laptop, home)
    assert laptop.shows("kayak") and not laptop.shows("Morag") and not laptop.shows("Zorbatek")
    assert laptop.memory.search("Morag Dundee Zorbatek") == []
    cached = b"".join(file.read_bytes() for file in vault_cache_dir(laptop.path).rglob("*") if file.is_file())
    assert b"morag" not in cached.lower() and b"zorbatek" not in cached.lower()


def test_a_line_deleted_from_a_page_does_not_come_back(home, laptop):
    page = home.page("Morag Innes")
    page.write_text("".join(line for line in page.read_text().splitlines(True) if "· lives in ·" not in line))
    laptop.add("News", "Morag Innes works at Pagewright.")
    sync(laptop, home)
    assert "· lives in ·" not in laptop.page("Morag Innes").read_text()


@pytest.mark.parametrize(
    ("keep", "expected"), [("both", "Tea.\nCoffee.\n"), ("mine", "Tea.\n"), ("theirs", "Coffee.\n")]
)
def test_a_real_conflict_stops_and_loses_nothing(home, laptop, run, keep, expected):
    (home.path / "drinks.md").write_text("Tea.\n")
    (laptop.path / "drinks.md").write_text("Coffee.\n")
    laptop.memory.sync()
    message = run("sync", status=1).stderr
    assert "drinks.md" in message and "--keep" in message
    assert (home.path / "drinks.md").read_text() == "Tea.\n" and home.git("status", "--porcelain") == ""
    run("sync", "--keep", keep)
    assert (home.path / "drinks.md").read_text() == expected


def test_a_vault_that_was_made_apart_can_join(home, remote, open_clone, tmp_path):
    other = open_clone(tmp_path / "other")
    other.add("Work", "Morag Innes works at Pagewright.")
    other.git("branch", "-m", "trunk")
    other.git("remote", "add", "origin", remote.path)
    sync(other, home)
    assert home.titles() == ["Friends", "Work"]


def test_a_newer_format_on_the_remote_is_not_taken(home, laptop):
    (laptop.path / "mem.yaml").write_text("format: 2\n")
    laptop.git("commit", "-am", "Upgrade")
    laptop.git("push")
    with pytest.raises(VaultError, match="Upgrade mem"):
        home.memory.sync()
    assert home.titles() == ["Friends"]


def test_a_missing_remote_is_explained(home, run, tmp_path):
    assert "remote add origin" in run("sync", status=1).stderr
    home.git("remote", "add", "origin", tmp_path / "nowhere.git")
    assert "Cannot fetch" in run("sync", status=1).stderr


def test_a_checkout_that_was_cut_short_is_finished_by_the_next_command(home, laptop, monkeypatch):
    laptop.add("Work", "Morag Innes works at Pagewright.")
    laptop.memory.sync()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("memcli.vault.history.checkout.nul_joined", lambda paths: 1 / 0)
        home.memory.sync()
    assert home.titles() == ["Friends", "Work"]
    home.assert_sound()


def test_a_clone_that_follows_another_branch_is_told_how_to_join(home, remote, open_clone, tmp_path):
    branch = home.git("branch", "--show-current")
    home.git("-C", remote.path, "symbolic-ref", "HEAD", "refs/heads/trunk")
    home.git("clone", remote.path, tmp_path / "laptop")
    laptop = open_clone(tmp_path / "laptop")
    laptop.git("config", f"branch.{laptop.git('branch', '--show-current')}.merge", "refs/heads/trunk")
    laptop.add("News", "I work at Pagewright.")
    with pytest.raises(VaultError, match=f"branch -u origin/{branch}"):
        laptop.memory.sync()
    laptop.git("branch", "-u", f"origin/{branch}")
    sync(laptop, home)
    assert home.titles() == ["Friends", "News"]
