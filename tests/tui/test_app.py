import ast
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import memcli.tui
from memcli import Memory
from memcli.tui.preferences import Preferences

AWKWARD = "[/x] [b]bold[/b] [@click=app.quit]q \x1b[31m\x07 🎉 日本語"
SHOWN = "[/x] [b]bold[/b] [@click=app.quit]q"
SECTION_KEYS = ("f2", "f3", "f4", "f5", "f6")


async def test_the_first_screen_takes_typing_before_the_vault_is_open(story, tui, monkeypatch):
    go_on, open_memory = threading.Event(), Memory.open
    monkeypatch.setattr(Memory, "open", lambda *a, **k: go_on.wait(120) and open_memory(*a, **k))
    async with tui(ready=False) as user:
        await user.pilot.press(*"DVLA")
        await user.sees("DVLA")
        assert user.app.activity
        go_on.set()
        await user.sees("Matches", "Whom to notify")


def test_nothing_heavy_is_imported_for_the_first_screen():
    code = "import sys, memcli.tui.launch, memcli.tui.screens.ask; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"memcli.memory", "memcli.graph", "numpy", "yaml", "rich.markdown"} & set(loaded.split())


def test_the_app_imports_only_memory_and_records():
    allowed = ("memcli.tui", "memcli.records", "memcli.errors", "memcli.graph.views")
    for file in Path(memcli.tui.__file__).parent.rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        tree.body = [
            n for n in tree.body if not (isinstance(n, ast.If) and ast.unparse(n.test) == "TYPE_CHECKING")
        ]
        modules = [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        assert not [
            name for name in modules if name.startswith("memcli.") and not name.startswith(allowed)
        ], file


def test_the_command_needs_a_terminal(run):
    assert "needs a terminal" in run("tui", status=1).stderr


async def test_a_missing_vault_is_made_on_request(tui, vault_path):
    async with tui(ready=False) as user:
        await user.sees("There is no vault yet")
        assert not vault_path.exists()
        await user.fill(owner="Ada Okafor")
        await user.press("enter")
        await user.sees("Your vault is empty")
        for key, hint in zip(
            SECTION_KEYS[1:],
            ("Nothing changed", "Nothing is known", "Nothing yet", "Nothing to"),
            strict=True,
        ):
            await user.press(key, "down", "pagedown", "pageup", "enter", "e")
            await user.sees(hint)
    with Memory.open(vault_path) as memory:
        assert memory.owner == "Ada Okafor"


async def test_a_vault_that_cannot_be_opened_ends_the_app_with_its_message(memory, tui, vault_path):
    (vault_path / "mem.yaml").write_text("format: 999\n")
    async with tui(ready=False) as user:
        await user.until(lambda: user.app.return_code)
        assert "format 999" in str(user.app._exit_renderables[0])


@pytest.mark.parametrize("size", [(80, 24), (140, 40)])
async def test_awkward_text_is_shown_as_text_on_every_screen(memory, tui, size):
    def is_safe():
        return not set(user.text()) & {"\x1b", "\x07"}

    memory.add(
        text=f"**User:** Quince {AWKWARD}\n\n**Assistant:** <div>html</div>", title=AWKWARD, space="[/x]"
    )
    memory.add_fact("me", "lives in", "Perth", when=memory.period("2020").start)
    memory.add_fact("me", "lives in", AWKWARD, when=memory.period("2021").start)
    memory.add_fact("[/x] Ltd", "[/y]", "[/z]")
    async with tui(size=size) as user:
        await user.paste(f"quince\n{AWKWARD}")
        assert user.screen.box.value.startswith("quince [/x]")
        await user.press("down", "enter")
        await user.sees(f"Quince {SHOWN}", "🎉", "日本語", "<div>html</div>")
        assert is_safe()
        await user.open("p", "Save")
        assert is_safe()
        await user.press("escape")
        await user.open("d", "Forget")
        await user.press("escape")

        for key in ("f3", "f4", "f5"):
            await user.press(key)
            await user.sees("[/x]")
            assert is_safe()
        await user.visit("[/x] Ltd")
        await user.press("g")
        await user.open("R", "Rename [/x] Ltd")
        await user.press("escape")
        await user.open("ctrl+z", "Undo")
        await user.press("escape", "ctrl+p", *"[/x")
        await user.sees("[/x] Ltd", "[b]bold")
        await user.press("escape")
        user.app.notify(AWKWARD)
        await user.sees("[@click=app.quit]q")
        assert is_safe()


async def test_the_footer_holds_every_key_that_applies_at_80_by_24(story, tui):
    async with tui() as user:
        for key in ("f2", "f3", "enter", "f4", "down", "right", "g", "f5", "f6"):
            await user.press(key)
            bindings = [each.binding for each in user.screen.active_bindings.values()]
            await user.sees(*(f" {binding.description} " for binding in bindings if binding.show))


async def test_help_the_palette_and_a_theme_that_is_kept(story, tui, tmp_path):
    preferences = Preferences(tmp_path / "new" / "tui.json")
    async with tui(preferences=preferences) as user:
        await user.open("f1", "Recall earlier questions")
        await user.press("escape", "ctrl+p", *"alasdair")
        await user.sees("Alasdair Finch")
        await user.press("enter")
        await user.until(lambda: getattr(user.screen, "entity", None))
        await user.until(lambda: user.screen.entity.name == "Alasdair Finch")

        await user.press("ctrl+p", *"rename")
        await user.sees("Rename this entity")
        await user.open("enter", "Rename Alasdair Finch")
        await user.press("escape", "ctrl+t")
        assert not user.app.current_theme.dark
    async with tui(preferences=preferences) as user:
        assert user.app.theme == "mem-light"


async def test_hand_edits_appear_by_themselves_and_the_cursor_stays(story, tui, vault_path):
    async with tui() as user:
        await user.press("f5")
        await user.pick("Whom to notify")
        (vault_path / "Garden.md").write_text("---\ndate: 2026-07-01\n---\nThe quince needs pruning.")
        await user.until(lambda: any("Garden" in row for row in user.rows()))
        assert user.app.focused.item.title == "Whom to notify"
