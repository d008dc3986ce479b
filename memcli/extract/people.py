"""Who or what is meant by a subject, a possessive or a pronoun."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from memcli.extract.appositions import Apposition, find_appositions, is_creature
from memcli.extract.clauses import Clause
from memcli.extract.english import (
    FEMALE,
    FIRST_PERSON,
    MALE,
    OWN,
    PET_NAMES,
    TITLES,
    is_common_word,
    word_set,
)
from memcli.extract.phrases import Phrase, name_runs, noun_phrase_end, noun_phrase_start
from memcli.extract.reading import Sentence
from memcli.extract.senses import CREATURES, Senses, listed_noun
from memcli.extract.tokens import Token
from memcli.records import OWNER

PASSING = word_set("another new current now old former other own recent latest dear lovely little amazing")
"""Words that say nothing lasting about which thing is meant."""
_REMEMBERED_SENTENCES = 6
_THIRD_PERSON = {"he": "he", "his": "he", "him": "he", "she": "she", "her": "she"}
_INDEFINITE = word_set("a an some this every")
_NOT_PEOPLE = word_set("place company school bank software vehicle")


@dataclass(frozen=True, slots=True)
class Referent:
    name: str
    """As the subject of a claim."""
    kind: Literal["speaker", "person", "named", "thing"]
    """`named` is a name of which nothing more is known."""
    phrase: Phrase = field(default_factory=Phrase)

    @property
    def is_person(self) -> bool:
        return self.kind in ("speaker", "person")


class People:
    """Reads a conversation in order, and remembers who and what was last spoken of."""

    def __init__(self, senses: Senses, speakers: set[str]) -> None:
        self._senses = senses
        self._speakers = {speaker.lower() for speaker in speakers}
        self._recent: deque[Sentence] = deque(maxlen=_REMEMBERED_SENTENCES)
        self._mentioned: deque[list[Referent]] = deque(maxlen=_REMEMBERED_SENTENCES)
        self._gender: dict[str, str] = {}
        self._roles: dict[str, Apposition] = {}
        self._last_thing: Referent | None = None
        self.confides = False
        """Whether the speaker has said anything of themselves so far, as a setter of puzzles does not."""
        self.appositions: list[Apposition] = []
        """Those of the sentence being read."""

    def enter(self, sentence: Sentence) -> None:
        if self._recent:
            self._mentioned.appendleft(self._people_before(len(self._sentence.text)))
            if self._last_thing and self._last_thing.phrase.tokens[0] not in self._sentence.tokens:
                self._last_thing = None
        self._recent.append(sentence)
        self.confides |= any(c.subject.first == "i" and c.mood == "stated" for c in sentence.clauses)
        self.appositions = list(find_appositions(sentence.tokens, self._senses))
        for apposition in self.appositions:
            self._roles[apposition.name.text] = apposition
            if gender := _gender_of(apposition.role):
                self._gender[apposition.name.text] = gender

    @property
    def _sentence(self) -> Sentence:
        return self._recent[-1]

    @property
    def speaker(self) -> Referent:
        return Referent(self._sentence.speaker, "speaker")

    @property
    def is_personal_talk(self) -> bool:
        """Whether those named here are likely in the speaker's life, and not in a plot or a puzzle."""
        return self._sentence.is_intimate or self.confides or bool(self._sentence.words & FIRST_PERSON)

    def subject(self, clause: Clause) -> Referent | None:
        if clause.shares and clause.group[0].tag == "VBZ" and clause.source.subject.words in (["i"], ["we"]):
            return None  # It goes on from a relative clause: "I use an app, which is free and works well".
        clause = clause.source
        subject = clause.subject
        if not subject:
            opens = clause.follows_pause or clause is self._sentence.clauses[0]
            return self.speaker if opens and _leaves_out_i(clause) else None
        if subject.words == ["it"]:
            thing = self._announced_before(subject.tokens[0])
            return Referent(thing.text, "thing", thing) if thing else self._last_thing
        referent = self.resolve(subject)
        if referent and referent.is_person and clause.relative and clause.opener == "which":
            return None  # "A gift for my aunt, which cost £20."
        if referent and not referent.is_person:
            ours = subject.is_own or (referent.kind == "thing" and subject.first != "the")
            self._last_thing = referent if ours else None
        return referent

    def resolve(self, phrase: Phrase) -> Referent | None:
        words, core = phrase.words, phrase.core
        if words[-1] in ("i", "we", "me", "us") or words[:2] == ["me", "and"]:
            return self.speaker
        if len(words) == 1 and words[0] in _THIRD_PERSON:
            return self._antecedent(phrase.tokens[0])
        if words == ["it"]:
            return self._last_thing
        if name := self._name_in(phrase):
            return Referent(name.text, "person" if self.is_person(name) else "named", name)
        if core.is_vague or core.tokens[0].tag in ("CD", "PRP") or core.first in _INDEFINITE:
            return None
        title = self.role_name(core)
        if self._is_role(core):
            return Referent(title, "person", core) if title else None
        return Referent(title or core.text, "thing", phrase)

    def owner(self, phrase: Phrase) -> tuple[Referent | None, Phrase]:
        """Who "my", "her" or "Ann's" is, and the rest of the phrase. Without one, it is the speaker's."""
        tokens = phrase.core.tokens
        if marks := [index for index, token in enumerate(tokens) if token.tag == "POS" and index]:
            return self.resolve(Phrase(tokens[: marks[-1]])), Phrase(phrase.tokens[marks[-1] + 1 :])
        if phrase.first in _THIRD_PERSON:
            return self._antecedent(tokens[0]), phrase.bare
        return (None if phrase.first in ("your", "their", "its") else self.speaker), phrase.bare

    def role_name(self, phrase: Phrase) -> str | None:
        """ "my father" for "Dad"; "Ann's boss" for "her new boss"."""
        owner, rest = self.owner(phrase.core)
        kept = [token for token in rest.without(PASSING - {"old", "former"}).tokens if token.tag != "CD"]
        role = " ".join(PET_NAMES.get(t.word) or (t.text if t.tag == "NNP" else t.word) for t in kept)
        if not owner or not role:
            return None
        if owner.kind == "speaker" and (phrase.first == "the" or owner.name == OWNER):
            return f"{phrase.first if phrase.first in (*OWN, 'the') else 'my'} {role}"
        return f"{owner.name}'s {role}"

    def is_person(self, name: Phrase) -> bool:
        if name.text in self._roles or _is_titled(name):
            return self.could_be_person(name)
        return name.first in self._speakers or (self.could_be_person(name) and self._has_given_name(name))

    def could_be_person(self, name: Phrase) -> bool:
        """Whether it is spelt like a person's name, and known as nothing else."""
        if name.text in self._roles:
            return self._roles[name.text].sense in CREATURES
        if _is_titled(name):
            return True
        spelt_so = (t.text[-1].isalpha() and (t.text.istitle() or t.word[:2] == "mc") for t in name.tokens)
        if len(name.tokens) > 3 or not all(spelt_so):
            return False
        if len(name.tokens) > 1 and any(map(is_common_word, name.words)):
            surname = listed_noun(name.words[-1]) in (None, "job", "thing", "given-name")
            return surname and self._has_given_name(name)
        unheard_of = len(name.tokens) > 1 and not any(map(listed_noun, name.words))
        return self._senses.noun(name) not in (("place",) if unheard_of else _NOT_PEOPLE)

    def is_own(self, who: Referent) -> bool:
        """Whether the speaker has called them "my …" or "our …"."""
        return (self._roles[who.name].role if who.name in self._roles else who.phrase).is_own or who.name[
            :3
        ] == "my "

    def is_pet(self, who: Referent) -> bool:
        sense = self._roles[who.name].sense if who.name in self._roles else listed_noun(who.phrase.head)
        return sense == "pet"

    def belonging_before(self, pronoun: Token) -> Phrase:
        """The "my camera" that an "it" or "them" points back to, if there is just one such thing nearby."""
        tokens = self._nouns_before(pronoun)
        owned = (
            Phrase.of(tokens[i : noun_phrase_end(tokens, i)]) for i, t in enumerate(tokens) if t.word in OWN
        )
        plural = pronoun.word == "them"
        fitting = [thing for thing in owned if thing.head and (thing.tokens[-1].tag == "NNS") == plural]
        return fitting[0] if len(fitting) == 1 else Phrase()

    def pet_before(self, pronoun: Token) -> str:
        """The kind of animal in "We got a puppy! Her name is Nala"."""
        return next(
            (token.word for token in self._nouns_before(pronoun) if listed_noun(token.word) == "pet"), ""
        )

    def place_before(self, word: Token) -> Phrase:
        """The place that "there" points back to, in this sentence or the one before."""
        previous = self._recent[-2].tokens if len(self._recent) > 1 else []
        tokens = [*previous, *(token for token in self._sentence.tokens if token.start < word.start)]
        for start, end in reversed(list(name_runs(tokens))):
            name = Phrase.of(tokens[start:end])
            if start and tokens[start - 1].word in ("in", "to", "from") and not self.is_person(name):
                return name
        return Phrase()

    def _nouns_before(self, pronoun: Token) -> list[Token]:
        """The sentence up to a pronoun or, if that holds no noun, the sentence before it."""
        earlier = [token for token in self._sentence.tokens if token.start < pronoun.start]
        same_turn = len(self._recent) > 1 and self._recent[-2].turn is self._sentence.turn
        has_noun = any(token.is_noun and not token.date for token in earlier)
        return earlier if has_noun or not same_turn else self._recent[-2].tokens

    def _announced_before(self, pronoun: Token) -> Phrase:
        """What "it" is in "Got a new car! It's a Volvo" and "I changed dentists, it's Dr Oak now"."""
        tokens = self._nouns_before(pronoun)
        for start in _announcements(
            tokens, same_sentence=bool(tokens) and tokens[0] in self._sentence.tokens
        ):
            thing = Phrase.of(tokens[start : noun_phrase_end(tokens, start)]).bare
            if thing:
                return Phrase.of(
                    [Token("my", "my", tokens[start].start, tokens[start].start, "PRP$"), *thing.tokens]
                )
        return Phrase()

    def _name_in(self, phrase: Phrase) -> Phrase:
        core = phrase.core
        for apposition in self.appositions:
            if core.tokens[-1] in apposition.tokens and apposition.name.tokens[0] in phrase.tokens:
                return apposition.name
        if core.is_name and (
            not core.is_own or listed_noun(core.head) == "given-name" or core.tokens[-1].entity == "person"
        ):
            return core.bare
        return Phrase()

    def _has_given_name(self, name: Phrase) -> bool:
        return self._senses.noun(Phrase(name.tokens[:1])) == "given-name"

    def _is_role(self, phrase: Phrase) -> bool:
        if phrase.tokens[0].tag in ("PRP$", "DT") or phrase.is_possessed:
            return is_creature(phrase, self._senses.noun(phrase))
        return len(phrase.tokens) == 1 and listed_noun(phrase.first) in ("relative", "carer")

    def _antecedent(self, pronoun: Token) -> Referent | None:
        gender = _THIRD_PERSON[pronoun.word]
        following = next((token.word for token in self._sentence.tokens if token.start > pronoun.start), "")
        for candidates in (self._people_before(pronoun.start), *self._mentioned):
            for candidate in candidates:
                own_possession = pronoun.tag == "PRP$" and candidate.phrase.head == following
                if (
                    not own_possession
                    and self._gender.setdefault(candidate.name, _gender_of(candidate.phrase) or gender)
                    == gender
                ):
                    return candidate
        return None

    def _people_before(self, offset: int) -> list[Referent]:
        """Those whom this sentence mentions before an offset, the likeliest antecedent first."""
        clauses = self._sentence.clauses
        subjects = [c.subject for c in reversed(clauses) if c.subject and c.subject.tokens[-1].end <= offset]
        phrases = [
            *subjects,
            *_possible_people([token for token in self._sentence.tokens if token.end <= offset]),
        ]
        found = (
            self.resolve(phrase) for phrase in phrases if phrase and _may_be_person(phrase.core.tokens[-1])
        )
        people = [
            who
            for who in found
            if who and who.name.lower() not in self._speakers
            if who.kind == "person" or (who.kind == "named" and self.could_be_person(who.phrase))
        ]
        acting = {token for subject in subjects for token in subject.tokens}
        people.sort(key=lambda who: who.kind != "person" and who.phrase.tokens[0] not in acting)
        return [replace(who, kind="person") for who in people]


