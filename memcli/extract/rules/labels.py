"""Values that stand beside their label with no verb between: "rent: £900", "a best time of 25:50"."""

from __future__ import annotations

from collections.abc import Sequence

from memcli.extract.english import FILLERS, FIRST_PERSON, OWN, word_set
from memcli.extract.measures import Measure, find_measures
from memcli.extract.people import People
from memcli.extract.phrases import Phrase, noun_phrase_start
from memcli.extract.reading import Sentence
from memcli.extract.relations import match_relation
from memcli.extract.rules.statement import RECORDS, Proposals, Statement, leading_measure
from memcli.extract.senses import Senses, listed_noun
from memcli.extract.tokens import Token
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
    cuts = [
        i for i, token in enumerate(tokens) if i and token.word in _SEPARATORS and tokens[i - 1].tag != "CD"
    ]
    cut = cuts[0] if cuts else next((i for i, token in enumerate(tokens) if i and token.tag == "CD"), 0)
    label = Phrase.of(
        token for token in tokens[:cut] if not token.date and token.tag not in ("UH", ".", "RB")
    )
    if not label.head or len(label.tokens) > _LONGEST_LABEL or not (slot := s.slot(label)):
        return
    rest = [token for token in tokens[cut:] if token.word not in _SEPARATORS | FILLERS | {".", "!"}]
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
        yield s.fill_measure(slot.in_singular(), measure, effect=effect, previous=old)
    elif separated and (new.is_date or label.head == "address"):
        yield s.fill(slot, new, effect=effect, previous=old)
    elif (
        separated
        and new.is_name
        and (announced or match_relation(slot.attribute) or listed_noun(label.head) == "carer")
    ):
        yield s.fill(slot, new.core, effect=effect, previous=old)


def _in_passing(sentence: Sentence, measure: Measure, people: People, senses: Senses) -> Proposals:
    """ "with a budget of $500", "my gym routine - four times a week"."""
    tokens = sentence.tokens
    link = tokens.index(measure.phrase.tokens[0]) - 1
    link -= link > 0 and tokens[link].word in ("about", "around", "roughly")
    clause = next((clause for clause in sentence.clauses if link > 1 and tokens[link] in clause.tokens), None)
    if not clause or clause.mood == "supposed" or tokens[link].word not in ("of", "-", ":"):
        return
    start = _label_start(tokens, link)
    label = Phrase.of(tokens[start:link]).core
    labels = bool(_LABELS & set(label.words))
    if label.is_own:
        ours = labels or (tokens[link].word != "of" and measure.type != "number")
    else:
        told = clause.mood != "asked" and (not clause.subject or bool(clause.words & FIRST_PERSON))
        ours = labels and told and label.first in ("a", "an")
    words = tokens[start : tokens.index(measure.phrase.tokens[-1]) + 1]
    s = Statement.of_fragment(sentence, words, people, senses)
    if ours and not {"previous", "old", "former"} & set(label.words) and (slot := s.slot(label)):
        yield s.fill_measure(slot, measure)


def _label_start(tokens: Sequence[Token], link: int) -> int:
    """Reaches back over "in Scrabble" to "my best score", if there is such a label or a possessive."""
    start = nearest = noun_phrase_start(tokens, link)
    while not (_LABELS | OWN) & {token.word for token in tokens[start:link]}:
        if start < 2 or tokens[start - 1].tag not in ("IN", "TO", "RB", "RP"):
            return nearest
        start = noun_phrase_start(tokens, start - 1)
    return start
