"""Watches through the real app, under a clock that the test moves."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from bot.runtime import clock
from bot.sandbox.slack import COLLEAGUE, PUBLIC, REQUESTER
from bot.slack import running
from storage import tables
from storage.retention import DAY, delete_session, expire
from tests.bot.team import at, closed, download, paid, repeated, report_of, showing
from tests.pipeline import changing_web as web

WEEK = 7 * DAY


class Clock:
    def __init__(self):
        self.now = datetime(2037, 3, 4, 12, tzinfo=UTC).timestamp()  # A Wednesday, before New York's clocks change.


@pytest.fixture
def time(monkeypatch):
    time = Clock()
    monkeypatch.setattr(clock, "now", lambda: time.now)
    monkeypatch.setattr(running, "SWEEP_SECONDS", 0.1)
    return time


async def watched(services, words="watch this every Monday", question=f"quick: {web.QUESTION} by cost per agent"):
    services.tavily.pages = web.pages()
    thread = await services.slack.mention(question)
    await (thread.wait_for_button("evidence") if question.startswith("quick") else report_of(thread))
    await thread.reply(words, mention=True)
    await (await thread.wait_for_button("watch")).click("watch")
    return thread, await thread.wait_for_button("unwatch")


async def shows(thread, card, text):
    await thread.until(lambda: text in card.now.text or None, what=text)


def change(services, name, time):
    services.tavily.pages = web.CHANGES[name](services.tavily.pages, datetime.fromtimestamp(time.now, UTC).date())


async def test_weekly_watch_reports_three_changes_once_each_and_the_report_is_updated(time, slack, services, bot):
    slack.workspace.time_zones[REQUESTER] = "America/New_York"
    thread, card = await watched(services, question=f"{web.QUESTION} in 2 subtopics")
    report = await thread.wait_for_button("evidence")
    assert "every Monday at 09:00 (America/New_York)" in card.text and "Monday 2037-03-09, 09:00" in card.text
    assert (await bot.session()).watch.due == datetime(2037, 3, 9, 13, tzinfo=UTC).timestamp()
    assert "every Monday at 09:00" in (await slack.open_home()).text

    posted = {}
    for run, name in enumerate(web.CHANGES, 1):
        before = len(thread.bot_messages)
        change(services, name, time)
        time.now += WEEK
        await shows(thread, card, f"({run + 1} of 12)")
        await bot.idle()
        posted[name] = "\n".join(message.text for message in thread.bot_messages[before:])

    assert [name for name, text in posted.items() if text] == ["a new price", "a withdrawn feature", "a new rival"]
    assert all("one thing has changed" in text for text in posted.values() if text)
    assert web.PRICE in posted["a new price"] and web.NEW_PRICE in posted["a new price"]
    assert "Wednesday 2037-04-15, 08:00 — no change; 1 of 4 cited pages could not be read" in card.now.text

    await (await thread.wait_for_button("update")).click("update")
    await (await thread.wait_for_button("approve", after=card)).click("approve")
    updated = (await thread.until(lambda: thread.files[1:]))[0].content.decode()
    first = (await download(thread, report, "Markdown")).content.decode()
    assert "24 per agent" in updated and "Cedar" in updated and "19 per agent" not in updated
    assert "19 per agent" in first and "Cedar" not in first
    await thread.reply("update the report", mention=True)
    await thread.wait_for("already has every change")


async def test_missed_runs_are_made_up_once_and_a_restart_in_a_visit_pays_and_posts_once(time, bot, services):
    await bot.start()
    thread, card = await watched(services)
    await bot.stop()
    change(services, "a new rival", time)
    time.now += 5 * WEEK

    with services.model.hold(at("news")) as reading:
        await bot.start()
        await reading.reached()
        await bot.stop()
    await bot.start()
    await shows(thread, card, "Monday 2037-04-13, 09:00 (2 of 12)")
    await bot.idle()

    assert len(showing(thread, "has changed:")) == 1
    assert len(services.tavily.calls_to("extract")) == 1 and not repeated(services.tavily.calls)


async def test_follow_up_goes_on_beside_a_visit_and_ending_the_watch_stops_its_spending(time, slack, services, bot):
    thread, card = await watched(services)
    change(services, "a new rival", time)

    with services.model.hold(at("news")) as reading:
        await card.click("look_now")
        await reading.reached()
        asked = await thread.reply("what does the Birch help desk cost per agent?", mention=True)
        await thread.wait_for_button("evidence", after=asked)
        await card.now.click("unwatch", user=COLLEAGUE)
        assert "has ended" in (await closed(thread, card)).text
        calls = paid(services)
    time.now += WEEK
    await bot.idle()

    assert paid(services) == calls and not showing(thread, "has changed:")


async def test_visit_has_its_own_budget_and_counts_against_the_days(time, bot, services):
    await bot.start()
    thread, card = await watched(services)
    report = await bot.store.reports.get((await bot.session()).id, 1)
    change(services, "a new rival", time)

    for limit, cause in [({"session_tokens": 1_000}, "its budget"), ({"daily_tokens": 1_000}, "that day’s budget")]:
        await bot.start(**limit)
        time.now += WEEK
        await shows(thread, card, cause)
    await bot.start(session_tokens=report.usage.tokens * 20)
    time.now += WEEK
    await thread.wait_for("Cedar")

    (listed,), (visit,) = await bot.store.sessions.latest(1), await bot.store.visits.all((await bot.session()).id)
    assert len(showing(thread, "could not finish")) == 1
    assert listed.usage.tokens == report.usage.tokens + visit.usage.tokens


async def test_watch_ends_after_twelve_runs_unless_renewed_and_only_then_can_expire(time, slack, services, bot):
    slack.workspace.app.scopes.remove("users:read")
    thread, card = await watched(services, "每天更新一次")
    assert "every day at 09:00 (UTC)" in card.text
    database = bot.store.database
    await database.run(update(tables.sessions).values(updated_at=1))
    await expire(database, 1)

    for run in range(1, 13):
        time.now += DAY
        await shows(thread, card, f"({run + 1} of 12)" if run < 12 else "has had its 12 runs")
    ended = await thread.wait_for_button("renew", after=card)
    time.now += WEEK
    assert not await bot.store.sessions.due_for_a_visit(time.now)

    await ended.click("renew", user=COLLEAGUE)
    await thread.wait_for_ephemeral("to decide")
    await ended.click("renew")
    await shows(thread, card, "2037-03-24, 09:00 (1 of 12)")
    assert len(services.tavily.calls_to("extract")) == 12

    await thread.reply("stop", mention=True)
    await thread.wait_for_ephemeral("still watching")
    await thread.reply("stop watching", mention=True)
    await closed(thread, card)
    await database.run(update(tables.sessions).values(updated_at=1))
    await expire(database, 1)
    assert not await bot.store.sessions.latest(1)


async def test_deletion_as_a_run_begins_is_no_fault(time, slack, services, bot, delete_before_read):
    thread, card = await watched(services)
    await bot.idle()
    calls, deleted = paid(services), delete_before_read(1)

    time.now += WEEK

    assert "deleted" in (await closed(thread, card)).text
    await bot.idle()
    assert deleted and paid(services) == calls


@pytest.mark.logs("is_archived")
async def test_watch_ends_unpaid_once_its_session_is_deleted_or_its_channel_archived(time, slack, services, bot):
    deleted, card = await watched(services)
    await delete_session(bot.store.database, (await bot.session()).id)
    await closed(deleted, card)
    await watched(services)
    slack.channel(PUBLIC).archived = True
    calls = paid(services)

    time.now += WEEK

    (told,) = await slack.until(slack.messages_to)
    assert "I have ended the watch" in told.text
    assert paid(services) == calls and not await bot.store.sessions.due_for_a_visit(time.now + WEEK)


async def test_nothing_is_watched_until_it_is_confirmed(time, slack, services, bot):
    services.tavily.pages = web.pages()
    thread = await slack.mention(f"quick: {web.QUESTION} by cost per agent")
    await thread.wait_for_button("evidence")
    for words, reply in [
        ("watch this hourly", "daily, weekly or monthly"),
        ("watch this without the web", "nothing to read"),
    ]:
        await thread.wait_for(reply, after=await thread.reply(words, mention=True))

    offer = await thread.wait_for_button("watch", after=await thread.reply("watch this monthly", mention=True))
    assert "tokens if nothing has changed, within a budget of 400,000" in offer.text
    await offer.click("watch", user=COLLEAGUE)
    await thread.wait_for_ephemeral("to decide")
    await thread.reply("no", mention=True)
    await closed(thread, offer)
    assert (await bot.session()).watch is None

    await thread.wait_for_button("watch", after=await thread.reply("watch this monthly", mention=True))
    await thread.reply("yes", mention=True)
    assert "on day 4 of every month" in (await thread.wait_for_button("unwatch")).text
