import asyncio

import pytest

from pipeline.errors import ContentRefused, ContextOverflow, RequestFailed, ServiceDown
from tests.pipeline.clients.asking import ask, completion, error

PASSING = [408, 429, 500, 503, "drop", "blank_lines", "error_body", "insufficient_system_resource", "aborted"]


@pytest.mark.parametrize("fault", PASSING)
async def test_a_passing_fault_is_retried(services, deepseek, accounts, fault):
    services.model.fail(fault, times=4, retry_after=0)

    assert await ask(deepseek, accounts) == ["red"]

    assert len(services.model.calls) == len(accounts.expected) == 5
    assert accounts.used.tokens == services.model.tokens()


async def test_every_call_gets_through_when_a_fifth_of_requests_fail(services, new_model, accounts):
    fault = services.model.fail(*PASSING, "drop_after", share=0.2, retry_after=0)
    model = new_model(patience=30)

    assert await asyncio.gather(*(ask(model, accounts) for _ in range(40))) == [["red"]] * 40
    assert fault.calls


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(401, "bad_key"), (402, "no_credit"), (404, "bad_setting")],
)
async def test_a_lasting_fault_is_named_and_not_retried(services, deepseek, accounts, fault, cause):
    services.model.fail(fault)

    with pytest.raises(ServiceDown) as down:
        await ask(deepseek, accounts)

    assert (down.value.service, down.value.cause, len(services.model.calls)) == ("model", cause, 1)
    assert not accounts.recorded


async def test_a_fault_that_outlasts_patience_is_an_outage(services, deepseek, accounts):
    services.model.fail(503)

    with pytest.raises(ServiceDown, match="outage: HTTP 503: The server is overloaded"):
        await ask(deepseek, accounts)


@pytest.mark.parametrize("dialect", ["openai", "deepseek"])
async def test_a_retired_model_is_a_bad_setting(services, new_model, accounts, dialect):
    services.model.dialect = dialect

    with pytest.raises(ServiceDown, match="bad_setting"):
        await ask(new_model(reasoning_model="deepseek-reasoner"), accounts)


@pytest.mark.parametrize("address", ["", "localhost/v1"])
async def test_an_address_without_a_scheme_is_a_bad_setting(new_model, accounts, address):
    with pytest.raises(ServiceDown, match="bad_setting: The address must start with"):
        await ask(new_model(base_url=address), accounts)


async def test_a_risky_page_is_refused_once_and_the_next_call_goes_on(services, deepseek, accounts):
    services.model.risky_word = "forbidden"

    with pytest.raises(ContentRefused):
        await ask(deepseek, accounts, "A forbidden page")

    assert len(services.model.calls) == 1
    assert await ask(deepseek, accounts) == ["red"]


@pytest.mark.parametrize(
    ("reply", "raised"),
    [
        (completion("", "content_filter"), ContentRefused),
        (completion(None, refusal="I will not."), ContentRefused),
        (error(403, "Your input was flagged by moderation"), ContentRefused),
        (error(400, "This model's maximum context length is 64000 tokens."), ContextOverflow),
        (error(200, "The prompt is too long", code=400), ContextOverflow),
        ((413, "<html>Entity too large</html>"), ContextOverflow),
    ],
)
async def test_a_fault_of_one_request_is_not_repeated(canned, new_model, accounts, reply, raised):
    canned.replies = [reply]

    with pytest.raises(RequestFailed) as failure:
        await ask(new_model(base_url=canned.url), accounts)

    assert (failure.type, len(canned.bodies)) == (raised, 1)


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 17000 tokens.",
        "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it",
    ],
)
async def test_a_context_smaller_than_the_setting_is_a_bad_setting(canned, new_model, accounts, message):
    canned.replies = [error(400, message)]

    with pytest.raises(ServiceDown, match=r"bad_setting: .* is 8192 tokens, .* set to 64000"):
        await ask(new_model(base_url=canned.url), accounts)


async def test_a_model_that_is_long_silent_is_waited_for(services, new_model, accounts):
    services.model.delay = 0.3

    assert await ask(new_model(patience=0.01), accounts) == ["red"]
    assert len(services.model.calls) == 1


@pytest.mark.parametrize("fault", ["keep_alive", "hang"])
async def test_a_reply_that_never_ends_hits_the_deadline(services, new_model, accounts, fault):
    services.model.keep_alive_interval = 0.01
    services.model.fail(fault)

    with pytest.raises(ServiceDown, match=r"outage: No reply within 0\.05 s"):
        await ask(new_model(deadline=0.05), accounts)

    assert 2 < len(accounts.expected) <= 7
