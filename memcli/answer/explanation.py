"""What `--explain` shows: the plan, the evidence with each stage's score, and the computation."""

from __future__ import annotations

from collections.abc import Iterator

from memcli.answer.inquiry import Inquiry
from memcli.answer.wording import one_line

_SHOWN = 12


def explain(inquiry: Inquiry) -> list[str]:
    sections = {
        "Plan": inquiry.plan.describe(),
        "Evidence": list(_evidence(inquiry)),
        "Computation": [*inquiry.steps, *inquiry.computed],
    }
    return [
        line
        for title, lines in sections.items()
        if lines
        for line in (title, *(f"  {one_line(each)}" for each in lines))
    ]


def _evidence(inquiry: Inquiry) -> Iterator[str]:
    for passage in inquiry.retrieved[:_SHOWN]:
        hit = passage.hit
        scores = ", ".join(
            f"{stage} {score:.2f}" for stage, score in passage.evidence.scores.items() if score
        )
        yield f"{hit.score:.2f} {hit.path}:{hit.line} {hit.speaker}: {hit.text[:100]}"
        yield f"↳ {scores}"
