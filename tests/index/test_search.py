import datetime as dt
import json

import pytest

from memcli.recall.query import Stages


def add_chats(memory, *chats):
    memory.add(data="\n".join(map(json.dumps, chats)).encode())


def chat(title, date, *texts):
    roles = ("user", "assistant")
    return {
        "title": title,
        "date": date,
        "messages": [{"role": roles[n % 2], "content": t} for n, t in enumerate(texts)],
    }


def test_a_hit_is_an_exact_excerpt_at_its_line(story):
    hits = story.search("who must be told of a move", limit=30)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for hit in hits:
        lines = (story.path / hit.path).read_text().split("\n")
        assert hit.text.split("\n")[0] in lines[hit.line - 1]
        assert any(hit.text in turn.text for turn in story.conversation(hit.path).turns)


def test_meaning_finds_what_words_do_not(story):
    assert "levothyroxine" in story.search("hormone medicine")[0].text
    assert story.search("hormone medicine", keywords_only=True) == []


def test_replies_are_found(story):
    hit = story.search("postal redirection annual letters twelve months")[0]
    assert (hit.speaker, hit.date) == ("assistant", dt.date(2026, 3, 18))


def test_filters_include_both_ends_and_may_leave_nothing(story):
    day = dt.date(2026, 2, 10)
    assert {hit.date for hit in story.search("levothyroxine", since=day, until=day)} == {day}
    assert story.search("levothyroxine", since=dt.date(2030, 1, 1)) == []
    assert {hit.speaker for hit in story.search("budget", speaker="assistant")} == {"assistant"}
    assert story.search("budget", speaker="Nobody") == []


def test_a_period_in_the_query_lifts_but_does_not_filter(story):
    hits = story.search("which car did I drive last September", today=dt.date(2026, 6, 30))
    assert "Skoda" in hits[0].text
    assert any("Honda" in hit.text for hit in hits)


def test_every_script_and_awkward_word_is_findable(memory):
    notes = {
        "zurich": "We had coffee in Zürich.",
        "C++": "The engine is written in C++ throughout.",
        "C#": "The editor uses C# instead.",
        "Will": "Will is my oldest friend.",
        "寿司": "昨日は寿司を食べました。",
        "猫": "我有一只猫。",
        "भाषा": "हिन्दी भाषा सुंदर है।",
        "москва": "Я живу в городе Москва.",
    }
    add_chats(memory, *(chat(f"n{number}", "2026-01-05", text) for number, text in enumerate(notes.values())))
    for query, text in notes.items():
        assert memory.search(query)[0].text == text
        assert [hit.text for hit in memory.search(query, keywords_only=True)] == [text]


@pytest.mark.parametrize(
    "query", ["NOT NOT x", "live?", "id:7", "[[Bob to Ann]]", '"', "\ud800", "", "a" * 9000]
)
def test_a_query_is_only_text(story, query):
    assert len(story.search(query, limit=3)) <= 3


def test_a_long_turn_is_found_in_a_short_excerpt(memory):
    filler = " ".join(f"Entry {number} concerns routine upkeep." for number in range(150))
    add_chats(memory, chat("log", "2026-01-05", f"{filler}\nThe stopcock is behind the dresser.\n{filler}"))
    hit = memory.search("stopcock")[0]
    assert "behind the dresser" in hit.text
    assert len(hit.text) <= 1000


def test_a_turn_has_its_own_date_and_speaker(memory):
    messages = [
        {"role": "user", "name": "Ada", "content": "The tent is packed.", "timestamp": "2026-01-05T10:00:00"},
        {
            "role": "user",
            "name": "Bo Lind",
            "content": "The tent leaked.",
            "timestamp": "2026-04-09T10:00:00",
        },
    ]
    add_chats(memory, {"title": "Camping", "messages": messages})
    assert [(h.speaker, h.date) for h in memory.search("tent", speaker="bo")] == [
        ("Bo Lind", dt.date(2026, 4, 9))
    ]
    assert [hit.speaker for hit in memory.search("tent", speaker="user")] == ["Ada"]


def test_each_stage_can_be_turned_off(story):
    for stage in Stages.__slots__:
        hits = story.search("scanning contractor", stages=Stages(**{stage: False}))
        assert "contractor" in hits[0].text


def test_a_word_that_is_still_being_typed_is_completed(story):
    assert story.search("dunk", keywords_only=True) == []
    [hit] = story.search("dunk", keywords_only=True, unfinished=True)
    assert [hit.text[a:b] for a, b in story.matches(hit.text, "dunk", unfinished=True)] == ["Dunkeld"]
