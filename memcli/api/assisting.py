"""What another model is told."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING

from memcli.api.base import Base

if TYPE_CHECKING:
    from memcli.operations.context import Briefing


class Assisting(Base):
    def context(self, topic: str | None = None, budget: int = 1000, today: dt.date | None = None) -> Briefing:
        """The profile, current facts, recent changes and quotes on a topic, cited, within `budget` tokens."""
        from memcli.operations.context import briefing

        return briefing(self._fresh(), (topic or "").strip() or None, budget, today or dt.date.today())
