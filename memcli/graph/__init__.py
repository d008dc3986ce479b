"""Entities, timelines, links and spaces: a deterministic function of claims and decisions."""

from memcli.graph.graph import Graph
from memcli.graph.report import format_changes
from memcli.graph.views import (
    Appearance,
    Entity,
    EntityView,
    Fact,
    Link,
    Network,
    PageKey,
    Profile,
    ReviewItem,
    Sources,
    Space,
    Support,
)

__all__ = [
    "Appearance",
    "Entity",
    "EntityView",
    "Fact",
    "Graph",
    "Link",
    "Network",
    "PageKey",
    "Profile",
    "ReviewItem",
    "Sources",
    "Space",
    "Support",
    "format_changes",
]
