"""The pass under faults, interruptions and other writers."""

import datetime as dt
import json
import shutil
import subprocess
import sys
import threading
import time

import pytest

from memcli import Memory
from memcli.cache import vault_cache_dir

TOWNS = ("Perth", "Leeds", "Ghent", "Porto")
# The rules read one fact out of this sentence; the stub finds a second.
BEES = "My neighbour Gwen keeps bees, and honey pays for the village hall."
SECOND = ("honey", "pays for", "the village hall", "fact")


@pytest.fixture
def trips(memory):
    for month, town in enumerate(TOWNS, 1):
        memory.add(text=f"I visited {town}.", date=dt.date(2026, month, 1), use_model=False)


def towns(stub):
    return [town for prompt in stub.prompts for town in TOWNS if town in prompt]


def test_a_new_fact_names_its_model_and_is_undone_with_the_add(stub, memory, model_facts):
    stub.reply = lambda prompt: stub.facts(SECOND, ("I", "lives in", "Paris", "fact"))

    report = memory.add(text=BEES).enrichment
    assert (report.model_calls, report.kept, report.rejected) == (1, 1, 1)
    memory.reindex(facts=True)
    assert [fact.supports[0].proposer for fact in model_facts()] == ["ollama:stub:1b"]
    assert memory.enrich().model_calls == 0

    memory.undo()
    assert list(memory.conversations()) == []


def test_every_request_forbids_truncation_and_thinking(stub, memory):
    memory.add(text=BEES)
    [chat] = stub.chats

    assert (chat["truncate"], chat["think"], chat["options"]["temperature"]) == (False, False, 0)
    assert chat["options"]["num_ctx"] and chat["options"]["num_predict"] and chat["format"]


def test_a_bulk_import_only_says_how_long_it_would_take(stub, run, tmp_path):
    for town in TOWNS:
        (tmp_path / f"{town}.md").write_text(f"I visited {town}.")

    assert "4 conversations to read; `mem enrich` would take" in run("add", tmp_path).stdout
    assert stub.chats == []


def test_newest_first_up_to_the_limit_and_never_twice(stub, trips, run, vault_path):
    first = json.loads(run("enrich", "--limit", 1, "--json").stdout)
    shutil.rmtree(vault_cache_dir(vault_path))
    run("enrich")

    assert (first["conversations"], first["remaining"]) == (1, 3)
    assert towns(stub) == list(reversed(TOWNS))
    assert "nothing left" in run("enrich").stdout


def test_a_session_that_grows_is_read_from_where_it_was(stub, memory, tmp_path):
    file = tmp_path / "session.md"
    text = "---\ndate: 2026-01-05\n---\nUser: I visited Perth.\nAssistant: I visited Ghent.\n"
    for more in ("", "User: I visited Leeds.\n"):
        file.write_text(text + more)
        memory.add(file)

    assert towns(stub) == ["Perth", "Leeds"]


def test_a_note_written_in_the_vault_is_read(stub, memory):
    (memory.path / "Diary.md").write_text("I visited Perth.\n")

    assert [memory.enrich().model_calls for _ in range(2)] == [1, 0]


FAULTS = {
    "cut off": [{"message": {"content": '{"facts": []}'}, "done": True, "done_reason": "length"}],
    "was cut off": [{"message": {"content": '{"facts": []}'}}],
    "not valid JSON": "Certainly! Here are the facts",
    "not in the form": '{"facts": [{"subject": 7}]}',
    "out of memory": [{"error": "out of memory"}],
    "runner crashed": (500, {"error": "runner crashed"}, {}),
    "too long": (400, {"error": "the input length exceeds the context length"}, {}),
    "does not speak like Ollama": ["<html>"],
    "was silent": None,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_gives_one_notice_and_leaves_the_work_to_do(message, stub, memory, notices, monkeypatch):
    if FAULTS[message] is None:
        monkeypatch.setenv("MEM_MODEL_TIMEOUT", "1")
    stub.reply = lambda prompt: FAULTS[message] or time.sleep(2)

    report = memory.add(text="I live in Perth. I work at Marlow Freight.")

    assert (report.added, report.facts, report.enrichment.remaining) == (1, 2, 1)
    assert len(notices) == 1 and message in notices[0]
    stub.reply = lambda prompt: stub.facts()
    assert memory.enrich().statements == 2


def test_a_server_that_is_down(trips, run, monkeypatch):
    monkeypatch.setenv("MEM_MODEL", "stub:1b")

    assert run("add", "--text", "I live in Perth.").stderr.count("ollama serve") == 1
    assert json.loads(run("enrich", "--json", status=1).stdout)["remaining"] == 5


def test_a_prompt_that_does_not_fit_is_not_sent(stub, memory):
    stub.models["stub:1b"] = {"model_info": {"general.architecture": "x", "x.context_length": 512}}

    assert "too long" in memory.add(text=BEES).enrichment.problem
    assert stub.chats == []


def test_hard_sentences_do_not_block_the_rest(stub, trips, memory):
    stub.reply = lambda prompt: "junk" if any(town in prompt for town in TOWNS[1:]) else stub.facts()
    report = memory.enrich()

    assert (report.failed, report.conversations, report.remaining) == (3, 1, 3)


def test_a_model_that_can_read_nothing_is_given_up_on(stub, trips, memory):
    stub.reply = lambda prompt: "junk"

    assert memory.enrich().remaining == 4 and "Perth" not in towns(stub)


def test_ctrl_c_inside_a_long_note_keeps_each_finished_sentence(stub, memory):
    memory.add(text=" ".join(f"I visited {town}." for town in TOWNS), use_model=False)

    def interrupt(doing, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        memory.enrich(progress=interrupt)

    assert memory.enrich().remaining == 0 and towns(stub) == list(TOWNS)


def test_a_kill_costs_only_the_call_in_flight(stub, trips, memory):
    def reply(prompt):
        if "Leeds" in prompt and process.poll() is None:
            process.kill()
        return stub.facts()

    stub.reply = reply
    process = subprocess.Popen([sys.executable, "-m", "memcli", "enrich"])
    process.wait(120)

    assert memory.enrich().remaining == 0
    assert towns(stub) == ["Porto", "Ghent", "Leeds", "Leeds", "Perth"]


@pytest.mark.parametrize("shared", [True, False], ids=["same Memory", "another Memory"])
def test_what_is_forgotten_while_the_model_thinks_stays_forgotten(shared, stub, memory, model_facts):
    path = memory.add(text=BEES, use_model=False).items[0].path
    forgotten = threading.Event()

    def forget(through):
        through.forget(path)
        forgotten.set()

    def reply(prompt):
        threading.Thread(target=forget, args=(memory if shared else other,)).start()
        waits.append(forgotten.wait(30))
        return stub.facts(SECOND)

    stub.reply, waits = reply, []
    with Memory.open(memory.path) as other:
        assert memory.enrich().kept == 0

    assert waits == [True] and model_facts() == []
    assert not any("Fenwick" in file.read_text() for file in memory.path.rglob("*.md"))
