import datetime as dt
import io
import json

import pytest

from memcli.errors import MemError
from memcli.operations.forget_phrases import Phrases
from tests.conftest import STORY
from tests.pages.household import (
    ISLA,
    any_write,
    broken_links,
    commits,
    edit,
    fact_of,
    git,
    holding,
    pages,
    read,
    say,
    values,
    write,
)


def test_a_fact_goes_with_its_sentence_its_echo_and_its_title(home):
    before = commits(home)
    assert holding(home, "Dunkeld")
    report = home.forget(fact_of(home, "Dunkeld").id)
    assert holding(home, "Dunkeld") == [] and commits(home) == before + 1
    assert values(home, "me", "lives in") == ["Kelso"]
    assert "boxes can wait" in home.search("boxes")[0].text and "kettle" in home.search("kettle")[0].text
    assert broken_links(home) == [] and "history still has it" in report.notices[-1]


def test_an_entity_goes_with_its_page_and_the_decisions_about_it(home):
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    write(home, "diary.md", "See [[Isla Brodie]].\n")
    home.rename("Isla", "Isla Grant")
    home.add_fact("Isla Grant", "lives in", "Oban")
    home.correct_fact(fact_of(home, "marzipan").id, value="nougat")
    (home.path / "diary.md").unlink()
    home.forget("Isla")
    for word in ("Isla", "Brodie", "marzipan", "nougat", "Oban", "Quillmark", "Met at school"):
        assert holding(home, word) == [], word
    assert "What would suit?" in read(home, home.conversation("A present").path)


def test_a_conversation_goes_whole(home, run):
    home.rename("Isla", "Isla Grant")
    run("forget", home.path / home.conversation("A present").path, "--yes")
    for word in ("Isla", "marzipan", "A present", "Quillmark"):
        assert holding(home, word) == [], word
    assert len(home.conversations()) == 2 and ISLA not in pages(home)


def test_it_shows_what_will_go_and_asks(home, run):
    before = commits(home)
    for answer in ("n\n", ""):
        shown = run("forget", "Isla", input=answer, status=1).stdout
        assert "She likes marzipan." in shown and ISLA in shown
    assert json.loads(run("forget", "Isla", "--dry-run", "--json").stdout)["kind"] == "entity"
    assert commits(home) == before
    assert "Forgot 3 sentences" in run("forget", "Isla", input="y\n").stdout


def test_own_notes_are_hidden_and_not_rewritten(home):
    note = "# Diary\n\nRain all day.\nIsla Brodie rang about the zeppelin.\n"
    write(home, "diary.md", note)
    report = home.forget("Isla Brodie")
    assert read(home, "diary.md") == note and "diary.md:4" in report.notices[0]
    assert holding(home, "zeppelin") == holding(home, "Brodie") == ["diary.md"]
    write(home, "diary.md", note.replace("Rain", "Woke late.\nRain"))
    any_write(home)
    assert holding(home, "zeppelin") == ["diary.md"] and home.search("rain")
    home.forget("diary.md")
    assert holding(home, "Woke late") == ["diary.md"]


def test_prose_on_other_pages_is_pointed_out(home):
    edit(home, "entities/Me.md", "<!-- mem:begin", "Ring Isla.\n<!-- mem:begin")
    assert "entities/Me.md:5" in home.forget("Isla").notices[0]


def test_a_line_that_was_being_edited_goes_too(home):
    edit(home, ISLA, "2026-04-09 · likes", "2026-04-31 · likes")
    home.forget(fact_of(home, "marzipan").id)
    assert holding(home, "marzipan") == []


def test_namesakes_and_ordinary_words_are_spared(home):
    text = "Mark Ellery is late. Mark Twain is my hero. I must mark the date. I rang Mark about it."
    say(home, "2026-05-01", "Work", text, names=[("Mark Ellery", "person", "Mark"), ("Mark Twain", "person")])
    say(home, "2026-05-02", "Sewing", "Mark the hem with chalk?")
    gone = [hit.text for hit in home.forget("Mark Ellery").sentences]
    assert gone == ["Mark Ellery is late.", "I rang Mark about it."]


