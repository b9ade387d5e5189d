"""Two processes on one PostgreSQL."""

import asyncio
import signal

import pytest
from sqlalchemy import update

from benchmarks.crashes import play
from bot.runtime.upkeep import SWEEP_SECONDS
from bot.runtime.workers import DEAD_SECONDS
from storage import tables
from storage.store import open_store
from tests.bot.team import SPEED, at, environment, showing
from tests.postgres import postgres  # noqa: F401
from tests.processes import ForkedWorker


@pytest.fixture
async def workers(services, postgres, tmp_path):  # noqa: F811
    settings = environment(services, tmp_path, database_url=postgres.url)
    async with ForkedWorker(settings, tmp_path / "a") as a, ForkedWorker(settings, tmp_path / "b") as b:
        await services.slack.wait_for_connections(2)
        yield a, b


def researches(worker):
    return worker.log.read_text().count("begins: research")


async def test_workers_share_sessions_and_one_takes_over_within_a_minute(services, workers):
    slack = services.slack
    played = await asyncio.gather(*(play(services) for _ in range(3)))
    assert [set(each.shown.values()) for each in played] == [{1}] * 3
    assert all("Attempt" in worker.log.read_text() for worker in workers)
    before = [researches(worker) for worker in workers]
    waiting = await slack.mention(SPEED)
    outline = await waiting.wait_for_button("approve")

    with services.model.hold(at("quick_answer")) as in_flight:
        running = await slack.mention(f"quick: {SPEED}")
        await in_flight.reached()
        (busy,) = (worker for worker, count in zip(workers, before, strict=True) if researches(worker) > count)
        await busy.end(signal.SIGKILL)
    searches = len(services.tavily.calls)

    with services.model.hold(at("quick_answer")) as taken_over:
        await taken_over.reached(within=60)
    await running.wait_for_button("evidence")
    assert len(services.tavily.calls) == searches
    assert len(running.bot_messages) == 2
    await outline.click("approve")
    await waiting.wait_for_file()
    await running.wait_for("Finished")


async def test_visit_that_both_workers_find_due_is_made_once(services, workers, postgres, tmp_path):  # noqa: F811
    thread = await services.slack.mention(f"quick: {SPEED}")
    await thread.wait_for_button("evidence")
    await thread.reply("watch this monthly", mention=True)
    await (await thread.wait_for_button("watch")).click("watch")
    await thread.wait_for_button("unwatch")

    with services.tavily.hold("extract") as reading:
        async with open_store(tmp_path, postgres.url) as store:
            await store.database.run(update(tables.sessions).values(visit_due=1))
        await reading.reached()
        await asyncio.sleep(SWEEP_SECONDS + 1)
    await thread.wait_for("(2 of 12)")

    assert len(services.tavily.calls_to("extract")) == 1


@pytest.mark.logs("OperationalError")
async def test_sessions_outlast_a_restart_of_the_database(services, workers, postgres):  # noqa: F811
    slack = services.slack
    waiting = await slack.mention(SPEED)
    await waiting.wait_for_button("approve")
    with services.model.hold(at("quick_answer")) as in_flight:
        running = await slack.mention(f"quick: {SPEED}")
        await in_flight.reached()
        await postgres.stop()
    await waiting.reply("approve")

    await postgres.start()

    await running.wait_for_button("evidence")
    await waiting.wait_for_file()
    assert len(services.model.calls_to(at("quick_answer"))) == 1
    assert len(showing(waiting, "Research:")) == 1
    assert [worker.process.returncode for worker in workers] == [None, None]
    assert not any("Taking over" in worker.log.read_text() for worker in workers)


async def test_worker_that_is_asked_to_end_hands_over_before_it_would_be_missed(services, workers):
    with services.model.hold(at("quick_answer")) as in_flight:
        running = await services.slack.mention(f"quick: {SPEED}")
        await in_flight.reached()
        (busy,) = filter(researches, workers)
        assert await busy.end(signal.SIGTERM) == 0

    await running.wait_for_button("evidence", within=DEAD_SECONDS - 5)
