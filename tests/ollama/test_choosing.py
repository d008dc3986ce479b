import json
import os
import subprocess
import sys

import pytest

from memcli.errors import ModelError
from memcli.models.language_model import RECOMMENDED
from memcli.models.ollama_host import parse_host

NOTE = "My neighbour Gwen keeps bees."


@pytest.mark.parametrize(
    ("text", "url", "loopback"),
    [
        ("", "http://127.0.0.1:11434", True),
        ("localhost", "http://127.0.0.1:11434", True),
        ("http://LOCALHOST", "http://127.0.0.1:80", True),
        ("0.0.0.0:8080", "http://127.0.0.1:8080", True),
        (":8080", "http://127.0.0.1:8080", True),
        ("::1", "http://[::1]:11434", True),
        ('"[::]:99"', "http://[::1]:99", True),
        ("https://box.example/ollama/", "https://box.example:443/ollama", False),
        ("192.0.2.7", "http://192.0.2.7:11434", False),
        ("localhost.example", "http://localhost.example:11434", False),
        ("127.0.0.1.example", "http://127.0.0.1.example:11434", False),
    ],
)
def test_a_host_is_read_without_connecting(text, url, loopback):
    host = parse_host(text)
    assert (host.url, host.is_loopback) == (url, loopback)


@pytest.mark.parametrize(
    "text", ["ftp://box", "box:port", "box:99999", "127.0.0.1@box.example", "[::1", "a b"]
)
def test_a_malformed_host_is_explained(text):
    with pytest.raises(ModelError, match="OLLAMA_HOST is not an address"):
        parse_host(text)


def test_a_host_that_is_not_plainly_loopback_needs_permission(stub, memory, notices, monkeypatch):
    # The system reads 127.1 as the stub's own address; to mem it is a name like any other.
    monkeypatch.setenv("OLLAMA_HOST", f"127.1:{stub.server_port}")

    memory.add(text=NOTE)
    assert stub.requests == [] and "allow_remote_host" in notices[0]

    with (memory.path / "mem.yaml").open("a") as file:
        file.write("\nallow_remote_host: true\n")
    assert memory.enrich().model_calls == 1


@pytest.mark.parametrize("name", ["big:cloud", "big:120b-CLOUD", "big:cloud:local", "innocent:1b"])
def test_a_cloud_model_is_refused_whatever_the_settings(name, stub, bystander, memory, notices, monkeypatch):
    stub.models[name] = {"remote_host": bystander.address} if name == "innocent:1b" else {}
    with pytest.raises(ModelError, match="cloud"):
        memory.use_model(name)
    monkeypatch.delenv("MEM_MODEL")
    (memory.path / "mem.yaml").write_text(f"format: 1\nmodel: {name}\nallow_remote_host: true\n")

    assert memory.add(text=NOTE).added == 1
    assert stub.chats == [] and len(notices) == 1 and "cloud" in notices[0]


def test_no_proxy_is_used_and_no_key_is_sent(stub, bystander, memory, monkeypatch):
    memory.add(text=NOTE, use_model=False)
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://{bystander.address}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("OLLAMA_API_KEY", "made-up")

    memory.pull_model()

    assert memory.enrich().statements == 1
    assert bystander.requests == [] and not any("authorization" in headers for headers in stub.headers)


def test_a_redirect_is_not_followed(stub, bystander, memory):
    stub.reply = lambda prompt: (307, {}, {"Location": f"http://{bystander.address}/api/chat"})

    assert "redirects" in memory.add(text=NOTE).enrichment.problem
    assert bystander.requests == []


def test_with_no_server_and_no_choice_nothing_is_said_or_loaded(memory):
    script = (
        "import sys; from memcli import Memory; memory = Memory.open(notify=print);"
        "memory.add(text='I took up rowing because my knees hurt.');"
        "memory.ask('How did my rowing develop over time?');"
        "print(sorted({'httpx', 'ollama'} & set(sys.modules)))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], env={**os.environ, "MEM_MODEL": ""}, capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("[]\n", "")


def test_only_the_recommended_model_is_picked_up_and_none_is_pulled(stub, memory, notices, monkeypatch):
    monkeypatch.delenv("MEM_MODEL")
    assert memory.add(text=NOTE).enrichment is None

    stub.models[RECOMMENDED] = {}
    assert memory.enrich().model == RECOMMENDED
    assert notices == [] and "/api/pull" not in dict(stub.requests)


def test_the_choice_is_saved_and_the_variable_overrides_it(stub, memory, run, monkeypatch):
    monkeypatch.delenv("MEM_MODEL")
    assert "stub:1b (set in mem.yaml)" in run("model", "use", "stub:1b").stdout
    assert "mem model pull later:1b" in run("model", "use", "later:1b").stderr
    assert "turned off" in run("model", "use", "none").stdout
    assert json.loads(run("model", "use", "auto", "--json").stdout)["source"] == "default"

    monkeypatch.setenv("MEM_MODEL", "none")
    assert "MEM_MODEL overrides it" in run("model", "use", "stub:1b").stderr


@pytest.mark.parametrize(("name", "why"), [("vectors", "cannot write text"), ("a: b\nc", "not the name")])
def test_an_unfit_model_cannot_be_chosen(name, why, stub, memory, run):
    stub.models["vectors"] = {"capabilities": ["embedding"]}
    before = (memory.path / "mem.yaml").read_text()

    assert why in run("model", "use", name, status=1).stderr
    assert (memory.path / "mem.yaml").read_text() == before


def test_pull_sums_its_layers(stub, memory):
    stub.pull = [
        {"status": "pulling manifest"},
        {"status": "pulling", "digest": "a", "total": 4_000_000},
        {"status": "pulling", "digest": "a", "total": 4_000_000, "completed": 4_000_000},
        {"status": "pulling", "digest": "b", "total": 2_000_000, "completed": 1_000_000},
        {"status": "success"},
    ]
    shown = []
    memory.pull_model("other:1b", progress=lambda doing, *amounts: shown.append(amounts))

    assert shown == [(0, 4), (4, 4), (5, 6)]


@pytest.mark.parametrize(
    ("chunks", "message"),
    [([{"error": "file does not exist"}], "file does not exist"), ([{"status": "pulling"}], "stopped early")],
)
def test_a_failed_pull_is_explained(chunks, message, stub, run, vault_path):
    stub.pull = chunks

    assert message in run("model", "pull", "other:1b", status=1).stderr
    assert not vault_path.exists()


def test_check_tells_what_a_model_gets_wrong(stub, run):
    def reply(prompt):
        if "Question:" in prompt:
            return "Your uncle lives in Madrid [2]."
        return stub.facts(("I", "works at", "Marlow Freight", "fact"))

    stub.reply = reply
    check = json.loads(run("model", "check", "--json").stdout)

    assert (check["found"], check["rejected"], check["false"], check["answered"]) == (1, 7, 0, 0)
    assert "Try a larger one" in run("model", "check").stdout
