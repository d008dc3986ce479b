"""What the user removed stays removed, whichever way the same words arrive again."""

import io
import json

SECRET = "I have been seeing Doctor Quillfeather about my knee."


def rollout(folder, name, *words, **meta):
    kinds = ("user_message", "agent_message")
    lines = [{"type": "session_meta", "payload": {"id": name * 20, "timestamp": "2026-03-18", **meta}}]
    lines += [
        {"type": "event_msg", "payload": {"type": kinds[n % 2], "message": w}} for n, w in enumerate(words)
    ]
    file = folder / f"rollout-{name}.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


def words_of(clone, title):
    return [turn.text for turn in clone.memory.conversation(clone.path_of(title)).turns]


def test_turns_deleted_from_the_end_stay_deleted(home):
    said = ["Plan a trip.", "Where to?", "Somewhere embarrassing.", "Oh dear."]
    home.add("Trip", *said)
    file = home.path / home.path_of("Trip")
    file.write_text(file.read_text().partition("\n## 3 user")[0])
    assert home.add("Trip", *said).unchanged == 1
    home.memory.forget("Where to", words=True)  # Writes the file again.
    assert home.add("Trip", *said).unchanged == 1
    assert home.add("Trip", *said, "Rome, then.").updated == 1
    assert home.add("Trip", *said, "Rome, then.").unchanged == 1
    assert words_of(home, "Trip")[2:] == ["Rome, then."]


def test_a_fork_holds_only_its_own_turns(home, tmp_path):
    opening = ["Fix the gauge.", "Done."]
    rollout(tmp_path, "a", *opening, "Now the dial.", "Done.")
    rollout(tmp_path, "b", *opening, "Paint it red.", "Done.", forked_from_id="a" * 20)
    rollout(tmp_path, "c", *opening, forked_from_id="a" * 20)
    files = sorted(tmp_path.glob("rollout-*"))
    assert home.memory.add(files).added == 2
    assert words_of(home, "Paint it red.") == ["Paint it red.", "Done."]
    assert home.memory.add(files).unchanged == 3


def test_a_fork_does_not_bring_back_its_forgotten_parent(home, tmp_path):
    home.memory.add(rollout(tmp_path, "a", SECRET, "Noted."))
    home.memory.forget(home.path_of(SECRET), purge=True)
    home.memory.add(rollout(tmp_path, "b", SECRET, "Noted.", "Paint it red.", forked_from_id="a" * 20))
    assert home.titles() == ["Friends", "Paint it red."] and not home.history_has("Quillfeather")


def test_forgotten_words_stay_out_of_a_copy_with_another_date(home):
    home.add("Knee", SECRET, "Noted.")
    home.add("Quillfeather again", f"It rained. {SECRET}", "Noted.", date="2026-02-01")
    home.memory.forget(home.path_of("Knee"))
    home.memory.forget("Quillfeather", words=True)
    assert home.add("Knee", SECRET, "Noted.", date="2026-05-05").forgotten == 1
    assert home.add("Quillfeather again", f"It rained. {SECRET}", "Noted.", date="2026-05-06").added == 1
    assert not home.shows("Quillfeather")
    home.memory.remember(SECRET)
    assert home.shows("Quillfeather")


def test_an_export_takes_its_forgettings_into_a_vault_that_has_the_words(home, open_clone, tmp_path):
    other = open_clone(tmp_path / "other")
    for clone in (home, other):
        clone.add("Job", "I work at Zorbatek.", "Noted.")
        clone.add("Quillfeather and the knee", f"It rained. {SECRET} I own a kayak.", "Noted.")
    home.memory.forget(home.path_of("Job"))
    home.memory.forget("Quillfeather", words=True)
    home.memory.forget("kayak", words=True)
    home.memory.export(stream := io.StringIO())
    other.memory.add(data=stream.getvalue().encode())
    assert not any(map(other.shows, ("Zorbatek", "Quillfeather", "kayak"))) and other.shows("It rained.")
    other.assert_sound()


def test_an_edit_in_an_editor_is_one_commit_apart_from_other_hand_edits(home):
    page = home.memory.page("Morag Innes")
    (home.path / page.path).write_text(page.text.replace("[[Dundee]]", "Leith", 1) + "Met in 2019.\n")
    (home.path / "diary.md").write_text("A quiet day.\n")
    assert home.memory.page_edited(page).decisions == 1
    subjects = home.git("log", "-3", "--format=%s").splitlines()
    assert [subject.partition(":")[0] for subject in subjects] == ["edit", "hand-edit", "add"]
    home.memory.undo()
    assert not home.shows("Met in 2019") and not home.shows("Leith") and home.shows("A quiet day")
