import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memcli.dates import describe_period, find_dates, format_date, parse_period
from memcli.errors import MemError
from memcli.records import Period

WEDNESDAY = dt.date(2026, 3, 18)

MEANINGS = """
I moved last Saturday | on 14 March 2026
saw the dentist on monday | on 16 March 2026
I'll see her on Monday | on 23 March 2026
the interview is friday | on 20 March 2026
we flew back last wednesday | on 11 March 2026
next Tuesday suits me | on 24 March 2026
on Tuesday last week | on 10 March 2026
got paid last fri | on 13 March 2026
couldnt sleep last night | on 17 March 2026
the day before yesterday | on 16 March 2026
three weeks ago | on 25 February 2026
a couple of weeks back | on 4 March 2026
2-3 days ago | on 15 March 2026
quit 2 months ago | in January 2026
a year and a half ago | in September 2024
five years ago | in 2021
2 years 1 month 3 days ago | on 15 February 2024
two weekends ago | from 7 to 8 March 2026
we hiked over the weekend | from 14 to 15 March 2026
we are going to paint this weekend | from 21 to 22 March 2026
last week | from 9 to 15 March 2026
earlier this month | from 1 to 18 March 2026
in the past three months | from 18 December 2025 to 18 March 2026
I leave in two weeks | on 1 April 2026
Back in November I moved | in November 2025
I will retire in November | in November 2026
I'm thinking about a trip in January | in January 2027
we met in may | in May 2025
The wedding is in June. | in June 2026
I gave it up on 24 February. | on 24 February 2026
it happened on March 20th | on 20 March 2025
my flight is on march 20 | on 20 March 2026
on the third of May, 2021 | on 3 May 2021
May 5, 2023 | on 5 May 2023
I paid on the 3rd | on 3 March 2026
it was Friday the 13th | on 13 March 2026
born on 29 February | on 29 February 2024
in early March | from 1 to 10 March 2026
it broke mid-February | from 11 to 20 February 2026
late last year | from September to December 2025
due at the end of the month | from 21 to 31 March 2026
last summer | from June to August 2025
in the fall of 2019 | from September to November 2019
in Q3 2025 | from July to September 2025
we went home for Christmas | on 25 December 2025
Easter 2024 | on 31 March 2024
two days before thanksgiving last year | on 25 November 2025
the first Monday of February | on 2 February 2026
the week of March 4 | from 2 to 8 March 2026
I graduated in 2019 | in 2019
2026-01-05T10:30:00Z | on 5 January 2026
bought it on 2/15 | on 15 February 2026
25/12/2025 | on 25 December 2025
3.4.2025 | on 3 April 2025
11/2024 | in November 2024
What changed since January? | since 1 January 2026
what is new since march | since 1 March 2026
Since 1 June I have been working four days a week | since 1 June 2025
I've lived here for three years now | since 1 January 2023
I have been vegan for 6 months | since 1 September 2025
from April 2026 onwards | since 1 April 2026
away until Friday | until 20 March 2026
before 2020 | until 31 December 2019
after February | since 1 March 2026
I was there from November to February | from November 2025 to February 2026
between March and May 2024 | from March to May 2024
I was away 3-9 January | from 3 to 9 January 2026
from 2014 to 2018 | from 2014 to 2018
I'll be off for 3 days from tomorrow | from 19 to 21 March 2026
between 5 January and now | from 5 January to 18 March 2026
"""

NOT_DATES = """
we sat in the sun
the server listens on port 2020
it cost $2019
the price went from 1950 to 2010
explain it in 2000 words
I may march with them
this may take a while
these 2 may be broken
April said that June is her sister
I had a letter from May
nothing has been right since April left
the group meets on Tuesdays
I swim every Monday and Thursday
I work Monday to Friday
I work four days a week
add 3/4 cup of flour
open 24/7
upgrade to 3.11.12
I live on the 3rd floor
I read it in two weeks
I stayed for three weeks
it was my last week at the firm
the spring is broken and I might fall
a Christmas present
we ate at Easter Road
our Monday and Friday classes
see https://example.org/2024-01-05/post
on 31 February
2026-13-45
9999 years ago
"""


@pytest.mark.parametrize("case", MEANINGS.strip().splitlines())
def test_meaning(case):
    text, meaning = case.split(" | ")
    assert [describe_period(phrase.period) for phrase in find_dates(text, WEDNESDAY)] == [meaning]


@pytest.mark.parametrize("text", NOT_DATES.strip().splitlines())
def test_no_date(text):
    assert find_dates(text, WEDNESDAY) == []


def test_a_rescheduling_is_two_dates():
    phrases = find_dates("They moved the exam from 3 May 2026 to 10 May 2026", WEDNESDAY)
    assert [phrase.text for phrase in phrases] == ["3 May 2026", "10 May 2026"]


def test_given_tense_and_day_order_win():
    assert find_dates("on 3 May", WEDNESDAY, tense="future")[0].period.start == dt.date(2026, 5, 3)
    assert find_dates("I will on 3 May", WEDNESDAY, tense="past")[0].period.start == dt.date(2025, 5, 3)
    assert find_dates("3/4/2025", WEDNESDAY, day_first=True)[0].period.start == dt.date(2025, 4, 3)
    assert find_dates("3/4/2025", WEDNESDAY, day_first=False)[0].period.start == dt.date(2025, 3, 4)


def test_flags_and_precision():
    vague, exact = find_dates("İ rang the other day, but not before March 2025", WEDNESDAY)
    assert (vague.text, vague.approximate, vague.relative) == ("the other day", True, True)
    assert dt.date(2026, 3, 12) in vague.window
    assert (exact.text, exact.relation) == ("before March 2025", "before")
    assert not exact.approximate and not exact.relative
    assert exact.anchor == Period(dt.date(2025, 3, 1), dt.date(2025, 3, 31), "month")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("may", "in May 2025"),
        ("jan", "in January 2026"),
        ("2025", "in 2025"),
        ("2025-11", "in November 2025"),
        (" Last  Week ", "from 9 to 15 March 2026"),
        ("since January", "since 1 January 2026"),
        ("christmas", "on 25 December 2025"),
        ("summer", "from June to August 2025"),
        ("2w", "on 4 March 2026"),
        ("25/12/2025", "on 25 December 2025"),
    ],
)
def test_parse_period(text, meaning):
    assert describe_period(parse_period(text, WEDNESDAY)) == meaning


@pytest.mark.parametrize("text", ["", "soon", "2026-02-30", "March or so", "banana March", "3/4/2026"])
def test_parse_period_refuses(text):
    with pytest.raises(MemError, match="Write it"):
        parse_period(text, WEDNESDAY)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(dt.date(1950, 1, 1), dt.date(2100, 1, 1)), st.sampled_from(["day", "month", "year"]))
def test_written_dates_read_back(day, precision):
    period = parse_period(format_date(day, precision), WEDNESDAY)
    assert day in period
    assert period.precision == precision


PIECES = (
    "last next this the of in on for since before after from to between and - early end ago back now 0 3 "
    "31st 2024 9999 2/29 may feb friday week weekend years a few half easter winter q4 today"
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join), st.dates(dt.date(1990, 1, 1)))
def test_any_words_give_ordered_exact_phrases(text, today):
    position = 0
    for phrase in find_dates(text, today):
        assert position <= phrase.start < phrase.end
        assert text[phrase.start : phrase.end] == phrase.text
        assert phrase.anchor.start <= phrase.anchor.end
        position = phrase.end
