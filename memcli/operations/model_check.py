"""A short probe of how accurate and how fast a language model is. It reads nothing from the vault."""

from __future__ import annotations

import datetime as dt
import time
from dataclasses import dataclass, field

from memcli.answer.llm import Brief, write_answer
from memcli.answer.llm_checks import UnsupportedError
from memcli.extract.llm import read_sentence
from memcli.models.language_model import BadReplyError, ChatModel
from memcli.operations.pace import Pace
from memcli.records import USER, Claim, Conversation, Hit, Progress, Turn

_DAY = dt.date(2024, 5, 6)
# Each sentence with a word of each true value; "not" goes before a value that it denies.
_STATEMENTS: dict[str, tuple[str, ...]] = {
    "I work at Marlow Freight.": ("marlow",),
    "My sister Ines lives in Porto.": ("porto",),
    "I play the oboe, and I own a kayak.": ("oboe", "kayak"),
    "I ran the Ghent marathon last Sunday.": ("marathon",),
    "I don't drink milk.": ("not milk",),
    "Our mortgage payment is €1,150 a month.": ("1,150",),
    "I wish I had a boat.": (),
    "Should I apply to Kestrel Air?": (),
}
_ALSO_TRUE = ("ines", "sister")
_MEMORIES = (
    "I cycle to the office because the trains keep being cancelled.",
    "My sister Ines lives in Porto.",
    "The boiler was serviced by Hanno.",
)
# Each question with a word of its answer, if it has one.
_QUESTIONS = {"Why do I cycle to the office?": "trains", "Where does my uncle live?": None}


@dataclass(slots=True)
class ModelCheck:
    model: str
    facts: int = sum(map(len, _STATEMENTS.values()))
    found: int = 0
    false: int = 0
    """False facts that passed the verifier."""
    rejected: int = 0
    """Proposals that the verifier stopped."""
    unusable: int = 0
    """Replies that were cut off or malformed."""
    questions: int = len(_QUESTIONS)
    answered: int = 0
    """Answered rightly, or rightly declined."""
    seconds_a_statement: float = 0.0
    seconds_an_answer: float = 0.0
    misses: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        if self.false or self.unusable or self.found < self.facts / 2:
            return "This model will add little. Try a larger one."
        return "This model is fit for use." if self.misses else "This model passed everything."


def check_model(model: ChatModel, pace: Pace, progress: Progress | None) -> ModelCheck:
    check = ModelCheck(model.name)
    total = len(_STATEMENTS) + len(_QUESTIONS)
    show = progress or (lambda *_: None)
    for done, (sentence, values) in enumerate(_STATEMENTS.items()):
        show(f"Checking {model.name}", done, total)
        with pace.timing():
            _read(model, sentence, values, check)
    pace.save()
    began = time.monotonic()
    for done, (question, word) in enumerate(_QUESTIONS.items(), len(_STATEMENTS)):
        show(f"Checking {model.name}", done, total)
        if _answers(model, question, word):
            check.answered += 1
        else:
            check.misses.append(question)
    check.seconds_a_statement = round(pace.seconds, 2)
    check.seconds_an_answer = round((time.monotonic() - began) / len(_QUESTIONS), 2)
    return check


def _read(model: ChatModel, sentence: str, values: tuple[str, ...], check: ModelCheck) -> None:
    turn = Turn(USER, sentence, id="t")
    conversation = Conversation("", "", _DAY, [turn])
    try:
        findings = read_sentence(
            model, conversation, turn, 0, len(sentence), learned=conversation.said_at(turn)
        )
    except BadReplyError:
        check.unusable += 1
        check.misses.append(sentence)
        return
    found = sum(any(_states(claim, value) for claim in findings.claims) for value in values)
    false = sum(not any(_states(claim, value) for value in values + _ALSO_TRUE) for claim in findings.claims)
    check.found += found
    check.false += false
    check.rejected += findings.rejected
    if false or found < len(values):
        check.misses.append(sentence)


def _states(claim: Claim, value: str) -> bool:
    word = value.removeprefix("not ")
    return word in claim.value.lower() and (claim.effect == "denies") == (word != value)


def _answers(model: ChatModel, question: str, word: str | None) -> bool:
    evidence = [Hit("", line, "", USER, _DAY, text) for line, text in enumerate(_MEMORIES)]
    try:
        answer = write_answer(model, Brief(question, _DAY, evidence))
    except (BadReplyError, UnsupportedError):
        return False
    return answer is None if word is None else answer is not None and word in answer.text
