"""English date phrases, resolved against the day on which they were said.

The grammar is narrow on purpose: a missed date costs less than an invented one.
"""

from memcli.dates.durations import Duration, find_durations
from memcli.dates.finder import find_dates, parse_period
from memcli.dates.phrase import DatePhrase, Relation
from memcli.dates.tense import Tense
from memcli.dates.wording import describe_period, format_date

__all__ = [
    "DatePhrase",
    "Duration",
    "Relation",
    "Tense",
    "describe_period",
    "find_dates",
    "find_durations",
    "format_date",
    "parse_period",
]
