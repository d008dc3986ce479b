"""A real Ollama for the ordinary path, and a stub that injects faults. Both listen on loopback only."""

import json
import os
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from memcli import Memory

TOOLS = Path(os.environ.get("MEM_TOOLS_DIR") or Path(__file__).parents[2] / ".tools")
TINY = "smollm2-135m"


@pytest.fixture(autouse=True)
def closed_port(monkeypatch):
    """Until a test starts a server, OLLAMA_HOST is a port that this test holds and never listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", address := f"127.0.0.1:{held.getsockname()[1]}")
        monkeypatch.delenv("MEM_MODEL_TIMEOUT", raising=False)
        yield address


@pytest.fixture(scope="session")
def ollama_address(tmp_path_factory):
    program, store = TOOLS / "ollama" / "bin" / "ollama", TOOLS / "ollama-models"
    if not (program.exists() and (store / f"{TINY}.ready").exists()):
        reason = "Ollama and its test model are not installed; run .ci/ollama"
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home = tmp_path_factory.mktemp("ollama")
    settings = {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_MODELS": str(store), "HOME": str(home)}
    environment = {**os.environ, **settings, "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
    with (home / "log").open("wb") as log:
        server = subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 60
        while subprocess.run([program, "list"], env=environment, capture_output=True).returncode:
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield settings["OLLAMA_HOST"]
    finally:
        server.terminate()
        server.wait(30)


@pytest.fixture
def ollama(ollama_address, closed_port, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", ollama_address)
    monkeypatch.setenv("MEM_MODEL", TINY)
    return TINY


class Stub(ThreadingHTTPServer):
    """`reply(prompt)` gives a chat's text, a list of raw chunks, or a status with a body and headers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.models = {"stub:1b": {"capabilities": ["completion"]}}
        self.reply = lambda prompt: self.facts()
        self.pull = [{"status": "success"}]
        self.requests = []
        self.headers = []

    @staticmethod
    def facts(*rows):
        names = ("subject", "relation", "value", "kind")
        return json.dumps({"facts": [dict(zip(names, row, strict=True)) for row in rows]})

    @property
    def chats(self):
        return [body for path, body in self.requests if path == "/api/chat"]

    @property
    def prompts(self):
        return [chat["messages"][-1]["content"] for chat in self.chats]

    def answer(self, path, body):
        if path == "/api/version":
            return [{"version": "0.33.0"}]
        if path == "/api/tags":
            return [{"models": [{"name": name, **details} for name, details in self.models.items()]}]
        if path == "/api/pull":
            return self.pull
        if body["model"] not in self.models:
            return 404, {"error": "model not found"}, {}
        if path == "/api/show":
            return [self.models[body["model"]]]
        reply = self.reply(body["messages"][-1]["content"])
        if not isinstance(reply, str):
            return reply
        pieces = [{"message": {"content": reply[at : at + 3]}} for at in range(0, len(reply), 3)]
        return [*pieces, {"done": True, "done_reason": "stop"}]

    def handle_error(self, request, client_address):
        """A client that hangs up is part of several tests."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append((self.path, body))
        self.server.headers.append(self.headers)
        answer = self.server.answer(self.path, body)
        status, chunks, headers = (200, answer, {}) if isinstance(answer, list) else answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks if isinstance(chunks, list) else [chunks]:
            self.wfile.write((chunk if isinstance(chunk, str) else json.dumps(chunk)).encode() + b"\n")

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


def serve():
    with Stub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def stub(closed_port, monkeypatch):
    monkeypatch.setenv("MEM_MODEL", "stub:1b")
    for server in serve():
        monkeypatch.setenv("OLLAMA_HOST", server.address)
        yield server


@pytest.fixture
def bystander():
    """A second server, which nothing should ever reach."""
    yield from serve()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def memory(vault_path, notices):
    with Memory.create(vault_path, owner="Ada Okafor", notify=notices.append) as memory:
        yield memory


@pytest.fixture
def model_facts(memory):
    """The facts that a language model proposed."""
    return lambda: [f for f in memory.facts(history=True) if f.supports[0].proposer.startswith("ollama:")]
