"""The graph keeps the reader from answering with the wrong time, person or relation."""

import datetime as dt

import pytest

TODAY = dt.date(2026, 6, 30)


@pytest.fixture
def ask(memory):
    def ask(question, *notes):
        for month, note in enumerate(notes, 3):
            memory.add(text=note, date=dt.date(2026, month, 20))
        return memory.ask(question, TODAY)

    return ask


def test_a_value_that_began_later_is_not_the_value_then(ask):
    assert ask("Where did Imran live in November 2025?", "Imran moved to Ghent on 14 March.").abstained


def test_a_home_is_not_an_employer(ask):
    assert ask("Which company does Imran work for?", "My brother Imran moved to Ghent last Friday.").abstained


def test_the_way_to_work_is_not_a_question_about_changes(ask):
    answer = ask("How do I get to work?", "I go to work by tram.")
    assert "tram" in answer.value and not answer.changes


def test_two_names_are_two_of_a_kind(ask):
    notes = "Our son Levi starts school soon.", "My other son Eli, Levi's twin, has a cold."
    assert ask("How many sons do I have?", *notes).value == "2"


def test_companions_are_not_counted_as_occasions(ask):
    notes = (
        "Yesterday Bo and I took a camping trip to Arran.",
        "Bo and I went on a camping trip to Mull on Friday.",
    )
    assert ask("How many camping trips have I been on?", *notes).value == "2"
