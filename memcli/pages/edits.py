"""What the user changed on a page, worked out from the page alone."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, field

from memcli.extract.relations import match_relation
from memcli.graph import decisions
from memcli.pages.block import (
    Manifest,
    Parts,
    has_conflict,
    has_stray_marker,
    lines_digest,
    read_manifest,
    split_page,
)
from memcli.pages.lines import NOT, FactLine, Fingerprint, LineError, line_id, other_hash, parse_line
from memcli.pages.properties import ENTITY_TYPES, read_properties
from memcli.records import OWNER, ClaimKind, Decision, Precision

EVENTS = "Events"
PLANS = "Plans"
_SECTION_KINDS: dict[str, ClaimKind] = {EVENTS: "event", PLANS: "plan"}


@dataclass(frozen=True, slots=True)
class StrayLine:
    """A line of the user's in the block that states no fact. It stays as it is, under its heading."""

    text: str
    section: str
    fact: str | None = None


@dataclass(frozen=True, slots=True)
class PageEdits:
    decisions: list[Decision] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    strays: list[StrayLine] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Written:
    """A fact line that is not as it was rendered."""

    line: FactLine
    text: str
    section: str
    number: int
    fact: str | None


def page_edits(path: str, text: str, modified: dt.datetime) -> PageEdits:
    """The decisions that the page's edits amount to. `modified` is when the file was saved."""
    parts = split_page(text)
    if has_conflict(parts):
        return PageEdits(problems=[f"{path}: git left a conflict here. Resolve it, or delete the block."])
    manifest = read_manifest(parts)
    if manifest is None:
        return PageEdits(problems=_damage(path, parts))
    return _Comparison(path, parts, manifest, modified).edits()


def _damage(path: str, parts: Parts) -> list[str]:
    if parts.block or has_stray_marker(parts):
        return [
            f"{path}: a `mem:begin` or `mem:end` line is damaged or missing, so edits to the facts here are "
            "not read. Restore the line, or delete the rest of the block."
        ]
    return []


