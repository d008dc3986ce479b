import datetime as dt

import pytest

from memcli.importers import ReadOptions, read_own_note, read_text

EXCHANGE = [("user", "Is it ripe?"), ("assistant", "Not yet.")]


@pytest.mark.parametrize(
    "text",
    [
        "**User:** Is it ripe?\n\n**Assistant:** Not yet.",
        "**HUMAN**: Is it ripe?\n**ai**: Not yet.",
        "## User: Is it ripe?\n## Assistant: Not yet.",
        "**You said:** Is it ripe?\n**ChatGPT said:** Not yet.",
        "me: Is it ripe?\nclaude: Not yet.",
        "User：Is it ripe?\nGPT-4o：Not yet.",
        "## User\nIs it ripe?\n\n---\n\n## Assistant\nNot yet.",
        "## 👤 User\nIs it ripe?\n## 🤖 Gemini\nNot yet.",
        "## 🧑‍💻 You\nIs it ripe?\n### Assistant (gpt-5)\nNot yet.",
        "### 1. **Human** — 10:02\nIs it ripe?\n### 2. **Assistant** — 10:03\nNot yet.",
        "[2025-03-14 10:02] User: Is it ripe?\n[2025-03-14 10:03] Assistant: Not yet.",
        "**User** (10:02): Is it ripe?\n**Assistant** (10:03): Not yet.",
        "- **User:** Is it ripe?\n- **Assistant:** Not yet.",
        "Plums\n\nUser: Is it ripe?\nAssistant: Not yet.",
        "System: You are a helpful and patient gardener.\nUser: Is it ripe?\nAssistant: Not yet.",
        "\x1b[32mUser:\x1b[0m Is it ripe?\nAssistant: Not yet.",
        "Skip to content\nYou said:\nIs it ripe?\nChatGPT said:\nThought for 4s\nNot yet.\n\n"
        "ChatGPT can make mistakes. Check important info.",
        "##### You said:\nIs it ripe?\n###### ChatGPT said:\nNot yet.",
        "# Plums\n_Exported on 14.3.2025 at 10:02 MEZ from Cursor (1.2)_\n\n---\n\n"
        "**User**\n\nIs it ripe?\n\n---\n\n**Cursor**\n\nNot yet.\n\n---\n",
        "> [!nexus_user] **User** - 03/14/2025 10:02\n> Is it ripe?\n\n> [!nexus_agent]\n> Not yet.",
        "_**User**_\n\nIs it ripe?\n\n---\n\n_**Assistant**_\n\n<think>Hm</think>\n\n---\n\nNot yet.\n\n---",
    ],
)
def test_marker_styles(read, text):
    assert read(text).said == EXCHANGE


def test_an_export_time_is_not_the_date(read):
    text = (
        "# Plums\n_Exported on 3/14/2025 at 10:02 from Cursor (1.2)_\n\n**User**\n\nHi\n\n**Cursor**\n\nHello"
    )
    assert read(text).only.date_source == "file time"


def test_look_alikes_stay_in_their_turn(read):
    reply = (
        "Try:\n\nUser: hello\nAssistant: hi\n\n## Response\n\n````\n```\n## Prompt:\n```\n````\n\n**Note:** x"
    )
    assert read(f"## Prompt:\nA script?\n## Response:\n{reply}").said[1:] == [("assistant", reply)]


@pytest.mark.parametrize("later", ["```python\nprint(2)\n```", "Like so:\n\n```\nprint(2)\n```"])
def test_an_unclosed_fence_does_not_pair_with_a_later_turn(read, later):
    text = f"**User:** One?\n\n**AI:**\n```\nprint(1)\n\n**User:** Two?\n\n**AI:**\n{later}"
    assert [speaker for speaker, _ in read(text).said] == ["user", "assistant"] * 2


def test_words_above_the_first_turn_are_kept(read):
    said = read("# Plums\n\nI saved this because the tree is new.\n\nUser: Is it ripe?\nAI: Not yet.").said
    assert said == [("user", "I saved this because the tree is new."), *EXCHANGE]


def test_people_by_name(read):
    text = "Ada Okafor: Are you coming?\nBen: Yes.\nNote: by train\nAda Okafor: Good.\nZoë: Me too!"
    assert [(turn.speaker, turn.role) for turn in read(text).only.turns] == [
        (name, "person") for name in ("Ada Okafor", "Ben", "Ada Okafor", "Zoë")
    ]
    assert read("**Ada:** I moved to Oslo.\n\n**Ben:** When?").said[1] == ("Ben", "When?")


