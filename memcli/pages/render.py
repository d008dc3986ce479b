"""Turning the graph into the text of pages, around whatever the user wrote on them."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from memcli.graph import Graph, PageKey, Sources
from memcli.pages.block import Manifest, has_conflict, lines_digest, read_manifest, split_page
from memcli.pages.content import Content, more_line, page_content
from memcli.pages.edits import StrayLine, page_edits
from memcli.pages.lines import Fingerprint, LineError, other_hash, parse_line
from memcli.pages.markdown import escape, link, one_line
from memcli.pages.prose import has_prose, is_own_note, join_prose, with_block, without_block
from memcli.pages.wording import Wording
from memcli.records import Decision

Read = Callable[[str], str | None]
Recorded = Mapping[str, Sequence[Decision]]
Rendered = Iterator[tuple[str, str | None]]

MOVED = "moved"
MOST_ALIASES = 30


def render_stale(graph: Graph, sources: Sources, read: Read, recorded: Recorded | None = None) -> Rendered:
    """The new text of each page that is out of date; `None` deletes it.

    `recorded` holds, by page, the hand edits that have just become decisions. A page with any other edit
    was saved a moment ago, and is left for the next command.
    """
    keys = {key.path: key for key in graph.stale_pages()}
    if recorded and recorded.keys() - keys.keys():
        keys = {key.path: key for key in graph.all_pages() if key.path in recorded} | keys
    return render_pages(graph, sources, keys.values(), read, recorded)


def render_pages(
    graph: Graph, sources: Sources, keys: Iterable[PageKey], read: Read, recorded: Recorded | None = None
) -> Rendered:
    """As `render_stale`, for the given pages. Those whose text stays the same are left out."""
    wording = Wording(graph, sources)
    arriving: dict[str, list[str]] = {}
    ordered = sorted(keys, key=lambda key: (not key.gone, key.path))
    wanted = {key.moved_to for key in ordered} & {key.path for key in ordered if not key.gone}
    live = {path for path in wanted if path and not is_own_note(read(path) or "")}
    for key in ordered:
        old = read(key.path)
        strays = _strays(key.path, old or "", (recorded or {}).get(key.path, ()))
        content = page_content(graph, wording, key) if strays is not None else None
        if strays is None:
            new = old
        elif key.gone and redirect_target(old or ""):
            continue
        elif content:
            new = with_block(old or "", *_block(wording, key, content, strays))
        else:
            new = _remains(old, strays)
            if new and key.moved_to in live:
                arriving.setdefault(key.moved_to, []).append(new)
                new = None
            elif new:
                # The empty block keeps it a page; without one, its text would be read as a note.
                new = with_block(old or "", [stray.text for stray in strays], Manifest())
        for prose in arriving.pop(key.path, ()):
            new = join_prose(new or "", prose)
        if new != old:
            yield key.path, new


def redirect(path: str, name: str) -> str:
    """A page for a former name, so that the links to it in the user's own notes keep working."""
    line = f"This page is now {link(path.rpartition('/')[2], name)}."
    return with_block("", [line], Manifest(MOVED, name, other=(other_hash(line),)))


def redirect_target(text: str) -> str | None:
    """The name that a page written by `redirect` leads to."""
    manifest = read_manifest(split_page(text))
    return manifest.name if manifest and manifest.kind == MOVED else None


def _strays(path: str, text: str, recorded: Sequence[Decision]) -> list[StrayLine] | None:
    """The user's lines in the block, or `None` if rendering would lose an edit."""
    parts = split_page(text)
    if is_own_note(text) or has_conflict(parts) or (parts.block and read_manifest(parts) is None):
        return None
    edits = page_edits(path, text, recorded[0].made if recorded else dt.datetime.min)
    unrecorded = {decision.id for decision in edits.decisions} - {decision.id for decision in recorded}
    return None if unrecorded else edits.strays


def _remains(text: str | None, strays: list[StrayLine]) -> str | None:
    if text is None or not (strays or has_prose(text)):
        return None
    return without_block(text, [stray.text for stray in strays])


def _block(
    wording: Wording, key: PageKey, content: Content, strays: list[StrayLine]
) -> tuple[list[str], Manifest]:
    lines = [stray.text for stray in strays if stray.section not in {s.title for s in content.sections}]
    held = {stray.fact for stray in strays}
    facts: dict[str, str] = {}
    other: list[str] = []
    for number, section in enumerate(content.sections):
        body = []
        for fact in section.facts:
            if fact.id in facts:
                continue
            text = wording.fact_line(fact, subject=section.subjects)
            try:
                line = parse_line(text)
            except LineError:  # A subject that reads as a date, say: shown, but not open to editing.
                text = text.rpartition(" ^")[0]
                other.append(text)
            else:
                repeated = len(fact.supports) > 1
                facts[fact.id] = str(
                    Fingerprint(line.hashes(), fact.kind, line.struck, fact.negated, repeated)
                )
            if fact.id not in held:
                body.append(text)
        body += [*section.lines, *(stray.text for stray in strays if stray.section == section.title)]
        if body or number == 0:
            heading = f"## {escape(section.title)}"
            lines += ["", heading, *([""] if body else []), *body]
            other += [heading, *section.lines]
    if content.more:
        lines += ["", more_line(content.more)]
        other.append(lines[-1])
    entity = content.entity
    return lines, Manifest(
        key.kind,
        one_line(content.name),
        entity.type if entity else "",
        _aliases(key.path, [entity.name, *entity.aliases]) if entity else (),
        facts,
        tuple(map(other_hash, other)),
        digest="" if strays else lines_digest(lines),
    )


def _aliases(path: str, names: Iterable[str]) -> tuple[str, ...]:
    """Every name but the file's own, which Obsidian knows already."""
    own = path.rpartition("/")[2].removesuffix(".md").casefold()
    distinct = dict.fromkeys(name for name in map(one_line, names) if name and name.casefold() != own)
    return tuple(distinct)[:MOST_ALIASES]
