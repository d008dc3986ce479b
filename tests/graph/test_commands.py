"""The commands, on the example story."""

import datetime as dt
import json
from pathlib import Path

import pytest

from benchmarks.story import mark_changes
from memcli.cli import diagrams
from memcli.graph import Entity, Link, Network

STORY = Path(__file__).parents[2] / "examples" / "story"
pytestmark = pytest.mark.usefixtures("story")


def test_the_story_meets_its_targets(story):
    truth = json.loads((STORY / "truth.json").read_bytes())
    marks = list(mark_changes(story.changes(dt.date(2026, 1, 1)), truth))
    count = {name: sum(good for mark, good, _ in marks if mark == name) for name, _, _ in marks}
    assert count["listed"] >= 9 and count["paired"] >= 8 and count["traps avoided"] >= 12


def test_changes_reads_as_a_report(run):
    lines = run("changes", "--since", "January", "--today", "2026-06-30").stdout.splitlines()
    assert lines[0] == "Since 1 January 2026"
    move = next(line for line in lines[lines.index("Home") :] if "Dunkeld" in line)
    assert move.startswith("  14 Mar  You live in Dunkeld (was Perth)") and "conversations/2026/" in move


def test_changes_narrows_by_name_space_and_period(run):
    def afters(*arguments):
        return [change["after"] for change in json.loads(run("changes", "--json", *arguments).stdout)]

    assert "Norvane Energy" in afters("Catriona") and "Dunkeld" not in afters("Catriona")
    assert "75 micrograms" in afters("--space", "health") and "Dunkeld" not in afters("--space", "health")
    assert afters("--since", "2026-03-14", "--until", "2026-03-14") == ["Dunkeld"]
    assert "more (mem changes --all" in run("changes", "-n", 2).stdout
    assert run("changes", "--since", "2031-01-01").stdout == "No changes are recorded since 1 January 2031.\n"


def test_mistakes_are_explained(run):
    assert "Did you mean Catriona?" in run("changes", "Catrina", status=1).stderr
    assert "There are: " in run("entities", "--space", "knitting", status=1).stderr
    assert (
        "after it ends" in run("timeline", "--since", "2026-05-01", "--until", "2026-01-01", status=2).stderr
    )


def test_show_gives_facts_history_links_and_mentions(run):
    shown = run("show", "my daughter").stdout
    now, history = shown.split("\nHistory\n")
    assert now.startswith("Catriona  person") and "works at Norvane Energy" in now
    assert "worked at Halden & Rowe (until 17 May 2026)" in history
    assert "\nLinks\n" in history and "\nMentions\n" in history
    assert "Norvane" not in run("show", "Catriona", "--as-of", "2026-01-01").stdout


def test_profile_now_and_then(run):
    assert "You live in Dunkeld" in run("profile").stdout
    then = run("profile", "--as-of", "December 2025").stdout
    assert "You live in Perth" in then and "Dunkeld" not in then
    assert run("profile", "--known-at", "2001-01-01").stdout == ""


def test_timeline_is_by_event_time(run):
    entries = json.loads(run("timeline", "--json").stdout)
    assert [entry["date"] for entry in entries] == sorted(entry["date"] for entry in entries)
    assert "20 Apr 2026  Your father lives in Larchfield House" in run("timeline", "Dad").stdout


def test_entities_and_spaces(run):
    people = [entity["name"] for entity in json.loads(run("entities", "--type", "person", "--json").stdout)]
    assert {"Alasdair Finch", "Mark Ellery"} <= set(people) and "Alasdair" not in people
    assert run("entities", "conservator").stdout.startswith("Alasdair Finch")
    assert "Work" in run("spaces").stdout
    assert "levothyroxine" in run("spaces", "health").stdout


def test_graph_in_three_forms(run):
    assert "─ works at → Norvane Energy" in run("graph", "Catriona").stdout
    assert '-->|"works at"|' in run("graph", "Catriona", "--format", "mermaid").stdout
    assert run("graph", "--format", "dot").stdout.startswith("digraph")


def test_names_stay_text_in_diagrams():
    odd = 'A"]; click <b>\\'
    entities = [Entity("a", odd, "thing"), Entity("b", "B", "thing")]
    network = Network("a", entities, [Link(odd, "B", 'x"|y', fact="f1", source_key="a", target_key="b")])
    assert 'n0["A#34;]; click #60;b#62;#92;"]' in diagrams.mermaid(network)
    assert 'n0 [label="A\\"]; click <b>\\\\"];' in diagrams.dot(network)
