"""The two products as the speed benchmark runs them: each warm, in a process and on stand-ins of its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, assert_never

from performance import footnote, peer, peer_script, script
from performance.process import Process
from performance.rig import Pace, Rig, Run

REVIEW_SECONDS = 2
FEWEST_STATEMENTS = 160
"""A capable model's report has about 170 checked."""


@dataclass(frozen=True)
class Case:
    kind: Literal["report", "approved at once", "quick", "quick, rewritten", "follow-up"]
    subtopics: int = 0

    def __str__(self) -> str:
        if not self.subtopics:
            return self.kind.replace("quick", "`quick:`")
        return f"{self.subtopics} subtopics{'' if self.kind == 'report' else f', {self.kind}'}"


QUICK, QUICK_REWRITTEN, FOLLOW_UP = Case("quick"), Case("quick, rewritten"), Case("follow-up")
_WARM_UP = Case("report", 3)


@dataclass(frozen=True)
class Footnote:
    rig: Rig
    process: Process
    question: str
    name = "Footnote"

    async def run(self, case: Case) -> Run:
        self.rig.script = partial(script.reply, flawed=case not in (QUICK, FOLLOW_UP))
        match case.kind:
            case "report" | "approved at once":
                review = REVIEW_SECONDS if case.kind == "report" else 0
                run = await footnote.research(self.rig, f"{self.question} in {case.subtopics} subtopics", review)
                if (checked := script.statements_checked(run.model)) < FEWEST_STATEMENTS:
                    raise SystemExit(f"Only {checked} statements were checked. Does the corpus cover the question?")
            case "quick" | "quick, rewritten":
                run = await footnote.ask_quickly(self.rig, self.question)
            case "follow-up":
                run = await footnote.follow_up(self.rig, self.question)
            case _:
                assert_never(case.kind)
        script.require_rewrites(run.model, 0 if case in (QUICK, FOLLOW_UP) else case.subtopics + 1)
        script.require_lengths(run.model)
        return run


@dataclass(frozen=True)
class Peer:
    rig: Rig
    process: Process
    question: str
    name = "GPT Researcher"

    async def run(self, case: Case) -> Run:
        return await peer.research(self.rig, self.process, self.question, case.subtopics)


Product = Footnote | Peer


@asynccontextmanager
async def warm(product: type[Product], corpus: Path, question: str) -> AsyncIterator[Product]:
    """It has written one report, with no delays, so that neither product is timed while it loads its code."""
    rig = Rig(corpus, Pace())
    rig.app.router.add_post("/v1/embeddings", peer_script.embed)
    async with rig, (peer if product is Peer else footnote).serving(rig) as process:
        started = product(rig, process, question)
        await started.run(_WARM_UP)
        yield started
