"""The model stand-in, through the real SDK."""

import openai
import pytest

from bot.sandbox.model import REASONING_MODEL

JSON_MODE = {"type": "json_object"}


def schema(of, strict=True):
    return {"type": "json_schema", "json_schema": {"name": "a", "strict": strict, "schema": of}}


OPEN_SCHEMA = schema({"type": "object"})


@pytest.fixture
def model(stand_ins):
    stand_ins.model.reply = lambda messages: "A reply in plain prose."
    return stand_ins.model


@pytest.fixture
async def ask(stand_ins, model):
    async with openai.AsyncOpenAI(api_key=model.api_key, base_url=f"{stand_ins.url}/v1", max_retries=0) as sdk:

        def ask(prompt="hello", **arguments):
            messages = [{"role": "user", "content": prompt}]
            return sdk.chat.completions.create(**{"model": REASONING_MODEL, "messages": messages} | arguments)

        yield ask


@pytest.mark.parametrize(
    ("dialect", "arguments", "message"),
    [
        ("openai", {"model": "unknown"}, "does not exist"),
        ("openai", {"extra_body": {"thinking": {"type": "enabled"}}}, "Unknown parameter"),
        ("openai", {"response_format": OPEN_SCHEMA}, "additionalProperties"),
        ("openai-reasoning", {"max_tokens": 100}, "max_completion_tokens"),
        ("deepseek", {"response_format": OPEN_SCHEMA}, "unavailable now"),
        ("deepseek", {"response_format": JSON_MODE}, "the word 'json'"),
        ("openai", {"reasoning_effort": "low"}, "Unknown parameter"),
        ("azure", {"response_format": OPEN_SCHEMA}, "invalid input error"),
        ("anthropic", {"response_format": JSON_MODE}, "should be 'json_schema'"),
        ("anthropic", {"response_format": schema({"type": "string"}, strict=False)}, "should be True"),
        ("anthropic", {"response_format": schema({"type": "string", "maxLength": 9})}, "limits on lengths"),
        ("anthropic", {"extra_body": {"thinking": {"type": "enabled"}}}, "budget_tokens"),
        ("openrouter", {"response_format": schema({"type": "string", "default": ""})}, "'default' is not permitted"),
        ("gemini", {"reasoning_effort": "none"}, "only works in thinking mode"),
        ("dashscope", {}, "non-streaming calls"),
        ("dashscope-streaming", {"extra_body": {"enable_thinking": False}}, "only support stream mode"),
        ("moonshot", {"reasoning_effort": "low"}, "Unknown parameter"),
    ],
)
async def test_each_dialect_refuses_what_its_provider_does(ask, model, dialect, arguments, message):
    model.dialect = dialect
    with pytest.raises(openai.APIStatusError) as refused:
        await ask(**arguments)

    assert message in refused.value.response.text


async def test_a_prompt_can_be_too_long_or_too_risky(ask, model):
    model.dialect, model.context_tokens, model.risky_word = "deepseek", 50, "forbidden"
    with pytest.raises(openai.BadRequestError, match="maximum context length"):
        await ask("word " * 100)
    with pytest.raises(openai.BadRequestError, match="Content Exists Risk"):
        await ask("a forbidden page")


async def test_deepseek_spends_a_small_cap_on_thinking_and_blanks_out_prose(ask, model):
    model.dialect = "deepseek"
    (capped,) = (await ask(max_tokens=5)).choices
    (prose,) = (await ask("reply in json", response_format=JSON_MODE)).choices

    assert (capped.message.content, capped.finish_reason) == ("", "length")
    assert (prose.message.content.isspace(), prose.finish_reason) == (True, "stop")


async def test_a_stream_adds_up_to_the_reply_and_reports_its_usage(ask, model):
    chunks = [chunk async for chunk in await ask(stream=True, stream_options={"include_usage": True})]

    assert "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices) == model.reply([])
    assert chunks[-1].usage.total_tokens == model.tokens() > 0
