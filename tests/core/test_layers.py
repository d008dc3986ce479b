"""Imports point one way, as docs/architecture.md lists them."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def documented_order():
    section = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("## Packages")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]


def test_no_package_imports_from_one_below_it():
    order = documented_order()
    upward = []
    for file in (ROOT / "memcli").rglob("*.py"):
        package = file.relative_to(ROOT / "memcli").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_bytes())) if not package.startswith("__") else ():
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("memcli."):
                imported = node.module.split(".")[1]
                if order.index(imported) > order.index(package):
                    upward.append(f"{file.relative_to(ROOT)} imports {node.module}")
    assert upward == []


def test_the_python_api_example_runs(tmp_path, monkeypatch, capsys):
    example = re.search(
        r"```python\n(.*?)```", (ROOT / "docs" / "python-api.md").read_text("utf-8"), re.DOTALL
    )[1]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    exec(example, {})
    assert "Perth -> Dunkeld" in capsys.readouterr().out
