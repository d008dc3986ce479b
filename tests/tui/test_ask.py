import threading

import pytest

from memcli import Memory
from memcli.errors import ModelError


def marked(user):
    """The words that the open conversation highlights."""
    tint = user.screen.reader.get_component_rich_style("reader--mark").bgcolor
    strips = user.screen._compositor.render_strips()
    lines = ("".join(s.text for s in strip if s.style and s.style.bgcolor == tint) for strip in strips)
    return " ".join(filter(None, lines))


@pytest.fixture
def slow_model(monkeypatch):
    """Makes an answer write one sentence, then wait to be let go on."""
    go_on, ask = threading.Event(), Memory.ask

    def slow(memory, question, on_text=None):
        if on_text:
            on_text("So far [/x].")
            go_on.wait(120)
            on_text(" And more.")
        return ask(memory, question)

    monkeypatch.setattr(Memory, "ask", slow)
    yield go_on
    go_on.set()


async def test_typing_matches_enter_answers_and_a_source_opens_at_its_quote(story, tui, commits):
    before = commits()
    async with tui() as user:
        await user.press(*"indo")
        await user.sees("Matches", "How long should the cats stay indoors?")

        answer = await user.ask("What car do I drive?")
        assert "Honda" in answer.value
        await user.sees("Honda Jazz", "Sources", "[1]")

        await user.press("down", "enter")
        await user.sees("A warning light")
        assert marked(user) == answer.sources[0].text
        assert story.fact(user.screen.selected_fact).value == answer.value

        await user.press("escape")
        await user.sees("Sources")
    assert commits() == before


async def test_a_refusal_lists_no_sources(story, tui):
    async with tui() as user:
        answer = await user.ask("What is my parrot called?")
        assert answer.abstained
        await user.sees(answer.text[:40])
        assert "Sources" not in user.text()


async def test_what_changed_is_listed_as_rows_that_open_their_source(story, tui):
    async with tui() as user:
        answer = await user.ask("What changed since January 2026?")
        await user.sees(f"Since 1 January 2026: {len(answer.changes)} changes.")
        await user.press("down")
        await user.pick("Perth → Dunkeld")
        await user.press("enter")
        assert marked(user).startswith("I moved to Dunkeld")


async def test_earlier_questions_are_recalled_in_a_later_run_until_something_is_forgotten(story, tui):
    async with tui() as user:
        await user.ask("Where do I live?")
        await user.ask("What car do I drive?")
    async with tui() as user:
        await user.paste("a draft")
        await user.press("up")
        assert user.screen.box.value == "What car do I drive?"
        await user.press("up", "up")
        assert user.screen.box.value == "Where do I live?"
        await user.press("down", "down")
        assert user.screen.box.value == "a draft"

        await user.press("escape")
        await user.sees("Earlier questions")
        story.forget("Catriona")
        await user.sees("Try asking")


async def test_an_answer_streams_and_is_replaced_by_the_one_that_stands(story, tui, slow_model):
    async with tui() as user:
        await user.paste("Where do I live?")
        await user.pilot.press("enter")
        await user.sees("So far [/x].")
        slow_model.set()
        await user.sees("Dunkeld", "Sources")
        assert "So far" not in user.text()


async def test_a_slow_answer_can_be_stopped_and_holds_up_neither_typing_nor_browsing(story, tui, slow_model):
    async with tui() as user:
        await user.paste("Where do I live?")
        await user.pilot.press("enter")
        await user.sees("So far")
        await user.press("escape")
        await user.sees("Stopped")

        await user.paste("redirection")
        await user.sees("Matches", "postal redirection")
        await user.press("f4")
        await user.sees("Catriona")
        assert user.app.session.answerer.busy
        slow_model.set()
        await user.until(lambda: not user.app.session.answerer.busy)
        await user.press("f2")
        assert "And more" not in user.text()


async def test_a_failure_is_a_message(story, tui, monkeypatch):
    def fail(*arguments, **keywords):
        raise ModelError("The model [/x] fell over.")

    async with tui() as user:
        monkeypatch.setattr(Memory, "ask", fail)
        await user.paste("Where do I live?")
        await user.press("enter")
        await user.sees("The model [/x] fell over.")

        monkeypatch.setattr(Memory, "entities", lambda memory: 1 / 0)
        await user.press("f4")
        await user.sees("ZeroDivisionError")
        user.messages.clear()


async def test_an_answer_follows_what_another_terminal_adds(story, tui):
    async with tui() as user:
        assert (await user.ask("Where do I live?")).value == "Dunkeld"
        story.remember("I moved to Oslo yesterday.")
        await user.until(lambda: user.screen.answer.value == "Oslo")
        await user.sees("Oslo")
