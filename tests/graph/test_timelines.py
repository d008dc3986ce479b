import datetime as dt

import pytest

from memcli.graph import format_changes
from memcli.records import Period

BEGINS, ENDS = {"effect": "begins"}, {"effect": "ends"}
EVENT, MONEY = {"kind": "event"}, {"value_type": "money"}


def test_the_later_event_time_wins_whenever_it_was_said(world):
    world.say("2026-03-01", ("me | lives in | Oslo", BEGINS | {"on": "2026-02-10"}))
    world.say("2026-05-01", ("me | lives in | Bergen", BEGINS | {"on": "2025-06-01"}))
    assert world.values() == ["Oslo"]
    assert world.changes("2026-01-01") == [("Bergen", "Oslo", "2026-02-10")]


def test_a_first_mention_and_a_repeat_are_not_changes(world):
    world.say("2026-01-05", "me | drives | Kia Ceed")
    world.say("2026-02-05", "me | drives | a Kia")
    assert world.changes() == []
    assert len(world.fact("Kia Ceed").supports) == 2


def test_a_change_cites_the_new_value_first_and_then_the_old(world):
    world.say("2025-01-05", "me | works at | Acme")
    world.say("2026-01-05", ("me | works at | Globex", {"quote": "First word of Globex."}))
    world.say("2026-02-05", "me | works at | Globex")
    [change] = world.graph.changes(None)
    assert [hit.text for hit in change.sources[:2]] == ["First word of Globex.", "I works at Acme."]
    assert change.text == "You work at Globex (was Acme)"


def test_a_stated_transition_needs_no_former_value(world):
    world.say("2026-01-05", ("me | lives in | Oslo", BEGINS))
    assert world.changes() == [(None, "Oslo", "2026-01-05")]


def test_a_named_former_value_is_known_for_the_time_before(world):
    world.say("2026-01-05", ("me | phone plan | Tello", BEGINS | {"previous": "Mint", "on": "2026-01-02"}))
    assert world.changes() == [("Mint", "Tello", "2026-01-02")]
    assert world.values(as_of=dt.date(2025, 12, 1)) == ["Mint"]


def test_a_move_in_march_comes_after_what_was_still_true_in_march(world):
    world.say("2026-03-05", "me | lives in | Oslo")
    world.say("2026-04-20", ("me | lives in | Bergen", BEGINS | {"on": "2026-03-01", "precision": "month"}))
    assert world.values() == ["Bergen"]
    assert world.changes("2026-03-15") == [("Oslo", "Bergen", "2026-03-05")]


def test_a_state_ends_under_other_words_than_it_began_with(world):
    world.say("2025-01-05", ("me | rows | stroke for the Tay Eights", {"kind": "set"}))
    world.say("2026-01-05", ("me | belongs to | Tay Eights", ENDS | {"on": "2026-01-01"}))
    assert world.values() == []
    assert world.changes() == [("stroke for the Tay Eights", None, "2026-01-01")]


def test_quitting_my_job_ends_whichever_job_holds_and_the_next_follows_from_it(world):
    world.say("2025-01-05", "me | works at | Acme")
    world.say("2026-01-05", ("me | works at | my job", ENDS))
    world.say("2026-04-05", "me | works at | Globex")
    assert world.changes() == [("Acme", None, "2026-01-05"), ("Acme", "Globex", "2026-04-05")]


@pytest.mark.parametrize("order", [1, -1])
def test_leaving_and_joining_in_one_breath_is_one_change(world, order):
    world.say("2025-01-05", "me | works at | Acme")
    world.say("2026-01-05", *[("me | works at | Acme", ENDS), ("me | works at | Globex", BEGINS)][::order])
    assert world.changes() == [("Acme", "Globex", "2026-01-05")]


