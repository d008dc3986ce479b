"""What people do, have, like, did and plan."""

from __future__ import annotations

from memcli.extract import relations
from memcli.extract.english import ing_form, past_form, third_person, word_set
from memcli.extract.measures import Measure, value_type_of
from memcli.extract.phrases import Phrase, spell
from memcli.extract.relations import Relation
from memcli.extract.rules.statement import (
    RELATION_OF_SENSE,
    Proposals,
    Slot,
    Statement,
    attribute_words,
    leading_measure,
)
from memcli.extract.rules.ties import employment
from memcli.extract.senses import listed_noun

_TASTES = {"like": relations.LIKES, "dislike": relations.DISLIKES, "prefer": relations.PREFERS}
_TALLIES = word_set("already now total altogether since")
_LOOSE = word_set("different new more ones them those these total other whole")
_MEASURED_BY_VERB = {"weigh": "weight", "earn": "pay"}
_PROVIDING = word_set("from through via on at with for")
_SHIFTS = word_set("nights days weekends evenings mornings earlies lates")
_COMMUTING = word_set("cycle bike walk drive run take get catch")
_ROUTINE = word_set("usually always often normally typically regularly generally every never")


def common_relation(s: Statement) -> Proposals:
    """The present-tense verbs that the table of relations has a name for."""
    lasting = s.is_current or (s.clause.tense == "perfect" and s.sense in ("reside", "work", "like"))
    if not lasting:
        return
    if [token.word for token in s.clause.rest[-4:] if token.word in ("to", "work")] == [
        "to",
        "work",
    ] and s.verb in _COMMUTING:
        yield s.propose("commute", s.object if s.verb in ("take", "get", "catch") else ing_form(s.verb))
    elif s.sense == "reside" or (s.verb == "rent" and s.noun_sense(s.object) == "dwelling"):
        yield from _residence(s)
    elif s.sense == "work" or (s.verb == "do" and s.object.head in _SHIFTS):
        yield from _work(s)
    elif s.sense in _TASTES or (s.verb in ("stand", "bear") and s.clause.modal):
        yield from _taste(s)
    elif s.sense == "study" or s.verb in ("attend", "go"):
        yield from _study(s)
    elif s.verb in ("have", "own"):
        yield from _possession(s)
    elif s.sense == "use" and s.is_concrete(tool := s.object or s.after("on")) and not leading_measure(tool):
        yield from _tool(s, tool)
    else:
        yield from _by_object(s)


def _residence(s: Statement) -> Proposals:
    places = [
        p
        for p in s.parts
        if p.preposition.endswith(("in", "at", "on", "near", "outside", "of")) and not p.is_date
    ]
    places = [place for place in places if place.is_name or s.is_concrete(place)]
    place = next((p for p in places if p.is_name), places[0] if places else s.object)
    if ("there" in s.clause.words or s.clause.opener == "where") and not places:
        place = s.people.place_before(s.clause.group[0])
    if place and (place.has_name or s.is_place(place) or place.tokens[0].tag == "CD"):
        yield s.propose(relations.LIVES_IN, place)
    if (company := s.after("with")) and s.is_concrete(company) and s.noun_sense(company) != "condition":
        yield s.propose(relations.LIVES_WITH, company)
    elif "alone" in s.clause.words:
        yield s.propose(relations.LIVES_WITH, "alone")


def _work(s: Statement) -> Proposals:
    employer = next(
        (
            p
            for p in s.parts
            if p.preposition in ("at", "for", "by") and not p.is_date and not leading_measure(p)
        ),
        Phrase(),
    )
    if not employer.has_name and s.noun_sense(employer) not in ("company", "school", "bank"):
        employer = employer if employer.first in ("a", "an", "the") and not s.clause.progressive else Phrase()
    if s.verb not in ("work", "employ") and not employer.has_name:
        return
    yield from employment(s, employer, s.after("as"))
    project = s.after("on")
    if (
        s.is_concrete(project)
        and not leading_measure(project)
        and project.tokens[0].tag != "VBG"
        and s.is_personal(0.03)
    ):
        yield s.propose(relations.WORKS_ON, s.words_after_verb(project, short=True))
    way = next(
        (t for t in s.clause.rest[:3] if t.word in _SHIFTS | {"remotely", "part-time", "full-time"}), None
    )
    if way and not s.measures:
        yield s.propose("works", Phrase.of([way]))
    elif s.after("from").head == "home" and not s.measures:
        yield s.propose("works", "from home")


