"""Forgetting: the words, what was read out of them, and a record without words that keeps them out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from memcli.errors import NotFoundError
from memcli.graph import Fact
from memcli.index.update import supported
from memcli.operations.forget_cuts import Cut
from memcli.operations.forget_phrases import Phrases, bare
from memcli.operations.forget_scope import Kind, Scope, find_scope
from memcli.operations.workspace import Workspace, now
from memcli.pages import has_prose, without_facts
from memcli.pages.markdown import one_line
from memcli.records import FORGOTTEN, Conversation, Decision, Entry, Extraction, Hit, Mention, stable_id
from memcli.vault import (
    FORGET,
    TITLE,
    Passage,
    Transaction,
    apply_forgettings,
    decision_path,
    facts_path,
    forgetting,
)
from memcli.vault.git import Git
from memcli.vault.history.objects import read_objects
from memcli.vault.history.operations import Operation, operations
from memcli.vault.names import PAGE_FOLDERS
from memcli.vault.parse import decode

_MOST_LISTED = 12
_HISTORY = "Git's history still has it. `mem undo` brings it back; `mem forget --purge` removes it there too."


@dataclass(frozen=True, slots=True)
class ForgetReport:
    """What goes, or has gone."""

    kind: Kind
    name: str
    conversations: list[Entry]
    """Those that go whole."""
    sentences: list[Hit]
    titles: list[Entry]
    """Conversations that stay, under a blanked title and a new file name."""
    facts: list[Fact]
    pages: list[str]
    decisions: int
    hidden: list[str]
    """Places in the user's own notes, which are hidden and not rewritten."""
    notices: list[str] = field(default_factory=list)
    only_in_history: bool = False
    """No file says it any more, so there is nothing to do but purge."""

    def lines(self) -> list[str]:
        """The preview, for reading."""
        return [
            *_listed("Conversations", [f"{each.title}  ({each.path})" for each in self.conversations]),
            *_listed("Sentences", [f"{one_line(h.text, 90)}  ({h.path}:{h.line})" for h in self.sentences]),
            *_listed("Titles and file names", [f"{each.title}  ({each.path})" for each in self.titles]),
            *_listed("Facts", [fact.text for fact in self.facts]),
            *_listed("Pages", self.pages),
            *([f"Your corrections to these: {self.decisions}"] if self.decisions else []),
            *(["Sentences in git's history, with --purge"] if self.only_in_history else []),
        ]


def preview(workspace: Workspace, target: str, *, words: bool) -> ForgetReport:
    return _report(workspace, find_scope(workspace, target, words=words))


def forget(workspace: Workspace, target: str, *, words: bool, purge: bool) -> ForgetReport:
    with workspace.writing("forget") as tx:
        scope = find_scope(workspace, target, words=words)
        if scope.only_in_history and not purge:
            raise NotFoundError(f"Only git's history still says {scope.name!r}. Add --purge to remove it.")
        report = _report(workspace, scope)
        earlier = _records_of(workspace, workspace.index.decisions(FORGET), target) if purge and words else []
        record = _remove(workspace, tx, scope)
    workspace.index.scrub()
    notices = list(_what_is_left(workspace, scope, report))
    notices += _purge(workspace, [*earlier, record], scope.names.words) if purge else [_HISTORY]
    return replace(report, notices=notices)


def purge_forgotten(workspace: Workspace, target: str | None = None) -> list[str]:
    records = workspace.index.decisions(FORGET)
    if target is not None:
        records = _records_of(workspace, records, target)
    if not records:
        raise NotFoundError("Nothing like that has been forgotten, so there is nothing to purge.")
    return _purge(workspace, records, [one_line(target)] if target else [])


def was_forgotten(workspace: Workspace, target: str) -> bool:
    return bool(_records_of(workspace, workspace.index.decisions(FORGET), target))


def _records_of(workspace: Workspace, records: list[Decision], target: str) -> list[Decision]:
    """The forgettings that removed `target`. They hold no words, but the history that they left does."""
    git, wanted = workspace.vault.git, Phrases([one_line(target).removeprefix("^")])
    if not records or not git.usable:
        return []
    by_path = {decision_path(record): record for record in records}
    found = []
    for operation in operations(git):
        paths = sorted(by_path.keys() & operation.changes.keys()) if operation.name == FORGET else []
        if paths and _removed(git, operation, wanted):
            found += [by_path[path] for path in paths]
    return found


