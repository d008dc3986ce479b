"""Correcting, forgetting and exporting. Each call that writes is one commit."""

from __future__ import annotations

import datetime as dt
from typing import TYPE_CHECKING, Literal, TextIO

from memcli.api.base import Base
from memcli.records import ClaimKind, Precision

if TYPE_CHECKING:
    from memcli.graph import Entity, Fact, ReviewItem
    from memcli.operations.edit import Edited, PageText
    from memcli.operations.export import Exported
    from memcli.operations.forget import ForgetReport
    from memcli.operations.remember import Remembered
    from memcli.operations.tidy import TidyReport


class Correcting(Base):
    def remember(self, text: str, *, date: dt.date | None = None, space: str | None = None) -> Remembered:
        """Keeps `text` as a note said on `date`, today by default, and returns the facts that it states."""
        from memcli.operations.remember import remember

        return remember(self._workspace, text, date, space)

    def add_fact(
        self,
        subject: str,
        attribute: str,
        value: str,
        *,
        when: dt.date | None = None,
        precision: Precision = "day",
        kind: ClaimKind | None = None,
    ) -> Fact:
        """States a fact in parts. `subject` is "me" or a name; `when` is when it became true."""
        from memcli.operations.correct import add_fact

        return add_fact(self._workspace, subject, attribute, value, when, precision, kind)

    def correct_fact(
        self,
        fact: str,
        *,
        value: str | None = None,
        when: dt.date | None = None,
        precision: Precision = "day",
        subject: str | None = None,
        attribute: str | None = None,
        space: str | None = None,
    ) -> Fact:
        """Puts a fact right, by id. Parts that are `None`, or the same as before, stay as they are."""
        from memcli.operations.correct import Correction, correct_fact

        correction = Correction(value, when, precision, subject, attribute, space)
        return correct_fact(self._workspace, fact, correction)

    def end_fact(self, fact: str, when: dt.date | None = None) -> Fact:
        """The fact was true and stopped being so on `when`, today by default. A plan is dropped."""
        from memcli.operations.correct import end_fact

        return end_fact(self._workspace, fact, when)

    def reject_fact(self, fact: str) -> Fact:
        """The fact was never true. Its sentence stays searchable; `forget` removes that too."""
        from memcli.operations.correct import reject_fact

        return reject_fact(self._workspace, fact)

    def confirm_fact(self, fact: str) -> Fact:
        """The fact is right: it wins any contradiction, and `tidy` leaves its rank alone."""
        from memcli.operations.correct import confirm_fact

        return confirm_fact(self._workspace, fact)

    def page(self, name: str) -> PageText:
        """The file of an entity, "me", a space, a month ("2026-03"), a conversation or a path."""
        from memcli.operations.edit import find_page

        return find_page(self._fresh(), name)

    def save_page(self, page: PageText, text: str) -> Edited:
        """Saves `text` over `page`. Raises `ChangedOnDiskError` if the file no longer holds `page.text`."""
        from memcli.operations.edit import save_page

        return save_page(self._workspace, page, text)

    def page_edited(self, page: PageText) -> Edited:
        """Checks and commits a file that an editor has saved since `page` was read."""
        from memcli.operations.edit import page_edited

        return page_edited(self._workspace, page)

    def merge(self, name: str, into: str) -> Entity:
        """Makes two entities one, which goes by the name of `into`."""
        from memcli.operations.naming import merge

        return merge(self._workspace, name, into)

    def split(self, name: str, other: str | None = None) -> tuple[Entity | None, Entity]:
        """Takes the alias `name` out of its entity; an entity and its alias may also be given in any order.

        Returns the entity that the alias now stands for, if anything uses it, and the one that it left.
        """
        from memcli.operations.naming import split

        return split(self._workspace, name, other)

    def rename(self, name: str, new_name: str) -> Entity:
        """The former name stays as an alias."""
        from memcli.operations.naming import rename

        return rename(self._workspace, name, new_name)

    def review(self, limit: int | None = None) -> list[ReviewItem]:
        """The open contradictions, then the suggested merges."""
        return self._fresh().graph.review_items(limit)

    def answer_review(self, item: str, answer: Literal["merge", "apart", "dismiss"] | str) -> str:
        """Settles a review item, by id, for good, and says what was done.

        A contradiction takes the id of the fact that is right; a suggested merge takes "merge" or "apart".
        "dismiss" drops either and leaves things as they are.
        """
        from memcli.operations.review import answer_review

        return answer_review(self._workspace, item, answer)

    def tidy(self, *, dry_run: bool = False, today: dt.date | None = None) -> TidyReport:
        """Merges duplicates, marks lapsed plans, ranks old details lower and prunes orphan pages."""
        from memcli.operations.tidy import tidy

        return tidy(self._workspace, today or dt.date.today(), dry_run=dry_run)

    def forget(
        self, target: str, *, words: bool = False, purge: bool = False, dry_run: bool = False
    ) -> ForgetReport:
        """Removes a conversation (by path), an entity (by name) or a fact (by id), and all that derives
        from it. With `words`, `target` is a phrase, and every sentence that holds it goes.

        `dry_run` gives the preview. `purge` also rewrites git's history, which cannot be undone.
        """
        from memcli.operations.forget import forget, preview

        if dry_run:
            return preview(self._fresh(), target, words=words)
        return forget(self._workspace, target, words=words, purge=purge)

    def was_forgotten(self, target: str) -> bool:
        """Whether `target` was forgotten, and git's history still has it."""
        from memcli.operations.forget import was_forgotten

        return was_forgotten(self._fresh(), target)

    def purge_forgotten(self, target: str | None = None) -> list[str]:
        """Removes from git's history what was forgotten earlier: `target`, or all of it. Returns notices."""
        from memcli.operations.forget import purge_forgotten

        return purge_forgotten(self._fresh(), target)

    def export(self, stream: TextIO) -> Exported:
        """Writes everything as JSON Lines, which `add` reads back."""
        from memcli.operations.export import export

        return export(self._fresh(), stream)
