"""English morphology and its closed classes of words."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from importlib.resources import files


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = word_set("be am is are was were been being")
HAVE = word_set("have has had having")
DO = word_set("do does did")
MODALS = word_set("will shall would could should might may can must ought")
AUXILIARIES = BE | HAVE | DO | MODALS
NEGATIONS = word_set("not never")
FIRST_PERSON = word_set("i we me us my our mine ours myself ourselves")
SUBJECT_PRONOUNS = word_set("i we he she they")
OWN = word_set("my our")
OF_CARS = word_set("car van drive driving engine tyres tires oil miles mileage brakes petrol gas fuel parked")
ARTICLES = word_set("a an the")
POINTERS = word_set("it this that these those them they there here one ones you your some any such both")
PARTICLES = word_set("up down out off back over away around")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = word_set("january february march april may june july august september october november december")
NUMBER_WORDS = word_set(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand "
    "million dozen"
)
TITLES = word_set("mr mrs ms mx miss dr prof professor doctor sir dame rev coach aunt auntie uncle")
NOW = word_set("now currently nowadays presently")
FILLERS = NOW | word_set(
    "actually really just already also too still finally recently lately honestly basically literally "
    "definitely officially anymore again though anyway btw lol lmao smh imo ngl haha tbh fyi ugh yay "
    "ok okay yet after-all altogether today instead then usually always mostly first"
)

FEMALE = word_set(
    "mother grandmother sister daughter wife girlfriend aunt niece granddaughter goddaughter godmother "
    "fiancee fiancée stepmother stepdaughter mother-in-law sister-in-law daughter-in-law mrs ms miss auntie"
)
MALE = word_set(
    "father grandfather brother son husband boyfriend uncle nephew grandson godson godfather fiance fiancé "
    "stepfather stepson father-in-law brother-in-law son-in-law mr sir"
)
PET_NAMES = {
    **dict.fromkeys(("mother", "mum", "mom", "mummy", "mommy", "mam", "mama", "ma"), "mother"),
    **dict.fromkeys(("father", "dad", "daddy", "papa", "pa"), "father"),
    **dict.fromkeys(("grandmother", "grandma", "granny", "gran", "nan", "nana"), "grandmother"),
    **dict.fromkeys(("grandfather", "grandpa", "grandad", "granddad"), "grandfather"),
    **dict.fromkeys(("hubby",), "husband"),
}
"""What people call a relative in place of a name."""

_IRREGULAR = (
    "be was were been am is are, have had has, do did done does, go went gone goes, become became, "
    "begin began begun, bite bit bitten, blow blew blown, break broke broken, bring brought, build built, "
    "burn burnt, buy bought, catch caught, choose chose chosen, come came, deal dealt, die dying, dig dug, "
    "draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, "
    "feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, "
    "freeze froze frozen, get got gotten, give gave given, grow grew grown, hang hung, hear heard, "
    "hide hid hidden, hold held, keep kept, know knew known, lay laid, lead led, learn learnt, leave left, "
    "lend lent, lie lying, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, "
    "ring rang rung, rise rose risen, run ran, say said, see saw seen, seek sought, sell sold, send sent, "
    "shoot shot, show shown, shrink shrank shrunk, sing sang sung, sit sat, sleep slept, speak spoke spoken, "
    "spend spent, stand stood, steal stole stolen, stick stuck, strike struck, swim swam swum, "
    "take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown, "
    "understand understood, wake woke woken, wear wore worn, win won, withdraw withdrew withdrawn, "
    "write wrote written, undergo underwent undergone, rebuild rebuilt, rewrite rewrote rewritten, bear born"
)
_FORMS = {base: forms for base, *forms in map(str.split, _IRREGULAR.split(","))}
_BASE_FORMS = {form: base for base, forms in _FORMS.items() for form in (base, *forms)}
UNCHANGING = word_set("quit cut put set hit let split shut hurt read beat")
"""Verbs whose past tense looks like their present."""


@cache
def _listed(name: str) -> frozenset[str]:
    return word_set(files("memcli.extract").joinpath(f"data/{name}.txt").read_text(encoding="utf-8"))


def is_common_word(word: str) -> bool:
    """Whether careful writers usually spell `word` without a capital."""
    words = _listed("words")
    return all(part in words or singular(part) in words for part in word.split("-"))


def is_verb(word: str) -> bool:
    return base_form(word) in _listed("verbs")


def looks_past(word: str) -> bool:
    irregular = _BASE_FORMS.get(word, word) != word and word not in AUXILIARIES
    return (irregular and not word.endswith(("ing", "es"))) or (
        word.endswith("ed") and base_form(word) != word
    )


@lru_cache(maxsize=20_000)
def base_form(verb: str) -> str:
    if verb in _BASE_FORMS:
        return _BASE_FORMS[verb]
    known = _listed("verbs")
    if verb.endswith(("eed", "ss")) and verb in known:
        return verb
    for ending in ("ing", "ed", "es", "s"):
        stem = verb.removesuffix(ending)
        if stem == verb or len(stem) < 2:
            continue
        guesses = [stem] if ending == "s" else [stem + "e", stem]
        if ending != "s" and stem[-1] == stem[-2]:
            guesses = [stem, stem[:-1]] if stem[-1] in "lsfzd" else [stem[:-1], stem]
        if stem.endswith("i") and ending != "ing":
            guesses.insert(0, stem[:-1] + "y")
        if stem in _BASE_FORMS and ending == "ing":
            guesses.insert(0, stem)
        if found := next((guess for guess in guesses if guess in known), None):
            return found
        if ending != "es" and verb not in known:
            return guesses[0] if stem[-1] in "cgvzui" or stem.endswith("at") else stem
    return verb


def third_person(base: str) -> str:
    if base in ("be", "have"):
        return "is" if base == "be" else "has"
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + "ies"
    return base + ("es" if base.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def past_form(base: str, participle: bool = False) -> str:
    forms = [form for form in _FORMS.get(base, ()) if not form.endswith(("ing", "es", "has"))]
    if forms:
        return forms[-1 if participle and base not in ("come", "run", "become") else 0]
    if base in UNCHANGING:
        return base
    if base.endswith("y") and base[-2:-1] not in "aeiou":
        return base[:-1] + "ied"
    return _stem(base) + "ed"


def ing_form(base: str) -> str:
    return (base if base.endswith("ee") else _stem(base)) + "ing"


def _stem(base: str) -> str:
    """The "stopp" and "mov" to which an ending is added."""
    doubles = re.fullmatch(r"[^aeiou]*[aeiou][bdgmnpt]|.*(?:mit|fer|gin|get)", base) and base not in (
        "offer",
        "suffer",
        "budget",
        "limit",
        "target",
    )
    return base + base[-1] if doubles else base.removesuffix("e")


def singular(noun: str) -> str:
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    if noun.endswith(("ches", "shes", "sses", "xes")):
        return noun[:-2]
    return noun[:-1] if noun.endswith("s") and not noun.endswith("ss") else noun
