"""Every version must open the vault in format-1/, which the first one wrote. Never regenerate it."""

import datetime as dt
import json
import shutil
from pathlib import Path

import pytest

from memcli import Memory

FIXTURE = Path(__file__).parent / "format-1"


@pytest.fixture
def old(vault_path):
    shutil.copytree(FIXTURE / "vault", vault_path)
    with Memory.open(vault_path) as memory:
        yield memory


def test_its_words_and_dates_are_read(old):
    home, moving, typed, own = old.conversations()
    source = json.loads((FIXTURE / "source.jsonl").read_text().split("\n")[0])
    assert (home.title, home.turns[1].text) == (source["title"], source["messages"][1]["content"])
    assert (moving.turns[1].speaker, moving.turns[1].time) == ("Callum Reid", dt.datetime(2026, 3, 19, 8, 30))
    assert (typed.date, own.date, own.path) == (dt.date(2026, 4, 2), dt.date(2026, 4, 5), "Ideas.md")
    assert old.search("where did I move")[0].path == moving.path


def test_its_facts_and_decisions_hold(old):
    assert ("Perth", "Oslo") in [(each.before, each.after) for each in old.changes(dt.date(2026, 2, 1))]
    assert {"Dundee", "Pagewright"} <= {fact.value for fact in old.facts("Moira Bain")}
    assert old.status().problems == [] and old.doctor().healthy
    assert not old._workspace.has_hand_edits()


def test_its_ids_still_match_their_source_and_it_can_be_written_to(old):
    report = old.add(FIXTURE / "source.jsonl")
    assert (report.added, report.updated, report.unchanged, report.forgotten) == (0, 0, 2, 1)
    old.add(text="Morag Innes moved to Leith last week.")
    page = (old.path / "entities/people/Morag Innes.md").read_text()
    assert "Met her in 2019." in page and "Leith" in page
