import datetime as dt
import json
import time
from pathlib import Path

import pytest

from memcli.importers import ReadOptions, read_bytes

MODIFIED = dt.datetime(2026, 9, 1, 8, 30)


class Result:
    """All that one file gave."""

    def __init__(self, found):
        self.found = list(found)
        self.conversations = [each.conversation for each in self.found if each.conversation]
        self.problems = [each.problem for each in self.found if each.problem]
        self.notices = [notice for each in self.found for notice in each.notices]

    @property
    def only(self):
        assert not self.problems
        (conversation,) = self.conversations
        return conversation

    @property
    def said(self):
        return [(turn.speaker, turn.text) for turn in self.only.turns]


@pytest.fixture(autouse=True)
def utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def collect():
    return Result


@pytest.fixture(scope="session")
def read():
    """Reads bytes, text or JSON data as a file. A tuple is written as JSON Lines."""

    def read(content, name="sample", **options):
        if isinstance(content, tuple):
            content = "\n".join(map(json.dumps, content))
        elif not isinstance(content, str | bytes):
            content = json.dumps(content)
        data = content if isinstance(content, bytes) else content.encode()
        return Result(read_bytes(data, name, ReadOptions(**options), MODIFIED))

    return read
