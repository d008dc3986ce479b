"""Decides whether a document is a dialogue, and which of its possible markers begin turns."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from memcli.importers.markers import Marker, find_markers
from memcli.importers.markup import fenced_lines

# Labels that notes, forms, recipes and minutes use. They are never people.
_FIELD_WORDS = frozenset(
    "note notes todo to do done doing task tasks action actions item items agenda attendees present "
    "absent apologies participants decision decisions summary subject topic topics title date time when "
    "where who what why how location venue place from cc bcc re sent tags tag status priority owner due "
    "deadline next step steps goal goals idea ideas question questions answer answers q a problem "
    "solution issue issues cause fix result results outcome example examples tip tips warning caution "
    "important reminder remember update updates edit ps p.s. nb fyi source sources link links url "
    "reference references author pros cons pro con plan plans ingredients ingredient method directions "
    "instructions serves servings yield prep cook total recipe breakfast lunch dinner supper snack "
    "morning afternoon evening night today tomorrow yesterday day week month monday tuesday wednesday "
    "thursday friday saturday sunday mon tue wed thu fri sat mood weather sleep energy gratitude grateful "
    "highlight highlights win wins lesson lessons thought thoughts quote work home health exercise "
    "workout weight name phone email address price cost budget description type category version input "
    "output error system model tool option options context background conclusion overview introduction "
    "blocker blockers risk risks meeting project created updated exported chapter part section phase "
    "before after expected actual good bad reading read book rating review comment comments reason "
    "details info debug warn chair minutes car house money family travel school".split()
)
_PARTICLES = frozenset("de del della di da dos du van von der den la le al el bin ibn".split())
_TALK = re.compile(r"[?？]|\b(?:i|me|my|we|our|you|your|hi|hey|hello|thanks|yes|yeah|no|ok|okay)\b", re.I)
_NAMED_STYLES = ("bold", "plain", "alone", "heading")
_MOST_WITHOUT_RETURN = 5
_LONGEST_PREAMBLE = 400


def turn_markers(lines: list[str]) -> list[Marker]:
    """The markers of the one style that the document uses; empty when it is not a dialogue."""
    markers = find_markers(lines)
    if len(markers) < 2:
        return []
    markers = [marker for marker in _outside_fences(lines, markers) if not _names_account(marker, lines)]
    # A turn may quote a transcript in another style, but the outer one always begins first.
    for strict in (True, False):
        styles: dict[str, list[Marker]] = defaultdict(list)
        for marker in markers:
            styles[marker.style + (marker.variant if strict else "")].append(marker)
        dialogues = [found for group in styles.values() if (found := _dialogue(group, lines))]
        if dialogues:
            return min(dialogues, key=lambda dialogue: dialogue[0].line)
    return []


def is_tool(marker: Marker) -> bool:
    return (
        marker.style == "heading"
        and marker.label.lower() in ("plugin", "tool")
        and bool(marker.aside or ":" in marker.variant)
    )


def is_field_word(word: str) -> bool:
    return word.lower() in _FIELD_WORDS


def _names_account(marker: Marker, lines: list[str]) -> bool:
    """An exporter's header gives the account as "**User:** Ada", just above the date."""
    return "".join(lines[marker.line + 1 : marker.line + 2]).startswith("**Created:**")


def _outside_fences(lines: list[str], markers: list[Marker]) -> list[Marker]:
    usual = {marker.line for marker in markers if marker.role}
    bodies = list(lines)
    for marker in markers:
        if lines[marker.line][marker.end :].lstrip().startswith("```"):
            bodies[marker.line] = lines[marker.line][marker.end :]
    fenced = fenced_lines(bodies, usual.__contains__)
    return [
        marker
        for marker in markers
        if marker.line not in fenced
        or (bodies[marker.line] != lines[marker.line] and marker.line - 1 not in fenced)
    ]


def _dialogue(markers: list[Marker], lines: list[str]) -> list[Marker]:
    roles = {marker.role for marker in markers}
    if roles >= {"user", "assistant"}:
        return _with_usual_labels(markers, lines)
    if markers[0].style in _NAMED_STYLES:
        return _between_people(markers, lines)
    return []


