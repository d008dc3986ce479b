"""Adding a conversation again, and forgetting."""

import datetime as dt
from dataclasses import replace

import pytest

from memcli.records import FORGOTTEN, Conversation, Turn
from memcli.vault import TITLE, Passage, admit, apply_forgettings, forgetting
from memcli.vault.decision_file import write_decision
from memcli.vault.identity import identify_own

DAY = dt.date(2026, 3, 18)
NOW = dt.datetime(2026, 4, 1)
SECRET = "I take sertraline every morning."


def chat(*words, hours=None, **fields):
    speakers = ("user", "assistant")
    times = [dt.datetime(2026, 3, 18, hour) for hour in hours] if hours else [None] * len(words)
    turns = [Turn(speakers[n % 2], text, speakers[n % 2], times[n]) for n, text in enumerate(words)]
    return replace(Conversation("", "Chat", DAY, turns), **fields)


class Store(dict):
    def __init__(self):
        self.decisions = []

    def add(self, conversation):
        admission = admit(conversation, self.get, self.decisions)
        if admission.status in ("new", "updated"):
            self[admission.conversation.id] = admission.conversation
        return admission.status

    @property
    def only(self):
        (conversation,) = self.values()
        return conversation

    @property
    def words(self):
        return [turn.text for turn in self.only.turns]

    def edit(self, position, text):
        turns = list(self.only.turns)
        turns[position : position + 1] = [] if text is None else [replace(turns[position], text=text)]
        self[self.only.id] = replace(self.only, turns=turns)

    def forget(self, words):
        turn = next(turn for turn in self.only.turns if words in turn.text)
        start = turn.text.index(words)
        self.decisions.append(
            forgetting(NOW, passages=[Passage(self.only, turn.id, start, start + len(words))])
        )
        self[self.only.id] = apply_forgettings(self.only, self.decisions)


@pytest.fixture
def store():
    return Store()


def test_a_session_grows_in_place_and_never_shrinks(store):
    statuses = [store.add(chat(*words)) for words in ("ab", "ab", "abcd", "ab", "a")]
    assert statuses == ["new", "unchanged", "updated", "unchanged", "unchanged"]
    assert store.words == list("abcd")


def test_the_last_turn_may_grow(store):
    versions = [chat("hello", "Let me look."), chat("hello", "Let me look.\n\nFound it.", "thanks")]
    assert [store.add(each) for each in versions * 2] == ["new", "updated", "unchanged", "unchanged"]
    assert store.words == ["hello", "Let me look.\n\nFound it.", "thanks"]


def test_a_date_that_is_not_the_sources_makes_no_duplicate(store):
    store.add(chat("a", "b", date_source="file time"))
    assert store.add(chat("a", "b", date_source="file time", date=dt.date(2026, 5, 5))) == "unchanged"
    assert store.add(chat("a", "b", date_source="given", date=dt.date(2025, 1, 1))) == "updated"
    assert store.only.date == dt.date(2025, 1, 1)


def test_overriding_the_sources_date_makes_no_duplicate(keywords_only, memory, tmp_path):
    (tmp_path / "note.md").write_text("---\ndate: 2026-03-18\n---\nA note.\n")
    for date in (None, dt.date(2026, 3, 1), None):
        memory.add(tmp_path / "note.md", date=date)
    assert [each.date for each in memory.conversations()] == [dt.date(2026, 3, 1)]


def test_the_same_words_typed_on_another_day_are_another_note(store):
    days = [DAY, DAY, dt.date(2026, 3, 20), dt.date(2026, 3, 20)]
    notes = [chat("Went swimming.", format="typed", date_source="given", date=day) for day in days]
    assert [store.add(note) for note in notes] == ["new", "unchanged", "new", "unchanged"]


def test_chats_that_open_alike_stay_apart(store):
    chats = [chat("hi", "Hello! How can I help?", f"Question {n}?", f"Answer {n}.") for n in range(30)]
    assert {store.add(each) for each in chats} == {"new"}
    del store[next(iter(store))]
    assert {store.add(each) for each in reversed(chats[1:])} == {"unchanged"}


