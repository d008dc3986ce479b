"""The small table of common relations. Everything else is an open slot, named by the sentence's words."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from memcli.records import ClaimKind, EntityType

SPACES = ("Work", "Home", "Family", "Health", "Money", "Travel", "Food", "Hobbies", "Learning", "Technology")
"""The default areas of life."""


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    """The attribute of a claim. It reads as the middle of "Catriona … Perth"."""
    kind: ClaimKind
    entity: EntityType | None
    """What a name in the value most likely is."""
    space: str | None
    you: str
    """The same words after "You"."""
    synonyms: str = ""
    """Other names that people and language models give to the relation, separated by commas."""

    def wording(self, subject: str | None, value: str) -> str:
        """ "You live in Perth" for no subject, "Catriona lives in Perth" otherwise."""
        return f"{subject} {self.name} {value}" if subject else f"You {self.you} {value}"


LIVES_IN = Relation(
    "lives in", "state", "place", "Home", "live in",
    "live, lives at, lives on, living in, resides in, residence, home, address, home address, location, "
    "city, based in, moved to, relocated to, settled in",
)  # fmt: skip
LIVES_WITH = Relation("lives with", "state", "person", "Home", "live with", "living with, moved in with")
COMES_FROM = Relation(
    "comes from", "state", "place", None, "come from", "from, hometown, home town, grew up in, birthplace"
)
WORKS_AT = Relation(
    "works at", "state", "organisation", "Work", "work at",
    "works for, working at, working for, employer, employed by, employed at, workplace",
)  # fmt: skip
WORKS_AS = Relation(
    "works as", "state", None, "Work", "work as",
    "job, title, job title, occupation, profession, position, working as, promoted to",
)  # fmt: skip
REPORTS_TO = Relation("reports to", "state", "person", "Work", "report to", "manager, boss, line manager")
STUDIES_AT = Relation("studies at", "state", "organisation", "Learning", "study at", "student at, school")
STUDIES = Relation("studies", "set", None, "Learning", "study", "studying, learning, learns, majors in")
DRIVES = Relation("drives", "state", "thing", "Home", "drive", "car, vehicle, driving, owns car, has car")
BANKS_WITH = Relation(
    "banks with", "state", "organisation", "Money", "bank with",
    "bank, banks at, bank account, current account, checking account",
)  # fmt: skip
PARTNER = Relation("is with", "state", "person", "Family", "are with", "dating, dates, going out with")
MARRIED_TO = Relation("is married to", "state", "person", "Family", "are married to", "married, spouse")
AGE = Relation("is aged", "state", None, None, "are aged", "age, years old")
DIET = Relation("eats", "state", None, "Food", "eat", "diet, follows diet, dietary preference")
ROLE = Relation("is known as", "set", None, None, "are known as", "role, relation, relationship")
IS = Relation("is", "set", None, None, "are", "is a, is an, description")
MEMBER_OF = Relation("belongs to", "set", "organisation", "Hobbies", "belong to", "member of, membership")
HAS = Relation("has", "set", "thing", None, "have", "owns, possesses, has got")
HAS_PET = Relation("has pet", "set", "thing", "Home", "have a pet:", "pet, pets, owns pet, has a pet")
USES = Relation("uses", "set", "thing", None, "use", "using, tool")
LIKES = Relation("likes", "set", None, None, "like", "loves, enjoys, fan of, interested in, interest")
DISLIKES = Relation("dislikes", "set", None, None, "dislike", "hates, cannot stand, detests")
PREFERS = Relation("prefers", "set", None, None, "prefer", "preference, favours, favors")
PRACTISES = Relation("practises", "set", None, "Hobbies", "practise", "hobby, hobbies, practices, pastime")
SPEAKS = Relation("speaks", "set", None, None, "speak", "language, languages, fluent in")
ALLERGIC_TO = Relation("is allergic to", "set", None, "Health", "are allergic to", "allergy, allergies")
CONDITION = Relation(
    "suffers from", "set", None, "Health", "suffer from", "condition, diagnosis, diagnosed with, illness"
)
TAKES = Relation("takes", "set", None, "Health", "take", "medication, medicine, taking, prescribed")
WORKS_ON = Relation("works on", "set", "project", "Work", "work on", "working on, project")
PLANS = Relation("plans to", "plan", None, None, "plan to", "plan, planning to, intends to, will, going to")

RELATIONS: dict[str, Relation] = {
    relation.name: relation
    for relation in (
        *(LIVES_IN, LIVES_WITH, COMES_FROM, WORKS_AT, WORKS_AS, REPORTS_TO, STUDIES_AT, STUDIES, DRIVES),
        *(BANKS_WITH, PARTNER, MARRIED_TO, AGE, DIET, ROLE, IS, MEMBER_OF, HAS, HAS_PET, USES, LIKES),
        *(DISLIKES, PREFERS, PRACTISES, SPEAKS, ALLERGIC_TO, CONDITION, TAKES, WORKS_ON, PLANS),
    )
}
ONE_AT_A_TIME = {
    "team": "department, ward, unit",
    "commute": "get to work, travel to work",
    "pay": "salary, wage, earn, income, paid",
    "rent": "pay rent",
    "weight": "weigh",
    "office location": "office, office based, company based",
    "headcount": "staff, employees, team size, people company, people team",
    "hosting": "host, cloud, cloud provider, cloud host, hosting provider",
    "course": "degree, study, subject study, major",
    "phone": "handset, phone model",
    "laptop": "computer",
    "mobile carrier": "carrier, phone network, mobile network, phone provider, phone contract, phone plan",
    "broadband": "internet, internet provider, broadband provider",
    "energy supplier": "energy, electricity, power company, energy provider, electricity provider",
    "gym": "gym member",
    "pharmacy": "chemist, prescriptions",
    "doctor": "family doctor",
    "dentist": "",
    "therapist": "counsellor, counselor",
}
"""Open slots that the spotter names alike whatever the sentence calls them, with other words for each."""
PREFERENCES = frozenset({LIKES.name, DISLIKES.name, PREFERS.name})

_PADDING = frozenset("is are am was were a an the my our current currently now new".split())


def match_relation(phrase: str) -> Relation | None:
    """The relation that `phrase` names ("resides_in", "my employer", "work for"), if it is a common one."""
    return RELATIONS.get(phrase) or _by_phrase().get(_key(phrase))


def _key(phrase: str) -> str:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", phrase).lower())
    return " ".join(word for word in words if word not in _PADDING)


@cache
def _by_phrase() -> dict[str, Relation]:
    phrases = {
        _key(phrase): relation
        for relation in RELATIONS.values()
        for phrase in (relation.name, relation.you, *relation.synonyms.split(","))
    }
    return {phrase: relation for phrase, relation in phrases.items() if phrase not in ("", "with")}
