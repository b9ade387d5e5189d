"""Real processes, killed."""

import json
import signal

import pytest

from benchmarks.crashes import crash, play
from tests.bot.team import QUEUES, SPEED, at, environment, outline_of, showing
from tests.processes import ForkedWorker


@pytest.fixture
async def worker(services, folder):
    async with ForkedWorker(environment(services, folder), folder) as worker:
        await services.slack.wait_for_connections()
        yield worker


async def test_kills_at_seeded_points_lose_and_double_nothing(services, worker):
    services.slack.delay = 0.02
    unharmed = await play(services)

    for seed in range(3):
        damage = await crash(services, worker, unharmed, seed)

        assert (damage.missing, damage.doubled) == (0, 0)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "term"])
async def test_research_goes_on_and_repeats_only_the_calls_in_flight(services, worker, how):
    thread = await services.slack.mention(QUEUES)
    with services.model.hold(at("summarise")) as in_flight:
        await (await outline_of(thread)).click("approve")
        await in_flight.reached()
        assert await worker.end(how) == (0 if how == signal.SIGTERM else -how)
    calls, searches = len(services.model.calls), len(services.tavily.calls)

    # A new interpreter has another hash seed, on which no name in the ledger may depend.
    await worker.start(new_interpreter=how == signal.SIGKILL)

    await thread.wait_for_file()
    again = services.model.calls[calls:]
    assert sum(map(at("summarise"), again)) == 1
    assert not any(at(stage)(call) for stage in ("search", "rate", "reflect", "integrate", "write") for call in again)
    assert len(services.tavily.calls) == searches
    lines = [json.loads(line) for line in worker.log.read_text().splitlines()]
    assert {line["level"] for line in lines} == {"info"}
    assert len({line["session"] for line in lines if "Attempt" in line["message"]}) == 1


async def test_post_and_upload_that_slack_took_unanswered_are_not_sent_again(services, worker):
    slack = services.slack

    async def killed_at(hold):
        await hold.reached()
        await worker.end(signal.SIGKILL)
        hold.release()
        await slack.wait_for_connections(0)
        await worker.start()
        await slack.wait_for_connections()

    posting = slack.hold(lambda call: "version 1" in call.arguments.get("text", ""), after_effect=True)
    uploading = slack.hold("files.completeUploadExternal", after_effect=True)
    thread = await slack.mention(SPEED)
    await killed_at(posting)
    await (await thread.wait_for_button("approve")).click("approve")
    await killed_at(uploading)

    await thread.wait_for("quick:", after=await thread.reply("help", mention=True))

    assert len(showing(thread, "version 1")) == len(thread.files) == 1


async def test_reply_typed_while_the_bot_is_down_is_picked_up(bot, slack):
    thread = await slack.mention(QUEUES)
    first = await outline_of(thread)
    await bot.stop()
    slack.deliverer.retry_delays = ()
    await thread.reply("add a part on backups")

    await bot.start()

    second = await thread.wait_for_button("approve", after=first)
    assert "Backups" in second.text
    readings = len(slack.calls_to("conversations.replies"))
    await bot.start()
    await slack.wait_for_calls("conversations.replies", readings + 1)
    await bot.idle()
    assert (await bot.session()).version == 2


async def test_event_that_was_stored_but_never_enqueued_is_handled(bot, slack, monkeypatch):
    async def died_first(*_):
        pass

    with monkeypatch.context() as patch:
        patch.setattr("bot.runtime.engine.Engine.enqueue_turn", died_first)
        thread = await slack.mention(QUEUES)
        await thread.wait_for_reaction()
        await bot.stop()

    await bot.start()

    await thread.wait_for_button("skip")


async def test_session_that_crashes_every_start_is_paused(bot, services, monkeypatch, caplog):
    monkeypatch.setattr("bot.runtime.engine.MAX_RECOVERIES", 1)
    monkeypatch.setattr("bot.slack.running.SWEEP_SECONDS", 0.2)
    slack = await bot.start()
    with services.model.hold(at("quick_answer")) as stuck:
        thread = await slack.mention(f"quick: {SPEED}")
        for starts in (1, 2):
            await stuck.reached(starts)
            await bot.start()
        pause = await thread.wait_for_button("resume")
    caplog.clear()

    await pause.click("resume")

    await thread.wait_for_button("evidence")


async def test_second_process_on_the_same_folder_is_refused(bot, slack, services, folder):
    async with ForkedWorker(environment(services, folder), folder) as second:
        assert await second.process.wait() == 1

    (line,) = second.log.read_text().splitlines()
    assert "Another `footnote serve`" in line
    await (await slack.mention("help")).wait_for("quick:")


async def test_backup_of_the_store_alone_carries_on_a_running_session(bot, slack, services, folder):
    with services.model.hold(at("verify")) as in_flight:
        thread = await slack.mention(f"quick: {SPEED}")
        await in_flight.reached()
        await bot.stop()
    for path in folder.glob("engine.db*"):
        path.unlink()

    await bot.start()

    await thread.wait_for_button("evidence")
    assert len(services.model.calls_to(at("quick_answer"))) == 1
