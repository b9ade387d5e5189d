"""The model and Tavily stand-ins in a second process. Under load, their work would hold up Slack's clock."""

import asyncio
import multiprocessing
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from performance import script
from performance.footnote import PRODUCTION_RATE
from performance.rig import Pace, Rig


@dataclass(frozen=True)
class Providers:
    environment: dict[str, str]
    _pipe: Connection

    async def account(self) -> tuple[int, int]:
        """How many questions had sources rated before any was summarised, and how many searches were refused."""
        self._pipe.send(None)
        return await asyncio.to_thread(self._pipe.recv)


@asynccontextmanager
async def providers_apart(corpus: Path, pace: Pace) -> AsyncIterator[Providers]:
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(target=_main, args=(corpus, pace, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        yield Providers(await asyncio.to_thread(ours.recv), ours)
    finally:
        child.kill()
        child.join()


def _main(corpus: Path, pace: Pace, pipe: Connection) -> None:
    asyncio.run(_serve(corpus, pace, pipe))


async def _serve(corpus: Path, pace: Pace, pipe: Connection) -> None:
    async with Rig(corpus, pace) as rig:
        rig.tavily.requests_per_minute = PRODUCTION_RATE
        pipe.send({name: value for name, value in rig.environment().items() if not name.startswith("SLACK")})
        await asyncio.to_thread(pipe.recv)
        stages = list(map(script.task_of, rig.model.calls))
        before_any_summary = rig.model.calls[: [*stages, "summarise"].index("summarise")]
        questions = {prompt.question for prompt in script.calls_at("rate", before_any_summary)}
        pipe.send((len(questions), sum(call.status == 429 for call in rig.tavily.calls)))
