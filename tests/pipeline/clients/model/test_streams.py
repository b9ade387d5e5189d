"""Streamed replies, and what is counted for a reply that never ends."""

import json

import pytest

from pipeline.clients.model.providers import MOONSHOT, UNKNOWN
from pipeline.errors import ContentRefused, ServiceDown
from pipeline.values.usage import Price
from tests.pipeline.clients.asking import GOOD, ask, completion


def stream(*chunks):
    return 200, ": keep-alive\n\n" + "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


def piece(content=None, finish_reason=None, **delta):
    return {"choices": [{"delta": {"content": content, **delta}, "finish_reason": finish_reason}]}


WHOLE = stream(piece(GOOD, "stop"))


async def test_pieces_are_joined_and_thoughts_are_counted_though_no_usage_comes(canned, model_of, accounts):
    pieces = piece(reasoning_content="think " * 500), piece('{"colours": ["红\ud83d'), piece('\udd34"]}', "stop")
    canned.replies = [stream(*pieces)]

    assert await ask(model_of("dashscope", base_url=canned.url), accounts) == ["红🔴"]
    assert accounts.used.output_tokens > 500


async def test_a_server_that_streams_unasked_is_understood(canned, new_model, accounts):
    canned.replies = [WHOLE]

    assert await ask(new_model(base_url=canned.url, provider=UNKNOWN), accounts) == ["red"]
    assert len(canned.bodies) == 1


@pytest.mark.parametrize(
    "broken",
    [
        stream(piece('{"colours": ["blue"]}')),
        stream(piece('{"colours": ["bl'), {"error": {"message": "Upstream error."}}),
        (200, f"data: {json.dumps(piece('{'))}\n\ndata: {{oops\n\n"),
    ],
    ids=["no end", "error", "garbled"],
)
async def test_a_stream_that_breaks_off_is_paid_for_and_sent_again(canned, model_of, accounts, broken):
    canned.replies = [broken, WHOLE]

    assert await ask(model_of("dashscope", base_url=canned.url), accounts) == ["red"]
    assert accounts.used.model_calls == 2


async def test_a_filter_in_the_middle_of_a_stream_is_named(canned, model_of, accounts):
    canned.replies = [stream(piece("{"), {"error": {"code": "data_inspection_failed", "message": "Output data."}})]

    with pytest.raises(ContentRefused):
        await ask(model_of("dashscope", base_url=canned.url), accounts)


@pytest.mark.parametrize("dialect", ["dashscope", "moonshot"])
async def test_a_call_that_times_out_while_writing_is_counted(services, model_of, accounts, dialect):
    prices = dict.fromkeys(services.model.models, Price(cached=1, input=1, output=1))
    services.model.reply = lambda messages: json.dumps({"colours": ["red"] * 1_000})
    services.model.fail("stall")

    with pytest.raises(ServiceDown, match="No reply within"):
        await ask(model_of(dialect, deadline=0.3, patience=0, prices=prices), accounts)

    assert accounts.used.model_calls == 1
    assert 0.5 < accounts.used.output_tokens / services.model.tokens("completion_tokens") < 5
    assert accounts.used.cost == pytest.approx(accounts.used.tokens / 1e6)


async def test_thoughts_that_are_reported_apart_from_the_completion_are_added(canned, new_model, accounts):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "completion_tokens_details": {"reasoning_tokens": 700}}
    canned.replies = [completion(usage=usage)]

    await ask(new_model(base_url=canned.url, provider=MOONSHOT), accounts)

    assert accounts.used.output_tokens == 705
