"""Writes a store in today's format, for later releases to open: python -m tests.bot.stored.record FILE.db.xz"""

import asyncio
import lzma
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.sandbox.services import Services
from tests.bot.team import QUEUES, QUEUES_ZH, SPEED, Bot, at, outline_of, report_of


async def record(folder):
    async with Services() as services:
        bot = Bot(services, folder)
        slack = await bot.start()
        done = await slack.mention(QUEUES, files={"notes.txt": b"Our SQLite job queue has good performance."})
        final = await report_of(done)
        await done.reply(SPEED, mention=True)
        await done.wait_for_button("evidence", after=final)
        await outline_of(await slack.mention(QUEUES_ZH))
        with services.model.hold(at("summarise")) as running:
            await slack.mention(f"quick: {SPEED}")
            await running.reached()
            await bot.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(record(Path(folder)))
        Path(sys.argv[1]).write_bytes(lzma.compress(Path(folder, "footnote.db").read_bytes()))