def test_used_to_is_history_and_no_change(world):
    world.say("2026-01-05", ("me | lives in | Cork", ENDS | {"quote": "I used to live in Cork."}))
    world.say("2026-02-05", "me | lives in | Oslo")
    assert world.changes() == []
    assert world.values(history=True) == ["Cork", "Oslo"]


def test_a_description_does_not_replace_a_name(world):
    world.say("2026-01-05", "me | lives in | Oslo")
    world.say("2026-02-05", "me | lives in | a small flat")
    assert world.changes() == []


def test_sets_accumulate_and_a_negation_stays_one(world):
    world.say("2026-01-05", "me | has pet | Miso", ("me | likes | olives", {"effect": "denies"}))
    world.say("2026-02-05", "me | has pet | Pickle")
    assert world.changes() == []
    assert {fact.text for fact in world.graph.facts()} == {
        "You have a pet: Miso",
        "You have a pet: Pickle",
        "You do not like olives",
    }


def test_a_correction_replaces_without_being_a_change(world):
    world.say("2025-01-05", "me | lives in | Oslo")
    moved = ("me | lives in | Bern", BEGINS | {"on": "2026-01-02"})
    world.say("2026-01-05", moved, ("me | lives in | Bergen", {"effect": "corrects"}))
    assert world.changes() == [("Oslo", "Bergen", "2026-01-02")]
    assert world.values(history=True) == ["Bergen", "Oslo"]


def test_sources_that_disagree_about_one_time_are_shown_and_not_a_change(world):
    world.say("2026-01-05T09:00", "me | works at | Acme")
    world.say("2026-01-05T17:00", "me | works at | Globex")
    [item] = world.graph.review_items()
    assert [fact.value for fact in item.facts] == ["Acme", "Globex"]
    assert world.changes() == []
    assert world.fact("Globex").disputed


def test_an_open_slot_pairs_across_wordings(world):
    world.say("2025-01-05", ("me | rent | $1,400 a month", MONEY | {"quote": "My rent is $1,400 a month."}))
    quote = "The landlord put the monthly rent up to $1,550."
    world.say("2026-01-05", ("me | monthly rent | $1,550", MONEY | {"quote": quote}))
    assert world.changes() == [("$1,400 a month", "$1,550", "2026-01-05")]


@pytest.mark.parametrize(
    ("first", "second", "value_type"),
    [
        ("me | takes iron | 20 mg", "me | takes sertraline | 50 mg", "quantity"),
        ("me | savings account | Monzo", "me | business account | Tide", "name"),
        ("me | takes iron | 20 mg", "my sister | takes iron | 40 mg", "quantity"),
        ("my chess club | meets on | Mondays", "my choir | meets on | Fridays", "weekday"),
        ("Room 101 | capacity | 20", "Room 102 | capacity | 35", "number"),
        ("my friend | lives in | Cork", "my friend | lives in | Oslo", "place"),
    ],
)
def test_different_things_do_not_replace_each_other(world, first, second, value_type):
    world.say("2025-01-05", (first, {"value_type": value_type}))
    world.say("2026-01-05", (second, {"value_type": value_type}))
    assert world.changes() == []


@pytest.mark.parametrize(
    ("first", "second", "changed"),
    [
        ("twice a week", "2 times a week", False),
        ("twice a week", "twice a month", True),
        ("every week", "every other week", True),
    ],
)
def test_amounts_are_compared_as_amounts(world, first, second, changed):
    world.say("2025-01-05", (f"me | does hot yoga | {first}", {"value_type": "frequency"}))
    world.say("2026-01-05", (f"me | does hot yoga | {second}", {"value_type": "frequency"}))
    assert bool(world.changes()) == changed


