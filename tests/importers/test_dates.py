import datetime as dt
import time

import pytest

from memcli.importers.stamps import parse_stamp, stamp_in_path

DAY = dt.date(2025, 3, 14)


@pytest.mark.parametrize(
    "written",
    "2025-03-14|2025/3/14|14.03.2025|3/14/25|14-Mar-25|Friday, 14th March 2025|Mar. 14, 2025|20250314|"
    "14. März 2025|14 de marzo de 2025|2025年3月14日|[[Mar 14th, 2025]]".split("|"),
)
def test_spellings_of_a_day(written):
    assert parse_stamp(written).date == DAY


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-14T19:02:00.123Z",
        "2025-03-14 19:02+05:30",
        "2025/03/14 (Fri) 19:02",
        "7:02 pm on 14 March, 2025",
        "3/14/2025, 7:02:00\u202fPM",
        "Fri, 14 Mar 2025 19:02:00 GMT",
        1741978920,
        1741978920000,
        "1741978920.5",
    ],
)
def test_spellings_of_a_moment(written):
    assert parse_stamp(written).moment == dt.datetime(2025, 3, 14, 19, 2)


@pytest.mark.parametrize("written", ["2025-02-30", "{{date}}", "due 2025-03-14", 0, True, "", None, 1e300])
def test_what_is_no_date(written):
    assert parse_stamp(written) is None


def test_utc_becomes_local_time(monkeypatch):
    monkeypatch.setenv("TZ", "EST5")
    time.tzset()
    assert parse_stamp("2025-03-15T01:00:00Z").date == DAY


@pytest.mark.parametrize(
    "path",
    [
        "a/2025-03-14 Friday.md",
        "journals/2025_14_03.md",
        "Daily/2025/03-March/14.md",
        "GMT20250314-190200_Recording.transcript.vtt",
        "14 March 2025.txt",
    ],
)
def test_dates_in_paths(path):
    assert stamp_in_path(path).date == DAY


def test_a_version_is_no_date():
    assert stamp_in_path("release 1.10.12.md") is None


def test_an_ambiguous_date_is_reported_until_the_order_is_set(read):
    text = "---\ndate: 03/04/2025\n---\nPlanted beans."
    assert "day_order" in read(text).notices[0]
    for order, day in (("dmy", dt.date(2025, 4, 3)), ("mdy", dt.date(2025, 3, 4))):
        assert (read(text, day_order=order).only.date, read(text, day_order=order).notices) == (day, [])


def test_one_day_order_holds_for_a_whole_file(read):
    exported = "**Created:** 5/4/2025 12:00:00\n## Prompt:\n5/4/2025, 12:00:00 PM\n\nHi\n## Response:\nHello"
    chat = read(exported).only
    assert chat.date == chat.turns[0].time.date() == dt.date(2025, 5, 4)

    result = read("---\ndate: 2025-05-04\n---\n## User - 05/04/2025 12:00\nHi\n## AI\nHello")
    assert (result.only.turns[0].time.date(), result.notices) == (dt.date(2025, 5, 4), [])
