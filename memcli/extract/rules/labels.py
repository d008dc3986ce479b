"""Values that stand beside their label with no verb between: "rent: £900", "a best time of 25:50"."""

from __future__ import annotations

from memcli.extract.english import FIRST_PERSON, word_set
from memcli.extract.measures import Measure, find_measures
from memcli.extract.people import People
from memcli.extract.phrases import Phrase, noun_phrase_start
from memcli.extract.reading import Sentence
from memcli.extract.relations import match_relation
from memcli.extract.rules.statement import RECORDS, Proposals, Statement, leading_measure
from memcli.extract.senses import Senses, listed_noun
from memcli.records import Effect

_SEPARATORS = word_set(": - = now")
_NEWS = word_set("new current")
_LABELS = RECORDS | word_set("budget salary rent income rate limit dose weight balance allowance streak")
_LONGEST_LABEL = 5
_LONGEST_LINE = 14


def labelled(sentence: Sentence, people: People, senses: Senses) -> Proposals:
    tokens = sentence.tokens
    if not sentence.clauses:
        if len(tokens) <= _LONGEST_LINE and "?" not in sentence.words:
            yield from _line(Statement.of_fragment(sentence, tokens, people, senses))
    elif sentence.words & (FIRST_PERSON | _NEWS):
        for measure in find_measures(tokens):
            yield from _in_passing(sentence, measure, people, senses)


def _line(s: Statement) -> Proposals:
    """A jotting such as "Rent: £900 -> £950" or "new dentist - Dr Oak"."""
    tokens = s.clause.rest
    cuts = [i for i, token in enumerate(tokens) if i and token.word in _SEPARATORS]
    cut = cuts[0] if cuts else next((i for i, token in enumerate(tokens) if i and token.tag == "CD"), 0)
    label = Phrase.of(
        token for token in tokens[:cut] if not token.date and token.tag not in ("UH", ".", "RB")
    )
    if not label.head or len(label.tokens) > _LONGEST_LABEL or not (slot := s.slot(label)):
        return
    rest = [token for token in tokens[cut:] if token.word not in _SEPARATORS and token.word not in ".!"]
    arrow = next((index for index, token in enumerate(rest) if token.word == "->"), -1)
    old, new = Phrase.of(rest[: max(arrow, 0)]), Phrase.of(rest[arrow + 1 :])
    announced = bool(old or _NEWS & set(label.words) or s.is_about_now or label.is_own)
    if not new or not (announced or s.sentence.in_note or label.head in _LABELS):
        return
    effect: Effect = "begins" if old else "holds"
    separated = tokens[cut].word in _SEPARATORS
    if (
        label.head != "address"
        and (measure := leading_measure(new))
        and (separated or measure.type not in ("number", "count") or label.head in _LABELS)
    ):
        yield s.fill_measure(slot, measure, effect=effect, previous=old)
    elif separated and (new.is_date or label.head == "address"):
        yield s.fill(slot, new, effect=effect, previous=old)
    elif (
        separated
        and new.is_name
        and (announced or match_relation(slot.attribute) or listed_noun(label.head) == "carer")
    ):
        yield s.fill(slot, new.core, effect=effect, previous=old)


def _in_passing(sentence: Sentence, measure: Measure, people: People, senses: Senses) -> Proposals:
    """ "with a budget of $500", "my best score - 132 points"."""
    tokens = sentence.tokens
    link = tokens.index(measure.phrase.tokens[0]) - 1
    link -= link > 0 and tokens[link].word in ("about", "around", "roughly")
    if link < 2 or tokens[link].word not in ("of", "-", ":"):
        return
    clause = next((clause for clause in sentence.clauses if tokens[link] in clause.tokens), None)
    start = noun_phrase_start(tokens, link)
    while (
        start > 1
        and tokens[start - 1].tag in ("IN", "TO")
        and not _LABELS & {t.word for t in tokens[start:link]}
    ):
        start = noun_phrase_start(tokens, start - 1)
    label = Phrase.of(tokens[start:link])
    if not clause or clause.mood == "supposed" or not _LABELS & set(label.core.words):
        return
    achieved = "new" in label.words and RECORDS & set(label.words) and not clause.subject
    told = clause.mood != "asked" and clause.words & FIRST_PERSON
    if label.is_own or (label.first in ("a", "an") and (told or achieved)):
        s = Statement.of_fragment(
            sentence, tokens[start : tokens.index(measure.phrase.tokens[-1]) + 1], people, senses
        )
        if (slot := s.slot(label.core)) and not {"previous", "old", "former"} & set(label.words):
            yield s.fill_measure(slot, measure)
