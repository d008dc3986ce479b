"""What can be told from a name alone: its key, its short forms, and the file name of its page."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from memcli.extract.english import is_common_word
from memcli.records import OWNER, stable_id

Shortening = Literal["plain", "given name", "surname", "role"]

FOLDERS = {
    "person": "people",
    "place": "places",
    "organisation": "organisations",
    "project": "projects",
    "thing": "things",
}
PROFILE_PAGE = "entities/Me.md"

_DETERMINERS = frozenset({"the", "my", "our", "your"})
_SELF = frozenset({"me", "i", "myself", "user"})
_SPELLINGS = {
    **dict.fromkeys(("dad", "daddy", "papa"), "father"),
    **dict.fromkeys(("mum", "mom", "mummy", "mommy", "mam", "mama"), "mother"),
    **dict.fromkeys(("grandma", "granny", "gran"), "grandmother"),
    **dict.fromkeys(("grandpa", "grandad", "granddad"), "grandfather"),
    "hubby": "husband",
    "neighbor": "neighbour",
    "professor": "prof",
}
KIN = frozenset(
    "father mother parents wife husband partner spouse girlfriend boyfriend fiance fiancee son daughter "
    "child kids children baby brother sister grandmother grandfather grandparents grandson granddaughter "
    "aunt uncle niece nephew cousin godson goddaughter stepfather stepmother stepson stepdaughter "
    "family".split()
)
# Anyone has several of these, so "my friend" means the same person only within one conversation.
_SHARED_ROLES = frozenset(
    "friend friends mate buddy pal colleague colleagues coworker co-worker neighbour cousin client customer "
    "student classmate teammate patient guest relative acquaintance someone somebody guy man woman".split()
)
_PEOPLE = (
    KIN
    | _SHARED_ROLES
    | frozenset(
        "boss manager supervisor mentor advisor adviser assistant doctor gp dentist therapist vet "
        "teacher tutor prof coach trainer landlord landlady tenant lawyer accountant roommate flatmate "
        "housemate ex cofounder co-founder nanny".split()
    )
)
_PETS = frozenset("pet cat kitten dog puppy pup rabbit hamster parrot horse pony tortoise".split())
_TITLES = frozenset(
    "mr mrs ms miss mx dr prof sir dame rev aunt auntie uncle coach herr frau madame señor señora".split()
)
# Words that say what sort of body or undertaking something is, and that people leave off its name.
_DESIGNATORS = frozenset(
    "inc ltd llc llp plc gmbh ag corp corporation co company group holdings ventures capital partners labs "
    "technologies systems software solutions energy logistics consulting bank university college institute "
    "project programme program app house".split()
)
_WORD = re.compile(r"[^\s,;:!?()\[\]{}<>\"“”*_/\\|]+")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*#^\[\]%`$\u200b-\u200f\u2028-\u202e\u2066-\u2069]')
_RESERVED = re.compile(r"(?i)(me|con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_LONGEST_FILE_NAME = 120


@lru_cache(maxsize=20_000)
def name_key(name: str) -> str:
    """The same for every spelling of one name: "Lucía" and "lucia", "Dad" and "my father"."""
    words = [word.strip(".'-–—") for word in _WORD.findall(_fold(name).replace("&", " and "))]
    words = [word.replace(".", "") if len(word) < 7 else word for word in words if word]
    while len(words) > 1 and words[0] in _DETERMINERS:
        del words[0]
    key = " ".join(_SPELLINGS.get(word, word) for word in words)
    return OWNER if key in _SELF else key


def is_proper(name: str) -> bool:
    """Whether it is a name, as against a role or a description ("my father", "Ada's car")."""
    words = name.split()
    if len(words) > 1 and words[0].casefold() in _DETERMINERS:
        del words[0]
    if not words or name_key(name) in _PEOPLE or (re.search(r"['’]s? ", name) and words[-1].islower()):
        return False
    return any(not word.islower() and any(map(str.isalpha, word)) for word in words)


def is_person_role(key: str) -> bool:
    return _head(key) in _PEOPLE


def is_only_held_by_people(key: str) -> bool:
    """A client or a landlord may be a firm."""
    return is_person_role(key) and _head(key) not in ("client", "customer", "landlord", "tenant", "partner")


def is_pet_role(key: str) -> bool:
    return _head(key) in _PETS


def is_shared_role(key: str) -> bool:
    return _head(key) in _SHARED_ROLES and not key.startswith("best ")


def is_kin(key: str) -> bool:
    return _head(key) in KIN


def untitled(key: str) -> str:
    first, _, rest = key.partition(" ")
    return rest if rest and first in _TITLES else key


def may_shorten(key: str, how: Shortening, types: tuple[str | None, ...], *, has_role: bool) -> bool:
    """Whether a full name takes a short form, given the types of both. A surname needs someone who is known
    by a role, or else a stray "Thanks Melanie" would take over Melanie."""
    if how in ("plain", "role"):
        return how == "plain"
    if how == "surname" and not has_role:
        return False
    if "person" in types:
        return True
    return not any(types) and not any(map(is_common_word, key.split()))


def initials(key: str) -> str:
    return "".join(word[0] for word in key.split() if word not in ("of", "and", "the", "for"))


def short_forms(key: str) -> dict[str, Shortening]:
    """What a name may be shortened to, and how."""
    words = key.split()
    bare = untitled(key).split()
    forms: dict[str, Shortening] = {}
    if 1 < len(bare) <= 4 and "and" not in bare and not any(map(str.isdigit, key)):
        forms = {bare[-1]: "surname", bare[0]: "given name", f"{bare[0]} {bare[-1]}": "given name"}
    if bare != words:
        forms[" ".join(bare)] = forms[f"{words[0]} {bare[-1]}"] = "plain"
    elif len(words) > 1:
        if words[-1] in _DESIGNATORS or re.fullmatch(r"(19|20)\d\d", words[-1]):
            forms[" ".join(words[:-1])] = "plain"
        if words[0] == "project":
            forms[" ".join(words[1:])] = "plain"
        if len(words) == 2 and re.fullmatch(r"[a-z]+-?\d{2,}", words[1]):
            forms[words[1]] = "plain"
    forms.pop(key, None)
    return {form: how for form, how in forms.items() if len(form) > 1 and form not in _PEOPLE}


def short_role(key: str) -> dict[str, Shortening]:
    """ "The harbour master" becomes "the master". A bare "manager" or "doctor" is someone's own."""
    *qualifiers, head = key.split() or [""]
    is_plain = 0 < len(qualifiers) < 3 and head == _head(key) and "'" not in key and head not in _PEOPLE
    return {head: "role"} if is_plain and not {"old", "former", "ex"} & set(qualifiers) else {}


