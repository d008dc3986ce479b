"""Where Ollama is, and whether the user's words may go there. No name is ever looked up to decide."""

from __future__ import annotations

import ipaddress
import os
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from memcli.errors import ModelError

_OWN_PORT = 11434
_PORTS = {"http": 80, "https": 443}
# A server listens on the last two; a client reaches it through loopback.
_THIS_MACHINE = {"": "127.0.0.1", "localhost": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
# Loopback accepts at once. The limit is for Windows, which takes seconds to report a closed port.
_LOOPBACK_SECONDS = 0.2
_REMOTE_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Host:
    scheme: str
    name: str
    port: int
    path: str = ""

    @property
    def url(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{self.scheme}://{name}:{self.port}{self.path}"

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.name).is_loopback
        except ValueError:
            return False

    def is_listening(self) -> bool:
        """Far cheaper than importing an HTTP client."""
        seconds = _LOOPBACK_SECONDS if self.is_loopback else _REMOTE_SECONDS
        try:
            socket.create_connection((self.name, self.port), seconds).close()
        except (OSError, UnicodeError):
            return False
        return True


def parse_host(text: str) -> Host:
    """Reads `OLLAMA_HOST` as Ollama does: its own port by default, but a scheme's port after a scheme."""
    given = text.strip().strip("\"'")
    scheme, has_scheme, rest = given.rpartition("://")
    if rest.count(":") > 1 and "[" not in rest:
        rest = f"[{rest}]"
    scheme = scheme.lower() if has_scheme else "http"
    malformed = ModelError("OLLAMA_HOST is not an address. Set it to one like 127.0.0.1:11434, or unset it.")
    try:
        parts = urlsplit(f"//{rest}")
        name, port = parts.hostname or "", parts.port
    except ValueError as error:
        raise malformed from error
    if scheme not in _PORTS or not rest.isprintable() or set(rest) & set("@\\?# "):
        raise malformed
    port = port or (_PORTS[scheme] if has_scheme else _OWN_PORT)
    return Host(scheme, _THIS_MACHINE.get(name, name), port, parts.path.rstrip("/"))


def permitted_host(allow_remote: bool) -> Host:
    """Only the environment names a host, so a `mem.yaml` that arrives by sync cannot redirect anything."""
    host = parse_host(os.environ.get("OLLAMA_HOST", ""))
    if not host.is_loopback and not allow_remote:
        raise ModelError(
            f"OLLAMA_HOST names {host.name}, which is not a loopback address, so nothing was sent. "
            "To send your words there, set `allow_remote_host: true` in mem.yaml."
        )
    return host