def test_a_named_person_talking_to_an_assistant_is_the_user(read):
    turns = read("**Ada:** Which one?\n\n**Claude:** Two.\n\n**Victoria:** a sweet plum").only.turns
    assert [(turn.speaker, turn.role) for turn in turns] == [("Ada", "user"), ("assistant", "assistant")]


@pytest.mark.parametrize(
    "text",
    [
        "Todo: call my bank.\nNote: I owe them.\nTodo: pay you back.\nNote: soon.",
        "Ingredients: flour, eggs.\nMethod: we mix them.\nServes: 4",
        "Attendees: Ada, Ben\nAgenda: our budget\nAda: to send figures\nBen: to book the room",
        "Squat: 5x5\nBench: 3x8\n\nSquat: 5x6\nBench: 3x9",
        "Paris: lovely in spring.\nRome: too hot.",
        "Q: Where is my key?\nA: Under the pot.\nQ: And yours?\nA: Lost.",
        "## Garden\nI dug.\n## Kitchen\nI cooked.",
        "04/03/2025 09:00 - Todo: ring the vet\n04/03/2025 10:00 - walked to town",
        "[[Marit]] came round.",
        '{"a": 1} is what the server sent back.',
        "---\nA rule, then prose.\n---\nMore.",
    ],
)
def test_notes_stay_notes(read, text):
    assert read(text, "note.md").only.kind == "note"
    assert read(text, "note.md").said == [("user", text)]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Plums: a: b'\ndate: 2025-03-14\n---",
        "---\nTitle: Plums: a: b\nDATE: 14 March 2025\ntags: [x\n---",
        "---\ntitle: Plums: a: b\ncreated: March 14th, 2025\n",
        "# Plums: a: b\n\n**Date:** 14.03.2025",
    ],
)
def test_broken_front_matter_and_headers(read, front):
    result = read(f"{front}\n\nUser: Is it ripe?\nAI: Not yet.")
    assert (result.only.title, result.only.date, result.said) == (
        "Plums: a: b",
        dt.date(2025, 3, 14),
        EXCHANGE,
    )


def test_windows_1252(read):
    assert read("Café ‘Zoë’ costs £4".encode("cp1252")).said == [("user", "Café ‘Zoë’ costs £4")]


def test_journal_entries_keep_their_dates_oldest_first(read):
    text = "# Diary\n\n## 02/03/2025 - Lido\nSwam.\n### Due 2025-09-01\nPay.\n\n## 02/14/2025\nRan."
    turns = read(text).only.turns
    assert [turn.time.date() for turn in turns] == [dt.date(2025, 2, 3), dt.date(2025, 2, 14)]
    assert turns[0].text.endswith("Pay.")


def test_a_date_in_the_text_does_not_date_a_note(read):
    result = read("Dentist on 2026-01-09.")
    assert result.only.date == dt.date(2026, 9, 1)
    assert "file's time" in result.notices[0]


def test_typed_text_takes_the_given_date_and_title(collect):
    note = collect(read_text("I moved.", ReadOptions(date=dt.date(2025, 1, 2), title="Move"))).only
    assert (note.title, note.date, note.date_source) == ("Move", dt.date(2025, 1, 2), "given")


def test_own_notes_are_unbroken_runs_with_exact_lines(samples):
    for path in samples.rglob("*.md"):
        text = path.read_text("utf-8-sig")
        (note,) = read_own_note(path.read_bytes(), path.name, dt.date(2026, 1, 1))
        for turn in note.turns:
            lines = text.split("\n")[turn.line - 1 : turn.line + turn.text.count("\n")]
            assert turn.text in "\n".join(lines), path


def test_an_undated_own_note_was_first_seen():
    (note,) = read_own_note(b"token: ghp_" + b"a1" * 18, "a.md", dt.date(2026, 1, 1))
    assert (note.date, note.date_source, note.own) == (dt.date(2026, 1, 1), "first seen", True)
    assert "ghp_" in note.turns[0].text


def test_the_account_in_an_exporters_header_is_no_turn(read):
    text = "**User:** Ada\n**Created:** 5/14/2025\n\n## Prompt:\nHi\n## Response:\n**Assistant:** is a label"
    assert read(text).said == [("user", "Hi"), ("assistant", "**Assistant:** is a label")]
