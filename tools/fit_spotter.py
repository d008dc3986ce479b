"""Fits the spotter to the labelled sentences of tools/examples, and writes it to memcli/models/data.

    python -m tools.fit_spotter [--epochs N] [--into FOLDER]

It needs torch. One sentence in 25 is held out, and the figures on those are printed.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnx import TensorProto, helper
from torch import nn
from torch.nn import functional

from memcli.cache import cache_dir
from memcli.extract.english import is_common_word
from memcli.models import Models
from memcli.models.convert import GraphBuilder, plain_weights
from memcli.models.embedder import Embedder
from memcli.models.encoder import in_parallel
from memcli.models.spotter import (
    DATA,
    POINTER_WIDTH,
    POINTERS,
    REACH,
    SHAPES,
    SLOTS,
    STATUSES,
    WIDTHS,
    Spotter,
    Words,
    read_words,
)
from memcli.models.store import DEFAULTS
from tools.labelled import Example, Label, Span, is_held_out, read_all

LAYERS, HEADS, WIDTH, BATCH = 3, 12, 384, 24
LINEARS = {
    **{f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")},
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (WIDTH, 4 * WIDTH),
    "output.dense": (4 * WIDTH, WIDTH),
}
JOINTS = (", and ", " and ", ", but ", " but ", ", ", "; ", " - ", ", plus ", ", and also ")
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.ModuleList(
            [*(nn.Linear(*shape) for shape in LINEARS.values()), *(nn.LayerNorm(WIDTH, 1e-12) for _ in NORMS)]
        )

    def tensors(self) -> dict[str, torch.Tensor]:
        named = zip((*LINEARS, *NORMS), self.parts, strict=True)
        return {f"{name}.{kind}": tensor for name, part in named for kind, tensor in part.named_parameters()}

    def forward(self, states: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        query, key, value, mix, widen, narrow, first_norm, second_norm = self.parts
        heads = (part(states).unflatten(2, (HEADS, -1)).transpose(1, 2) for part in (query, key, value))
        attended = functional.scaled_dot_product_attention(*heads, real[:, None, None])
        states = first_norm(states + dropped(mix(attended.transpose(1, 2).flatten(2))))
        return second_norm(states + dropped(narrow(functional.gelu(widen(states)))))


def dropped(states: torch.Tensor) -> torch.Tensor:
    """Dropout with one mask a sentence, which costs far less than one a token."""
    return states * functional.dropout(torch.ones_like(states[:, :1]), 0.1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, sum(WIDTHS))
        self.shapes = nn.Parameter(torch.zeros(SHAPES, WIDTH))
        self.nearness = nn.Parameter(torch.zeros(2 * REACH + 2, POINTERS))
        pretrained = plain_weights(Path(hf_hub_download(DEFAULTS["embedder"], "model.safetensors")))
        for number, layer in enumerate(self.layers, LAYERS):
            for name, tensor in layer.tensors().items():
                tensor.data = torch.tensor(pretrained[f"encoder.layer.{number}.{name}"])

    def loss(self, batch: list[tuple[Words, Example]]) -> torch.Tensor:
        def padded(rows: list) -> torch.Tensor:
            return nn.utils.rnn.pad_sequence([torch.as_tensor(row) for row in rows], batch_first=True)

        real = padded([np.ones(len(words.states), bool) for words, _ in batch])
        cased = torch.rand(len(batch), 1) > 0.2
        states = dropped(padded([words.states for words, _ in batch]))
        states = states + self.shapes[padded([words.shapes for words, _ in batch]) * cased]
        for layer in self.layers:
            states = layer(states, real)
        tokens = padded([words.tokens for words, _ in batch])
        is_word = padded([np.ones(len(words.tokens), bool) for words, _ in batch])
        scores = self.head(states[torch.arange(len(batch))[:, None], tokens])
        opens, slots, statuses, queries, keys = scores.split(WIDTHS, dim=2)
        facts = [(row, *targets(w, fact)) for row, (w, each) in enumerate(batch) for fact in each.facts]
        rows, starts, slot, status, *pointed = torch.tensor(facts, dtype=torch.long).reshape(-1, 9).T
        opening = torch.zeros(is_word.shape)
        opening[rows, starts] = 1
        total = 2 * functional.binary_cross_entropy_with_logits(
            opens[..., 0][is_word], opening[is_word], reduction="sum"
        )
        for scored, wanted in ((slots, slot), (statuses, status)):
            total += functional.cross_entropy(
                scored[rows, starts], wanted, reduction="sum", label_smoothing=0.03
            )
        places = torch.arange(is_word.shape[1])[None]
        distances = ((places - starts[:, None]).clamp(-REACH, REACH) + REACH + 1) * (places > 0)
        matches = (keys[rows] * queries[rows, starts][:, None]).unflatten(2, (POINTERS, -1)).sum(3)
        matches = matches / POINTER_WIDTH**0.5 + self.nearness[distances]
        matches = matches.masked_fill(~is_word[rows][..., None], -1e4)
        total += 0.5 * functional.cross_entropy(matches, torch.stack(pointed, 1), reduction="sum")
        return total / len(batch)

    def write(self, folder: Path) -> None:
        tensors = {f"qa_outputs.{kind}": tensor for kind, tensor in self.head.named_parameters()}
        for number, layer in enumerate(self.layers):
            tensors |= {f"encoder.layer.{number}.{name}": each for name, each in layer.tensors().items()}
        weights = {name: tensor.detach().numpy() for name, tensor in tensors.items()}
        graph = GraphBuilder(weights, {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS})
        scores = graph.head(graph.stack("states")[-1], "reader", False)
        states = helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, "length", WIDTH])
        folder.mkdir(exist_ok=True)
        (folder / "spotter.onnx").write_bytes(graph.serialise([states], [scores]))
        np.savez(folder / "spotter.npz", shapes=self.shapes.detach(), nearness=self.nearness.detach())


def targets(words: Words, fact: Label) -> tuple[int, ...]:
    def ends(span: Span | None, missing: int = 0) -> tuple[int, int]:
        inside = [
            n for n, (start, end) in enumerate(words.spans) if span and start < span[1] and span[0] < end
        ]
        return (inside[0], inside[-1]) if inside else (missing, missing)

    first, last = ends(fact.value)
    classes = SLOTS.index(fact.slot), STATUSES.index(fact.status)
    return first, *classes, last, *ends(fact.subject), *ends(fact.label, missing=-100)  # -100 is not scored.


def varied(example: Example, values: dict[tuple[str, str], list[str]], chance: random.Random) -> Example:
    """With other values of the same slots, so that the network learns the words around a value."""
    for number in range(len(example.facts)):
        fact = example.facts[number]
        start, end = fact.value
        spans = [span for each in example.facts for span in (each.subject, each.label, each.value) if span]
        if chance.random() < 0.5 and sum(start < b and a < end for a, b in spans) == 1:
            example = example.with_words(fact.value, chance.choice(values[kind_of(example, fact)]))
    return example


def some_joined(examples: list[Example], chance: random.Random) -> list[Example]:
    """Most examples are short, and in a long sentence the network must learn which clause a fact is from."""
    waiting, shown = chance.sample(examples, len(examples)), []
    while waiting:
        example = waiting.pop()
        if waiting and chance.random() < 0.25 and len(example.text) < 120 and not example.text.endswith("?"):
            other = waiting.pop()
            first = other.text.split()[0]
            if first != "I" and is_common_word(first.lower()):
                other = Example(other.text[0].lower() + other.text[1:], other.facts)
            example = example.followed_by(chance.choice(JOINTS), other)
        shown.append(example)
    return shown


def kind_of(example: Example, fact: Label) -> tuple[str, str]:
    value = example.text[slice(*fact.value)]
    is_name = value.istitle() and not value.rstrip("s").endswith("day") and not any(map(str.isdigit, value))
    return fact.slot, "" if fact.slot != "other" else "name" if is_name else value


def fit(embedder: Embedder, examples: list[Example], epochs: int, folder: Path) -> None:
    chance, network = random.Random(0), Network()
    values = defaultdict(list)
    for example in examples:
        for fact in example.facts:
            values[kind_of(example, fact)].append(example.text[slice(*fact.value)])
    groups = [network.layers.parameters(), network.head.parameters(), [network.shapes, network.nearness]]
    optimiser = torch.optim.AdamW(
        [{"params": list(group)} for group in groups], weight_decay=0.02, fused=True
    )
    rounds = [some_joined([varied(each, values, chance) for each in examples], chance) for _ in range(epochs)]
    steps = sum(-(-len(shown) // BATCH) for shown in rounds)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [4e-4, 2e-3, 1e-2],
        total_steps=steps,
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for epoch, shown in enumerate(rounds, 1):
        pairs = in_parallel(lambda each: (read_words(embedder, each.text), each), shown)
        pairs.sort(key=lambda pair: len(pair[0].states) + chance.uniform(0, 4))
        batches = [pairs[start : start + BATCH] for start in range(0, len(pairs), BATCH)]
        chance.shuffle(batches)
        losses = []
        for batch in batches:
            loss = network.loss(batch)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch}: loss {np.mean(losses):.3f}", flush=True)
        network.write(folder)


def report(spotter: Spotter, examples: list[Example]) -> None:
    """A fact is right if its slot, its status, its subject and at least part of its value are."""

    def meet(one: Span | None, other: Span | None) -> bool:
        return one[0] < other[1] and other[0] < one[1] if one and other else one == other

    counts: Counter[str] = Counter()
    told = {"is": "holds", "new": "holds", "end": "ends"}
    for example, spots in zip(examples, spotter.spot([each.text for each in examples]), strict=True):
        facts = [fact for fact in example.facts if fact.status in told]
        counts["labelled"] += len(facts)
        for spot in (spot for spot in spots if spot.status in told and spot.chance > 0.5):
            counts["spotted"] += 1
            counts["right"] += any(
                (fact.slot, told[fact.status]) == (spot.slot, told[spot.status])
                and meet(fact.value, spot.value)
                and meet(fact.subject, spot.subject)
                for fact in facts
            )
    right = counts["right"]
    print(f"precision {right / counts['spotted']:.1%}, recall {right / counts['labelled']:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--epochs", type=int, default=7, help="0 only scores the fitted one")
    parser.add_argument("--into", type=Path, default=DATA)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    embedder = Models.load(cache_dir()).embedder
    examples = read_all()
    held_out = list(filter(is_held_out, examples))
    if arguments.epochs:
        fit(embedder, [each for each in examples if not is_held_out(each)], arguments.epochs, arguments.into)
    print(f"{len(examples):,} sentences, {len(held_out)} held out")
    report(Spotter(embedder, arguments.into), held_out)


if __name__ == "__main__":
    main()
