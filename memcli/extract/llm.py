"""A language model proposes facts; code decides which of them a sentence really states."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memcli.extract import verify
from memcli.extract.llm_grammar import Row, restated
from memcli.extract.llm_prompt import FIELDS, KINDS, LONGEST_REPLY, MOST_FACTS, SCHEMA, messages_for
from memcli.extract.reading import Sentence, read
from memcli.extract.relations import RELATIONS
from memcli.models.language_model import BadReplyError, ChatModel
from memcli.records import OWNER, Claim, Conversation, Extraction, Mention, Turn
from memcli.terms import FUNCTION_WORDS, terms

_FIGURES = ("money", "count", "quantity", "frequency", "percent", "weekday", "time", "date")
_NAMING = re.compile(
    r"[\s,(\"“'‘]*(?:(?:who|which|whom) )?(?:(?:is|are|we|i|everyone|also|better|now) ){0,3}"
    r"(?:known as|called|calls? (?:him|her|them|it)|nicknamed|goes by|aka|a\.k\.a\.)[\s\"“'‘]*|\s*\([\"“'‘]?",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Findings:
    """What passed the checks, out of one sentence."""

    claims: list[Claim] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    rejected: int = 0


def read_sentence(
    model: ChatModel, conversation: Conversation, turn: Turn, start: int, end: int, *, learned: dt.datetime
) -> Findings:
    """One call to the model. Raises `ModelError` if there is no usable reply."""
    reply = model.fill(messages_for(conversation, turn, start, end), LONGEST_REPLY, SCHEMA)
    sentence, findings = _parsed(conversation, turn, start, end), Findings()
    for row in _rows(reply, model.name):
        proposal = restated(row, sentence, model.label) if sentence and row.kind in KINDS else None
        if row.kind == "alias" and _is_alias(row, turn.text[start:end]):
            findings.mentions.append(Mention(row.subject, None, (turn.id,), 0, (row.value,), model.label))
        elif proposal and isinstance(claim := verify(proposal, conversation, learned=learned), Claim):
            findings.claims.append(_settled(claim))
        else:
            findings.rejected += 1
    return findings


def merged(extraction: Extraction, findings: Iterable[Findings]) -> Extraction:
    """`extraction` with whatever is new in `findings`."""
    claims, mentions = list(extraction.claims), list(extraction.mentions)
    for found in findings:
        for claim in found.claims:
            if not _is_known(claim, claims):
                claims.append(claim)
        for mention in found.mentions:
            names = {mention.name, *mention.aliases}
            if not any(names <= {known.name, *known.aliases} for known in mentions):
                mentions.append(mention)
    return replace(extraction, claims=tuple(claims), mentions=tuple(mentions))


def _is_known(claim: Claim, known: Sequence[Claim]) -> bool:
    """Whether it repeats a claim, or is a second reading of words that one already accounts for."""
    value = _content(claim.value)
    for other in known:
        if other.id == claim.id:
            return True
        if (other.turn, other.start) == (claim.turn, claim.start):
            same_slot = (other.subject, other.attribute) == (claim.subject, claim.attribute)
            if value & _content(f"{other.value} {other.previous or ''}") or (
                same_slot and other.kind == "state"
            ):
                return True
            if other.subject != OWNER and value <= _content(f"{other.subject} {other.attribute}"):
                return True
        elif _gist(other) == _gist(claim):
            return True
    return False


def _rows(reply: Any, model: str) -> list[Row]:
    facts = reply.get("facts") if isinstance(reply, dict) else None
    if not isinstance(facts, list) or not all(
        isinstance(fact, dict) and all(isinstance(fact.get(name), str) for name in FIELDS) for fact in facts
    ):
        raise BadReplyError(f"The reply of {model} was not in the form that was asked for.")
    rows = (Row(*(" ".join(fact[name].split()) for name in FIELDS)) for fact in facts)
    return list(dict.fromkeys(rows))[:MOST_FACTS]


def _settled(claim: Claim) -> Claim:
    """A state replaces the value before it, so an open verb counts as one only when its value is a figure."""
    is_figure = claim.kind == "set" and claim.attribute not in RELATIONS and claim.value_type in _FIGURES
    return replace(claim, kind="state") if is_figure else claim


def _parsed(conversation: Conversation, turn: Turn, start: int, end: int) -> Sentence | None:
    """The sentence on its own; the verifier is the one that judges it in its context."""
    alone = replace(conversation, turns=[replace(turn, text=turn.text[start:end])])
    sentence = next(iter(read(alone)), None)
    return (
        replace(sentence, turn=turn, start=start + sentence.start, end=start + sentence.end)
        if sentence
        else None
    )


def _is_alias(row: Row, sentence: str) -> bool:
    """Both are names, and nothing but words of naming stands between them."""
    if not (row.subject[:1].isupper() and row.value[:1].isupper()) or row.subject == "I":
        return False
    for first, second in ((row.subject, row.value), (row.value, row.subject)):
        both = re.search(rf"(?<!\w){re.escape(first)}(?!\w)(.+?)(?<!\w){re.escape(second)}(?!\w)", sentence)
        if both and _NAMING.fullmatch(both[1]):
            return True
    return False


def _content(text: str) -> frozenset[str]:
    words = (word for word in text.split() if word.lower().strip(".,") not in FUNCTION_WORDS)
    return frozenset(terms(" ".join(words)))


def _gist(claim: Claim) -> tuple[object, ...]:
    return claim.subject.casefold(), claim.attribute, _content(claim.value), claim.effect, claim.when
