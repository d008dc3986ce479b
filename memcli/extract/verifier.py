"""The one check between any proposer and the vault: quote, subject, value, polarity and mood."""

from __future__ import annotations

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from memcli.extract import relations
from memcli.extract.clauses import Clause
from memcli.extract.english import FIRST_PERSON, PET_NAMES, base_form, singular, word_set
from memcli.extract.normalise import normalised, spelt_date
from memcli.extract.proposal import RULES, Proposal, Reason, Rejection
from memcli.extract.reading import Sentence
from memcli.extract.senses import PEOPLE, listed_noun, listed_verb
from memcli.extract.timing import date_of
from memcli.extract.tokens import Token, tokenize
from memcli.records import Claim, Conversation, stable_id

_EMPTY_WORDS = word_set(
    "a an the my our his her their its of to into in on at for with and 's is be per each every"
)
_PRONOUNS = word_set("he she they it his her him their them there")
_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()
    )
}
_OVER = word_set("off over done finished through last")
_PRONOUN_REACH = 7
_LONGEST_VALUE = 200
_DESCRIPTIONS = (
    *(relations.WORKS_AS, relations.IS, relations.ROLE, relations.AGE, relations.DIET),
    *(relations.CONDITION, relations.HAS, relations.DRIVES, relations.TAKES),
)


class Verifier:
    def __init__(
        self, conversation: Conversation, sentences: Sequence[Sentence], learned: dt.datetime
    ) -> None:
        self._conversation = conversation
        self._learned = learned
        self._sentences = sentences
        self._turns = {turn.id: turn for turn in conversation.turns}
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            self._numbers[sentence.turn.id].append(number)

    def verify(self, proposal: Proposal) -> Claim | Rejection:
        turn = self._turns.get(proposal.turn)
        if turn is None or turn.role == "assistant":
            return Rejection(proposal, "speaker")
        span = _locate(proposal, turn.text)
        if span is None:
            return Rejection(proposal, "quote")
        numbers = [
            n
            for n in self._numbers[turn.id]
            if self._sentences[n].start < span[1] and span[0] < self._sentences[n].end
        ]
        if not numbers:
            return Rejection(proposal, "mood")  # The words are there, but quoted, pasted or pretended.
        wanted = _stems(proposal.value)
        return self.check(
            proposal, max(numbers, key=lambda n: len(wanted & _said(self._sentences[n].tokens))), span
        )

    def check(self, proposal: Proposal, number: int, span: tuple[int, int]) -> Claim | Rejection:
        """Verifies a proposal whose quote is known to be `span`, in the sentence with this number."""
        sentence = self._sentences[number]
        fact = normalised(proposal, sentence.speaker)
        quoted = [token for token in sentence.tokens if span[0] <= sentence.start + token.start < span[1]]
        clause = _clause_of(fact, sentence, quoted)
        in_passing = _is_in_passing(fact, sentence, quoted)
        if failed := self._failure(fact, number, clause, in_passing):
            return Rejection(proposal, failed)
        if clause and fact.effect == "holds" and _is_move(fact, clause):
            fact = replace(fact, effect="begins")
        return self._claim(fact, sentence, None if in_passing else clause)

    def _failure(self, fact: Proposal, number: int, clause: Clause | None, in_passing: bool) -> Reason | None:
        sentence = self._sentences[number]
        known = self._known_words(number)
        fragment = fact.effect == "corrects" and fact.previous is not None
        names_person = fact.attribute == relations.ROLE.name or fact.value_type == "person"
        if not _value_is_said(fact, known if names_person else self._known_words(number, reach=1)):
            return "value"
        if not fragment and fact.subject != sentence.speaker and not _stems(fact.subject) <= known:
            return "subject"
        if fragment:
            return None
        if clause is None:
            jotted = in_passing or _stems(fact.attribute) <= _said(sentence.tokens)
            return None if jotted and not sentence.text.endswith("?") else "mood"
        if in_passing:
            return "mood" if clause.mood == "supposed" or _is_only_wished(fact, clause) else None
        if not _mood_fits(fact, clause):
            return "mood"
        if not _polarity_fits(fact, clause):
            return "polarity"
        if not _subject_fits(fact, sentence, clause):
            return "subject"
        return None if _relation_is_said(fact, clause) else "value"

    def _known_words(self, number: int, reach: int = _PRONOUN_REACH) -> set[str]:
        """Those of the sentence, and of the ones before if it has a pronoun that may point back to them."""
        sentence = self._sentences[number]
        reach = reach if sentence.words & _PRONOUNS else 0
        nearby = self._sentences[max(0, number - reach) : number + 1]
        return _said(token for other in nearby for token in other.tokens) | {
            stem for other in nearby for stem in _stems(other.speaker)
        }

    def _claim(self, fact: Proposal, sentence: Sentence, clause: Clause | None) -> Claim:
        date = date_of(fact, sentence, clause) if clause else None
        parts = (self._conversation.id, sentence.turn.id, sentence.start, sentence.end)
        if fact.previous and not (
            fact.effect == "corrects" or _stems(fact.previous) <= _said(sentence.tokens)
        ):
            fact = replace(fact, previous=None)
        return Claim(
            id=stable_id("f", *parts, fact.subject, fact.attribute, fact.value.casefold()),
            conversation=self._conversation.id,
            turn=sentence.turn.id,
            start=sentence.start,
            end=sentence.end,
            quote=sentence.text,
            subject=fact.subject,
            attribute=fact.attribute,
            value=spelt_date(fact.value, sentence) if fact.value_type == "date" else fact.value,
            kind=fact.kind,
            when=(date and date.anchor.start) or sentence.said.date(),
            said=sentence.said,
            learned=self._learned,
            precision=date.anchor.precision if date else "day",
            dated=date is not None,
            effect=fact.effect,
            previous=fact.previous,
            value_type=fact.value_type or "text",
            position=sentence.position,
            proposer=fact.proposer,
        )


