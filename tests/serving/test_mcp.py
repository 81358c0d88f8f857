"""The MCP tools, through the SDK's own client, on standard input and over HTTP."""

import json
import os
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

pytestmark = pytest.mark.anyio

POEM = "晚风吹小院，新月上疏篱。独坐花阴下，归禽过水迟。"
FAULTY = POEM.replace("禽", "鸟")
KEY = "k" * 16
CALLS = {
    "check": ({"text": FAULTY}, lambda r: not r["regular"] and "鸟" in str(r["findings"])),
    "suggest": (
        {"text": POEM, "target": {"line": 4, "position": 2}, "count": 2},
        lambda r: [each["tones"] for each in r["suggestions"]] == ["平", "平"],
    ),
    "mend": ({"text": POEM.replace("禽", "□")}, lambda r: r["poems"][0]["analysis"]["regular"]),
    "compose": (
        {"prompt": "秋", "form": "五绝", "effort": "quick"},
        lambda r: r["poems"][0]["analysis"]["form"] == "五绝",
    ),
    "look_up_character": ({"character": "楼"}, lambda r: "十一尤" in str(r)),
    "look_up_rhyme": ({"rhyme_book": "pingshui", "name": "楼"}, lambda r: "秋" in str(r)),
    "look_up_word": ({"word": "明月"}, lambda r: "清风" in str(r["antitheses"])),
    "look_up_phrases": ({"rhyme_book": "cilin", "name": "舟"}, lambda r: "扁舟" in str(r)),
    "export_translation": (
        {
            "source": "en",
            "target": "zh",
            "lines": [
                {"stanza": 1, "source": "Moon", "draft": "月", "text": "月", "doubtful": False}
            ],
        },
        lambda r: '<td lang="zh">月</td>' in r["document"],
    ),
    "find_sources": ({"text": "秋风忽起忆莼鲈"}, lambda r: "张翰" in str(r["allusions"])),
    "look_up_tune": ({"name": "浣溪沙"}, lambda r: r["name"] == "浣溪沙"),
    "translate": ({"text": "The moon is bright.", "target": "zh"}, lambda r: "月" in r["text"]),
}


async def use_every_tool(client):
    listed = (await client.list_tools()).tools
    assert {tool.name for tool in listed} == set(CALLS)
    for tool in listed:
        arguments, holds = CALLS[tool.name]
        assert set(arguments) <= set(tool.input_schema["properties"])
        result = await client.call_tool(tool.name, arguments)
        assert not result.is_error and holds(result.structured_content), result
        assert json.loads(result.content[0].text) == result.structured_content
    for name, arguments, cause in [
        ("compose", {"count": 99}, "count"),
        ("look_up_tune", {"name": "没有此调"}, "没有此调"),
        ("recite", {}, "no such tool"),
    ]:
        result = await client.call_tool(name, arguments)
        assert result.is_error and cause in result.content[0].text


async def test_on_standard_input_and_output():
    arguments = ["-m", "lianzi.cli", "mcp"]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(command) as client:
        await use_every_tool(client)


async def test_over_http_behind_the_gateways_keys(serve):
    with serve(LIANZI_API_KEYS=KEY, LIANZI_LOG_LEVEL="DEBUG") as running:
        url = f"{running.address}/mcp"
        async with httpx2.AsyncClient(trust_env=False, timeout=120) as http:
            assert (await http.post(url, json={})).status_code == 401
            http.headers["Authorization"] = f"Bearer {KEY}"
            async with Client(streamable_http_client(url, http_client=http)) as client:
                await use_every_tool(client)
            # An older client shakes hands first.
            async with Client(streamable_http_client(url, http_client=http), mode="legacy") as old:
                assert not (await old.call_tool("check", {"text": POEM})).is_error
    log = running.log.read_text()
    assert KEY not in log and "晚风" not in log and "Traceback" not in log
