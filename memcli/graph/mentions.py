"""The names of one conversation, with what that conversation alone says about them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from memcli.graph import names
from memcli.graph.names import name_key
from memcli.records import OWNER, Claim, Mention

_LONGEST_NAME = 8


@dataclass
class LocalName:
    name: str
    type: str | None = None
    count: int = 0
    central: bool = False
    """It is the subject of a claim, or the value of a lasting one, or is in a claim and comes up again."""
    turns: dict[str, None] = field(default_factory=dict)
    aliases: dict[str, bool] = field(default_factory=dict)
    """The keys of its other names, each with whether more than a language model vouches for it."""
    hint: str | None = None
    """The one fuller name that it stands for here, though elsewhere it may mean someone else."""


def local_names(mentions: Iterable[Mention], claims: Iterable[Claim]) -> dict[str, LocalName]:
    found: dict[str, LocalName] = {}
    for mention in mentions:
        _add_mention(found, mention)
    for claim in claims:
        _add_claim(found, claim)
    found.pop("", None)
    found.pop(OWNER, None)
    _add_abbreviations(found)
    _add_hints(found)
    return found


def keys_in(text: str, known: Container[str]) -> list[str]:
    """Those of the `known` names that stand in `text`, other than inside a longer one."""
    words, found, reached = name_key(text).split(), set(), 0
    for start in range(len(words)):
        for end in range(min(start + _LONGEST_NAME, len(words)), max(start, reached), -1):
            phrase = " ".join(words[start:end])
            if key := next((key for key in (phrase, phrase.removesuffix("'s")) if key in known), None):
                found.add(key)
                reached = end
                break
    return sorted(found)


def _add_mention(found: dict[str, LocalName], mention: Mention) -> None:
    key = name_key(mention.name)
    local = found.setdefault(key, LocalName(mention.name))
    local.type = local.type or (mention.type if mention.type in names.FOLDERS else None)
    local.count += mention.count
    local.turns |= dict.fromkeys(mention.turns)
    for alias in mention.aliases:
        if (other := name_key(alias)) not in (key, "", OWNER) and key not in ("", OWNER):
            trusted = local.aliases.get(other, False) or mention.proposer == "rules"
            local.aliases[other] = found.setdefault(other, LocalName(alias)).aliases[key] = trusted


def _add_claim(found: dict[str, LocalName], claim: Claim) -> None:
    subject = found.setdefault(name_key(claim.subject), LocalName(claim.subject))
    subject.central = True
    subject.count = subject.count or 1
    if claim.turn:
        subject.turns[claim.turn] = None
    lasting = claim.kind in ("state", "set") and claim.effect != "denies"
    for value in filter(None, (claim.value, claim.previous)):
        for key in keys_in(value, found):
            whole = claim.kind == "state" or key == name_key(value)
            found[key].central |= (lasting and whole) or found[key].count > 1
    named = found.get(name_key(claim.value))
    if lasting and named and claim.value_type in names.FOLDERS:
        named.type = named.type or claim.value_type


def _add_abbreviations(found: dict[str, LocalName]) -> None:
    """Initials that stand beside the one name they spell are its alias. Across conversations they only
    suggest a merge."""
    spelt: dict[str, list[str]] = {}
    for key, local in found.items():
        if " " in key and local.type != "person" and names.is_proper(local.name):
            spelt.setdefault(names.initials(key), []).append(key)
    for key, local in found.items():
        parts = re.findall("[A-Z][a-z]*", local.name)
        if len(parts) > 1 and "".join(parts) == local.name:
            fuller = [
                full
                for full in spelt.get(names.initials(" ".join(parts).lower()), ())
                if _abridges(parts, full)
            ]
            if len(fuller) == 1:
                local.aliases[fuller[0]] = found[fuller[0]].aliases[key] = True


def _abridges(parts: list[str], key: str) -> bool:
    return all(f" {part.lower()}" in f" {key}" for part in parts)


def _add_hints(found: dict[str, LocalName]) -> None:
    fuller: dict[str, set[str]] = {}
    for key, local in found.items():
        if not names.is_proper(local.name):
            continue
        for short, how in names.short_forms(key).items():
            other = found.get(short)
            if other is None or names.cannot_be_one(short, other.type, key, local.type):
                continue
            if names.may_shorten(key, how, (local.type, other.type), has_role=bool(local.aliases)):
                fuller.setdefault(short, set()).add(key)
        for alias in local.aliases:
            if alias in found and not names.is_proper(found[alias].name):
                fuller.setdefault(alias, set()).add(key)
    for key, candidates in fuller.items():
        fullest = {other for other in candidates if not fuller.get(other, set()) & candidates}
        if len(fullest) == 1:
            found[key].hint = fullest.pop()
