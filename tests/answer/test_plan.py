import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memcli.recall.pack import estimate_tokens, pack
from memcli.recall.parts import halves
from memcli.recall.plan import make_plan
from memcli.recall.rephrase import for_event
from memcli.records import Hit, Period

TODAY = dt.date(2026, 6, 30)
LABELLED = [
    line.split(" | ")
    for line in (Path(__file__).parent / "questions.txt").read_text().splitlines()
    if not line.startswith("#")
]


def plan(question, **known):
    return make_plan(question, TODAY, **known)


@pytest.mark.parametrize(("kind", "question"), LABELLED)
def test_kind(kind, question):
    assert plan(question).kind == kind


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("How many days passed between the interview and the offer?", ("the interview", "the offer")),
        ("Which did I read first, 'War and Peace' or 'Do or Die'?", ("'War and Peace'", "'Do or Die'")),
        ("Who came first: Ann, Bob or Cy?", ("Ann", "Bob", "Cy")),
        ("What's the total cost of the tiles and the grout?", ("the tiles", "the grout")),
    ],
)
def test_a_question_about_several_things_is_split(question, parts):
    assert plan(question).parts == parts


def test_a_part_borrows_what_it_stands_for():
    whole = plan("How many days did it take for the desk to arrive after I ordered it?")
    assert "desk" in for_event(whole, whole.parts[1]).topic


def test_two_questions_in_one():
    assert halves("Where do I live, and when did I move?") == ("Where do I live?", "When did I move?")
    assert len(halves("How long was it between the move and when I left?")) == 1


def test_the_period_is_read_and_kept_from_the_reader():
    made = plan("Where did I live in December 2025?")
    assert made.period == Period(dt.date(2025, 12, 1), dt.date(2025, 12, 31), "month")
    assert (made.core, made.moment) == ("Where did I live?", "then")


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("What did I buy?", "user"),
        ("What did Ada buy?", "user"),
        ("What did Mel give to Tom?", "Melanie"),
        ("What did Tom say about Melanie?", "Tom"),
        ("What is the budget?", None),
    ],
)
def test_whom_it_is_about(question, subject):
    assert plan(question, owner="Ada Okafor", speakers=["Melanie", "Tom"]).subject == subject


def test_what_a_question_takes_for_granted():
    parts = {word.text: word.part for word in plan("Which city does my son work in, near Leeds?").words}
    assert (parts["city"], parts["son"], parts["Leeds"]) == ("sought", "owned", "name")


@given(
    st.lists(
        st.sampled_from("how many or and between first , ? ' I did what you is in total 5 . 日".split()),
        min_size=1,
    )
)
def test_any_words_get_a_plan(words):
    assert plan(" ".join(words)).describe()


def test_packing_keeps_to_the_budget_and_drops_repeats():
    def hit(day, text):
        return Hit(f"{day}.md", 1, "", "user", dt.date(2026, 1, day), text, turn="t")

    sentence, passage, long, short = hit(3, "One."), hit(3, "One. Two."), hit(2, "x" * 900), hit(1, "Three.")
    assert pack([sentence, passage, long, short], 50) == [short, passage]
    assert estimate_tokens("日本語") > estimate_tokens("abc")
