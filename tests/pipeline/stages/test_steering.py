"""Steering sets filters, and lifts them."""

import asyncio

import pytest

from pipeline.ledger.names import Place
from pipeline.ledger.once import keep
from pipeline.stages.assignment import Assignment
from pipeline.values.outline import Scope, Steer
from tests.pipeline.desk import SPEED, at

ONLY_A, NOT_REDDIT = Scope(include_domains=["a.example"]), Scope(exclude_domains=["reddit.com"])


async def scope_after(desk, approved, said):
    desk.approve(SPEED, scope=approved)
    steers = [Steer(id=str(number), text=text) for number, text in enumerate(said, 1)]
    return await Assignment(desk.brief, desk.outline, desk.context(), Place("chapter"), steers=steers).scope()


@pytest.mark.parametrize(
    ("approved", "said", "expected"),
    [
        (Scope(), ["only use a.example", "stress the costs"], ONLY_A),
        (Scope(), ["only use a.example", "any site is fine again"], Scope()),
        (Scope(), ["只用 a.example", "任何网站都可以"], Scope()),
        (NOT_REDDIT, ["only use a.example", "any site is fine again"], NOT_REDDIT),
        (ONLY_A, ["only use b.example"], ONLY_A),
        (NOT_REDDIT, ["Reddit is fine after all"], Scope()),
        (NOT_REDDIT, ["Reddit is fine after all", "no Reddit"], NOT_REDDIT),
    ],
)
async def test_the_later_instruction_wins_and_only_a_plain_one_widens_the_outline(desk, approved, said, expected):
    assert await scope_after(desk, approved, said) == expected


async def test_a_model_cannot_lift_a_filter_with_words_that_nobody_wrote(desk):
    desk.edits["lift"] = lambda *_: {"wishes": ["use any site"], "any_site": True}
    assert await scope_after(desk, ONLY_A, ["stress the costs"]) == ONLY_A


async def test_an_instruction_read_by_format_1_is_not_read_again_and_can_be_lifted(desk):
    await keep(desk.ledger, "steer/1", Scope, ONLY_A)

    assert await scope_after(desk, NOT_REDDIT, ["stick to A"]) == Scope(
        include_domains=["a.example"], exclude_domains=["reddit.com"]
    )
    assert not desk.paid()
    assert await scope_after(desk, Scope(), ["stick to A", "any site is fine again"]) == Scope()


async def test_a_withdrawn_instruction_stops_applying_from_the_next_stage(desk):
    desk.approve(SPEED)
    desk.steers.append(Steer(id="1", text="stress the costs, and not ops-weekly.example"))
    rating = desk.server.hold(at("rate"))
    run = asyncio.create_task(desk.research())
    await rating.reached()
    desk.steers.clear()
    rating.release()
    await run

    assert desk.tavily.calls[0].arguments["exclude_domains"] == ["ops-weekly.example"]
    assert not desk.tavily.calls[-1].arguments.get("exclude_domains")
    assert not any("stress the costs" in call.prompt for call in desk.calls("reflect") + desk.calls("summarise"))
