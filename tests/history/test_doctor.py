import json
import shutil

import pytest


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def facts_file(clone):
    return next((clone.path / "facts").rglob("*.md"))


DAMAGE = {
    "quotes": lambda clone: edit(facts_file(clone), "> I live in Perth.", "> I live in Paris."),
    "links": lambda clone: clone.page("Morag Innes").unlink(),
    "facts": lambda clone: edit(facts_file(clone), "kind=state", "kind=sate"),
    "conversation": lambda clone: edit(
        clone.path / clone.path_of("Friends"), "date: 2026-01-10", "date: soon"
    ),
}


def test_a_sound_vault(home, run):
    assert "Nothing is damaged" in run("doctor").stdout
    areas = {finding["area"] for finding in json.loads(run("doctor", "--json").stdout)["findings"]}
    assert areas >= {"vault", "quotes", "links", "git", "cache", "models", "ollama"}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_found_and_repaired(home, run, kind):
    DAMAGE[kind](home)
    assert "damaged" in run("doctor", status=1).stdout
    assert "fixed" in run("doctor", "--fix").stdout
    home.assert_sound()
    assert home.shows("> I live in Perth.") and "Dundee" in home.page("Morag Innes").read_text()


def test_an_edited_conversation_is_no_damage(home, run):
    edit(home.path / home.path_of("Friends"), "Perth", "Paris")
    assert "not yet read for facts" in run("doctor").stdout


def test_a_damaged_repository_and_a_missing_one(home, run):
    for folder in (home.path / ".git/objects").glob("??"):
        shutil.rmtree(folder)
    assert "move .git away" in run("doctor", status=1).stdout
    shutil.rmtree(home.path / ".git")
    home.path.chmod(0o755)
    run("doctor", "--fix")
    home.assert_sound()
