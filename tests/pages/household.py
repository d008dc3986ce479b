"""A small real vault whose claims are written out, so that its tests do not depend on the extractor."""

import datetime as dt
import re
import subprocess

from memcli.cache import vault_cache_dir
from memcli.records import Claim, Conversation, Extraction, Mention, Turn, stable_id
from memcli.sentences import sentence_spans
from memcli.vault import identify

LEARNED = dt.datetime(2026, 7, 1, 9)
ISLA = "entities/people/Isla Brodie.md"
ME = "entities/Me.md"


def say(memory, day, title, text, claims=(), names=(), reply="Noted."):
    """Stores a chat. Each claim is (subject, attribute, value[, fields]), in the sentence with its value."""
    turns = [Turn("user", text), Turn("assistant", reply, "assistant")]
    chat = identify(Conversation("", title, dt.date.fromisoformat(day), turns))
    turn = chat.turns[0]

    def claim(subject, attribute, value, fields=None):
        start, end = next(span for span in sentence_spans(text) if value in text[slice(*span)])
        given = {"kind": "state", "when": chat.date, **(fields or {})}
        id_ = stable_id("f", chat.id, start, attribute)
        where = (id_, chat.id, turn.id, start, end, text[start:end], subject, attribute, value)
        return Claim(*where, said=chat.said_at(turn), learned=LEARNED, **given)

    mentions = tuple(Mention(name, type_, (turn.id,), 2, tuple(aliases)) for name, type_, *aliases in names)
    with memory._workspace.writing("add") as tx:
        stored = tx.put_conversation(chat)
        made = tuple(claim(*each) for each in claims)
        tx.put_extraction(stored, Extraction(stored.id, stored.digest(), made, mentions, "Home", "test"))
    return stored


def furnish(memory):
    place, firm = {"value_type": "place"}, {"value_type": "organisation"}
    say(
        memory, "2025-10-01", "A budget", "I live in Kelso. I drive a Skoda Fabia.",
        [("me", "lives in", "Kelso", place), ("me", "drives", "Skoda Fabia")], [("Kelso", "place")],
    )  # fmt: skip
    say(
        memory, "2026-03-18", "Settling into Dunkeld", "I moved to Dunkeld on Saturday. The boxes can wait.",
        [("me", "lives in", "Dunkeld", {**place, "effect": "begins", "dated": True})], [("Dunkeld", "place")],
        reply="Congratulations on the move to Dunkeld! Unpack the kettle first.",
    )  # fmt: skip
    say(
        memory, "2026-04-09", "A present",
        "Isla Brodie works at Quillmark. She likes marzipan. What would suit?",
        [("Isla Brodie", "works at", "Quillmark", firm),
         ("Isla Brodie", "likes", "marzipan", {"kind": "set"})],
        [("Isla Brodie", "person", "Isla"), ("Quillmark", "organisation")],
        reply="Isla may enjoy a pen. Wrap it well.",
    )  # fmt: skip


def read(memory, path):
    return (memory.path / path).read_bytes().decode()


def write(memory, path, text):
    (memory.path / path).parent.mkdir(parents=True, exist_ok=True)
    (memory.path / path).write_bytes(text.encode())


def edit(memory, path, old, new):
    text = read(memory, path)
    assert old in text
    write(memory, path, text.replace(old, new, 1))


def line_with(memory, path, words):
    return next(line for line in read(memory, path).splitlines(keepends=True) if words in line)


def values(memory, subject, attribute=None):
    return sorted(fact.value for fact in memory.facts(subject, attribute=attribute))


def fact_of(memory, value):
    return next(fact for fact in memory.facts(history=True) if fact.value == value)


def any_write(memory):
    with memory._workspace.writing("add"):
        pass


def pages(memory):
    files = (
        file for name in ("entities", "spaces", "timeline") for file in (memory.path / name).rglob("*.md")
    )
    return {file.relative_to(memory.path).as_posix(): file.read_bytes().decode() for file in files}


def broken_links(memory):
    """Wikilinks that Obsidian would not resolve: it goes by path or file name, then by heading."""
    files = {file.relative_to(memory.path).as_posix()[:-3]: file for file in memory.path.rglob("*.md")}
    by_name = {name.rpartition("/")[2]: file for name, file in files.items()} | files
    return [
        (name, target, heading)
        for name, file in files.items()
        for target, heading in re.findall(r"(?<![\\`])\[\[([^\]|#]+)(?:#([^\]|]+))?", file.read_text())
        if target not in by_name or (heading and f"## {heading}\n" not in by_name[target].read_text())
    ]


def git(memory, *arguments):
    return subprocess.run(["git", "-C", memory.path, *arguments], capture_output=True, check=True).stdout


def commits(memory):
    return int(git(memory, "rev-list", "--count", "HEAD"))


def holding(memory, word):
    """Every file of the vault and of its cache that has the word in its name or its bytes."""
    files = [file for file in memory.path.rglob("*") if ".git" not in file.parts]
    files += vault_cache_dir(memory.path).rglob("*")
    wanted = word.lower().encode()
    return sorted(
        file.name
        for file in files
        if file.is_file() and (wanted in file.read_bytes().lower() or word.lower() in file.name.lower())
    )
