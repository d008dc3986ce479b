"""Whatever is written reads back exactly."""

import datetime as dt
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memcli.filenames import safe_name
from memcli.records import Claim, Conversation, Decision, Extraction, Mention, Turn
from memcli.vault import Conversations, Unreadable, identify, source_link
from memcli.vault.conversation_file import write_conversation
from memcli.vault.decision_file import write_decision
from memcli.vault.facts_file import write_facts
from memcli.vault.names import conversation_paths
from memcli.vault.parse import parse, parse_conversation

DAY = dt.date(2026, 3, 18)
NOON = dt.datetime(2026, 3, 18, 12, 0, 1, 500)
TRAPS = [
    *(
        "\n",
        "\n\n",
        "\r",
        "\r\n",
        " ",
        "\t",
        "\\",
        "\x00",
        "\x1b",
        "\x85",
        "\u2028",
        "\ufeff",
        "\ud83d",
        "\udc80",
    ),
    *(
        "---",
        "## 2 assistant",
        "## 1 user",
        "## 3 Bob",
        "<!-- turn id=t1 role=user -->",
        "<!-- mem:begin -->",
    ),
    *(
        "```",
        "~~~~",
        "&#13;",
        "&",
        "#",
        "-->",
        " · ",
        "[[x]]",
        "%%",
        '"',
        ": ",
        "- ",
        "> ",
        "mem: facts",
        "*a",
    ),
    *("no", "0123", "1e3", "null", "2026-02-30", "é", "😀", "日本"),
]
texts = st.lists(st.sampled_from(TRAPS) | st.text(max_size=4), max_size=8).map("".join)
turns = st.builds(
    Turn,
    speaker=st.sampled_from(["user", "assistant"]) | texts,
    text=texts,
    role=st.sampled_from(["user", "assistant", "person"]),
    time=st.none() | st.just(NOON),
)


def chat(*words, title="Plans"):
    speakers = ("user", "assistant")
    said = [Turn(speakers[n % 2], text, speakers[n % 2]) for n, text in enumerate(words)]
    return identify(Conversation("", title, DAY, said))


@settings(max_examples=300)
@given(texts, st.lists(turns, min_size=1, max_size=4))
def test_any_conversation_survives_with_its_line_numbers(title, said):
    written = identify(Conversation("a.md", title, DAY, said, time=NOON.time(), source_id=title or None))
    text = write_conversation(written)
    read = parse_conversation("a.md", text.encode())
    assert replace(read, turns=[replace(turn, line=0) for turn in read.turns]) == written
    lines = text.split("\n")
    for turn in read.turns:
        for offset, line in enumerate(turn.text.split("\n")):
            if line.isalnum():
                assert lines[turn.line - 1 + offset] == line
    assert write_conversation(read, text) == text


@settings(max_examples=150)
@given(texts, texts, st.none() | texts, st.lists(texts, max_size=3))
def test_any_extraction_survives(one, two, previous, names):
    conversation = replace(chat("words"), path="conversations/a.md")
    turn = conversation.turns[0].id
    claim = Claim("f1", conversation.id, turn, 0, 5, one, two, one, two, "plan", DAY, NOON, NOON)
    rare = replace(claim, previous=previous, dated=True, effect="ends", precision="year", proposer=two)
    mentions = (Mention(one, "place", (turn, two), 3, tuple(names)), Mention(two))
    extraction = Extraction(conversation.id, "h1", (claim, rare), mentions, one or None, two, (turn,))
    assert parse("facts/a.md", write_facts(conversation, extraction).encode()) == extraction


@given(st.lists(texts, max_size=3), st.dictionaries(texts, texts, max_size=3))
def test_any_decision_survives(targets, details):
    decision = Decision("d1", "merge", NOON, tuple(targets), details)
    assert parse("decisions/d1.md", write_decision(decision).encode()) == decision


@pytest.mark.parametrize(
    "title", ["no", "0123", "1e3", "a: b", "[[x]]", "2026-03-18", "x #y", " padded ", "😀"]
)
def test_other_yaml_readers_see_the_title_as_text(title):
    front_matter = write_conversation(chat("hello", title=title)).split("---\n")[1]
    assert yaml.safe_load(front_matter)["title"] == title


def test_a_link_to_a_turn_names_its_heading():
    conversation = replace(chat("a"), turns=[Turn("Dr. #1 | Bob", "hi", "person", id="t1")])
    heading = source_link("conversations/x.md", 0, "Dr. #1 | Bob").removeprefix("[[x#").removesuffix("]]")
    assert f"\n## {heading}\n" in write_conversation(conversation)


@given(texts | st.just("../" * 90) | st.just("語" * 300))
def test_file_names_are_safe(title):
    for name in (next(conversation_paths(chat("a", title=title))).split("/", 2)[2], safe_name(title)):
        assert len(name.encode()) <= 125 and name[0] != "." and not set(name) & set('/\\:#|^[]<>"?*\n\x00')


def test_an_editor_may_change_line_endings_and_add_properties_and_turns():
    original = chat("one\ntwo", "three")
    text = write_conversation(original).replace("---\n\n", "tags: [trip]\n---\nMy remark.\n\n")
    edited = "\ufeff" + (text + "\n## 3 user\nTyped in.\n").replace("\n", "\r\n")
    read = parse_conversation("a.md", edited.encode())
    assert [turn.text for turn in read.turns] == ["one\ntwo", "three", "Typed in."]
    rewritten = write_conversation(read, edited)
    assert "tags: [trip]" in rewritten and "My remark." in rewritten


def test_broken_front_matter_is_reported_and_the_words_are_still_read():
    record = parse("a.md", write_conversation(chat("one")).replace("Plans", "a: b: c").encode())
    assert isinstance(record, Conversations) and "a.md" in record.problem
    assert (record.conversations[0].title, record.conversations[0].turns[0].text) == ("a: b: c", "one")


def test_a_damaged_claim_is_not_taken_for_a_deleted_one():
    conversation = chat("words")
    claim = Claim("f1", conversation.id, "t", 0, 5, "words", "me", "says", "x", "state", DAY, NOON, NOON)
    text = write_facts(conversation, Extraction(conversation.id, "h", (claim,)))
    for old, new in (("  > words\n", ""), ("kind=state", "kind=stat"), (" start=0", "")):
        assert isinstance(parse("facts/a.md", text.replace(old, new).encode()), Unreadable)
