"""Fits the spotter's lexicon to the labelled sentences of tools/examples. It needs torch.

python -m tools.fit_lexicon
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch

from memcli.models.lexicon import cues
from memcli.models.spotter import DATA, SLOTS, WORD
from tools.labelled import Example, is_held_out, read_all

STEPS, PENALTY, LEAST_SEEN, DECOYS = 150, 0.5, 3, 1


def samples(example: Example, chance: random.Random) -> Iterator[tuple[set[str], str | None]]:
    """Each value with its slot, and a word that is no value: a name or a number, if there is one."""
    matches = list(WORD.finditer(example.text))
    words = [match.group() for match in matches]
    free = {number for number, word in enumerate(words) if word.isalnum()}
    for fact in example.facts:
        inside = [n for n, each in enumerate(matches) if fact.value[0] <= each.start() < fact.value[1]]
        free -= set(inside)
        yield cues(words, inside[0], inside[-1]), fact.slot
    tempting = [n for n in sorted(free) if not words[n].islower() and words[n] != "I" and n] or sorted(free)
    for number in chance.sample(tempting, min(DECOYS, len(tempting))):
        yield cues(words, number, number), None


def main() -> None:
    chance = random.Random(0)
    shown = [pair for each in read_all() if not is_held_out(each) for pair in samples(each, chance)]
    counts = Counter(cue for found, _ in shown for cue in found)
    rows = {cue: row for row, cue in enumerate(sorted(c for c in counts if counts[c] >= LEAST_SEEN))}
    places = [(n, rows[cue]) for n, (found, _) in enumerate(shown) for cue in found if cue in rows]
    present = torch.sparse_coo_tensor(torch.tensor(places).T, torch.ones(len(places)), check_invariants=True)
    forward, backward = present.coalesce().to_sparse_csr(), present.T.coalesce().to_sparse_csr()
    wanted = torch.tensor([[float(slot == each) for each in SLOTS] for _, slot in shown])
    weights, bias = torch.zeros(len(rows), len(SLOTS)), torch.full((len(SLOTS),), -4.0)
    optimiser = torch.optim.Adam([weights, bias], 0.1)
    for _ in range(STEPS):
        error = (forward @ weights + bias).sigmoid() - wanted
        weights.grad, bias.grad = backward @ error + PENALTY * weights, error.sum(0)
        optimiser.step()
    rounded = (weights * 8).round() / 8  # It compresses to a fifth.
    np.savez_compressed(DATA / "lexicon.npz", cues="\n".join(rows), weights=rounded.half(), bias=bias)
    print(f"{len(rows):,} cues from {len(shown):,} values and decoys")


if __name__ == "__main__":
    main()