def _locate(proposal: Proposal, text: str) -> tuple[int, int] | None:
    """Where the quote is, forgiving a model's changes of case, spacing and punctuation."""
    if proposal.start is not None and proposal.quote and text.startswith(proposal.quote, proposal.start):
        return proposal.start, proposal.start + len(proposal.quote)
    words = re.findall(r"\w+", proposal.quote)
    pattern = r"(?<!\w)" + r"\W{1,6}".join(map(re.escape, words)) + r"(?!\w)"
    match = re.search(pattern, text, re.IGNORECASE) if words else None
    return match.span() if match else None


def _stem(word: str) -> str:
    word = PET_NAMES.get(word) or _NUMBERS.get(word) or word.strip("$£€¥₹.").replace(",", "")
    return singular(base_form(word))


def _said(tokens: Iterable[Token]) -> set[str]:
    return {_stem(part) for token in tokens for part in (token.word, *re.split("[- ]", token.text.lower()))}


def _stems(text: str) -> set[str]:
    words = (token.word for token in tokenize(text))
    return {_stem(word) for word in words if word not in _EMPTY_WORDS and any(map(str.isalnum, word))}


def _clause_of(fact: Proposal, sentence: Sentence, quoted: Sequence[Token]) -> Clause | None:
    """Of the clauses that the quote touches, the one that says most of the fact."""
    value, attribute = _stems(fact.value), _stems(fact.attribute)
    touched = [clause for clause in sentence.clauses if set(quoted) & set(clause.tokens)]
    verbs_quoted = [clause for clause in touched if clause.main in quoted]

    def share(clause: Clause) -> tuple[int, int]:
        said = _said(clause.tokens)
        return len(value & said), len(attribute & said)

    return max(verbs_quoted or touched, key=share, default=None)


def _is_in_passing(fact: Proposal, sentence: Sentence, quoted: Sequence[Token]) -> bool:
    """Whether a noun phrase alone holds the fact, as "my cat Miso" does, whatever its clause says."""
    if fact.proposer == RULES:
        verbs = {token for clause in sentence.clauses for token in clause.group}
        return not verbs & set(quoted)
    senses = {listed_noun(token.word) for token in sentence.tokens if token.is_noun}
    if fact.attribute == relations.HAS_PET.name:
        return "pet" in senses
    return fact.attribute == relations.ROLE.name and bool(senses & PEOPLE)


def _is_move(fact: Proposal, clause: Clause) -> bool:
    moved = clause.tense != "present" and listed_verb(clause.verb) == "move"
    return moved and fact.attribute == relations.LIVES_IN.name


def _value_is_said(fact: Proposal, said: set[str]) -> bool:
    if not fact.attribute or len(fact.value) > _LONGEST_VALUE:
        return False
    wanted = _stems(fact.value)
    if not wanted:
        return (fact.effect == "ends" or fact.kind == "event") and not fact.value
    return wanted <= said and wanted != _stems(fact.subject)


def _is_only_wished(fact: Proposal, clause: Clause) -> bool:
    """ "I'd love a cat called Miso" takes no cat for granted, where "my cat Miso" does."""
    return (clause.mood != "stated" or clause.negated) and not clause.words & {
        "my",
        "our",
        "'s",
        "his",
        "her",
        "as",
        "being",
    }


