"""Kills `footnote serve` once in each of many sessions, restarts it, and counts what was lost or doubled.

python benchmarks/crashes.py [--kills 50] [--seed 1]

With --soak it instead runs many sessions at once, with their checks and watches, under kills, failing writes, dropped
sockets, deletions and stray clicks, and names each one that was lost or stuck.

python benchmarks/crashes.py --soak 200 [--postgres] [--seed 1]
"""

import argparse
import asyncio
import json
import random
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.postgres import pg_ctl, temporary_postgres
from benchmarks.soak.run import soak
from benchmarks.worker import Worker
from bot.sandbox.calls import Call
from bot.sandbox.services import Services
from bot.sandbox.slack import Message, Thread

QUESTION = "Compare PostgreSQL and SQLite for a job queue in 2 subtopics"
PATIENCE = 90


@dataclass(frozen=True)
class Played:
    """One whole session, as the three services saw it."""

    thread: Thread
    calls: list[list[Call]]
    """To Slack, the model and Tavily."""

    @property
    def shown(self) -> Counter[str]:
        """Each of the bot's messages by its notification, or by the files in it."""
        return Counter(
            " ".join([it.notification, *(file.name for file in it.files)]) for it in self.thread.bot_messages
        )

    @property
    def paid(self) -> list[Call]:
        return [call for calls in self.calls[1:] for call in calls]


@dataclass(frozen=True)
class Damage:
    missing: int
    doubled: int
    """Messages and files, against a session that was left alone."""
    repeats: list[float]
    """For each paid call that was made again, how long before the kill it was answered: 0 if it was not."""


async def play(services: Services) -> Played:
    stand_ins = (services.slack, services.model, services.tavily)
    before = [len(each.calls) for each in stand_ins]
    thread = await services.slack.mention(QUESTION, channel=services.slack.add_channel())

    async def click(action: str, after: Message | None = None) -> Message:
        """Slack does not deliver a click again, so the person does."""
        message = await thread.wait_for_button(action, after=after, within=PATIENCE)
        while not (await message.click(action)).acked:  # noqa: ASYNC110
            await asyncio.sleep(0.2)
        return message

    await click("skip")
    first = await thread.wait_for_button("approve", within=PATIENCE)
    await thread.reply("add a part on backups")
    await click("approve", after=first)
    await thread.wait_for_file(within=PATIENCE)
    await thread.until(lambda: sum(bool(it.actions) for it in thread.bot_messages) == 1, PATIENCE, "buttons to close")
    return Played(thread, [each.calls[start:] for each, start in zip(stand_ins, before, strict=True)])


async def crash(services: Services, worker: Worker, unharmed: Played, seed: int) -> Damage:
    """The kill comes up to 40 ms after the start of a call, to a service and at a position drawn from the seed."""
    chance = random.Random(seed)
    which = chance.choice([0, 0, 1, 2])
    stand_in = (services.slack, services.model, services.tavily)[which]
    # The number of progress edits varies, so they are not counted.
    steady = [call for call in unharmed.calls[which] if call.method != "chat.update"]
    position = len(stand_in.calls) + chance.randint(1, len(steady))

    async def kill() -> float:
        await stand_in.changes.until(lambda: len(stand_in.calls) >= position, lambda: "no kill point", PATIENCE)
        await asyncio.sleep(chance.uniform(0, 0.04))
        killed = time.monotonic()
        await worker.end(signal.SIGKILL)
        await services.slack.wait_for_connections(0)
        await worker.start()
        await services.slack.wait_for_connections(within=PATIENCE)
        return killed

    played, killed = await asyncio.gather(play(services), kill())
    extra = Counter(map(_request, played.paid)) - Counter(map(_request, unharmed.paid))
    answered = {_request(call): call.ended or killed for call in played.paid if call.started < killed}
    return Damage(
        missing=(unharmed.shown - played.shown).total(),
        doubled=(played.shown - unharmed.shown).total(),
        repeats=[max(killed - answered.get(request, killed), 0) for request in extra.elements()],
    )


def _request(call: Call) -> str:
    return json.dumps(call.arguments, sort_keys=True)


async def main(kills: int, seed: int) -> bool:
    with TemporaryDirectory() as folder:
        async with Services() as services:
            services.slack.delay, services.model.delay, services.tavily.delay = 0.02, 0.2, 0.1
            services.slack.rates.time_scale = 0.1
            settings = services.environment() | {
                "FOOTNOTE_DATA_DIR": folder,
                "FOOTNOTE_SESSIONS_PER_HOUR": str(kills + 1),
                "FOOTNOTE_SEARCH_RATE": "1000",
                "FOOTNOTE_SHARE_OF_SLACK_RATE": "10",
            }
            async with Worker(settings, Path(folder)) as worker:
                await services.slack.wait_for_connections(within=PATIENCE)
                unharmed = await play(services)
                damages, lost = [], 0
                for number in range(kills):
                    try:
                        damages.append(await crash(services, worker, unharmed, seed * 1_000 + number))
                    except TimeoutError as error:
                        lost += 1
                        print(f"Kill {number}: {error}", file=sys.stderr)
    missing, doubled = sum(it.missing for it in damages), sum(it.doubled for it in damages)
    repeats = [age for damage in damages for age in damage.repeats]
    print(f"{kills} kills: {lost} sessions lost, {missing} messages or files missing, {doubled} doubled.")
    print(f"{len(repeats)} paid calls made again, of {len(unharmed.paid) * kills}.", end=" ")
    print(f"{sum(age > 0 for age in repeats)} had been answered, at most {max(repeats, default=0):.3f} s before.")
    return not (lost or missing or doubled)


async def soak_main(sessions: int, seed: int, on_postgres: bool) -> bool:
    folder, started = Path(mkdtemp(prefix="footnote-soak-")), time.monotonic()
    async with Services() as services, temporary_postgres() if on_postgres else nullcontext() as postgres:
        tally = await soak(services, folder, postgres, sessions, seed)
    print(f"{sessions} sessions in {time.monotonic() - started:.0f} s.")
    print(*(f"{count:5} {what}" for what, count in sorted(tally.counts.items())), sep="\n")
    print(*tally.damage, f"{len(tally.damage)} lost, stuck, doubled, leaked or left behind.", sep="\n")
    if tally.damage:
        print(f"The workers' logs are in {folder}.")
    else:
        shutil.rmtree(folder)
    return not tally.damage


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--soak", type=int, metavar="SESSIONS")
    parser.add_argument("--postgres", action="store_true", help="soak two workers on a PostgreSQL of their own")
    options = parser.parse_args()
    if options.postgres and not (options.soak and pg_ctl()):
        parser.error("--postgres needs --soak, and PostgreSQL installed")
    run = soak_main(options.soak, options.seed, options.postgres) if options.soak else main(options.kills, options.seed)
    sys.exit(0 if asyncio.run(run) else 1)
