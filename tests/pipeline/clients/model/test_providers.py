"""Each provider's profile, against the stand-in playing that provider."""

import pytest

from bot.sandbox.model.dialects import DIALECTS
from pipeline.clients.model.providers import PROVIDERS, UNKNOWN
from pipeline.errors import ContentRefused, ContextOverflow, ServiceDown
from tests.pipeline.clients.asking import PROFILES, ask, completion, error, formats
from tests.pipeline.desk import SPEED, Desk, statements

THINKING = ("reasoning_effort", "thinking", "reasoning", "enable_thinking", "thinking_budget")
ON, OFF = {"thinking": {"type": "enabled"}}, {"thinking": {"type": "disabled"}}
STRICT = ("openai", "openai-reasoning", "anthropic", "gemini", "openrouter")


def errors_of(dialect, meaning):
    return [name for name in DIALECTS[dialect].errors if name.partition("/")[0] == meaning]


def thinking(call):
    return {name: call.arguments[name] for name in THINKING if name in call.arguments}


def test_the_stand_in_plays_every_provider():
    assert {each.name for each in PROFILES.values()} == {each.name for each in PROVIDERS}
    assert PROFILES.keys() == DIALECTS.keys()


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_research_runs_through_each_provider_and_every_token_is_counted(services, model_of, new_search, dialect):
    desk = Desk(services, model_of(dialect, reasoning_effort="low"), new_search(requests_per_minute=10**6))
    desk.flawed = True

    report = await desk.report(f"{SPEED} in 1 subtopics")

    answered = [call for call in services.model.calls if call.status == 200]
    assert statements(report)
    assert report.usage.tokens == services.model.tokens()
    assert {call.arguments["model"] for call in answered} == set(services.model.models)
    strict = {call.arguments.get("response_format", {}).get("json_schema", {}).get("strict") for call in answered}
    assert strict == {True if dialect in STRICT else None}


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_each_provider_also_works_behind_an_unknown_address(services, model_of, accounts, dialect):
    model = model_of(dialect, provider=UNKNOWN, reasoning_effort="medium")
    await ask(model, accounts)
    earlier = len(services.model.calls)

    assert await ask(model, accounts) == ["red"]
    assert len(services.model.calls) == earlier + 1
    assert accounts.used.tokens == services.model.tokens()


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_each_error_is_retried_or_named(services, model_of, accounts, dialect):
    model = model_of(dialect)
    await ask(model, accounts)
    for name in errors_of(dialect, "throttled"):
        services.model.fail(name, times=1, retry_after=0)
        assert await ask(model, accounts) == ["red"]
    for meaning, cause in {"bad_key": "bad_key", "no_credit": "no_credit", "unknown_model": "bad_setting"}.items():
        for name in errors_of(dialect, meaning):
            with services.model.fail(name) as fault, pytest.raises(ServiceDown, match=f"model: {cause}: HTTP"):
                await ask(model, accounts)
            assert len(fault.calls) == 1
    with services.model.fail("too_long"), pytest.raises(ContextOverflow):
        await ask(model, accounts)
    services.model.risky_word = "forbidden"
    with pytest.raises(ContentRefused):
        await ask(model, accounts, "A forbidden page")
    services.model.context_tokens = 8_192
    with pytest.raises(ServiceDown, match="context is 8192 tokens"):
        await ask(model, accounts)


@pytest.mark.parametrize("dialect", ["anthropic", "gemini", "openrouter", "dashscope", "moonshot", "openai"])
async def test_an_empty_account_is_named_through_a_gateway_too(services, model_of, accounts, dialect):
    model = model_of(dialect, provider=UNKNOWN)

    for name in errors_of(dialect, "no_credit"):
        with services.model.fail(name), pytest.raises(ServiceDown, match="no_credit"):
            await ask(model, accounts)


async def test_a_low_balance_that_covers_a_reply_lowers_the_limit(canned, model_of, accounts):
    canned.replies = [error(402, "You requested up to 16000 tokens, but can only afford 5000."), completion()]

    assert await ask(model_of("openrouter", base_url=canned.url), accounts) == ["red"]
    assert [body["max_tokens"] for body in canned.bodies] == [16_000, 4_500]


async def test_openrouter_without_a_host_for_the_schema_gets_json_mode(canned, model_of, accounts):
    canned.replies = [error(404, "No endpoints found that can handle the requested parameters."), completion()]

    await ask(model_of("openrouter", base_url=canned.url), accounts)

    assert formats(canned.bodies) == ["json_schema", "json_object"]
    assert canned.bodies[0]["provider"] == {"require_parameters": True}


@pytest.mark.parametrize(
    ("dialect", "effort", "reasoning", "fast"),
    [
        ("deepseek", None, ON, OFF),
        ("deepseek", "none", OFF, OFF),
        ("deepseek", "medium", ON | {"reasoning_effort": "high"}, OFF),
        ("openai-reasoning", None, {}, {"reasoning_effort": "none"}),
        ("openai-reasoning", "low", {"reasoning_effort": "low"}, {"reasoning_effort": "none"}),
        ("anthropic", None, {}, OFF),
        ("anthropic", "max", {"thinking": {"type": "enabled", "budget_tokens": 32_512}}, OFF),
        ("gemini", "none", {"reasoning_effort": "low"}, {"reasoning_effort": "low"}),
        ("gemini", "max", {"reasoning_effort": "high"}, {"reasoning_effort": "low"}),
        ("openrouter", "high", {"reasoning": {"effort": "high"}}, {}),
        ("dashscope", "low", {"enable_thinking": True, "thinking_budget": 2_048}, {"enable_thinking": False}),
        ("moonshot", "none", OFF, OFF),
        ("moonshot", "high", {}, OFF),
    ],
)
async def test_effort_is_sent_in_each_providers_terms(services, model_of, accounts, dialect, effort, reasoning, fast):
    model = model_of(dialect, reasoning_effort=effort)

    for role, sent in {"reasoning": reasoning, "fast": fast}.items():
        services.model.calls.clear()
        await ask(model, accounts, role=role)
        assert all(thinking(call) == sent for call in services.model.calls)


@pytest.mark.parametrize(("dialect", "sent"), [("openai-reasoning", {"reasoning_effort": "high"}), ("openai", {})])
async def test_an_effort_that_a_model_lacks_gives_way_and_the_schema_stays(services, model_of, accounts, dialect, sent):
    await ask(model_of(dialect, reasoning_effort="max"), accounts)

    assert thinking(services.model.calls[-1]) == sent
    assert set(formats(call.arguments for call in services.model.calls)) == {"json_schema"}


async def test_an_effort_that_is_refused_without_a_reason_does_not_cost_the_schema(services, model_of, accounts):
    services.model.fail(400, on=thinking)

    await ask(model_of("openai-reasoning", reasoning_effort="low"), accounts)

    assert formats([services.model.calls[-1].arguments]) == ["json_schema"]