def test_two_mentions_of_one_event_are_one_and_two_occasions_are_two(world):
    world.say(
        "2026-01-05",
        ("me | went to | Noor's wedding in Leeds", EVENT | {"on": "2026-01-03"}),
        names=["Noor", "Leeds"],
    )
    world.say("2026-03-05", ("me | went to | Noor's wedding", EVENT), names=["Noor"])
    world.say("2026-04-05", ("me | went to | Tom's wedding", EVENT), names=["Tom"])
    world.say("2026-05-05", ("me | went to | the gym", EVENT | {"on": "2026-05-04"}))
    world.say("2026-05-07", ("me | went to | the gym", EVENT | {"on": "2026-05-06"}))
    days = [fact.date.isoformat() for fact in world.graph.timeline()]
    assert days == ["2026-01-03", "2026-04-05", "2026-05-04", "2026-05-06"]


def test_plans_are_dropped_fulfilled_or_overdue(world):
    plans = ["me | plans to | study glassblowing in Murano", "me | plans to | move to Oslo"]
    world.say("2026-01-05", *plans, ("me | plans to | paint the shed", {"on": "2026-02-01"}), names=["Oslo"])
    moved = ("me | lives in | Oslo", BEGINS | {"quote": "I moved to Oslo."})
    world.say("2026-03-05", ("me | plans to | Murano", ENDS), moved, names=["Oslo"])
    statuses = {fact.value: fact.status for fact in world.graph.facts(kind="plan", history=True)}
    assert statuses == {
        "study glassblowing in Murano": "dropped",
        "move to Oslo": "fulfilled",
        "paint the shed": "planned",
    }
    assert [plan.value for plan in world.graph.overdue_plans(dt.date(2026, 4, 1))] == ["paint the shed"]
    assert world.changes() == [(None, "Oslo", "2026-03-05")]


def test_as_of_is_what_was_true_and_known_at_what_was_known(world):
    world.say("2025-01-05", "me | lives in | Oslo")
    world.say("2026-04-01", ("me | lives in | Bergen", BEGINS | {"on": "2026-02-01"}))
    march = dt.date(2026, 3, 1)
    assert world.values(as_of=dt.date(2026, 1, 31)) == ["Oslo"]
    assert world.values(as_of=march) == ["Bergen"]
    assert world.values(known_at=march) == ["Oslo"]
    assert world.changes(known_at=march) == []
    assert [fact.value for fact in world.graph.profile(known_at=march).facts] == ["Oslo"]


def test_dropping_a_conversation_makes_the_former_value_current_again(world):
    world.say("2025-01-05", "me | lives in | Oslo")
    world.drop(world.say("2026-01-05", "me | lives in | Bergen"))
    assert world.values() == ["Oslo"]
    assert "Bergen" not in "".join(world.db.iterdump()).title()


def test_a_long_list_is_ranked_and_says_how_many_more(world):
    world.say("2025-01-05", "me | lives in | Perth", ("Orion | budget | £42,000", MONEY), space="Work")
    world.say("2026-01-12", ("Orion | budget | £55,000", MONEY), ("me | uses | Vim", BEGINS), space="Work")
    world.say("2026-03-14", "me | lives in | Dunkeld")
    since = dt.date(2026, 1, 1)
    assert format_changes(world.graph.changes(since), Period(since, None), 2).splitlines() == [
        "Since 1 January 2026",
        "Home",
        "  14 Mar  You live in Dunkeld (was Perth)  conversations/2026-03-14.md:1",
        "Work",
        "  12 Jan  Orion budget: £42,000 → £55,000  conversations/2026-01-12.md:1",
        "and 1 more (mem changes --all lists every one)",
    ]


@pytest.mark.parametrize(
    ("value", "quote"),
    [
        ("Texas", "I live in Texas."),
        ("Waco", "I also live in Waco in the summer."),
        ("Waco", "I still live in Waco."),
    ],
)
def test_a_broader_or_added_value_stands_beside_the_first(world, value, quote):
    world.say("2025-01-05", "me | lives in | Austin")
    world.say("2026-01-05", (f"me | lives in | {value}", {"quote": quote}))
    assert world.changes() == []
    world.say("2026-02-05", ("me | lives in | Oslo", BEGINS))
    assert world.changes() == [("Austin", "Oslo", "2026-02-05")]


