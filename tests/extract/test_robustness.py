import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memcli.extract import extractor_version, pipeline
from memcli.extract.english import base_form, past_form
from memcli.models import Models

WORDS = (
    "I we my our she it the a to from in at of as not never since and but who that if now moved is was have "
    "'s quit called Ann Leeds rent sister car 3 £40 Mondays yesterday twice going , . ? : - ( ) \" \n ░ 東京"
).split(" ")


@pytest.fixture
def no_models(tmp_path):
    return Models.load(tmp_path, {"embedder": "none", "reranker": "none", "reader": "none"})


def test_the_grammar_works_without_models(facts, models, no_models):
    text = "I moved to Leeds in May. My rent is £900. My sister Jen works at Acme."
    assert facts(text, using=no_models) == facts(text)
    assert extractor_version(no_models) != extractor_version(models)


@given(st.lists(st.sampled_from(WORDS), max_size=24).map(" ".join) | st.text(max_size=60))
@settings(max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def test_any_text_is_read_without_a_fault_and_every_claim_quotes_it(read, no_models, monkeypatch, text):
    monkeypatch.setattr(pipeline, "_GRAMMAR_FAULTS", ())
    extraction = read(text, using=no_models)
    assert all(claim.quote == text[claim.start : claim.end] for claim in extraction.claims)
    assert extraction == read(text, using=no_models)


def test_a_fault_in_one_sentence_costs_only_that_sentence(facts, monkeypatch):
    propose = pipeline.rules.propose
    monkeypatch.setattr(
        pipeline.rules, "propose", lambda s, *rest: [][0] if "rent" in s.text else propose(s, *rest)
    )
    assert facts("My rent is £900. I live in Leeds.") == ["me | lives in | Leeds"]


@pytest.mark.parametrize(
    "piece", ["I met my friend Ann and she lives in Leeds. ", '"I ', "my a, ", "“", "x", "1,", "\n"]
)
def test_time_grows_no_faster_than_the_text(read, no_models, piece):
    def seconds(length):
        started = time.process_time()
        read("I say " + piece * (length // len(piece)), using=no_models)
        return time.process_time() - started

    seconds(100)
    assert seconds(16_000) < 10 * seconds(4_000) + 0.2


@pytest.mark.parametrize(
    ("base", "past"),
    [("move", "moved"), ("stop", "stopped"), ("try", "tried"), ("buy", "bought"), ("add", "added")],
)
def test_verb_forms(base, past):
    assert (past_form(base), base_form(past)) == (past, base)
