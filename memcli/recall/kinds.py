"""What kind of question this is, and what sort of answer it expects.

Questions have a small, closed grammar, so patterns over their function words decide. They are kept in
`data/questions.txt`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Literal, cast

Kind = Literal[
    "changes",  # what changed, what is new
    "briefing",  # who someone is
    "reply",  # what the assistant said
    "advice",  # a request that the user's preferences bear on
    "guess",  # what someone would or might do
    "order",  # which of some named events came first
    "sequence",  # unnamed events, in order
    "span",  # the time between two events
    "ago",  # the time since one event
    "lasted",  # how long something has gone on
    "when",
    "diary",  # what happened in a period
    "trend",  # how something changed
    "story",  # how or why something developed
    "difference",
    "average",
    "total",
    "count",
    "choice",  # this or that
    "yes-no",
    "list",
    "fact",
]
Expected = Literal[
    "person", "place", "name", "money", "percent", "number", "duration", "frequency", "clock", "weekday",
    "date", "reason", "manner", "thing",
]  # fmt: skip
Moment = Literal["now", "previous", "first", "then"]
Trait = Literal["looks ahead", "perfect", "adds up", "counts things", "open", "who is", "what happened"]

UNIT = r"(?:second|minute|hour|day|night|week|fortnight|month|year|decade)s?"
AUXILIARY = r"(?:did|do|does|was|were|is|are|am|has|have|had|will|would|can|could|should|might)"
CHANGE = r"(?:chang|evolv|shift|grow|grew|mov(?=e from|ed from)|improv|progress|develop|var(?=y|ied))\w*"
HOW_LONG = rf"how (?:many {UNIT}|long|much time|soon|far(?= apart))"
EARLIER_OR_LATER = r"(?:first|earlier|earliest|sooner|later|last|latest|(?:more|most) recent(?:ly)?)"
TITLE = re.compile(r"""(?<!\w)(?:"[^"]{1,90}"|'[^']{1,90}')(?!\w)""")

_PIECES = {
    "UNIT": UNIT,
    "AUXILIARY": AUXILIARY,
    "CHANGE": CHANGE,
    "HOW_LONG": HOW_LONG,
    "EARLIER_OR_LATER": EARLIER_OR_LATER,
    "ALTOGETHER": r"(?:total|altogether|combined|in all|all together|all told|overall|add(?:s|ed)? up)",
    "ASSISTANT": r"(?:you|the (?:assistant|ai|bot|model)|chatgpt|gemini|copilot)",
    "SAID": r"(?:said|told|mentioned|recommended|suggested|gave|listed|wrote|provided|advised|explained"
    r"|described|shared|proposed|created|made|came up with|offered|outlined|named|called|drafted|showed)",
    "NAME": r"(?!my |our |the )(?!.*'s )\S+(?: \S+){0,2}?",
}


def kind_of(whole: str, core: str) -> Kind:
    """`core` is the question without its preamble; `whole` may show that the assistant is addressed."""
    whole, core = _plain(whole), _plain(core)
    for kind, pattern in _tables()["kind"]:
        if re.search(pattern, core) or (kind in ("reply", "advice") and re.search(pattern, whole)):
            return cast(Kind, kind)
    return "fact"


def expected_of(core: str) -> Expected:
    return cast(Expected, next(_matches("expects", core), "thing"))


def moment_of(core: str) -> Moment | None:
    """Which of a slot's values is meant, if any word says so."""
    return cast(Moment | None, next(_matches("moment", core), None))


def traits_of(core: str) -> frozenset[Trait]:
    return cast(frozenset[Trait], frozenset(_matches("trait", core)))


def _matches(table: str, text: str) -> Iterator[str]:
    text = _plain(text)
    return (value for value, pattern in _tables()[table] if re.search(pattern, text))


def _plain(text: str) -> str:
    """In lower case, and with titles blanked: their words are no part of the question's grammar."""
    return TITLE.sub("title", text).lower()


@cache
def _tables() -> dict[str, list[tuple[str, str]]]:
    text = files(__package__).joinpath("data/questions.txt").read_text(encoding="utf-8")
    text = re.sub(r"\{([A-Z_]+)\}", lambda name: _PIECES[name[1]], re.sub(r"\n +", "", text))
    tables: dict[str, list[tuple[str, str]]] = {}
    table = value = ""
    for line in text.splitlines():
        if heading := re.fullmatch(r"\[(\w+) ([\w -]+)\]", line):
            table, value = heading.groups()
        elif line and not line.startswith("#"):
            tables.setdefault(table, []).append((value, line))
    return tables