@pytest.mark.parametrize(
    ("quote", "fields", "changed"),
    [
        ("I work at Acme now.", {}, True),
        ("I have worked at Acme since Monday.", {"on": "2026-01-05"}, True),
        ("I work at Acme right now.", {}, False),
        ("Now, I work at Acme.", {}, False),
    ],
)
def test_now_and_since_tell_of_a_transition(world, quote, fields, changed):
    world.say("2026-01-07", ("me | works at | Acme", fields | {"quote": quote}))
    assert bool(world.changes()) == changed


def test_a_switch_replaces_the_member_of_a_set_that_it_resembles(world):
    notes = ("me | uses | Notion", {"quote": "I use Notion for my notes."})
    world.say(
        "2025-01-05",
        notes,
        ("me | uses | a sourdough starter", {"quote": "I bake with a sourdough starter."}),
    )
    world.say(
        "2026-01-05", ("me | uses | Obsidian", BEGINS | {"quote": "I switched to Obsidian for my notes."})
    )
    assert world.values() == ["Obsidian", "a sourdough starter"]
    assert world.changes() == [("Notion", "Obsidian", "2026-01-05")]


def test_a_change_that_is_told_again_in_other_words_is_listed_once(world):
    world.say("2025-11-05", ("me | broadband | Zephyr", BEGINS), names=["Zephyr"])
    world.say("2026-01-05", ("me | uses | Zephyr", BEGINS), names=["Zephyr"])
    assert world.changes("2026-01-01") == []


def test_a_milestone_is_a_change_if_it_is_dated_and_about_someone_known(world):
    world.say(
        "2026-01-05", ("my aunt | retired | ", EVENT | {"on": "2026-01-02"}), ("me | graduated | ", EVENT)
    )
    world.say("2026-02-05", ("my patient | lives in | Oslo", BEGINS))
    assert [change.text for change in world.graph.changes(None)] == ["Your aunt retired"]


def test_a_bare_amount_follows_the_state_with_its_unit(world):
    dose = {"value_type": "quantity"}
    world.say("2025-01-05", ("me | takes iron | 20 mg", dose | {"quote": "I take 20 mg of iron."}))
    world.say("2026-01-05", ("me | dose | 40mg", dose | {"quote": "I'm on 40mg now."}))
    world.say("2026-02-05", ("me | takes | iron", ENDS))
    assert [(change.before, change.text) for change in world.graph.changes(None)] == [
        ("20 mg", "You take iron: 20 mg → 40mg"),
        ("iron, 40mg", "You no longer take iron"),
    ]


def test_sums_for_different_purposes_are_different_budgets(world):
    for day, amount, purpose in (("2025-01-05", "$500", "a bike"), ("2026-01-05", "$900", "the holiday")):
        world.say(
            day, (f"me | budget | {amount}", MONEY | {"quote": f"My budget is {amount} for {purpose}."})
        )
    assert world.changes() == []


@pytest.mark.parametrize("effect", [BEGINS, ENDS])
def test_looking_back_does_not_make_the_present_value_news(world, effect):
    long_ago = effect | {"on": "2015-01-01", "precision": "year"}
    world.say("2026-01-05", ("me | works at | Acme", long_ago), "me | works at | Globex")
    assert world.values() == ["Globex"]
    assert world.changes("2026-01-01") == []


def test_a_death_is_one_change_and_ends_what_rested_on_the_dead(world):
    world.say(
        "2025-01-05", "me | has pet | Miso", "me | has pet | Pickle", "Miso | is aged | 14", names=["Miso"]
    )
    died = EVENT | {"on": "2026-01-02"}
    world.say("2026-01-05", ("Miso | died | ", died), ("my phone | died | ", died), names=["Miso"])
    assert [change.text for change in world.graph.changes(None)] == ["Miso died"]
    assert world.values(kind="set") + world.values(kind="state") == ["Pickle"]