def _taste(s: Statement) -> Proposals:
    liked = s.words_after_verb(s.object) if s.object else Phrase()
    if (
        not s.is_concrete(liked)
        or liked.first in ("all", "this", "their", "its")
        or liked.tokens[0].tag == "W"
    ):
        return
    if s.clause.progressive and (liked.is_own or (s.clause.tense == "present" and not liked.has_name)):
        return
    points_back = liked.first == "the" and not liked.is_name
    if not s.is_personal(-0.05 if points_back else 0.06):
        return
    relation = _TASTES.get(s.sense, relations.DISLIKES)
    items = liked.items() if liked.tokens == s.object.tokens and len(liked.tokens) < 8 else [liked]
    for item in items if all(map(s.is_concrete, items)) else [liked]:
        yield s.propose(relation, item, effect="holds" if s.clause.modal else None)


def _study(s: Statement) -> Proposals:
    if not s.clause.subject and not s.clause.shares and s.verb != "study":
        return
    school = s.after("at", "to") or (s.object if s.verb == "attend" else Phrase())
    schooled = s.sense == "study" or s.verb == "attend" or s.is_of_child
    if school and (
        s.noun_sense(school) == "school"
        or (
            schooled
            and school.has_name
            and school.tokens[0].tag == "NNP"
            and not s.clause.progressive
            and s.noun_sense(school) not in ("club", "gym")
        )
    ):
        if school.has_name:
            yield s.propose(relations.STUDIES_AT, school)
    elif school.has_name and s.noun_sense(school) in ("club", "gym") and not s.clause.progressive:
        yield s.propose(RELATION_OF_SENSE[s.noun_sense(school)], school, previous=s.after("instead of"))
    subject = s.object or s.after("in", "for")
    if s.sense == "study" and s.is_concrete(subject) and s.is_personal(0.05):
        yield s.propose(relations.STUDIES, subject)


def _possession(s: Statement) -> Proposals:
    thing = s.object
    if not s.is_concrete(thing) or thing.first == "it" or (s.clause.progressive and s.verb == "have"):
        return
    if thing.first == "no":
        if len(thing.tokens) < 4:
            yield s.propose(relations.HAS, Phrase(thing.tokens[1:]))
        return
    sense = s.noun_sense(thing)
    counted = leading_measure(thing)
    if thing.head in ("job", "role", "position") and s.after("at", "with", "as"):
        yield from employment(
            s, s.after("at", "with"), s.after("as"), "begins" if "new" in thing.words else None
        )
    elif sense == "condition":
        yield s.propose(relations.CONDITION, thing)
    elif sense == "pet" and not thing.name and not s.people.appositions and not counted:
        yield s.propose(relations.HAS_PET, thing)
    elif sense in ("vehicle", "phone", "computer") and thing.name:
        yield s.propose(RELATION_OF_SENSE[sense], thing.name)
    elif s.is_ahead and not any(measure.type == "weekday" for measure in s.measures):
        yield s.propose("has", s.words_after_verb(thing), kind="plan")
    elif (
        not s.measures
        and sense != "occasion"
        and thing.first not in ("more", "less", "enough")
        and s.is_personal(0.03)
    ):
        yield s.propose(relations.HAS, s.words_after_verb(thing))


def _tool(s: Statement, tool: Phrase) -> Proposals:
    purpose = s.after("for", "as")
    sense = s.noun_sense(tool)
    if sense in ("phone", "computer", "bank") and tool.name:
        yield s.propose(RELATION_OF_SENSE[sense], tool.name)
    elif tool.is_name and purpose and not purpose.is_vague and len(purpose.tokens) < 5:
        about = attribute_words(purpose.bare.tokens)
        yield s.propose(
            about if purpose.preposition == "as" else f"uses for {about}",
            tool,
            previous=s.after("instead of"),
        )
    elif tool.has_name or s.is_personal(0.02):
        yield s.propose(relations.USES, tool, previous=s.after("instead of"))


