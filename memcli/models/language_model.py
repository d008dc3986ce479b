"""The language model, through Ollama: which one is in use, and how it is asked."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from memcli.errors import ModelError
from memcli.models.ollama_host import Host, permitted_host

if TYPE_CHECKING:
    from memcli.models.ollama_server import Server

RECOMMENDED = "qwen3:4b-instruct"
NONE = "none"

Message = tuple[Literal["system", "user", "assistant"], str]

_NAME = re.compile(r"\w[\w.:/@-]{0,200}", re.ASCII)
_CLOUD = re.compile(r"[:-]cloud(?::|$)", re.IGNORECASE)
_FENCE = re.compile(r"^```\w*|```$")
_CONTEXT_TOKENS = 4096
_BYTES_A_TOKEN = 3
_TOKENS_A_MESSAGE = 6
# A tag brings sampling settings of its own, and a penalty works against repeating names and keys.
_SAMPLING = {"temperature": 0, "seed": 1, "repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}


class BadReplyError(ModelError):
    """One prompt got no usable reply. The next one may."""


class UnfitModelError(ModelError):
    """This model may never be used, whatever becomes of the server."""


@dataclass(frozen=True, slots=True)
class Choice:
    """`name` is `None` when the user has not chosen, and `NONE` when they want no model."""

    name: str | None
    source: Literal["MEM_MODEL", "mem.yaml", "default"]

    @classmethod
    def of(cls, setting: str | None) -> Choice:
        variable = os.environ.get("MEM_MODEL", "").strip()
        name = variable or (setting or "").strip()
        if not name:
            return cls(None, "default")
        return cls(NONE if name.lower() == NONE else name, "MEM_MODEL" if variable else "mem.yaml")


@dataclass(frozen=True, slots=True)
class ChatModel:
    """A model that the server has, and runs itself."""

    server: Server
    name: str
    context: int
    """In tokens. The same for every call, since a change would load the model again."""

    @property
    def label(self) -> str:
        """How facts and answers name it."""
        return f"ollama:{self.name}"

    def stream(
        self, messages: Sequence[Message], longest: int, schema: Mapping[str, Any] | None = None
    ) -> Generator[str, None, None]:
        """A reply of at most `longest` tokens. Closing the generator stops the model."""
        size = sum(len(text.encode("utf-8", "replace")) for _, text in messages)
        if size / _BYTES_A_TOKEN + _TOKENS_A_MESSAGE * len(messages) + longest > self.context:
            raise BadReplyError(f"A prompt was too long for {self.name}, so it was not sent.")
        request = {
            "model": self.name,
            "messages": [{"role": role, "content": text} for role, text in messages],
            "options": {**_SAMPLING, "num_ctx": self.context, "num_predict": longest},
            "stream": True,
            "think": False,
            "truncate": False,
        }
        return self.server.chat({**request, "format": schema} if schema else request)

    def fill(self, messages: Sequence[Message], longest: int, schema: Mapping[str, Any]) -> Any:
        """The reply as JSON. Some servers ignore `schema`, so the caller still checks its shape."""
        text = "".join(self.stream(messages, longest, schema))
        try:
            return json.loads(_FENCE.sub("", text.strip()), strict=False)
        except ValueError as error:
            raise BadReplyError(f"The reply of {self.name} was not valid JSON.") from error


def find_model(choice: Choice, allow_remote: bool) -> ChatModel | None:
    """The model in use, if there is one. Only a model that the user chose raises when it cannot be had."""
    if choice.name == NONE:
        return None
    if choice.name:
        check_name(choice.name)
        return open_model(connect(allow_remote), choice.name)
    try:
        server = connect(allow_remote)
        name = recommended_among(server.installed())
        return open_model(server, name) if name else None
    except ModelError:
        return None


def connect(allow_remote: bool) -> Server:
    host = permitted_host(allow_remote)
    if not host.is_listening():
        raise not_running(host)
    from memcli.models.ollama_server import Server

    return Server(host)


def open_model(server: Server, name: str) -> ChatModel:
    details = server.show(name)
    if details.get("remote_host") or details.get("remote_model"):
        raise _runs_elsewhere(name)
    capabilities, facts = details.get("capabilities"), details.get("model_info")
    if isinstance(capabilities, list) and capabilities and "completion" not in capabilities:
        raise UnfitModelError(f"{name} cannot write text. Choose a chat model, such as {RECOMMENDED}.")
    trained = (
        facts.get(f"{facts.get('general.architecture')}.context_length") if isinstance(facts, dict) else 0
    )
    context = min(trained, _CONTEXT_TOKENS) if isinstance(trained, int) and trained else _CONTEXT_TOKENS
    return ChatModel(server, name, context)


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ModelError(f"{name!r} is not the name of an Ollama model. One looks like {RECOMMENDED}.")
    if _CLOUD.search(name):
        raise _runs_elsewhere(name)


def recommended_among(installed: Sequence[str]) -> str | None:
    """The recommended model, or another quantisation of it."""
    found = (
        name for name in installed if f"{name}-".startswith(f"{RECOMMENDED}-") and not _CLOUD.search(name)
    )
    return min(found, default=None)


def not_running(host: Host) -> ModelError:
    return ModelError(f"Ollama is not running at {host.url}. Start it with `ollama serve`.")


def _runs_elsewhere(name: str) -> ModelError:
    return UnfitModelError(
        f"{name} runs in a cloud or on another server, so nothing was sent. Choose a local model, "
        f"such as {RECOMMENDED}."
    )
