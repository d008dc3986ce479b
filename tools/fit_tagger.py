"""Fits the extractor's part-of-speech tagger to the labels that spaCy gives to any English text.

    python -m tools.fit_tagger SENTENCES.txt

The file holds one sentence a line; about a million words are enough. This script alone needs spaCy
and its model en_core_web_sm (both MIT). It writes `tagger.npz`, `verbs.txt` and `words.txt` in
memcli/extract/data.

The shipped files were fitted on 1.25 million words of sentences sampled from the histories of LongMemEval-S
(Wu et al., 2025; MIT): half from users' turns, and half from the assistant's replies in the sessions that it
took from ShareGPT and UltraChat. No other text was used, and no questions, answers or labels. The files hold
hashed weights and lists of single words, none of the text.
"""

from __future__ import annotations

import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from memcli.extract import tagger
from memcli.extract.tokens import Token, tokenize

DATA = Path(tagger.__file__).parent / "data"
COARSE = {
    "NNPS": "NNP",
    "JJR": "JJ",
    "JJS": "JJ",
    "RBR": "RB",
    "RBS": "RB",
    "PDT": "DT",
    "AFX": "JJ",
    "WDT": "W",
    "WP": "W",
    "WP$": "W",
    "WRB": "W",
    "FW": "NN",
    "ADD": "NN",
    "LS": "CD",
}
ENTITIES = {"PERSON": "person", "GPE": "place", "LOC": "place", "FAC": "place", "ORG": "organisation"}
HELD_OUT = 2000


def label(lines: list[str]) -> tuple[list[list[Token]], Counter[str]]:
    """The sentences as spaCy tags them, and how often it saw each verb."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "senter"])
    sentences = [tokens for tokens in map(tokenize, lines) if tokens]
    docs = (Doc(nlp.vocab, [token.text.replace("’", "'") for token in tokens]) for tokens in sentences)
    verbs: Counter[str] = Counter()
    for tokens, doc in zip(sentences, nlp.pipe(docs, batch_size=256), strict=True):
        for token, theirs in zip(tokens, doc, strict=True):
            tag = COARSE.get(theirs.tag_, theirs.tag_)
            token.tag = tag if tag in tagger.TAGS else "NN" if token.text.isalpha() else "."
            if token.text.lstrip("$£€¥₹")[:1].isdigit() and token.tag != "JJ":
                token.tag = "CD"
            token.entity = ENTITIES.get(theirs.ent_type_) if token.tag == "NNP" else None
            if token.tag.startswith("VB") and theirs.lemma_.isalpha() and theirs.lemma_.isascii():
                verbs[theirs.lemma_.lower()] += 1
    return sentences, verbs


def common_words(lines: list[str]) -> list[str]:
    """The words that are mostly written without a capital, by writers who do use capitals."""
    counts = Counter(token.text for line in lines if line[:1].isupper() for token in tokenize(line)[1:])
    return sorted(
        word
        for word, count in counts.items()
        if word.isalpha() and word.islower() and count > 1 and count * 2 > counts[word.capitalize()]
    )


def hurried(tokens: list[Token], chance: random.Random) -> list[Token]:
    """The sentence as it might be typed in haste: no capitals, no "I", no full stop, unheard-of names."""
    if tokens[0].word == "i" and len(tokens) > 3 and chance.random() < 0.25:
        tokens = tokens[2 if tokens[1].word in ("am", "have") else 1 :]
        tokens[0] = replace(tokens[0], text=tokens[0].text.capitalize())
    tokens = [invented(token, chance) if token.tag == "NNP" else token for token in tokens]
    if chance.random() < 0.3:
        tokens = [replace(token, text=token.text.lower()) for token in tokens]
        if len(tokens) > 1 and tokens[-1].tag == "." and chance.random() < 0.6:
            tokens.pop()
    return tokens


def invented(token: Token, chance: random.Random) -> Token:
    if len(token.text) < 4 or chance.random() > 0.2:
        return token
    text = token.text[0] + "".join(chance.choices("aeioulnrstkdm", k=3)) + token.text[-2:]
    return replace(token, text=text, word=text.lower())


def labels_of(sentences: list[list[Token]]) -> np.ndarray:
    return np.array(
        [
            tagger.NAME_TYPES.index(token.entity) if token.tag == "NNP" else tagger.TAGS.index(token.tag)
            for sentence in sentences
            for token in sentence
        ]
    )


def fit(features: np.ndarray, labels: np.ndarray, epochs: int) -> np.ndarray:
    """Softmax regression by AdaGrad. Hiding features at random teaches it to cope with unknown words."""
    chance = np.random.default_rng(0)
    weights = np.zeros((tagger.BUCKETS, len(tagger.TAGS)), np.float32)
    squares = np.full(tagger.BUCKETS, 1.0, np.float32)
    for _ in range(epochs):
        for batch in np.array_split(chance.permutation(len(labels)), len(labels) // 1024):
            shown = chance.random(features[batch].shape) > 0.1
            scores = (weights[features[batch]] * shown[:, :, None]).sum(axis=1)
            error = np.exp(scores - scores.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(len(batch)), labels[batch]] -= 1
            touched, places = np.unique(features[batch][shown], return_inverse=True)
            errors = error[np.nonzero(shown)[0]]
            gradient = np.stack([np.bincount(places, column) for column in errors.T], axis=1)
            squares[touched] += (gradient**2).sum(axis=1)
            weights[touched] -= 0.7 * gradient / np.sqrt(squares[touched])[:, None]
    return np.clip(np.round(weights / tagger.WEIGHT_STEP), -127, 127).astype(np.int8)


def predict(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    parts = np.array_split(features, len(features) // 20_000 + 1)
    return np.concatenate([tagger.choose(weights[part].sum(axis=1) * tagger.WEIGHT_STEP) for part in parts])


def main(path: str) -> None:
    chance = random.Random(0)
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    chance.shuffle(lines)
    sentences, verbs = label(lines)
    known = sorted(verb for verb, count in verbs.items() if count > 1 and len(verb) > 1)
    (DATA / "verbs.txt").write_text("\n".join(known) + "\n", encoding="utf-8")
    (DATA / "words.txt").write_text("\n".join(common_words(lines)) + "\n", encoding="utf-8")

    training = [hurried(tokens, chance) for tokens in sentences[HELD_OUT:]]
    labels = labels_of(training)
    table, rows = tagger.properties(training)
    passes = []
    for number in range(len(tagger.PASSES)):
        features = tagger.features(table, rows, number)
        passes.append(fit(features, labels, epochs=2 + number))
        tagger.remember_tags(table, rows, predict(passes[-1], features))
    np.savez_compressed(DATA / "tagger.npz", weights=np.stack(passes))

    theirs = [token.tag for sentence in sentences[:HELD_OUT] for token in sentence]
    ours = [token.tag for sentence in tagger.tagged(lines[:HELD_OUT]) for token in sentence]
    agreed = sum(a == b for a, b in zip(ours, theirs, strict=True)) / len(ours)
    print(f"{len(labels):,} words; agrees with spaCy on {agreed:.1%} of held-out words")


if __name__ == "__main__":
    main(sys.argv[1])
