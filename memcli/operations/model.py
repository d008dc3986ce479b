"""Choosing the language model, reporting on it, and letting it word an answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from memcli.errors import ModelError
from memcli.models.language_model import (
    NONE,
    RECOMMENDED,
    ChatModel,
    Choice,
    UnfitModelError,
    check_name,
    connect,
    find_model,
    open_model,
    recommended_among,
)
from memcli.operations.workspace import Workspace
from memcli.records import Answer, Progress

if TYPE_CHECKING:
    from memcli.answer.draft import Draft

AUTO = "auto"

# Before this version, some models ignore the JSON schema when thinking is off.
_SOUND_VERSION = (0, 31, 2)


@dataclass(frozen=True, slots=True)
class LanguageModelStatus:
    summary: str
    name: str | None = None
    """The model that was chosen or picked up."""
    source: str = "default"
    """`MEM_MODEL`, `mem.yaml` or `default`."""
    ready: bool = False
    host: str | None = None
    """Set if Ollama answered."""
    version: str | None = None
    installed: list[str] = field(default_factory=list)
    problem: str | None = None
    """Why a model that the user chose cannot be used, with the next step."""
    advice: list[str] = field(default_factory=list)


def current_model(workspace: Workspace) -> ChatModel | None:
    """Raises `ModelError` only if the user chose a model that cannot be had."""
    settings = workspace.vault.settings
    return find_model(Choice.of(settings.model), settings.allow_remote_host)


def required_model(workspace: Workspace, name: str | None = None) -> ChatModel:
    """The model of that name, or else the one in use."""
    if name:
        check_name(name)
        return open_model(connect(workspace.vault.settings.allow_remote_host), name)
    if model := current_model(workspace):
        return model
    raise ModelError(" ".join(["No language model is in use.", *model_status(workspace).advice]))


@contextmanager
def unlocked(workspace: Workspace) -> Iterator[None]:
    """Lets other threads use the `Memory` while the model thinks. The caller holds the workspace's lock."""
    workspace.lock.release()
    try:
        yield
    finally:
        workspace.lock.acquire()


def model_status(workspace: Workspace) -> LanguageModelStatus:
    """Never raises, and connects to nothing when the model is turned off."""
    settings = workspace.vault.settings
    choice = Choice.of(settings.model)
    if choice.name == NONE:
        turn_on = "Unset MEM_MODEL" if choice.source == "MEM_MODEL" else f"Run `mem model use {AUTO}`"
        summary = f"none (turned off in {choice.source})"
        return LanguageModelStatus(summary, source=choice.source, advice=[f"{turn_on} to turn it on."])
    status = LanguageModelStatus("none (the embedded models work alone)", choice.name, choice.source)
    try:
        if choice.name:
            check_name(choice.name)
        server = connect(settings.allow_remote_host)
        status = replace(status, host=server.host.url, version=server.version(), installed=server.installed())
        if not (name := choice.name or recommended_among(status.installed)):
            pull = (
                f"`mem model pull` gets {RECOMMENDED} (about 2.5 GB); `mem model use NAME` chooses another."
            )
            return replace(status, advice=[pull])
        open_model(server, name)
    except ModelError as error:
        if choice.name:
            return replace(status, summary=f"{choice.name} (not available)", problem=str(error))
        return replace(status, advice=[str(error)])
    why = f"set in {choice.source}" if choice.name else "recommended, and installed"
    return replace(status, summary=f"{name} ({why})", name=name, ready=True, advice=_upgrade(status.version))


def use_model(workspace: Workspace, name: str) -> LanguageModelStatus:
    """A model that is missing, or whose server is down, can be chosen; one that runs elsewhere cannot."""
    name = name.strip()
    setting = {AUTO: None, NONE: NONE}.get(name.lower(), name)
    if setting not in (None, NONE):
        _refuse_if_unfit(workspace, name)
    with workspace.writing("model") as transaction:
        transaction.write("mem.yaml", workspace.vault.settings_with(model=setting))
    choice = Choice.of(setting)
    if choice.source == "MEM_MODEL" and choice.name != setting:
        workspace.notify("The choice is saved in mem.yaml, but MEM_MODEL overrides it. Unset MEM_MODEL.")
    return model_status(workspace)


def pull_model(workspace: Workspace, name: str | None, progress: Progress | None) -> str:
    settings = workspace.vault.settings
    chosen = Choice.of(settings.model).name
    name = name or (chosen if chosen and chosen != NONE else RECOMMENDED)
    check_name(name)
    with unlocked(workspace):
        connect(settings.allow_remote_host).pull(name, progress)
    return name


def word_answer(workspace: Workspace, draft: Draft, on_text: Callable[[str], None] | None = None) -> Answer:
    """The model's answer where it can improve on the draft's and keeps to the evidence; else the draft's."""
    if draft.is_settled or not draft.evidence or Choice.of(workspace.vault.settings.model).name == NONE:
        return draft.answer
    from memcli.answer.llm_brief import brief_for, deserves_model

    try:
        if not deserves_model(draft, workspace.graph) or not (model := current_model(workspace)):
            return draft.answer
        from memcli.answer.llm import write_answer

        brief = brief_for(draft, workspace.graph, workspace.index.owner, model.context)
        with unlocked(workspace):
            answer = write_answer(model, brief, on_text)
    except ModelError as error:
        workspace.notify(f"{error} This answer is from the embedded models.")
        return draft.answer
    if answer is None:
        return draft.answer
    explanation = [*draft.answer.explanation, f"Worded by {model.name} from {len(brief.evidence)} excerpts."]
    return replace(answer, changes=draft.answer.changes, explanation=explanation)


def _refuse_if_unfit(workspace: Workspace, name: str) -> None:
    check_name(name)
    try:
        required_model(workspace, name)
    except UnfitModelError:
        raise
    except ModelError:
        return  # The status that follows says what is still to do.


def _upgrade(version: str | None) -> list[str]:
    numbers = tuple(map(int, re.findall(r"\d+", version or "")[:3]))
    if not any(numbers) or numbers >= _SOUND_VERSION:
        return []
    sound = ".".join(map(str, _SOUND_VERSION))
    return [f"Ollama {version} lets some models ignore the form of a reply; {sound} or later is better."]
