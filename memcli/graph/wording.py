"""Facts and changes as short sentences."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.extract.english import base_form
from memcli.extract.relations import HAS_PET, PLANS, RELATIONS, ROLE
from memcli.extract.wording import is_verb_phrase
from memcli.graph.names import is_proper, name_key
from memcli.graph.views import Fact, Support
from memcli.graph.words import NUMBER_TYPES, topic_words
from memcli.records import OWNER

_TO_YOU = {"is": "are", "has": "have", "does": "do", "was": "were"}
_PAST = {
    "is": "was", "are": "were", "has": "had", "have": "had", "do": "did", "go": "went", "take": "took",
    "drive": "drove", "eat": "ate", "speak": "spoke", "come": "came", "meet": "met", "keep": "kept",
    "sing": "sang", "run": "ran", "pay": "paid", "get": "got", "see": "saw", "teach": "taught",
    "drink": "drank", "spend": "spent", "make": "made", "ride": "rode", "swim": "swam", "write": "wrote",
    "wear": "wore", "sleep": "slept", "wake": "woke", "lead": "led", "leave": "left", "cost": "cost",
    "read": "read", "buy": "bought", "sell": "sold", "give": "gave", "grow": "grew", "feel": "felt",
    "hold": "held", "build": "built", "know": "knew", "find": "found", "think": "thought", "sit": "sat",
    "plan": "planned", "prefer": "preferred", "shop": "shopped", "jog": "jogged", "hang": "hung",
}  # fmt: skip
_PREPOSITIONS = frozenset("in on at to for with from as by of".split())


def fact_text(fact: Fact) -> str:
    """ "You live in Dunkeld"; "You lived in Perth" once it is over."""
    over = fact.status in ("replaced", "ended", "dropped", "lapsed", "fulfilled")
    if fact.kind == "event":
        verb = f"did not {_base(fact.attribute)}" if fact.negated else fact.attribute
        return _tidy(f"{_who(fact)} {verb} {fact.value}")
    if fact.kind == "plan" and not fact.start_known:
        return _tidy(f"{_who(fact)} decided against {fact.value}")
    if not _is_verb(fact):
        return _tidy(f"{_label(fact)}{' was' if over else ':'} {'not ' * fact.negated}{fact.value}")
    if fact.negated:
        return _tidy(f"{_who(fact)} {_negative(fact)}{_complement(fact)}")
    return _tidy(f"{_who(fact)} {_verb(fact, past=over)}{_complement(fact)}")


def change_text(fact: Fact) -> str:
    """ "You live in Dunkeld (was Perth)"; "Lockhart budget: £42,000 → £55,000"."""
    if fact.kind == "event":
        return fact_text(fact)
    if not _is_verb(fact):
        return _tidy(f"{_label(fact)}: {f'{fact.previous} →' if fact.previous else 'now'} {fact.value}")
    if fact.previous and _names_a_measure(fact):
        return _tidy(f"{_who(fact)} {_verb(fact)}: {fact.previous} → {fact.value}")
    if fact.previous:
        was = _with_article(fact.previous, (*fact.former, *fact.supports))
        return _tidy(f"{_who(fact)} {_verb(fact)}{_complement(fact)} (was {was})")
    return _tidy(f"{_who(fact)} {_with_adverb(fact, 'now')}{_complement(fact)}")


def ending_text(fact: Fact) -> str:
    if not _is_verb(fact):
        return _tidy(f"{_label(fact)}: no longer {fact.value}" if fact.value else f"{_label(fact)}: ended")
    verb = _with_adverb(fact, "no longer")
    if not fact.value and verb.rpartition(" ")[2] in _PREPOSITIONS:
        return _tidy(
            f"{_who(fact)} {verb} the same {'person' if verb.endswith((' with', ' to')) else 'place'}"
        )
    return _tidy(f"{_who(fact)} {verb}{'' if _measured_thing(fact) else _complement(fact)}")


def what_ended(fact: Fact) -> str:
    """ "omeprazole, 20 mg", where the value alone would be "20 mg"."""
    return f"{thing}, {fact.value}" if (thing := _measured_thing(fact)) else fact.value


def _measured_thing(fact: Fact) -> str:
    thing = _without_repeats(fact).partition(" ")[2]
    measured = fact.value_type in (*NUMBER_TYPES, "weekday") and fact.attribute not in RELATIONS
    return thing if measured and _is_verb(fact) and topic_words(thing) else ""


def _who(fact: Fact) -> str:
    if fact.entity == OWNER:
        return "You"
    said_as_own = fact.called.casefold().startswith(("my ", "our "))
    return f"Your {fact.called.partition(' ')[2]}" if said_as_own else fact.called


def _label(fact: Fact) -> str:
    if fact.entity == OWNER:
        return fact.attribute
    who = _who(fact)
    if not fact.attribute or topic_words(fact.attribute) <= topic_words(who):
        return who
    personal = fact.about_person or not is_proper(fact.called)
    return f"{who}'s {fact.attribute}" if personal else f"{who} {fact.attribute}"


def _is_verb(fact: Fact) -> bool:
    """Whether the attribute reads as "meets on" does, rather than as "take-home pay"."""
    return fact.attribute in RELATIONS or is_verb_phrase(fact.attribute)


def _base(attribute: str) -> str:
    first, space, rest = attribute.partition(" ")
    return base_form(first) + space + rest


def _verb(fact: Fact, *, past: bool = False) -> str:
    attribute = _without_repeats(fact)
    relation = RELATIONS.get(attribute)
    if relation is ROLE:
        attribute, relation = "is", None
    if relation is HAS_PET:
        attribute, relation = "has a pet:", None
    first, space, rest = attribute.partition(" ")
    if fact.entity == OWNER or past:
        first = relation.you.partition(" ")[0] if relation else _TO_YOU.get(first) or _base(first)
        first = "is" if first == "are" and fact.entity != OWNER else first
    if past and not (first in ("have", "has") and relation is None and _is_perfect(rest)):
        first = _PAST.get(first) or _regular_past(first)
    return first + space + rest


def _is_perfect(rest: str) -> bool:
    return rest.partition(" ")[0].endswith(("ed", "en"))


def _regular_past(verb: str) -> str:
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ied"
    return verb + ("d" if verb.endswith("e") else "ed")


def _with_adverb(fact: Fact, adverb: str) -> str:
    first, space, rest = _verb(fact).partition(" ")
    return f"{first} {adverb}{space}{rest}" if first in ("is", "are") else f"{adverb} {first}{space}{rest}"


def _negative(fact: Fact) -> str:
    first, space, rest = _verb(fact).partition(" ")
    if first in ("is", "are", "can") or (first in ("has", "have") and _is_perfect(rest)):
        return f"{first} not{space}{rest}"
    return f"do not {first}{space}{rest}" if fact.entity == OWNER else f"does not {_base(first)}{space}{rest}"


def _without_repeats(fact: Fact) -> str:
    """ "has bikes" with the value "4 bikes" is "has"."""
    if fact.attribute in RELATIONS:
        return fact.attribute
    words, said = fact.attribute.split(), topic_words(fact.value)
    while len(words) > 1 and topic_words(words[-1]) and topic_words(words[-1]) <= said:
        words.pop()
    return " ".join(words)


def _names_a_measure(fact: Fact) -> bool:
    """ "takes levothyroxine", whose value says how much."""
    words = _without_repeats(fact).split()
    return (
        fact.value_type in NUMBER_TYPES - {"frequency"}
        and fact.attribute not in RELATIONS
        and len(words) > 1
        and words[-1] not in _PREPOSITIONS
        and not (len(words) == 2 and words[0] == "has" and _is_perfect(words[1]))
    )


def _complement(fact: Fact) -> str:
    if not fact.value or (
        fact.attribute != PLANS.name and name_key(fact.attribute).endswith(f" {name_key(fact.value)}")
    ):
        return ""
    return f": {fact.value}" if _names_a_measure(fact) else f" {_with_article(fact.value, fact.supports)}"


def _with_article(value: str, supports: Sequence[Support]) -> str:
    """Values are stored bare; "a Honda Jazz" and "the Record Office" read as they were said."""
    for support in supports[:3]:
        before, found, _ = support.quote.lower().partition(f" {value.lower()}")
        if found and (article := before.rpartition(" ")[2]) in ("a", "an", "the"):
            return f"{article} {value}"
    return value


def _tidy(text: str) -> str:
    """One line, addressed to the owner."""
    swaps = {"my": "your", "our": "your", "myself": "yourself", "me": "you", "mine": "yours"}
    text = " ".join(swaps.get(word, word) for word in text.split())
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]
