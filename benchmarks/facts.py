"""Asks `quick:` questions whose answers are known, with the configured model and search. See docs/quality.md."""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path

from pydantic import BaseModel

from bot.settings import SettingError, load_settings
from pipeline.clients.model.client import Model
from pipeline.clients.search.client import Search
from pipeline.context import Context
from pipeline.errors import NothingFound, RequestFailed, ServiceDown
from pipeline.ledger.concurrency import together
from pipeline.ledger.in_memory import InMemoryLedger
from pipeline.planning import plan_quickly
from pipeline.research import research
from pipeline.values.brief import Request


class Fact(BaseModel):
    question: str
    answers: list[str]

    def is_in(self, text: str) -> bool:
        """Word for word but for case and spaces, so a right answer in other words counts as a miss."""
        return any(_squeezed(answer) in _squeezed(text) for answer in self.answers)


async def main(facts: list[Fact]) -> None:
    settings = load_settings()
    model, search = Model(settings.model()), Search(settings.search())
    async with AsyncExitStack() as stack:
        stack.push_async_callback(model.close)
        stack.push_async_callback(search.close)
        texts = await together(_answer(fact, Context(model, search, InMemoryLedger(), date.today())) for fact in facts)
    misses = [(fact, text) for fact, text in zip(facts, texts, strict=True) if not fact.is_in(text)]
    for fact, text in misses:
        print(f"{fact.question}\n  known: {' | '.join(fact.answers)}\n  given: {text or 'nothing'}")
    print(f"{len(facts) - len(misses)} of {len(facts)} answers hold the known one, with {', '.join(model.names)}.")


async def _answer(fact: Fact, ctx: Context) -> str:
    try:
        report = await research(*await plan_quickly(Request(question=fact.question, asked_on=ctx.today), ctx), ctx)
    except (NothingFound, RequestFailed):
        return ""
    return " ".join(statement.text for statement in report.summary.answer)


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path, help="JSON lines with `question` and `answers`")
    try:
        lines = parser.parse_args().facts.read_text(encoding="utf-8-sig").split("\n")
        known = [Fact.model_validate_json(line) for line in lines if line.strip()]
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the facts: {error}")
    try:
        asyncio.run(main(known))
    except (SettingError, ServiceDown) as error:
        sys.exit(str(error))
