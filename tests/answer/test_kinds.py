"""Each kind of answer, on a few invented conversations."""

import datetime as dt
import json

import pytest

from memcli import Memory

TODAY = dt.date(2026, 6, 30)
HOSTELS = """Three places to stay in Porto:
1. Casa Azul - a quiet guest house with a walled garden.
2. Ribeira Bunks - a lively hostel with a rooftop bar.
3. Hotel Ponte - a plain hotel beside the station."""
CHATS = [
    ("2026-01-10", "user: I paid £400 for the bathroom tiles today. My best 5K time is 24:10."),
    ("2026-02-02", "user: The grout cost me £50. I love spicy food and I can't stand mushrooms."),
    ("2026-03-05", "user: Where could I stay in Porto?", f"assistant: {HOSTELS}"),
    ("2026-03-20", "user: My newsletter has 120 subscribers. My 5K time this morning was 26:30."),
    ("2026-06-01", "user: My newsletter has 310 subscribers now. I am thinking of buying a kayak."),
    (
        "2026-04-08",
        "Noor: I adopted a greyhound last week!",
        "Felix: Lovely! I ran the Leeds marathon yesterday.",
    ),
]


def write_chats(path):
    def message(line):
        speaker, _, text = line.partition(": ")
        named = {} if speaker in ("user", "assistant") else {"name": speaker}
        return {"role": "user" if named else speaker, "content": text, **named}

    lines = (json.dumps({"date": date, "messages": list(map(message, turns))}) for date, *turns in CHATS)
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    with Memory.create(folder / "vault", owner="Ada Okafor") as memory:
        memory.add(write_chats(folder / "chats.jsonl"))
        yield lambda question: memory.ask(question, TODAY)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What is the total cost of the tiles and the grout?", "£450"),
        ("How much more did the tiles cost than the grout?", "£350"),
        ("How many subscribers does my newsletter have?", "310"),
        ("How many subscribers does Ada's newsletter have?", "310"),
        ("Did my number of subscribers go up or down?", "up"),
        ("What is my best 5K time?", "24:10"),
        ("What was the name of the hostel with the rooftop bar that you recommended?", "Ribeira Bunks"),
        ("What was the third place you suggested in Porto?", "Hotel Ponte"),
        ("When did Noor adopt a greyhound?", "the week before 8 April 2026"),
        ("When did Felix run the marathon?", "2026-04-07"),
    ],
)
def test_value(ask, question, value):
    answer = ask(question)
    assert answer.value == value
    assert answer.sources


@pytest.mark.parametrize(
    "question",
    ["When did Noor run the Leeds marathon?", "When did I buy a kayak?", "What does my parrot eat?"],
)
def test_refusal(ask, question):
    assert ask(question).abstained


def test_a_sum_names_its_missing_term(ask):
    answer = ask("What is the total cost of the tiles and the mirror?")
    assert answer.abstained and "the mirror" in answer.text and "£400" in answer.text


def test_two_questions_in_one(ask):
    value = ask("Which marathon did Felix run, and when did he run it?").value
    assert "Leeds" in value and value.endswith("2026-04-07")


def test_a_trend_gives_both_ends(ask):
    value = ask("How did the number of subscribers change?").value
    assert value.index("120") < value.index("310")


def test_advice_gives_preferences(ask):
    answer = ask("Recommend me some food to cook")
    assert answer.value is None and "mushrooms" in answer.text


def test_an_empty_vault_refuses_every_kind(memory):
    for question in (
        "Where do I live?",
        "When did I move?",
        "How many cats?",
        "Who is Bo?",
        "Is it red?",
        "???",
    ):
        assert memory.ask(question).abstained


def test_keywords_alone_still_answer(keywords_only, memory, tmp_path):
    memory.add(write_chats(tmp_path / "chats.jsonl"))
    answer = memory.ask("When did Felix run the marathon?", TODAY)
    assert (answer.value, answer.engine) == ("2026-04-07", "keywords")
    assert "greyhound" in memory.ask("What did Noor adopt?", TODAY).text
    assert memory.ask("What does my parrot eat?", TODAY).abstained