def _with_usual_labels(markers: list[Marker], lines: list[str]) -> list[Marker]:
    """A role's first label always begins a turn; another label for it only when it is that role's turn."""
    if markers[0].style == "alone":
        ruled = [marker for marker in markers if _follows_rule(marker, lines)]
        if {marker.role for marker in ruled} >= {"user", "assistant"}:
            first = next(marker for marker in markers if marker.role)
            markers = [first, *(marker for marker in ruled if marker is not first)]
    labels = {marker.role: marker.label.lower() for marker in reversed(markers)}
    usual = [marker for marker in markers if marker.role or is_tool(marker)]
    chosen: list[Marker] = []
    for marker, following in zip(usual, [*usual[1:], None], strict=True):
        neighbours = (chosen[-1].role if chosen else None, following.role if following else None)
        if not marker.role or marker.label.lower() == labels[marker.role] or marker.role not in neighbours:
            chosen.append(marker)
    return chosen


def _follows_rule(marker: Marker, lines: list[str]) -> bool:
    return "---" in (line.strip() for line in lines[max(0, marker.line - 2) : marker.line])


def _between_people(markers: list[Marker], lines: list[str]) -> list[Marker]:
    spoken = [marker for marker in markers if marker.role or _is_name(marker.label)]
    if any(marker.role == "assistant" for marker in spoken):
        spoken = _talking_to_assistant(spoken)
    spoken = _one_spelling(spoken)
    counts = Counter(marker.label for marker in spoken)
    if len(counts) < 2 or sum(map(len, lines[: spoken[0].line])) > _LONGEST_PREAMBLE:
        return []
    openings = [_opening(marker, lines) for marker in spoken]
    talk = sum(bool(_TALK.search(text)) for text in openings) / len(spoken)
    sentences = sum(text.endswith((".", "!", "?", "。", "！", "？")) for text in openings) / len(spoken)
    if _takes_turns(spoken, counts):
        is_dialogue = talk >= 0.25 or (sentences >= 0.75 and spoken[0].style != "heading")
    else:
        # With no speaker returning, only the wording tells an exchange from a list of labelled remarks.
        is_answered = spoken[1].role == "assistant"
        is_bare = spoken[0].style in ("bold", "plain") and (is_answered or len(markers) == len(spoken))
        has_preamble = any(line.rstrip().endswith((".", ":")) for line in lines[: spoken[0].line])
        is_spoken = talk >= 0.3 if spoken[0].style == "bold" else talk >= 0.5 and sentences >= 0.5
        is_dialogue = is_bare and is_spoken and not has_preamble and len(spoken) <= _MOST_WITHOUT_RETURN
    return spoken if is_dialogue else []


def _talking_to_assistant(markers: list[Marker]) -> list[Marker]:
    """Replies are full of bold labels. A person speaks before the first reply, or before several."""
    first_reply = next(marker.line for marker in markers if marker.role == "assistant")
    prompts = Counter(
        marker.label for marker, following in pairwise(markers) if following.role == "assistant"
    )
    people = {
        marker.label.lower() for marker in markers if marker.line < first_reply or prompts[marker.label] > 1
    }
    kept = [marker for marker in markers if marker.role or marker.label.lower() in people]
    if len(people - {marker.label.lower() for marker in markers if marker.role}) == 1:
        return [marker if marker.role else replace(marker, named_user=True) for marker in kept]
    return kept


def _one_spelling(markers: list[Marker]) -> list[Marker]:
    spellings = {marker.label.lower(): marker.label for marker in reversed(markers)}
    return [replace(marker, label=spellings[marker.label.lower()]) for marker in markers]


def _takes_turns(markers: list[Marker], counts: Counter[str]) -> bool:
    changes = sum(earlier.label != later.label for earlier, later in pairwise(markers))
    return changes >= len(counts) and len(counts) <= 0.8 * len(markers)


def _is_name(label: str) -> bool:
    words = label.split()
    if len(label) < 2 or is_field_word(words[0]) or is_field_word(words[-1]):
        return False
    if words[0].lower() in ("speaker", "person", "participant"):
        return len(words) <= 2
    if len(words) == 1:
        return not re.search(r"[\d_]", label)
    return all(word in _PARTICLES or (word[0].isalpha() and not word[0].islower()) for word in words)


def _opening(marker: Marker, lines: list[str]) -> str:
    candidates = [lines[marker.line][marker.end :], *lines[marker.line + 1 : marker.line + 3]]
    text = next((line.strip() for line in candidates if line.strip()), "")
    return text if len(text) < 1000 else text[:500] + text[-500:]
