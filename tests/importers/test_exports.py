"""Layouts and traps that the samples do not hold."""

import datetime as dt
import json

import pytest

HELLO = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]


def node(parent, role, text, time=None):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content}}


def line(uuid, parent, kind, text, **more):
    return {"type": kind, "uuid": uuid, "parentUuid": parent, "message": {"content": text}, **more}


def test_json_lines_keep_names_text_and_titles(read):
    messages = [
        {"role": "user", "name": "Ada", "content": "  one\r\n---\n", "timestamp": "2026-03-18T09:14:00"},
        {"role": "user", "name": "Ada", "content": "two\u2028"},
        {"role": "assistant", "content": "three"},
        {"role": "assistant", "content": "four", "timestamp": "2026-06-01T10:00:00"},
    ]
    chat = read(({"id": 7, "title": " a/b: #1 ", "messages": messages},)).only
    assert (chat.title, chat.source_id, chat.date) == (" a/b: #1 ", "7", dt.date(2026, 3, 18))
    assert [turn.text for turn in chat.turns] == [message["content"] for message in messages]
    assert (chat.turns[0].speaker, chat.turns[0].role, chat.turns[3].time.month) == ("Ada", "user", 6)


@pytest.mark.parametrize(
    "content",
    [
        HELLO,
        [HELLO],
        tuple(HELLO),
        {"conversations": [{"messages": HELLO}]},
        {"Messages": [{"Role": "USER", "Content": "Hello"}, {"ROLE": "Model", "Text": "Hi"}]},
        [{"conversations": [{"from": "human", "value": "Hello"}, {"from": "gpt", "value": "Hi"}]}],
        {"id": "x", "conversations": [{"from": "human", "value": "Hello"}, {"from": "gpt", "value": "Hi"}]},
        {"chat": {"messages": HELLO}},
        f"```json\n{json.dumps(HELLO)}\n```\n",
        '{"messages": [{"role": "user", "content": "Hello",}, {"role": "assistant", "content": "Hi"},],}',
    ],
)
def test_message_layouts(read, content):
    assert read(content).said == [("user", "Hello"), ("assistant", "Hi")]


def test_a_list_of_messages_on_each_line(read):
    assert len(read((HELLO, HELLO)).conversations) == 2


def test_a_broken_line_costs_only_itself(read):
    good = json.dumps({"messages": HELLO})
    result = read(f"{good}\n{good[:30]}\n{good}\n")
    assert len(result.conversations) == 2
    assert "line 2" in result.problems[0]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("position", [0, 1, 3])
@pytest.mark.parametrize("damage", ['"a" "b"', '"a "quoted" word"', '"open', "[{", "oops", '"a"}]'])
def test_a_syntax_error_in_an_array_costs_only_its_conversation(read, indent, position, damage):
    links = [{"title": "A page"}, {"title": "Another page"}]
    chats = [{"title": f"Chat {n}", "mark": f"mark {n}", "links": links, "messages": HELLO} for n in range(4)]
    result = read(json.dumps(chats, indent=indent).replace(f'"mark {position}"', damage), "chats.json")
    assert [each.title for each in result.conversations] == [f"Chat {n}" for n in range(4) if n != position]
    assert result.problems


def test_a_cut_off_array_keeps_what_came_before(read):
    result = read(json.dumps([{"messages": HELLO}] * 3)[:-20])
    assert len(result.conversations) == 2
    assert "cut off" in result.problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"name": "app", "version": "1"}, "unrecognised JSON"),
        ([{"name": "Ada", "role": "engineer"}], "unrecognised JSON"),
        ({"mapping": {"a": "b"}, "messages": ["x"]}, "unrecognised JSON"),
        ([1, 2, 3], "unrecognised JSON"),
        ('{"a": nope}', "not valid JSON"),
        ({"data_files": [{"export_url": "link"}]}, "conversations-000.zip"),
        ({"session_id": "s", "ts": 1, "text": "hi"}, "rollout"),
        ('<html><div class="outer-cell">Gemini Apps</div>', "JSON"),
        ("", "empty"),
        (b"\x00\x01\x02\xfe" * 50, "binary"),
        (b"%PDF-1.7 text", "PDF"),
    ],
)
def test_what_cannot_be_read_names_the_cause(read, content, cause):
    result = read(content, "file.txt")
    assert not result.conversations
    assert cause in result.problems[0]


def test_exported_records_pass_through_untouched(read):
    record = {"mem_export": 1, "Messages": HELLO, "key": "ghp_" + "a1" * 18}
    assert [(found.exported, found.conversation) for found in read((record,)).found] == [(record, None)]


def test_chatgpt_takes_the_newest_leaf_when_the_current_one_dangles(read):
    mapping = {
        "q": node(None, "user", "Which?", 1.7e9),
        "new": node("q", "assistant", "New\ue200cite\ue202turn0search1\ue201.", 1.7e9 + 9),
        "old": node("q", "assistant", "Old.", 1.7e9 + 1),
    }
    assert read({"mapping": mapping, "current_node": "gone"}).said[1] == ("assistant", "New.")


def test_chatgpt_survives_cycles_and_long_threads(read):
    mapping = {str(n): node(str((n - 1) % 3000), "user", f"Turn {n}") for n in range(3000)}
    assert len(read({"mapping": mapping, "current_node": "2999"}).only.turns) == 3000