def cannot_be_one(key: str, type_: str | None, other: str, other_type: str | None) -> bool:
    """The vetoes between two proper names: different types, digits or surnames."""
    types = {type_, other_type} - {None, "thing"}  # "Thing" is often no more than a guess.
    if len(types) > 1 and types & {"person", "place"}:
        return True
    digits, other_digits = re.findall(r"\d+", key), re.findall(r"\d+", other)
    if digits and other_digits and digits != other_digits:
        return True
    words, other_words = untitled(key).split(), untitled(other).split()
    full_names = "person" in (type_, other_type) and len(words) > 1 and len(other_words) > 1
    return full_names and words[-1] != other_words[-1]


def display_name(name: str, proper: bool) -> str:
    """A role as a heading: "my father" is "Father"."""
    name = " ".join(name.split())
    first, _, rest = name.partition(" ")
    if rest and (first in _DETERMINERS or (not proper and first.casefold() in _DETERMINERS)):
        name = rest
    return name if proper else name[:1].upper() + name[1:]


def entity_page(name: str, type_: str) -> str:
    return f"entities/{FOLDERS[type_]}/{file_name(name)}.md"


def file_name(name: str) -> str:
    """Safe on every file system and inside a wikilink. Names that had to be altered stay distinct."""
    name = unicodedata.normalize("NFC", name)
    safe = " ".join(_UNSAFE.sub(" ", name).split()).strip(". ")
    safe = safe.encode("utf-8", "ignore")[:_LONGEST_FILE_NAME].decode("utf-8", "ignore").rstrip(". ")
    if _RESERVED.fullmatch(safe):
        safe = safe.replace(".", " ")
    elif safe and safe == name.rstrip("."):
        return safe
    return f"{safe} ({stable_id('', name, length=4)})".strip()


def _head(key: str) -> str:
    """The noun of a role: "friend" in "old friend from school", "sister" in "sister-in-law"."""
    words = re.split(r" (?:from|at|of|in) |-in-law", key)[0].split()
    return words[-1] if words else ""


def _fold(text: str) -> str:
    """Lower case, without the accents of Latin letters."""
    text = text.casefold().replace("’", "'")
    if text.isascii():
        return text
    text = text.encode("utf-8", "replace").decode()  # A command line can hold bytes that are not text.
    text = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", text)
