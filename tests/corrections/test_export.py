import datetime as dt
import io
import json
from dataclasses import replace

import pytest

from memcli import Memory
from memcli.errors import MemError
from tests.conftest import STORY
from tests.pages.household import ISLA, commits, edit, fact_of, holding, pages, values, write


def exported(memory):
    stream = io.StringIO()
    memory.export(stream)
    return stream.getvalue()


def test_the_story_gives_the_same_answers_in_an_empty_vault(story, run, tmp_path):
    story.forget("Marc Ellory")
    story.add_fact("me", "likes", "rhubarb\u2028 crumble")
    run("export", tmp_path / "all.jsonl")
    assert all("mem_export" in json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines())
    with Memory.create(tmp_path / "copy") as copy:
        assert copy.add(tmp_path / "all.jsonl").added == 14
        assert copy.conversations() == story.conversations() and pages(copy) == pages(story)
        assert copy.changes(dt.date(2026, 1, 1)) == story.changes(dt.date(2026, 1, 1))
        assert copy.search("scanning contractor") == story.search("scanning contractor")
        assert copy.ask("Where do I live?").text == story.ask("Where do I live?").text
        before = commits(copy)
        copy.add([tmp_path / "all.jsonl", STORY / "sessions"])
        assert commits(copy) == before and holding(copy, "Ellory") == []


def test_corrections_prose_notes_and_the_owner_come_along(home, tmp_path):
    home.correct_fact(fact_of(home, "Dunkeld").id, value="Dundee")
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    write(home, "diary.md", "---\ndate: 2026-02-02\n---\nThe zeppelin was late.\n")
    edit(home, ISLA, "· marzipan", "· fudge")
    with Memory.create(tmp_path / "copy") as copy:
        copy.add(data=exported(home).encode())
        assert copy.owner == "Ada Okafor" and copy.page("Isla").prose == "Met at school."
        assert values(copy, "me", "lives in") == ["Dundee"] and values(copy, "Isla", "likes") == ["fudge"]
        ours, theirs = (replace(each.search("zeppelin")[0], path="", line=0) for each in (home, copy))
        assert ours == theirs


def test_an_old_export_does_not_bring_back_a_forgotten_page_or_decision(home):
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    home.add_fact("Isla", "lives in", "Oban")
    old = exported(home)
    home.forget("Isla")
    home.add(data=old.encode())
    assert holding(home, "Oban") == holding(home, "school") == holding(home, "Isla") == []


@pytest.mark.parametrize(
    "line",
    [
        {"mem_export": "vault", "version": 99},
        {"mem_export": "conversation", "title": 3},
        {"mem_export": "decision", "id": "d1", "kind": "state", "made": "yesterday"},
        {"mem_export": "page", "path": "entities/../../outside.md", "text": "x"},
    ],
)
def test_a_damaged_export_is_refused(memory, line):
    with pytest.raises(MemError):
        memory.add(data=json.dumps(line).encode())
    assert not (memory.path.parent / "outside.md").exists()


def test_another_file_is_not_overwritten(home, run, tmp_path):
    (tmp_path / "thesis.txt").write_text("Chapter one")
    assert "--force" in run("export", tmp_path / "thesis.txt", status=1).stderr
    assert run("export").stdout == exported(home)
