"""Consolidation. It records decisions and deletes empty pages; what was said is never touched."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from memcli.extract.relations import RELATIONS
from memcli.graph import Fact, decisions
from memcli.operations.naming import linked_names, page_name
from memcli.operations.workspace import Workspace
from memcli.pages import has_prose, redirect_target, split_page
from memcli.terms import terms
from memcli.vault.names import PAGE_FOLDERS

_OLD = dt.timedelta(days=365)
_PADDING = frozenset(terms("a an the my our some is are was am really just also still now currently"))
_LASTING_SPACES = ("Health", "Family")


@dataclass(frozen=True, slots=True)
class TidyReport:
    duplicates: list[list[Fact]]
    """Groups of facts that say the same; the first of each stands for the rest."""
    lapsed: list[Fact]
    demoted: list[Fact]
    pruned: list[str]
    """The paths of pages that nothing belongs on."""
    dry_run: bool = False

    @property
    def total(self) -> int:
        return len(self.duplicates) + len(self.lapsed) + len(self.demoted) + len(self.pruned)


def tidy(workspace: Workspace, today: dt.date, *, dry_run: bool) -> TidyReport:
    if dry_run:
        workspace.refresh()
        return _survey(workspace, today, dry_run=True)
    with workspace.writing("tidy") as tx:
        report = _survey(workspace, today, dry_run=False)
        for group in report.duplicates:
            tx.put_decision(decisions.same([fact.id for fact in group]))
        if report.lapsed:
            tx.put_decision(decisions.lapse([fact.id for fact in report.lapsed]))
        if report.demoted:
            tx.put_decision(decisions.demote([fact.id for fact in report.demoted]))
        for path in report.pruned:
            tx.delete(path)
    return report


def _survey(workspace: Workspace, today: dt.date, *, dry_run: bool) -> TidyReport:
    standing = workspace.graph.facts()
    duplicates = _duplicates(standing)
    repeated = {fact.id for group in duplicates for fact in group}
    demoted = [fact for fact in standing if fact.id not in repeated and _is_old_detail(fact, today)]
    return TidyReport(duplicates, workspace.graph.overdue_plans(today), demoted, _orphans(workspace), dry_run)


def _duplicates(facts: Sequence[Fact]) -> list[list[Fact]]:
    """Only the same words count: a wrong merge would hide a fact, and a missed one costs a line."""
    groups: dict[tuple[object, ...], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: (fact.supports[0].said, fact.id)):
        words = tuple(term for term in terms(f"{fact.attribute} {fact.value}") if term not in _PADDING)
        occasion = fact.date if fact.kind in ("event", "plan") else None
        if words:
            groups[fact.entity, fact.negated, fact.kind == "plan", occasion, words].append(fact)
    return [group for group in groups.values() if len(group) > 1]


def _is_old_detail(fact: Fact, today: dt.date) -> bool:
    """Said once, long ago, and not one of the things that define a life, such as a home or an allergy."""
    relation = RELATIONS.get(fact.attribute)
    defining = fact.space in _LASTING_SPACES or (relation is not None and relation.kind == "state")
    return (
        fact.status == "current"
        and not (fact.confirmed or fact.demoted or fact.previous or defining)
        and len(fact.supports) == 1
        and today - fact.supports[0].said.date() > _OLD
    )


def _orphans(workspace: Workspace) -> list[str]:
    wanted = {key.path for key in workspace.graph.all_pages()}
    paths = sorted(path for path in workspace.vault.scan() if path.startswith(PAGE_FOLDERS))
    texts = {path: workspace.vault.read_text(path) or "" for path in paths if path not in wanted}
    empty = [path for path, text in texts.items() if split_page(text).block and not has_prose(text)]
    redirects = {path for path in empty if redirect_target(texts[path])}
    linked = linked_names(workspace) if redirects else set()
    return [path for path in empty if not (path in redirects and page_name(path) in linked)]
