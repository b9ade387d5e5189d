"""The estimate corrects itself from finished runs."""

import pytest

from bot.conversation.events import Drafted
from bot.work.estimates import corrected, measured
from pipeline.values.report import Chapter, Gap
from pipeline.values.usage import Usage
from storage.estimates import Baseline, Ratios
from tests.bot import values
from tests.bot.team import SPEED

EXPECTED = Usage(input_tokens=900, output_tokens=100, cost=1)
PLANNING = Usage(input_tokens=300, cost=0.5)
BASELINE = Baseline(usage=EXPECTED, minutes=10, spent=PLANNING)
SPENT = PLANNING + Usage(input_tokens=2_000, cost=3)


@pytest.mark.parametrize(
    ("ratios", "models", "factor"),
    [
        ([2, 2], ["m"], 1),
        ([0.1, 2, 90], ["m"], 2),
        ([50, 60, 70], ["m"], 5),
        ([0.01, 0.01, 0.01], ["m"], 0.2),
        ([2, 2, 2], ["another"], 1),
    ],
    ids=["too few", "median", "upper bound", "lower bound", "other models"],
)
def test_estimate_is_scaled_by_the_bounded_median_of_like_runs(ratios, models, factor):
    history = [Ratios(models=models, time=ratio, tokens=ratio, cost=ratio) for ratio in ratios]
    drafted = Drafted(brief=values.session().brief, outline=values.outline(), estimate=EXPECTED, minutes=10)

    shown = corrected(drafted, history, ["m"], PLANNING)

    assert (shown.minutes, shown.estimate.tokens, shown.estimate.cost) == (10 * factor, 1_000 * factor, factor)
    assert shown.baseline == BASELINE


def test_run_is_measured_without_what_planning_spent():
    ratios = measured(values.report(usage=SPENT), BASELINE, PLANNING, seconds=300)

    assert ratios == Ratios(models=["m"], time=0.5, tokens=2, cost=3)


@pytest.mark.parametrize(
    ("fields", "spent_before"),
    [
        ({}, PLANNING + Usage(input_tokens=1_000)),
        ({"cut_short": True}, PLANNING),
        ({"chapters": [Chapter(topic="Cost", gap=Gap(reason="failed"))]}, PLANNING),
    ],
    ids=["resumed", "cut short", "gap"],
)
def test_run_that_was_interrupted_or_incomplete_is_not_measured(fields, spent_before):
    assert measured(values.report(usage=SPENT, **fields), BASELINE, spent_before, seconds=300) is None


async def test_outline_after_three_finished_sessions_expects_what_they_took(bot, monkeypatch):
    monkeypatch.setattr("bot.work.estimates.FURTHEST", 1_000)
    slack = await bot.start(reasoning_price="10,10", fast_price="10,10")
    for _ in range(3):
        thread = await slack.mention(SPEED)
        await (await thread.wait_for_button("approve")).click("approve")
        await thread.wait_for_button("evidence")

    outline = await (await slack.mention(SPEED)).wait_for_button("approve")

    new, *_, first = await bot.store.sessions.latest(4)
    actual = first.usage.cost - first.session.baseline.spent.cost
    assert new.session.estimate.cost == pytest.approx(actual, rel=0.05)
    assert first.session.estimate.cost != pytest.approx(actual, rel=0.05)
    assert f"about 1 min and ${new.session.estimate.cost:.2f}" in outline.text
