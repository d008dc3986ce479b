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
    ALTOGETHER,
    AUXILIARY,
    CHANGE,
    UNIT,
    Expected,
    Kind,
    Moment,
    expected_of,
    kind_of,
    moment_of,
)
from memcli.recall.parts import core_of, parts_of, tidy, topic_of, without_attribution
from memcli.recall.words import Word, sought_phrase, tag_question, words_of
from memcli.records import OWNER, USER, Period

_FIRST_PERSON = re.compile(r"\b(?:i|me|my|mine|we|our|us|the (?:user|narrator))\b", re.IGNORECASE)
_NAME = r"(?!my |our |the )(?!.*'s )\S+(?: \S+){0,2}?"
_WHO_IS = re.compile(
    rf"who(?:(?:'s|s|(?: exactly)? (?:is|was|are)) {_NAME}| {_NAME} is)(?: again)?\W*$", re.I
)
_BEFORE_A_DATE = re.compile(
    r"(?:\b(?:back in|as of|in|on|during|over|by|for|from|of|within|around) )?(?:the )?(?:month of )?$"
)
_AHEAD = re.compile(
    r"\b(?:plan\w*|going to|will|want\w*|hop(?:e|es|ing)|intend\w*|upcoming|next|due|deadline|goals?|dreams?|wish\w*"
    r"|consider\w*|thinking|need\w*|should|would|offer\w*|suggest\w*|recommend\w*|advi[cs]e\w*)\b",
    re.IGNORECASE,
)
_ACTION = re.compile(r"\bdid (.+?) (?:first|last|earlier|later|more|most)\b")
_OPEN = re.compile(
    r"what (?:(?:advice|tips|\w+s) )?(?:did|have|w(?:as|ere) (?:your|the (?:\w+ )?\w+s\b))", re.IGNORECASE
)
_SHORTEST_NICKNAME = 3
_NEEDS_PARTS: dict[Kind, Kind] = {"order": "fact", "span": "fact", "choice": "fact"}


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

    @property
    def looks_ahead(self) -> bool:
        """Whether it asks about plans and wishes, so that they count as evidence."""
        return bool(_AHEAD.search(self.question))

    @property
    def asks_of_the_past(self) -> bool:
        return self.moment == "then" or bool(
            re.search(r"(?i)\b(?:have|has) \w+ (?:\w+ed|been|\w+[nt])\b", self.core)
        )

    @property
    def is_about_oneself(self) -> bool:
        """Whether the speaker is what it asks about: "where do I work", but not "where does my son work"."""
        selves = "|".join(map(re.escape, ["i", *self.names]))
        return self.expects != "person" and bool(
            re.search(rf"(?i)\b{AUXILIARY} (?:{selves})\b(?!')", self.core)
        )

    @property
    def is_open(self) -> bool:
        """Whether it names nothing that is sought: "what did you suggest", not "which hotel"."""
        return self.expects in ("thing", "manner") and bool(_OPEN.match(self.core))

    @property
    def adds_up(self) -> bool:
        return bool(re.search(rf"\b(?:{ALTOGETHER}|both|across)\b", self.core, re.IGNORECASE))

    @property
    def counts_occasions(self) -> bool:
        """True for visits or weddings, which differ by their dates; false for things that one has."""
        return not re.search(r"(?i)\b(?:different|do|does)\b", self.core)

    @property
    def which(self) -> str:
        """The question that asks for one of the things that this one counts or orders."""
        asks_one = re.sub(r"(?i)\bhow many times\b", "What", self.core)
        return re.sub(
            r"(?i)\bhow many(?: different)?\b|^what (?:is|was) the \w+(?: number)? of(?: the)?",
            "Which",
            asks_one,
        )

    @property
    def measured(self) -> str:
        """For a question about a change: the words that name what changed."""
        named = re.split(rf"(?i)\b(?:{CHANGE}|between|from|when|than)\b", self.core)[0]
        words = words_of(named, self.names) or self.words
        return " ".join(
            word.text for word in words if word.part != "other" and not re.match(CHANGE, word.text)
        )

    def about(self, part: str) -> Plan:
        """The plan for looking up one of its parts."""
        return replace(self, topic=part, core=part, words=words_of(part, self.names), parts=())

    def about_event(self, part: str) -> Plan:
        """The same, with what the part leaves unsaid: the question's verb, or what "it" stands for."""
        plan = self.about(part)
        if re.search(r"\b(?:it|them)\b", part):
            others = " ".join(other for other in self.parts if other != part)
            nouns = [word.text for word in words_of(others, self.names) if word.part != "verb"]
            plan = self.about(re.sub(r"\b(?:it|them)\b", lambda _: " ".join(["the", *nouns]), part, count=1))
        elif action := _ACTION.search(self.core.partition(self.parts[0])[0]):
            plan = replace(plan, topic=f"{action[1]} {part}", core=f"{action[1]} {part}")
        return replace(plan, moment="then")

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
        kind, parts = _NEEDS_PARTS.get(kind, kind), ()
    tokens = tag_question(core)
    sought = sought_phrase(tokens)
    if _WHO_IS.match(core) and not any(token.is_verb and token.word != "is" for token in tokens[2:]):
        kind = "briefing"
    elif kind == "fact" and _asks_for_several(sought) and expected_of(core) in ("thing", "place", "name"):
        kind = "list"
    if kind == "reply":
        core = without_attribution(core)
    phrases = [] if kind in ("span", "reply") else find_dates(question, today, tense="past")
    subject, names = _speakers_in(question, owner, speakers)
    if kind != "reply" and not parts:
        core = _without_dates(core, today)
    topic = topic_of(question)
    leans_on_preamble = kind == "advice" or not words_of(core, names)[1:]
    unit = re.search(rf"\b(?:how many|in) ({UNIT})\b", question.lower())
    return Plan(
        question=question,
        topic=topic,
        core=core,
        kind=kind,
        expects=expected_of(core),
        moment=moment_of(core) or ("then" if any(token.tag == "VBD" for token in tokens[:3]) else "now"),
        subject=subject,
        names=names,
        words=words_of(_without_dates(topic if leans_on_preamble else core, today), names),
        sought=" ".join(token.text for token in sought),
        parts=parts,
        period=_period_of(phrases, kind),
        unit=unit[1].removesuffix("s") if unit else None,
        entities=_entities_in(question, graph),
        spaces=_spaces_in(question, graph),
        owner_called=_owner_called(question, owner),
    )


