"""The sample exports (invented, model-labelled): as they are, saved in other ways, and damaged."""

import json
import random
from pathlib import Path

import pytest

from benchmarks.imports import faults

SAMPLES = Path(__file__).parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))["files"]
TEXT_FILES = [name for name in EXPECTED if not name.endswith(".zip")]
JSON_FILES = [name for name in EXPECTED if name.endswith((".json", ".jsonl"))]
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "blank lines around": lambda text: f"\n\n{text}".encode() + (b"\n\n" if text.endswith("\n") else b""),
}
ODD_VALUES = [None, True, -1, 1e308, 10**30, float("nan"), "", "\ud83d", "9" * 19, [], [[]], {}, {"a": None}]
ODD_BYTES = [b"\n", b"```", b"---\n", b"\xff", b"\0", b'"', b"[", b"}", b": ", b"99", b"\r", b"**User:**"]


def content(result):
    return [(c.title, c.date, [(t.speaker, t.text, t.time) for t in c.turns]) for c in result.conversations]


def assert_sound(result):
    assert result.conversations or result.problems
    for conversation in result.conversations:
        assert conversation.turns
        assert conversation.title.encode()
        for turn in conversation.turns:
            assert turn.speaker.encode()
            assert turn.text.strip().encode()
    for message in result.problems + result.notices:
        assert message.encode()


@pytest.mark.parametrize("name", EXPECTED)
def test_sample_gives_its_visible_turns(read, name):
    result = read((SAMPLES / name).read_bytes(), name)
    assert result.problems == []
    assert list(faults(result.conversations, EXPECTED[name])) == []


@pytest.mark.parametrize("name", TEXT_FILES)
def test_the_way_a_file_was_saved_changes_nothing(read, name):
    text = (SAMPLES / name).read_text("utf-8-sig")
    for way, save in SAVED_AS.items():
        assert content(read(save(text), name)) == content(read(text, name)), way


@pytest.mark.parametrize("name", [name for name in TEXT_FILES if name not in JSON_FILES])
def test_old_mac_line_ends(read, name):
    text = (SAMPLES / name).read_text("utf-8-sig")
    assert content(read(text.replace("\n", "\r"), name)) == content(read(text, name))


@pytest.mark.parametrize("name", JSON_FILES)
def test_json_is_detected_by_content(read, name):
    data = (SAMPLES / name).read_bytes()
    assert content(read(data, "export.txt")) == content(read(data, "export.json"))


@pytest.mark.parametrize("name", EXPECTED)
def test_damaged_bytes_give_a_result_or_a_problem(read, name):
    chance = random.Random(name)
    for _ in range(60):
        data = bytearray((SAMPLES / name).read_bytes())
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(data) + 1)
            data[start : start + chance.choice([0, 1, 1, 8, 200])] = chance.choice([b"", *ODD_BYTES])
        assert_sound(read(bytes(data), name))


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", JSON_FILES)
def test_odd_json_values_give_a_result_or_a_problem(read, name):
    chance = random.Random(name)
    text = (SAMPLES / name).read_text("utf-8")
    lines = [line for line in text.split("\n") if line.endswith("}")] if name.endswith("l") else [text]
    for _ in range(60):
        records = [json.loads(line) for line in lines]
        for holder, key in chance.sample(list(places(records)), 4):
            holder[key] = chance.choice(ODD_VALUES)
        assert_sound(read(tuple(records), name))
