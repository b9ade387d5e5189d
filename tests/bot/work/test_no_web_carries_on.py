"""A thread that has done without the web stays off it in its checks and its watch, whenever that was said."""

from bot.sandbox.slack import PUBLIC
from tests.bot.team import SPEED, at

HANDBOOK = {"handbook.txt": b"Our own SQLite job queue can handle 777 jobs per second on the staging server."}
CLAIM = "Our own SQLite job queue can handle 555 jobs per second on the staging server."
LINKED = f"{CLAIM} See [the benchmark](https://bench.example/queues)."


async def watch(thread):
    await thread.reply("watch this daily", mention=True)
    await (await thread.wait_for_button("watch")).click("watch")
    return await thread.wait_for_button("unwatch")


async def look(thread, card, run):
    await card.now.click("look_now")
    await thread.until(lambda: f"({run + 1} of 12)" in card.now.text or None, what="the run's end")


async def test_no_web_in_the_question_holds_for_a_check_and_a_watch_after_a_restart(bot, services, tmp_path):
    sources = services.wiki.sources_file(tmp_path, [PUBLIC])
    services.wiki.plant("speed", f"# Queue speed\n\n{HANDBOOK['handbook.txt'].decode()}")
    slack = await bot.start(sources=sources)
    thread = await slack.mention(f"quick: {SPEED} No web.")
    await thread.wait_for_button("evidence")
    await bot.start(sources=sources)

    await thread.reply(f"check: {LINKED}", mention=True)
    assert "without the web" in (await thread.wait_for("1 contradicted")).text

    card = await watch(thread)
    services.wiki.plant("speed", f"# Queue speed\n\n{CLAIM}")
    await look(thread, card, 1)
    assert "555" in (await thread.wait_for("has changed:")).text and "Nothing goes to Tavily" in card.now.text
    assert services.tavily.calls == []


async def test_steering_that_only_the_model_can_read_holds_for_a_check(slack, services):
    thread = await slack.mention(SPEED, files=HANDBOOK)
    outline = await thread.wait_for_button("approve")
    with services.model.hold(at("rate")) as rating:
        await outline.click("approve")
        await rating.reached()
        await thread.reply("From here on do not use the web for any of it", mention=True)
        await thread.wait_for("From here on")
    await thread.wait_for_file(".md")
    calls = len(services.tavily.calls)

    await thread.reply(f"check: {CLAIM}", mention=True)

    assert "without the web" in (await thread.wait_for("1 contradicted")).text
    assert len(services.tavily.calls) == calls


async def test_no_web_on_a_later_outline_holds_for_a_running_watch_whose_card_says_so(slack, services):
    thread = await slack.mention(f"quick: {SPEED}")
    await thread.wait_for_button("evidence")
    card = await watch(thread)
    await thread.reply("go deeper on backups", mention=True)
    proposed = await thread.wait_for_button("approve")
    await thread.reply("no web")
    await thread.wait_for_button("approve", after=proposed)
    calls = len(services.tavily.calls)

    await look(thread, card, 1)

    assert len(services.tavily.calls) == calls
    assert "Nothing goes to Tavily" in card.now.text and "no change" not in card.now.text
    await thread.wait_for("the web is off and no connected source")