def _by_object(s: Statement) -> Proposals:
    """Verbs such as "take" and "drive", which mean a common relation with the right kind of object."""
    thing = s.object
    linked: dict[str, tuple[Relation, Phrase]] = {
        "bank": (relations.BANKS_WITH, s.after("with", "at")),
        "report": (relations.REPORTS_TO, s.after("to")),
        "belong": (relations.MEMBER_OF, s.after("to")),
        "come": (
            relations.COMES_FROM,
            s.after("from") if s.after("from").is_name and not s.clause.progressive else Phrase(),
        ),
        "suffer": (relations.CONDITION, s.after("from", "with")),
        "date": (relations.PARTNER, thing),
    }
    if s.verb in linked and s.is_concrete(linked[s.verb][1]):
        relation, value = linked[s.verb]
        yield s.propose(relation, value.name or value)
    elif s.verb == "drive" and (
        (s.clause.progressive and s.is_dated and not s.is_about_now) or "rental" in thing.words
    ):
        return
    elif s.verb == "drive" and thing and (thing.name or s.noun_sense(thing) == "vehicle"):
        if not (thing.is_name and s.people.is_person(thing.bare) and thing.first not in ("a", "an", "the")):
            yield s.propose(relations.DRIVES, thing.model or thing, value_type="thing")
    elif (
        s.sense == "keep"
        and s.is_concrete(thing := s.implied_object or thing)
        and (place := s.after("in", "on", "under", "at", "inside", "behind", "above"))
    ):
        if s.is_concrete(place) and (place.has_name or place.tokens[0].tag in ("DT", "PRP$")):
            where = f"{place.preposition} {s.words_after_verb(place).text}"
            yield s.propose(f"keeps {attribute_words(thing.bare.tokens)}", where, value_type="location")
    elif s.is_concrete(thing) and not leading_measure(thing):
        fits = {
            "take": "medicine",
            "speak": "language",
            "eat": "diet",
            "follow": "diet",
            "do": "hobby",
            "play": "hobby",
            "practise": "hobby",
            "practice": "hobby",
        }
        for item in thing.items() if s.verb in fits else ():
            if s.senses.could_be(item, fits[s.verb]):
                yield s.propose(RELATION_OF_SENSE.get(fits[s.verb], relations.SPEAKS), item)


def service(s: Statement) -> Proposals:
    """What others do for the speaker: "they pay me $40 an hour", "Ann does my accounts"."""
    me = s.people.speaker.name
    if not s.is_current or (s.subject and s.subject.kind == "speaker"):
        return
    money = next((measure for measure in s.measures if measure.type == "money"), None)
    if s.verb == "pay" and s.object.first == "me" and money:
        yield s.fill_measure(Slot(me, "pay"), money)
    elif (
        s.verb in ("do", "handle", "manage", "supply", "provide", "cut")
        and s.object.is_own
        and not s.clause.progressive
    ):
        if s.subject and s.subject.phrase.has_name and (slot := s.slot(s.object)):
            yield s.fill(slot, s.subject.phrase.name or s.subject.phrase)


def provider(s: Statement) -> Proposals:
    """A name that fills a place in someone's routine: "we get our flour from Hovis", "I host on Fly"."""
    source = next((part for part in s.parts[:2] if part.preposition in _PROVIDING and part.is_name), Phrase())
    if not s.is_current or s.sense in ("talk", *_TASTES) or s.verb in ("be", "have", "go", "come", "stay"):
        return
    if s.clause.progressive and s.clause.tense == "present" and not s.is_about_now and not s.clause.phases:
        return
    if s.verb == "see" and s.object.is_name and (purpose := s.after("for")) and not purpose.is_vague:
        yield s.propose(f"sees for {attribute_words(purpose.bare.tokens)}", s.object)
    elif source and s.noun_sense(source) != "club" and not (s.object and s.object.is_vague):
        if source.preposition == "with" and s.people.could_be_person(source.bare):
            return
        if s.object and source.preposition in ("on", "at", "for", "with") and s.clause.progressive:
            return
        verb = "gets" if source.preposition == "from" and s.object else third_person(s.verb)
        words = (verb, s.particle, attribute_words(s.object.bare.core.tokens), source.preposition)
        if s.is_personal(0.08):
            yield s.propose(
                " ".join(dict.fromkeys(filter(None, words))), source, previous=s.after("instead of")
            )


