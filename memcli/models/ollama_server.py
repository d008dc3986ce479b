"""Talks to an Ollama server, and turns each way in which that fails into a `ModelError`.

Chat and show are raw requests, because the `ollama` client cannot send `truncate` and drops `remote_host`.
"""

from __future__ import annotations

import json
import math
import os
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx

from memcli.errors import ModelError
from memcli.models.language_model import BadReplyError, not_running
from memcli.models.ollama_host import Host
from memcli.records import Progress

_CONNECT_SECONDS = 2.0
_LOOKUP_SECONDS = 15.0
_REPLY_SECONDS = 300.0
_LONGEST_ERROR = 200
_MEGABYTE = 1_000_000


class Server:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._reply_seconds = _patience()
        # A proxy from the environment, or a redirect, would take the user's words off this machine.
        self._transport: dict[str, Any] = {"trust_env": False, "follow_redirects": False}

    def version(self) -> str:
        return str(self._look_up("/api/version").get("version", ""))

    def installed(self) -> list[str]:
        """The models that run on the server itself."""
        models = self._look_up("/api/tags").get("models")
        listed = [each for each in models if isinstance(each, dict)] if isinstance(models, list) else []
        return sorted(str(each["name"]) for each in listed if "name" in each and not each.get("remote_host"))

    def show(self, model: str) -> dict[str, Any]:
        return self._look_up("/api/show", {"model": model})

    def chat(self, request: Mapping[str, Any]) -> Generator[str, None, None]:
        """The reply, piece by piece. It raises at the end unless the model came to a stop of its own."""
        model = request["model"]
        with self._request("/api/chat", request, self._reply_seconds) as response:
            for line in filter(None, response.iter_lines()):
                chunk = self._decode(line)
                if error := chunk.get("error"):
                    raise _failure(model, str(error))
                if isinstance(message := chunk.get("message"), dict):
                    yield str(message.get("content") or "")
                if chunk.get("done"):
                    if chunk.get("done_reason") == "stop":
                        return
                    break
        raise BadReplyError(f"The reply of {model} was cut off.")

    def pull(self, model: str, progress: Progress | None) -> None:
        try:
            import ollama  # It builds a client from the environment as it is imported.
        except (ValueError, ImportError) as error:
            raise ModelError(
                f"Ollama's client cannot start with this OLLAMA_HOST or proxy. Run `ollama pull {model}`."
            ) from error
        timeout = httpx.Timeout(self._reply_seconds, connect=_CONNECT_SECONDS)
        hooks = {"request": [lambda request: request.headers.pop("authorization", None)]}
        layers: dict[str, tuple[int, int]] = {}
        try:
            with (
                self._translated(self._reply_seconds),
                ollama.Client(self.host.url, timeout=timeout, event_hooks=hooks, **self._transport) as client,
            ):
                for step in client.pull(model, stream=True):
                    if step.status == "success":
                        return
                    if step.digest and step.total and progress:
                        layers[step.digest] = step.completed or 0, step.total
                        done, total = (
                            sum(sizes) // _MEGABYTE for sizes in zip(*layers.values(), strict=True)
                        )
                        progress(f"Pulling {model}, in MB", done, total)
        except (ollama.ResponseError, ValueError) as error:
            cause = _one_line(str(getattr(error, "error", error)))
            raise ModelError(
                f"Ollama could not pull {model}: {cause}. Check the name and the network."
            ) from error
        raise ModelError(f"The pull of {model} stopped early. Run it again to go on.")

    def _look_up(self, path: str, body: Mapping[str, Any] | None = None) -> dict[str, Any]:
        with self._request(path, body, min(_LOOKUP_SECONDS, self._reply_seconds)) as response:
            return self._decode(response.read())

    @contextmanager
    def _request(self, path: str, body: Mapping[str, Any] | None, seconds: float) -> Iterator[httpx.Response]:
        timeout = httpx.Timeout(seconds, connect=_CONNECT_SECONDS)
        # Loading the certificates takes longer than a whole request to loopback.
        verify = self.host.scheme == "https"
        # Escaped to ASCII, since a user's text may hold half of a surrogate pair.
        content, headers = json.dumps(body) if body else None, {"Content-Type": "application/json"}
        with (
            self._translated(seconds),
            httpx.Client(base_url=self.host.url, timeout=timeout, verify=verify, **self._transport) as client,
            client.stream("POST" if body else "GET", path, content=content, headers=headers) as response,
        ):
            if not response.is_success:
                raise self._refusal(response, body["model"] if body else None)
            yield response

    @contextmanager
    def _translated(self, seconds: float) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise not_running(self.host) from error
        except httpx.TimeoutException as error:
            raise ModelError(
                f"Ollama was silent for {seconds:g} s. Try a smaller model or raise MEM_MODEL_TIMEOUT."
            ) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelError(f"The connection to Ollama at {self.host.url} broke. Check its log.") from error

    def _refusal(self, response: httpx.Response, model: str | None) -> ModelError:
        if response.is_redirect:
            return ModelError(f"{self.host.url} redirects elsewhere, which is refused. Check OLLAMA_HOST.")
        cause = str(self._decode(response.read()).get("error", response.reason_phrase))
        if model and response.status_code == httpx.codes.NOT_FOUND:
            return ModelError(f"Ollama does not have {model}. Get it with `mem model pull {model}`.")
        return _failure(model or "a request", cause)

    def _decode(self, data: str | bytes) -> dict[str, Any]:
        try:
            if isinstance(decoded := json.loads(data), dict):
                return decoded
        except ValueError:
            pass
        raise ModelError(f"What answers at {self.host.url} does not speak like Ollama. Check OLLAMA_HOST.")


def _failure(model: str, cause: str) -> ModelError:
    if "context length" in cause or "context size" in cause:
        return BadReplyError(f"A prompt was too long for {model}.")
    return ModelError(f"Ollama failed on {model}: {_one_line(cause)}. Check its log.")


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_ERROR].rstrip(".")


def _patience() -> float:
    try:
        seconds = float(os.environ.get("MEM_MODEL_TIMEOUT") or _REPLY_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ModelError("MEM_MODEL_TIMEOUT is not a number of seconds. Correct it, or unset it.")
    return seconds
