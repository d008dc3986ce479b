"""From a format's draft to a conversation: masking, and defaults for title and date."""

from __future__ import annotations

import datetime as dt
import re
import unicodedata
from dataclasses import replace

from memcli.importers.decoding import without_surrogates
from memcli.importers.results import Found, ReadOptions
from memcli.importers.secrets import mask_secrets
from memcli.importers.source import Draft, Source
from memcli.importers.stamps import Stamp
from memcli.records import Conversation, DateSource, Turn

_TITLE_WIDTH = 60
_BESIDE_A_NAME = re.compile(r"\([^()]*\)|\[[^\[\]]*\]| [|–-] .*|[\u0300-\u036f]")


def finish(draft: Draft, source: Source, options: ReadOptions) -> Found:
    masked = 0

    def clean(text: str) -> str:
        nonlocal masked
        text = without_surrogates(text)
        if options.keep_secrets:
            return text
        text, count = mask_secrets(text)
        masked += count
        return text

    turns = [
        replace(turn, speaker=_speaker(turn, options.owner), text=clean(turn.text)) for turn in draft.turns
    ]
    draft = replace(draft, turns=turns, title=clean(options.title or draft.title))
    dated = _given_date(draft, source, options) or own_date(draft, source) or _file_time(source)
    conversation = conversation_of(draft, *dated)
    notices = source.take_notices()
    if conversation.date_source == "given" and (overridden := own_date(draft, source)):
        conversation = replace(conversation, source_date=overridden[0].date)
        source.take_notices()  # Doubts about that date no longer matter.
    return Found(source.label, conversation, notices=notices, masked=masked, forked_from=draft.forked_from)


def conversation_of(draft: Draft, stamp: Stamp, date_source: DateSource) -> Conversation:
    return Conversation(
        path="",
        title=draft.title if draft.title.strip() else _opening_words(draft.turns),
        date=stamp.date,
        turns=_with_times_carried(draft.turns),
        kind=draft.kind,
        time=stamp.time,
        date_source=date_source,
        source_id=without_surrogates(draft.source_id) or None,
        format=draft.format,
        space=without_surrogates(draft.space) or None,
    )


def own_date(draft: Draft, source: Source) -> tuple[Stamp, DateSource] | None:
    """The date that the file itself gives, in its content or its name."""
    if draft.stamp:
        return draft.stamp, draft.date_source
    if first := next((turn.time for turn in draft.turns if turn.time), None):
        return Stamp(first.date(), first.time()), "source"
    named = source.stamp_in_name()
    return (named, "file name") if named else None


def _speaker(turn: Turn, owner: str | None) -> str:
    """Meetings label people as "Okafor, Ada" or "Ada Okafor (she/her)"."""
    if (
        owner
        and turn.role == "person"
        and (words := _name_words(owner))
        and words == _name_words(turn.speaker)
    ):
        return owner
    return without_surrogates(turn.speaker)


def _name_words(name: str) -> list[str]:
    plain = _BESIDE_A_NAME.sub("", unicodedata.normalize("NFKD", name)).casefold()
    surname, _, given = plain.partition(",")
    return re.findall(r"[^\W_]+", f"{given} {surname}")


def _given_date(draft: Draft, source: Source, options: ReadOptions) -> tuple[Stamp, DateSource] | None:
    if options.date is None:
        return None
    if any(turn.time for turn in draft.turns):
        source.notice("given date", "its turns carry their own dates, which were kept in place of --date.")
        return None
    return Stamp(options.date), "given"


def _file_time(source: Source) -> tuple[Stamp, DateSource]:
    if source.modified is None:
        return Stamp(dt.date.today()), "file time"
    day = source.modified.date()
    source.notice("file time", f"no date found, so the file's time was used ({day}). Set one with --date.")
    return Stamp(day, source.modified.time().replace(microsecond=0)), "file time"


def _with_times_carried(turns: list[Turn]) -> list[Turn]:
    """A turn without a time was said after the one before it, not when the conversation began."""
    carried: list[Turn] = []
    for turn in turns:
        untimed = turn.time is None and carried and carried[-1].time
        carried.append(replace(turn, time=carried[-1].time) if untimed else turn)
    return carried


def _opening_words(turns: list[Turn]) -> str:
    opening = next((turn for turn in turns if turn.role != "assistant"), turns[0])
    line = " ".join(opening.text.lstrip()[: 4 * _TITLE_WIDTH].partition("\n")[0].lstrip("#>-* ").split())
    if len(line) > _TITLE_WIDTH:
        line = line[:_TITLE_WIDTH].rsplit(" ", 1)[0].rstrip(",;:") + "…"
    return line or "Untitled"