def _announcements(tokens: Sequence[Token], same_sentence: bool) -> Iterator[int]:
    """Where the noun phrases begin that a following "it's …" may complete."""
    words = [token.word for token in tokens]
    for index, token in enumerate(tokens):
        if (token.word == "new" and token.tag != "NNP") or (token.word in OWN and "anymore" in words):
            yield index
        elif (token.word in ("changed", "switched") and "to" not in words) or (
            same_sentence
            and token.word in ("have", "got")
            and words[index + 1 : index + 2] in (["a"], ["an"])
        ):
            yield index + 1


def _possible_people(tokens: Sequence[Token]) -> Iterator[Phrase]:
    for start, end in name_runs(tokens):
        if not start or tokens[start - 1].word not in ("in", "at", "the", "a", "on", "into"):
            yield Phrase.of(tokens[start:end])
    for end, token in enumerate(tokens, start=1):
        describes_next = end < len(tokens) and tokens[end].is_noun and not tokens[end].date
        if token.tag == "NN" and listed_noun(token.word) in CREATURES and not describes_next:
            yield Phrase.of(tokens[noun_phrase_start(tokens, end) : end])


def _may_be_person(token: Token) -> bool:
    """A quick test, which spares the embedder most nouns."""
    return token.tag == "NNP" or token.word in _THIRD_PERSON or listed_noun(token.word) in CREATURES


def _is_titled(name: Phrase) -> bool:
    return name.first.rstrip(".") in TITLES


def _gender_of(phrase: Phrase) -> str | None:
    words = {PET_NAMES.get(word, word).rstrip(".") for word in (phrase.head, phrase.first)}
    return "she" if words & FEMALE else "he" if words & MALE else None


def _leaves_out_i(clause: Clause) -> bool:
    """Diaries and hurried messages say "Moved to Leeds" and "Big news: got the job"."""
    first = next(token for token in clause.group if token.is_verb)
    if first.tag not in ("VBD", "VBN", "VBP", "VBG") or first.word in ("are", "was", "were", "like"):
        return False
    if clause.opener not in ("", "so", "and", "but", "plus", "then"):
        return False
    nouns = [token for token in clause.lead if token.is_noun and not token.date]
    if not nouns or clause.lead[-1].word in (":", "-", "...", "!"):
        return True
    may_be_subject = len(nouns) > 1 or nouns[0].tag == "NNP" or clause.lead[0].tag in ("DT", "PRP$")
    return clause.lead[-1].word == "," and not may_be_subject
