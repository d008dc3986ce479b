"""What ties a person to an employer, a school, a club or a role."""

from __future__ import annotations

from dataclasses import replace

from memcli.extract import relations
from memcli.extract.english import ing_form, word_set
from memcli.extract.people import PASSING
from memcli.extract.phrases import Phrase
from memcli.extract.rules.statement import (
    RELATION_OF_SENSE,
    Proposals,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.senses import PEOPLE, listed_noun
from memcli.records import Effect

JOBS = word_set("job role position post gig offer work career internship contract")
POSTINGS = {
    **dict.fromkeys(("team", "department", "squad", "division", "unit", "ward", "floor"), "team"),
    **dict.fromkeys(("shift", "shifts", "nights", "days"), "works"),
    "grade": "grade",
    **dict.fromkeys(("plan", "tier", "tariff"), "plan"),
}
"""Things that one is "on", one at a time, and the slot for each."""
WAYS_OF_WORKING = word_set(
    "nights days weekends evenings mornings earlies lates remotely remote part-time full-time freelance"
)
_COMMUTING = word_set("cycle bike walk drive run take get catch")
_NO_EMPLOYERS = word_set("home night work school free fun money")
_SCHOOLING = word_set("school schools kid kids children twins grade kindergarten daycare nursery")
_LEARNERS = word_set("student pupil freshman sophomore junior senior undergrad undergraduate candidate")
_VISITORS = word_set("fan regular patient customer client guest tourist visitor subscriber volunteer")
_OFFICES = word_set("chair chairman chairwoman president secretary treasurer captain trustee")
_UNPAID = word_set("retired former aspiring ex avid keen amateur budding great good terrible bad")
_FANS = word_set("fan lover enthusiast buff addict nerd")


def is_about_work(s: Statement) -> bool:
    return bool(
        (s.after("as") and not s.after("as").is_own)
        or (s.sentence.words & JOBS and not s.after("for") and s.topic == "Work")
    )


def _is_about_school(s: Statement) -> bool:
    return bool(s.sentence.words & _SCHOOLING) and not s.sentence.words & {"job", "work", "works", "teaches"}


def works(s: Statement) -> Proposals:
    if s.sense != "work" and not (s.verb == "do" and s.object.head in WAYS_OF_WORKING):
        return
    employer = _employer(s)
    if s.verb not in ("work", "employ", "do") and not employer.has_name:
        return
    yield from employment(s, employer, s.after("as"))
    project = s.after("on")
    is_project = s.is_concrete(project) and project.is_noun_phrase and not leading_measure(project)
    if is_project and s.is_personal(0.03):
        yield s.propose(relations.WORKS_ON, s.words_after_verb(project, short=True))
    ways = [token.text for token in s.clause.rest[:3] if token.word in WAYS_OF_WORKING]
    if (ways or s.after("from").head == "home") and not s.measures:
        yield s.propose("works", ways[0] if ways else "from home")


def _employer(s: Statement) -> Phrase:
    for part in s.parts:
        within = (
            part.preposition in ("in", "with") and part.is_name and s.noun_sense(part) in ("company", "bank")
        )
        if within or (
            part.preposition in ("at", "for", "by") and not part.is_date and not leading_measure(part)
        ):
            lasting = part.first in ("a", "an", "the") and not s.clause.progressive
            known = part.has_name or s.noun_sense(part) in ("company", "school", "bank")
            uncapitalised = (
                s.sentence.text.islower() and len(part.tokens) == 1 and part.head not in _NO_EMPLOYERS
            )
            known = known or (uncapitalised and part.tokens[0].tag == "NN")
            return part if known or lasting else Phrase()
    return Phrase()


def commutes(s: Statement) -> Proposals:
    if s.verb in _COMMUTING and " to work " in f" {' '.join(token.word for token in s.clause.rest)} ":
        yield s.propose("commute", s.object if s.verb in ("take", "get", "catch") else ing_form(s.verb))


def studies(s: Statement) -> Proposals:
    if s.sense != "study" and s.verb not in ("attend", "go"):
        return
    if not s.clause.subject and not s.clause.shares and s.verb != "study":
        return
    place = s.after("at", "to") or (s.object if s.verb == "attend" else Phrase())
    if place.has_name:
        yield from _attends(s, place)
    subject = s.object or s.after("in", "for")
    if s.sense == "study" and s.is_concrete(subject) and s.is_personal(0.05):
        yield s.propose(relations.STUDIES, subject)


def _attends(s: Statement, place: Phrase) -> Proposals:
    sense = s.noun_sense(place)
    habitual = not s.clause.progressive
    schooled = s.sense == "study" or (habitual and (s.verb == "attend" or _is_about_school(s)))
    if sense in ("club", "gym") and habitual:
        yield s.propose(RELATION_OF_SENSE[sense], place, previous=s.after("instead of"))
    elif sense == "school" or (schooled and place.is_name):
        yield s.propose(relations.STUDIES_AT, place)


def took_job(s: Statement) -> Proposals:
    job = s.object.head
    obtained = s.sense in ("start", "acquire") or s.verb in ("take", "find")
    if s.is_of_someone and obtained and job in JOBS and (job != "offer" or s.verb in ("accept", "take")):
        title = s.after("as") or Phrase(s.object.tokens[len(s.object.core.tokens) + 1 :])
        yield from employment(s, s.after("at", "with", "from"), title, "begins")


def hired(s: Statement) -> Proposals:
    """ "Acme hired me", and any "we took on Ann as our bookkeeper"."""
    if not s.subject or s.clause.passive:
        return
    role, chosen = s.after("as"), next((part.name for part in s.parts[:1]), Phrase())
    if s.sense == "join" and s.subject.kind == "named" and s.object.first == "me":
        yield s.propose(relations.WORKS_AT, s.subject.phrase, effect="begins", subject=s.speaker)
    elif s.subject.kind == "speaker" and chosen and role.is_own and (slot := s.slot(role)):
        yield s.fill(slot.in_singular(), chosen, effect="begins")


def joined(s: Statement) -> Proposals:
    hires = s.verb in ("hire", "recruit", "poach") and not s.clause.passive
    if not s.is_of_someone or hires or not (s.sense == "join" or (s.sense == "start" and not s.object)):
        return
    body = s.object or s.after("at", "with", "by", "in", "for", "to")
    purpose = s.after("for") if s.verb == "sign" and body.is_name and body.preposition != "for" else Phrase()
    if purpose.is_noun_phrase and (slot := s.slot(purpose)):
        yield s.fill(slot, body, effect="begins")
    elif body.is_noun_phrase:
        yield from tie_to(s, body, "begins")
    elif s.after("as"):
        yield from describe_person(s, s.after("as"), "begins")


def became(s: Statement) -> Proposals:
    if not s.is_of_someone:
        return
    role = s.object
    if s.verb == "go" and role.first in WAYS_OF_WORKING:
        yield s.propose("works", role.tokens[0].text, effect="begins")
    elif s.verb == "turn" and (age := leading_measure(role)) and age.type in ("number", "age"):
        yield s.propose(relations.AGE, age.text, effect="holds", value_type="age")
    elif s.verb in ("go", "turn"):
        yield from describe_person(s, role, "begins") if listed_noun(role.first) == "diet" else ()
    elif s.sense == "become" or (s.clause.passive and s.verb in ("make", "name")):
        yield from describe_person(s, role or s.after("to", "as"), "begins")


def assigned(s: Statement) -> Proposals:
    """What somebody did to the speaker: "they put me on nights", "they made me head chef"."""
    if s.object.first != "me":
        return
    s, onto = replace(s, subject=s.people.speaker), s.after("on", "to", "onto")
    role = Phrase(s.object.tokens[1:]) or s.after("to", "as")
    postings = [index for index, word in enumerate(onto.words) if word in POSTINGS]
    if s.verb in ("make", "promote", "appoint", "name") and s.noun_sense(role) in ("job", "carer"):
        yield from describe_person(s, role, "begins")
    elif postings and (s.verb in ("put", "start") or s.sense in ("move", "change")):
        posting = Phrase(onto.tokens[: postings[0] + 1])
        yield s.propose(POSTINGS[posting.words[-1]], posting.bare, effect="begins")


def employment(
    s: Statement, employer: Phrase, job: Phrase, effect: Effect | None = None, previous: Phrase | None = None
) -> Proposals:
    if employer.is_noun_phrase and not employer.is_date:
        employer = s.aside.core if s.aside.core.is_name and not employer.has_name else employer
        yield s.propose(relations.WORKS_AT, employer.name or employer, effect=effect, previous=previous)
    if job.is_noun_phrase:
        yield s.propose(relations.WORKS_AS, job.bare.without(PASSING), effect=effect)


def tie_to(s: Statement, body: Phrase, effect: Effect | None = None, old: Phrase | None = None) -> Proposals:
    """Joining or being at something, whose kind decides between work, study, membership and a home."""
    sense, job = s.noun_sense(body.kind), s.after("as")
    of_another = body.is_name and s.subject is not None and s.subject.kind != "speaker"
    if sense == "club" and s.noun_sense(job) != "job":
        yield s.propose(relations.MEMBER_OF, body, effect=effect, previous=old)
    elif job:
        yield from employment(s, body, job, effect, old)
    elif sense == "gym" and body.is_name:
        yield s.propose("gym", body, effect=effect, previous=old)
    elif sense == "dwelling" and of_another:
        yield s.propose(relations.LIVES_IN, body, effect=effect, previous=old)
    elif sense == "school" or (of_another and _is_about_school(s)):
        yield s.propose(relations.STUDIES_AT, body, effect=effect, previous=old)
    elif s.verb not in ("sign", "subscribe", "register", "enrol", "enroll") and _may_employ(s, body, sense):
        yield from employment(s, body, job, effect, old)


def _may_employ(s: Statement, body: Phrase, sense: str) -> bool:
    if s.sense == "start" and body.preposition != "at" and not is_about_work(s):
        return False
    named = (
        body.is_name
        and sense != "occasion"
        and "." not in body.words[-1]
        and (body.preposition == "at" or not s.people.is_person(body.bare))
    )
    return (sense == "company" or named) and (body.preposition in ("at", "with") or not s.is_place(body))


def describe_person(s: Statement, role: Phrase, effect: Effect | None = None) -> Proposals:
    """What follows "she is" or "I became": a job, an office, a relative, a diet or a description."""
    core = role.core
    within = Phrase(role.tokens[len(core.tokens) + 1 :]) or s.after("at", "with", "for")
    if diet := next((token for token in core.tokens if listed_noun(token.word) == "diet"), None):
        yield s.propose(relations.DIET, Phrase.of([diet]), effect=effect)
    elif (
        not core.head
        or core.is_vague
        or (core.is_name and not within and (s.noun_sense(core) != "job" or s.people.is_person(core)))
    ):
        return
    elif core.head in _FANS | {"member", "part"}:
        relation = relations.LIKES if core.head in _FANS else relations.MEMBER_OF
        of = within or Phrase.of(token for token in core.tokens[:-1] if token.is_noun)
        yield from [s.propose(relation, of, effect=effect)] if s.is_concrete(of) else ()
    elif core.is_own or core.is_possessed:
        yield from _in_role(s, role, effect)
    elif core.head in _LEARNERS:
        relation = relations.STUDIES_AT if s.after("at") else relations.IS
        yield s.propose(relation, s.after("at") or core, effect=effect)
    else:
        yield from _occupation(s, role, within, effect)


def _in_role(s: Statement, role: Phrase, effect: Effect | None) -> Proposals:
    """ "Dana is my manager" tells who Dana is, and who the manager is."""
    sense, title = s.noun_sense(role), s.people.role_name(role)
    if not s.subject or s.subject.kind == "speaker" or not title:
        return
    if sense in (*PEOPLE, "pet"):
        yield s.propose(relations.ROLE, title, effect=effect)
    if sense not in ("relative", "pet") and (slot := s.slot(role.core)):
        yield s.fill(slot, s.subject.phrase.name or s.subject.phrase, effect=effect)


def _occupation(s: Statement, role: Phrase, within: Phrase, effect: Effect | None) -> Proposals:
    core = role.core
    sense = s.noun_sense(core)
    employer = s.after("at", "with", "for")
    if core.head in _VISITORS or not (employer.is_name or s.noun_sense(employer) == "company"):
        employer = Phrase()
    in_work = not _UNPAID & set(core.words)
    if within and sense != "talk" and (core.head in _OFFICES or s.noun_sense(within) == "club"):
        yield s.propose(f"role in {attribute_words(within.bare.core.tokens)}", core.bare, effect=effect)
    elif in_work and (sense in ("job", "carer") or employer.preposition == "at"):
        yield from employment(s, employer, role, effect)
    elif sense in PEOPLE and core.first in ("a", "an"):
        yield s.propose(relations.IS, role, effect=effect)
