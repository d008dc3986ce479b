"""Folders, archives and limits."""

import gzip
import io
import json
import subprocess
import sys
import time
import tracemalloc
import zipfile

import pytest
import zstandard

from memcli.importers import ReadOptions, limits, read_path

CHAT = json.dumps({"messages": [{"role": "user", "content": "Hello"}]}).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def test_a_folder_gives_its_sources_and_a_tally_of_the_rest(tmp_path, collect):
    files = {
        "2025-01-01.md": "Kept.",
        "chat.log": "User: Hi\nAI: Hello",
        "bad.json": '{"a": 1}',
        "user.json": '{"a": 1}',
        "tool.py": "print(1)",
        "journals/2025_01_02.md": "-",
        "Templates/daily.md": "Mood:",
        "Forms/week.md": "Mood:",
        ".obsidian/templates.json": '{"folder": "Forms"}',
        ".trash/old.md": "Gone.",
        "logseq/bak/old.md": "Gone.",
        **{f"photo{number}.png": "x" for number in range(30)},
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = collect(read_path(tmp_path, ReadOptions()))
    assert [chat.turns[0].text for chat in result.conversations] == ["Kept.", "Hi"]
    assert [found.source for found in result.found if found.problem] == [str(tmp_path / "bad.json")]
    assert result.found[-1].skipped == 35
    assert len(result.found[-1].notices) == 5


def test_missing_files_and_empty_folders(tmp_path, collect):
    assert "no such file" in collect(read_path(tmp_path / "gone.md", ReadOptions())).problems[0]
    assert "empty" in collect(read_path(tmp_path, ReadOptions())).problems[0]


def test_a_nested_zip_and_members_with_odd_names(read):
    inner = zipped({"../../conversations.json": CHAT, "__MACOSX/._conversations.json": b"\0\5"})
    assert read(zipped({"User Online Activity/chatgpt-0001.zip": inner})).said == [("user", "Hello")]


def test_a_whatsapp_zip_names_its_chat(read):
    data = zipped({"_chat.txt": "[14.03.25, 19:02:11] Ada: Hi", "1.jpg": b"\xff"})
    assert read(data, "WhatsApp Chat - Choir.zip").only.title == "WhatsApp Chat - Choir"


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_compressed_logs(read, pack):
    assert read(pack(CHAT)).said == [("user", "Hello")]


def test_archives_that_are_refused(read):
    deep = CHAT
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        deep = zipped({"a.zip": deep})
    assert "nested" in read(deep).problems[0]
    assert "damaged" in read(zipped({"a.json": CHAT})[:-30]).problems[0]
    assert "no chats" in read(zipped({"a.png": b"x"})).problems[0]
    assert "office" in read(zipped({"[Content_Types].xml": b"<a/>"})).problems[0]


@pytest.mark.parametrize(
    "pack", [zstandard.compress, lambda data: zipped({"a.zip": zipped({"a.txt": data})})]
)
def test_expansion_is_limited(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", limits.MB)
    (problem,) = read(pack(b"a" * 3 * limits.MB)).problems
    assert "expands" in problem


def test_sizes_and_nesting_are_limited(read, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", limits.MB)
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", limits.MB)
    assert "too large" in read("word " * limits.MB).problems[0]
    assert "limit" in read([{"role": "user", "content": "word " * limits.MB}]).problems[0]
    assert "nested" in read("[" * 200_000).problems[0]


@pytest.mark.parametrize("layout", ["[{}]", '{{"conversations": [{}]}}'])
def test_large_json_is_streamed(tmp_path, layout):
    chat = json.dumps({"messages": [{"role": "user", "content": "é word " * 3000}]}, ensure_ascii=False)
    path = tmp_path / "conversations.json"
    path.write_text(layout.format(",".join([chat] * 500)), "utf-8")
    options = ReadOptions(keep_secrets=True)
    next(read_path(path, options))
    tracemalloc.start()
    lengths = [len(found.conversation.turns[0].text) for found in read_path(path, options)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lengths == [21_000] * 500
    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize(
    "unit", ["a", " ", "sk-", "eyJ", "token=", "://a:", "<think>", "```x\n", "Ada: a\n", "1/"]
)
def test_repetitive_text_takes_linear_time(read, unit):
    text = unit * (200_000 // len(unit)) + "."
    began = time.process_time()
    assert read(f"User: Hi\nAI: {text}").conversations
    assert read(f"Hi\n{text}").conversations
    assert time.process_time() - began < 5


def test_importing_the_package_loads_no_format():
    code = "import sys, memcli.importers; print([m for m in sys.modules if 'importers.formats' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
