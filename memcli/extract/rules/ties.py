"""What ties a person to an employer, a school, a club or a role."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import word_set
from memcli.extract.people import PASSING
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import Proposals, Statement, attribute_words
from memcli.extract.senses import PEOPLE, listed_noun
from memcli.records import Effect

POSTINGS = {
    **dict.fromkeys(("team", "department", "squad", "division", "unit", "ward", "floor"), "team"),
    **dict.fromkeys(("shift", "shifts", "nights", "days"), "works"),
    **dict.fromkeys(("plan", "tier", "tariff"), "plan"),
}
"""Things that one is "on", one at a time, and the slot for each."""
_LEARNERS = word_set(
    "student pupil freshman sophomore junior senior undergrad undergraduate grader candidate"
)
_MEMBERS = word_set("member part")
_VISITORS = word_set("fan regular patient customer client guest tourist visitor subscriber volunteer bit lot")
_OFFICES = word_set("chair chairman chairwoman president secretary treasurer captain trustee")
_FANS = word_set("fan lover enthusiast buff addict nerd")


def employment(
    s: Statement, employer: Phrase, job: Phrase, effect: Effect | None = None, previous: Phrase | None = None
) -> Proposals:
    if employer and not employer.is_vague and not employer.is_date:
        employer = s.aside.core if s.aside.core.is_name and not employer.has_name else employer
        yield s.propose(relations.WORKS_AT, employer.name or employer, effect=effect, previous=previous)
    if job and not job.is_vague:
        yield s.propose(relations.WORKS_AS, job.bare.without(PASSING), effect=effect)


def tie_to(
    s: Statement, body: Phrase, effect: Effect | None = None, previous: Phrase | None = None
) -> Proposals:
    """Joining or being at something, where its kind decides between work, study and membership."""
    sense = s.noun_sense(
        Phrase(body.tokens[: body.words.index("called")]) if "called" in body.words else body
    )
    job = s.after("as")
    if sense == "club" and s.noun_sense(job) != "job":
        yield s.propose(relations.MEMBER_OF, body, effect=effect, previous=previous)
    elif sense == "gym" and body.is_name and not job:
        yield s.propose("gym", body, effect=effect, previous=previous)
    elif sense == "dwelling" and body.is_name and s.subject and s.subject.kind != "speaker" and not job:
        yield s.propose(relations.LIVES_IN, body, effect=effect, previous=previous)
    elif (
        sense == "school" or (s.is_of_child and body.is_name and s.subject and s.subject.kind != "speaker")
    ) and not job:
        yield s.propose(relations.STUDIES_AT, body, effect=effect, previous=previous)
    elif s.verb in ("sign", "subscribe", "register", "enrol", "enroll") and not job:
        return
    elif sense == "company" or (body.is_name and not s.people.is_person(body.bare) and sense != "occasion"):
        if job or not s.is_place(body) or body.preposition in ("at", "with"):
            yield from employment(s, body, job, effect, previous)


def describe_person(s: Statement, role: Phrase, effect: Effect | None = None) -> Proposals:
    """What follows "she is" or "I became": a job, an office, a relative, a diet or a description."""
    core = role.core
    within = Phrase(role.tokens[len(core.tokens) + 1 :]) or s.after("at", "with", "for")
    diet = next((token for token in core.tokens if listed_noun(token.word) == "diet"), None)
    if diet:
        yield s.propose(relations.DIET, Phrase.of([diet]), effect=effect)
    elif not core.head or core.is_vague or (core.is_name and not within and s.noun_sense(core) != "job"):
        return
    elif core.head in _FANS:
        liked = within or Phrase.of(token for token in core.tokens[:-1] if token.is_noun)
        if s.is_concrete(liked):
            yield s.propose(relations.LIKES, liked, effect=effect)
    elif core.head in _MEMBERS:
        if s.is_concrete(within):
            yield s.propose(relations.MEMBER_OF, within, effect=effect)
    elif core.head in _LEARNERS and not core.is_own:
        school = s.after("at")
        yield (
            s.propose(relations.STUDIES_AT, school, effect=effect)
            if school
            else s.propose(relations.IS, core)
        )
    elif core.is_own or any(token.tag == "POS" for token in core.tokens):
        yield from _relative(s, role, effect)
    else:
        yield from _occupation(s, role, within, effect)


def _relative(s: Statement, role: Phrase, effect: Effect | None) -> Proposals:
    """ "Dana is my manager" tells who Dana is, and who the manager is."""
    sense = s.noun_sense(role)
    name = s.people.role_name(role)
    if not s.subject or not name or (not s.subject.phrase.has_name and s.subject.kind != "person"):
        return
    if sense in (*PEOPLE, "pet"):
        yield s.propose(relations.ROLE, name, effect=effect)
    if sense != "relative" and sense != "pet" and (slot := s.slot(role.core)):
        yield s.fill(slot, s.subject.phrase.name or s.subject.phrase, effect=effect)


def _occupation(s: Statement, role: Phrase, within: Phrase, effect: Effect | None) -> Proposals:
    core = role.core
    sense = s.noun_sense(core)
    office_held = s.noun_sense(within) == "club" or (core.head in _OFFICES and bool(within))
    if office_held and sense != "talk":
        office = f"role in {attribute_words(within.bare.core.tokens)}"
        yield s.propose(office, core.bare, effect=effect)
        return
    employer = s.after("at", "with", "for")
    employed = (
        bool(employer)
        and core.head not in _VISITORS
        and (employer.is_name or s.noun_sense(employer) == "company")
    )
    retired = bool({"retired", "former", "aspiring", "ex"} & set(core.words))
    if not retired and (sense in ("job", "carer") or (employed and employer.preposition == "at")):
        yield from employment(s, employer if employed else Phrase(), role, effect)
    elif sense in PEOPLE and core.first in ("a", "an"):
        yield s.propose(relations.IS, role, effect=effect)