def test_short_source_ids_from_different_files_stay_apart(store):
    store.add(chat("about cats", source_id="1"))
    assert store.add(chat("about taxes", source_id="1", title="Taxes")) == "new"


def test_a_new_branch_replaces_the_abandoned_one_and_an_old_export_does_not_undo_that(store):
    old = chat("a", "b", "c", "d", hours=[1, 2, 3, 4], source_id="x")
    new = chat("a", "b", "other", hours=[1, 2, 9], source_id="x")
    assert [store.add(each) for each in (old, new, old)] == ["new", "updated", "unchanged"]
    assert store.words == ["a", "b", "other"]


def test_hand_edits_survive(store):
    store.add(chat("teh cat", "b", "c", "d"))
    store.edit(0, "the cat")
    store.edit(1, None)
    assert store.add(chat("teh cat", "b", "c", "d")) == "unchanged"
    assert store.add(chat("teh cat", "b", "c", "d", "e")) == "updated"
    assert store.words == ["the cat", "c", "d", "e"]


def test_an_edited_note_keeps_the_edit_when_its_source_grows(store):
    store.add(chat("Shopping\nmlik", kind="note"))
    store.edit(0, "Shopping\nmilk")
    assert [store.add(chat("Shopping\nmlik\neggs", kind="note")) for _ in "12"] == ["updated", "unchanged"]
    assert store.words == ["Shopping\nmilk\neggs"]


def test_forgotten_words_do_not_return_with_a_revised_source(store):
    lines = ["My health this year", "The knee is better than it was.", SECRET]
    store.add(chat("\n".join(lines), kind="note"))
    store.forget(SECRET)
    assert "sertraline" not in write_decision(store.decisions[0])
    assert store.add(chat("\n".join(lines), kind="note")) == "unchanged"
    assert store.add(chat("\n".join([lines[0], "New line.", *lines[1:]]), kind="note")) == "updated"
    assert store.words[0].endswith("was.\n" + FORGOTTEN * len(SECRET))


def test_a_forgotten_conversation_stays_out_but_its_namesake_does_not(store):
    store.add(chat("hi", "Hello!", SECRET, "Noted."))
    store.decisions.append(forgetting(NOW, conversations=[store.only]))
    store.clear()
    assert store.add(chat("hi", "Hello!", SECRET, "Noted.", "More.")) == "forgotten"
    assert store.add(chat("hi", "Hello!", "A recipe, please.", "Here.", "Thanks.")) == "new"


def test_a_forgotten_note_stays_out_when_its_source_has_grown(store):
    store.add(chat(f"Health\n{SECRET}", kind="note"))
    store.decisions.append(forgetting(NOW, conversations=[store.only]))
    store.clear()
    assert store.add(chat(f"Health\n{SECRET}\nAnd more.", kind="note")) == "forgotten"
    assert store.add(chat("Health\nSomething else entirely.", kind="note")) == "new"


def test_masking_keeps_lengths_and_lines_and_covers_the_title(store):
    store.add(chat("one\ntwo three", title="About Tom"))
    passages = [Passage(store.only, store.only.turns[0].id, 0, 7), Passage(store.only, TITLE, 6, 9)]
    masked = apply_forgettings(store.only, [forgetting(NOW, passages=passages)])
    assert (masked.title, masked.turns[0].text) == ("About ░░░", "░░░\n░░░ three")


def test_words_in_an_own_note_stay_hidden_after_it_is_edited_and_renamed():
    def note(path, text):
        return identify_own(path, [chat(text)])[0]

    original = note("health.md", f"Intro. {SECRET} End.")
    decision = forgetting(NOW, passages=[Passage(original, original.turns[0].id, 7, 7 + len(SECRET))])
    for path in ("health.md", "archive/health.md"):
        shown = apply_forgettings(note(path, f"A new first line.\nIntro. {SECRET} End."), [decision])
        assert shown.turns[0].text == f"A new first line.\nIntro. {FORGOTTEN * len(SECRET)} End."
