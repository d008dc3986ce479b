"""The lines of a Markdown or text transcript that could begin a turn, in every style."""

from __future__ import annotations

import re
from dataclasses import dataclass

from memcli.records import Role

_USER_LABELS = "user|human|you|me|prompt"
_ASSISTANT_LABELS = (
    "assistant|ai|ai assistant|chatgpt|gpt|claude|claude code|gemini|bard|copilot|github copilot|"
    "cursor|codex|grok|deepseek|perplexity|bot|chatbot|agent|response"
)
_USER = re.compile(_USER_LABELS, re.I)
_ASSISTANT = re.compile(
    rf"(?:{_ASSISTANT_LABELS})|"
    r"(?:chatgpt|gpt|claude|gemini)[ -](?:\d[\w.]*|opus|sonnet|haiku)(?:[ -][\w.]+)?",
    re.I,
)

_ICON = r"(?:[^\w\s*#>\[\]()`|+=<\"'“.,:;/\\~!-]{1,5}\s?)?"
_LABEL = rf"{_ICON}(?P<label>[^\W\d_][\w.'’-]{{0,30}}(?: [\w.'’-]{{1,30}}){{0,3}}?)"
_ASIDE = r"(?:\s?[(\[](?P<aside>[^()\[\]]{1,80})[)\]])?"
_LATE_ASIDE = r"(?:\s?[_*]?[(\[](?P<late>[^()\[\]]{1,80})[)\]][_*]?)?"
_LEAD = r"(?:[(\[](?P<lead>\d[^()\[\]]{3,40})[)\]]\s?)?"
_TAIL = r"(?:\s[-–—·|@]\s(?P<tail>.{0,60}\d.{0,20}))?"
_COLON = r"\s?[:：]"
_STYLES = (
    (
        "specstory",
        re.compile(r"_\*\*(?P<label>User|Agent|Assistant)(?: \((?P<aside>.{0,200})\))?\*\*_\s*$", re.I),
    ),
    (
        "callout",
        re.compile(rf">\s?\[!nexus_(?P<label>user|agent)\][+-]?(?:\s\*\*[^*]{{1,40}}\*\*)?{_TAIL}\s*$", re.I),
    ),
    ("said", re.compile(r"(?:#{1,6}\s)?(?:\*\*)?(?P<label>\w{2,20}) said(?::\*\*|:?(?:\*\*)?\s*$)", re.I)),
    (
        "heading",
        re.compile(
            rf"(?P<level>#{{1,6}})\s{{1,4}}(?:\d{{1,5}}[.)]\s)?{_ICON}(?:\*\*)?{_LABEL}{_ASIDE}(?P<colon>:)?(?:\*\*)?"
            rf"{_LATE_ASIDE}:?\s?{_ICON}{_TAIL}\s*$"
        ),
    ),
    ("bold", re.compile(rf"{_LEAD}{_ICON}(?:\*\*|__){_LABEL}{_ASIDE}{_COLON}\s?(?:\*\*|__)")),
    ("bold", re.compile(rf"{_LEAD}{_ICON}(?:\*\*|__){_LABEL}{_ASIDE}(?:\*\*|__){_LATE_ASIDE}{_COLON}")),
    ("alone", re.compile(rf"{_ICON}\*\*{_LABEL}{_ASIDE}\*\*{_LATE_ASIDE}{_TAIL}\s*$")),
    ("inline heading", re.compile(rf"#{{1,6}}\s{_LABEL}{_ASIDE}:\s")),
    ("bullet", re.compile(rf"[-*]\s(?:\*\*)?{_LABEL}{_ASIDE}(?::\*\*|\*\*:|:(?=\s))")),
    ("italic", re.compile(rf"[*_]{_LABEL}{_ASIDE}(?::[*_]|[*_]:)(?![*_])")),
    ("bracket", re.compile(rf"\[{_LABEL}\](?::|\s|$)")),
    ("plain", re.compile(rf"{_LEAD}{_LABEL}{_ASIDE}{_COLON}(?![:/\\]|(?<=\d:)\d)")),
)
_LONGEST_MARKER = 300


@dataclass(frozen=True, slots=True)
class Marker:
    line: int
    style: str
    variant: str
    """For headings, the level and the colon, which tell a marker from a heading in a reply."""
    label: str
    role: Role | None
    """`None` unless the label is one of the usual ones."""
    aside: str
    """What stands beside the label, such as a time or a model's name."""
    end: int
    """Where the turn's own text begins on the line."""
    named_user: bool = False
    """Whether the label is the name of the one person who is talking to an assistant."""


def find_markers(lines: list[str]) -> list[Marker]:
    return [marker for number, line in enumerate(lines) if line and (marker := _marker(number, line))]


def _marker(number: int, line: str) -> Marker | None:
    head = line[:_LONGEST_MARKER]
    if ":" not in head and "：" not in head and head[0].isalnum() and " said" not in head:
        return None
    for style, pattern in _STYLES:
        if match := pattern.match(head):
            parts = {key: value for key, value in match.groupdict().items() if value}
            aside = next((parts[key] for key in ("tail", "lead", "late", "aside") if key in parts), "")
            variant = parts.get("level", "") + parts.get("colon", "")
            return Marker(
                number, style, variant, parts["label"], role_of_label(parts["label"]), aside, match.end()
            )
    return None


def role_of_label(label: str) -> Role | None:
    if _USER.fullmatch(label):
        return "user"
    return "assistant" if _ASSISTANT.fullmatch(label) else None
