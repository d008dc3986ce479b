"""Works out what a question asks: its kind, whom and what it is about, and the period that it means."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memcli.dates import DatePhrase, describe_period, find_dates
from memcli.extract.tokens import Token
from memcli.graph import Entity, Graph
from memcli.recall.kinds import (
    AUXILIARY,
    UNIT,
    Expected,
    Kind,
    Moment,
    Trait,
    expected_of,
    kind_of,
    moment_of,
    traits_of,
)
from memcli.recall.parts import core_of, parts_of, tidy, topic_of, without_attribution
from memcli.recall.speakers import owner_called, speakers_in
from memcli.recall.words import Word, sought_phrase, tag_question, words_of
from memcli.records import OWNER, Period
from memcli.sentences import sentences
from memcli.terms import terms

_BEFORE_A_DATE = re.compile(
    r"(?:\b(?:back in|as of|in|on|during|over|by|for|from|of|within|around) )?(?:the )?(?:month of )?$"
)
_ADVISING = frozenset(
    "recommend recommended suggest suggested advice advise advised suggestions tips ideas give gave".split()
)
_OF_CHANGE = re.compile(r"\b(?:chang(?:ed|es)|new|news|different|updates?|developments)\b", re.IGNORECASE)
_NEEDS_PARTS: tuple[Kind, ...] = ("order", "span", "choice")

ABOUT_CHANGE = (
    "change new news different differ update development happening going catch bring speed fill miss "
    "life main big biggest major important situation circumstances show summarise summarize give know"
)
"""Words that ask after change without saying of what."""


@dataclass(frozen=True, slots=True)
class Plan:
    question: str
    topic: str
    """What is searched for."""
    core: str
    """The question alone, without its preamble and its dates, which evidence seldom repeats."""
    kind: Kind
    expects: Expected
    moment: Moment
    subject: str | None
    """The speaker whose words should hold the answer: `USER` for the owner, or a name."""
    names: frozenset[str]
    """The words, in lower case, that name speakers."""
    words: tuple[Word, ...]
    sought: str
    """The sort of thing that is asked for or counted: "video games"."""
    parts: tuple[str, ...] = ()
    """The events or things that are compared or added up."""
    period: Period | None = None
    unit: str | None = None
    """The unit of time in which the answer is wanted."""
    entities: tuple[Entity, ...] = ()
    spaces: tuple[str, ...] = ()
    owner_called: str = ""
    """What the question calls the owner, unless that is "I"."""

    traits: frozenset[Trait] = frozenset()

    @property
    def looks_ahead(self) -> bool:
        """Whether it asks about plans and wishes, so that they count as evidence."""
        return "looks ahead" in self.traits

    @property
    def asks_of_the_past(self) -> bool:
        return self.moment == "then" or "perfect" in self.traits

    @property
    def is_about_oneself(self) -> bool:
        """Whether the speaker is what it asks about: "where do I work", but not "where does my son work"."""
        selves = "|".join(map(re.escape, ["i", *self.names]))
        is_the_subject = re.search(rf"(?i)\b{AUXILIARY} (?:{selves})\b(?!')", self.core)
        return bool(is_the_subject) and self.expects != "person"

    @property
    def asks_for_own(self) -> bool:
        """For "what are my cats called?", whose items are each named in a sentence of their own."""
        owned = rf"(?i)(?:\bmy|\bour|'s) {re.escape(self.sought)}(?: called| named|' names)?\W*$"
        return bool(self.sought and re.search(owned, self.core))

    def about(self, part: str) -> Plan:
        """The plan for looking up one of its parts."""
        return replace(self, topic=part, core=part, words=words_of(part, self.names), parts=())

    def describe(self) -> list[str]:
        lines = {
            "kind": f"{self.kind} (expects: {self.expects}; moment: {self.moment})",
            "speaker": self.subject,
            "words": ", ".join(f"{word.text} ({word.part})" for word in self.words),
            "parts": " | ".join(self.parts),
            "period": self.period and describe_period(self.period),
            "entities": ", ".join(entity.name for entity in self.entities),
            "spaces": ", ".join(self.spaces),
        }
        return [f"{name}: {value}" for name, value in lines.items() if value]


def make_plan(
    question: str,
    today: dt.date,
    *,
    owner: str | None = None,
    speakers: Sequence[str] = (),
    graph: Graph | None = None,
) -> Plan:
    question = tidy(question)
    core = core_of(question)
    kind = kind_of(question, core)
    parts = parts_of(core, kind)
    if len(parts) < 2:
        kind, parts = "fact" if kind in _NEEDS_PARTS else kind, ()
    tokens = tag_question(core)
    sought = sought_phrase(tokens)
    if kind == "reply":
        core = without_attribution(core)
    elif not parts:
        core = _without_dates(core, today)
    subject, names = speakers_in(question, owner, speakers)
    phrases = [] if kind in ("span", "reply") else find_dates(question, today, tense="past")
    unit = re.search(rf"\b(?:how many|in) ({UNIT})\b", question.lower())
    plan = Plan(
        question=question,
        topic=topic_of(question),
        core=core,
        kind=kind,
        expects=expected_of(core),
        moment=moment_of(core) or ("then" if any(token.tag == "VBD" for token in tokens[:3]) else "now"),
        subject=subject,
        names=names,
        words=_words_in(question, core, kind, names, today),
        sought=" ".join(token.text for token in sought),
        parts=parts,
        period=_period_of(question, phrases, kind),
        unit=unit[1].removesuffix("s") if unit else None,
        entities=_entities_in(question, graph),
        spaces=_spaces_in(question, graph),
        owner_called=owner_called(question, owner),
        traits=traits_of(core) | (traits_of(question) & {"looks ahead"}),
    )
    kind = _refined_kind(plan, sought)
    return replace(plan, kind=kind, period=_period_of(question, phrases, kind))


def plain_plan(plan: Plan) -> Plan:
    """What is left of `plan` with no planning, for measuring what planning is worth."""
    question = plan.question
    return Plan(question, question, question, "fact", "thing", "then", None, plan.names, plan.words, "")


def _refined_kind(plan: Plan, sought: Sequence[Token]) -> Kind:
    """The kinds that take more than a pattern to tell."""
    if "who is" in plan.traits and not plan.period and _is_a_name(plan):
        return "briefing"
    if plan.kind in ("fact", "list", "yes-no", "briefing") and _asks_only_after_change(plan):
        return "changes"
    if _asks_after_an_area(plan):
        return "changes"
    if plan.kind != "fact":
        return plan.kind
    if plan.period and "what happened" in plan.traits:
        return "diary"
    is_plural = sought and sought[-1].tag in ("NNS", "VBZ")
    return "list" if is_plural and plan.expects in ("thing", "place", "name") else "fact"


def _is_a_name(plan: Plan) -> bool:
    """Whether all that it asks about is one: "who is Ann?", but not "who is team lead?"."""
    known = frozenset(terms(" ".join(entity.name for entity in plan.entities)))
    names = [word for word in plan.words if word.part == "name" or known.issuperset(word.terms)]
    return len(names) == len(plan.words) or (len(plan.words) == 1 and not plan.entities)


def _asks_only_after_change(plan: Plan) -> bool:
    """Whatever its wording, if it speaks of change and of nothing else but a name or an area of life."""
    is_all = _speaks_only_of(plan, [*plan.spaces, *(entity.name for entity in plan.entities)])
    return is_all and plan.expects in ("thing", "manner") and bool(_OF_CHANGE.search(plan.core))


def _asks_after_an_area(plan: Plan) -> bool:
    """As "how has my health been?" does."""
    is_all = _speaks_only_of(plan, plan.spaces)
    asks_the_way = re.search(r"(?i)\bhow (?:do|can|should) (?:i|we)\b", plan.core)
    return bool(plan.spaces) and is_all and plan.expects == "manner" and not asks_the_way


def _speaks_only_of(plan: Plan, names: Sequence[str]) -> bool:
    """Whether each of its words is about change or is part of one of the names."""
    understood = frozenset(terms(" ".join([ABOUT_CHANGE, *names])))
    return all(understood.issuperset(word.terms) for word in plan.words)


def _words_in(
    question: str, core: str, kind: Kind, names: frozenset[str], today: dt.date
) -> tuple[Word, ...]:
    """A bare "what was it?" leans on the sentences before it, as a request for advice does."""
    ignored = names | _ADVISING if kind in ("reply", "advice") else names
    words = words_of(_without_dates(core, today), ignored)
    if kind == "advice" or (len(words) < 2 and len(sentences(question)) > 1):
        return words_of(_without_dates(topic_of(question), today), ignored)
    return words


def _without_dates(text: str, today: dt.date) -> str:
    for phrase in reversed(find_dates(text, today, tense="past")):
        text = _BEFORE_A_DATE.sub("", text[: phrase.start]).rstrip() + text[phrase.end :]
    return text.strip(" ,")


def _period_of(question: str, phrases: Sequence[DatePhrase], kind: Kind) -> Period | None:
    """All that the phrases cover together."""
    periods = [phrase.period if kind == "changes" else phrase.window for phrase in phrases]
    if len(periods) == 1 and re.search(r"(?i)\bsince\b", question[: phrases[0].start]):
        return Period(periods[0].start, None)
    if len(periods) < 2:
        return periods[0] if periods else None
    starts, ends = [p.start for p in periods if p.start], [p.end for p in periods if p.end]
    return Period(min(starts, default=None), max(ends, default=None))


def _entities_in(question: str, graph: Graph | None) -> tuple[Entity, ...]:
    return tuple(entity for entity in graph.entities_in(question) if entity.key != OWNER) if graph else ()


def _spaces_in(question: str, graph: Graph | None) -> tuple[str, ...]:
    """Those that it names as an area ("at work", "my health"), not as a verb ("do I work")."""
    spaces = (space.name for space in graph.spaces()) if graph else ()
    area = r"\b(?:at|in|with|my|our|the|about|on|for|to) {}\b"
    return tuple(name for name in spaces if re.search(area.format(re.escape(name)), question, re.IGNORECASE))
