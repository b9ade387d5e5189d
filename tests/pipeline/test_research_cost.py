"""How many calls stand in a row, and how many tokens a run reads."""

import asyncio
from pathlib import Path

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.values.usage import total
from tests.pipeline.desk import QUEUES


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
            if self._waiting and await self._is_still():
                self.rounds += 1
                while self._waiting:
                    self._waiting.pop().set_result(None)
        return task.result()

    async def _is_still(self):
        """A task whose children have all ended looks stuck until the loop has run their callbacks."""
        for _ in range(3):
            await asyncio.sleep(0)
            if not all(map(self._is_stuck, asyncio.all_tasks())):
                return False
        return True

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
