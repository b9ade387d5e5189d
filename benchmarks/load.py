"""One `footnote serve` under load: how fast it answers with 20 sessions running, 50 at once, and 1,000 waiting."""

import asyncio
import time
from itertools import count
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from performance import footnote, table
from performance.apart import providers_apart
from performance.rig import Pace, Rig

from bot.sandbox.slack import COLLEAGUE, Thread

PACE = Pace(call=1)
SESSIONS_A_CHANNEL = 5
BETWEEN_EVENTS = 0.1
EVENTS_A_QUESTION = 15
WATCHED_SECONDS = 60


async def answering(corpus: Path, question: str) -> list[table.Result]:
    """From the approval of 20 outlines until the first report, people talk in their threads and ask new questions."""
    async with (
        Rig(None, Pace()) as rig,
        providers_apart(corpus, PACE) as providers,
        footnote.serving(rig, **providers.environment, FOOTNOTE_MAX_RUNS="20"),
    ):
        threads = await _approved_together(rig, question, 20)
        earlier = len(rig.slack.deliverer.deliveries)
        reports = [asyncio.create_task(footnote.report_in(thread, with_pdf=False)) for thread in threads]
        signs = []
        async with asyncio.TaskGroup() as people:
            for turn in count():
                if any(report.done() for report in reports):
                    break
                if turn % EVENTS_A_QUESTION:
                    people.create_task(threads[turn % len(threads)].reply("I would like to see this.", user=COLLEAGUE))
                else:
                    signs.append(people.create_task(_first_sign(rig, question)))
                await asyncio.sleep(BETWEEN_EVENTS)
        await asyncio.gather(*reports)
        # An event that had to be sent again missed Slack's three seconds.
        acks = sorted(
            sent.ack_seconds if sent.acked and sent.attempts == 1 else rig.slack.deliverer.ack_deadline
            for sent in rig.slack.deliverer.deliveries[earlier:]
        )
    p99, slowest = acks[ceil(0.99 * len(acks)) - 1], max(sign.result() for sign in signs)
    return [
        (f"20 running: acknowledgement, p99 of {len(acks)}", "< 200 ms", f"{p99 * 1000:.0f} ms", p99 < 0.2),
        (f"20 running: first sign of life, slowest of {len(signs)}", "< 1 s", f"{slowest:.2f} s", slowest < 1),
    ]


async def crowded(corpus: Path, question: str) -> list[table.Result]:
    async with (
        Rig(None, Pace()) as rig,
        providers_apart(corpus, PACE) as providers,
        footnote.serving(rig, **providers.environment, FOOTNOTE_MAX_RUNS="50") as bot,
    ):
        threads = await _approved_together(rig, question, 50)
        began = time.monotonic()
        ends = await asyncio.gather(*map(footnote.report_in, threads), return_exceptions=True)
        seconds, done = time.monotonic() - began, ends.count(None)
        running, refused = await providers.account()
        memory, cpu, limited = bot.peak_megabytes, bot.cpu_seconds, rig.slack.rates.refused
    return [
        ("50 sessions: researching at once", "50", str(running), running == 50),
        ("50 sessions: finished", "50", f"{done}, in {seconds:.0f} s, with {cpu:.0f} s of CPU", done == 50),
        ("50 sessions: peak memory", "< 600 MB", f"{memory:.0f} MB", memory < 600),
        ("50 sessions: refusals for rate, by Slack and Tavily", "0", f"{limited}, {refused}", not limited + refused),
    ]


async def waiting(corpus: Path, question: str) -> list[table.Result]:
    """The sessions are opened with the rates lifted. It is measured after a restart, with the rates as they are."""
    with TemporaryDirectory() as folder:
        async with Rig(corpus, Pace()) as rig:
            lifted = rig.lift_slack_limits() | {"FOOTNOTE_SEARCH_RATE": "100000"}
            async with footnote.serving(rig, FOOTNOTE_DATA_DIR=folder, **lifted):
                for _ in range(100):
                    threads = [await rig.slack.mention(question, channel=rig.slack.add_channel()) for _ in range(10)]
                    await asyncio.gather(*(thread.wait_for_button("skip") for thread in threads))
            rig.slack.rates.time_scale = 1
            async with footnote.serving(rig, FOOTNOTE_DATA_DIR=folder) as bot:
                before = bot.cpu_seconds
                await asyncio.sleep(WATCHED_SECONDS)
                share = (bot.cpu_seconds - before) / WATCHED_SECONDS
                await footnote.outline_in(threads[0])  # They were waiting, and not lost.
    return [("1,000 waiting sessions", "< 3% of a core", f"{share:.1%}", share < 0.03)]


async def _approved_together(rig: Rig, question: str, sessions: int) -> list[Thread]:
    channels = [rig.slack.add_channel() for _ in range(sessions // SESSIONS_A_CHANNEL)]
    threads = [
        await rig.slack.mention(f"{question} in 5 subtopics ({number})", channel=channels[number % len(channels)])
        for number in range(sessions)
    ]
    outlines = await asyncio.gather(*map(footnote.outline_in, threads))
    await asyncio.gather(*(outline.click("approve") for outline in outlines))
    return threads


async def _first_sign(rig: Rig, question: str) -> float:
    began = time.monotonic()
    thread = await rig.slack.mention(question)
    await thread.until(lambda: thread.root.reactions or thread.bot_messages, within=footnote.PATIENCE)
    return time.monotonic() - began


if __name__ == "__main__":
    cases = {case.__name__: case for case in (answering, crowded, waiting)}
    parser = table.parser(__doc__)
    parser.add_argument("--question", default=footnote.QUESTION, help="one that the corpus covers, and no plain fact")
    parser.add_argument("--only", choices=cases, help="one of the three cases")
    options = parser.parse_args()
    chosen = [cases[options.only]] if options.only else cases.values()
    table.targets([result for case in chosen for result in asyncio.run(case(options.corpus, options.question))])
