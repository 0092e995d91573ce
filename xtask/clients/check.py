"""Drives Peil with the official Python client, on both revisions. Run `cargo xtask clients`."""

import asyncio
import json
import os
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CallToolResult, TextContent

REVISIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}


def suggested_arguments(tool: str, refusal: CallToolResult) -> dict[str, Any]:
    """The call that an error result says would work."""
    text = "".join(part.text for part in refusal.content if isinstance(part, TextContent))
    _, found, arguments = text.partition(f"A call that works: {tool} ")
    assert found, f"{tool} suggests no call: {text}"
    return dict(json.loads(arguments))


async def check_every_tool(client: Client) -> None:
    """The client itself holds each answer to its tool's output schema."""
    tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    assert "get_nps" in tools
    for tool, schema in tools.items():
        survey = {"survey": "demo"} if "survey" in schema["properties"] else {}
        refusal = await client.call_tool(tool, {**survey, "no_such_field": 1})
        assert refusal.is_error, tool
        result = await client.call_tool(tool, suggested_arguments(tool, refusal))
        assert not result.is_error and result.structured_content["summary"], tool


async def check_prompts_and_resources(client: Client) -> None:
    [resource] = (await client.list_resources()).resources
    assert len((await client.read_resource(resource.uri)).contents) == 1
    prompts = (await client.list_prompts()).prompts
    assert len(prompts) == 3
    for prompt in prompts:
        arguments = {argument.name: "demo" for argument in prompt.arguments or []}
        messages = (await client.get_prompt(prompt.name, arguments)).messages
        assert len(messages) == len(arguments) + 1


async def check_http(mode: str) -> None:
    headers = {"Authorization": f"Bearer {os.environ['PEIL_TOKEN']}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
        transport = streamable_http_client(os.environ["PEIL_URL"], http_client=http)
        async with Client(transport, mode=mode) as client:
            assert client.protocol_version == REVISIONS[mode]
            assert "list_surveys" in (client.instructions or "")
            await check_every_tool(client)
            await check_prompts_and_resources(client)


async def check_stdio(mode: str) -> None:
    arguments = ["stdio", "poll.csv", "--definition", "poll.json"]
    server = StdioServerParameters(command=os.environ["PEIL"], args=arguments)
    async with Client(server, mode=mode) as client:
        assert client.protocol_version == REVISIONS[mode]
        result = await client.call_tool("get_nps", {"survey": "poll"})
        # Six promoters and two detractors among ten people.
        assert result.structured_content["nps"] == 40


async def main() -> None:
    for mode, revision in REVISIONS.items():
        await check_http(mode)
        await check_stdio(mode)
        print(f"Python client, revision {revision}: HTTP and stdio pass")


asyncio.run(main())
