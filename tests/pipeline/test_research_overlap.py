"""Stop, steering and faults while several calls of one run are under way."""

import asyncio

import pytest

from pipeline.errors import Interrupted, ServiceDown
from pipeline.values.outline import Steer
from pipeline.values.shape import Shape
from tests.pipeline.desk import Gate, at, texts
from tests.pipeline.edits import says, trusting, writes
from tests.pipeline.pages import PRICE, SEATS, page


@pytest.fixture
def flawed_desk(small_desk):
    """Its chapter is long enough for two writers, and the first has a statement to rewrite."""
    small_desk.tavily.pages = [*small_desk.tavily.pages, page("cedar.example", "The vendor Cedar charges $6 per seat.")]
    small_desk.flawed = True
    small_desk.approve(SEATS, kind="exploration", shape=Shape(size=2_000))
    return small_desk


async def held_at(desk, *matches):
    """A run under way, and a hold on the first call of each kind."""
    holds = [desk.server.hold(each, times=1) for each in matches]
    run = asyncio.create_task(desk.research())
    for hold in holds:
        await hold.reached()
    return run, *holds


def repeated_calls(desk):
    prompts = [call.prompt for call in desk.server.calls if call.status == 200]
    return len(prompts) - len(set(prompts))


async def test_the_summary_is_written_from_what_passed_while_a_rewrite_is_under_way(flawed_desk):
    run, rewriting = await held_at(flawed_desk, at("rewrite"))

    (call,) = await flawed_desk.server.wait_for_calls(at("summarise"))

    assert "73.9%" in rewriting.calls[0].prompt
    assert "73.9%" not in call.prompt
    assert "done" not in [each.stage for each in flawed_desk.progress]
    rewriting.release()
    assert (await run).counts.rewritten == 2


@pytest.mark.parametrize("calls", [(at("rewrite"), at("summarise")), (at("write", section=1), at("write", section=2))])
async def test_a_stop_keeps_the_calls_in_flight_and_resuming_repeats_none(flawed_desk, calls):
    flawed_desk.ledger = gate = Gate(flawed_desk.ledger, lambda _: None)
    run, *holds = await held_at(flawed_desk, *calls)

    gate.refusal = lambda _: Interrupted()
    for hold in holds:
        hold.release()
    with pytest.raises(Interrupted):
        await run
    gate.refusal = lambda _: None

    assert ((await flawed_desk.research()).counts.rewritten, repeated_calls(flawed_desk)) == (2, 0)


@pytest.mark.parametrize(
    ("failing", "slow"),
    [
        (at("summarise"), at("rewrite")),
        (at("rewrite"), at("summarise")),
        (at("write", section=2), at("write", section=1)),
    ],
)
async def test_an_account_fault_in_one_call_loses_nothing_of_the_one_beside_it(flawed_desk, failing, slow):
    with flawed_desk.server.fail(402, on=failing):
        run, hold = await held_at(flawed_desk, slow)
        await flawed_desk.server.wait_for_calls(failing)
        hold.release()
        with pytest.raises(ServiceDown):
            await run

    report = await flawed_desk.research()

    assert (report.counts.rewritten, report.open_questions, repeated_calls(flawed_desk)) == (2, [], 0)


async def test_a_rewrite_that_fails_for_good_costs_only_its_statement(flawed_desk):
    flawed_desk.server.fail(400, on=at("rewrite"))

    report = await flawed_desk.research()

    assert (report.counts.removed, bool(report.summary.answer), "73.9%" in texts(report)) == (2, True, False)


async def test_steering_that_comes_while_a_chapter_is_written_reaches_the_summary(flawed_desk):
    run, writing = await held_at(flawed_desk, at("write", section=1))
    flawed_desk.steers.append(Steer(id="1", text="stress the price"))
    writing.release()

    record = await flawed_desk.record(await run)

    assert (record.subtopics[0].steering, record.summaries[0].steering) == ({}, {"summarise": ["1"]})
    assert "stress the price" in flawed_desk.calls("summarise")[0].prompt


async def test_a_site_that_is_ruled_out_once_the_summary_has_begun_breaks_no_citation(flawed_desk):
    run, *holds = await held_at(flawed_desk, at("rewrite"), at("summarise"))
    flawed_desk.steers.append(Steer(id="1", text="not prices.example"))
    for hold in holds:
        hold.release()

    report = await run

    assert (report.counts.rewritten, report.counts.removed) == (2, 0)
    assert await flawed_desk.research() == report


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("steps", [1, 2, 3, 20])
async def test_a_run_that_is_cancelled_leaves_nothing_running(flawed_desk, steps):
    run = asyncio.create_task(flawed_desk.research())
    for _ in range(steps):
        await asyncio.sleep(0)

    run.cancel()
    await asyncio.wait([run])
    await asyncio.sleep(0)

    assert [task for task in asyncio.all_tasks() if "/pipeline/research.py" in repr(task)] == []


async def test_progress_shows_a_chapters_first_outright_finding_once_it_has_passed(small_desk):
    unfit = [says("Acme has 73 plans."), says("Acme seems cheap.", inference=True), says("This is rare.")]
    small_desk.edits = trusting(write=writes([*unfit, says("Use this:", showing="acme seats add"), says(PRICE, PRICE)]))

    await small_desk.run(SEATS)

    (shown,) = [each for each in small_desk.progress if each.finding]
    assert (shown.stage, shown.finding.text, shown.finding.url) == ("done", PRICE, "https://prices.example/")