def measured_state(s: Statement) -> Proposals:
    """Any verb with a measure: "I work four days a week", "I've read ten books so far"."""
    tally = s.clause.tense == "perfect" or (s.clause.tense == "past" and bool(_TALLIES & s.clause.words))
    tally = tally or (s.sense == "amount" and s.verb != "come" and bool(s.object))
    needed = s.verb == "need" and s.object.first[:1].isdigit() and s.is_personal(0.05)
    if (
        (s.sense in ("talk", *_TASTES) and not needed)
        or s.clause.negated
        or not s.parts
        or not (s.is_current or tally)
    ):
        return
    seen: set[str] = set()
    for measure in s.measures:
        scheduled = measure.type in ("weekday", "time", "frequency", "routine")
        if s.object.words in (["it"], ["them"]) and not s.implied_object and measure.type != "duration":
            continue
        if _is_passing(s, measure) or s.noun_sense(measure.of) == "talk":
            continue
        if measure.type in seen or (seen and not scheduled) or (measure.type == "routine" and seen):
            continue
        if (seen & {"quantity", "count", "money"}) or (
            measure.type == "number" and not _stands_alone(s, measure)
        ):
            continue
        if not scheduled and not _is_central(s, measure):
            continue
        seen.add(measure.type)
        value_type = "count" if measure.type == "number" and not measure.of else value_type_of(measure)
        yield s.propose(_measured_attribute(s, measure), measure.text, value_type=value_type)


def _is_passing(s: Statement, measure: Measure) -> bool:
    """Whether it tells of this moment only: "I'm sitting here at 2am", "adding one more figure"."""
    clause = s.clause
    if not clause.progressive or clause.tense != "present" or clause.phases or s.is_about_now:
        return False
    if measure.type in ("count", "number") and not clause.subject:
        return True
    if measure.type == "count":
        return not s.is_personal()
    stay = measure.type == "duration" and measure.phrase.tokens[0] in s.after("for", dates=True).tokens
    return stay or measure.type == "time" or (measure.type == "number" and bool(measure.of))


def _is_central(s: Statement, measure: Measure) -> bool:
    """Whether the verb is about the measure, which may otherwise be a detail: "torn between two options"."""
    reach = 2 if _TALLIES & s.clause.words or measure.type != "count" else 1
    lasted = measure.type == "duration" and measure.phrase.tokens[0] in s.after("for", dates=True).tokens
    if lasted and not (s.object or s.implied_object or s.clause.progressive or s.is_current):
        return False
    if s.object and s.object.is_vague and not s.implied_object and not leading_measure(s.object):
        return False
    return any(
        measure.phrase.tokens[0] in part.tokens for part in s.parts[: reach + (measure.type == "duration")]
    )


def _stands_alone(s: Statement, measure: Measure) -> bool:
    """Whether a bare number is what the clause is about, and not part of a name or a year."""
    return measure.phrase.tokens[-1] in s.words_after_verb().tokens[:4] and not (
        measure.of and measure.phrase.tokens[0].tag == "CD"
    )


def _measured_attribute(s: Statement, measure: Measure) -> str:
    if s.verb in _MEASURED_BY_VERB or (s.verb == "make" and measure.type == "money"):
        return _MEASURED_BY_VERB.get(s.verb, "pay")
    clause = s.clause
    ongoing = s.is_current and not (
        measure.type == "duration"
        and clause.tense == "perfect"
        and "for" in clause.words
        and " a " not in measure.text
    )
    if ongoing:
        verb = third_person("have" if s.verb == "own" else s.verb)
    else:
        done = clause.main.word if clause.main.word.endswith("ed") else past_form(s.verb, participle=True)
        verb = f"has been {clause.main.word}" if clause.progressive else f"has {done}"
    about = _measured_thing(s, measure)
    if about and ((s.verb == "pay" and measure.type == "money") or s.sense == "amount"):
        return attribute_words(about.bare.core.tokens)
    preposition = about.preposition if about is not measure.of else ""
    noun = attribute_words(about.bare.core.without(_LOOSE).tokens[-3:]) if about else ""
    particle = s.particle if s.particle not in preposition else ""
    return " ".join(filter(None, (verb, particle, preposition if noun else "", noun)))


def _measured_thing(s: Statement, measure: Measure) -> Phrase:
    if measure.of and not measure.of.is_vague:
        return measure.of
    if s.implied_object:
        return s.implied_object
    if s.object and (named := [a.name for a in s.people.appositions if a.name.tokens[0] in s.object.tokens]):
        return named[0]
    for part in s.parts:
        own = [
            token for token in part.tokens if not any(token in other.phrase.tokens for other in s.measures)
        ]
        rest = Phrase.of(own, part.preposition)
        if part.preposition in ("as", "for") and part.head.endswith(("weeks", "months", "years")):
            continue
        if part.preposition == "as" or (s.sense == "work" and part.preposition in ("at", "for")):
            break
        if (
            rest
            and not rest.is_date
            and not rest.core.is_vague
            and rest.first not in ("each", "every", "about")
        ):
            return rest
    return Phrase()