def test_claude_keeps_artifacts_and_pasted_text(read):
    artifact = {"type": "tool_use", "name": "artifacts", "input": {"content": "Dear Ben"}}
    messages = [
        {"sender": "human", "text": "", "attachments": [{"extracted_content": "A draft"}]},
        {"sender": "assistant", "content": [artifact]},
        {
            "sender": "assistant",
            "text": '<antThinking>x</antThinking><antArtifact id="a">Yours</antArtifact>',
        },
    ]
    assert [text for _, text in read({"chat_messages": messages}).said] == ["A draft", "Dear Ben", "Yours"]


def test_claude_code_subagents_and_bare_commands_give_nothing(read):
    sidechain = (line("a", None, "user", "List files", isSidechain=True, sessionId="parent"),)
    assert "no visible turns" in read(sidechain).problems[0]
    assert not read((line("a", None, "user", "List files"),), "agent-1f2e.jsonl").conversations
    assert not read((line("a", None, "user", "<command-name>/clear</command-name>"),)).conversations


def test_claude_code_takes_a_summary_of_its_own_leaf_and_prompts_without_ids(read):
    queued = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And docs"}}
    summary = {"type": "summary", "summary": "Tests", "leafUuid": "a"}
    result = read((summary, line("a", None, "user", "Add tests"), queued))
    assert (result.only.title, result.said) == ("Tests", [("user", "Add tests"), ("user", "And docs")])


def test_codex_old_layout_and_repeated_words(read):
    yes = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "yes"}]}
    header = {"id": "s1", "timestamp": "2025-08-01T10:00:00Z", "instructions": None}
    result = read((header, {"record_type": "state"}, yes, yes))
    assert (result.only.source_id, result.said) == ("s1", [("user", "yes")] * 2)


def test_codex_fork_keeps_its_own_id_and_merges_layers(read):
    event = {"type": "event_msg", "payload": {"type": "user_message", "message": "yes"}}
    item = {"type": "response_item", "payload": {"type": "message", "role": "user", "content": "yes"}}
    metas = [{"type": "session_meta", "payload": {"id": name}} for name in ("fork", "parent")]
    result = read((*metas, item, event, item, event))
    assert (result.only.source_id, len(result.said)) == ("fork", 2)


def test_gemini_in_another_language(read):
    def record(title, minute, reply=None):
        time = f"2026-01-13T12:{minute}:00Z"
        return {"header": "Gemini-Apps", "title": title, "time": time, "safeHtmlItem": [{"html": reply}]}

    log = [
        record("Feedback gegeben", 20),
        record("Prompt: Wo?", 10),
        record("Prompt: Wann?", "05", "<p>Heute</p>"),
    ]
    assert read(log).said == [("user", "Wann?"), ("assistant", "Heute"), ("user", "Wo?")]


@pytest.mark.parametrize(
    "header",
    [
        "3/14/25, 7:02\u202fPM - Ada: ",
        "14/3/25, 7:02 p.\xa0m. - Ada: ",
        "14.03.25, 19:02 - Ada: ",
        "2025/3/14 19:02 - Ada:",
        "\u200e[14.03.25, 19:02:00] ~\u202fAda: ",
        "[2025/3/14 下午7:02:00] Ada: ",
    ],
)
def test_whatsapp_stamps(read, header):
    turn = read(f"{header}See you at 8: sharp").only.turns[0]
    assert (turn.speaker, turn.text, turn.time) == (
        "Ada",
        "See you at 8: sharp",
        dt.datetime(2025, 3, 14, 19, 2),
    )


def test_whatsapp_on_ios_drops_notices_and_keeps_time_increasing(read):
    result = read(
        "[03/12/25, 10:00:00] Choir: \u200eAda hat die Gruppe erstellt.\n"
        "[03/12/25, 10:01:00] Ada: Look \u200eimage omitted\n"
        "[04/01/25, 10:02:00] Ben: \u200esticker omitted\n"
        "[04/01/25, 10:03:00] Ben: Lovely \u200e<This message was edited>"
    )
    assert (result.said, result.notices) == ([("Ada", "Look"), ("Ben", "Lovely")], [])
    assert result.only.date == dt.date(2025, 3, 12)


def test_zoom_captions(read):
    cues = ["Ada: We go A --> B", "Ada: on &lt;b&gt; <i>Monday</i>.", "10:30 Meeting: moved", "Ben Li: Fine."]
    text = "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n" + "\n\n".join(
        f"{n}\n00:0{n}.000 --> 00:0{n}.900\n{cue}" for n, cue in enumerate(cues)
    )
    result = read(text, "GMT20250923-101500_Recording.vtt")
    assert result.only.date == dt.date(2025, 9, 23)
    assert result.said == [
        ("Ada", "We go A --> B on <b> Monday."),
        ("Unknown speaker", "10:30 Meeting: moved"),
        ("Ben Li", "Fine."),
    ]


@pytest.mark.parametrize("label", ["Okafor, Adá", "Ada Okafor (she/her)", "ADA OKAFOR | Pagewright"])
def test_another_spelling_of_the_owners_name_is_the_owner(read, label):
    cue = "\n00:00.000 --> 00:01.000\n<v {}>Hello</v>\n"
    meeting = "WEBVTT\n" + cue.format(label) + cue.format("Okafor, Ben (Guest)")
    assert [name for name, _ in read(meeting, owner="Ada Okafor").said] == [
        "Ada Okafor",
        "Okafor, Ben (Guest)",
    ]
