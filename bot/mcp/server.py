"""The tools. Their docstrings are what a client's model reads."""

from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

from bot.conversation.events import Said
from bot.conversation.intents import known
from bot.conversation.limits import MAX_CHARACTERS
from bot.conversation.opening import opening_situation
from bot.mcp.results import Result
from bot.mcp.sessions import ClientSessions
from bot.wording import Words
from bot.work.driver import check_of, said
from bot.work.local import links_in
from pipeline.check import MAX_WORDS
from pipeline.clients.wire import storable
from pipeline.report.wording.language import language_of

REQUESTER = "mcp"
ANSWER_SECONDS = 50
"""Many clients give up on a call after a minute, whatever progress it reports."""
RESULT_SECONDS = 10
"""An agent cannot sleep, and would otherwise ask again at once."""

Question = Annotated[
    str, Field(description=f"In any language, up to {MAX_CHARACTERS:,} characters. Links in it are read as sources.")
]
Text = Annotated[
    str, Field(description=f"Plain text or Markdown, up to {MAX_WORDS:,} words. Not a path or a bare link.")
]
_SPENDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)


class _Server(MCPServer):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK would ignore an argument such as `web: false`, and the caller would think that it held."""
        for tool in await self.list_tools():
            (needed,) = tool.input_schema["required"]
            if tool.name == name and (arguments.keys() != {needed} or not isinstance(arguments[needed], str)):
                raise ToolError(Words("en").plain("mcp.arguments", tool=name, name=needed))
        return await super().call_tool(name, arguments, context)


def build_server(sessions: ClientSessions) -> MCPServer:
    server = _Server("footnote", version=version("footnote-bot"), log_level=None, subscriptions=False)

    @server.tool(annotations=_SPENDS)
    async def answer(question: Question) -> Result:
        """Answers one question from the web in a few statements, each checked against the passage that it cites.

        It costs a little money. If the status is `working`, call `result` with the id.
        """
        return await sessions.result(await sessions.start(_asked(question, quick=True)), ANSWER_SECONDS)

    @server.tool(annotations=_SPENDS)
    async def research(question: Question) -> Result:
        """Starts deep research on the web, for a report whose every statement is checked against its source.

        It takes minutes and costs far more than `answer`. Nothing is asked back, so put the purpose, limits and length
        in the question. It returns an id at once: call `result` with it.
        """
        return await sessions.result(await sessions.start(_asked(question, quick=False)), 0)

    @server.tool(annotations=_SPENDS)
    async def check(text: Text) -> Result:
        """Starts checking each sentence of a text against the web, and against the links that it cites.

        Its claims are sent to a search engine, so give it nothing confidential. It costs money in line with the text's
        length. It returns an id at once: call `result` with it.
        """
        if [link.id for link in links_in(text)] == [text.strip()]:
            raise ToolError(Words("en").plain("mcp.notice.check.no_words"))
        return await sessions.result(await sessions.start(check_of(REQUESTER, storable(text), approved=True)), 0)

    @server.tool(annotations=_SPENDS)
    async def result(id: Annotated[str, Field(description="As another of these tools returned it.")]) -> Result:
        """Gives the outcome of earlier work, or its progress after a short wait. Call it again while that is `working`.

        Work that was interrupted, even in an earlier connection, goes on from where it stopped.
        """
        return await sessions.result(await sessions.take_up(id), RESULT_SECONDS)

    return server


def _asked(question: str, *, quick: bool) -> Said:
    text, language = storable(question).strip(), language_of(question)
    meaning = known(text, opening_situation(None))
    if not any(map(str.isalnum, text)) or (meaning and meaning.intent != "research"):
        raise ToolError(Words(language).plain("mcp.no_question"))
    return said(REQUESTER, text, links_in(text)).model_copy(update={"quick": quick})
