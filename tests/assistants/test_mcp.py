"""The official client against a real `mem mcp` process."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


def talk(script, *flags):
    async def run():
        arguments = ["-m", "memcli", "mcp", *flags]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            await script(client)

    asyncio.run(run())


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_each_tool_gives_a_structured_result(story):
    async def script(client):
        hit = (await call(client, "search", query="tyre pressure", since="2026-01-01"))["hits"][0]
        assert (hit["date"], hit["speaker"]) == ("2026-06-04", "assistant")
        assert "Dunkeld" in (await call(client, "ask", question="Where do I live?"))["value"]
        changes = (await call(client, "changes", since="2026-03-01", until="March 2026"))["changes"]
        assert ("Perth", "Dunkeld") in [(change["before"], change["after"]) for change in changes]
        assert "55,000" in (await call(client, "context", topic="Lockhart budget", budget=400))["text"]
        alasdair = await call(client, "entity", name="Alasdair")
        assert alasdair["entity"]["name"] == "Alasdair Finch"
        fact = alasdair["current"][0]
        assert fact["quote"] in (story.path / fact["source"].rpartition(":")[0]).read_text("utf-8")
        assert (await client.call_tool("changes", {"since": "2026", "until": "2025"})).is_error

        unknown = await client.call_tool("entity", {"name": "Zebedee"})
        assert unknown.is_error
        assert "Zebedee" in unknown.content[0].text

        briefing = (await call(client, "context", budget=200))["text"]
        recalled = (
            "I live in Perth.",
            "I like figs. I drive a Skoda Fabia.",
            briefing,
            briefing.split("\n")[3],
        )
        for text in recalled:
            assert not (await call(client, "remember", text=text))["stored"], text
        assert (await call(client, "remember", text="I moved to Tromsø on 2 August 2026."))["stored"]
        assert (
            "Tromsø" in (await call(client, "ask", question="Where do I live?", today="2026-09-01"))["value"]
        )

    talk(script)


def test_read_only_has_no_tool_that_writes(memory):
    async def script(client):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"search", "ask", "changes", "context", "entity"}
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert (await client.call_tool("remember", {"text": "I own a yacht."})).is_error

    talk(script, "--read-only")
    assert memory.conversations() == []
