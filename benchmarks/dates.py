"""The date grammar against the English cases of Microsoft Recognizers-Text.

Run as `python -m benchmarks.dates DATA [--failures]`, where DATA holds DateParser.json and
DatePeriodParser.json. Cases are scored against their past resolution, so the tense is given as past.
"""

from __future__ import annotations

import argparse
import datetime as dt
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from memcli.dates import describe_period, find_dates
from memcli.records import Period

FILES = ("DateParser.json", "DatePeriodParser.json")


@dataclass(frozen=True)
class Case:
    text: str
    today: dt.date
    expected: Period


def read_cases(path: Path) -> Iterator[Case]:
    """The cases that have a reference day and resolve to days."""
    for case in json.loads(path.read_text(encoding="utf-8-sig")):
        reference = case.get("Context", {}).get("ReferenceDateTime")
        for result in case["Results"]:
            value = (result.get("Value") or {}).get("PastResolution", {})
            start, end = _day(value.get("date") or value.get("startDate")), _day(value.get("endDate"))
            if reference and start and (end or "date" in value):
                last = end - dt.timedelta(days=1) if end else start
                yield Case(case["Input"], dt.date.fromisoformat(reference[:10]), Period(start, last))


def _day(text: str | None) -> dt.date | None:
    return dt.date.fromisoformat(text[:10]) if text and not text.startswith("0001") else None


def judge(found: list[Period], expected: Period) -> str:
    """The data ends "4 to 22 May" on the 21st, and a month with a day, so near misses are told apart."""
    assert expected.start and expected.end
    closed = [(period.start, period.end) for period in found if period.start and period.end]
    if (expected.start, expected.end) in closed:
        return "exact"
    if expected.start != expected.end and (expected.start, expected.end + dt.timedelta(days=1)) in closed:
        return "last day included"
    if any(start <= expected.end and expected.start <= end for start, end in closed):
        return "overlaps"
    return "wrong" if found else "not found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--failures", action="store_true", help="list the cases that are not right")
    arguments = parser.parse_args()
    for name in FILES:
        verdicts: Counter[str] = Counter()
        for case in read_cases(arguments.data / name):
            found = [phrase.anchor for phrase in find_dates(case.text, case.today, tense="past")]
            verdict = judge(found, case.expected)
            verdicts[verdict] += 1
            if arguments.failures and verdict not in ("exact", "last day included"):
                got = "; ".join(map(describe_period, found))
                print(f"  {verdict}: {case.text} [{case.today}] {describe_period(case.expected)} | {got}")
        total = verdicts.total()
        shares = ", ".join(f"{verdict} {n} ({n / total:.1%})" for verdict, n in verdicts.most_common())
        print(f"{name}: {total} cases: {shares}")


if __name__ == "__main__":
    main()
