import contextlib
import json

import pytest

from memcli.errors import NotFoundError, VaultError


def test_the_log_says_what_was_learned_changed_and_merged(home, run):
    home.add("Moving", "I moved to Oslo on 3 March 2026. Moira Bain works at Pagewright.", date="2026-03-18")
    home.memory.merge("Moira Bain", "Morag Innes")
    text = run("log").stdout
    assert (
        text.index("Merged Moira Bain into Morag Innes")
        < text.index("Added “Moving”")
        < text.index("“Friends”")
    )
    assert "(before: Perth)" in text
    about = run("log", "Morag", "Innes").stdout
    assert "Dundee" in about and "Merged" in about and "Oslo" not in about
    assert [entry["operation"] for entry in json.loads(run("log", "-n", 2, "--json").stdout)] == [
        "merge",
        "add",
    ]
    with pytest.raises(NotFoundError):
        home.memory.log("Nobody Known")


def test_the_log_does_not_repeat_what_was_forgotten(home, run):
    home.add("Seeing Doctor Quill", "I work at Zorbatek.")
    home.memory.forget(home.path_of("Seeing Doctor Quill"))
    text = run("log", "--full").stdout
    assert "Forgot 1 conversation" in text and "Quill" not in text and "Zorbatek" not in text


def test_the_log_copes_with_the_users_own_commits(home, run):
    for name in ("photo.png", "a\nb.md", "caf\udce9.md"):
        with contextlib.suppress(OSError):  # Not every file system takes these names.
            (home.path / name).write_text("Words.")
    home.git("add", ".")
    home.git("commit", "-m", "Mine")
    home.git("commit", "--allow-empty", "--allow-empty-message", "-m", "")
    assert "by hand" in run("log").stdout
    assert home.memory.undo().operation == "add"


def test_each_undo_goes_one_operation_further_back(home, run):
    states = [home.files()]
    home.add("Moving", "I moved to Oslo on 3 March 2026. Moira Bain works at Pagewright.", date="2026-03-18")
    states.append(home.files())
    home.memory.merge("Moira Bain", "Morag Innes")
    states.append(home.files())
    home.memory.forget("Morag Innes")
    assert "Would undo the forget" in run("undo", "--dry-run").stdout
    for state in reversed(states):
        home.memory.undo()
        assert home.files() == state
    home.assert_sound()
    home.memory.undo()
    assert home.titles() == [] and not home.shows("Morag")
    assert "nothing to undo" in run("undo", status=1).stderr


def test_undo_leaves_what_the_user_wrote(home):
    home.write_above_block("Morag Innes", "Met her in 2019.")
    (home.path / "diary.md").write_text("Callum Reid lives in Leith.\n")
    home.add("More", "Morag Innes works at Pagewright.")
    home.write_above_block("Morag Innes", "Likes tea.")
    assert home.memory.undo().operation == "add"
    page = home.page("Morag Innes").read_text()
    assert "Met her in 2019.\nLikes tea." in page and "Dundee" in page and not home.shows("Pagewright")
    assert home.page("Callum Reid").exists()


def test_undoing_a_merge_gives_each_page_its_prose_back(home):
    home.add("Work", "Moira Bain works at Pagewright.")
    home.write_above_block("Moira Bain", "From the office.")
    before = home.files()
    home.memory.merge("Moira Bain", "Morag Innes")
    home.memory.undo()
    assert home.files() == before


def test_undo_stops_at_a_conversation_that_was_edited_since(home):
    file = home.path / home.path_of("Friends")
    file.write_text(file.read_text().replace("Noted.", "Noted, with care."))
    with pytest.raises(VaultError, match="--force"):
        home.memory.undo()
    assert file.exists()
    home.memory.undo(force=True)
    assert not file.exists() and home.history_has("with care")


def test_the_batches_of_one_import_are_undone_together(home, tmp_path, monkeypatch):
    monkeypatch.setattr("memcli.operations.add._BATCH_CONVERSATIONS", 1)
    for name in "abc":
        (tmp_path / f"{name}.md").write_text(f"A note about the letter {name}.")
    home.memory.add(tmp_path)
    assert home.memory.undo().text == "Added 3 notes"
    assert home.titles() == ["Friends"]
