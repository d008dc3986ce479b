"""The learned proposer, on wording that is in none of its examples."""

from pathlib import Path

import pytest

from memcli.cache import cache_dir
from memcli.models import Models
from tools.labelled import parse

EXAMPLES = sorted((Path(__file__).parents[2] / "tools" / "examples").glob("*.txt"))


@pytest.mark.parametrize(
    ("sentence", "fact"),
    [
        ("Keys in hand, so home is officially Ludlow as of today.", "me | lives in | Ludlow (begins)"),
        ("First week at Brindle Labs done and I'm shattered.", "me | works at | Brindle Labs (begins)"),
        ("The Octavia went to the scrapyard on Friday.", "me | drives | Octavia (ends)"),
    ],
)
def test_it_reads_what_no_rule_foresaw(facts, sentence, fact):
    assert fact in facts(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "I keep daydreaming about a life in Lisbon.",
        "If the offer from Brindle Labs comes through, I'd be on £52,000.",
        "On Tuesday I stopped by Brindle Foods on my way back from work.",
        "So, I went to Brindle Foods last Sunday.",
        "It is a kettle, which I bought on February 10th from Brindle Foods.",
        "I saw my nephew Tobias married yesterday.",
        "Can you find piano teachers in my area?",
        "I want you to act as a tax adviser.",
        "I borrowed a vegan cookbook.",
        "I was previously married to Imran Shah.",
        "Rumour has it our team is being shipped off to Swindon.",
    ],
)
def test_what_is_not_so_is_no_state(read, sentence):
    assert [claim for claim in read(sentence).claims if claim.kind == "state"] == []


def test_a_spotted_claim_names_its_proposer_and_quotes_its_sentence(read):
    sentence = "The Octavia went to the scrapyard on Friday."
    claims = read(f"Hello. {sentence}").claims
    assert [(claim.proposer, claim.quote) for claim in claims if claim.kind == "state"] == [
        ("spotter", sentence)
    ]


@pytest.mark.parametrize(
    "text", ["", "…", "🙂 " * 400, "東京に引っ越しました", "x" * 5000, "a\u0301 \u200b b"]
)
def test_any_text_can_be_spotted(models, text):
    (spots,) = models.spotter.spot([text])
    assert all(0 <= spot.value[0] < spot.value[1] <= len(text) for spot in spots)


def test_there_is_no_spotter_without_the_default_embedder():
    assert Models.load(cache_dir(), {"embedder": "none"}).spotter is None


def test_every_example_is_well_formed():
    examples = [parse(line) for path in EXAMPLES for line in path.read_text("utf-8").splitlines() if line]
    assert len(examples) > 10_000
