import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from memcli.cli.main import cli
from memcli.cli.reference import reference

ROOT = Path(__file__).parents[2]
HEAVY = {"numpy", "faiss", "whoosh", "onnxruntime", "ollama", "httpx", "textual", "mcp", "rich", "tokenizers"}
MEM = [sys.executable, "-m", "memcli"]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "memcli", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return set(re.findall(r"\| +(\w+)", result.stderr))


def test_help_imports_nothing_heavy():
    imported = imported_by("--help")
    assert "click" in imported
    assert not imported & HEAVY


def test_search_imports_neither_the_tui_nor_the_converter(story):
    assert not imported_by("search", "cats") & {"textual", "onnx", "ollama", "huggingface_hub", "mcp"}


@pytest.mark.parametrize("name", cli.list_commands(click.Context(cli)))
def test_every_command_has_an_example(run, name):
    assert re.search(rf"Examples?:\n(.*\n)*.*\bmem {name}\b", run(name, "--help").stdout)


def test_the_command_reference_is_current():
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == reference(), "run `make docs`"


def test_exit_statuses(run):
    assert "mem init" in run("search", "x", status=1).stderr
    assert "Did you mean 'search'" in run("serach", status=2).stderr
    assert "--since" in run("search", "x", "--since", "blue", status=2).stderr


def test_search_json_has_the_contracts_fields(story, run):
    arguments = ("search", "budget", "--since", "January", "--today", "2026-06-30", "--json")
    hits = json.loads(run(*arguments).stdout)
    assert {"path", "line", "title", "speaker", "date", "text", "score"} <= hits[0].keys()
    assert min(hit["date"] for hit in hits) >= "2026-01-01"


def test_show_takes_a_cited_path(story, run):
    cited = re.search(r"\S+\.md:\d+", run("search", "horseshoe").stdout).group()
    assert "tyre pressure warning" in run("show", cited).stdout


def test_control_codes_never_reach_the_terminal(memory, run):
    memory.add(text="The alarm \x1b]0;owned\x07 code \x9b31m changed.", title="Alarm \x1b[2J")
    for arguments in (["search", "alarm"], ["list"], ["show", memory.entries()[0].path], ["list", "--json"]):
        assert not re.search("[\x1b\x07\x9b]", run(*arguments).stdout)


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal_unless_declined(story, environment, coloured):
    reading, writing = os.openpty()
    base = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    subprocess.run([*MEM, "search", "horseshoe", "-n1"], stdout=writing, env=base | environment, check=True)
    assert (b"\x1b[33mhorseshoe" in os.read(reading, 4096)) == coloured


def test_a_closed_pipe_is_no_error(story):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*MEM, "list"], stdout=writing, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize(("typed", "offered"), [("mem sea", "search"), ("mem show Alas", "Alasdair Finch")])
def test_completion(story, typed, offered):
    request = {"_MEM_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert offered in subprocess.run(MEM, env=os.environ | request, capture_output=True, text=True).stdout


def test_the_readmes_examples_run_and_print_what_it_shows(run, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    examples = re.findall(r"^\$ mem (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(examples) >= 3
    for command, shown in examples:
        printed = " ".join(run(*shlex.split(command, comments=True)).stdout.split())
        for piece in re.split(r"…|\n", shown):
            assert " ".join(piece.split()) in printed
