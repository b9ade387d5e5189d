"""Runs a soak, and looks at what it left in the threads, the database and the queues."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from dbos import DBOSClient
from sqlalchemy import select

from benchmarks.postgres import Postgres
from benchmarks.soak.faults import Faults, keep_restarting
from benchmarks.soak.person import Person
from benchmarks.soak.script import QUICK
from benchmarks.soak.tally import Tally
from benchmarks.worker import Worker
from bot.sandbox import scripted
from bot.sandbox.samples.later import change_for_each_watch
from bot.sandbox.services import Services
from storage import tables
from storage.store import Store, open_store

AT_ONCE = 16
SLOTS = 6
"""Fewer than the people, so that research queues."""
WITH_KILLS = 0.8
"""The share of the sessions that end while there are kills. A restart would hide a stranded job from the rest."""
SESSION_SECONDS = 400
SETTLING_SECONDS = 90
SPEEDUP = 20
"""Slack's minute passes this many times faster."""


async def soak(services: Services, folder: Path, postgres: Postgres | None, sessions: int, seed: int) -> Tally:
    """The seed fixes each person's script and the series of faults. Where they meet depends on the machine's speed."""
    tally, url = Tally(), postgres.url if postgres else None
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(folder, url))
        settings = _settings(services, folder, url)
        workers = [await stack.enter_async_context(Worker(settings, folder / name)) for name in ("ab" if url else "a")]
        for worker in workers:
            stack.callback(asyncio.create_task(keep_restarting(worker)).cancel)
        stack.callback(asyncio.create_task(change_for_each_watch(services.slack, services.tavily)).cancel)
        await services.slack.wait_for_connections(len(workers), within=SESSION_SECONDS)

        people = [Person(services.slack, store, random.Random(f"{seed}/{at}"), tally) for at in range(sessions)]
        await _play(people, Faults(services, workers, postgres, random.Random(seed), tally))

        engine = await asyncio.to_thread(DBOSClient, system_database_url=url or f"sqlite:///{folder}/engine.db")
        stack.callback(engine.destroy)
        tally.damage.extend(await _once_settled(partial(_left_over, people, store, engine)))
        tally.damage.extend(await _leaked_slots(services, len(workers)))
    return tally


def _settings(services: Services, folder: Path, url: str | None) -> dict[str, str]:
    services.slack.delay, services.model.delay, services.tavily.delay = 0.02, 0.2, 0.1
    services.slack.rates.time_scale = 1 / SPEEDUP
    settings = {
        "DATA_DIR": folder,
        "DATABASE_URL": url or "",
        "FORMATS": "md",
        "MAX_RUNS": SLOTS,
        "SHARE_OF_SLACK_RATE": SPEEDUP / 2 if url else SPEEDUP,
        **dict.fromkeys(("SESSIONS_PER_HOUR", "MODEL_RATE", "SEARCH_RATE", "DAILY_BUDGET", "DAILY_TOKENS"), 10**9),
    }
    return services.environment() | {f"FOOTNOTE_{name}": str(value) for name, value in settings.items()}


async def _play(people: list[Person], faults: Faults) -> None:
    places = asyncio.Semaphore(AT_ONCE)

    async def play(person: Person) -> None:
        async with places:
            await person.play(SESSION_SECONDS)
        faults.tally.ended += 1

    async def strike() -> None:
        await faults.strike_until(WITH_KILLS * len(people), kills=True)
        await faults.strike_until(len(people), kills=False)

    await asyncio.gather(strike(), *map(play, people))


async def _once_settled(look: Callable[[], Awaitable[list[str]]]) -> list[str]:
    for _ in range(SETTLING_SECONDS):
        if not await look():
            break
        await asyncio.sleep(1)
    return await look()


async def _left_over(people: list[Person], store: Store, engine: DBOSClient) -> list[str]:
    found = [f"{what}:\n{person.thread.transcript}" for person in people for what in person.damage()]
    deleted = [person.deleted for person in people if person.deleted]
    queries = {
        "A session is still working": select(tables.sessions.c.id).where(tables.sessions.c.working),
        "An event was never handled": select(tables.inbox.c.key).where(tables.inbox.c.data.is_not(None)),
        "A message is still due": select(tables.outbox.c.key).where(tables.outbox.c.due.is_not(None)),
        "A deleted session has results": select(tables.results.c.session).where(tables.results.c.session.in_(deleted)),
        "A deleted session has a ledger": select(tables.ledger.c.session).where(tables.ledger.c.session.in_(deleted)),
    }
    for what, query in queries.items():
        found += [f"{what}: {key}" for (key,) in await store.database.run(query.distinct())]
    unfinished = await asyncio.to_thread(engine.list_workflows, status=["ENQUEUED", "PENDING"])
    return found + [f"A {it.name} keeps its place in the queue: {it.workflow_id}" for it in unfinished]


async def _leaked_slots(services: Services, workers: int) -> list[str]:
    """As many sessions as there are slots must be able to research at the same moment."""
    slack = services.slack
    with services.model.hold(lambda call: scripted.stage_of(call.arguments["messages"]) == "quick_answer") as writing:
        for _ in range(SLOTS):
            await slack.wait_for_connections(workers, within=SESSION_SECONDS)
            await slack.mention(QUICK, channel=slack.add_channel())
        try:
            await writing.reached(SLOTS)
        except TimeoutError as error:
            return [f"A slot has leaked. {error}"]
    return []