def _removed(git: Git, operation: Operation, wanted: Phrases) -> bool:
    def occurrences(blobs: Iterable[str | None]) -> int:
        texts = (decode(data) for _, data in read_objects(git, filter(None, blobs)))
        return sum(1 for text in texts for _ in wanted.spans(text))

    changes = {
        path: change for path, change in operation.changes.items() if not path.startswith(PAGE_FOLDERS)
    }
    deleted = any(wanted(path) for path, change in operation.changes.items() if change.new is None)
    return deleted or occurrences(c.old for c in changes.values()) > occurrences(
        c.new for c in changes.values()
    )


def page_mark(path: str) -> str:
    """Stands for a forgotten page in the record, so that an old export cannot bring back the text on it."""
    return stable_id("p", path, length=6)


def without_forgotten(extraction: Extraction, before: Conversation, after: Conversation) -> Extraction:
    """What was read out of `before`, less all that rested on words which `after` has lost."""
    current = extraction.digest == before.digest()
    kept = supported(replace(supported(extraction, before), digest=after.digest()), after)
    mentions = (_surviving(mention, before, after) for mention in extraction.mentions)
    return replace(
        kept, mentions=tuple(filter(None, mentions)), digest=after.digest() if current else extraction.digest
    )


def _surviving(mention: Mention, before: Conversation, after: Conversation) -> Mention | None:
    def turns_with(name: str, conversation: Conversation) -> set[str]:
        phrase = Phrases([bare(name)])
        return {turn.id for turn in conversation.turns if phrase(turn.text) or phrase(turn.speaker)}

    names = (mention.name, *mention.aliases)
    was = {name: turns_with(name, before) for name in names}
    still = {name: turns_with(name, after) for name in names}
    kept = [name for name in names if still[name] or not was[name]]
    if not any(still.values()):
        return None
    lost = set().union(*was.values()) - set().union(*still.values())
    turns = tuple(turn for turn in mention.turns if turn not in lost)
    count = max(mention.count - len(lost), 1)
    return replace(mention, name=kept[0], aliases=tuple(kept[1:]), turns=turns, count=count)


def _remove(workspace: Workspace, tx: Transaction, scope: Scope) -> Decision:
    index = workspace.index
    passages = [
        Passage(cut.conversation, turn, start, end)
        for cut in scope.cuts.values()
        for turn, spans in cut.spans.items()
        for start, end in sorted(spans)
    ]
    removed = [*(decision.id for decision in scope.decisions), *map(page_mark, scope.pages)]
    record = forgetting(now(), conversations=scope.whole.values(), passages=passages, targets=removed)
    tx.put_decision(record)
    for conversation in scope.whole.values():
        copies = index.column(
            "SELECT path FROM records WHERE id = ? AND kind = 'conversation'", conversation.id
        )
        for path in [] if conversation.own else copies:
            tx.delete(path)
        tx.delete(index.path_of(conversation.id, "facts") or facts_path(conversation.id))
    for cut in scope.cuts.values():
        _apply(workspace, tx, cut, record, scope.names)
    for decision in scope.decisions:
        tx.delete(index.path_of(decision.id, "decision") or decision_path(decision))
    for path in [*scope.pages, *_leftover_facts(workspace, scope)]:
        tx.delete(path)
    for path, text in _texts(workspace, PAGE_FOLDERS):
        tx.write(path, without_facts(text, scope.claims), expect=text)
    return record


def _leftover_facts(workspace: Workspace, scope: Scope) -> Iterator[str]:
    """Facts files that outlived a deleted or renamed note, and hold words that are going."""
    going = [turn.text for conversation in scope.whole.values() for turn in conversation.turns]
    going += [text for cut in scope.cuts.values() for text in cut.texts()]
    query = "SELECT path FROM records WHERE kind = 'facts' AND id NOT IN (SELECT id FROM conversations)"
    for path in workspace.index.column(query):
        record = workspace.vault.read(path)
        quotes = [claim.quote for claim in record.claims] if isinstance(record, Extraction) else []
        if scope.names(workspace.vault.read_text(path) or "") or any(q in t for q in quotes for t in going):
            yield path


