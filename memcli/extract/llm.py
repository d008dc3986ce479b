"""A language model proposes facts; code decides which of them a sentence really states."""

from __future__ import annotations

import datetime as dt
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from memcli.extract import Proposal, verify
from memcli.extract.english import base_form
from memcli.extract.llm_prompt import FIELDS, LONGEST_REPLY, MOST_FACTS, SCHEMA, messages_for
from memcli.extract.relations import RELATIONS, match_relation
from memcli.extract.senses import listed_verb
from memcli.extract.tagger import tagged
from memcli.extract.tokens import tokenize
from memcli.models.language_model import BadReplyError, ChatModel
from memcli.records import OWNER, Claim, ClaimKind, Conversation, Effect, Extraction, Mention, Turn
from memcli.terms import FUNCTION_WORDS, terms

_MEANINGS: dict[str, tuple[ClaimKind, Effect]] = {
    "fact": ("set", "holds"),
    "event": ("event", "holds"),
    "plan": ("plan", "holds"),
    "ended": ("set", "ends"),
    "negated": ("set", "denies"),
}
_FIGURES = ("money", "count", "quantity", "frequency", "percent", "weekday", "time", "date")
_OVER = re.compile(r"\b(?:no longer|any ?more|used to)\b", re.IGNORECASE)
_AHEAD = re.compile(
    r"['’]ll\b|\b(?:will|shall|(?:going|due|about|decided) to|plan\w*|intend\w*)\b", re.IGNORECASE
)
_NAMING = re.compile(
    r"[\s,(\"“'‘]*(?:(?:who|which|whom) )?(?:(?:is|are|we|i|everyone|also|better|now) ){0,3}"
    r"(?:known as|called|calls? (?:him|her|them|it)|nicknamed|goes by|aka|a\.k\.a\.)[\s\"“'‘]*|\s*\([\"“'‘]?",
    re.IGNORECASE,
)


class Row(NamedTuple):
    """One fact as the model wrote it."""

    subject: str
    relation: str
    value: str
    kind: str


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
    sentence, findings = turn.text[start:end], Findings()
    for row in _rows(reply, model.name):
        if row.kind == "alias" and _is_alias(row, sentence):
            mention = Mention(
                row.subject, turns=(turn.id,), count=0, aliases=(row.value,), proposer=model.label
            )
            findings.mentions.append(mention)
            continue
        proposal = Proposal(turn.id, sentence, row.subject, "", row.value, proposer=model.label, start=start)
        if claim := _claim(row, proposal, conversation, learned):
            findings.claims.append(claim)
        else:
            findings.rejected += 1
    return findings


def merged(extraction: Extraction, findings: Iterable[Findings]) -> Extraction:
    """`extraction` with whatever is new in `findings`."""
    claims, mentions = list(extraction.claims), list(extraction.mentions)
    for found in findings:
        for claim in found.claims:
            if not is_known(claim, claims):
                claims.append(claim)
        for mention in found.mentions:
            names = {mention.name, *mention.aliases}
            if not any(names <= {known.name, *known.aliases} for known in mentions):
                mentions.append(mention)
    return replace(extraction, claims=tuple(claims), mentions=tuple(mentions))


def is_known(claim: Claim, known: Sequence[Claim]) -> bool:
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


def _claim(row: Row, proposal: Proposal, conversation: Conversation, learned: dt.datetime) -> Claim | None:
    """`proposal` says where and by whom; `row` says what."""
    relation = row.relation.replace("_", " ").lower()
    kind = _kind_as_said(row.kind, relation, proposal.quote)
    if kind not in _MEANINGS or not _content(row.value) or not _relation_is_said(relation, proposal.quote):
        return None
    proposal = replace(proposal, attribute=relation, kind=_MEANINGS[kind][0], effect=_MEANINGS[kind][1])
    claim = verify(proposal, conversation, learned=learned)
    if not isinstance(claim, Claim):
        return None
    # A state replaces the value before it, so an open relation counts as one only when it has a figure.
    is_figure = claim.kind == "set" and claim.attribute not in RELATIONS and claim.value_type in _FIGURES
    return replace(claim, kind="state") if is_figure else claim


def _kind_as_said(kind: str, relation: str, sentence: str) -> str | None:
    """A wrong kind makes a change that never happened, so the sentence's own words must show it."""
    tokens = tagged([sentence])[0]
    if kind == "ended":
        verbs = [base_form(token.word) for token in tokens]
        phrases = [*verbs, *map(" ".join, itertools.pairwise(verbs))]
        return kind if _OVER.search(sentence) or "stop" in map(listed_verb, phrases) else None
    if kind == "plan":
        return kind if _AHEAD.search(sentence) else None
    verb = base_form(relation.partition(" ")[0])
    past = [token.word for token in tokens if token.tag == "VBD" and base_form(token.word) == verb]
    if kind == "fact" and past:
        return "event" if relation.startswith(past[0]) else None
    return kind


def _relation_is_said(relation: str, sentence: str) -> bool:
    """Stricter than the verifier: every word of the relation, or of another name for it, must be there."""
    common = match_relation(relation)
    said = {base_form(token.word) for token in tokenize(sentence)}
    names = [relation, common.name, *common.synonyms.split(",")] if common else [relation]
    for words in map(str.split, names):
        needed = [word for word in words if word not in FUNCTION_WORDS] or (words[:1] if common else [])
        if needed and said.issuperset(map(base_form, needed)):
            return True
    return False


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
