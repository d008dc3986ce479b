"""The link graph as a terminal tree, Mermaid or DOT."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memcli.cli.entity_view import link_label

if TYPE_CHECKING:
    from memcli.graph import Network

_ARROWS = (" ←", " →")


def tree(network: Network) -> str:
    """Each entity appears once, under the one from which it was first reached."""
    names = {entity.key: entity.name for entity in network.entities}
    labels: dict[str, dict[str, list[str]]] = {network.centre: {}}
    for link in network.links:
        for near, far in ((link.source_key, link.target_key), (link.target_key, link.source_key)):
            if near in labels and (far not in labels or far in labels[near]):
                labels.setdefault(far, {})
                labels[near].setdefault(far, []).append(link_label(link, near))
                break

    def branches(key: str, indent: str) -> Iterator[str]:
        for number, (child, said) in enumerate(labels[key].items(), 1):
            last = number == len(labels[key])
            yield f"{indent}{'└─' if last else '├─'} {_joined(said)} {names[child]}"
            yield from branches(child, indent + ("   " if last else "│  "))

    return "\n".join([names[network.centre], *branches(network.centre, "")])


def _joined(labels: list[str]) -> str:
    """One arrow for all the links that lead the same way."""
    parts = [label for label in labels if not label.endswith(_ARROWS)]
    for arrow in _ARROWS:
        if alike := [label.removesuffix(arrow) for label in labels if label.endswith(arrow)]:
            parts.append("; ".join(alike) + arrow)
    return "; ".join(parts)


def mermaid(network: Network) -> str:
    ids = _ids(network)
    lines = [f'  {ids[entity.key]}["{_for_mermaid(entity.name)}"]' for entity in network.entities]
    for link in network.links:
        arrow = (
            "---"
            if link.fact is None
            else f'{"-->" if link.current else "-.->"}|"{_for_mermaid(link.label)}"|'
        )
        lines.append(f"  {ids[link.source_key]} {arrow} {ids[link.target_key]}")
    return "\n".join(["graph LR", *lines])


def dot(network: Network) -> str:
    ids = _ids(network)
    lines = [f'  {ids[entity.key]} [label="{_for_dot(entity.name)}"];' for entity in network.entities]
    for link in network.links:
        look = f'label="{_for_dot(link.label)}"' if link.fact else "dir=none, color=gray"
        dashed = "" if link.current else ", style=dashed"
        lines.append(f"  {ids[link.source_key]} -> {ids[link.target_key]} [{look}{dashed}];")
    return "\n".join(["digraph mem {", "  rankdir=LR;", *lines, "}"])


def _ids(network: Network) -> dict[str, str]:
    return {entity.key: f"n{number}" for number, entity in enumerate(network.entities)}


def _for_mermaid(text: str) -> str:
    return re.sub(r'["#<>&|`\\%]', lambda match: f"#{ord(match.group())};", " ".join(text.split()))


def _for_dot(text: str) -> str:
    return " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"')
