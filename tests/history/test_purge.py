import pytest

from memcli.errors import VaultError


def test_a_purge_leaves_no_trace_and_keeps_the_users_work(home, remote):
    home.add(
        "Zorbatek interview", "I work at Zorbatek.", "Good luck at Zorbatek, it sounds like a fine place."
    )
    home.git("mv", home.path_of("Zorbatek interview"), "conversations/zorbatek “renamed”.md")
    home.git("commit", "-m", "Rename")
    home.git("tag", "-a", "v1", "-m", "A tag")
    home.memory.sync()
    (home.path / "list.txt").write_text("committed")
    home.git("add", "list.txt")
    home.git("commit", "-m", "A list")
    for text in ("stashed first", "stashed second"):
        (home.path / "list.txt").write_text(text)
        home.git("stash")
    (home.path / "list.txt").write_text("staged")
    home.git("add", "list.txt")
    (home.path / "list.txt").write_text("uncommitted")

    notices = home.memory.forget(home.path_of("Zorbatek interview"), purge=True).notices

    assert not home.history_has("Zorbatek") and not home.shows("Zorbatek")
    assert not [file for file in home.path.rglob("*") if file.is_file() and b"orbatek" in file.read_bytes()]
    assert any("Verified" in each for each in notices) and any("Other clones" in each for each in notices)
    assert (home.path / "list.txt").read_text() == "uncommitted" and home.git("show", ":list.txt") == "staged"
    assert [home.git("show", f"stash@{{{n}}}:list.txt") for n in (0, 1)] == [
        "stashed second",
        "stashed first",
    ]
    assert home.git("remote") == "origin" and home.git("tag") == "v1" and "A list" in home.git("log")
    assert home.memory.doctor().healthy
    with pytest.raises(VaultError, match="purge cannot be undone"):
        home.memory.undo()


def test_an_earlier_forgetting_can_be_purged_later(home):
    home.write_above_block("Morag Innes", "Owes me a fiver.")
    home.add("About Morag Innes", "Morag Innes works at Pagewright. I own a kayak.")
    home.memory.forget("Morag Innes")
    assert home.history_has("Morag")
    home.memory.purge_forgotten()
    assert [word for word in ("Morag", "Dundee", "Pagewright", "fiver") if home.history_has(word)] == []
    assert home.shows("kayak") and home.shows("Perth")
    home.assert_sound()


def test_words_in_an_own_note_are_reported_and_purged_once_the_user_removes_them(home):
    note = home.path / "diary.md"
    note.write_text("A quiet day. Callum Reid lives in Leith.\n")
    notices = home.memory.forget("Callum Reid", purge=True).notices
    assert any("diary.md, and so in git" in each for each in notices)
    note.write_text("A quiet day.\n")
    home.memory.purge_forgotten()
    assert not home.history_has("Callum")


def test_a_purge_that_was_cut_short_is_finished_by_the_next_command(home, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("memcli.vault.history.purge.destroy_unreachable", lambda git: 1 / 0)
        home.memory.forget("Morag Innes", purge=True)
    assert home.titles() == ["Friends"] and not home.history_has("Morag")


def test_sync_replaces_the_remote_once_confirmed_and_an_older_clone_replays(home, laptop, remote, run):
    laptop.add("Synced", "Callum Reid lives in Leith.")
    laptop.memory.sync()
    laptop.add("Unsynced", "I work at Pagewright.")
    home.memory.forget("Morag Innes", purge=True)

    assert "--yes" in run("sync", status=1).stderr
    assert remote.reaches("Morag") and not home.history_has("Morag")
    run("sync", input="y\n")
    assert not remote.reaches("Morag") and not home.history_has("Morag")

    assert laptop.memory.sync().replayed
    home.memory.sync()
    assert home.titles() == ["Friends", "Synced", "Unsynced"] and home.files() == laptop.files()
    assert not (remote.reaches("Morag") or laptop.history_has("Morag") or home.history_has("Morag"))
    laptop.assert_sound()


def test_two_clones_that_each_purged_something(home, laptop, remote):
    home.add("Job", "I work at Zorbatek.")
    home.memory.sync()
    laptop.memory.sync()
    home.memory.forget("Morag Innes", purge=True)
    laptop.memory.forget(laptop.path_of("Job"), purge=True)
    for clone in (home, laptop):
        clone.memory.sync(replace_history=True)
    home.memory.sync()
    assert home.files() == laptop.files() and home.shows("Perth")
    for word in ("Morag", "Zorbatek"):
        assert not (remote.reaches(word) or laptop.history_has(word) or home.history_has(word))


def test_a_purge_takes_the_earlier_wording_of_an_edited_sentence(home):
    home.add("Money", "It rained. I work at Zorbatek on the night shift.", "Noted.")
    file = home.path / home.path_of("Money")
    file.write_text(file.read_text().replace("Zorbatek on the night", "Pagewright on the day"))
    home.memory.forget("Pagewright", words=True, purge=True)
    assert not home.history_has("Zorbatek") and not home.history_has("night shift")
    assert home.shows("It rained.")


@pytest.mark.parametrize("removal", ["undo", "by hand"])
@pytest.mark.parametrize("target", ["path", "words"])
def test_what_only_the_history_holds_can_be_purged(home, run, removal, target):
    home.add("Job", "I work at Zorbatek on the night shift.", "Noted.")
    path = home.path_of("Job")
    if removal == "undo":
        home.memory.undo()
    else:
        (home.path / path).unlink()
    if target == "words":
        assert "Add --purge" in run("forget", "--words", "Zorbatek", "--yes", status=1).stderr
    arguments = [path] if target == "path" else ["--words", "Zorbatek"]
    assert "Verified" in run("forget", *arguments, "--purge", input="y\n").stdout
    assert not home.shows("Zorbatek")
    assert not home.history_has("Zorbatek") and not home.history_has("night shift")
    assert home.titles() == ["Friends"]
    home.assert_sound()


def test_a_title_that_is_only_part_of_a_forgotten_word_stays(home):
    home.add("Move", "I moved to Oslo. It rained.", "Noted.")
    home.memory.forget("Oslo", words=True)
    assert home.titles() == ["Friends", "Move"]