def habit(s: Statement) -> Proposals:
    """Any other verb in the present: "I sing in a choir"."""
    clause = s.clause
    stated = s.effect in ("begins", "ends")
    passing = clause.progressive and clause.tense == "present" and not stated
    if (not clause.subject and not clause.shares and clause.group[0].tag == "VBG") or s.object.first == "it":
        return
    if (
        not s.is_current
        or s.sense in ("talk", "amount", *_TASTES)
        or clause.passive
        or s.verb in ("be", "have", "do", "get", "make", "try")
    ):
        return
    value = s.words_after_verb()
    if not value and stated and s.verb not in ("go", "come", "work", "live"):
        yield s.propose(relations.PRACTISES, clause.main.word if clause.progressive else ing_form(s.verb))
    elif s.is_concrete(value) and (not passing or (s.is_about_now and s.is_personal(-0.05))):
        usual = stated or bool(_ROUTINE & clause.words)
        if s.is_personal(0.1 if stated else 0.05 if usual else 0.0):
            yield s.propose(_verb_words(s, third_person(s.verb), value), value, kind="set")


def event(s: Statement) -> Proposals:
    clause = s.clause
    if (
        clause.tense == "present"
        or s.sense == "talk"
        or s.verb == "be"
        or clause.negated
        or "always" in clause.words
    ):
        return
    if clause.progressive and not (s.is_dated and "done" in clause.phases):
        return
    value = (
        s.implied_object
        if s.implied_object and (s.is_dated or s.sense == "acquire")
        else s.words_after_verb()
    )
    if s.implied_object and value is not s.implied_object:
        return
    if (value or (s.parts and not s.is_dated)) and not s.is_concrete(value):
        return
    if not value and clause.opener in ("which", "that") and not clause.relative:
        return
    if not value and s.verb in ("do", "have", "get", "make", "take"):
        return
    if not value and not (s.is_dated or s.verb in ("die", "graduate", "marry", "pass", "engage")):
        return
    if s.is_personal(0.1 if s.is_dated else 0.04 if value.has_name else 0.0):
        verb = past_form(s.verb) if not clause.main.word.endswith("ed") else clause.main.word
        if clause.passive:
            verb = f"{'got' if 'got' in clause.group_words else 'was'} {clause.main.word}"
        stranded = (
            s.clause.rest[0].word
            if value is s.clause.gap and s.clause.rest and s.clause.rest[0].word == "to"
            else ""
        )
        words = f"{verb} {stranded}" if stranded else _verb_words(s, verb, value)
        yield s.propose(words, value, kind="event", effect="holds")


def _verb_words(s: Statement, verb: str, value: Phrase) -> str:
    particle = s.particle if s.particle not in (*value.preposition.split(), *value.words) else ""
    return " ".join(filter(None, (verb, particle, value.preposition)))


def plan(s: Statement) -> Proposals:
    clause = s.clause
    value = s.implied_object or s.words_after_verb()
    if s.verb == "plan":
        yield from planned_thing(s)
        return
    if not value or s.sense == "talk" or not s.is_concrete(value) or (s.verb == "be" and not s.is_dated):
        return
    dropped = clause.negated or "drop" in clause.phases
    if dropped and s.subject and s.subject.kind != "speaker":
        return
    offhand = bool(clause.modal or (clause.shares and clause.shares.modal)) and not s.is_dated
    if offhand and not (dropped or s.sense in ("move", "join", "stop")):
        return
    if "aim" in (token.word[:3] for token in clause.group) or "determined" in clause.group_words:
        if s.measures:
            yield s.propose("goal", s.measures[0].text, value_type=value_type_of(s.measures[0]))
    if dropped or s.is_personal(0.1 if s.is_dated else 0.0):
        words = f"{_verb_words(s, s.verb, value)} {spell(value.tokens)}"
        yield s.propose(relations.PLANS, words, effect="ends" if dropped else "holds")


def planned_thing(s: Statement) -> Proposals:
    """ "I'm planning a trip" and "I decided against the course", where no second verb follows."""
    against = s.after("against")
    if s.verb == "decide" and against and not against.is_vague:
        yield s.propose(relations.PLANS, against, effect="ends")
    elif (
        s.verb == "plan" and s.is_current and s.is_concrete(s.object) and listed_noun(s.object.head) != "talk"
    ):
        yield s.propose("is planning", s.words_after_verb(s.object), kind="plan")
