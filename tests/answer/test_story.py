"""Questions put to the example story."""

import datetime as dt
import json

import pytest

from memcli.answer import AskStages
from memcli.errors import MemError

TODAY = dt.date(2026, 6, 30)


def test_the_current_value_comes_with_the_former(story):
    answer = story.ask("Where do I live?", TODAY)
    assert (answer.value, answer.engine) == ("Dunkeld", "embedded")
    assert "Perth" in answer.text and "14 March 2026" in answer.text
    assert answer.sources[0].text.startswith("I moved to Dunkeld")


def test_typed_values(story):
    expected = {
        "Where did I live in December 2025?": "Perth",
        "Where did I live before?": "Perth",
        "When did I move to Dunkeld?": "2026-03-14",
        "When did I move my current account?": "2025-11",
        "How many weeks ago did I move to Dunkeld?": "15 weeks",
        "How many days passed between my move to Dunkeld and Ewan's wedding?": "63 days",
        "Which came later, giving up the choir or moving to Dunkeld?": "moving to Dunkeld",
        "Did I give up the choir before I moved to Dunkeld?": "Yes",
        "How many weddings did I go to?": "3",
        "How many cats do I have?": "2",
        "Who found mould in six boxes?": "Alasdair Finch",
        "Do I still live in Perth?": "No",
        "Have I given up gluten?": "No",
    }
    assert {question: story.ask(question, TODAY).value for question in expected} == expected


def test_false_premises_plans_and_pasted_words_are_refused(story):
    for question in ("What is my dog called?", "When did I move to Toronto?", "When did I go to Leiden?"):
        answer = story.ask(question, TODAY)
        assert (answer.abstained, answer.value, answer.sources) == (True, None, []), question
        assert answer.text.startswith("I don't have that") and answer.nearest


def test_what_changed_prints_its_period(story):
    answer = story.ask("What changed since January?", TODAY)
    assert answer.text.startswith("Since 1 January 2026")
    assert answer.changes == story.changes(dt.date(2026, 1, 1))
    news = story.ask("What's new with Catriona?", TODAY)
    assert "Norvane" in news.text and "Dunkeld" not in news.text


def test_a_briefing_is_prose(story):
    answer = story.ask("Who is Alasdair?", TODAY)
    assert answer.value is None and "conservator" in answer.text and answer.sources


def test_flags_filter(story):
    assert story.ask("Where do I live?", TODAY, as_of=dt.date(2025, 12, 1)).value == "Perth"
    assert story.ask("What car do I drive?", TODAY, until=dt.date(2026, 1, 1)).value == "Skoda Fabia"
    assert story.ask("When was Isla's wedding?", TODAY, since=dt.date(2026, 1, 1)).abstained
    assert story.ask("Where do I live?", TODAY, known_at=dt.date(2020, 1, 1)).abstained


def test_the_latest_statement_wins_without_the_graph(story):
    answer = story.ask("What dose of levothyroxine do I take?", TODAY, stages=AskStages(graph=False))
    assert answer.value.startswith("75") and "50" in answer.text


def test_the_users_corrections_win(story):
    car = next(fact for fact in story.facts() if "Jazz" in fact.value)
    story.correct_fact(car.id, value="Honda Civic")
    assert story.ask("What car do I drive?", TODAY).value == "Honda Civic"
    story.add_fact("me", "locker number", "417")
    assert story.ask("What is my locker number?", TODAY).value == "417"
    story.reject_fact(next(fact for fact in story.facts() if "2,480" in fact.value).id)
    assert "2,480" not in story.ask("What is my take-home pay?", TODAY).text


def test_an_empty_question_is_an_error(story):
    with pytest.raises(MemError, match="empty"):
        story.ask("  ")


def test_the_command(story, run):
    shown = run("ask", "When did I move to Dunkeld?", "--today", TODAY, "--explain").stdout
    for expected in ("On 14 March 2026", "conversations/2026/", "kind: when", "reranker", "Computation"):
        assert expected in shown
    assert "Nearest memories" in run("ask", "What", "is", "my", "dog", "called?").stdout
    record = json.loads(run("ask", "Where do I live?", "--json").stdout)
    assert (record["value"], record["abstained"], record["explanation"]) == ("Dunkeld", False, [])
