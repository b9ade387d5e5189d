import asyncio
import threading

import pytest
from sqlalchemy import Engine, event

from pipeline.values.usage import Usage
from storage.budget import Budget, CallRefused, Cap
from storage.ledger import StoredLedger

BUDGET = Budget(session=Cap(1, 1_000), day=Cap(10, 10_000))


@pytest.fixture
async def ledger(store, session):
    return await StoredLedger.open(store.database, session, BUDGET)


async def spend(ledger, stage, expected, used=None):
    async with ledger.paying(stage, Usage(cost=expected)):
        await asyncio.sleep(0)
        await ledger.record(stage, Usage(cost=used or expected))


async def test_work_is_done_once_across_callers_and_attempts(store, session, ledger):
    runs = []

    async def work():
        runs.append(1)
        await asyncio.sleep(0)
        return ["中文", "\0"]

    results = await asyncio.gather(*(ledger.once("name", list[str], work) for _ in range(3)))
    later = await StoredLedger.open(store.database, session, BUDGET)

    assert [*results, await later.once("name", list[str], work)] == [["中文", "\0"]] * 4
    assert runs == [1]


async def test_failed_work_is_not_remembered(ledger):
    async def work():
        raise ValueError

    with pytest.raises(ValueError):
        await ledger.once("name", str, work)

    assert await ledger.recall("name", str) is None


async def test_concurrent_calls_cannot_pass_the_cap_together(ledger):
    results = await asyncio.gather(*(spend(ledger, "write", 0.3) for _ in range(5)), return_exceptions=True)

    assert [result.reason for result in results if result] == ["session_budget"] * 2
    assert ledger.spent.cost == pytest.approx(0.9)


async def test_calls_that_cost_less_than_expected_leave_room_for_the_rest(ledger):
    await asyncio.gather(*(spend(ledger, "write", 0.5, used=0.1) for _ in range(5)))

    assert ledger.spent.cost == pytest.approx(0.5)


async def test_money_is_held_back_from_gathering_for_writing(store, session, ledger):
    await spend(ledger, "rate", 0.5)
    with pytest.raises(CallRefused, match="gathering_budget"):
        await spend(ledger, "rate", 0.2)

    await spend(await StoredLedger.open(store.database, session, BUDGET), "verify", 0.45)


async def test_stopped_attempt_may_not_spend(store, session, ledger):
    await store.sessions.stop(session.id, session.attempt)

    with pytest.raises(CallRefused, match="stopped"):
        await spend(ledger, "write", 0.01)


async def test_a_message_is_stored_ahead_of_research_that_queues_for_the_database(store, session, ledger):
    stored = threading.Event()

    def hold_reads(connection, cursor, statement, *_):
        if "FROM usage" in statement:
            stored.wait(30)

    event.listen(Engine, "before_cursor_execute", hold_reads)
    reads = [asyncio.create_task(ledger.usage()) for _ in range(16)]
    await asyncio.sleep(0)

    await store.inbox.add(session.thread, "key", "{}")

    done = [read for read in reads if read.done()]
    stored.set()
    await asyncio.gather(*reads)
    event.remove(Engine, "before_cursor_execute", hold_reads)
    assert done == []
