"""Relations that a sentence implies in words that no rule knows, found by its likeness to examples."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.phrases import Phrase, name_runs, spell
from memcli.extract.rules.statement import Proposals, Statement
from memcli.extract.tokens import Token
from memcli.records import Effect

# For each kind of hint: its relation, and the words that may stand before the name.
_HINTS = {
    "home": (relations.LIVES_IN, word_set("in to of is call made")),
    "job": (relations.WORKS_AT, word_set("at with to")),
    "ex-job": (relations.WORKS_AT, word_set("at with")),
    "car": (relations.DRIVES, word_set("a an the my our new")),
}
_PAUSES = word_set(", ; : - ! . ...")


def hinted(s: Statement) -> Proposals:
    """For a clause in which the other rules found no state."""
    clause = s.clause
    of_stranger = (
        s.subject.kind == "named" if s.subject else clause.subject.first in ("he", "she", "they", "you")
    )
    if of_stranger or clause.negated or clause.phases or s.sense == "stop" or s.is_ahead:
        return
    subject = s.subject.name if s.subject and s.subject.is_person else s.speaker
    tokens = sorted(set(clause.tokens), key=lambda token: token.start)
    for start, end in name_runs(tokens):
        possible = {hint for hint, (_, words) in _HINTS.items() if start and tokens[start - 1].word in words}
        hint = s.senses.hint(_with_placeholder(tokens[:start], tokens[end:])) if possible else None
        name = Phrase.of(tokens[start:end])
        if s.verb == "go" and start and tokens[start - 1].word == "to" and tokens[start - 2] is clause.main:
            continue  # A trip, unless it says more than "I went to X".
        if hint in possible and _may_be(s, name, hint):
            effect: Effect = "ends" if hint == "ex-job" else "begins" if clause.tense == "past" else "holds"
            yield s.propose(_HINTS[hint][0], name, subject=subject, effect=effect)
            return


def _with_placeholder(before: Sequence[Token], after: Sequence[Token]) -> str:
    """The words between the pauses around a name, without dates, and with an X for the name."""

    def up_to_pause(tokens: Sequence[Token]) -> list[Token]:
        return [token for token in takewhile(lambda t: t.word not in _PAUSES, tokens) if not token.date]

    return f"{spell(up_to_pause(before[::-1])[::-1])} X {spell(up_to_pause(after))}".strip()


def _may_be(s: Statement, name: Phrase, hint: str) -> bool:
    if hint == "car":
        return s.senses.could_be(name, "vehicle")
    sense = s.noun_sense(name)
    return sense in ("", "place", "dwelling") if hint == "home" else sense not in ("place", "given-name")
