import datetime as dt

from memcli import Memory
from memcli.pages import content, page_edits, render_pages
from tests.pages.household import (
    ISLA,
    ME,
    any_write,
    broken_links,
    edit,
    fact_of,
    furnish,
    line_with,
    pages,
    read,
    say,
    write,
)


def out_of_date(memory):
    workspace = memory._fresh()
    keys = workspace.graph.all_pages()
    return [
        path for path, _ in render_pages(workspace.graph, workspace.index, keys, workspace.vault.read_text)
    ]


def test_a_fact_line_has_its_quote_its_turn_both_times_and_its_proposer(home):
    fact = fact_of(home, "Quillmark")
    stem = home.conversation("A present").path.rpartition("/")[2][:-3]
    assert line_with(home, ISLA, "works at") == (
        "- 2026-04-09 · works at · [[Quillmark]] — “Isla Brodie works at Quillmark.” "
        f"[[{stem}#1 user|said 2026-04-09]] (learned 2026-07-01 from rules) ^{fact.id}\n"
    )
    assert read(home, ISLA).startswith("---\ntype: person\naliases: [Isla]\n---\n")
    assert line_with(home, ME, "Kelso").startswith("- ~~2025-10-01 · lives in · [[Kelso]]~~")
    assert "[[Me]] · lives in · [[Dunkeld]]" in read(home, "timeline/2026-03.md")
    assert "Skoda Fabia" in read(home, "spaces/Home.md")


def test_the_storys_pages_resolve_hold_no_edits_and_survive_a_rebuild(story):
    assert len(pages(story)) > 10
    assert broken_links(story) == []
    for path, text in pages(story).items():
        edits = page_edits(path, text.replace('"digest"', '""'), dt.datetime.now())
        assert (edits.decisions, edits.problems) == ([], [])
    story.reindex()
    assert out_of_date(story) == []


def test_another_vault_renders_the_same_bytes(home, tmp_path):
    with Memory.create(tmp_path / "twin", owner="Ada Okafor") as twin:
        furnish(twin)
        assert pages(twin) == pages(home)
    assert out_of_date(home) == []


def test_pages_are_capped(home, monkeypatch):
    monkeypatch.setattr(content, "MOST_FACTS", 5)
    things = [f"trinket{number}" for number in range(30)]
    claims = [("Isla Brodie", "has", thing, {"kind": "set"}) for thing in things]
    say(home, "2026-05-01", "Hoard", " ".join(f"Isla owns {thing} now." for thing in things), claims)
    assert read(home, ISLA).count(" ^f") <= 5
    assert "There is more" in read(home, ISLA)


def test_a_page_goes_with_its_entity_unless_it_holds_prose(home):
    edit(home, ISLA, "<!-- mem:begin", "Met at school.\n<!-- mem:begin")
    (home.path / home.conversation("A present").path).unlink()
    any_write(home)
    home.add_fact("me", "likes", "tea")
    assert "entities/organisations/Quillmark.md" not in pages(home)
    assert "Met at school.\n" in read(home, ISLA) and "marzipan" not in read(home, ISLA)
    assert all(hit.path != ISLA for hit in home.search("school"))


def test_a_note_that_lies_where_a_page_belongs_is_not_rewritten(home):
    write(home, "timeline/2026-05.md", "My own May.\n")
    home.add_fact("me", "visited", "Skye", when=dt.date(2026, 5, 2), kind="event")
    assert read(home, "timeline/2026-05.md") == "My own May.\n"