class _Comparison:
    def __init__(self, path: str, parts: Parts, manifest: Manifest, made: dt.datetime) -> None:
        self._path = path
        self._parts = parts
        self._manifest = manifest
        self._made = made
        self._missing = {fact: Fingerprint.read(text) for fact, text in manifest.facts.items()}
        self._edits = PageEdits()

    def edits(self) -> PageEdits:
        found = [*self._property_edits()]
        lines = self._parts.lines
        emptied = not any(map(str.strip, lines))  # Which says nothing about the facts that it held.
        if not emptied and lines_digest(lines) != self._manifest.digest:
            found += self._line_edits()
        self._edits.decisions.extend({decision.id: decision for decision in found}.values())
        return self._edits

    def _line_edits(self) -> Iterator[Decision]:
        written = list(self._written_lines())
        for item in sorted(written, key=lambda item: item.fact is None):
            fact = item.fact if item.fact in self._missing else self._rewritten(item.line)
            before = self._missing.pop(fact) if fact else None
            try:
                yield from list(self._changed(item, fact, before) if fact and before else self._added(item))
            except LineError as error:
                self._keep(item.text, item.section, item.number, fact, error)
        for stray in self._edits.strays:
            self._missing.pop(stray.fact or "", None)
        for fact in self._missing:
            yield decisions.reject(fact, made=self._made)

    def _written_lines(self) -> Iterator[_Written]:
        """Ticks off the lines that are unchanged, and yields the other fact lines."""
        section = ""
        generated = set(self._manifest.other)
        for number, text in enumerate(self._parts.lines, self._parts.before.count("\n") + 2):
            fact = line_id(text)
            if not text.strip():
                continue
            if fact is None and other_hash(text) in generated:
                section = text.lstrip("# ").strip() if text.startswith("#") else section
                continue
            try:
                line = parse_line(text)
            except LineError as error:
                self._keep(text, section, number, fact, error)
                continue
            before = self._missing.get(fact or "")
            if fact and before and (before.hashes, before.struck) == (line.hashes(), line.struck):
                del self._missing[fact]
            else:
                yield _Written(line, text, section, number, fact)

    def _keep(self, text: str, section: str, number: int, fact: str | None, error: LineError) -> None:
        self._edits.strays.append(StrayLine(text, section, fact))
        self._edits.problems.append(f"{self._path}:{number}: this line was left alone and not used: {error}.")

    def _rewritten(self, line: FactLine) -> str | None:
        """The fact whose line was typed over, id and all, to make this one."""
        now = line.hashes()
        slot = {
            fact: before
            for fact, before in self._missing.items()
            if (before.hashes.subject, before.hashes.attribute) == (now.subject, now.attribute)
        }
        same = [fact for fact, before in slot.items() if before.hashes.value == now.value]
        same_day = [fact for fact, before in slot.items() if before.hashes.date == now.date]
        return same[0] if same else same_day[0] if len(same_day) == 1 else None

    def _changed(self, item: _Written, fact: str, before: Fingerprint) -> Iterator[Decision]:
        line, now, old = item.line, item.line.hashes(), before.hashes
        moved = (now.subject, now.attribute) != (old.subject, old.attribute)
        redated = bool(line.date) and now.date != old.date
        if before.struck and not line.struck:
            raise LineError("it is over; to say that it holds again, add a new line with the date")
        if moved and line.attribute.startswith(NOT):
            yield decisions.reject(fact, made=self._made)
            return
        if moved and (before.negated or before.repeated):
            # A correction would keep the denial, or move only the first of the statements.
            yield decisions.reject(fact, made=self._made)
            yield from self._stated(line, before.kind)
            return
        if moved or redated or now.value != old.value:
            when, precision = line.when if redated else (None, "day")
            yield decisions.correct(
                fact,
                value=line.value if now.value != old.value else None,
                when=when,
                precision=precision,
                subject=self._subject(line) if now.subject != old.subject else None,
                attribute=line.attribute if now.attribute != old.attribute else None,
                made=self._made,
            )
        elif line.struck == before.struck and line.tail and now.tail != old.tail:
            raise LineError("the part after the dash comes from the conversation; edit the value before it")
        if line.struck and not before.struck:
            yield decisions.end(fact, made=self._made)

    def _added(self, item: _Written) -> Iterator[Decision]:
        if item.line.attribute.startswith(NOT):
            raise LineError("to deny a fact, delete its line, or strike it out if it was once true")
        kind = _SECTION_KINDS.get(item.section)
        if self._manifest.kind == "month" and not match_relation(item.line.attribute):
            kind = "event"
        yield from self._stated(item.line, kind)

    def _stated(self, line: FactLine, kind: ClaimKind | None) -> Iterator[Decision]:
        when, precision = self._when(line)
        stated = decisions.state(
            self._subject(line),
            line.attribute,
            line.value,
            kind=kind,
            when=when,
            precision=precision,
            made=self._made,
        )
        yield stated
        if line.struck:
            yield decisions.end(decisions.stated_fact_id(stated), made=self._made)
        if self._manifest.kind == "space":
            yield decisions.set_space(decisions.stated_fact_id(stated), self._manifest.name, made=self._made)

    def _when(self, line: FactLine) -> tuple[dt.date | None, Precision]:
        if not line.date and self._manifest.kind == "month":
            return FactLine(self._manifest.name, "", "", "").when
        return line.when

    def _subject(self, line: FactLine) -> str:
        if line.subject:
            return OWNER if line.subject.lower() in ("me", "i", "you") else line.subject
        return self._manifest.name if self._manifest.kind == "entity" else OWNER

    def _property_edits(self) -> Iterator[Decision]:
        rendered = self._manifest
        if not rendered.type:
            return
        name = rendered.name if rendered.kind == "entity" else OWNER
        now = read_properties(self._parts.before)
        chosen = ENTITY_TYPES.get((now.type or "").lower())
        if chosen and chosen != rendered.type and name != OWNER:
            yield decisions.retype(name, chosen, made=self._made)
        if now.aliases is None:
            return
        listed = {alias.casefold() for alias in now.aliases}
        generated = {alias.casefold() for alias in (*rendered.aliases, *rendered.typed, rendered.name)}
        for alias in now.aliases:
            if alias.casefold() not in generated:
                yield decisions.alias(name, alias, made=self._made)
        for alias in rendered.aliases:
            if alias.casefold() not in listed:
                yield decisions.keep_apart(alias, name, made=self._made)
