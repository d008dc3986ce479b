import datetime as dt
import json

import pytest

from memcli.errors import MemError
from tests.pages.household import (
    ISLA,
    any_write,
    broken_links,
    commits,
    edit,
    fact_of,
    pages,
    read,
    say,
    values,
    write,
)


def meet(memory, name):
    claims, names = [(name, "lives in", "Oban")], [(name, "person")]
    say(memory, "2026-05-01", "News", f"{name} lives in Oban.", claims, names)
    return f"entities/people/{name}.md"


def test_merge_moves_facts_and_prose_and_split_parts_them(home, run):
    page = meet(home, "Izzy Bee")
    edit(home, page, "<!-- mem:begin", "Owes me a book.\n<!-- mem:begin")
    any_write(home)
    before = commits(home)
    run("merge", "Izzy Bee", "Isla")
    assert commits(home) == before + 1
    assert "Oban" in values(home, "Isla Brodie") and page not in pages(home)
    assert "Owes me a book.\n" in read(home, ISLA) and "Izzy Bee" in read(home, ISLA).split("---")[1]
    assert broken_links(home) == []
    run("split", "Izzy Bee")
    assert values(home, "Izzy Bee") == ["Oban"] and "Oban" not in values(home, "Isla Brodie")
    assert broken_links(home) == []


def test_rename_keeps_the_users_links_working_without_touching_their_notes(home, run):
    write(home, "diary.md", "Lunch with [[Isla Brodie]].\n")
    edit(home, ISLA, "---\n<!--", "tags: [friend]\n---\nMet at school.\n<!--")
    run("rename", "Isla", "Isla Grant")
    run("rename", "Isla Grant", "Isla: Grant/Reid")
    assert read(home, "diary.md") == "Lunch with [[Isla Brodie]].\n"
    assert broken_links(home) == []
    text = home.page("Isla Brodie").text
    assert "tags: [friend]\n---\nMet at school.\n" in text and "marzipan" in text
    assert "Isla Brodie" in text.split("---")[1]
    assert home.tidy().pruned == []
    write(home, "diary.md", "Lunch.\n")
    assert ISLA in home.tidy().pruned


def test_mistakes_are_explained(home):
    with pytest.raises(MemError, match="already one"):
        home.merge("Isla", "Isla Brodie")
    with pytest.raises(MemError, match="mem merge"):
        home.rename("Isla", "Quillmark")
    with pytest.raises(MemError, match="Name one of: Isla"):
        home.split("Isla Brodie")
    with pytest.raises(MemError, match="Did you mean Isla Brodie"):
        home.rename("Isla Brody", "X")


def test_review_remembers_its_answers(home, run):
    meet(home, "Isla Brody")
    same_day = {"when": dt.date(2026, 3, 18), "dated": True, "effect": "begins", "value_type": "place"}
    say(
        home,
        "2026-03-20",
        "Post",
        "I moved to Birnam on Wednesday.",
        [("me", "lives in", "Birnam", same_day)],
    )
    contradiction, merge = home.review()
    assert [item["id"] for item in json.loads(run("review", "--json").stdout)] == [contradiction.id, merge.id]
    assert "2 questions left" in run("review", input="").stderr
    number = [fact.value for fact in contradiction.facts].index("Dunkeld") + 1
    run("review", input=f"{number}\nn\n")
    home.reindex()
    assert home.review() == [] and values(home, "me", "lives in") == ["Dunkeld"]
    assert values(home, "Isla Brody") == ["Oban"]


def test_a_suggested_merge_can_be_accepted_by_id(home, run):
    meet(home, "Isla Brody")
    run("review", home.review()[0].id, "perhaps", status=1)
    run("review", home.review()[0].id, "merge")
    assert values(home, "Isla Brody") == values(home, "Isla Brodie")


def test_tidy(home, run):
    plan = {"kind": "plan", "when": dt.date(2026, 6, 1), "dated": True}
    claims = [("me", "plans to", "visit Leiden", plan), ("me", "collects", "old stamps", {"kind": "set"})]
    chat = say(home, "2026-04-01", "Summer", "I will visit Leiden in June. I collect old stamps.", claims)
    said, before = read(home, chat.path), commits(home)
    assert "visit Leiden" in run("tidy", "--dry-run", "--today", "2027-09-01").stdout
    assert commits(home) == before
    home.tidy(today=dt.date(2027, 9, 1))
    assert commits(home) == before + 1 and read(home, chat.path) == said
    assert fact_of(home, "visit Leiden").status == "lapsed"
    assert fact_of(home, "old stamps").demoted and not fact_of(home, "Dunkeld").demoted
    assert home.tidy(today=dt.date(2027, 9, 1)).total == 0


def test_tidy_merges_duplicates(home):
    say(home, "2026-04-01", "One", "I keep some bees.", [("me", "keeps", "some bees", {"kind": "set"})])
    say(home, "2026-05-01", "Two", "I keep bees, you know.", [("me", "keeps bees", "bees")])
    say(home, "2026-06-01", "Three", "I still keep the bees.", [("me", "still keeps", "the bees")])
    home.tidy(today=dt.date(2026, 7, 1))
    keeping = [fact for fact in home.facts("me") if fact.attribute in ("keeps", "still keeps")]
    assert len(keeping) == 1


@pytest.mark.parametrize(
    "command", [("rename", "Isla", "Isla Grant"), ("merge", "Isla", "Quillmark"), ("forget", "Isla", "--yes")]
)
def test_undo_puts_every_page_back(home, run, command):
    write(home, "diary.md", "Lunch with [[Isla Brodie]].\n")
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    any_write(home)
    before = pages(home)
    run(*command)
    assert pages(home) != before
    run("undo")
    assert pages(home) == before
