"""Takes "Sorry, I meant…" to correct what was said before."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from memcli.extract.measures import find_measures
from memcli.extract.phrases import Phrase, name_runs
from memcli.extract.proposal import Proposal
from memcli.extract.reading import Sentence
from memcli.records import Claim

_CORRECTING = re.compile(
    r"\b(?:i meant\b(?! to (?!say|write|type))|correction\b|typo\b|scratch that|make that\b"
    r"|my mistake|i misspoke|i mistyped|i was wrong|i got that wrong|should have said|i should say)"
    r"|^\W*(?:(?:oh|ah|no|wait)\W+)*(?:sorry|oops|whoops|my bad|wait|actually no)\b"
    r".{0,80}\b(?:not|i mean|actually)\b"
    r"|^\*\S+$",
    re.IGNORECASE,
)
_NAMES = frozenset({"person", "place", "organisation", "project", "thing", "name"})
_REACH = 12


def is_correction(sentence: Sentence) -> bool:
    return bool(_CORRECTING.search(sentence.text))


def corrected(sentence: Sentence, earlier: Sequence[Claim]) -> Proposal | None:
    """For a fragment such as "sorry, Leeds, not York": the latest claim of that kind, with the new value."""
    tokens = sentence.tokens
    split = next((index for index, token in enumerate(tokens) if token.word == "not"), len(tokens))
    wrong = {token.word for token in tokens[split + 1 : split + 5] if token.tag not in (".", "DT", "IN")}
    values = [(measure.phrase, measure.type) for measure in find_measures(tokens[:split])]
    values += [(Phrase.of(tokens[start:end]), "name") for start, end in name_runs(tokens[:split])]
    if dated := Phrase.of(token for token in tokens[:split] if token.date):
        values += [(dated, "weekday"), (dated, "date")]
    recent = [claim for claim in reversed(earlier[-_REACH:]) if claim.kind != "event"]
    named = [claim for claim in recent if wrong & set(claim.value.lower().split())]
    for claim in named or recent:
        for value, value_type in values:
            if _is_alike(value_type, claim.value_type) and value.text.lower() != claim.value.lower():
                return Proposal(
                    sentence.turn.id,
                    sentence.text,
                    claim.subject,
                    claim.attribute,
                    value.text,
                    claim.kind,
                    effect="corrects",
                    previous=claim.value,
                    value_type=claim.value_type,
                    start=sentence.start,
                )
    return None


def as_correction(proposal: Proposal) -> Proposal:
    correctable = proposal.kind == "state" and proposal.effect in ("holds", "begins")
    return replace(proposal, effect="corrects") if correctable else proposal


def _is_alike(new: str, old: str) -> bool:
    if new == "name":
        return old in _NAMES
    return new == old or (
        new == "number" and old in ("count", "quantity", "money", "age", "duration", "percent")
    )
