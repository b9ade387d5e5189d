"""The engine is stopped at awkward moments."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress

import pytest

from bot.runtime.engine import Engine
from bot.settings import load_settings
from storage.session import Thread

THREAD = Thread(channel="C1", ts="1.000001")


@pytest.fixture
def settings(folder):
    return load_settings({"FOOTNOTE_DATA_DIR": str(folder)})


async def no_job(*_):
    raise AssertionError("No job was enqueued")


async def turn_at_next_start(settings):
    taken = asyncio.Queue()
    async with Engine(settings, "only").running(taken.put, no_job, no_job):
        return await asyncio.wait_for(taken.get(), 30)


@pytest.mark.parametrize("rounds", [1, 4, 7, 12])
async def test_turn_that_is_just_starting_is_left_to_the_next_start(settings, caplog, rounds):
    """A workflow reaches its step through several threads. Each round lets it get one hand-over further."""
    at_work = set()

    async def endless(thread):
        at_work.add(thread)
        try:
            await asyncio.Event().wait()
        finally:
            at_work.remove(thread)

    engine = Engine(settings, "only")
    async with engine.running(endless, no_job, no_job):
        await engine.enqueue_turn(THREAD)
        for _ in range(rounds):
            await asyncio.sleep(0)
            time.sleep(0.1)  # noqa: ASYNC251 - the threads go on while the event loop stands still

    assert await turn_at_next_start(settings) == THREAD
    assert not at_work
    assert caplog.records == []


def test_turn_that_starts_between_a_fixture_and_its_test_runs_on_their_event_loop(settings):
    """Between the two the loop stands still. On another loop, a step would share locks that are not made for that."""
    loops, stack = [], AsyncExitStack()

    async def take_turn(_):
        loops.append(asyncio.get_running_loop())

    async def start():
        engine = Engine(settings, "only")
        await stack.enter_async_context(engine.running(take_turn, no_job, no_job))
        return engine

    async def finish():
        async with stack, asyncio.timeout(30):
            while not loops:  # noqa: ASYNC110 - an event would be one of those locks
                await asyncio.sleep(0.01)

    with asyncio.Runner() as runner:
        engine = runner.run(start())
        asyncio.run(engine.enqueue_turn(THREAD))
        time.sleep(0.5)
        runner.run(finish())

        assert loops == [runner.get_loop()]


async def test_step_that_misses_a_cancellation_does_not_outlive_the_engine(settings):
    begun, ended = asyncio.Event(), asyncio.Event()

    async def hard_of_hearing(_):
        begun.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        try:
            await asyncio.Event().wait()
        finally:
            ended.set()

    engine = Engine(settings, "only")
    async with engine.running(hard_of_hearing, no_job, no_job):
        await engine.enqueue_turn(THREAD)
        await begun.wait()

    assert ended.is_set()
    assert await turn_at_next_start(settings) == THREAD


async def test_threads_can_still_be_used_once_the_engine_has_stopped(settings):
    """Leaving PostgreSQL's worker may take a new connection, whose host is looked up in a thread."""
    async with Engine(settings, "only").running(asyncio.Queue().put, no_job, no_job):
        pass

    assert await asyncio.get_running_loop().getaddrinfo("127.0.0.1", None)