def plain_plan(plan: Plan) -> Plan:
    """What is left of `plan` with no planning, for measuring what planning is worth."""
    question = plan.question
    return Plan(question, question, question, "fact", "thing", "then", None, plan.names, plan.words, "")


def _asks_for_several(sought: Sequence[Token]) -> bool:
    return bool(sought) and sought[-1].tag in ("NNS", "VBZ")


def _speakers_in(
    question: str, owner: str | None, speakers: Sequence[str]
) -> tuple[str | None, frozenset[str]]:
    """The first speaker that the question names, and every word that names one."""
    own_names = (owner or "").casefold().split()
    subject, names = None, set(own_names)
    for word in re.findall(r"\w+", question):
        speaker = USER if word.casefold() in own_names[:1] else _speaker_called(word, speakers)
        if speaker:
            names |= {word.casefold(), *speaker.casefold().split()}
            subject = subject or speaker
    addressed = _FIRST_PERSON.search(re.sub(r"(?i)\b(?:tell|remind|show|give) me\b", "", question))
    if addressed and (subject is None or addressed.group().lower() in ("i", "my")):
        subject = USER
    return subject, frozenset(names)


def _owner_called(question: str, owner: str | None) -> str:
    names = ["the user", "the narrator", *(owner or "").split()[:1]]
    named = re.search(rf"\b(?:{'|'.join(map(re.escape, names))})\b", question, re.IGNORECASE)
    return named.group() if named else ""


def _speaker_called(word: str, speakers: Sequence[str]) -> str | None:
    """By first name, or by a capitalised short form of it."""
    first_names = {speaker: speaker.casefold().split()[0] for speaker in speakers if speaker.strip()}
    exact = (speaker for speaker, name in first_names.items() if name == word.casefold())
    may_be_short = (
        word.istitle()
        and len(word) >= _SHORTEST_NICKNAME
        and not re.fullmatch("Wh.*|How|Did|Was|Has|Can|Are", word)
    )
    short = (
        speaker for speaker, name in first_names.items() if may_be_short and name.startswith(word.casefold())
    )
    return next(exact, None) or next(short, None)


def _without_dates(text: str, today: dt.date) -> str:
    for phrase in reversed(find_dates(text, today, tense="past")):
        text = _BEFORE_A_DATE.sub("", text[: phrase.start]).rstrip() + text[phrase.end :]
    return text.strip(" ,")


def _period_of(phrases: Sequence[DatePhrase], kind: Kind) -> Period | None:
    """All that the phrases cover together."""
    periods = [phrase.period if kind == "changes" else phrase.window for phrase in phrases]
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
