"""Who is meant: names with the roles given to them, and the person behind "he" or "she"."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memcli.extract.clauses import Clause
from memcli.extract.english import FEMALE, MALE, OWN, PET_NAMES, TITLES, is_common_word, singular, word_set
from memcli.extract.phrases import Phrase, noun_phrase_end, noun_phrase_start
from memcli.extract.reading import Sentence
from memcli.extract.senses import PEOPLE, Senses, listed_noun
from memcli.extract.tokens import Token
from memcli.records import OWNER

PASSING = word_set("another new current now old former other own recent latest dear lovely little amazing")
"""Words that say nothing lasting about which thing is meant."""
_AGENT_ENDINGS = (
    "er",
    "or",
    "ist",
    "ian",
    "ant",
    "ent",
    "man",
    "ee",
    "ess",
    "mate",
    "friend",
    "lead",
    "hound",
    "ive",
)
_REMEMBERED_SENTENCES = 6
_THIRD_PERSON = {"he": "he", "his": "he", "him": "he", "she": "she", "her": "she"}


@dataclass(frozen=True, slots=True)
class Referent:
    name: str
    """As the subject of a claim."""
    kind: Literal["speaker", "person", "named", "thing"]
    phrase: Phrase = Phrase()

    @property
    def is_person(self) -> bool:
        return self.kind in ("speaker", "person")


@dataclass(frozen=True, slots=True)
class Apposition:
    """A name beside its role: "my sister Jen", "Jen, my sister" or "a cat called Miso"."""

    name: Phrase
    role: Phrase
    sense: str

    @property
    def tokens(self) -> list[Token]:
        return sorted((*self.name.tokens, *self.role.tokens), key=lambda token: token.start)


def name_runs(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    start = None
    for index in range(len(tokens) + 1):
        if index < len(tokens) and tokens[index].tag == "NNP":
            start = index if start is None else start
        elif start is not None:
            yield start, index
            start = None


def find_appositions(tokens: Sequence[Token], senses: Senses) -> Iterator[Apposition]:
    for start, end in name_runs(tokens):
        name = Phrase.of(tokens[start:end])
        for role in (_role_before(tokens, start, end), _role_after(tokens, start, end)):
            if role and role.tokens[-1].tag in ("NN", "NNS") and not role.tokens[-1].date:
                sense = senses.noun(role)
                if not sense and role.is_own and role.head.endswith(_AGENT_ENDINGS):
                    sense = "job" if senses.noun(Phrase(name.tokens[:1])) == "given-name" else ""
                if _is_creature(role, sense) or role.tokens[0].start > name.tokens[0].start:
                    yield Apposition(name, role, sense)
                    break
                if role.is_own and tokens[start - 1].word in (",", "called", "named"):
                    yield Apposition(name, role, sense)
                    break


def _is_creature(role: Phrase, sense: str) -> bool:
    """Nearness alone would make a pet of a fish tank, so an unlisted noun must look or be used like a role."""
    plausible = (
        listed_noun(role.head)
        or singular(role.head).endswith(_AGENT_ENDINGS)
        or (role.is_own and sense == "relative")
    )
    return sense in (*PEOPLE, "pet") and bool(plausible or (role.head and not is_common_word(role.head)))


def _role_before(tokens: Sequence[Token], start: int, end: int) -> Phrase:
    stop = start
    if stop > 2 and tokens[stop - 1].word == "and" and tokens[stop - 2].tag == "NNP":
        stop = noun_phrase_start(tokens, stop - 1)
        stop = next(index for index in range(stop, start) if tokens[index].tag == "NNP")
        stop -= stop > 0 and tokens[stop - 1].word in (",", ":", "-", "(")
        plural = stop > 0 and tokens[stop - 1].tag == "NNS"
        return Phrase.of(tokens[noun_phrase_start(tokens, stop) : stop]) if plural else Phrase()
    linked = stop > 0 and tokens[stop - 1].word in (",", "called", "named", "(", "-", ":")
    if linked:
        if (
            tokens[stop - 1].word == ","
            and end < len(tokens)
            and (tokens[end].is_finite or tokens[end].tag == "POS")
        ):
            return Phrase()
        stop -= 1 + (stop > 1 and tokens[stop - 2].word == ",")
    role = Phrase.of(tokens[noun_phrase_start(tokens, stop) : stop])
    describes_noun = end < len(tokens) and tokens[end].tag in ("NN", "NNS") and not tokens[end].date
    determined = bool(role) and (role.tokens[0].tag in ("PRP$", "DT", "CD") or role.has_name or not linked)
    return role if determined and not describes_noun else Phrase()


def _role_after(tokens: Sequence[Token], start: int, end: int) -> Phrase:
    if end + 2 >= len(tokens) or tokens[end].word not in (",", "(", "-"):
        return Phrase()
    if tokens[end + 1].word not in ("my", "our", "the", "a", "an", "his", "her"):
        return Phrase()
    stop = noun_phrase_end(tokens, end + 1)
    closed = stop == len(tokens) or tokens[stop].tag in (".", "IN", "W")
    return Phrase.of(tokens[end + 1 : stop]) if closed else Phrase()


class People:
    """Reads a conversation in order, and remembers who and what was last spoken of."""

    def __init__(self, senses: Senses, speakers: set[str]) -> None:
        self._senses = senses
        self._speakers = {speaker.lower() for speaker in speakers}
        self._recent: deque[list[Referent]] = deque(maxlen=_REMEMBERED_SENTENCES)
        self._gender: dict[str, str] = {}
        self._named: dict[str, str] = {}
        self._own: set[str] = set()
        self._last_thing: Referent | None = None
        self._speaker = OWNER
        self._sentence: Sentence | None = None
        self._previous: Sentence | None = None
        self.appositions: list[Apposition] = []
        """Those of the sentence being read."""

    def enter(self, sentence: Sentence) -> None:
        self._previous = self._sentence
        if self._sentence:
            self._recent.appendleft(self._people_in(self._sentence, len(self._sentence.text)))
            if not self._holds_last_thing(self._sentence):
                self._last_thing = None
        self._sentence, self._speaker = sentence, sentence.speaker
        self.appositions = list(find_appositions(sentence.tokens, self._senses))
        for apposition in self.appositions:
            self._named[apposition.name.text] = apposition.sense
            if apposition.role.first in OWN:
                self._own.add(apposition.name.text)
            if gender := _gender_of(apposition.role):
                self._gender[apposition.name.text] = gender

    def subject(self, clause: Clause) -> Referent | None:
        while clause.shares:
            clause = clause.shares
        if not clause.subject:
            opens = clause.follows_pause or (
                self._sentence is not None and clause is self._sentence.clauses[0]
            )
            return self.speaker if opens and _leaves_out_i(clause) else None
        referent = self.resolve(clause.subject)
        if clause.subject.words == ["it"] and (thing := self._object_before(clause)):
            referent = Referent(thing.text, "thing", thing)
        if referent and referent.kind in ("thing", "named") and clause.subject.first != "it":
            self._last_thing = (
                referent
                if clause.subject.is_own or (referent.kind == "thing" and clause.subject.first != "the")
                else None
            )
        return referent

    @property
    def speaker(self) -> Referent:
        return Referent(self._speaker, "speaker")

    def resolve(self, phrase: Phrase) -> Referent | None:
        words = phrase.words
        if words[-1] in ("i", "we", "me", "us") or words[:2] == ["me", "and"]:
            return self.speaker
        if len(words) == 1 and words[0] in _THIRD_PERSON:
            return self._antecedent(phrase.tokens[0])
        if words == ["it"]:
            return self._last_thing
        core = phrase.core
        for apposition in self.appositions:
            if core.tokens[-1] in apposition.tokens and apposition.name.tokens[0] in phrase.tokens:
                return self._by_name(apposition.name)
        if core.is_name and (
            not core.is_own or listed_noun(core.head) == "given-name" or core.tokens[-1].entity == "person"
        ):
            return self._by_name(core.bare)
        if (
            core.is_vague
            or core.tokens[0].tag in ("CD", "PRP")
            or core.first in ("a", "an", "some", "this", "every")
        ):
            return None
        if self._is_role(core):
            role = self.role_name(core)
            return Referent(role, "person", core) if role else None
        return Referent(self.role_name(core) or core.text, "thing", phrase)

    def owner(self, phrase: Phrase) -> tuple[Referent | None, Phrase]:
        """Who "my", "her" or "Ann's" is, and the rest of the phrase. Without one, it is the speaker's."""
        tokens = phrase.core.tokens
        marks = [index for index, token in enumerate(tokens) if token.tag == "POS" and index]
        if marks:
            return self.resolve(Phrase(tokens[: marks[-1]])), Phrase(phrase.tokens[marks[-1] + 1 :])
        if phrase.first in _THIRD_PERSON:
            return self._antecedent(tokens[0]), phrase.bare
        return (None if phrase.first in ("your", "their", "its") else self.speaker), phrase.bare

    def belonging_before(self, pronoun: Token) -> Phrase:
        """The "my camera" that an "it" or "them" points back to, if there is just one such thing nearby."""
        assert self._sentence
        same_turn = self._previous and self._previous.turn is self._sentence.turn
        earlier = [token for token in self._sentence.tokens if token.start < pronoun.start]
        for tokens in (earlier, self._previous.tokens if self._previous and same_turn else []):
            owned = [
                Phrase.of(tokens[i : noun_phrase_end(tokens, i)])
                for i, t in enumerate(tokens)
                if t.word in OWN
            ]
            fitting = [p for p in owned if p.head and (p.tokens[-1].tag == "NNS") == (pronoun.word == "them")]
            if fitting or any(token.is_noun and not token.date and token.word != "way" for token in tokens):
                return fitting[0] if len(fitting) == 1 else Phrase()
        return Phrase()

    def place_before(self, word: Token) -> Phrase:
        """The place that "there" points back to, in this sentence or the one before."""
        assert self._sentence
        earlier = [
            *(self._previous.tokens if self._previous else ()),
            *(t for t in self._sentence.tokens if t.start < word.start),
        ]
        runs = (
            Phrase.of(earlier[a:b])
            for a, b in reversed(list(name_runs(earlier)))
            if a and earlier[a - 1].word in ("in", "to", "from")
        )
        return next((name for name in runs if not self.is_person(name)), Phrase())

    def role_name(self, phrase: Phrase) -> str | None:
        """ "my father" for "Dad"; "Ann's boss" for "her new boss"."""
        owner, rest = self.owner(phrase.core)
        rest = rest.without(PASSING - {"old", "former"})
        words = [
            PET_NAMES.get(t.word) or (t.text if t.tag == "NNP" else t.word)
            for t in rest.tokens
            if t.tag != "CD"
        ]
        if not owner or not words:
            return None
        if owner.kind != "speaker":
            return f"{owner.name}'s {' '.join(words)}"
        if phrase.first == "the":
            return f"the {' '.join(words)}"
        mine = phrase.first if phrase.first in OWN else "my"
        return f"{mine if owner.name == OWNER else owner.name + chr(39) + 's'} {' '.join(words)}"

    def is_person(self, name: Phrase) -> bool:
        if name.text in self._named:
            return self._named[name.text] in (*PEOPLE, "pet")
        if name.first.rstrip(".") in TITLES or name.first in self._speakers:
            return True
        return self.could_be_person(name) and self._senses.noun(Phrase(name.tokens[:1])) == "given-name"

    def could_be_person(self, name: Phrase) -> bool:
        """Whether it is spelt like a person's name, and known as nothing else."""
        if name.text in self._named or name.first.rstrip(".") in TITLES:
            return self._named.get(name.text, "relative") in (*PEOPLE, "pet")
        spelt_so = all(
            (token.text.istitle() and token.text[-1].isalpha()) or token.word[:2] == "mc"
            for token in name.tokens
        )
        if not spelt_so or len(name.tokens) > 3:
            return False
        if len(name.tokens) > 1 and any(map(is_common_word, name.words)):
            given = self._senses.noun(Phrase(name.tokens[:1])) == "given-name"
            return given and listed_noun(name.words[-1]) in (None, "job", "thing", "given-name")
        return self._senses.noun(name) not in ("place", "company", "school", "bank", "software", "vehicle")

    def has_role(self, who: Referent) -> bool:
        return who.name in self._own

    def is_pet(self, who: Referent) -> bool:
        return self._named.get(who.name) == "pet" or listed_noun(who.phrase.head) == "pet"

    def _by_name(self, name: Phrase) -> Referent:
        return Referent(name.text, "person" if self.is_person(name) else "named", name)

    def _is_role(self, phrase: Phrase) -> bool:
        determined = phrase.tokens[0].tag in ("PRP$", "DT") or any(
            token.tag == "POS" for token in phrase.tokens
        )
        if not determined:
            return len(phrase.tokens) == 1 and listed_noun(phrase.first) in ("relative", "carer")
        return _is_creature(phrase, self._senses.noun(phrase))

    def _object_before(self, clause: Clause) -> Phrase:
        """What "it" is in "Got a new car! It's a Volvo" and "I have a class soon - it's every two weeks"."""
        assert self._sentence
        earlier = [token for token in self._sentence.tokens if token.start < clause.subject.tokens[0].start]
        same_turn = self._previous and self._previous.turn is self._sentence.turn
        tokens = (
            earlier
            if any(token.is_noun for token in earlier)
            else self._previous.tokens
            if self._previous and same_turn
            else []
        )
        for index, token in enumerate(tokens):
            had = (
                tokens is earlier
                and index
                and tokens[index - 1].word in ("have", "got")
                and token.word in ("a", "an")
            )
            had = had or (token.word in ("changed", "switched") and "to" not in (t.word for t in tokens))
            had = had or (token.word in OWN and "anymore" in (t.word for t in tokens))
            if ((token.word == "new" and token.tag != "NNP") or had) and (
                end := noun_phrase_end(tokens, index + 1)
            ) > index + 1:
                thing = Phrase.of(tokens[index + bool(had) : end]).bare
                return Phrase.of([Token("my", "my", token.start, token.start, "PRP$"), *thing.tokens])
        return Phrase()

    def _holds_last_thing(self, sentence: Sentence) -> bool:
        return self._last_thing is not None and self._last_thing.phrase.tokens[0] in sentence.tokens

    def _antecedent(self, pronoun: Token) -> Referent | None:
        assert self._sentence
        gender = _THIRD_PERSON[pronoun.word]
        possessed = (
            {t.word for t in self._sentence.tokens if 0 < t.start - pronoun.end < 3}
            if pronoun.tag == "PRP$"
            else set()
        )
        for candidates in (self._people_in(self._sentence, pronoun.start), *self._recent):
            for candidate in candidates:
                if candidate.phrase.head in possessed:
                    continue
                if self._gender.setdefault(candidate.name, _gender_of(candidate.phrase) or gender) == gender:
                    return candidate
        return None

    def _people_in(self, sentence: Sentence, before: int) -> list[Referent]:
        """Those whom a sentence mentions before an offset: subjects first, the latest of them foremost."""
        tokens = [token for token in sentence.tokens if token.end <= before]
        phrases = [
            c.subject for c in reversed(sentence.clauses) if c.subject and c.subject.tokens[-1].end <= before
        ]
        phrases = [phrase for phrase in phrases if phrase.first != "it"]
        phrases += [
            Phrase.of(tokens[start:end])
            for start, end in name_runs(tokens)
            if not start or tokens[start - 1].word not in ("in", "at", "the", "a", "on", "into")
        ]
        phrases += [
            Phrase.of(tokens[noun_phrase_start(tokens, index + 1) : index + 1])
            for index, token in enumerate(tokens)
            if token.tag == "NN" and listed_noun(token.word) in (*PEOPLE, "pet")
            if not any(
                following.is_noun and not following.date for following in tokens[index + 1 : index + 2]
            )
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
        subjects = {token for clause in sentence.clauses for token in clause.subject.tokens}
        people.sort(key=lambda who: who.kind != "person" and who.phrase.tokens[0] not in subjects)
        return [replace(who, kind="person") for who in people]


def _may_be_person(token: Token) -> bool:
    """A quick test, which spares the embedder most nouns."""
    return token.tag == "NNP" or token.word in _THIRD_PERSON or listed_noun(token.word) in (*PEOPLE, "pet")


def _gender_of(phrase: Phrase) -> str | None:
    words = {PET_NAMES.get(word, word).rstrip(".") for word in (phrase.head, phrase.first)}
    return "she" if words & FEMALE else "he" if words & MALE else None


def _leaves_out_i(clause: Clause) -> bool:
    """Diaries and hurried messages say "Moved to Leeds" and "still working at the library"."""
    first = next(token for token in clause.group if token.is_verb)
    if clause.opener not in ("", "so", "and", "but", "plus", "then"):
        return False
    nouns = [token for token in clause.lead if token.is_noun and not token.date]
    if nouns and (
        clause.lead[-1].tag != "."
        or (clause.lead[-1].word == ","
        and (len(nouns) > 1 or nouns[0].tag == "NNP" or clause.lead[0].tag in ("DT", "PRP$")))
    ):
        return False
    return first.tag in ("VBD", "VBN", "VBP", "VBG") and first.word not in ("are", "was", "were", "like")
