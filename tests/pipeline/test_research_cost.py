"""How many calls stand in a row, and how many tokens a run reads."""

import asyncio

import pytest

from bot.sandbox.tavily import Page as WebPage
from pipeline.follow_up import follow_up
from pipeline.values.usage import total
from tests.pipeline.desk import QUEUES, SPEED


class Lockstep:
    """Holds model calls until nothing else can happen, then answers them all. Each such round is one call in a row."""

    def __init__(self, desk):
        self.rounds, self._waiting, self._under_way = 0, [], set()
        loop = asyncio.get_running_loop()
        ask = self._tracked(desk.model.ask)

        async def held(*arguments, **options):
            reply = await ask(*arguments, **options)
            self._waiting.append(turn := loop.create_future())
            await turn
            return reply

        desk.model.ask = held
        # Besides the model, the method waits only for searches and for threads.
        desk.search.search, desk.search.extract = self._tracked(desk.search.search), self._tracked(desk.search.extract)
        loop.run_in_executor = self._tracked(loop.run_in_executor)

    async def run(self, work):
        task = asyncio.create_task(work)
        while not task.done():
            await asyncio.sleep(0.002)
            if self._waiting and await self._is_still():
                self.rounds += 1
                while self._waiting:
                    self._waiting.pop().set_result(None)
        return task.result()

    def _tracked(self, function):
        def start(*arguments, **options):
            self._under_way.add(future := asyncio.ensure_future(function(*arguments, **options)))
            future.add_done_callback(self._under_way.discard)
            return future

        return start

    async def _is_still(self):
        """A result passes up through nested tasks at a step or two of the event loop each, so it gets many steps."""
        for _ in range(200):
            if self._under_way:
                return False
            await asyncio.sleep(0)
        return True


@pytest.mark.parametrize("count", [3, 10])
async def test_fourteen_model_calls_stand_in_a_row_however_many_subtopics(desk, count):
    desk.flawed = True
    lockstep = Lockstep(desk)

    report = await lockstep.run(desk.report(f"{QUEUES} in {count} subtopics"))

    assert report.counts.rewritten == count + 1
    assert lockstep.rounds == 14


@pytest.mark.parametrize(("flawed", "rounds"), [(False, 3), (True, 5)])
async def test_a_quick_answer_takes_three_calls_in_a_row_and_five_if_it_is_rewritten(desk, flawed, rounds):
    desk.flawed = flawed
    lockstep = Lockstep(desk)

    report = await lockstep.run(desk.quick(SPEED))

    assert (lockstep.rounds, report.counts.rewritten) == (rounds, flawed)


async def test_a_follow_up_that_needs_no_search_takes_three_calls_in_a_row(desk):
    await desk.quick(SPEED)
    lockstep, asked = Lockstep(desk), "What is the median latency?"

    answer = await lockstep.run(follow_up("1", asked, desk.brief, desk.outline, [], desk.context()))

    assert (lockstep.rounds, answer.searched, answer.report.counts.rewritten) == (3, [], 0)


async def test_five_subtopics_over_long_pages_stay_within_their_tokens_and_credits(desk):
    def page(n):
        words = ("throughput", "cost", "risks", "advice", "design")
        lines = (f"Trial {n}-{at} gave the SQLite job queue a {words[at % 5]} score of {n * at}." for at in range(400))
        return WebPage(url=f"https://site{n}.example/", title=f"SQLite job queue {n}", text=" ".join(lines))

    desk.tavily.pages, desk.flawed = [page(n) for n in range(1, 25)], True

    await desk.report(f"{QUEUES} in 5 subtopics")

    used = total((await desk.ledger.usage()).values())
    assert [topic.priority for topic in desk.outline.sub_topics] == ["high", "high", "medium", "medium", "low"]
    assert used.input_tokens <= 450_000
    assert used.credits <= 45
