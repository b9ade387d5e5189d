"""One connection to an MCP server, through the official SDK. No word of the server's or the SDK's errors is kept."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types import TextContent

from pipeline.clients.connected.config import Address, Command
from pipeline.clients.connected.replies import REPLY_BYTES, TOO_LARGE, SourceFault, Tool

# The SDK logs addresses, and whatever a server sends that it cannot read.
for _logger in "mcp.client", "mcp.shared", "client":
    logging.getLogger(_logger).setLevel(logging.CRITICAL + 1)


class Connection:
    """The SDK's client must be opened and closed by one task, so it has a task of its own."""

    def __init__(self, server: Command | Address) -> None:
        self._server = server
        self._client: Client | None = None
        self._fault = SourceFault("closed the connection")
        self._settled = asyncio.Event()
        self._scope = anyio.CancelScope()
        self._task = asyncio.create_task(self._hold_open())

    @property
    def ended(self) -> bool:
        return self._task.done() or self._scope.cancel_called

    async def call(self, tool: Tool, arguments: dict[str, str]) -> list[object]:
        """The forms that the reply came in: its structured content, and each of its texts."""
        await self._settled.wait()
        if self._client is None:
            raise self._fault
        try:
            result = await self._client.call_tool(tool, arguments)
        except Exception as error:
            if isinstance(error, ConnectionClosedError) and isinstance(self._server, Command):
                self._scope.cancel()
            raise self._explained(error, f"refused a call of `{tool}`") from None
        if result.is_error:
            raise SourceFault(f"has no tool `{tool}`, or the tool reported an error")
        texts = [item.text for item in result.content if isinstance(item, TextContent)]
        if sum(map(len, texts)) > REPLY_BYTES:
            raise SourceFault(TOO_LARGE)
        return [result.structured_content, *texts]

    async def close(self) -> None:
        # Cancelling the task itself would interrupt the SDK as it ends the server's process.
        self._scope.cancel()
        await asyncio.wait([self._task])

    async def _hold_open(self) -> None:
        try:
            with self._scope:
                async with AsyncExitStack() as stack:
                    self._client = await self._open(stack)
                    self._settled.set()
                    await anyio.sleep_forever()
        except Exception as error:
            self._fault = self._explained(error, "is failing, or is no MCP server")
        finally:
            self._client = None
            self._settled.set()

    async def _open(self, stack: AsyncExitStack) -> Client:
        server = self._server
        if isinstance(server, Command):
            parameters = StdioServerParameters(command=server.command, args=server.args, env=server.env, cwd=server.cwd)
            transport = stdio_client(parameters, errlog=stack.enter_context(Path(os.devnull).open("w")))  # noqa: ASYNC230, SIM115
        else:
            # A compressed reply could unpack to any size.
            headers = httpx2.Headers(server.headers)
            headers["Accept-Encoding"] = "identity"
            http = httpx2.AsyncClient(headers=headers, timeout=None, event_hooks={"response": [_screen]})
            transport = streamable_http_client(
                server.url,
                http_client=await stack.enter_async_context(http),
                max_sse_event_size=None,
                keep_open_on_network_error=True,
            )
        return await stack.enter_async_context(Client(transport, validate_tool_results=False))

    def _explained(self, error: BaseException, refusal: str) -> SourceFault:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ConnectionClosedError) and error.__cause__:
            error = error.__cause__
        match error:
            case _Screened():
                return SourceFault(str(error))
            case OSError() if isinstance(self._server, Command):
                return SourceFault(f"could not be started ({os.strerror(error.errno or 0).lower()})")
            case ConnectionClosedError() if isinstance(self._server, Command):
                return SourceFault("ended without answering", passing=True)
            case ConnectionClosedError() | httpx2.RequestError():
                return SourceFault("could not be reached", passing=True)
            case MCPError():
                return SourceFault(refusal, passing=True)
        return SourceFault(f"sent a reply that is not valid MCP ({type(error).__name__})")


class _Screened(httpx2.RequestError):
    """The SDK takes it for a network error, and so fails the one call with it as the cause."""


async def _screen(response: httpx2.Response) -> None:
    """The SDK hides a refusal's status, and reads a reply of any size."""
    if response.status_code in (401, 403):
        raise _Screened(f"rejected its credentials (HTTP {response.status_code})")
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Limited(response.stream)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > REPLY_BYTES:
                raise _Screened(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
