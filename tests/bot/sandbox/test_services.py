"""What the server of all three stand-ins does."""

import asyncio

import pytest
from yarl import URL


@pytest.mark.parametrize("path", ["/search", "/v1/chat/completions", "/api/chat.postMessage"])
async def test_client_that_leaves_in_mid_request_is_no_error(stand_ins, caplog, path):
    address = URL(stand_ins.url)
    reader, writer = await asyncio.open_connection(address.host, address.port)
    head = "Host: x\r\nContent-Type: application/json\r\nContent-Length: 99\r\nExpect: 100-continue"
    writer.write(f"POST {path} HTTP/1.1\r\n{head}\r\n\r\n".encode())
    assert b"100 Continue" in await reader.readline()

    writer.write_eof()
    await reader.read()
    writer.close()
    await writer.wait_closed()

    assert caplog.records == []
    assert stand_ins.tavily.calls == stand_ins.model.calls == stand_ins.slack.calls == []
