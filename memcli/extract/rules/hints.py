"""Relations that a sentence implies in words that no rule knows, found by its likeness to examples."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.people import People, name_runs
from memcli.extract.phrases import Phrase, spell
from memcli.extract.reading import Sentence
from memcli.extract.rules.statement import Proposals, Statement
from memcli.extract.senses import Senses
from memcli.extract.tokens import Token
from memcli.records import Effect

_RELATIONS = {
    "home": relations.LIVES_IN,
    "job": relations.WORKS_AT,
    "ex-job": relations.WORKS_AT,
    "car": relations.DRIVES,
}
_BEFORE_NAME = {
    "home": word_set("in to of is call made"),
    "job": word_set("at with to"),
    "ex-job": word_set("at with"),
    "car": word_set("a an the my our new"),
}
_PAUSES = word_set(", ; : - ! ...")


def hinted(s: Statement) -> Proposals:
    """For a clause that the rules found no state in."""
    if (
        s.clause.negated
        or s.clause.phases
        or s.is_ahead
        or s.sense == "stop"
        or (s.subject and s.subject.kind == "named")
    ):
        return
    if not s.subject and s.clause.subject.first in ("he", "she", "they", "you"):
        return
    subject = s.subject if s.subject and s.subject.is_person else s.people.speaker
    tokens = sorted(set(s.clause.tokens), key=lambda token: token.start)
    for start, end in name_runs(tokens):
        before = tokens[start - 1].word if start else ""
        name = Phrase.of(tokens[start:end])
        if (
            not any(before in words for words in _BEFORE_NAME.values())
            or name.tokens[0] in s.clause.subject.tokens[:1]
        ):
            continue
        hint = s.senses.hint(
            f"{spell(_since_pause(tokens[:start]))} X {spell(_until_pause(tokens[end:]))}".strip()
        )
        if hint in _RELATIONS and before in _BEFORE_NAME[hint] and _may_be(s, name, hint):
            effect: Effect = "ends" if hint == "ex-job" else "begins" if s.clause.tense == "past" else "holds"
            yield s.propose(_RELATIONS[hint], name, subject=subject.name, effect=effect)
            return


def hinted_by_fragment(sentence: Sentence, people: People, senses: Senses) -> Proposals:
    """The same for words without a verb: "First week at Acme done"."""
    if (
        not sentence.clauses
        and "?" not in sentence.words
        and not {"if", "not", "no", "maybe"} & sentence.words
    ):
        yield from hinted(Statement.of_fragment(sentence, sentence.tokens, people, senses))


def _may_be(s: Statement, name: Phrase, hint: str) -> bool:
    if hint == "car":
        return s.senses.could_be(name, "vehicle")
    sense = s.noun_sense(name)
    return sense in ("", "place", "dwelling") if hint == "home" else sense not in ("place", "given-name")


def _since_pause(tokens: Sequence[Token]) -> Sequence[Token]:
    pauses = [index for index, token in enumerate(tokens) if token.word in _PAUSES]
    return [token for token in tokens[pauses[-1] + 1 if pauses else 0 :] if not token.date]


def _until_pause(tokens: Sequence[Token]) -> Sequence[Token]:
    end = next((index for index, token in enumerate(tokens) if token.word in _PAUSES), len(tokens))
    return [token for token in tokens[:end] if not token.date and token.word != "."]
