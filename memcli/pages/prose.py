"""The user's part of a page, apart from what `mem` generated."""

from __future__ import annotations

import datetime as dt
from collections.abc import Container
from dataclasses import replace

from memcli.pages.block import Manifest, Parts, build_block, has_stray_marker, read_manifest, split_page
from memcli.pages.edits import page_edits
from memcli.pages.lines import line_id
from memcli.pages.properties import as_listed, read_properties, with_properties, without_generated


def prose_of(text: str) -> str:
    """The page without its block, and without its front-matter unless the user has touched that."""
    parts = split_page(text)
    return without_generated(parts.before, read_manifest(parts)) + parts.after


def has_prose(text: str) -> bool:
    return bool(prose_of(text).replace("\ufeff", "").strip())


def blank_block(text: str) -> str:
    """The user's text around an empty block, which the next rendering fills.

    Two versions of a page that differ only in what was generated blank to the same text, so they merge.
    """
    parts = split_page(text)
    if not parts.block:
        return text
    before = without_generated(parts.before, read_manifest(parts))
    typed = [stray.text for stray in page_edits("", text, dt.datetime.min).strays if not stray.fact]
    return before + build_block(typed, Manifest(), newline_of(parts)) + parts.after


def without_facts(text: str, facts: Container[str | None]) -> str:
    """The page as if these facts had never been rendered into it, even where their lines were edited."""
    parts = split_page(text)
    manifest = read_manifest(parts)
    lines = [line for line in parts.lines if line_id(line) not in facts]
    if manifest is None or lines == parts.lines:
        return text
    kept = {fact: fingerprint for fact, fingerprint in manifest.facts.items() if fact not in facts}
    return parts.before + build_block(lines, replace(manifest, facts=kept), newline_of(parts)) + parts.after


def newline_of(parts: Parts) -> str:
    first_line = (parts.block or parts.before).partition("\n")[0]
    return "\r\n" if first_line.endswith("\r") else "\n"


def with_block(text: str, lines: list[str], manifest: Manifest) -> str:
    """Puts the block where the last one was, or else after the user's text."""
    parts = split_page(text)
    newline = newline_of(parts)
    before = with_properties(parts.before, read_manifest(parts), manifest, newline)
    if text.strip() and not parts.block:
        before = _ending_paragraph(before, newline)
    return before + build_block(lines, as_listed(manifest, before), newline) + parts.after


def without_block(text: str, kept: list[str]) -> str:
    """The user's part of a page that has lost its subject; `kept` are their lines in the block."""
    parts = split_page(text)
    newline = newline_of(parts)
    before = with_properties(parts.before, read_manifest(parts), Manifest(), newline)
    return before + "".join(line + newline for line in kept) + parts.after


def is_own_note(text: str) -> bool:
    """Whether a file that lies where a page belongs is the user's own, which is never rewritten."""
    parts = split_page(text)
    if parts.block or has_stray_marker(parts) or not text.strip():
        return False
    properties = read_properties(text)
    return properties.type is None or properties.aliases is None


def join_prose(text: str, arriving: str) -> str:
    """Adds the user's text from another page, just above this page's block."""
    parts = split_page(text)
    newline, manifest = newline_of(parts), read_manifest(parts)
    own = without_generated(parts.before, manifest)
    before = (_ending_paragraph(own, newline) if own.strip() else "") + _ending_paragraph(arriving, newline)
    if manifest is None:
        return before + parts.block + parts.after
    # Front-matter that arrives takes the place of the generated one, and so has to list the aliases.
    before = with_properties(before, None, manifest, newline)
    return before + build_block(parts.lines, as_listed(manifest, before), newline) + parts.after


def _ending_paragraph(text: str, newline: str) -> str:
    if text.endswith(newline * 2):
        return text
    return text + (newline if text.endswith("\n") else newline * 2)
