"""What a run survives, and what it must not hide."""

import asyncio

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.errors import GatheringClosed, NothingFound, ServiceDown
from pipeline.values.usage import GATHERING
from tests.pipeline.desk import SPEED, TWO_PARTS, Gate, at, open_desk, statements


async def test_irrelevant_pages_give_no_report_but_say_what_was_searched(desk):
    with pytest.raises(NothingFound) as raised:
        await desk.report("500万元怎么做投资")

    assert raised.value.reason == "not_found"
    assert set(raised.value.searched) <= {call.arguments["query"] for call in desk.tavily.calls}
    assert raised.value.searched
    assert desk.calls("rate")
    assert not desk.calls("write")


@pytest.mark.parametrize("stage", ["search", "rate", "integrate", "write"])
async def test_a_subtopic_that_fails_for_good_is_a_named_gap(desk, stage):
    desk.server.fail(400, on=at(stage, "Cost"))

    report = await desk.report(TWO_PARTS)

    delivered, failed = report.chapters
    assert (failed.gap.reason, failed.gap.subject) == ("failed", "Cost")
    assert delivered.sections
    assert report.summary.answer


@pytest.mark.parametrize("stage", ["reflect", "dig", "summarise", "review"])
async def test_the_subtopics_are_delivered_without_a_stage_that_they_can_spare(desk, stage):
    desk.server.fail(400, on=at(stage))

    report = await desk.run(SPEED)

    assert report.chapters[0].sections
    assert bool(report.summary.answer) == (stage != "summarise")


async def test_an_account_fault_is_no_gap_and_cancels_no_call_in_flight(desk):
    await desk.plan(TWO_PARTS)
    fault = desk.server.fail(402, on=at("write", "Cost"))
    slow = desk.server.hold(at("write", "Performance"))

    run = asyncio.create_task(desk.research())
    await slow.reached()
    await desk.server.wait_for_calls(at("write", "Cost"))
    slow.release()
    with pytest.raises(ServiceDown):
        await run
    fault.clear()

    assert all(chapter.sections for chapter in (await desk.research()).chapters)
    assert len(desk.server.calls_to(at("write", "Performance"))) == 1


async def test_a_storage_error_never_passes_as_a_failed_subtopic(desk):
    await desk.plan(TWO_PARTS)
    desk.server.fail(400, on=at("rate", "Cost"))
    desk.ledger = Gate(desk.ledger, lambda stage: OSError("disk full") if stage == "dig" else None)

    with pytest.raises(OSError, match="disk full"):
        await desk.research()


async def test_a_page_that_the_provider_refuses_is_dropped_and_noted(desk):
    desk.server.risky_word = "Ops Weekly"

    report = await desk.report(TWO_PARTS)

    assert all(chapter.sections for chapter in report.chapters)
    assert [page.url for page in report.dropped] == ["https://ops-weekly.example/sqlite-queue-retest"]
    assert "ops-weekly.example" not in {source.site for source in report.sources}
    assert sum(call.status == 400 for call in desk.server.calls) < 20


@pytest.mark.parametrize("stage", ["reflect", "integrate", "write", "verify"])
async def test_a_refusal_that_first_comes_at_a_later_stage_drops_the_source_too(desk, stage):
    await desk.plan(SPEED)

    def refuse_from_then_on(current):
        if current == stage:
            desk.server.risky_word = "400 jobs"

    desk.ledger = Gate(desk.ledger, refuse_from_then_on)
    report = await desk.research()

    assert [page.url for page in report.dropped] == ["https://ops-weekly.example/sqlite-queue-retest"]
    assert report.summary.answer


async def test_a_huge_page_and_a_long_brief_fit_a_small_context():
    filler = "".join(f"Paragraph {n} tells of weather, harvests and the price of wool.\n\n" for n in range(16_000))
    fact = "The SQLite job queue handled 4,321 jobs per second in the benchmark."
    async with open_desk(context_tokens=8_192) as desk:
        desk.server.context_tokens, desk.flawed = 8_192, True
        huge = WebPage(url="https://big.example/all", title="SQLite job queue", text=f"{filler}{fact}\n\n{filler}")
        desk.tavily.pages = [huge, *desk.tavily.pages]

        report = await desk.report(f"{SPEED} Answer in 2 parts. {'We care about the job queue. ' * 50}")

    assert len(huge.text) > 2_000_000
    assert {call.status for call in desk.server.calls} == {200}
    assert fact in [statement.text for statement in statements(report)]
    assert (report.counts.rewritten, report.counts.removed) == (3, 0)


async def test_a_prompt_that_overflows_the_real_context_is_shrunk(desk):
    desk.server.fail(413, on=lambda call: len(call.arguments["messages"][-1]["content"]) > 4_500)

    report = await desk.run(SPEED)

    assert {413, 200} == {call.status for call in desk.calls("integrate")}
    assert report.summary.answer
    assert report.counts.removed == 0


@pytest.mark.parametrize("closed", [{"rate", "reflect", "dig"}, {"dig"}])
async def test_when_gathering_is_closed_what_is_there_is_written_up_and_checked(desk, closed):
    await desk.plan(TWO_PARTS)
    desk.ledger = Gate(desk.ledger, lambda stage: GatheringClosed() if stage in closed else None)

    report = await desk.research()

    assert report.cut_short
    assert all(chapter.sections for chapter in report.chapters)
    assert report.counts.checked >= len(statements(report)) > 0


async def test_if_gathering_is_closed_before_it_began_there_is_nothing_to_write_up(desk):
    await desk.plan(TWO_PARTS)
    desk.ledger = Gate(desk.ledger, lambda stage: GatheringClosed() if stage in GATHERING else None)

    with pytest.raises(NothingFound) as raised:
        await desk.research()

    assert (raised.value.reason, raised.value.searched) == ("cut_short", [])
