import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters


async def converse():
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "rag", "mcp"], env=dict(os.environ)
    )
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {"search", "ask", "check"}
        assert all(tool.annotations.read_only_hint for tool in tools)

        found = await call("search", query="EquiformerV2", k=2)
        assert len(found["hits"]) == 2 and found["hits"][0]["label"] == "EquiformerV2"
        assert not (await call("search", query="graphs", filters={"year_to": 1990}))["hits"]

        refused = await client.call_tool("ask", {"question": "Why?", "filters": {"papers": ["x"]}})
        assert refused.is_error and "No paper" in refused.content[0].text
        assert (await client.call_tool("search", {"query": " "})).is_error

        answer, checked = await asyncio.gather(
            call("ask", question="By how much does EquiformerV2 improve forces?"),
            call("check", text="EquiformerV2 improves on forces by up to 90%."),
        )
        assert "9%" in " ".join(claim["text"] for claim in answer["claims"])
        assert [check["verdict"] != "supported" for check in checked["checks"]] == [True]


def test_the_official_client_can_search_ask_and_check(environment):
    # Playwright, once started, keeps an event loop running on the main thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, asyncio.wait_for(converse(), timeout=300)).result()
