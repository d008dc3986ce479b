"""The verifier, as a language model meets it."""

import datetime as dt

import pytest

from memcli.extract import Proposal, Rejection, verify, worth_reading
from memcli.extract.relations import match_relation

LEARNED = dt.datetime(2026, 7, 1)


@pytest.fixture
def check(chat):
    def check(turn, fact, quote=None, **options):
        conversation = chat(turn)
        proposal = Proposal("t0", quote or conversation.turns[0].text, *fact, proposer="model", **options)
        return verify(proposal, conversation, learned=LEARNED)

    return check


@pytest.mark.parametrize(
    ("text", "quote", "fact", "reason"),
    [
        (("assistant", "I live in Oslo."), None, ("user", "lives_in", "Oslo"), "speaker"),
        ("I live in Oslo.", "I live in Bergen", ("user", "lives_in", "Bergen"), "quote"),
        ("I take 75 mg of zinc.", None, ("user", "dose", "50 mg"), "value"),
        ("I visited Oslo.", None, ("user", "lives_in", "Oslo"), "value"),
        ("I visited Oslo.", "Oslo", ("user", "lives_in", "Oslo"), "value"),
        ("I have a dog.", None, ("user", "works_at", "dog"), "value"),
        ("My sister lives in Leeds.", None, ("user", "lives_in", "Leeds"), "subject"),
        ("I told Jen that I live in Leeds.", None, ("Jen", "lives_in", "Leeds"), "subject"),
        ("She lives in Leeds.", None, ("Jen", "lives_in", "Leeds"), "subject"),
        ("I don't drink coffee.", None, ("user", "drinks", "coffee"), "polarity"),
        ("I quit Acme.", None, ("user", "works_at", "Acme"), "polarity"),
        ("I moved from York to Leeds.", None, ("user", "lives_in", "York"), "polarity"),
        ("Should I move to Oslo?", None, ("user", "lives_in", "Oslo"), "mood"),
        ("I wish I lived in Oslo.", "I lived in Oslo", ("user", "lives_in", "Oslo"), "mood"),
        ("I plan to move to Oslo.", None, ("user", "lives_in", "Oslo"), "mood"),
        ('Bob said "I live in Oslo now".', "I live in Oslo", ("user", "lives_in", "Oslo"), "mood"),
    ],
)
def test_rejects(check, text, quote, fact, reason):
    verdict = check(text, fact, quote)
    assert isinstance(verdict, Rejection)
    assert verdict.reason == reason


def test_maps_the_relation_resolves_the_date_and_quotes_the_whole_sentence(check):
    claim = check(
        "Hi. We moved to Oslo yesterday, at last!", ("I", "resides_in", "Oslo"), "we  moved to oslo"
    )
    assert (claim.subject, claim.attribute, claim.effect) == ("me", "lives in", "begins")
    assert (claim.when, claim.value_type, claim.proposer) == (dt.date(2026, 3, 17), "place", "model")
    assert claim.quote == "We moved to Oslo yesterday, at last!"


def test_a_negative_relation_is_a_denial(check):
    assert check("I don't drink coffee.", ("user", "does_not_drink", "coffee")).effect == "denies"


def test_a_subject_may_be_named_in_the_sentence_before(check):
    claim = check("I met Jen. She is a nurse.", ("Jen", "occupation", "nurse"), "She is a nurse")
    assert (claim.subject, claim.attribute) == ("Jen", "works as")


def test_a_plan_takes_the_form_that_the_rules_give_it(check):
    claim = check("I plan to move to Oslo.", ("user", "move to", "Oslo"), kind="plan")
    assert (claim.kind, claim.attribute, claim.value) == ("plan", "plans to", "move to Oslo")


def test_only_statements_are_worth_reading(chat, models):
    conversation = chat("Thanks, that helps! I repotted my fig tree on Sunday. How often should I water it?")
    spans = worth_reading(conversation, models)
    assert [turn.text[start:end] for turn, start, end in spans] == ["I repotted my fig tree on Sunday."]


@pytest.mark.parametrize("phrase", ["worksFor", "my current employer", "work_at"])
def test_relations_go_by_many_names(phrase):
    assert match_relation(phrase).name == "works at"
