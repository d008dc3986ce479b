import pytest

from memcli.dates import find_durations
from memcli.dates.numbers import find_numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("raised to £55,000.", [("£55,000", 55000, "GBP")]),
        ("$1.2m or 85k", [("$1.2m", 1_200_000, "USD"), ("85k", 85000, None)]),
        ("EUR 650 a day", [("EUR 650", 650, "EUR")]),
        ("twenty-five bucks", [("twenty-five bucks", 25, "USD")]),
        ("two thousand three hundred and six", [("two thousand three hundred and six", 2306, None)]),
        ("half a dozen eggs", [("half a dozen", 6, None)]),
        ("75mg, 5km", [("75", 75, None), ("5", 5, None)]),
        ("I lost 10 pounds", [("10", 10, None)]),
        ("I paid 10 pounds", [("10 pounds", 10, "GBP")]),
        ("3 or 4", [("3", 3, None), ("4", 4, None)]),
        ("no one ran v2 or 3.11.2 at 10:30 on 2026-03-14", []),
    ],
)
def test_numbers(text, expected):
    assert [(number.text, number.value, number.currency) for number in find_numbers(text)] == expected


def test_ordinals():
    numbers = find_numbers("her twenty-first, my 3rd, and two more")
    assert [(number.value, number.ordinal) for number in numbers] == [(21, True), (3, True), (2, False)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 10-day trip", [(10, "day")]),
        ("two and a half weeks", [(2.5, "week")]),
        ("an hour and a half", [(1.5, "hour")]),
        ("half an hour", [(0.5, "hour")]),
        ("2 hours and 30 minutes", [(2.5, "hour")]),
        ("four days a week", [(4, "day")]),
        ("a second car for a six-year-old, twice a week", []),
    ],
)
def test_durations(text, expected):
    assert [(duration.amount, duration.unit) for duration in find_durations(text)] == expected
