"""Our tools for an assistant, by the Model Context Protocol."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, NamedTuple

from mcp import types
from mcp.server import Server, ServerRequestContext
from pydantic import TypeAdapter

from lianzi.api import methods
from lianzi.api.methods import Method
from lianzi.api.validation import validate
from lianzi.core.errors import InputError, Unavailable
from lianzi.translation import adaptation

Call = Callable[[Method[Any, Any], Any], Awaitable[Any]]
"""Runs a method in this process, or in its service."""

_INSTRUCTIONS = (
    "Tools for classical Chinese verse. Do not trust your own ear for tones and rhyme: write a "
    "draft, `check` it, change what it finds (`suggest` and `look_up_rhyme` give legal choices), "
    "and check again until `regular` is true. `mend` finishes what you cannot. Lines and "
    "positions count from 1."
)


class _Tool(NamedTuple):
    method: Method[Any, Any]
    description: str


TOOLS = {
    "check": _Tool(
        methods.ANALYZE,
        "Check one poem, ci or couplet for form, tones (平仄) and rhyme. Each finding has its "
        "line and position, and says what would mend it.",
    ),
    "suggest": _Tool(
        methods.SUGGEST, "Substitutes for one character, word or line that keep the meter."
    ),
    "mend": _Tool(
        methods.POLISH,
        "Mend a draft's errors with as little change as possible and fill its □ blanks, or "
        "rewrite only the given targets.",
    ),
    "compose": _Tool(methods.COMPOSE, "Write a poem, ci or couplet that obeys the form asked for."),
    "look_up_character": _Tool(
        methods.CHARACTER, "A character's tones, senses and rhyme groups in each rhyme book."
    ),
    "look_up_rhyme": _Tool(
        methods.GROUP, "The characters of a rhyme group, by its name or by one character."
    ),
    "look_up_word": _Tool(
        methods.WORD,
        "The words that poets set against a word in antithesis (对仗), and real lines that use "
        "it, with author and title. Quote these rather than your memory.",
    ),
    "look_up_phrases": _Tool(
        methods.PHRASES,
        "The phrases that poets ended lines with, for each character of a rhyme group, "
        "commonest first. `tones` keeps those that fit the line.",
    ),
    "find_sources": _Tool(
        methods.SOURCES,
        "Which lines of a draft are already some poet's, and the allusions (典故) in it.",
    ),
    "look_up_tune": _Tool(methods.TUNE, "The lines, tones and rhymes of a ci tune (词牌)."),
    "translate": _Tool(
        methods.TRANSLATE,
        "Translate a poem between Chinese, English and Portuguese, or recast it as a classical "
        "Chinese one (target lzh).",
    ),
    "export_translation": _Tool(
        methods.EXPORT_TRANSLATION, "Set a translation's lines beside the source, as HTML or CSV."
    ),
}


def create_server(call: Call) -> Server[Any]:
    """The tools take the HTTP API's requests and give its replies."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.method.request.model_json_schema(),
                annotations=types.ToolAnnotations(read_only_hint=True),
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            return _refusal(f"There is no such tool; choose one of {', '.join(TOOLS)}.")
        method = TOOLS[params.name].method
        try:
            reply = await call(method, validate(method.request, params.arguments or {}))
            if method is methods.TRANSLATE and reply.brief:
                composition = await call(methods.COMPOSE, adaptation.commission(reply.brief))
                reply = adaptation.complete(reply, composition)
        except (InputError, Unavailable) as error:
            return _refusal(str(error))
        adapter: TypeAdapter[Any] = TypeAdapter(method.reply)
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=adapter.dump_json(reply).decode())],
            structured_content=adapter.dump_python(reply, mode="json"),
        )

    server: Server[Any] = Server(
        "lianzi",
        version=version("lianzi"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # Its tracing would record the messages of exceptions, which may quote a poem.
    server.middleware.clear()
    return server


def _refusal(message: str) -> types.CallToolResult:
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=message)], is_error=True
    )
