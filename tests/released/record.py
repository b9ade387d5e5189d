"""Writes what later versions must keep: `python -m tests.released.record FORMAT`, in a checkout of its release."""

import asyncio
import json
import lzma
import socket
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from aiohttp import web
from typer.testing import CliRunner

from bot.cli import app
from bot.sandbox.samples.later import later_pages
from bot.sandbox.services import Services
from bot.sandbox.slack import PUBLIC
from tests.bot.team import QUEUES, QUEUES_ZH, SPEED, Bot, at, outline_of, report_of
from tests.released.stores import STORED, STORES, unpack
from tests.released.surface import surface


async def revised_and_steered(services):
    thread = await services.slack.mention(QUEUES)
    first = await report_of(thread)
    await thread.reply("go deeper on backups", mention=True)
    with services.model.hold(at("rate")) as rating:
        await (await thread.wait_for_button("approve", after=first)).click("approve")
        await rating.reached()
        await thread.reply("stress small teams", mention=True)
        await thread.wait_for("Noted")
    await thread.until(lambda: len(thread.files) == 2 or None)
    return thread


async def half_verified(services, question):
    """A thread with one chapter finished, and the other held in verification."""
    thread = await services.slack.mention(question)
    outline = await outline_of(thread)
    hold = services.model.hold(at("verify"), times=1)
    await outline.click("approve")
    await hold.reached()
    await asyncio.sleep(5)
    return thread


async def play(services, bot):
    """Leaves a thread waiting at each control, by the control's action id, and one running."""
    slack = await bot.start(session_tokens=45_000)
    threads = {"write_up": await slack.mention(QUEUES)}
    await (await outline_of(threads["write_up"])).click("approve")
    await threads["write_up"].wait_for_button("write_up")

    await bot.start()
    threads["evidence"] = threads["download"] = await revised_and_steered(services)
    for action, question in {"answer": QUEUES, "skip": QUEUES_ZH}.items():
        threads[action] = await slack.mention(question)
        await threads[action].wait_for_button(action)
    for action in ("approve", "revise", "stop"):
        threads[action] = await slack.mention(QUEUES)
        await outline_of(threads[action])

    threads["resume"] = await half_verified(services, QUEUES_ZH)
    await threads["resume"].reply("stop")
    await threads["resume"].wait_for_button("resume")
    # The restart drops the call that is held, whose verdicts would otherwise be stored.
    await bot.start()
    threads["running"] = await half_verified(services, QUEUES)
    await bot.stop()
    return threads


async def routes(bot):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    with patch.object(web, "AppRunner", wraps=web.AppRunner) as runner:
        await bot.start(http=address)
    await bot.stop()
    return [f"{route.method} {route.resource.canonical}" for route in runner.call_args.args[0].router.routes()]


async def record(folder):
    async with Services() as services:
        bot = Bot(services, folder)
        served = await routes(bot)
        threads = await play(services, bot)
        messages = [post.body for post in services.slack.channel(PUBLIC).posts.values()]
        actions = {action for thread in threads.values() for message in thread.messages for action in message.actions}
    roots = {name: thread.ts for name, thread in threads.items()}
    (folder / "slack.json").write_text(json.dumps({"threads": roots, "messages": messages}))
    with tarfile.open(STORED / STORES[-1], "w:xz") as archive:
        for path in [*folder.glob("*.db*"), folder / "slack.json"]:
            archive.add(path, path.name)
    offered = {"action_ids": sorted(actions), "routes": served, "parts": surface()}
    (STORED / "1-surface.json").write_text(json.dumps(offered, indent=1) + "\n")


def records(store):
    with TemporaryDirectory() as folder:
        unpack(store, Path(folder))
        runner = CliRunner(env={"FOOTNOTE_DATA_DIR": folder})
        ids = [row.split()[0] for row in runner.invoke(app, ["list"]).stdout.splitlines()[1:]]
        return {id: runner.invoke(app, ["export", id, "--format", "json", "--out", "-"]).stdout for id in ids}


async def with_an_edition(folder):
    """A standing note, a report with feedback, its edition, and another edition that waits for approval."""
    async with Services() as services:
        bot = Bot(services, folder)
        slack = await bot.start()
        await (await slack.mention("remember: we run on AWS")).wait_for("I will remember")
        thread = await slack.mention(SPEED)
        await (await thread.wait_for_button("approve")).click("approve")
        await (await thread.wait_for_button("feedback")).give_feedback(positive=True)
        asked = await thread.reply("one page for the board", mention=True)
        await (await thread.wait_for_button("approve", after=asked)).click("approve")
        await thread.until(lambda: thread.files[1:])
        await thread.wait_for_button("approve", after=await thread.reply("用中文再写一份", mention=True))
        await bot.idle()
        await bot.stop()


async def with_a_watch(folder):
    """A watched report, whose one visit has found a change that the report lacks."""
    async with Services() as services:
        bot = Bot(services, folder)
        thread = await (await bot.start()).mention(SPEED)
        await (await thread.wait_for_button("approve")).click("approve")
        await thread.wait_for_file()
        await thread.reply("watch this every Monday", mention=True)
        await (await thread.wait_for_button("watch")).click("watch")
        services.tavily.pages = later_pages()
        await (await thread.wait_for_button("look_now")).click("look_now")
        await thread.wait_for_button("update")
        await thread.wait_for("(2 of 12)")
        await bot.idle()
        await bot.stop()


def write_format_1(folder):
    asyncio.run(record(folder))
    (STORED / "1-records.json.xz").write_bytes(lzma.compress(json.dumps({it: records(it) for it in STORES}).encode()))


def write_database(name, story, folder):
    asyncio.run(story(folder))
    with closing(sqlite3.connect(folder / "footnote.db")) as database:
        database.execute("VACUUM INTO ?", [str(folder / "whole.db")])
    (STORED / f"{name}.db.xz").write_bytes(lzma.compress((folder / "whole.db").read_bytes()))


if __name__ == "__main__":
    (format,) = sys.argv[1:]
    if any(STORED.glob(f"{format}[.-]*")):
        sys.exit(f"Format {format} is already stored, and its files are never edited.")
    with TemporaryDirectory() as folder:
        if format == "1":
            write_format_1(Path(folder))
        else:
            write_database(format, {"2": with_an_edition, "2-watch": with_a_watch}[format], Path(folder))
