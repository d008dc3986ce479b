"""A decision as Markdown: what it is about in the front-matter, and a line for each detail."""

from __future__ import annotations

import datetime as dt
import re

from memcli.records import Decision
from memcli.vault import header
from memcli.vault.markup import escape_inline, unescape

_DETAIL = re.compile(r"^- ([^·\n]*) · ?([^\n]*)$", re.MULTILINE)


def write_decision(decision: Decision) -> str:
    fields = {
        "mem": "decision",
        "id": decision.id,
        "kind": decision.kind,
        "made": decision.made.isoformat(),
        "targets": list(decision.targets) or None,
    }
    details = (
        f"- {escape_inline(key)} · {escape_inline(value)}\n" for key, value in decision.details.items()
    )
    return header.fenced(header.dump(fields)) + "".join(details)


def read_decision(document: header.Document, fields: header.Fields) -> Decision:
    identity, kind, made = (header.text_of(fields, key) for key in ("id", "kind", "made"))
    if not identity or not kind or not made:
        raise ValueError("its front-matter needs an `id`, a `kind` and `made`")
    return Decision(
        id=identity,
        kind=kind,
        made=dt.datetime.fromisoformat(made).replace(tzinfo=None),
        targets=header.list_of(fields, "targets"),
        details={unescape(key): unescape(value) for key, value in _DETAIL.findall(document.body)},
    )
