"""Where the generated block lies in a page, and the record that it keeps of what was rendered."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field

from memcli.records import stable_id

BEGIN = "<!-- mem:begin -->"
_MARKER = re.compile(
    r"^\ufeff?[ \t]*<!-- mem:(?P<side>begin|end)\b(?P<data>[^\n]*?)-->[ \t]*(?:\r?\n|\Z)", re.M
)
_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.M)
HASH_LENGTH = 4


@dataclass(frozen=True, slots=True)
class Parts:
    """A page's text in three runs. `block` includes both markers, and is empty when the page has none."""

    before: str
    block: str = ""
    after: str = ""

    @property
    def lines(self) -> list[str]:
        """The lines between the markers."""
        return [line.removesuffix("\r") for line in self.block.rstrip("\r\n").split("\n")[1:-1]]


@dataclass(frozen=True, slots=True)
class Manifest:
    """What was last rendered into a page, so that the user's edits can be told from it."""

    kind: str = ""
    name: str = ""
    type: str = ""
    aliases: tuple[str, ...] = ()
    facts: dict[str, str] = field(default_factory=dict)
    """Each fact line's fingerprint, by id."""
    other: tuple[str, ...] = ()
    """Hashes of the headings and other lines that state no fact."""
    typed: tuple[str, ...] = ()
    """Further aliases that the front-matter held at the time, which are the user's."""
    digest: str = ""
    """Of all the lines, when none is the user's. It spares comparing an untouched block line by line."""

    def marker(self) -> str:
        data = {
            "page": self.kind,
            "name": self.name,
            "type": self.type,
            "aliases": self.aliases,
            "typed": self.typed,
            "facts": " ".join(f"{fact}:{fingerprint}" for fact, fingerprint in self.facts.items()),
            "other": " ".join(self.other),
            "digest": self.digest,
        }
        text = json.dumps({key: value for key, value in data.items() if value}, ensure_ascii=False)
        # No name may close the comment, or open a link or a comment of Obsidian's.
        safe = re.sub(r"[<>%\x7f-\x9f\u2028\u2029]|(?<=\[)\[", lambda found: f"\\u{ord(found[0]):04x}", text)
        return f"<!-- mem:end {safe} -->"


def split_page(text: str) -> Parts:
    """A marker that has lost its partner is the user's text, like everything else outside the block."""
    start = None
    for marker in _MARKER.finditer(text):
        if marker["side"] == "begin":
            start = marker.start() + marker[0].startswith("\ufeff")
        elif start is not None:
            return Parts(text[:start], text[start : marker.end()], text[marker.end() :])
    return Parts(text)


def read_manifest(parts: Parts) -> Manifest | None:
    """`None` when there is no block, or its last line is damaged."""
    markers = list(_MARKER.finditer(parts.block))
    if not markers:
        return None
    try:
        data = json.loads(markers[-1]["data"])
        return Manifest(
            kind=str(data.get("page", "")),
            name=str(data.get("name", "")),
            type=str(data.get("type", "")),
            aliases=tuple(map(str, data.get("aliases", ()))),
            typed=tuple(map(str, data.get("typed", ()))),
            digest=str(data.get("digest", "")),
            facts=dict(item.split(":", 1) for item in data.get("facts", "").split()),
            other=tuple(data.get("other", "").split()),
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None


def build_block(lines: list[str], manifest: Manifest, newline: str = "\n") -> str:
    gap = [] if lines[-1:] == [""] else [""]
    return "".join(line + newline for line in (BEGIN, *lines, *gap, manifest.marker()))


def has_stray_marker(parts: Parts) -> bool:
    return bool(_MARKER.search(parts.before) or _MARKER.search(parts.after))


def has_conflict(parts: Parts) -> bool:
    """Whether git left its conflict markers among the generated lines."""
    return bool(_CONFLICT.search(parts.block))


def lines_digest(lines: list[str]) -> str:
    return stable_id("h", *filter(None, lines), length=12)


def short_hash(text: str) -> str:
    digest = hashlib.sha256(text.encode("utf-8", "replace")).digest()
    return base64.b32encode(digest[:5]).decode().lower()[:HASH_LENGTH]
