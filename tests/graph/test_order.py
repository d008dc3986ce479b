"""The graph is a function of its claims and decisions, however they arrived."""

import datetime as dt
import random

import pytest

from memcli.graph import decisions
from memcli.records import Mention

SUBJECTS = ["me", "me", "me", "Sam", "Sam Ito", "my boss", "Orion", "Orion project", "Ada"]
NAMES = [
    Mention("Sam", "person", ("t0",)),
    Mention("Sam", None, ("t0",)),
    Mention("Sam Ito", "person", ("t0",), aliases=("my boss",)),
    Mention("Sam Reyes", "person", ("t0",)),
    Mention("Dr Sam Ito", "person", ("t1",)),
    Mention("Noor", "person", ("t0",), aliases=("my boss",), proposer="qwen"),
    Mention("Orion project", "project", ("t0",)),
    Mention("Oslo", "place", ("t0",)),
    Mention("Acme Ltd", "organisation", ("t0",)),
    Mention("Acme", None, ("t0",)),
]
SLOTS = [
    ("lives in", ["Oslo", "Cork", "a flat"], {}),
    ("works at", ["Acme", "Acme Ltd", "Globex"], {}),
    ("budget", ["$5", "$7"], {"value_type": "money"}),
    ("travel budget", ["$5", "$9"], {"value_type": "money"}),
    ("belongs to", ["Acme", "the choir"], {}),
    ("went to", ["Oslo", "a fair in Oslo"], {"kind": "event"}),
    ("died", [""], {"kind": "event"}),
    ("plans to", ["go to Oslo", "join the choir"], {}),
]


def tell_story(world, rng):
    for day in range(1, 7):
        world.say(f"2026-0{rng.randint(1, 4)}-0{day}", ("me | travel budget | $5", SLOTS[3][2]), settle=False)
    for _ in range(14):
        claims = []
        for _ in range(rng.randint(0, 4)):
            attribute, values, fields = rng.choice(SLOTS)
            fields = fields | {
                "effect": rng.choice(["holds"] * 4 + ["begins", "begins", "ends", "denies", "corrects"])
            }
            if rng.random() < 0.3:
                fields |= {"on": f"2026-0{rng.randint(1, 3)}-01", "precision": rng.choice(["day", "month"])}
            if rng.random() < 0.15:
                fields |= {"previous": rng.choice(values)}
            claims.append((f"{rng.choice(SUBJECTS)} | {attribute} | {rng.choice(values)}", fields))
        on = f"2026-0{rng.randint(1, 4)}-0{rng.randint(1, 2)}"
        world.say(
            on,
            *claims,
            names=rng.sample(NAMES, rng.randint(0, 2)),
            space=rng.choice(["Work", None]),
            settle=False,
        )


def some_decisions(world, rng):
    ids = [claim.id for _, extraction in world.said.values() for claim in extraction.claims]
    makers = [
        lambda made: decisions.reject(rng.choice(ids), made=made),
        lambda made: decisions.end(rng.choice(ids), made=made),
        lambda made: decisions.confirm(rng.choice(ids), made=made),
        lambda made: decisions.correct(rng.choice(ids), value="Riga", made=made),
        lambda made: decisions.correct(rng.choice(ids), subject="Sam", made=made),
        lambda made: decisions.same(rng.sample(ids, 2), made=made),
        lambda made: decisions.state(rng.choice(SUBJECTS), "lives in", "Oslo", made=made),
        lambda made: decisions.set_space(rng.choice(list(world.said)), "Art", made=made),
        lambda made: decisions.merge(*rng.sample(SUBJECTS, 2), made=made),
        lambda made: decisions.keep_apart(*rng.sample(SUBJECTS, 2), made=made),
        lambda made: decisions.rename(*rng.sample(SUBJECTS, 2), made=made),
        lambda made: decisions.retype(rng.choice(SUBJECTS), "person", made=made),
    ]
    return [rng.choice(makers)(dt.datetime(2026, 5, number + 1)) for number in range(7)]


@pytest.mark.parametrize("seed", range(30))
def test_any_order_with_any_detours_equals_a_rebuild(new_world, seed):
    rng = random.Random(seed)
    draft, stepwise, rebuilt = new_world(), new_world(), new_world()
    tell_story(draft, rng)
    records = [*draft.said.values(), *some_decisions(draft, rng)]
    rng.shuffle(records)
    for record in records:
        stepwise.put(*record) if isinstance(record, tuple) else stepwise.decide(record)
    rng.shuffle(records)
    for record in records[:5]:
        stepwise.drop(record[0].id) if isinstance(record, tuple) else stepwise.undo(record)
    for record in records[5:]:
        rebuilt.put(*record, settle=False) if isinstance(record, tuple) else rebuilt.graph.put_decision(
            record
        )
    rebuilt.graph.settle()
    assert stepwise.state() == rebuilt.state()
    assert stepwise.graph.changes(None) == rebuilt.graph.changes(None)
    assert stepwise.graph.timeline() == rebuilt.graph.timeline()


def test_the_work_of_one_more_conversation_does_not_grow_with_the_vault(new_world):
    def steps_to_add_one(size):
        world = new_world()
        for number in range(size):
            claims = (f"me | likes | thing{number}", (f"me | visited | Town{number}", {"kind": "event"}))
            world.say("2025-01-05", *claims, names=[f"Town{number}"], space="Travel", settle=False)
        world.graph.settle()
        world.graph.mark_rendered(world.graph.stale_pages())
        steps = []
        world.db.set_progress_handler(lambda: steps.append(1), 10)
        world.say(
            "2026-01-05",
            "me | likes | kites",
            "Noor | lives in | Town1",
            names=["Noor", "Town1"],
            space="Travel",
        )
        world.graph.stale_pages()
        return len(steps)

    assert steps_to_add_one(500) <= 1.2 * steps_to_add_one(50)


def test_saying_a_thing_daily_costs_no_more_than_the_days(new_world):
    def bonds_after(days):
        world = new_world()
        for number in range(days):
            day = (dt.date(2025, 1, 1) + dt.timedelta(days=number)).isoformat()
            world.say(
                day,
                "me | likes | tea",
                ("me | went to | the gym", {"kind": "event", "on": day}),
                settle=False,
            )
        world.graph.settle()
        assert len(world.fact("tea").supports) == len(world.graph.timeline()) == days
        return world.db.execute("SELECT count(*) FROM graph_bonds").fetchone()[0]

    assert bonds_after(100) == bonds_after(10)
