"""How output reads on a terminal, and what the shell does around the command."""

import json
import os
import subprocess
import sys

import pytest

from memcli.cli import output
from memcli.cli.layout import cells, clip, wrap

MEM = f'"{sys.executable}" -m memcli'


@pytest.mark.parametrize(
    ("text", "size"), [("東京", 4), ("e\u0301", 1), ("👩‍👩‍👧", 2), ("👍🏽", 2), ("❤️", 2)]
)
def test_text_is_measured_in_cells(text, size):
    assert cells(f"a{text}b") == size + 2


def test_wide_text_is_wrapped_and_clipped_to_the_width():
    text = "私は毎朝コーヒーを飲みます。" * 4
    lines = wrap(text, 21, "  ", "  ").split("\n")
    assert max(map(cells, lines)) <= 21
    assert "".join(map(str.strip, lines)) == text
    assert not any(line.strip().startswith("。") for line in lines)
    assert clip(text, 8) == "私は毎…"


def test_a_pasted_log_loses_its_codes_whole_and_columns_line_up(memory, run):
    memory.add(text="The build \x1b[32mpassed\x1b[0m today.", title="\x1b[1mBuild\x1b[0m")
    memory.add(text="Sushi.", title="東京の旅行")
    assert "The build passed today." in run("search", "build 32mpassed").stdout
    assert len({cells(line.partition("notes/")[0]) for line in run("list").stdout.splitlines()}) == 1


def test_a_narrow_terminal_gets_no_line_that_overflows(story, run, monkeypatch):
    commands = (["changes"], ["ask", "What changed?"], ["show", "me"], ["profile"], ["timeline"], ["list"])
    piped = run("changes").stdout
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(output, "_is_terminal", lambda: True)
    for arguments in commands:
        assert max(map(cells, run(*arguments).stdout.splitlines())) <= 80, arguments
    assert run("changes").stdout.split() == piped.split()


def test_an_empty_vault_says_how_to_begin(memory, run):
    for arguments in (["ask", "What changed?"], ["search", "cat"], ["changes"], ["list"]):
        assert "mem add" in run(*arguments).stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["init", ""], "empty"),
        (["add", ""], "empty"),
        (["--vault", "", "list"], "empty"),
        (["list", "--vault", "x"], "mem --vault PATH list"),
        (["help"], "--help"),
        (["search", "cat", "--since", "2026", "--until", "2025"], "after it ends"),
        (["fact", "end", "f1", "--date", "blue"], "--date"),
    ],
)
def test_wrong_usage_is_explained(run, arguments, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert advice in run(*arguments, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("command", "status"), [("export >&-", 0), ("add - <&-", 1)])
def test_a_closed_stream_is_no_crash(memory, command, status):
    result = subprocess.run(f"{MEM} {command}", shell=True, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)


def test_json_loses_nothing_to_a_narrow_encoding(memory):
    memory.add(text="Sushi.", title="Café 東京")
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    printed = subprocess.run(f"{MEM} list --json", shell=True, capture_output=True, env=environment).stdout
    assert json.loads(printed)[0]["title"] == "Café 東京"


def test_bash_is_told_to_quote_a_name_and_finishes_one_that_is_begun(story, run, tmp_path):
    (tmp_path / "mem").write_text(f"#!/bin/sh\nexec {MEM}\n")
    (tmp_path / "mem").chmod(0o755)
    script = f"""
        PATH="{tmp_path}:$PATH"; compopt() {{ echo "$2"; }}
        {run("completion", "bash").stdout}
        COMP_WORDS=(mem merge Alas) COMP_CWORD=2; _mem_completion mem; echo "${{COMPREPLY[@]}}"
        COMP_WORDS=(mem show Alasdair F) COMP_CWORD=3; _mem_completion mem; echo "${{COMPREPLY[@]}}"
    """
    printed = subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout
    assert printed.splitlines() == ["filenames", "Alasdair Finch", "Finch"]
