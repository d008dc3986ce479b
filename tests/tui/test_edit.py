"""Each edit is one commit, and shows in the next answer."""

import datetime as dt
import shlex
import sys
import threading

import pytest

from memcli import Memory
from memcli.tui.dialogs.editor import Editor


async def select_fact(user, entity, words):
    await user.visit(entity)
    await user.press("right")
    await user.pick(words)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a Python script, in which `file` is what it was given to edit."""

    def editor(code):
        script = tmp_path / "my editor.py"
        script.write_text(f"import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n{code}")
        monkeypatch.delenv("VISUAL", raising=False)
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))

    return editor


async def test_correct_a_fact_then_undo(story, tui, commits, written):
    before = commits()
    async with tui() as user:
        await select_fact(user, "You", "You live in Dunkeld")
        await user.open("e", "Correct this fact")
        await user.fill(value="Birnam", when="not a date")
        await user.press("enter")
        await user.sees("Cannot read 'not a date'", "Birnam")
        await user.fill(when="15 March 2026")
        await user.press("enter")
        await user.is_told("Corrected")
        await user.sees("15 Mar 2026  You live in Birnam")
        assert commits() == before + 1
        assert "Birnam" in written("decisions")
        assert (await user.ask("Where do I live?")).value == "Birnam"

        await user.open("ctrl+z", "Undo the last operation?")
        await user.press("y")
        await user.is_told("Undone")
        assert commits() == before + 2
        assert "Birnam" not in written()
        assert (await user.ask("Where do I live?")).value == "Dunkeld"


async def test_add_end_and_reject_facts(story, tui, commits):
    before = commits()
    async with tui() as user:
        await user.visit("Catriona")
        await user.open("a", "Add a fact")
        await user.fill(attribute="lives in", value="Bergen", when="May 2026")
        await user.press("ctrl+s")
        await user.is_told("Added")
        assert commits() == before + 1
        assert (await user.ask("Where does Catriona live?")).value == "Bergen"

        await select_fact(user, "Catriona", "Bergen")
        await user.open("x", "End this fact")
        await user.fill(when="2026-06-10")
        await user.press("enter")
        await user.is_told("Ended")
        assert commits() == before + 2
        assert story.facts("Catriona", attribute="lives in", history=True)[0].ended == dt.date(2026, 6, 10)

        await select_fact(user, "You", "You live in Dunkeld")
        await user.open("r", "Reject this fact?")
        await user.press("enter")  # The safe answer has the focus.
        assert commits() == before + 2
        await user.open("r", "Reject this fact?")
        await user.press("y")
        await user.is_told("Rejected")
        assert commits() == before + 3
        assert (await user.ask("Where do I live?")).value == "Perth"


async def test_rename_merge_and_forget_each_ask_first(story, tui, commits, written, vault_path):
    before = commits()
    async with tui() as user:
        await user.visit("Catriona")
        await user.open("R", "Rename Catriona")
        await user.fill(name="Catriona Reid")
        await user.open("enter", "Rename it?")
        assert commits() == before
        await user.press("y")
        await user.is_told("Renamed")
        assert user.screen.entity.name == "Catriona Reid"
        assert list(vault_path.glob("entities/people/Catriona Reid.md"))
        assert "Catriona Reid" in (await user.ask("Where does Catriona work?")).text

        await user.visit("Marc Ellory")
        await user.open("m", "Merge Marc Ellory")
        await user.fill(into="Mark Ellery")
        await user.open("enter", "Merge them?")
        await user.press("y")
        await user.is_told("Merged")
        assert user.screen.entity.name == "Mark Ellery"
        assert not list(vault_path.glob("entities/*/Marc Ellory.md"))

        await user.visit("Catriona")
        await user.open("d", "Forget this entity?")
        await user.sees("Sentences")
        await user.press("y")
        await user.is_told("Forgotten")
        assert commits() == before + 3
        assert "Catriona" not in written() + user.text()
        assert (await user.ask("Where does Catriona work?")).abstained


async def test_forget_an_open_conversation(story, tui, vault_path):
    path = story.conversation("A warning light").path
    async with tui() as user:
        await user.press("f5")
        await user.pick("A warning light")
        await user.press("enter")
        await user.open("d", "Forget this conversation?")
        await user.press("y")
        await user.sees("No longer in the vault")
        assert not (vault_path / path).exists()
        await user.press("escape")
        assert "A warning light" not in user.text()


async def test_the_review_queue_is_worked_through(story, tui, commits):
    story.add(text="My dentist is Ines Harl.", date=dt.date(2026, 7, 1))
    items, before = story.review(), commits()
    assert items
    async with tui() as user:
        await user.press("f6")
        await user.sees(f"Review {len(items)}")
        for _ in items:
            await user.press("enter")
        await user.sees("Nothing to review")
    assert story.review() == []
    assert commits() == before + len(items)
    assert story.entity("Marc Ellory").entity.name == "Mark Ellery"


async def test_edit_a_page_in_place(story, tui, commits, vault_path):
    page, before = story.page("Catriona"), commits()
    async with tui() as user:
        await user.visit("Catriona")
        await user.open("p", page.path)
        area = user.screen.text
        area.load_text(
            area.text.replace("· [[Norvane Energy]]", "· Tidewater") + "\nShe likes [/x] quinces.\n"
        )

        await user.open("escape", "Discard your text?")
        await user.press("n")
        await user.open("ctrl+q", "Discard your text?")
        await user.press("enter")
        assert "quinces" in user.screen.text.text

        await user.press("ctrl+s")
        await user.is_told("1 correction")
        await user.sees("She likes [/x] quinces.")
        assert commits() == before + 1
        assert "She likes [/x] quinces." in (vault_path / page.path).read_text("utf-8")
        assert (await user.ask("Where does Catriona work?")).value == "Tidewater"


async def test_a_page_that_changed_on_disk_is_not_overwritten(story, tui, vault_path):
    page = story.page("Catriona")
    file = vault_path / page.path
    async with tui() as user:
        await user.visit("Catriona")
        await user.open("p", page.path)
        user.screen.text.load_text(page.text + "\nMine.\n")
        file.write_text(page.text + "\nTheirs.\n", "utf-8")

        await user.open("ctrl+s", "Changed on disk")
        await user.sees("+Theirs.")
        await user.press("y")
        await user.until(lambda: isinstance(user.screen, Editor) and user.screen.earlier.text)
        assert "Mine." not in file.read_text("utf-8")
        assert "Mine." in user.screen.earlier.text

        user.screen.text.load_text(user.screen.text.text + "Mine.\n")
        await user.press("ctrl+s")
        await user.is_told("Saved")
    assert "Theirs.\nMine." in file.read_text("utf-8")


async def test_edit_in_the_users_editor(story, tui, commits, editor, vault_path, monkeypatch):
    real, before = vault_path / story.page("Catriona").path, commits()
    async with tui() as user:
        await user.visit("Catriona")
        editor("file.write_bytes(file.read_bytes() + b'From outside.\\n')")
        await user.press("P")
        await user.is_told("Saved")
        assert "From outside." in real.read_text("utf-8")
        assert commits() == before + 1

        monkeypatch.setenv("EDITOR", "no-such-editor")
        await user.press("P")
        await user.is_told("Cannot run the editor")

        editor(f"file.write_text('Mine.')\nopen({str(real)!r}, 'a').write('Theirs.')")
        await user.open("P", "has changed since")
        assert user.screen.text.text == "Mine."
        assert real.read_text("utf-8").endswith("Theirs.")


async def test_add_a_note_and_a_file(memory, tui, commits, written, tmp_path):
    (tmp_path / "my chat.md").write_text("**User:** I work at Brindle Press.\n\n**Assistant:** Noted.")
    before = commits()
    async with tui() as user:
        await user.sees("Your vault is empty", "Add a file")
        await user.open("ctrl+n", "New note")
        await user.paste("I live in Oslo.")
        await user.open("escape", "Discard your text?")
        await user.press("escape", "ctrl+s")
        await user.is_told("You live in Oslo")
        await user.sees("Latest conversations")
        assert "I live in Oslo." in written("notes")

        await user.press("f5")
        await user.open("ctrl+o", "Add a file")
        await user.paste(f"{tmp_path}/my")
        await user.press("enter")
        await user.sees("does not exist")
        await user.press("tab", "enter")
        await user.is_told("Added 1 conversation")
        assert commits() == before + 2
        await user.sees("2 conversations")
        assert (await user.ask("Where do I work?")).value == "Brindle Press"


async def test_an_import_can_be_stopped_and_keeps_what_it_read(memory, tui, commits, tmp_path, monkeypatch):
    for number in range(5):
        (tmp_path / f"{number}.md").write_text(f"Note number {number}.")
    go_on, add = threading.Event(), Memory.add

    def slow(memory, path, progress, **options):
        def pause(doing, done, total):
            progress(doing, done, total)
            if done == 1:
                go_on.wait(120)

        return add(memory, path, progress=pause, **options)

    monkeypatch.setattr(Memory, "add", slow)
    async with tui() as user:
        await user.open("ctrl+o", "Add a file")
        await user.paste(str(tmp_path))
        await user.pilot.press("enter")
        await user.sees("Adding conversations: 1")

        await user.open("ctrl+n", "New note")
        await user.paste("A note.")
        await user.press("ctrl+s")
        await user.sees("An import is running", "A note.")
        await user.open("escape", "Discard your text?")
        await user.pilot.press("y")
        await user.until(lambda: not user.screen.is_modal)

        await user.press("ctrl+c")
        go_on.set()
        await user.sees("2 conversations")
    assert commits()
    assert len(memory.entries()) == 2