def _apply(workspace: Workspace, tx: Transaction, cut: Cut, record: Decision, names: Phrases) -> None:
    before = cut.conversation
    after = apply_forgettings(before, [record]) or before
    extraction = workspace.index.extraction(before.id)
    if not before.own:
        unnamed = [
            replace(turn, speaker=FORGOTTEN * 3) if turn.speaker in cut.speakers else turn
            for turn in after.turns
        ]
        space = None if names(after.space or "") else after.space
        after = tx.put_conversation(replace(after, turns=unnamed, space=space))
    if extraction:
        # A name that is also an ordinary word may still stand in the text, without its capital.
        mentions = tuple(
            replace(mention, aliases=tuple(alias for alias in mention.aliases if not names(alias)))
            for mention in extraction.mentions
            if not names(mention.name)
        )
        tx.put_extraction(after, without_forgotten(replace(extraction, mentions=mentions), before, after))


def _report(workspace: Workspace, scope: Scope) -> ForgetReport:
    index, graph = workspace.index, workspace.graph
    sentences = [
        hit
        for cut in scope.cuts.values()
        for turn in cut.conversation.turns
        for span in sorted(cut.spans.get(turn.id, ()))
        if (hit := index.locate(cut.conversation.id, turn.id, *span))
    ]
    sentences.sort(key=lambda hit: (hit.date, hit.path, hit.line, hit.start))
    facts = {fact.id: fact for fact in map(graph.fact, sorted(scope.claims)) if fact}
    whole = [
        index.entry(c.id) or Entry(c.id, c.path, c.title, c.date, c.kind, len(c.turns))
        for c in scope.whole.values()
    ]
    retitled = [id_ for id_, cut in scope.cuts.items() if TITLE in cut.spans and not cut.conversation.own]
    hidden = [entry.path for entry in whole if entry.own]
    hidden += [f"{hit.path}:{hit.line}" for hit in sentences if scope.cuts[hit.conversation].conversation.own]
    prose = " (with your own text on it)"
    return ForgetReport(
        scope.kind,
        scope.name,
        whole,
        sentences,
        list(filter(None, map(index.entry, retitled))),
        sorted(
            (fact for fact in facts.values() if scope.claims.issuperset(fact.claims)),
            key=lambda fact: (fact.date, fact.id),
        ),
        [path + prose * has_prose(workspace.vault.read_text(path) or "") for path in scope.pages],
        len(scope.decisions),
        list(dict.fromkeys(hidden)),
        only_in_history=scope.only_in_history,
    )


def _what_is_left(workspace: Workspace, scope: Scope, report: ForgetReport) -> Iterator[str]:
    """Checks the files themselves, so that nobody is told that words are gone when they are not."""
    if report.hidden:
        places = _some(report.hidden)
        yield f"mem now hides it, but never rewrites your own notes. The words are still in {places}."
    phrases = scope.names if scope.names.words else scope.value
    if not phrases.words:
        return
    places_left = [
        place
        for path, text in _texts(workspace)
        if scope.names.words or not path.startswith(("facts/", *PAGE_FOLDERS))
        for place in _places(path, text, phrases)
        if place not in report.hidden
    ]
    if places_left and scope.kind == "fact":
        yield (
            f"“{phrases.words[0]}” also comes up in {_some(places_left)}. "
            "`mem forget --words` removes every sentence that holds a phrase."
        )
    elif places_left:
        yield f"The words are still in {_some(places_left)}, which mem does not rewrite. Edit them by hand."


def _places(path: str, text: str, phrases: Phrases) -> list[str]:
    lines = (text.count("\n", 0, start) + 1 for start, _ in phrases.spans(text))
    return [f"the name of {path}"] * phrases(path) + [f"{path}:{line}" for line in dict.fromkeys(lines)]


def _texts(workspace: Workspace, folders: tuple[str, ...] = ("",)) -> Iterator[tuple[str, str]]:
    for path in sorted(workspace.vault.scan()):
        if path.startswith(folders) and (text := workspace.vault.read_text(path)):
            yield path, text


def _purge(workspace: Workspace, records: list[Decision], words: list[str]) -> list[str]:
    from memcli.operations.purge import purge

    return list(purge(workspace, records, words).notices)


def _some(places: list[str]) -> str:
    more = len(places) - _MOST_LISTED
    return ", ".join(places[:_MOST_LISTED]) + (f" and {more:,} more places" if more > 0 else "")


def _listed(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    more = [f"  … and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return [f"{heading} ({len(items):,})", *(f"  {one_line(item)}" for item in items[:_MOST_LISTED]), *more]
