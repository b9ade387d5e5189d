"""The disk or the database fails for a while, and the process lives on."""

import asyncio
import sqlite3
from collections import Counter

import pytest
from dbos._sys_db import SystemDatabase
from sqlalchemy.exc import OperationalError

from benchmarks.soak.run import soak
from tests.bot.team import SPEED, at, environment, repeated
from tests.postgres import postgres  # noqa: F401
from tests.processes import ForkedWorker


def disk_full():
    cause = sqlite3.OperationalError("database or disk is full")
    cause.sqlite_errorcode = sqlite3.SQLITE_FULL
    return OperationalError("INSERT", None, cause)


@pytest.fixture
def brisk_upkeep(monkeypatch):
    monkeypatch.setattr("bot.slack.running.SWEEP_SECONDS", 0.3)


@pytest.mark.logs("OperationalError")
async def test_session_goes_on_by_itself_after_the_disk_took_no_writes(services, folder):
    async with ForkedWorker(environment(services, folder, max_runs=1), folder) as worker:
        await services.slack.wait_for_connections()
        with services.model.hold(at("verify")) as last_call:
            thread = await services.slack.mention(f"quick: {SPEED}")
            await last_call.reached()
            with worker.unable_to_write():
                last_call.release()
                await asyncio.sleep(2)

        await thread.wait_for_button("evidence")

        assert "Paused" not in thread.transcript and repeated(services.model.calls) == []
        await (await services.slack.mention(f"quick: {SPEED}")).wait_for_button("evidence")


@pytest.mark.logs("read-only transaction")
async def test_session_goes_on_by_itself_after_postgres_took_no_writes(bot, services, postgres, caplog):  # noqa: F811
    slack = await bot.start(database_url=postgres.url)
    with services.model.hold(at("verify")) as last_call:
        thread = await slack.mention(f"quick: {SPEED}")
        await last_call.reached()
        async with postgres.read_only():
            last_call.release()
            await asyncio.sleep(1)

    await thread.wait_for_button("evidence")

    assert "Paused" not in thread.transcript
    await bot.stop()
    caplog.clear()


@pytest.mark.parametrize("workflow", ["turn", "job"])
async def test_workflow_whose_end_cannot_be_written_frees_its_place(bot, brisk_upkeep, monkeypatch, caplog, workflow):
    write, tries = SystemDatabase.update_workflow_outcome, Counter()

    def fail_at_first(self, id, *arguments, **keywords):
        tries[id] += 1
        # When DBOS cannot write the result, it tries to write that failure.
        if (id.count("-") == 1) == (workflow == "job") and tries[id] <= 2:
            raise disk_full()
        return write(self, id, *arguments, **keywords)

    monkeypatch.setattr(SystemDatabase, "update_workflow_outcome", fail_at_first)
    slack = await bot.start(max_runs=1)

    threads = [await slack.mention(f"quick: {SPEED}") for _ in range(2)]

    for thread in threads:
        await thread.wait_for_button("evidence")
        assert len(thread.bot_messages) == 2
    await bot.idle()
    assert "left stranded" in caplog.text
    caplog.clear()


async def test_job_that_is_running_is_never_taken_for_stranded(bot, services, brisk_upkeep, caplog):
    slack = await bot.start()
    with services.model.hold(at("verify")) as slow:
        thread = await slack.mention(f"quick: {SPEED}")
        await slow.reached()
        caplog.clear()
        await asyncio.sleep(1)
        assert "left stranded" not in caplog.text

    await thread.wait_for_button("evidence")


@pytest.mark.logs("disk is full")
async def test_outage_that_lasts_pauses_with_its_cause(slack, monkeypatch):
    async def full(*_):
        raise disk_full()

    with monkeypatch.context() as patch:
        patch.setattr("storage.ledger.StoredLedger._insert", full)
        thread = await slack.mention(f"quick: {SPEED}")
        pause = await thread.wait_for_button("resume")

    assert "disk may be full" in pause.text
    await pause.click("resume")
    await thread.wait_for_button("evidence")


@pytest.mark.logs("OperationalError", "Slack did not", "Slack is not taking", "A modal did not open")
async def test_small_soak_loses_doubles_and_leaks_nothing(services, folder, monkeypatch):
    monkeypatch.setattr("benchmarks.soak.faults.LONGEST", 1)
    monkeypatch.setattr("benchmarks.soak.faults.MOST_BETWEEN", 1)
    monkeypatch.setattr("benchmarks.soak.run.WITH_KILLS", 0)
    monkeypatch.setattr("benchmarks.soak.run.Worker", ForkedWorker)

    tally = await soak(services, folder, None, sessions=8, seed=11)

    assert tally.damage == []
    assert tally.counts["sessions answered"] == 8
    assert all(
        tally.counts[what] for what in ("kills", "spells of failing writes", "deletions", "stray clicks", "watches")
    )
