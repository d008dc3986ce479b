import datetime as dt
import re

import pytest

from memcli.pages import render_stale, split_page
from tests.pages.household import (
    ISLA,
    ME,
    any_write,
    edit,
    fact_of,
    git,
    line_with,
    read,
    values,
    write,
)

BOTH = ["Quillmark", "marzipan"]


def test_a_changed_value_counts_at_once_and_is_recorded_by_the_next_write(home):
    edit(home, ISLA, "[[Quillmark]] —", "Inkwell Press —")
    typed = read(home, ISLA)
    assert values(home, "Isla", "works at") == ["Inkwell Press"]
    assert read(home, ISLA) == typed
    any_write(home)
    home.reindex()
    assert values(home, "Isla", "works at") == ["Inkwell Press"]
    assert "checked by you" in line_with(home, ISLA, "Inkwell Press")
    assert git(home, "status", "--porcelain") == b""


def test_added_struck_and_deleted_lines(home):
    works = line_with(home, ISLA, "works at")
    struck = re.sub(r"- (.*?) —", r"- ~~\1~~ —", works, count=1)
    edit(home, ISLA, works, struck + "- 2026-05 | lives in | Oban\n")
    edit(home, ISLA, line_with(home, ISLA, "marzipan"), "")
    any_write(home)
    assert values(home, "Isla") == ["Oban"]
    assert (fact_of(home, "Oban").date, fact_of(home, "Oban").precision) == (dt.date(2026, 5, 1), "month")
    assert fact_of(home, "Quillmark").status == "ended"
    assert read(home, ISLA).count("· lives in ·") == 1 and "marzipan" not in read(home, ISLA)


def test_a_fact_can_be_added_deleted_and_added_again(home):
    for _ in range(2):
        edit(home, ME, "## Facts\n", "## Facts\n- likes: rhubarb\n")
        any_write(home)
        assert values(home, "me", "likes") == ["rhubarb"]
        edit(home, ME, line_with(home, ME, "rhubarb"), "")
        any_write(home)
        assert values(home, "me", "likes") == []


def test_a_line_typed_over_without_its_id_is_a_correction(home):
    fact = fact_of(home, "marzipan")
    edit(home, ISLA, line_with(home, ISLA, "marzipan"), "- 2026-04-09 · likes · fudge\n")
    assert home.fact(fact.id).value == "fudge"


def test_a_copied_line_is_a_new_fact(home):
    line = line_with(home, ISLA, "marzipan")
    edit(home, ISLA, line, line.replace("marzipan", "fudge") + line)
    assert values(home, "Isla", "likes") == ["fudge", "marzipan"]


def test_an_event_typed_into_the_wrong_month_moves_to_its_own(home):
    edit(
        home,
        "timeline/2026-03.md",
        "## March 2026\n",
        "## March 2026\n- 2026-05-02 · Isla · visited · Skye\n",
    )
    any_write(home)
    assert "Skye" in read(home, "timeline/2026-05.md") and "Skye" not in read(home, "timeline/2026-03.md")


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.replace("\n- ", "\n*   ").replace("\n", "  \n", 0),
        lambda text: text.replace("[[Quillmark]]", "[[entities/organisations/Quillmark|Quillmark]]"),
        lambda text: split_page(text).before,
        lambda text: "",
        lambda text: re.sub(r"(?s)(begin -->\n).*(<!-- mem:end)", r"\1\2", text),
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('{"page"', "{page"),
        lambda text: text.replace("## Facts", "<<<<<<< HEAD\n## Facts").replace("marzipan", "fudge"),
    ],
    ids=["crlf", "formatter", "links", "no block", "emptied", "hollow", "cut", "bad marker", "conflict"],
)
def test_damage_to_a_page_changes_no_fact(home, damage):
    write(home, ISLA, damage(read(home, ISLA)))
    any_write(home)
    assert values(home, "Isla Brodie") == BOTH
    assert not list((home.path / "decisions").glob("re*/*.md"))


def test_a_deleted_page_changes_no_fact_and_comes_back(home):
    text = read(home, ISLA)
    (home.path / ISLA).unlink()
    assert values(home, "Isla") == BOTH
    assert home.page("Isla").text == text


def test_prose_front_matter_and_line_endings_are_kept(home):
    parts = split_page(read(home, ISLA))
    above = "---\ntags: [ friend ]  # mine\ntype: person\naliases: [Isla]\n---\nMet in 1990.\t \n\n\n"
    above, below = above.replace("\n", "\r\n"), "\r\n## Facts\r\n- likes: not a fact"
    write(home, ISLA, above + parts.block.replace("\n", "\r\n") + below)
    home.add_fact("Isla", "lives in", "Oban")
    now = split_page(read(home, ISLA))
    assert (now.before, now.after) == (above, below)
    assert "Oban" in now.block and now.block.count("\n") == now.block.count("\r\n")
    assert values(home, "Isla", "likes") == ["marzipan"]


def test_a_line_that_cannot_be_read_is_reported_and_left_alone(home, notices):
    mangled = line_with(home, ISLA, "marzipan").replace("2026-04-09 ·", "2026-04-31 ·")
    edit(home, ISLA, line_with(home, ISLA, "marzipan"), mangled + "- ring her about it\n")
    home.add_fact("Isla", "lives in", "Oban")
    text = read(home, ISLA)
    assert mangled in text and "- ring her about it\n" in text and text.count("· marzipan") == 1
    assert any(f"{ISLA}:" in notice and "2026-04-31" in notice for notice in notices)
    assert "marzipan" in values(home, "Isla")
    edit(home, ISLA, "2026-04-31", "2026-03-31")
    assert fact_of(home, "marzipan").date == dt.date(2026, 3, 31)


def test_aliases_and_type_can_be_edited(home):
    edit(home, ISLA, "aliases: [Isla]", "aliases: [Isla, Izzy]")
    edit(home, "entities/organisations/Quillmark.md", "type: organisation", "type: project")
    any_write(home)
    assert values(home, "Izzy") == BOTH
    assert (home.path / "entities/projects/Quillmark.md").exists()
    assert not (home.path / "entities/organisations/Quillmark.md").exists()


def test_an_edit_saved_just_before_rendering_is_not_overwritten(home):
    workspace = home._fresh()
    home.reindex()
    edit(home, ISLA, "· marzipan", "· fudge")
    assert ISLA in [key.path for key in workspace.graph.stale_pages()]
    assert ISLA not in dict(render_stale(workspace.graph, workspace.index, workspace.vault.read_text))
