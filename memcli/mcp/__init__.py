"""The Model Context Protocol server. It calls `Memory` and nothing below it."""

from memcli.mcp.server import build_server

__all__ = ["build_server"]
