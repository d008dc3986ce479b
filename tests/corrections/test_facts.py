import datetime as dt
import json
import shlex
import sys

import pytest

from memcli.errors import MemError
from memcli.operations.edit import ChangedOnDiskError
from tests.pages.household import ISLA, ME, commits, edit, fact_of, git, read, values


def test_each_correction_is_one_commit_and_shows_on_the_page(home):
    before = commits(home)
    home.correct_fact(fact_of(home, "Dunkeld").id, value="Dundee")
    home.end_fact(fact_of(home, "Skoda Fabia").id, dt.date(2026, 6, 1))
    home.reject_fact(fact_of(home, "marzipan").id)
    home.add_fact("Isla", "lives in", "Oban")
    assert commits(home) == before + 4
    assert values(home, "me") == ["Dundee"] and values(home, "Isla") == ["Oban", "Quillmark"]
    assert "until 2026-06-01" in read(home, ME) and "marzipan" not in read(home, ISLA)


def test_rejecting_a_value_brings_back_the_one_before(home):
    home.reject_fact(fact_of(home, "Dunkeld").id)
    assert values(home, "me", "lives in") == ["Kelso"]


def test_a_form_sent_back_unchanged_writes_nothing(home):
    fact, before = fact_of(home, "Dunkeld"), commits(home)
    home.correct_fact(fact.id, value=fact.value, subject="me", attribute=fact.attribute, when=fact.date)
    assert commits(home) == before


def test_mistakes_are_explained(home):
    fact = fact_of(home, "Dunkeld")
    with pytest.raises(MemError, match="cannot end on 2020"):
        home.end_fact(fact.id, dt.date(2020, 1, 1))
    with pytest.raises(MemError, match="empty"):
        home.correct_fact(fact.id, value=" ")
    with pytest.raises(MemError, match="No fact has the id"):
        home.reject_fact("f000")


def test_the_fact_command(home, run):
    id_ = fact_of(home, "Dunkeld").id
    assert "I moved to Dunkeld" in run("fact", id_).stdout
    assert "Corrected: You live in Dundee" in run("fact", "correct", f"^{id_}", "Dundee").stdout
    assert (
        json.loads(run("fact", id_, "end", "--date", "2026-06-01", "--json").stdout)["ended"] == "2026-06-01"
    )
    assert "February 2026" in run("fact", "add", "Isla", "lives in", "Oban", "--date", "February 2026").stdout
    run("fact", "correct", id_, status=2)


def test_remember_replaces_a_value_and_is_one_commit(home, run):
    before = commits(home)
    assert "Oslo" in run("remember", "I live in Oslo.").stdout
    assert values(home, "me", "lives in") == ["Oslo"]
    run("remember", "I live in Oslo.")
    assert commits(home) == before + 1
    run("remember", "I live in Bergen.")
    run("remember", "I live in Oslo.")
    assert values(home, "me", "lives in") == ["Oslo"]


def test_remember_keeps_what_fits_no_slot(home):
    assert home.remember("Spare key: under the blue pot").facts
    home.reindex(facts=True)
    assert any("blue pot" in fact.quote for fact in home.facts())
    assert "blue pot" in home.search("spare key")[0].text


def test_saving_a_page_is_one_commit(home):
    page, before = home.page("Isla"), commits(home)
    edited = home.save_page(page, page.text.replace("· marzipan", "· fudge") + "Met at school.\n")
    assert (edited.decisions, commits(home)) == (1, before + 1)
    assert values(home, "Isla", "likes") == ["fudge"] and home.page("Isla").prose == "Met at school."
    home.undo()
    assert home.page("Isla") == page


def test_a_page_that_changed_meanwhile_is_not_overwritten(home):
    page = home.page("Isla")
    edit(home, ISLA, "<!-- mem:begin", "From elsewhere.\n<!-- mem:begin")
    with pytest.raises(ChangedOnDiskError):
        home.save_page(page, page.text + "Mine")
    assert "From elsewhere." in read(home, ISLA)


def test_pages_are_found_by_any_kind_of_name(home):
    found = [home.page(name).path for name in ("me", "home", "2026-03", ISLA)]
    assert found == [ME, "spaces/Home.md", "timeline/2026-03.md", ISLA]
    with pytest.raises(MemError):
        home.page("../outside.md")


def test_edit_runs_the_editor_then_commits(home, run, monkeypatch):
    script = "import sys; f = open(sys.argv[1], 'r+b'); text = f.read(); f.seek(0); f.truncate(); "
    script += "f.write(text.replace(b'marzipan', b'fudge')); f.close()"
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    assert "1 correction" in run("edit", "Isla").stdout
    assert values(home, "Isla", "likes") == ["fudge"] and git(home, "status", "--porcelain") == b""
    run("undo")
    assert values(home, "Isla", "likes") == ["marzipan"] and "fudge" not in read(home, ISLA)
    monkeypatch.setenv("EDITOR", "no-such-editor")
    assert "Set $EDITOR" in run("edit", "Isla", status=1).stderr
