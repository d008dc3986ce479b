"""The sentences that go from a conversation that stays."""

from __future__ import annotations

import bisect
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from memcli.pages.markdown import one_line
from memcli.records import Claim, Conversation
from memcli.sentences import Span, sentence_spans
from memcli.vault.forgotten import mask

_PRONOUN = re.compile(r"(?i)(?:(?:and|but|so) )?(?:he|she|his|her)\b")


@dataclass(slots=True)
class Cut:
    """The parts of one conversation that go."""

    conversation: Conversation
    spans: dict[str, set[Span]] = field(default_factory=lambda: defaultdict(set))
    """By turn id, or `TITLE`."""
    speakers: set[str] = field(default_factory=set)

    def texts(self) -> list[str]:
        turns = self.conversation.turns
        return [turn.text[start:end] for turn in turns for start, end in self.spans.get(turn.id, ())]

    def covers(self, claim: Claim) -> bool:
        return any(start < claim.end and claim.start < end for start, end in self.spans.get(claim.turn, ()))


def sentences_around(text: str, matches: list[Span]) -> Iterator[Span]:
    sentences = sentence_spans(text)
    for start, end in matches:
        first = bisect.bisect_right(sentences, start, key=lambda span: span[1])
        touched = sentences[first : bisect.bisect_left(sentences, end, key=lambda span: span[0])]
        yield (min(start, touched[0][0]), max(end, touched[-1][1])) if touched else (start, end)


def follow_pronouns(cut: Cut) -> None:
    """Left behind, "He is being brave about it" would still speak of him, or seem to speak of another."""
    for turn in cut.conversation.turns:
        if spans := cut.spans.get(turn.id):
            ends = {end for _, end in spans}
            for before, sentence in itertools.pairwise(sentence_spans(turn.text)):
                if before[1] in ends and _PRONOUN.match(turn.text, *sentence) and sentence[1] not in ends:
                    spans.add(sentence)
                    ends.add(sentence[1])


def title_repeats(cut: Cut) -> bool:
    """A note's title is often its opening words."""
    title = one_line(cut.conversation.title).rstrip(".…").casefold()
    sentences = (one_line(text).rstrip(".").casefold() for text in cut.texts())
    as_words = re.compile(rf"(?<!\w){re.escape(title)}(?!\w)")  # "Move" does not repeat "I moved".
    return bool(title) and any(
        each.startswith(title) or as_words.search(each) or each[:16] in title for each in sentences if each
    )


def leaves_nothing(cut: Cut) -> bool:
    return not any(
        character.isalnum()
        for turn in cut.conversation.turns
        for character in mask(turn.text, cut.spans.get(turn.id, ()))
    )