def test_an_entity_named_by_an_ordinary_word_does_not_linger(home):
    say(home, "2026-05-01", "Pets", "We call her Ginger. I need ginger.", names=[("Ginger", "thing")])
    assert [hit.text for hit in home.forget("Ginger").sentences] == ["We call her Ginger."]
    assert "Ginger" not in [entity.name for entity in home.entities()]


def test_a_pronoun_that_follows_goes_along(home):
    say(
        home,
        "2026-05-01",
        "Visit",
        "Isla came by. She is being brave. Her coat is red. I made tea. She left.",
    )
    gone = [hit.text for hit in home.forget("Isla").sentences if hit.title == "Visit"]
    assert gone == ["Isla came by.", "She is being brave.", "Her coat is red."]


def test_a_speaker_in_a_group_chat(home):
    said = [("Ada Okafor", "Who brings the cake?"), ("Torquil Vance", "I will bring a dundee loaf.")]
    chat = {"date": "2026-05-01", "messages": [{"role": "user", "name": n, "content": c} for n, c in said]}
    home.add(data=json.dumps(chat).encode())
    home.forget("Torquil Vance")
    home.add(data=json.dumps(chat).encode())
    assert holding(home, "Torquil") == holding(home, "loaf") == []


def test_a_remembered_sentence_takes_its_note_along_and_can_be_said_again(home):
    said = "My locker code is zebra-4471."
    home.forget(home.remember(said).facts[0].id)
    assert holding(home, "zebra") == holding(home, "locker") == []
    assert home.remember(said).facts


def test_words_and_wrong_targets(home):
    with pytest.raises(MemError, match="--words"):
        home.forget("kettle")
    with pytest.raises(MemError, match="That is you"):
        home.forget("me")
    home.forget("kettle", words=True)
    assert holding(home, "kettle") == []


def test_nothing_comes_back_in_the_story(story):
    old_export = io.StringIO()
    story.export(old_export)
    story.forget("Alasdair")
    story.forget("levothyroxine", words=True)
    story.forget("A warning light")
    story.add(STORY / "sessions")
    story.add(data=old_export.getvalue().encode())
    story.reindex(facts=True)
    assert broken_links(story) == [] and len(story.conversations()) == 13
    for rebuilt in (False, True):
        for word in ("Alasdair", "Finch", "levothyroxin", "horseshoe"):
            assert holding(story, word) == [], (word, rebuilt)
        story.reindex()
    assert story.changes(dt.date(2026, 1, 1))


def test_purge_clears_the_history(home, run):
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    home.add_fact("Isla", "lives in", "Oban")
    run("forget", "Isla", "--purge", "--yes")
    run("forget", home.add_fact("me", "fears", "wasps").id, "--yes")
    run("forget", "Skoda Fabia", "--yes")
    run("forget", "Nobody Known", "--purge", "--yes", status=1)
    run("forget", "Skoda Fabia", "--purge", "--yes")
    objects = git(home, "cat-file", "--batch-all-objects", "--batch").lower()
    assert b"skoda" not in objects and b"wasps" in objects
    run("forget", fact_of(home, "Dunkeld").id, "--yes")
    run("forget", "--purge", "--yes")
    objects = git(home, "cat-file", "--batch-all-objects", "--batch").lower()
    assert b"kelso" in objects
    words = (b"brodie", b"marzipan", b"dunkeld", b"oban", b"school", b"wasps")
    assert [word for word in words if word in objects] == []


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Lucía", "saw lucia's dog", True),
        ("Isla", "an island", False),
        ("Isla Brodie", "isla\nbrodie", True),
        ("田中", "今日は田中さんと", True),
        ("C++", "I write c++.", True),
        ("O'Neill", "O’Neill", True),
        ("*", "a * b", False),
    ],
)
def test_phrases(name, text, found):
    assert Phrases([name])(text) is found
