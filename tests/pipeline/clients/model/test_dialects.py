import asyncio

import pytest
from pydantic import Field

from pipeline.clients.model.client import Prompt
from pipeline.errors import MalformedReply, RequestFailed, ServiceDown
from tests.pipeline.clients.asking import GOOD, Colours, ask, completion, error, formats


async def test_a_server_that_takes_a_schema_gets_one(services, new_model, accounts):
    await ask(new_model(), accounts)

    [call] = services.model.calls
    assert call.arguments["response_format"]["json_schema"]["schema"] == Colours.model_json_schema()
    assert "thinking" not in call.arguments


async def test_a_limit_that_llama_cpp_cannot_compile_is_only_in_the_prompt(services, new_model, accounts):
    class Notes(Colours):
        short: str = Field("", max_length=200)
        long: str = Field("", max_length=2_000)

    await new_model().ask("fast", Prompt("Name colours.", "Which?"), Notes, accounts.meter)

    [call] = services.model.calls
    fields = call.arguments["response_format"]["json_schema"]["schema"]["properties"]
    assert (fields["short"]["maxLength"], "maxLength" in fields["long"]) == (200, False)
    assert "at most 2000 characters" in call.prompt


async def test_a_reply_that_llama_cpp_could_not_parse_is_malformed_and_no_outage(canned, new_model, accounts):
    canned.replies = [error(500, "Failed to parse input at pos 22: // an invalid API key")]

    with pytest.raises(MalformedReply):
        await ask(new_model(base_url=canned.url), accounts)

    assert len(canned.bodies) == 3


async def test_deepseek_gets_json_mode_and_thinks_only_in_the_reasoning_role(services, deepseek, accounts):
    await ask(deepseek, accounts, role="reasoning")
    await ask(deepseek, accounts, role="fast")

    reasoning, fast = (call.arguments for call in services.model.calls)
    assert formats([reasoning, fast]) == ["json_object", "json_object"]
    assert (reasoning["model"], reasoning["thinking"]) == ("deepseek-v4-pro", {"type": "enabled"})
    assert (fast["model"], fast["thinking"]) == ("deepseek-flash", {"type": "disabled"})
    assert reasoning["max_tokens"] >= 64_000


async def test_a_refused_schema_is_not_sent_again(services, new_model, accounts):
    services.model.dialect = "deepseek"
    model = new_model()

    assert await asyncio.gather(*(ask(model, accounts) for _ in range(4))) == [["red"]] * 4
    answered = [call.arguments for call in services.model.calls if call.status == 200]
    services.model.calls.clear()
    await ask(model, accounts)

    assert formats(answered) == ["json_object"] * 4
    assert formats(call.arguments for call in services.model.calls) == ["json_object"]
    assert accounts.used.model_calls == 5


async def test_what_one_model_refuses_is_still_sent_to_the_other(canned, new_model, accounts):
    refusal = error(400, "response_format is not supported by this model")
    canned.replies = [refusal, refusal, completion()]
    model = new_model(base_url=canned.url)

    await ask(model, accounts, role="fast")
    await ask(model, accounts, role="reasoning")

    assert formats(canned.bodies) == ["json_schema", "json_object", None, "json_schema"]


async def test_openai_reasoning_models_get_the_newer_name_of_the_token_limit(services, new_model, accounts):
    services.model.dialect = "openai-reasoning"
    model = new_model()

    await ask(model, accounts)
    await ask(model, accounts)

    assert [call.status for call in services.model.calls] == [400, 200, 200]
    assert services.model.calls[-1].arguments["max_completion_tokens"] == 16_000


async def test_a_token_limit_that_is_too_high_is_left_to_the_server(canned, new_model, accounts):
    canned.replies = [error(400, "max_tokens is too large: this model writes at most 4096"), completion()]

    await ask(new_model(base_url=canned.url), accounts)

    assert not {"max_tokens", "max_completion_tokens"} & set(canned.bodies[1])


async def test_a_server_that_objects_whatever_is_sent_is_a_bad_setting(canned, new_model, accounts):
    canned.replies = [error(400, "bad response_format")]

    with pytest.raises(ServiceDown, match="bad_setting"):
        await ask(new_model(base_url=canned.url), accounts)

    assert len(canned.bodies) == 3


@pytest.mark.parametrize("refusal", [error(400, "Bad request"), (422, ""), (415, "<html>No</html>")])
async def test_a_refusal_without_a_reason_gets_a_plainer_request_from_then_on(canned, new_model, accounts, refusal):
    canned.replies = [refusal, refusal, completion()]
    model = new_model(base_url=canned.url)

    assert await ask(model, accounts) == await ask(model, accounts) == ["red"]

    assert formats(canned.bodies) == ["json_schema", "json_object", None, None]


async def test_a_request_that_is_refused_in_every_form_fails_alone_and_teaches_nothing(canned, new_model, accounts):
    canned.replies = [*[error(422, "Invalid parameter.")] * 3, completion()]
    model = new_model(base_url=canned.url)

    with pytest.raises(RequestFailed, match="Invalid parameter"):
        await ask(model, accounts)
    await ask(model, accounts)

    assert formats(canned.bodies) == ["json_schema", "json_object", None, "json_schema"]


async def test_one_refusal_does_not_undo_a_format_that_has_worked(canned, new_model, accounts):
    canned.replies = [completion(), error(400, "The compiled grammar is too large"), completion()]
    model = new_model(base_url=canned.url)

    for _ in range(3):
        await ask(model, accounts)

    assert formats(canned.bodies) == ["json_schema", "json_schema", "json_object", "json_schema"]


async def test_json_mode_gets_an_example_and_is_left_out_after_a_reply_of_spaces(services, deepseek, accounts):
    services.model.fail("spaces", on=lambda call: "response_format" in call.arguments)

    assert await ask(deepseek, accounts) == await ask(deepseek, accounts) == ["red"]

    assert formats(call.arguments for call in services.model.calls) == ["json_object", None] * 2
    assert all('{"colours": ["..."]}' in call.prompt for call in services.model.calls)


@pytest.mark.parametrize(
    "reply",
    [
        completion(reasoning='{"colours": ["blue"]}'),
        completion(reasoning_content='{"colours": ["blue"]}'),
        completion(f'<think>{{"colours": ["blue"]}}</think>{GOOD}'),
        completion([{"type": "thinking", "thinking": "blue"}, {"type": "text", "text": GOOD}]),
        completion(finish_reason="eos"),
    ],
)
async def test_thoughts_in_any_form_are_passed_over(canned, new_model, accounts, reply):
    canned.replies = [reply]

    assert await ask(new_model(base_url=canned.url), accounts) == ["red"]
