"""SmolLM2-135M in a real Ollama. It is too small to be right, so these check the protocol and the guards."""

import datetime as dt
import json
import shutil

import pytest

from memcli.cache import vault_cache_dir
from memcli.extract.llm_prompt import LONGEST_REPLY, SCHEMA
from memcli.models.language_model import BadReplyError, ChatModel, Choice, find_model

SESSION = "User: I live in Perth. My neighbour Gwen keeps bees.\nAssistant: That sounds pleasant."


@pytest.fixture
def model(ollama):
    return find_model(Choice.of(None), allow_remote=False)


def test_add_reads_one_session_at_once(ollama, memory, notices):
    report = memory.add(text=SESSION).enrichment

    assert (report.statements, report.remaining, notices) == (2, 0, [])
    assert report.kept + report.duplicates + report.rejected > 0
    assert memory.ask("Where do I live?").value == "Perth"


def test_enrich_does_its_work_once(ollama, run, vault_path):
    run("add", "--no-model", "--text", "I cycle to Marlow Freight.")

    first = json.loads(run("enrich", "--json").stdout)
    shutil.rmtree(vault_cache_dir(vault_path))
    again = json.loads(run("enrich", "--json").stdout)

    assert (first["model_calls"], first["conversations"], again["model_calls"]) == (1, 1, 0)


def test_ask_gives_checked_words_or_the_embedded_answer(ollama, memory, monkeypatch):
    memory.add(text="I took up rowing because my knees hurt after running.", use_model=False)
    question, today = "How did my rowing develop over time?", dt.date.today()
    embedded, streamed, raw = memory.draft(question, today).answer, [], []
    stream = ChatModel.stream

    def overheard(*arguments):
        for piece in stream(*arguments):
            raw.append(piece)
            yield piece

    monkeypatch.setattr(ChatModel, "stream", overheard)
    answer = memory.ask(question, today, on_text=streamed.append)

    assert len(raw) > 1
    assert answer.text == ("".join(streamed) if answer.engine == f"ollama:{ollama}" else embedded.text)
    assert "rowing" in answer.sources[0].text


def test_a_reply_keeps_to_the_schema(model):
    reply = model.fill([("user", "I live in Oslo.")], LONGEST_REPLY, SCHEMA)

    assert list(reply) == ["facts"]


def test_a_reply_that_is_cut_off_is_not_used(model):
    with pytest.raises(BadReplyError, match="cut off"):
        model.fill([("user", "I live in Oslo.")], 2, SCHEMA)


def test_the_server_refuses_a_prompt_that_the_estimate_let_through(model):
    digits = "7" * (2 * model.context)  # A token each, against the estimate's three bytes.

    with pytest.raises(BadReplyError, match=f"too long for {model.name}\\.$"):
        list(model.stream([("user", digits)], 8))


def test_status_and_a_missing_model(ollama, run, monkeypatch):
    status = json.loads(run("model", "--json").stdout)
    assert status["ready"] and f"{ollama}:latest" in status["installed"]

    monkeypatch.setenv("MEM_MODEL", "absent:1b")
    assert "mem model pull absent:1b" in run("add", "--text", "I live in Perth.").stderr
