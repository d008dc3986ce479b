"""Entity, timeline, space and profile pages: pure functions between the graph and the vault's text."""

from memcli.pages.block import Parts, split_page
from memcli.pages.edits import PageEdits, page_edits
from memcli.pages.prose import blank_block, has_prose, join_prose, prose_of, without_facts
from memcli.pages.render import redirect, redirect_target, render_pages, render_stale

__all__ = [
    "PageEdits",
    "Parts",
    "blank_block",
    "has_prose",
    "join_prose",
    "page_edits",
    "prose_of",
    "redirect",
    "redirect_target",
    "render_pages",
    "render_stale",
    "split_page",
    "without_facts",
]
