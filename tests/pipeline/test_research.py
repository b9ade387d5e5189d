"""A run's course: what it pays for, what it survives, and how people redirect it."""

import asyncio
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.errors import GatheringClosed, Interrupted, NothingFound, ServiceDown
from pipeline.memory import MemoryLedger
from pipeline.planning import revise
from pipeline.values.outline import Steer
from pipeline.values.progress import SUMMARY
from pipeline.values.usage import GATHERING, total
from tests.pipeline.desk import QUEUES, SPEED, TWO_PARTS, at, open_desk, statements


class Gate(MemoryLedger):
    """Refuses the paid calls for which `refusal` gives an error."""

    def __init__(self, earlier, refusal):
        super().__init__()
        self.entries, self.refusal = earlier.entries, refusal

    @asynccontextmanager
    async def paying(self, stage, expected):
        if error := self.refusal(stage):
            raise error
        yield


async def test_irrelevant_pages_give_no_report_but_say_what_was_searched(desk):
    with pytest.raises(NothingFound) as raised:
        await desk.report("500万元怎么做投资")

    assert raised.value.reason == "not_found"
    assert set(raised.value.searched) <= {call.arguments["query"] for call in desk.tavily.calls}
    assert raised.value.searched
    assert desk.calls("rate")
    assert not desk.calls("write")


async def test_running_again_pays_for_nothing_and_gives_the_same_report(desk):
    desk.flawed = True
    first = await desk.report(TWO_PARTS)
    paid = desk.paid()
    desk.progress.clear()

    again = await desk.report(TWO_PARTS)

    assert (again, desk.paid()) == (first, paid)
    done = {each.part for each in desk.progress if each.stage == "done"}
    assert done == {SUMMARY, *(topic.id for topic in desk.outline.sub_topics)}
    assert first.usage.input_tokens == desk.server.tokens("prompt_tokens")


async def test_a_run_that_is_stopped_after_every_few_calls_repeats_none(desk):
    desk.flawed = True
    await desk.plan(TWO_PARTS)
    allowed = iter(())
    desk.ledger = Gate(desk.ledger, lambda _: next(allowed, Interrupted()))
    report, stops = None, 0

    while report is None:
        allowed = iter([None] * 3)
        try:
            report = await desk.research()
        except Interrupted:
            stops += 1

    prompts = [call.prompt for call in desk.server.calls]
    assert stops > 10
    assert len(prompts) == len(set(prompts))
    assert len(desk.tavily.calls) == 3 + sum(len(s.queries + s.second_queries) for s in (await desk.record()).subtopics)
    assert report.counts.rewritten == 3


async def test_progress_is_reported_at_every_stage(desk):
    await desk.report(TWO_PARTS)

    def stages(part):
        return " ".join(each.stage for each in desk.progress if each.part == part)

    assert stages(desk.outline.sub_topics[1].id) == "search rate reflect dig integrate write verify rewrite done"
    assert stages(SUMMARY) == "summarise verify rewrite done"


@pytest.mark.parametrize("stage", ["search", "rate", "integrate", "write"])
async def test_a_subtopic_that_fails_for_good_is_a_named_gap(desk, stage):
    desk.server.fail(400, on=at(stage, "Cost"))

    report = await desk.report(TWO_PARTS)

    delivered, failed = report.chapters
    assert (failed.gap.reason, failed.gap.subject) == ("failed", "Cost")
    assert delivered.sections
    assert report.summary.answer


@pytest.mark.parametrize("stage", ["reflect", "dig", "summarise"])
async def test_the_subtopics_are_delivered_without_a_stage_that_they_can_spare(desk, stage):
    desk.server.fail(400, on=at(stage))

    report = await desk.quick(SPEED)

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
    desk.server.fail(413, on=lambda call: len(call.prompt) > 9_000)

    report = await desk.quick(SPEED)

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


