"""The sentences of an answer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memcli.answer.inquiry import Inquiry
from memcli.dates import format_date
from memcli.records import ASSISTANT, Answer, Hit

REFUSAL = "I don't have that."

_LONGEST_QUOTE = 320
_NEAREST = 3


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def by_date(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (hit.date, hit.path, hit.line, hit.start))


def speaker_of(inquiry: Inquiry, hit: Hit) -> str:
    return (
        "You"
        if inquiry.is_owner(hit.speaker)
        else "The assistant"
        if hit.speaker == ASSISTANT
        else hit.speaker
    )


def quoted(inquiry: Inquiry, hit: Hit) -> str:
    return f"{speaker_of(inquiry, hit)} said on {format_date(hit.date)}: “{one_line(hit.text)}”"


def dated(inquiry: Inquiry, hit: Hit) -> str:
    """A line of a list of statements."""
    speaker = "" if inquiry.is_owner(hit.speaker) else f", {hit.speaker}"
    return f"{format_date(hit.date)}{speaker}: {one_line(hit.text)}"


def second_person(text: str) -> str:
    """The asker's own words, as said back to them."""
    swaps = {
        "i": "you",
        "my": "your",
        "me": "you",
        "we": "you",
        "our": "your",
        "i'm": "you're",
        "i've": "you've",
    }
    swapped = " ".join(swaps.get(word.lower(), word) for word in text.split())
    return swapped.replace("you was ", "you were ").replace("you am ", "you are ")


def refusal(inquiry: Inquiry, reason: str = "") -> Answer:
    unknown = [w.text for w in inquiry.plan.words if w.part in ("name", "owned") and not inquiry.is_known(w)]
    if unknown and not reason:
        reason = f"Nothing in your memory mentions {listed([f'“{word}”' for word in unknown])}."
    nearest = [
        max(
            passage.statements,
            key=lambda each: (inquiry.coverage(inquiry.plan.words, each.terms), len(each.text)),
        ).hit
        for passage in inquiry.retrieved[:_NEAREST]
    ]
    return Answer(f"{REFUSAL} {reason}".strip(), abstained=True, nearest=nearest)
