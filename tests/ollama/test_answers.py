"""A model's words reach the user only if the evidence bears them out."""

import datetime as dt

import pytest

from memcli import Hit
from memcli.answer.llm import Brief, write_answer
from memcli.answer.llm_checks import UnsupportedError
from memcli.models.language_model import Choice, find_model

DAY = dt.date(2026, 3, 18)
SAID = (
    "I don't drink coffee.",
    "I took up rowing because my knees hurt after running.",
    "I row with Gwen at the Kestrel Club, which costs £1,200 for two seasons.",
)
EVIDENCE = [Hit("notes/a.md", line, "", "user", DAY, text) for line, text in enumerate(SAID)]
PROSE = "How did my rowing develop over time?"


@pytest.fixture
def write(stub):
    def write(reply, on_text=None):
        stub.reply = lambda prompt: reply
        brief = Brief("Why did I take up rowing in Toronto?", DAY, EVIDENCE, ["Rowing began 37 days ago."])
        return write_answer(find_model(Choice.of(None), allow_remote=False), brief, on_text)

    return write


@pytest.fixture
def rowing(memory):
    memory.add(text=" ".join(SAID[1:]), date=DAY, use_model=False)


def test_sentences_stream_whole_and_cite_the_answers_own_sources(write):
    streamed = []
    answer = write("You row with **Gwen**. [3] Your knees hurt after running [2].", streamed.append)

    assert streamed == ["You row with Gwen [1].", " Your knees hurt after running [2]."]
    assert (answer.text, answer.sources) == ("".join(streamed), [EVIDENCE[2], EVIDENCE[1]])


@pytest.mark.parametrize("citation", ["", " [1]"])
def test_a_missing_or_mistaken_citation_is_put_right(write, citation):
    assert write(f"The Kestrel Club costs £1200 for 2 seasons{citation}.").sources == [EVIDENCE[2]]


@pytest.mark.parametrize("reply", ["You took up rowing 37 days ago.", "On 18 March 2026 you took up rowing."])
def test_computed_figures_and_dates_may_be_used(write, reply):
    assert write(reply).sources == [EVIDENCE[1]]


@pytest.mark.parametrize(
    "reply",
    [
        "You row with Helen at the Kestrel Club [3].",
        "Helen rows with Gwen at the Kestrel Club [3].",
        "You took up rowing in Toronto [2].",
        "The Kestrel Club costs £1,500 for two seasons [3].",
        "The Kestrel Club costs £1,200 for five seasons [3].",
        "You row with Gwen [9].",
        "You drink coffee [1].",
        "You never row with Gwen [3].",
        "Rowing gives you a wonderful sense of peace and purpose [2].",
    ],
)
def test_an_unsupported_sentence_is_never_shown(write, reply):
    streamed = []
    with pytest.raises(UnsupportedError):
        write(reply, streamed.append)
    assert streamed == []


@pytest.mark.parametrize("reply", ["UNKNOWN", "The memories do not say.", ""])
def test_the_model_may_decline(write, reply):
    assert write(reply) is None


def test_a_model_that_repeats_itself_is_stopped(write):
    assert write("You row with Gwen [3]. " * 9).text == "You row with Gwen [1]."


def test_prose_costs_one_call_and_names_its_engine(stub, memory, rowing):
    stub.reply = lambda prompt: "You took up rowing because your knees hurt [1]."
    answer = memory.ask(PROSE)

    assert (answer.engine, answer.value, len(stub.chats)) == ("ollama:stub:1b", None, 1)
    assert SAID[1] in answer.sources[0].text


@pytest.mark.parametrize(
    "reply",
    [
        "You took up rowing [1]. You won at Henley [1].",
        [{"message": {"content": "You took up rowing [1]. You"}, "done": True, "done_reason": "length"}],
        (500, {"error": "runner crashed"}, {}),
    ],
)
def test_after_any_failure_the_embedded_answer_stands(reply, stub, memory, rowing, notices, run):
    stub.reply = lambda prompt: reply
    embedded = memory.draft(PROSE).answer
    answer = memory.ask(PROSE, on_text=lambda text: None)

    assert (answer.text, answer.engine, len(notices)) == (embedded.text, "embedded", 1)
    printed = run("ask", PROSE).stdout
    assert "my knees hurt" in printed and "Henley" not in printed


@pytest.mark.parametrize(
    "question", ["Who do I row with?", "What changed since January?", "What is my dog called?"]
)
def test_settled_questions_and_false_premises_cost_no_call(question, stub, memory, rowing):
    assert memory.ask(question, DAY).engine == "embedded" and stub.chats == []


def test_an_interruption_from_the_listener_gets_through(stub, memory, rowing):
    def interrupt(text):
        raise KeyboardInterrupt

    stub.reply = lambda prompt: "You took up rowing [1]."
    with pytest.raises(KeyboardInterrupt):
        memory.ask(PROSE, on_text=interrupt)