async def test_steering_applies_to_the_stages_not_yet_begun_and_shows_in_the_record(desk):
    await desk.plan(SPEED)
    rating = desk.server.hold(at("rate"))
    run = asyncio.create_task(desk.research())
    await rating.reached()
    desk.steers.append(Steer(id="1", text="ignore anything before 2026, and not ops-weekly.example"))
    rating.release()

    report = await run

    record = await desk.record(report)
    assert list(record.subtopics[0].steering) == ["reflect", "dig", "integrate", "write"]
    assert record.summaries[0].steering == {"summarise": ["1"]}
    assert desk.tavily.calls[-1].arguments["start_date"] == str(date(2026, 1, 1))
    assert "ignore anything" in desk.calls("write")[0].prompt
    assert "ops-weekly.example" in {source.site for source in record.subtopics[0].sources}
    assert not any('"site":"ops-weekly' in call.prompt for call in desk.calls("write") + desk.calls("verify"))


async def test_a_reissue_researches_only_what_is_new_and_what_was_a_gap(desk):
    with desk.server.fail(400, on=at("write", "Cost")):
        first = await desk.report(TWO_PARTS)
    assert (await desk.research()).chapters[1].gap
    earlier, desk.outline = desk.outline, await revise(desk.brief, desk.outline, ["add backups"], desk.context())
    desk.server.calls.clear()

    second = await desk.research()

    assert [len(desk.server.calls_to(at("write", topic))) for topic in ("Performance", "Cost", "Backups")] == [0, 1, 1]
    assert second.chapters[0] == first.chapters[0]
    assert all(chapter.sections for chapter in second.chapters)
    tries = (await desk.record(second, [earlier, desk.outline])).subtopics
    assert [(each.subtopic.topic, each.versions, each.status) for each in tries] == [
        ("Performance", [1, 2], "done"),
        ("Cost", [1], "gap"),
        ("Cost", [2], "done"),
        ("Backups", [2], "done"),
    ]


async def test_a_change_of_scope_researches_everything_again(desk):
    await desk.report(SPEED)
    desk.outline = await revise(desk.brief, desk.outline, ["only bench-lab.example"], desk.context())

    assert [source.site for source in (await desk.research()).sources] == ["bench-lab.example"]


class Lockstep:
    """Holds model calls until nothing else can happen, then answers them all. Each such round is one call in a row."""

    def __init__(self, desk):
        self.rounds, self._desk, self._waiting = 0, desk, []
        ask = desk.model.ask

        async def held(*arguments):
            reply = await ask(*arguments)
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn
            return reply

        desk.model.ask = held

    async def run(self, work):
        task = asyncio.create_task(work)
        while not task.done():
            await asyncio.sleep(0.002)
            if self._waiting and all(map(self._is_stuck, asyncio.all_tasks())):
                self.rounds += 1
                while self._waiting:
                    self._waiting.pop().set_result(None)
        return task.result()

    def _is_stuck(self, task):
        """Whether it is no task of the method's, or is held here, or waits for others that it started."""
        frames, step = [], task.get_coro()
        while hasattr(step, "cr_frame"):
            frames.append(step.cr_code)
            step = step.cr_await
        is_ours = any("pipeline" in Path(code.co_filename).parts for code in frames) and task != asyncio.current_task()
        awaited = task._fut_waiter
        return not is_ours or (frames[-1].co_name in ("held", "together") and awaited and not awaited.done())


@pytest.mark.parametrize("count", [3, 10])
async def test_sixteen_model_calls_stand_in_a_row_however_many_subtopics(desk, count):
    desk.flawed = True
    lockstep = Lockstep(desk)

    report = await lockstep.run(desk.report(f"{QUEUES} in {count} subtopics"))

    assert report.counts.rewritten == count + 1
    assert lockstep.rounds == 16


async def test_five_subtopics_over_long_pages_stay_within_their_tokens_and_credits(desk):
    def page(n):
        words = ("throughput", "cost", "risks", "advice", "design")
        lines = (f"Trial {n}-{at} gave the SQLite job queue a {words[at % 5]} score of {n * at}." for at in range(400))
        return WebPage(url=f"https://site{n}.example/", title=f"SQLite job queue {n}", text=" ".join(lines))

    desk.tavily.pages, desk.flawed = [page(n) for n in range(1, 25)], True

    await desk.report(f"{QUEUES} in 5 subtopics")

    used = total((await desk.ledger.usage()).values())
    assert [topic.priority for topic in desk.outline.sub_topics] == ["high", "high", "medium", "medium", "low"]
    assert used.input_tokens <= 400_000
    assert used.credits <= 40
