import pytest

from pipeline.clients.model.providers import DEEPSEEK
from pipeline.errors import ContextOverflow, MalformedReply
from pipeline.sources.tokens import count_tokens
from tests.pipeline.clients.asking import GOOD, ask, completion, in_turn


@pytest.mark.parametrize("bad", ["Red, I think.", "   ", "", '{"colours": ["re', '{"colours": []}', "{}"])
async def test_a_malformed_reply_is_asked_for_again_and_paid_for(services, new_model, accounts, bad):
    services.model.reply = in_turn(bad, GOOD)

    assert await ask(new_model(), accounts) == ["red"]

    assert "Your last reply could not be used" in services.model.calls[1].prompt
    assert accounts.used.model_calls == 2
    assert accounts.used.input_tokens == services.model.tokens("prompt_tokens")


async def test_the_model_is_shown_its_reply_and_what_the_check_found(services, new_model, accounts):
    def two_colours(reply):
        if len(reply.colours) != 2:
            raise ValueError("Name two colours.")

    services.model.reply = in_turn(GOOD, '{"colours": ["red", "blue"]}')

    assert await ask(new_model(), accounts, check=two_colours) == ["red", "blue"]

    *_, rejected, note = services.model.calls[1].arguments["messages"]
    assert rejected == {"role": "assistant", "content": GOOD}
    assert "Name two colours." in note["content"]


@pytest.mark.parametrize("fault", ["spaces", "empty", "length"])
async def test_asking_again_ends_after_three_attempts(services, deepseek, accounts, fault):
    services.model.fail(fault)

    with pytest.raises(MalformedReply):
        await ask(deepseek, accounts)

    assert len(services.model.calls) == accounts.used.model_calls == 3
    assert accounts.used.tokens == services.model.tokens()


async def test_a_bug_in_a_check_is_not_blamed_on_the_model(new_model, accounts):
    with pytest.raises(IndexError):
        await ask(new_model(), accounts, check=lambda reply: reply.colours[5])


async def test_a_reply_that_was_cut_off_gets_more_room(services, new_model, accounts):
    services.model.fail("length", times=1)

    assert await ask(new_model(), accounts) == ["red"]

    first, second = (call.arguments["max_tokens"] for call in services.model.calls)
    assert second == 2 * first


async def test_at_the_token_limit_a_finished_object_is_read_but_a_draft_is_not(canned, new_model, accounts):
    draft = 'Perhaps {"colours": ["blue"]}, but on second thoughts'
    canned.replies = [completion(draft, "length"), completion(GOOD + "\n " * 500, "length")]

    assert await ask(new_model(base_url=canned.url), accounts) == ["red"]
    assert len(canned.bodies) == 2


@pytest.mark.parametrize("words", ["The pump ran at 21 °C for 1,200 hours. ", "热泵在低温下的能效比是多少？"])
async def test_a_prompt_within_the_budget_fits_a_small_context_even_when_asked_again(
    services, new_model, accounts, words
):
    services.model.context_tokens = 8192
    services.model.reply = in_turn("Red. " * 1_000, GOOD)
    model = new_model(context_tokens=8192)

    assert model.input_budget > 4_000
    assert await ask(model, accounts, words * (model.input_budget // count_tokens(words))) == ["red"]


async def test_a_prompt_that_cannot_fit_is_not_sent(services, new_model, accounts):
    with pytest.raises(ContextOverflow):
        await ask(new_model(context_tokens=8192), accounts, "word " * 20_000)

    assert not services.model.calls


async def test_cost_follows_the_price_and_the_prefix_cache(services, deepseek, accounts):
    for _ in range(3):
        await ask(deepseek, accounts, "Which colours? " * 200)

    cached, fresh, written = map(
        services.model.tokens, ("prompt_cache_hit_tokens", "prompt_cache_miss_tokens", "completion_tokens")
    )
    price = DEEPSEEK.prices["deepseek-v4-pro"]
    assert accounts.used.cached_tokens == cached > 0
    assert accounts.used.cost == pytest.approx(
        (cached * price.cached + fresh * price.input + written * price.output) / 1e6
    )
    assert accounts.used.unpriced_tokens == 0
    assert all(expected.cost > 0 for expected in accounts.expected)


async def test_an_unknown_model_has_tokens_and_no_price(services, new_model, accounts):
    await ask(new_model(prices=DEEPSEEK.prices), accounts)

    assert (accounts.used.cost, accounts.used.unpriced_tokens) == (0, services.model.tokens())


async def test_usage_is_estimated_where_the_server_reports_none(canned, new_model, accounts):
    canned.replies = [completion(usage=None)]

    await ask(new_model(base_url=canned.url), accounts, "word " * 1_000)

    assert accounts.used.input_tokens > 1_000
    assert accounts.used.output_tokens == count_tokens(GOOD)


async def test_text_that_utf8_cannot_hold_is_left_out_of_a_prompt(services, new_model, accounts):
    await ask(new_model(), accounts, "half \ud83dan emoji")

    assert "half an emoji" in services.model.calls[0].prompt