def _mood_fits(fact: Proposal, clause: Clause) -> bool:
    if clause.mood == "planned":
        return fact.kind == "plan" or fact.attribute == "goal"
    if fact.kind == "event" and clause.tense == "present":
        return False
    return clause.mood == "stated"


def _polarity_fits(fact: Proposal, clause: Clause) -> bool:
    names_verb = bool(_stems(fact.attribute) & _said(clause.group))
    sense = listed_verb(f"{clause.verb} {clause.rest[0].word if clause.rest else ''}") or listed_verb(
        clause.verb
    )
    if fact.effect == "denies":
        return clause.negated
    if fact.effect == "ends":
        stopped = clause.negated or clause.no_longer or bool(clause.phases or clause.words & _OVER)
        return (
            stopped
            or clause.passive
            or (clause.tense != "present" and sense not in ("join", "start", "acquire"))
        )
    if clause.negated or clause.no_longer:
        return fact.attribute == relations.DISLIKES.name
    if fact.attribute == relations.LIKES.name and sense == "dislike":
        return False
    if fact.kind in ("state", "set") and {"ends", "used to"} & set(clause.phases):
        return False
    if fact.kind in ("state", "set") and sense == "stop" and clause.tense != "present":
        return fact.previous is not None or "to" in clause.words or "for" in clause.words or names_verb
    return not _is_former_value(fact, clause)


def _is_former_value(fact: Proposal, clause: Clause) -> bool:
    """Whether the value is the "York" of "from York to Leeds" or of "Leeds, not York"."""
    wanted = _stems(fact.value)
    words = [token.word for token in clause.rest]
    for index, word in enumerate(words):
        former = (
            word == "not"
            or (word == "from" and "to" in words)
            or words[index - 1 : index + 1] == ["instead", "of"]
        )
        if former and fact.kind == "state" and wanted:
            end = next((i for i in range(index + 1, len(words)) if words[i] in ("to", ",")), len(words))
            elsewhere = _said([*clause.subject.tokens, *clause.rest[:index], *clause.rest[end:]])
            if wanted <= _said(clause.rest[index + 1 : end]) and not wanted <= elsewhere:
                return fact.value_type not in ("time", "weekday")
    return False


def _subject_fits(fact: Proposal, sentence: Sentence, clause: Clause) -> bool:
    """Keeps "my sister lives in Leeds" from the speaker, and "I told Jen that I live in Leeds" from Jen."""
    source = clause
    while source.shares:
        source = source.shares
    doer = source.subject
    if doer.first == "it":
        return True
    names_slot = bool(_stems(fact.attribute) & _said(token for token in clause.tokens if token.is_noun))
    if names_slot or (fact.value and _stems(fact.value) <= _said(doer.tokens)):
        return True
    by_speaker = not doer or doer.words[-1] in FIRST_PERSON or doer.first == "me"
    if fact.subject != sentence.speaker:
        moved_along = listed_verb(clause.verb) == "move" and _stems(fact.subject) <= _said(clause.rest)
        return not by_speaker or moved_along or _stems(fact.subject) <= _said(doer.tokens)
    by_other = doer.first in ("he", "she", "they", "you") or (
        doer.name and not doer.is_own and doer.name.tokens[0].entity == "person"
    )
    by_other = (
        by_other
        or listed_noun(doer.head) in PEOPLE
        or any(listed_noun(word) == "relative" for word in doer.words)
    )
    by_other = by_other and fact.attribute != relations.LIVES_WITH.name
    return (
        by_speaker
        or not by_other
        or any(token.word in FIRST_PERSON for token in clause.rest)
        or fact.value_type not in ("text", "place", "organisation", "thing", "name", "age")
    )


def _relation_is_said(fact: Proposal, clause: Clause) -> bool:
    """A model must not turn "I visited Oslo" into a home. The rules chose their relation from these words."""
    relation = relations.RELATIONS.get(fact.attribute)
    if fact.proposer == RULES or fact.kind == "plan":
        return True
    said = _said(clause.tokens)
    if relation is None:
        return bool(_stems(fact.attribute) & said) or (
            fact.kind == "state" and fact.value_type not in ("text", "name")
        )
    cues = _stems(f"{relation.name} {relation.synonyms}") - {"be", "have"}
    changed = listed_verb(clause.verb) in ("join", "start", "become", "acquire", "change", "stop")
    employs = relation is relations.WORKS_AT and bool(clause.words & {"at", "with", "for"})
    describes = (
        clause.verb in ("be", "have") and clause.tense != "past" and (employs or relation in _DESCRIPTIONS)
    )
    return (
        bool(cues & said)
        or describes
        or (changed and relation.kind == "state" and relation is not relations.LIVES_IN)
    )
