import datetime as dt

import pytest

from memcli.graph import decisions
from memcli.records import Decision, Mention

JUNE, JULY = dt.datetime(2026, 6, 1), dt.datetime(2026, 7, 1)


@pytest.fixture
def moved(world):
    world.say("2025-01-05", "me | lives in | Oslo")
    world.say("2026-01-05", "me | lives in | Bern")
    world.say("2026-02-05", "me | lives in | Bern")
    return world


@pytest.fixture
def people(world):
    for number, (name, home) in enumerate([("Bob", "Cork"), ("Robert Lisle", "Oslo"), ("Robert", "Bern")], 1):
        world.say(f"2026-0{number}-05", f"{name} | lives in | {home}", names=[Mention(name, "person")])
    return world


def test_a_stated_fact_takes_over_its_slot(moved):
    stated = moved.decide(decisions.state("me", "home", "Riga", made=JUNE))
    assert moved.graph.fact(decisions.stated_fact_id(stated)).previous == "Bern"
    moved.undo(stated)
    assert moved.values() == ["Bern"]


def test_a_correction_covers_the_repeats_and_is_no_change(moved):
    fact = moved.fact("Bern")
    moved.decide(decisions.correct(fact.id, value="Bergen", when=dt.date(2025, 12, 24), made=JUNE))
    assert moved.changes() == [("Oslo", "Bergen", "2025-12-24")]
    assert moved.graph.fact(fact.id).value == "Bergen"


def test_a_corrected_value_links_to_the_new_name(world):
    world.say("2026-01-05", "me | lives in | Bern", "Noor | lives in | Bergen", names=["Bern", "Bergen"])
    world.decide(decisions.correct(world.fact("Bern").id, value="Bergen", made=JUNE))
    assert [link.target for link in world.graph.links("me")] == ["Bergen"]


def test_a_correction_can_move_a_fact_to_another_subject(moved):
    before = moved.state()
    fix = moved.decide(decisions.correct(moved.fact("Bern").claims, subject="Noor", made=JUNE))
    assert (moved.values("me"), moved.values("Noor")) == (["Oslo"], ["Bern"])
    assert "Noor" in moved.pages()
    moved.undo(fix)
    assert moved.state() == before


def test_a_rejection_covers_the_repeats_but_not_what_is_said_later(moved):
    fact = moved.fact("Bern")
    moved.decide(decisions.reject(fact.id, made=JUNE))
    assert moved.values() == ["Oslo"]
    assert moved.graph.fact(fact.id).status == "rejected"
    moved.say("2026-08-05", "me | lives in | Bern")
    assert moved.changes() == [("Oslo", "Bern", "2026-08-05")]


def test_an_ending_wins_over_repeats_said_before_it(moved):
    moved.decide(decisions.end(moved.fact("Bern").id, dt.date(2026, 1, 20), made=JUNE))
    assert moved.values() == []
    assert moved.changes()[-1] == ("Bern", None, "2026-01-20")


def test_a_former_value_can_be_rejected_alone(world):
    world.say("2026-01-05", ("me | banks with | Tide", {"effect": "begins", "previous": "Monzo"}))
    world.decide(decisions.reject(world.fact("Monzo").id, made=JUNE))
    assert world.changes() == [(None, "Tide", "2026-01-05")]


@pytest.mark.parametrize("kept", ["Acme", "Globex"])
def test_confirming_settles_a_contradiction(world, kept):
    world.say("2026-01-05T09:00", "me | works at | Acme")
    world.say("2026-01-05T17:00", "me | works at | Globex")
    world.decide(decisions.confirm(world.graph.review_items()[0].facts[kept == "Globex"].id, made=JUNE))
    assert world.values(history=True) == [kept]
    assert world.graph.review_items() == []


def test_a_dismissed_item_stays_off_the_queue(world):
    world.say("2026-01-05T09:00", "me | works at | Acme")
    world.say("2026-01-05T17:00", "me | works at | Globex")
    world.decide(decisions.dismiss(world.graph.review_items()[0].id))
    assert world.graph.review_items() == []


def test_merging_joins_timelines_and_a_later_split_parts_them(people):
    people.decide(decisions.merge("Bob", "Robert", made=JUNE))
    assert people.pages() == ["Robert Lisle"]
    assert len(people.changes(about="Bob")) == 2
    people.decide(decisions.keep_apart("Bob", "Robert Lisle", made=JULY))
    assert people.values("Bob") == ["Cork"]


def test_splitting_overrides_the_rules(people):
    people.decide(decisions.keep_apart("Robert", "Robert Lisle", made=JUNE))
    assert people.values("Robert Lisle") == ["Oslo"]
    assert people.graph.review_items() == []


def test_rename_alias_and_retype(people):
    people.decide(decisions.rename("Robert Lisle", "Rab", made=JUNE))
    people.decide(decisions.alias("Rab", "the laird", made=JUNE))
    people.decide(decisions.retype("Robert", "thing", made=JUNE))
    assert people.graph.entity("laird").page == "entities/things/Rab.md"
    people.decide(decisions.rename("Rab", "Robert Lisle", made=JULY))
    assert people.graph.entity("Rab").name == "Robert Lisle"


def test_merging_two_names_of_an_employer_removes_the_change(world):
    world.say("2025-01-05", "me | works at | Facebook", names=["Facebook"])
    world.say("2026-01-05", "me | works at | Meta", names=["Meta"])
    world.decide(decisions.merge("Facebook", "Meta"))
    assert world.changes() == []


def test_lapse_demote_duplicates_and_spaces(world):
    talk = world.say(
        "2026-01-05",
        "me | plans to | learn Welsh",
        "me | likes | films",
        "me | likes | the cinema",
        "me | has | a kiln",
    )
    world.decide(decisions.lapse(world.fact("learn Welsh").id, made=JUNE))
    world.decide(decisions.same([world.fact("films").id, world.fact("the cinema").id], made=JUNE))
    world.decide(decisions.demote(world.fact("films").id, made=JUNE))
    world.decide(decisions.set_space(talk, "home", made=JUNE))
    world.decide(decisions.set_space(world.fact("a kiln").id, "pottery", made=JUNE))
    assert [(fact.value, fact.space) for fact in world.graph.facts()] == [
        ("a kiln", "Pottery"),
        ("films", "Home"),
    ]
    assert world.fact("learn Welsh").status == "lapsed"


@pytest.mark.parametrize(
    "kind", ["state", "correct", "end", "merge", "rename", "retype", "space", "same", "unheard of"]
)
def test_a_decision_mangled_by_hand_does_no_harm(moved, kind):
    moved.decide(Decision("d1", kind, JUNE, (), {"when": "soon"}))
    moved.decide(Decision("d2", kind, JUNE, ("f0", "?"), {"type": "planet"}))
    assert moved.values() == ["Bern"]


def test_a_renamed_entity_has_its_new_name_in_the_facts_of_others(world):
    world.say("2025-01-05", "me | works at | Acme", names=["Acme"])
    world.say("2026-01-05", "me | works at | Globex", names=["Globex"])
    world.decide(decisions.rename("Acme", "Acme Rockets"))
    world.decide(decisions.rename("Globex", "Initech"))
    assert [change.text for change in world.graph.changes(None)] == ["You work at Initech (was Acme Rockets)"]
