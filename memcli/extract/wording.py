"""Claims as a person would read them."""

from __future__ import annotations

from memcli.extract.english import base_form, is_verb
from memcli.extract.relations import RELATIONS
from memcli.records import ClaimKind

_SECOND_PERSON = {"is": "are", "was": "were", "has": "have"}
_PREPOSITIONS = frozenset("in on at to for with from of as by into about".split())
_NOUNS_TOO = frozenset("steps hours shifts points pages sales funds costs savings reps words".split())


def describe(subject: str | None, attribute: str, value: str, kind: ClaimKind = "state") -> str:
    """ "You live in Perth", "Your rent: £900", "Ann takes insulin: ten units". No subject means the owner."""
    if relation := RELATIONS.get(attribute):
        return relation.wording(subject, value).rstrip()
    first, _, rest = attribute.partition(" ")
    if kind == "state" and not is_verb_phrase(attribute):
        return f"{subject}'s {attribute}: {value}" if subject else f"Your {attribute}: {value}"
    if not subject and (first in _SECOND_PERSON or (kind != "event" and first.endswith("s"))):
        first = _SECOND_PERSON.get(first) or base_form(first)
    opening = " ".join(filter(None, (subject or "You", first, rest)))
    last = rest.rpartition(" ")[2]
    if kind != "state" or not rest or last in _PREPOSITIONS or first in ("keep", "keeps"):
        return f"{opening} {value}".rstrip()
    if value.lower().endswith(last.lower()):
        counted = next(word for word in rest.split() if word.lower() in value.lower().split() or word == last)
        return f"{opening[: opening.rindex(counted)]}{value}"
    return f"{opening}: {value}"


def is_verb_phrase(attribute: str) -> bool:
    """Tells "takes insulin" from "take-home pay"."""
    first = attribute.partition(" ")[0]
    conjugated = first.endswith("s") and first != base_form(first) and is_verb(first)
    return first in _SECOND_PERSON or (conjugated and first not in _NOUNS_TOO)
